//! The ways of running instructions.
//!
//! [`step`] runs one instruction and is the reference. The [`interpreter`] runs a batch of them up to the next
//! deadline, and [`idle_loops`] leaves out the passes of a loop that only waits. A shortcut is allowed only if
//! nothing can observe it.

mod idle_loops;
mod interpreter;
pub(crate) mod step;

pub(crate) use idle_loops::LoopSkipper;
pub(crate) use interpreter::Batch;

/// How instructions are run. Both engines give the same events, and the same state wherever they stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Runs from one deadline to the next, and skips loops that only wait for it.
    #[default]
    Fast,
    /// Looks for events and interrupts after every instruction. It is the reference for the fast engine.
    Step,
}
