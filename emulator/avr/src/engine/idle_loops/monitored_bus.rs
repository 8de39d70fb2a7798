//! The I/O bus, noting until when all that went over it would go the same way again.

use crate::bus::IoBus;
use crate::cpu::{Bus, Cpu, Flash};
use crate::engine::interpreter::Batch;

pub(super) struct MonitoredBus<'a, 'b> {
    io: &'a mut IoBus<'b>,
    pub holds_until: u64,
    /// The word address of an instruction that has read a running counter.
    pub counter_read_at: Option<u32>,
    head: u32,
    /// The last instruction that a batch came to with time left.
    pc: u32,
    arrived: bool,
    only_seeks: bool,
}

impl<'a, 'b> MonitoredBus<'a, 'b> {
    pub fn new(io: &'a mut IoBus<'b>, head: u32, limit: u64) -> Self {
        Self { io, holds_until: limit, counter_read_at: None, head, pc: head, arrived: false, only_seeks: false }
    }

    /// Runs to `head` whatever happens on the way, and tells whether the CPU got there before any deadline.
    pub fn seek(cpu: &mut Cpu, io: &'a mut IoBus<'b>, flash: &Flash, head: u32, give_up: u64) -> bool {
        cpu.pc == head || Self { only_seeks: true, ..Self::new(io, head, give_up) }.run_to_head(cpu, flash, give_up)
    }

    /// Runs at least one instruction, and tells whether the CPU came to the head while all still held.
    pub fn run_to_head(&mut self, cpu: &mut Cpu, flash: &Flash, give_up: u64) -> bool {
        self.pc = cpu.pc;
        Batch::run(cpu, self, flash.code(), flash.bytes(), give_up.min(self.holds_until));
        std::mem::take(&mut self.arrived)
    }
}

impl Bus for MonitoredBus<'_, '_> {
    fn read(&mut self, address: u16, time: u64) -> u8 {
        if self.only_seeks {
            return self.io.read(address, time);
        }
        self.io.scheduler.catch_up(time, self.io.outside);
        let reading = self.io.peek(address, time);
        if reading.ramp.is_none() && !reading.has_side_effect {
            self.holds_until = self.holds_until.min(reading.holds_until);
            return reading.value;
        }
        self.holds_until = 0;
        self.counter_read_at = reading.ramp.map(|_| self.pc);
        self.io.read(address, time)
    }

    fn write(&mut self, address: u16, value: u8, mask: u8, time: u64) -> u64 {
        if !self.only_seeks {
            self.io.scheduler.catch_up(time, self.io.outside);
            self.holds_until = self.holds_until.min(self.io.peek(address, time).idle_until(value, mask));
        }
        self.io.write(address, value, mask, time)
    }

    #[inline]
    fn deadline(&self, interrupts_enabled: bool) -> u64 {
        self.io.deadline(interrupts_enabled).min(self.holds_until)
    }

    #[inline(always)]
    fn admits(&mut self, pc: u32) -> bool {
        self.pc = pc;
        if pc == self.head {
            self.arrived = true;
        }
        pc != self.head
    }
}
