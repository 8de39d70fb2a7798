//! The part of the TWI that makes START, STOP and clock pulses (sections 22.3 and 22.5.2).
//!
//! It only moves the lines. Bits are sent and sampled by watching SCL, exactly as for a slave.

use crate::clock::NEVER;

/// One change that a master makes to a line, half an SCL period after the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineChange {
    /// Lets SCL go. The next half period starts when it is really high, so a slave can stretch the clock.
    ReleaseClock,
    /// Pulls SCL low.
    PullClock,
    /// Pulls SDA low.
    PullData,
    /// Lets SDA go.
    ReleaseData,
}

/// What a master can put on the bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Waveform {
    Start,
    RepeatedStart,
    /// The clock pulse of one bit.
    Bit,
    Stop,
}

impl Waveform {
    fn changes(self) -> &'static [LineChange] {
        use LineChange::*;
        match self {
            Waveform::Start => &[PullData, PullClock],
            Waveform::RepeatedStart => &[ReleaseClock, PullData, PullClock],
            Waveform::Bit => &[ReleaseClock, PullClock],
            Waveform::Stop => &[ReleaseClock, ReleaseData],
        }
    }
}

/// A waveform that the master is putting on the bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Generator {
    pub waveform: Waveform,
    changes_made: usize,
    /// The tick of the next change, or [`NEVER`] while the master waits for SCL to rise.
    pub next_change_at: u64,
}

impl Generator {
    /// Starts a waveform, whose first change is at the tick `first_change_at`.
    pub fn begin(waveform: Waveform, first_change_at: u64) -> Self {
        Self { waveform, changes_made: 0, next_change_at: first_change_at }
    }

    /// Takes the change that is due, and schedules the next.
    pub fn take_change(&mut self, half_period: u64) -> LineChange {
        let change = self.waveform.changes()[self.changes_made];
        self.changes_made += 1;
        self.next_change_at =
            if change == LineChange::ReleaseClock { NEVER } else { self.next_change_at + half_period };
        change
    }

    /// Whether the waveform's last change has been taken.
    pub fn is_finished(&self) -> bool {
        self.changes_made == self.waveform.changes().len()
    }

    /// Ends any wait for SCL to rise, so that the next change comes by the tick `next_change_at`.
    pub fn clock_rose(&mut self, next_change_at: u64) {
        self.next_change_at = self.next_change_at.min(next_change_at);
    }
}
