//! A byte as it would be in each of the coming passes of a loop.

/// Each bit is the same in all passes; or it varies, and an array of [`Lanes`](super::lanes::Lanes) has it; or it
/// is unknown, because it was left by the pass before.
///
/// From the low byte up it holds the value in the first pass, the unknown bits, the varying bits and the array's
/// number. It is one word because a host is slow to read whole what it has just written in pieces.
#[derive(Clone, Copy, Default)]
pub(super) struct Byte(u32);

impl Byte {
    /// The same in all passes.
    #[inline(always)]
    pub fn plain(value: u8) -> Self {
        Self(value.into())
    }

    #[inline(always)]
    pub fn varying_in(array: usize, bits: u8, value: u8) -> Self {
        Self(u32::from_le_bytes([value, 0, bits, array as u8]))
    }

    #[inline(always)]
    pub fn value(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    pub fn unknown(self) -> u8 {
        (self.0 >> 8) as u8
    }

    #[inline(always)]
    pub fn varying(self) -> u8 {
        (self.0 >> 16) as u8
    }

    #[inline(always)]
    pub fn array(self) -> usize {
        (self.0 >> 24) as usize
    }

    /// Whether all of `bits` are the same in all passes.
    #[inline(always)]
    pub fn is_plain(self, bits: u8) -> bool {
        self.0 & (0x1_0100 * u32::from(bits)) == 0
    }

    /// With a new value, of which `bits` are the same in all passes.
    #[inline(always)]
    pub fn overwritten(self, bits: u8, value: u8) -> Self {
        Self(self.0 & !((0x1_0100 * u32::from(bits)) | 0xff) | u32::from(value))
    }

    #[inline(always)]
    pub fn with_unknown(self, bits: u8) -> Self {
        Self(self.overwritten(bits, self.value()).0 | u32::from(bits) << 8)
    }

    /// The value in the pass for which its array has `entry`.
    #[inline(always)]
    pub fn given(self, entry: u8) -> u8 {
        entry & self.varying() | self.value() & !self.varying()
    }
}
