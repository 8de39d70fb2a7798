//! A byte as it would be in each of the coming passes of a loop.

/// A byte in all [`Lanes`](super::lanes::Lanes) at once. Each of its bits is one of three kinds:
///
/// - uniform: it is the same in all passes;
/// - varying: an array of the lanes has its value for each pass;
/// - unknown: it is whatever the pass before left.
///
/// From the low byte up, the word holds the value in the first pass, the unknown bits, the varying bits and the
/// array's number. It is one word because a host is slow to read whole what it has just written in pieces.
#[derive(Clone, Copy, Default)]
pub(super) struct LaneByte(u32);

/// Multiplying a mask of bits by this gives their places in both the unknown and the varying bits of the word.
const UNKNOWN_AND_VARYING: u32 = 0x1_0100;

impl LaneByte {
    /// A byte that has the same value in all passes.
    #[inline(always)]
    pub fn uniform(value: u8) -> Self {
        Self(value.into())
    }

    /// A byte whose `bits` are in the lane array with this number, and which has `value` in the first pass.
    #[inline(always)]
    pub fn varying_in(array: usize, bits: u8, value: u8) -> Self {
        Self(u32::from_le_bytes([value, 0, bits, array as u8]))
    }

    /// The byte's value in the first pass.
    #[inline(always)]
    pub fn value(self) -> u8 {
        self.0 as u8
    }

    /// The bits that depend on what the pass before left.
    #[inline(always)]
    pub fn unknown(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// The bits that differ between passes.
    #[inline(always)]
    pub fn varying(self) -> u8 {
        (self.0 >> 16) as u8
    }

    /// The number of the lane array that holds the varying bits.
    #[inline(always)]
    pub fn array(self) -> usize {
        (self.0 >> 24) as usize
    }

    /// Whether all of `bits` are the same in all passes.
    #[inline(always)]
    pub fn is_uniform(self, bits: u8) -> bool {
        self.0 & (UNKNOWN_AND_VARYING * u32::from(bits)) == 0
    }

    /// The byte with a new value in the first pass, and with `bits` the same in all passes.
    #[inline(always)]
    pub fn overwritten(self, bits: u8, value: u8) -> Self {
        let cleared = (UNKNOWN_AND_VARYING * u32::from(bits)) | 0xff;
        Self(self.0 & !cleared | u32::from(value))
    }

    /// The byte with `bits` marked as unknown.
    #[inline(always)]
    pub fn with_unknown(self, bits: u8) -> Self {
        let not_varying = self.overwritten(bits, self.value());
        Self(not_varying.0 | u32::from(bits) << 8)
    }

    /// The byte's value in the pass for which its lane array has `entry`.
    #[inline(always)]
    pub fn value_with(self, entry: u8) -> u8 {
        entry & self.varying() | self.value() & !self.varying()
    }
}
