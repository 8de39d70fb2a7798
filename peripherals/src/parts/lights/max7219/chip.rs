//! The registers of one MAX7219. Table numbers are those of the MAX7219/MAX7221 datasheet.

/// Table 5: the segments DP A B C D E F G of the Code B font, `0` to `9`, `-`, `E`, `H`, `L`, `P` and blank.
const CODE_B: [u8; 16] =
    [0x7e, 0x30, 0x6d, 0x79, 0x33, 0x5b, 0x5f, 0x70, 0x7f, 0x7b, 0x01, 0x4f, 0x37, 0x0e, 0x67, 0x00];

/// The default is the state at power-up: shut down, scanning one digit, with no decoding and the least intensity.
/// Silicon leaves the digits undefined; here they are clear, as in Wokwi.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Max7219 {
    digits: [u8; 8],
    decode: u8,
    intensity: u8,
    scan_limit: u8,
    running: bool,
    testing: bool,
}

impl Max7219 {
    /// Table 2. Bits 15 to 12 do not matter, and address 0 is the no-op that passes a cascade by.
    pub fn latch(&mut self, word: u16) {
        let data = word as u8;
        match word >> 8 & 0x0f {
            digit @ 1..=8 => self.digits[usize::from(digit - 1)] = data,
            0x9 => self.decode = data,
            0xa => self.intensity = data & 0x0f,
            0xb => self.scan_limit = data & 0x07,
            0xc => self.running = data & 1 != 0,
            0xf => self.testing = data & 1 != 0,
            _ => {}
        }
    }

    /// The segment lines while a digit, from 0 to 7, is selected. Display test overrides even shutdown.
    pub fn segments(&self, digit: usize) -> u8 {
        let data = self.digits[digit];
        match self {
            Max7219 { testing: true, .. } => 0xff,
            Max7219 { running: false, .. } => 0,
            _ if digit > self.scan_limit.into() => 0,
            _ if self.decode >> digit & 1 != 0 => data & 0x80 | CODE_B[usize::from(data & 0x0f)],
            _ => data,
        }
    }

    /// An LED's share of on-time, where 1 is one digit in eight at full duty (tables 7 and 8).
    pub fn duty(&self) -> f32 {
        let (intensity, digits) = if self.testing { (15, 8) } else { (self.intensity, self.scan_limit + 1) };
        f32::from(2 * intensity + 1) / 32.0 * 8.0 / f32::from(digits)
    }
}

#[cfg(test)]
mod tests {
    use super::Max7219;

    fn after(words: &[u16]) -> Max7219 {
        let mut chip = Max7219::default();
        words.iter().for_each(|&word| chip.latch(word));
        chip
    }

    #[test]
    fn it_powers_up_shut_down_with_one_digit() {
        assert_eq!(after(&[0x01aa, 0x0255]).segments(0), 0);
        let woken = after(&[0x01aa, 0x0255, 0x0c01]);
        assert_eq!([woken.segments(0), woken.segments(1)], [0xaa, 0]);
    }

    #[test]
    fn shutdown_and_display_test_keep_the_registers() {
        assert_eq!(after(&[0x0c01, 0x01aa, 0x0c00, 0x0f01]).segments(7), 0xff);
        assert_eq!(after(&[0x0c01, 0x01aa, 0x0c00, 0x0f01, 0x0f00, 0x0c01]).segments(0), 0xaa);
    }

    #[test]
    fn only_four_address_bits_count_and_some_addresses_do_nothing() {
        assert_eq!(after(&[0xfc01, 0xa1aa]), after(&[0x0c01, 0x01aa, 0x00ff, 0x0dff, 0x0eff]));
    }

    #[test]
    fn code_b_decodes_chosen_digits_and_keeps_the_point() {
        let chip = after(&[0x0c01, 0x0b07, 0x0905, 0x0171, 0x0271, 0x038c]);
        // Segments B and C are a 1; B, C, E, F and G are an H.
        assert_eq!([0, 1, 2].map(|digit| chip.segments(digit)), [0b0011_0000, 0x71, 0b1011_0111]);
    }

    #[test]
    fn duty_follows_intensity_and_scan_limit() {
        assert_eq!(after(&[0x0b07]).duty(), 1.0 / 32.0);
        assert_eq!(after(&[0x0b07, 0x0a0f]).duty(), 31.0 / 32.0);
        assert_eq!(after(&[0x0b03, 0x0a03]).duty(), 14.0 / 32.0);
    }
}
