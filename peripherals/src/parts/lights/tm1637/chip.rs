//! The TM1637's commands and registers ("Data command" in the datasheet).

use super::bus::Byte;

const FIXED_ADDRESS: u8 = 0x04;
const DISPLAY_ON: u8 = 0x08;
/// For each brightness, the sixteenths of its turn for which a digit is lit.
const PULSE_WIDTHS: [u8; 8] = [1, 2, 4, 10, 11, 12, 13, 14];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tm1637 {
    grids: [u8; 6],
    /// Where the next byte of this transfer goes. Only an address command opens the registers.
    address: Option<u8>,
    is_fixed: bool,
    control: u8,
}

impl Tm1637 {
    /// A key scan needs nothing of its own: with no key down the chip sends 0xff, which is to leave `DIO` alone.
    pub fn take(&mut self, byte: Byte) {
        match (byte, self.address.take()) {
            (Byte::Command(command @ 0x40..0x80), _) => self.is_fixed = command & FIXED_ADDRESS != 0,
            (Byte::Command(command @ 0x80..0xc0), _) => self.control = command,
            (Byte::Command(command @ 0xc0..), _) => self.address = Some(command & 0x0f),
            (Byte::Data(segments), Some(address)) => {
                if let Some(grid) = self.grids.get_mut(usize::from(address)) {
                    *grid = segments;
                    self.address = Some(address + u8::from(!self.is_fixed));
                }
            }
            _ => {}
        }
    }

    /// The lit segments of a grid, with `SEG1` in bit 0.
    pub fn segments(&self, grid: usize) -> u8 {
        if self.control & DISPLAY_ON == 0 { 0 } else { self.grids[grid] }
    }

    /// The brightness as a share of the greatest.
    pub fn duty(&self) -> f32 {
        f32::from(PULSE_WIDTHS[usize::from(self.control & 7)]) / 14.0
    }
}
