//! Turns the edge times of a WS2812 data line into 24-bit words.
//!
//! A bit is decided by its high time alone. The thresholds are wider than the datasheet's, because real drivers
//! are: a 400 kHz zero is high for 500 ns, and an interrupt may stretch a one to many microseconds.

use std::ops::Range;

use crate::base::Timebase;

const WORD_BITS: u32 = 24;
/// The shift register before a word's first bit. Its 1 is a marker, which reaches bit 24 when the word is complete.
const EMPTY_WORD: u32 = 1;

/// The pulse lengths at which the decoder's decisions change, in cycles.
#[derive(Clone, Debug, PartialEq)]
struct Thresholds {
    /// The shortest high that is a 1.
    shortest_one: u64,
    /// The shortest low that latches the frame.
    shortest_latch: u64,
    /// The shortest high that a real pixel is sure to notice.
    shortest_safe_high: u64,
    /// The highs that a real pixel might read as either a 0 or a 1.
    ambiguous_highs: Range<u64>,
    /// The shortest low at which some real pixels latch, although the datasheet only promises a latch from 50 µs.
    shortest_risky_pause: u64,
}

/// A pulse that a real pixel might misread, with its length in cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TimingFault {
    /// A high that is too short, or too near the threshold between a 0 and a 1.
    High(u64),
    /// A low within a frame that is long enough to latch some real pixels.
    Pause(u64),
}

/// The receiver of one WS2812 data line.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Decoder {
    thresholds: Thresholds,
    /// The line's level.
    high: bool,
    /// When the line last changed.
    last_edge: u64,
    /// The bits of the current word so far, below the marker of [`EMPTY_WORD`].
    shift_register: u32,
    /// Whether a bit has arrived since the last latch.
    in_frame: bool,
    /// The latest doubtful pulse, which waits for the part to take it and warn of it.
    pub timing_fault: Option<TimingFault>,
}

impl Decoder {
    pub fn new(timebase: Timebase) -> Self {
        let thresholds = Thresholds {
            shortest_one: timebase.nanos(560),
            shortest_latch: timebase.micros(50),
            shortest_safe_high: timebase.nanos(100),
            ambiguous_highs: timebase.nanos(501)..timebase.nanos(620),
            shortest_risky_pause: timebase.micros(20),
        };
        Self { thresholds, high: false, last_edge: 0, shift_register: EMPTY_WORD, in_frame: false, timing_fault: None }
    }

    /// Whether the line was high after its last edge.
    pub fn is_high(&self) -> bool {
        self.high
    }

    /// Records that the line has changed its level, and returns the word that this completes, if any.
    #[inline]
    pub fn edge(&mut self, now: u64) -> Option<u32> {
        let length = now - self.last_edge;
        self.last_edge = now;
        self.high = !self.high;
        if self.high {
            self.end_low(length);
            None
        } else {
            self.end_high(length)
        }
    }

    /// Checks a low of `length` cycles, which carries no data.
    #[inline]
    fn end_low(&mut self, length: u64) {
        if self.in_frame && length >= self.thresholds.shortest_risky_pause {
            self.timing_fault = Some(TimingFault::Pause(length));
        }
    }

    /// Decodes a high of `length` cycles as a bit, and returns the word if that was its last bit.
    #[inline]
    fn end_high(&mut self, length: u64) -> Option<u32> {
        if length < self.thresholds.shortest_safe_high || self.thresholds.ambiguous_highs.contains(&length) {
            self.timing_fault = Some(TimingFault::High(length));
        }
        self.in_frame = true;
        let bit = length >= self.thresholds.shortest_one;
        self.shift_register = self.shift_register << 1 | u32::from(bit);
        if self.shift_register >> WORD_BITS == 0 {
            return None;
        }
        let word = self.shift_register & 0xff_ffff;
        self.shift_register = EMPTY_WORD;
        Some(word)
    }

    /// When the frame will latch if the line stays low, or `None` if the line is high or no frame has begun.
    #[inline]
    pub fn latch_time(&self) -> Option<u64> {
        if self.in_frame && !self.high { Some(self.last_edge + self.thresholds.shortest_latch) } else { None }
    }

    /// Ends the frame, and drops any incomplete word.
    pub fn end_frame(&mut self) {
        self.shift_register = EMPTY_WORD;
        self.in_frame = false;
    }
}
