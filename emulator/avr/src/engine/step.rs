//! The step engine: one instruction, and then back to the run loop, which looks for events and interrupts.

use super::interpreter::Batch;
use crate::cpu::{Bus, Cpu, Op, Trap};

/// Runs the instruction at the program counter. If that traps, it is not run, and its trap is returned.
///
/// `code` is the decoded flash, and `flash` is what LPM reads.
#[inline]
pub(crate) fn run_instruction(cpu: &mut Cpu, bus: &mut impl Bus, code: &[Op], flash: &[u8]) -> Option<Trap> {
    // A batch always runs its first instruction. With a limit in the past it runs no other, and skips no pass.
    Batch::run(cpu, bus, code, flash, 0)
}
