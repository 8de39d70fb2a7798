//! The step engine: one instruction at a time. Its caller looks for events and interrupts after each.

use super::interpreter::Batch;
use crate::cpu::{Bus, Cpu, Op, Trap};

/// Runs the instruction at the program counter. If that traps, it is not run, and its trap is returned.
///
/// `code` is the decoded flash, whose length is a power of two. `flash` is what LPM reads.
#[inline(always)]
pub(crate) fn run_instruction(cpu: &mut Cpu, bus: &mut impl Bus, code: &[Op], flash: &[u8]) -> Option<Trap> {
    let pc_mask = code.len().checked_sub(1)?;
    let trap = Batch::run_op(cpu, bus, code[cpu.pc as usize & pc_mask], flash);
    cpu.pc &= pc_mask as u32;
    trap
}
