//! Arithmetic for many passes of a loop at once. As in SIMD code, each pass is a lane.
//!
//! It is all inlined, so that it gets the vector instructions of its caller.

use super::lane_byte::LaneByte;
use crate::cpu::alu::AluResult;
use crate::units::Ramp;

/// The most passes that are worked out at once.
const MAX_LANES: usize = 320;
/// How many lanes are computed at a time. They fill a vector register.
const CHUNK_LANES: usize = 32;
/// The most arrays that a [`LaneByte`] can name. A pass that needs more is doing more than waiting.
const MAX_ARRAYS: usize = 256;

/// One byte for each of the lanes that are computed together.
type Chunk = [u8; CHUNK_LANES];
/// One byte for each lane.
type LaneArray = [Chunk; MAX_LANES / CHUNK_LANES];

/// The flags of SREG that an operation reads, and those that it writes.
#[derive(Clone, Copy)]
pub(super) struct FlagUse {
    pub reads: u8,
    pub writes: u8,
}

/// What an operation takes, in all lanes.
#[derive(Clone, Copy)]
pub(super) struct LaneOperands {
    pub a: LaneByte,
    pub b: LaneByte,
    pub sreg: LaneByte,
}

/// What an operation gives, in all lanes.
pub(super) struct LaneResult {
    pub value: LaneByte,
    pub sreg: LaneByte,
}

/// The storage for the bytes that differ between the coming passes of a loop.
pub(super) struct Lanes {
    /// How many lanes have kept to the loop's path so far.
    pub count: usize,
    /// The varying bits of each [`LaneByte`]. There is one array to spare, so that no index needs a check.
    arrays: [LaneArray; MAX_ARRAYS + 1],
    arrays_used: usize,
}

impl Lanes {
    /// Empty storage. It is boxed because it is large.
    pub fn new() -> Box<Self> {
        Box::new(Self { count: 0, arrays: [LaneArray::default(); MAX_ARRAYS + 1], arrays_used: 0 })
    }

    /// Frees all arrays, and starts with `count` lanes, or as many as there is room for.
    pub fn begin(&mut self, count: u64) {
        self.count = count.min(MAX_LANES as u64) as usize;
        // Uniform bytes name the first array, and take no bits from it.
        self.arrays_used = 1;
    }

    /// The value of a byte in one lane.
    #[inline(always)]
    pub fn in_lane(&self, byte: LaneByte, lane: usize) -> u8 {
        byte.value_with(self.arrays[byte.array()].as_flattened()[lane])
    }

    /// Drops the lanes from the first in which some `bits` of a byte are not as `expected`.
    #[inline(always)]
    pub fn keep_while(&mut self, byte: LaneByte, bits: u8, expected: u8) {
        let wrong_or_unknown = (byte.value() ^ expected) | byte.unknown();
        if wrong_or_unknown & bits != 0 {
            self.count = 0;
        } else if byte.varying() & bits != 0 {
            let chunks = &self.arrays[byte.array()][..self.count.div_ceil(CHUNK_LANES)];
            self.count = self.count.min(count_matching(chunks, byte.varying() & bits, expected));
        }
    }

    /// Sets aside some arrays, and gives the number of the first. With none left, it drops all lanes.
    #[inline(always)]
    fn allocate(&mut self, arrays: usize) -> usize {
        if self.arrays_used + arrays > MAX_ARRAYS {
            self.count = 0;
            self.arrays_used = MAX_ARRAYS - arrays;
        }
        // The remainder changes nothing, but shows the compiler that the number is in bounds.
        let first = self.arrays_used % MAX_ARRAYS;
        self.arrays_used += arrays;
        first
    }

    /// What a counter that now has `value` gives when it is read at `time`, and every `pass_length` cycles after.
    #[inline(always)]
    pub fn read_counter(&mut self, value: u8, ramp: Ramp, time: u64, pass_length: u64) -> LaneByte {
        // The count is the top byte of a fixed-point number, which wraps as the count does.
        let change_in = |cycles: u64| {
            let signed_cycles = if ramp.down { cycles.wrapping_neg() } else { cycles };
            (signed_cycles << (24 - ramp.shift)) as u32
        };
        let fraction = if ramp.down { 0xff_ffff } else { 0 };
        let at_last_step = u32::from(value) << 24 | fraction;
        let since_last_step = time + (1 << ramp.shift) - ramp.first_step;
        let first = at_last_step.wrapping_add(change_in(since_last_step));

        let array = self.allocate(1);
        let chunks = self.count.div_ceil(CHUNK_LANES);
        fill_with_count(&mut self.arrays[array][..chunks], first, change_in(pass_length));
        LaneByte::varying_in(array, 0xff, (first >> 24) as u8)
    }

    /// Applies an operation in every lane.
    ///
    /// Of the flags that it writes, those outside `WANTED` may come out unknown, which saves most of the work.
    #[inline(always)]
    pub fn compute<const WANTED: u8>(
        &mut self,
        LaneOperands { a, b, sreg }: LaneOperands,
        flags: FlagUse,
        operation: impl Fn(u8, u8, u8) -> AluResult,
    ) -> LaneResult {
        let first = operation(a.value(), b.value(), sreg.value());
        if a.is_uniform(0xff) && b.is_uniform(0xff) && sreg.is_uniform(flags.reads) {
            let sreg = sreg.overwritten(flags.writes, first.sreg);
            return LaneResult { value: LaneByte::uniform(first.value), sreg };
        }
        if a.unknown() | b.unknown() | (sreg.unknown() & flags.reads) != 0 {
            let value = LaneByte::uniform(0).with_unknown(0xff);
            return LaneResult { value, sreg: sreg.with_unknown(flags.writes) };
        }

        let value_array = self.allocate(2);
        let sreg_array = value_array + 1;
        // The bits in which any lane differs from the first.
        let mut varying_values = [0; CHUNK_LANES];
        let mut varying_flags = [0; CHUNK_LANES];
        for chunk in 0..self.count.min(MAX_LANES).div_ceil(CHUNK_LANES) {
            let a_entries = self.arrays[a.array()][chunk];
            let b_entries = self.arrays[b.array()][chunk];
            let sreg_entries = self.arrays[sreg.array()][chunk];
            let mut values = [0; CHUNK_LANES];
            let mut sregs = [0; CHUNK_LANES];
            for lane in 0..CHUNK_LANES {
                let result = operation(
                    a.value_with(a_entries[lane]),
                    b.value_with(b_entries[lane]),
                    sreg.value_with(sreg_entries[lane]),
                );
                values[lane] = result.value;
                sregs[lane] = result.sreg & WANTED;
                varying_values[lane] |= result.value ^ first.value;
                varying_flags[lane] |= (result.sreg ^ first.sreg) & WANTED;
            }
            self.arrays[value_array][chunk] = values;
            self.arrays[sreg_array][chunk] = sregs;
        }

        let still_unknown = sreg.unknown() & !flags.writes;
        let left_out = (sreg.varying() | flags.writes) & !WANTED;
        let value = LaneByte::varying_in(value_array, or_of_lanes(varying_values), first.value);
        let sreg = LaneByte::varying_in(sreg_array, or_of_lanes(varying_flags), first.sreg);
        LaneResult { value, sreg: sreg.with_unknown(still_unknown | left_out) }
    }
}

/// The bits that are set in any lane of a chunk.
#[inline(always)]
fn or_of_lanes(chunk: Chunk) -> u8 {
    chunk.into_iter().fold(0, |bits, lane| bits | lane)
}

/// How many lanes from the first have some `bits` as `expected`. It tests sixteen lanes at a time.
fn count_matching(chunks: &[Chunk], bits: u8, expected: u8) -> usize {
    let bits = u128::from_le_bytes([bits; 16]);
    let expected = u128::from_le_bytes([expected; 16]);
    let (groups, _) = chunks.as_flattened().as_chunks::<16>();
    for (index, &group) in groups.iter().enumerate() {
        let difference = (u128::from_le_bytes(group) ^ expected) & bits;
        if difference != 0 {
            return 16 * index + difference.trailing_zeros() as usize / 8;
        }
    }
    MAX_LANES
}

/// Fills lanes with the top byte of a number that starts at `count` and goes up by `step`.
#[inline(always)]
fn fill_with_count(chunks: &mut [Chunk], mut count: u32, step: u32) {
    for lane in chunks.as_flattened_mut() {
        *lane = (count >> 24) as u8;
        count = count.wrapping_add(step);
    }
}
