//! The eight-bit shift register behind the SPI and a USART in SPI mode (section 19.4).

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SpiMode {
    /// CPOL: the clock idles high.
    pub polarity: bool,
    /// CPHA: data is sampled on the trailing edge.
    pub phase: bool,
    pub lsb_first: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shifter {
    pub data: u8,
    /// Clock edges of this byte so far, from 0 to 15.
    pub edges: u8,
    /// The level on the data output.
    pub output: bool,
}

impl Shifter {
    pub fn load(&mut self, byte: u8, mode: SpiMode) {
        (self.data, self.edges) = (byte, 0);
        if !mode.phase {
            self.present(mode);
        }
    }

    pub fn present(&mut self, mode: SpiMode) {
        self.output = self.data & if mode.lsb_first { 0x01 } else { 0x80 } != 0;
    }

    /// The level of the clock line between edges.
    pub fn clock(&self, mode: SpiMode) -> bool {
        mode.polarity != (self.edges % 2 == 1)
    }

    /// Takes one clock edge, and tells whether it was the last of the byte.
    pub fn edge(&mut self, input: bool, mode: SpiMode) -> bool {
        let trailing = self.edges % 2 == 1;
        self.edges = (self.edges + 1) % 16;
        if trailing == mode.phase {
            let input = u8::from(input);
            self.data = if mode.lsb_first { self.data >> 1 | input << 7 } else { self.data << 1 | input };
        } else if self.edges != 0 {
            self.present(mode);
        }
        self.edges == 0
    }
}
