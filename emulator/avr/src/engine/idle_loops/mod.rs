//! Exact skipping of loops that wait.
//!
//! If the CPU comes back to the very state that it was in, having done nothing to any I/O register and read only
//! values that still hold, it will go round the same way until one of them changes or an event is due. Whole
//! passes up to then can be left out. Any instruction can serve as the loop's head, so nothing is matched against
//! the code. A loop that reads a running counter gets a [`Trace`]. One that counts its passes is simply run.

mod byte;
mod lanes;
mod monitored_bus;
mod operation;
mod record;
mod trace;

use lanes::Lanes;
use monitored_bus::MonitoredBus;
use trace::Trace;

use crate::bus::IoBus;
use crate::cpu::{Bus, Cpu, Flash, alu};

/// In CPU cycles: the longest pass that is looked for.
const LONGEST_PASS: u64 = 4096;
/// In CPU cycles: the pause after a look in vain doubles from the first to the second, and creeps on to the third.
const PAUSES: (u64, u64, u64) = (32, 16_384, 262_144);
/// In CPU cycles: how long an interrupt may keep a traced loop from its head before that counts against it.
const LONGEST_HANDLER: u64 = 512;
/// A trace is worth its cost if it skips this many passes, and is dropped if that fails so often in a row.
const FEWEST_PASSES: u64 = 3;
const TRIES: u32 = MOST_RETURNS + 2;
/// The most times that one pass may come by a read of a counter, as by calling `micros()`.
const MOST_RETURNS: u32 = 8;
/// A trace of several returns may be one pass several times over, so it is recorded anew after this many looks.
const LOOKS_AT_A_LONG_TRACE: u64 = 256;

/// The PC, SP, RAMPZ, EIND and the length of a CPU cycle.
type Outline = (u32, u16, u8, u8, u64);

fn outline(cpu: &Cpu) -> Outline {
    (cpu.pc, cpu.sp, cpu.rampz, cpu.eind, cpu.period)
}

/// A loop that the firmware is thought to be in, with a read of a running counter at its head.
struct Watched {
    head: u32,
    trace: Option<Box<Trace>>,
    tries_left: u32,
    looks_left: u64,
}

/// Decides when to look for a loop. None of this is state: it changes the speed of a run and nothing else.
#[derive(Default)]
pub(crate) struct LoopSkipper {
    /// The time of the next look.
    pub due: u64,
    pause: u64,
    /// The length of the last pass whose state recurred, in oscillator cycles.
    pass: u64,
    /// The registers and SRAM at the head of that loop.
    data: Vec<u8>,
    watched: Option<Watched>,
    /// Watched loops that were given up since one was skipped.
    failures: u32,
    lanes: Option<Box<Lanes>>,
    /// Oscillator cycles left out so far.
    pub skipped: u64,
}

impl Clone for LoopSkipper {
    fn clone(&self) -> Self {
        Self { skipped: self.skipped, ..Self::default() }
    }
}

impl LoopSkipper {
    /// An interrupt has begun. The registers take a while to forget the values from before it.
    pub fn disturbed(&mut self, now: u64) {
        self.due = self.due.max(now + self.pass / 3);
    }

    /// The flash may be changing.
    pub fn forget(&mut self) {
        self.watched = None;
    }

    /// Runs no further than a batch would with this `limit`, and stops before an instruction that traps.
    pub fn run(&mut self, cpu: &mut Cpu, io: &mut IoBus, flash: &Flash, limit: u64) {
        let Some(mut watched) = self.watched.take() else { return self.search(cpu, io, flash, limit) };
        if self.watch(&mut watched, cpu, io, flash, limit) >= FEWEST_PASSES {
            (watched.tries_left, self.failures, self.pause) = (TRIES, 0, 0);
        }
        match (watched.tries_left.checked_sub(1), watched.looks_left.checked_sub(1)) {
            (Some(tries_left), Some(looks_left)) => self.watched = Some(Watched { tries_left, looks_left, ..watched }),
            (Some(_), None) => {}
            (None, _) => {
                self.failures = (self.failures + 1) % MOST_RETURNS;
                self.back_off(cpu, limit);
            }
        }
    }

    /// Runs until the state recurs or a running counter is read.
    fn search(&mut self, cpu: &mut Cpu, io: &mut IoBus, flash: &Flash, limit: u64) {
        let (start, io_writes, head) = (cpu.now, io.scheduler.io_writes, (outline(cpu), cpu.sreg));
        // While a loop keeps being found, a look that takes longer than its pass has started too early.
        let patience = if self.pause == 0 && self.pass > 0 { self.pass + 1 } else { LONGEST_PASS * cpu.period };
        self.data.clear();
        self.data.extend(&cpu.data[..=cpu.layout.ram_end.into()]);
        let mut bus = MonitoredBus::new(io, cpu.pc, limit);
        while bus.run_to_head(cpu, flash, start + patience) {
            if (outline(cpu), cpu.sreg) == head && cpu.data.starts_with(&self.data) {
                (self.due, self.pause, self.pass) = (bus.holds_until, 0, cpu.now - start);
                // A write at the end of the last pass must still come before the event.
                let passes = (bus.holds_until - 1 - cpu.now) / self.pass;
                let length = passes * self.pass;
                cpu.irq_inhibit_at += if cpu.irq_inhibit_at > start { length } else { 0 };
                cpu.now += length;
                io.scheduler.io_writes += passes * (io.scheduler.io_writes - io_writes);
                self.skipped += length;
                return;
            }
        }
        match bus.counter_read_at {
            Some(head) => {
                let looks_left = if self.failures == 0 { u64::MAX } else { LOOKS_AT_A_LONG_TRACE };
                (self.watched, self.pass) = (Some(Watched { head, trace: None, tries_left: TRIES, looks_left }), 0);
            }
            None => self.back_off(cpu, limit),
        }
    }

    /// Runs to the loop's head, and records a pass or skips some. It tells how many it skipped.
    fn watch(&mut self, watched: &mut Watched, cpu: &mut Cpu, io: &mut IoBus, flash: &Flash, limit: u64) -> u64 {
        let length = watched.trace.as_ref().map_or(0, |trace| trace.length);
        if limit - cpu.now <= FEWEST_PASSES * length {
            self.due = limit;
            return 0;
        }
        let give_up =
            cpu.now + if length > 0 { length + LONGEST_HANDLER * cpu.period } else { LONGEST_PASS * cpu.period };
        if !MonitoredBus::seek(cpu, io, flash, watched.head, limit.min(give_up)) {
            return 0;
        }
        let Some(trace) = &mut watched.trace else {
            watched.trace = record::record(cpu, io, flash, limit, 1 + self.failures);
            // Unless an event cut it short, the next try would fail in the same way.
            if watched.trace.is_none() && cpu.now < limit.min(io.deadline(cpu.sreg & alu::I != 0)) {
                watched.tries_left = 0;
            }
            return 0;
        };
        let passes = trace.skip(cpu, io, self.lanes.get_or_insert_with(Lanes::new), limit);
        self.skipped += passes * length;
        // The next pass meets an event or goes another way.
        self.due = if cpu.now + FEWEST_PASSES * length >= limit { limit } else { cpu.now + 1 };
        passes
    }

    fn back_off(&mut self, cpu: &Cpu, limit: u64) {
        // A look that an event cut short says nothing about the code.
        if cpu.now < limit {
            self.pause = (2 * self.pause).clamp(PAUSES.0, PAUSES.1).max(self.pause + self.pause / 32).min(PAUSES.2);
        }
        self.due = cpu.now + if cpu.now < limit { self.pause } else { PAUSES.0 } * cpu.period;
    }
}
