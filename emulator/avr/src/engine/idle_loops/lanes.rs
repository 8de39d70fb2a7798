//! Arithmetic for many passes of a loop at once. A pass is a lane.
//!
//! It is all inlined, so that it gets the vector instructions of its caller.

use super::byte::Byte;
use crate::units::Ramp;

/// The most passes that are worked out at once.
const MAX_LANES: usize = 320;
/// Lanes are computed this many at a time, which fills a vector register.
const CHUNK: usize = 32;
/// A [`Byte`] can name this many arrays. A pass that needs more is doing more than waiting.
const MAX_ARRAYS: usize = 256;

type Chunk = [u8; CHUNK];
type Array = [Chunk; MAX_LANES / CHUNK];

/// The flags that an operation reads, and those that it writes.
#[derive(Clone, Copy)]
pub(super) struct Flags {
    pub reads: u8,
    pub writes: u8,
}

pub(super) struct Lanes {
    /// How many lanes have kept to the loop's path so far.
    pub count: usize,
    /// There is one to spare, so that no index needs a check.
    arrays: [Array; MAX_ARRAYS + 1],
    used: usize,
}

impl Lanes {
    pub fn new() -> Box<Self> {
        Box::new(Self { count: 0, arrays: [Array::default(); MAX_ARRAYS + 1], used: 0 })
    }

    pub fn begin(&mut self, count: u64) {
        // Plain bytes name the first array, and take no bits from it.
        (self.count, self.used) = (count.min(MAX_LANES as u64) as usize, 1);
    }

    #[inline(always)]
    pub fn in_lane(&self, byte: Byte, lane: usize) -> u8 {
        byte.given(self.arrays[byte.array()].as_flattened()[lane])
    }

    /// Drops the lanes from the first in which some `bits` of a byte are not as `expected`.
    #[inline(always)]
    pub fn keep_while(&mut self, byte: Byte, bits: u8, expected: u8) {
        if (byte.value() ^ expected | byte.unknown()) & bits != 0 {
            self.count = 0;
        } else if byte.varying() & bits != 0 {
            let lanes = &self.arrays[byte.array()][..self.count.div_ceil(CHUNK)];
            self.count = self.count.min(count_alike(lanes, byte.varying() & bits, expected));
        }
    }

    /// Sets aside some arrays, and gives the number of the first. With none left, it drops all lanes.
    #[inline(always)]
    fn allocate(&mut self, count: usize) -> usize {
        if self.used + count > MAX_ARRAYS {
            (self.count, self.used) = (0, MAX_ARRAYS - count);
        }
        self.used += count;
        (self.used - count) % MAX_ARRAYS
    }

    /// What a counter that now has `value` gives when it is read at `time`, and every `pass` cycles after.
    #[inline(always)]
    pub fn readings(&mut self, value: u8, ramp: Ramp, time: u64, pass: u64) -> Byte {
        // The count is the top byte of a fixed-point number, which wraps as the count does.
        let scaled = |cycles: u64| if ramp.down { cycles.wrapping_neg() } else { cycles } << (24 - ramp.shift);
        let whole = u32::from(value) << 24 | if ramp.down { 0xff_ffff } else { 0 };
        let first = whole.wrapping_add(scaled(time + (1 << ramp.shift) - ramp.first_step) as u32);
        let (array, chunks) = (self.allocate(1), self.count.div_ceil(CHUNK));
        count_up(&mut self.arrays[array][..chunks], first, scaled(pass) as u32);
        Byte::varying_in(array, 0xff, (first >> 24) as u8)
    }

    /// Applies an operation in every lane, and gives its result and its SREG.
    ///
    /// Of the flags that it writes, those outside `WANTED` may come out unknown, which saves most of the work.
    #[inline(always)]
    pub fn compute<const WANTED: u8>(
        &mut self,
        [a, b, sreg]: [Byte; 3],
        flags: Flags,
        operation: impl Fn(u8, u8, u8) -> (u8, u8),
    ) -> (Byte, Byte) {
        let (result, status) = operation(a.value(), b.value(), sreg.value());
        if a.is_plain(0xff) && b.is_plain(0xff) && sreg.is_plain(flags.reads) {
            return (Byte::plain(result), sreg.overwritten(flags.writes, status));
        }
        if a.unknown() | b.unknown() | sreg.unknown() & flags.reads != 0 {
            return (Byte::plain(0).with_unknown(0xff), sreg.with_unknown(flags.writes));
        }
        let first = self.allocate(2);
        let mut varying = [[0; CHUNK]; 2];
        for chunk in 0..self.count.min(MAX_LANES).div_ceil(CHUNK) {
            let [left, right, before] = [a, b, sreg].map(|byte| self.arrays[byte.array()][chunk]);
            let mut outputs = [[0; CHUNK]; 2];
            for lane in 0..CHUNK {
                let (own, after) = operation(a.given(left[lane]), b.given(right[lane]), sreg.given(before[lane]));
                (outputs[0][lane], outputs[1][lane]) = (own, after & WANTED);
                varying[0][lane] |= own ^ result;
                varying[1][lane] |= (after ^ status) & WANTED;
            }
            [self.arrays[first][chunk], self.arrays[first + 1][chunk]] = outputs;
        }
        let varying = (any(varying[0]), any(varying[1]));
        let unknown = (sreg.unknown() & !flags.writes) | (sreg.varying() | flags.writes) & !WANTED;
        (
            Byte::varying_in(first, varying.0, result),
            Byte::varying_in(first + 1, varying.1, status).with_unknown(unknown),
        )
    }
}

#[inline(always)]
fn any(chunk: Chunk) -> u8 {
    chunk.into_iter().fold(0, |bits, lane| bits | lane)
}

/// How many lanes from the first have some `bits` as `expected`.
fn count_alike(chunks: &[Chunk], bits: u8, expected: u8) -> usize {
    let [bits, expected] = [bits, expected].map(|byte| u128::from_le_bytes([byte; 16]));
    let words = chunks.as_flattened().as_chunks().0.iter();
    let mut differences = words.map(|&word| (u128::from_le_bytes(word) ^ expected) & bits).enumerate();
    let first = differences.find(|&(_, difference)| difference != 0);
    first.map_or(MAX_LANES, |(word, difference)| 16 * word + difference.trailing_zeros() as usize / 8)
}

/// Fills lanes with the top byte of a number that goes up in steps.
#[inline(always)]
fn count_up(chunks: &mut [Chunk], mut count: u32, step: u32) {
    for lane in chunks.as_flattened_mut() {
        (*lane, count) = ((count >> 24) as u8, count.wrapping_add(step));
    }
}
