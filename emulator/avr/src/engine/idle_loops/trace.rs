//! Loops that watch a running counter, as `delay()` does.
//!
//! Their state never recurs, but no pass depends on the one before. So the arithmetic of one recorded pass is done
//! on the readings that all the coming passes would get, up to the first that would leave its path. Bits that a
//! pass both reads and changes start as unknown, and must be overwritten before they matter. Each lane then ends
//! as its pass really would.

use multiversion::multiversion;

use super::byte::Byte;
use super::lanes::Lanes;
use super::operation::Operation;
use super::{Outline, outline};
use crate::bus::IoBus;
use crate::cpu::{Bus, Cpu, SREG};

/// The number of one of the bytes that a pass works with. Each is written once.
pub(super) type Slot = u8;
pub(super) const SLOTS: usize = 256;

pub(super) enum Step {
    /// From two operands and SREG to a result and SREG.
    Compute { operation: Operation, goes_on: bool, inputs: [Slot; 3], outputs: [Slot; 2] },
    /// The path depends on these bits.
    Expect { slot: Slot, bits: u8, value: u8 },
    /// Of an I/O register, some oscillator cycles into the pass.
    Read { address: u16, after: u64, to: Slot },
    /// A write to an I/O register, which must change nothing.
    Rewrite { address: u16, value: u8, mask: u8 },
}

/// A byte that a pass reads before it writes it.
pub(super) struct TraceInput {
    pub address: u16,
    pub slot: Slot,
    /// Where the pass leaves that address.
    pub end: Slot,
    /// The bits that passes have been seen to change.
    pub scratch: u8,
}

/// One pass of a loop.
pub(super) struct Trace {
    /// At its start and at its end.
    pub outline: Outline,
    /// In oscillator cycles.
    pub length: u64,
    /// How many I/O registers it rewrites.
    pub writes: u64,
    /// How far into it the I flag is last set, if it is.
    pub shield: Option<u64>,
    /// Whether the I flag is ever set in it.
    pub is_interruptible: bool,
    pub inputs: Vec<TraceInput>,
    pub steps: Vec<Step>,
    /// The addresses that it writes.
    pub outputs: Vec<(u16, Slot)>,
    /// The constants have their values from the start.
    pub slots: [Byte; SLOTS],
}

pub(super) fn byte_at(cpu: &mut Cpu, address: u16) -> &mut u8 {
    if address == SREG { &mut cpu.sreg } else { &mut cpu.data[usize::from(address)] }
}

impl Trace {
    /// Leaves out the passes that end before `limit` and would go as the recorded one did, and tells how many.
    pub fn skip(&mut self, cpu: &mut Cpu, io: &mut IoBus, lanes: &mut Lanes, limit: u64) -> u64 {
        let limit = if outline(cpu) == self.outline { limit.min(io.deadline(self.is_interruptible)) } else { 0 };
        let passes = loop {
            lanes.begin(limit.saturating_sub(cpu.now + 1) / self.length);
            let holds_until = evaluate(self, cpu, io, lanes);
            let passes = (lanes.count as u64).min(holds_until.saturating_sub(cpu.now + 1) / self.length);
            let unknown =
                self.outputs.iter().fold(0, |bits, &(_, slot)| bits | self.slots[usize::from(slot)].unknown());
            if passes == 0 || unknown != 0 {
                return 0;
            }
            if !self.learn_scratch() {
                break passes;
            }
        };
        for &(address, slot) in &self.outputs {
            *byte_at(cpu, address) = lanes.in_lane(self.slots[usize::from(slot)], passes as usize - 1);
        }
        cpu.now += passes * self.length;
        cpu.irq_inhibit_at = self.shield.map_or(cpu.irq_inhibit_at, |after| cpu.now - self.length + after);
        io.scheduler.io_writes += passes * self.writes;
        passes
    }

    /// Notes the bits of the inputs that would not be the same in the next pass, and tells whether any are new.
    fn learn_scratch(&mut self) -> bool {
        let mut new = 0;
        for input in &mut self.inputs {
            let (start, end) = (self.slots[usize::from(input.slot)], self.slots[usize::from(input.end)]);
            let changed = end.varying() | end.value() ^ start.value();
            new |= changed & !input.scratch;
            input.scratch |= changed;
        }
        new != 0
    }
}

/// Fills the slots, and gives the time until which the I/O registers go on as was assumed.
#[multiversion(targets("x86_64+avx2"))]
fn evaluate(trace: &mut Trace, cpu: &mut Cpu, io: &mut IoBus, lanes: &mut Lanes) -> u64 {
    let (slots, mut holds_until) = (&mut trace.slots, u64::MAX);
    for input in &trace.inputs {
        slots[usize::from(input.slot)] = Byte::plain(*byte_at(cpu, input.address)).with_unknown(input.scratch);
    }
    for step in &trace.steps {
        match *step {
            _ if lanes.count == 0 => break,
            Step::Compute { operation, goes_on, inputs, outputs } => {
                let bytes = inputs.map(|slot| slots[usize::from(slot)]);
                (slots[usize::from(outputs[0])], slots[usize::from(outputs[1])]) =
                    operation.apply(lanes, bytes, goes_on);
            }
            Step::Expect { slot, bits, value } => lanes.keep_while(slots[usize::from(slot)], bits, value),
            Step::Read { address, after, to } => {
                let reading = io.peek(address, cpu.now);
                let until;
                (slots[usize::from(to)], until) = match reading.ramp {
                    Some(ramp) => (lanes.readings(reading.value, ramp, cpu.now + after, trace.length), ramp.until),
                    None => (Byte::plain(reading.value), reading.holds_until),
                };
                holds_until = holds_until.min(if reading.has_side_effect { 0 } else { until });
            }
            Step::Rewrite { address, value, mask } => {
                holds_until = holds_until.min(io.peek(address, cpu.now).idle_until(value, mask));
            }
        }
    }
    holds_until
}
