//! Turns the edge times of a WS2812 data line into 24-bit words.
//!
//! A bit is decided by its high time alone. The thresholds are wider than the datasheet's, because real drivers
//! are: a 400 kHz zero is high for 500 ns, and an interrupt may stretch a one to many microseconds.

use std::ops::Range;

use crate::base::Timebase;

#[derive(Clone, Debug, PartialEq)]
struct Thresholds {
    one_from: u64,
    latch_from: u64,
    /// High times that a real pixel might miss, or read either way.
    too_short_below: u64,
    ambiguous: Range<u64>,
    /// A pause from which some real pixels latch, although the datasheet promises that only from 50 µs.
    risky_pause_from: u64,
}

/// A pulse that a real pixel might misread, with its length in cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TimingFault {
    High(u64),
    Pause(u64),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Decoder {
    thresholds: Thresholds,
    high: bool,
    last_edge: u64,
    /// The bits of this word so far, behind a leading one.
    word: u32,
    in_frame: bool,
    pub timing_fault: Option<TimingFault>,
}

impl Decoder {
    pub fn new(timebase: Timebase) -> Self {
        let thresholds = Thresholds {
            one_from: timebase.nanos(560),
            latch_from: timebase.micros(50),
            too_short_below: timebase.nanos(100),
            ambiguous: timebase.nanos(501)..timebase.nanos(620),
            risky_pause_from: timebase.micros(20),
        };
        Self { thresholds, high: false, last_edge: 0, word: 1, in_frame: false, timing_fault: None }
    }

    pub fn is_high(&self) -> bool {
        self.high
    }

    /// Takes a change of the line, and gives the word that it completes.
    #[inline]
    pub fn edge(&mut self, now: u64) -> Option<u32> {
        let (length, limits) = (now - self.last_edge, &self.thresholds);
        (self.high, self.last_edge) = (!self.high, now);
        if self.high {
            if self.in_frame && length >= limits.risky_pause_from {
                self.timing_fault = Some(TimingFault::Pause(length));
            }
            return None;
        }
        if length < limits.too_short_below || limits.ambiguous.contains(&length) {
            self.timing_fault = Some(TimingFault::High(length));
        }
        self.in_frame = true;
        self.word = self.word << 1 | u32::from(length >= limits.one_from);
        (self.word >> 24 != 0).then(|| std::mem::replace(&mut self.word, 1) & 0xff_ffff)
    }

    /// When the frame latches if the line stays as it is.
    #[inline]
    pub fn latches_at(&self) -> Option<u64> {
        (self.in_frame && !self.high).then_some(self.last_edge + self.thresholds.latch_from)
    }

    /// Drops a partial word.
    pub fn end_frame(&mut self) {
        (self.word, self.in_frame) = (1, false);
    }
}
