//! Simulated time is a count of the host's oscillator cycles.

use std::time::Duration;

/// A time that never comes.
pub const NEVER: u64 = u64::MAX;

/// Converts between cycles and real units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timebase {
    /// Cycles in a second. It must not be zero.
    pub hz: u64,
}

impl Timebase {
    /// The fewest cycles that last `duration`. Absurd durations are capped, so that sums cannot overflow.
    pub fn cycles(self, duration: Duration) -> u64 {
        (duration.as_nanos() * u128::from(self.hz)).div_ceil(1_000_000_000).min(1 << 60) as u64
    }

    /// The fewest cycles that last `nanos` nanoseconds.
    pub fn nanos(self, nanos: u64) -> u64 {
        self.cycles(Duration::from_nanos(nanos))
    }

    /// The fewest cycles that last `micros` microseconds.
    pub fn micros(self, micros: u64) -> u64 {
        self.cycles(Duration::from_micros(micros))
    }

    /// How long `cycles` last, to the nanosecond below.
    pub fn duration(self, cycles: u64) -> Duration {
        Duration::new(cycles / self.hz, (cycles % self.hz * 1_000_000_000 / self.hz) as u32)
    }
}
