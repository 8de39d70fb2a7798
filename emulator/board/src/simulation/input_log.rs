//! The log of what was done to a board, from which a recording is written.

use std::time::Duration;

use super::{Input, Simulation};

/// Inputs and snapshots, in the order in which they came.
pub(crate) type InputLog = Vec<LogEntry>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LogEntry {
    /// The simulated time of the entry.
    pub time: Duration,
    pub what: Logged,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Logged {
    Input(Input),
    /// What the parts showed, for the recording to check.
    Snapshot {
        name: String,
        text: String,
    },
}

impl Simulation {
    /// Keeps every [`Input`] from now on, for [`save_recording`](crate::scenario::save_recording). Call it before any
    /// time passes. No step can write to the chip's memory or registers, so a run with such an input cannot be saved.
    pub fn start_recording(&mut self) {
        self.outputs.input_log = Some(InputLog::new());
    }

    /// Whether inputs are being kept.
    pub fn is_recording(&self) -> bool {
        self.outputs.input_log.is_some()
    }

    /// Adds a `snapshot` step to the recording, and gives its name. With no recording it does nothing.
    pub fn record_snapshot(&mut self) -> Option<String> {
        let log = self.input_log()?;
        let earlier = log.iter().filter(|entry| matches!(entry.what, Logged::Snapshot { .. })).count();
        let name = format!("shot{}", earlier + 1);
        let text = self.snapshot(&[]).ok()?;
        self.log(Logged::Snapshot { name: name.clone(), text });
        Some(name)
    }

    pub(super) fn log_input(&mut self, input: Input) {
        self.log(Logged::Input(input));
    }

    fn log(&mut self, what: Logged) {
        if let Some(log) = &mut self.outputs.input_log {
            log.push(LogEntry { time: self.state.elapsed, what });
        }
    }

    pub(crate) fn input_log(&self) -> Option<&InputLog> {
        self.outputs.input_log.as_ref()
    }

    /// Puts another log, or none, in place of the present one, and gives that back.
    pub(crate) fn replace_input_log(&mut self, log: Option<InputLog>) -> Option<InputLog> {
        std::mem::replace(&mut self.outputs.input_log, log)
    }
}
