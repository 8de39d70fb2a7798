//! The eight-bit shift register behind the SPI and a USART in SPI mode (section 19.4).

/// The clock mode and the bit order of an SPI transfer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SpiMode {
    /// CPOL: whether the clock idles high.
    pub polarity: bool,
    /// CPHA: whether data is sampled on the trailing edge.
    pub phase: bool,
    pub lsb_first: bool,
}

/// Shifts one byte out and another in, a clock edge at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ShiftRegister {
    /// The bits that have yet to go out, and those that have come in.
    pub data: u8,
    /// The clock edges of this byte so far, from 0 to 15.
    pub edges: u8,
    /// The level on the data output.
    pub output: bool,
}

impl ShiftRegister {
    /// Starts on a new byte. If the first clock edge samples, the first bit goes out at once.
    pub fn load(&mut self, byte: u8, mode: SpiMode) {
        self.data = byte;
        self.edges = 0;
        if !mode.phase {
            self.output_next_bit(mode);
        }
    }

    fn output_next_bit(&mut self, mode: SpiMode) {
        let next_bit = if mode.lsb_first { 0x01 } else { 0x80 };
        self.output = self.data & next_bit != 0;
    }

    /// The level of the clock line between edges.
    pub fn clock(&self, mode: SpiMode) -> bool {
        mode.polarity != (self.edges % 2 == 1)
    }

    /// Takes one clock edge, with the level on the data input, and tells whether it was the last of the byte.
    pub fn edge(&mut self, input: bool, mode: SpiMode) -> bool {
        let is_trailing = self.edges % 2 == 1;
        self.edges = (self.edges + 1) % 16;
        if is_trailing == mode.phase {
            let input = u8::from(input);
            self.data = if mode.lsb_first { self.data >> 1 | input << 7 } else { self.data << 1 | input };
        } else if self.edges != 0 {
            self.output_next_bit(mode);
        }
        self.edges == 0
    }
}
