//! The simplest way to follow a scenario as it plays.

use std::ops::ControlFlow;
use std::time::Duration;

use crate::diagnostic::Result;
use crate::simulation::{Flow, Listener, Simulation, Snapshot};

/// Whoever follows a scenario in [`Scenario::play`](crate::Scenario::play). Being followed does not change the run.
///
/// A [`Listener`] is told more, and can fail the run.
pub trait Audience {
    /// A step that has a `name` begins.
    fn step(&mut self, _name: &str) {}

    /// The firmware printed these bytes.
    fn serial(&mut self, _bytes: &[u8]) {}

    /// A `snapshot` step was reached.
    fn snapshot(&mut self, _snapshot: &Snapshot, _simulation: &Simulation) {}

    /// Up to 10 ms have been simulated. A break ends the scenario, with no error.
    fn time_passed(&mut self, _simulation: &mut Simulation) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// A simulated time at which [`time_passed`](Self::time_passed) is to be called exactly.
    fn appointment(&self) -> Option<Duration> {
        None
    }
}

/// The audience of a scenario that nobody follows.
impl Audience for () {}

/// An audience as the one listener of a runner.
pub(super) struct AudienceListener<'a>(pub &'a mut dyn Audience);

impl Listener for AudienceListener<'_> {
    fn next_due(&self, _now: Duration) -> Option<Duration> {
        self.0.appointment()
    }

    fn serial(&mut self, bytes: &[u8]) -> Result<Flow> {
        self.0.serial(bytes);
        Ok(Flow::Continue)
    }

    fn turn(&mut self, simulation: &mut Simulation) -> Result<Flow> {
        Ok(match self.0.time_passed(simulation) {
            ControlFlow::Continue(()) => Flow::Continue,
            ControlFlow::Break(()) => Flow::Stop,
        })
    }

    fn step(&mut self, name: &str) -> Result<Flow> {
        self.0.step(name);
        Ok(Flow::Continue)
    }

    fn snapshot(&mut self, snapshot: &Snapshot, simulation: &Simulation) -> Result<Flow> {
        self.0.snapshot(snapshot, simulation);
        Ok(Flow::Continue)
    }
}
