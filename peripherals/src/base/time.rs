//! Simulated time is a count of the host's oscillator cycles.

use std::time::Duration;

/// A time that never comes.
pub const NEVER: u64 = u64::MAX;

/// The longest duration, in cycles. The cap keeps sums of times from overflowing.
const MAX_CYCLES: u128 = 1 << 60;
const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// A clock frequency, which converts between cycles and real time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timebase {
    /// The number of cycles in a second, which must not be zero.
    pub hz: u64,
}

impl Timebase {
    /// The fewest cycles that last `duration`. Absurd durations are capped, so that sums cannot overflow.
    pub fn cycles(self, duration: Duration) -> u64 {
        let cycles = (duration.as_nanos() * u128::from(self.hz)).div_ceil(NANOS_PER_SECOND.into());
        cycles.min(MAX_CYCLES) as u64
    }

    /// The fewest cycles that last `nanos` nanoseconds.
    pub fn nanos(self, nanos: u64) -> u64 {
        self.cycles(Duration::from_nanos(nanos))
    }

    /// The fewest cycles that last `micros` microseconds.
    pub fn micros(self, micros: u64) -> u64 {
        self.cycles(Duration::from_micros(micros))
    }

    /// How long `cycles` last, rounded down to a nanosecond.
    pub fn duration(self, cycles: u64) -> Duration {
        let seconds = cycles / self.hz;
        let nanos = cycles % self.hz * NANOS_PER_SECOND / self.hz;
        Duration::new(seconds, nanos as u32)
    }
}
