//! Clock domains. Time is a count of oscillator cycles; each unit counts the ticks of its own clock, which the
//! system prescaler divides and sleep modes stop (section 9.1).

/// A deadline that never comes.
pub const NEVER: u64 = u64::MAX;

/// The clock that a unit runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClockSource {
    /// clkI/O.
    Io,
    /// clkADC.
    Adc,
    /// The clock of timer 2, which also runs in power-save.
    Timer2,
    /// The system clock as if it never stopped, for logic that works asynchronously in sleep.
    Always,
    /// The oscillator itself, for units that keep real time whatever the system clock does.
    Oscillator,
}

/// Converts between oscillator cycles and the ticks of one clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clock {
    since: u64,
    ticks_then: u64,
    shift: u8,
    running: bool,
}

impl Clock {
    /// A clock whose tick 0 is at `time`, with one tick every `1 << shift` oscillator cycles.
    pub fn starting(time: u64, shift: u8) -> Self {
        Self { since: time, ticks_then: 0, shift, running: true }
    }

    pub fn ticks(&self, time: u64) -> u64 {
        self.ticks_then + if self.running { time.saturating_sub(self.since) >> self.shift } else { 0 }
    }

    /// When `tick` comes, if the clock goes on as it is.
    pub fn time_of(&self, tick: u64) -> u64 {
        if tick == NEVER || !self.running {
            return NEVER;
        }
        self.since + (tick.saturating_sub(self.ticks_then) << self.shift)
    }

    pub fn change(&mut self, time: u64, shift: u8, running: bool) {
        if (shift, running) != (self.shift, self.running) {
            *self = Self { since: time, ticks_then: self.ticks(time), shift, running };
        }
    }
}
