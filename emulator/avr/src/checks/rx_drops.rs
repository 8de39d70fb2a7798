//! Finds out whether the handler of a receive interrupt kept its byte.
//!
//! A handler whose buffer is full reads the byte and drops it. That shows as a handler which changes nothing: no
//! register, no I/O and no SRAM outside its own stack frame. A terminal can then offer the byte again.

use crate::cpu::Cpu;
use crate::outside::{RxHandler, SerialPort};

/// The CPU cycles after which a handler that is still running has surely done something with its byte.
const LONGEST_HANDLER: u64 = 2000;

/// Follows one run of a receive interrupt's handler. The CPU must go one instruction at a time meanwhile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RxDropDetector {
    /// The port whose interrupt is being handled.
    pub port: SerialPort,
    /// The registers and the SRAM before the interrupt.
    memory_before: Vec<u8>,
    /// The count of I/O writes before the interrupt.
    io_writes_before: u64,
    /// The stack pointer before the interrupt.
    sp_before: u16,
    /// The lowest stack pointer since the interrupt, which bounds the handler's stack frame.
    lowest_sp: u16,
    /// The oscillator cycle from which the byte counts as kept.
    give_up_at: u64,
}

impl RxDropDetector {
    /// Notes the state just before the interrupt is entered.
    pub fn new(port: SerialPort, cpu: &Cpu, io_writes: u64) -> Self {
        Self {
            port,
            memory_before: cpu.memory().to_vec(),
            io_writes_before: io_writes,
            sp_before: cpu.sp,
            lowest_sp: cpu.sp,
            give_up_at: cpu.now + LONGEST_HANDLER * cpu.period,
        }
    }

    /// Looks at the CPU after an instruction, and tells what became of the byte once that is known.
    pub fn after_instruction(&mut self, cpu: &Cpu, io_writes: u64) -> Option<RxHandler> {
        self.lowest_sp = self.lowest_sp.min(cpu.sp);
        if io_writes != self.io_writes_before || cpu.now >= self.give_up_at {
            return Some(RxHandler::KeptByte);
        }
        let has_returned = cpu.sp >= self.sp_before;
        if !has_returned {
            return None;
        }
        Some(if self.has_changed_memory(cpu) { RxHandler::KeptByte } else { RxHandler::DroppedByte })
    }

    /// Whether the handler has changed a register, or any SRAM outside its stack frame.
    fn has_changed_memory(&self, cpu: &Cpu) -> bool {
        let frame = usize::from(self.lowest_sp) + 1..=usize::from(self.sp_before);
        let mut bytes = self.memory_before.iter().zip(cpu.memory()).enumerate();
        bytes.any(|(address, (before, after))| before != after && !frame.contains(&address))
    }
}
