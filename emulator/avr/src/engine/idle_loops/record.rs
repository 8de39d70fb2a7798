//! Turns one real pass of a loop into a [`Trace`].
//!
//! The interpreter supplies the path and the cycles, and this adds the flow of data. Whatever the path depends on,
//! as a branch or an address does, is expected to be the same in other passes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::byte::Byte;
use super::operation::{Operation, Word};
use super::outline;
use super::trace::{SLOTS, Slot, Step, Trace, TraceInput, byte_at};
use crate::bus::IoBus;
use crate::cpu::alu::{self, I};
use crate::cpu::{Bus, Cpu, Flash, Op, SREG, Z};
use crate::engine::step;

/// The most instructions in a pass.
const LONGEST: usize = 600;

/// Runs from here until the CPU has been back `returns` times, or up to `limit`, or to an instruction that traps.
pub(super) fn record(cpu: &mut Cpu, io: &mut IoBus, flash: &Flash, limit: u64, mut returns: u32) -> Option<Box<Trace>> {
    let trace = Box::new(Trace {
        outline: outline(cpu),
        length: 0,
        writes: 0,
        shield: None,
        is_interruptible: false,
        inputs: Vec::new(),
        steps: Vec::new(),
        outputs: Vec::new(),
        slots: [Byte::plain(0); SLOTS],
    });
    let mut recorder = Recorder { start: cpu.now, cpu, trace, places: BTreeMap::new(), used: 1, sum_goes_on: false };
    recorder.expect(SREG, I);
    for _ in 0..LONGEST {
        let (pc, enabled) = (recorder.cpu.pc as usize, recorder.cpu.sreg & I != 0);
        let is_ordinary = recorder.used <= SLOTS && recorder.cpu.layout.has_ram_at(recorder.cpu.sp);
        if !is_ordinary || recorder.cpu.now >= limit.min(io.deadline(enabled)) {
            return None;
        }
        let (op, next) = (flash.code()[pc], flash.code().get(pc + 1));
        recorder.trace.is_interruptible |= enabled;
        recorder.sum_goes_on = matches!(next, Some(Op::Adc { .. } | Op::Sbc { .. } | Op::Cpc { .. } | Op::Sbci { .. }));
        recorder.before(op, io)?;
        step::run_instruction(recorder.cpu, io, flash.code(), flash.bytes());
        recorder.after(op).filter(|()| recorder.cpu.watchpoints.hits.is_empty())?;
        returns -= u32::from(outline(recorder.cpu) == recorder.trace.outline);
        if returns == 0 {
            return recorder.finish();
        }
    }
    None
}

struct Recorder<'a> {
    cpu: &'a mut Cpu,
    start: u64,
    trace: Box<Trace>,
    /// The slot that has the present value of each address that has been used.
    places: BTreeMap<u16, Slot>,
    used: usize,
    /// Whether the next instruction overwrites all arithmetic flags, and reads only C and Z.
    sum_goes_on: bool,
}

/// The slot that is always zero.
const ZERO: Slot = 0;

impl Recorder<'_> {
    /// It gives nothing if no waiting loop would have this instruction.
    fn before(&mut self, op: Op, io: &mut IoBus) -> Option<()> {
        match op {
            Op::Nop | Op::Rjmp { .. } | Op::Jmp { .. } | Op::Rcall { .. } | Op::Call { .. } | Op::Ldi { .. } => {}
            // A register less itself is zero, whatever it held.
            Op::Eor { d, r } if d == r => self.compute(Some(d), [ZERO; 2], Operation::Eor),
            Op::Sub { d, r } if d == r => self.compute(Some(d), [ZERO; 2], Operation::Sub),
            Op::Sbc { d, r } if d == r => self.compute(Some(d), [ZERO; 2], Operation::Sbc),
            Op::Add { d, r } => self.binary(Some(d), [d, r], Operation::Add),
            Op::Adc { d, r } => self.binary(Some(d), [d, r], Operation::Adc),
            Op::Sub { d, r } => self.binary(Some(d), [d, r], Operation::Sub),
            Op::Sbc { d, r } => self.binary(Some(d), [d, r], Operation::Sbc),
            Op::And { d, r } => self.binary(Some(d), [d, r], Operation::And),
            Op::Or { d, r } => self.binary(Some(d), [d, r], Operation::Or),
            Op::Eor { d, r } => self.binary(Some(d), [d, r], Operation::Eor),
            Op::Cp { d, r } => self.binary(None, [d, r], Operation::Sub),
            Op::Cpc { d, r } => self.binary(None, [d, r], Operation::Sbc),
            Op::Subi { d, k } => self.immediate(Some(d), d, k, Operation::Sub),
            Op::Sbci { d, k } => self.immediate(Some(d), d, k, Operation::Sbc),
            Op::Andi { d, k } => self.immediate(Some(d), d, k, Operation::And),
            Op::Ori { d, k } => self.immediate(Some(d), d, k, Operation::Or),
            Op::Cpi { d, k } => self.immediate(None, d, k, Operation::Sub),
            Op::Bld { d, mask } => self.immediate(Some(d), d, mask, Operation::Bld),
            Op::Bst { d, mask } => self.immediate(None, d, mask, Operation::Bst),
            Op::Com { d } => self.binary(Some(d), [d, d], Operation::Com),
            Op::Neg { d } => self.binary(Some(d), [d, d], Operation::Neg),
            Op::Inc { d } => self.binary(Some(d), [d, d], Operation::Inc),
            Op::Dec { d } => self.binary(Some(d), [d, d], Operation::Dec),
            Op::Asr { d } => self.binary(Some(d), [d, d], Operation::Asr),
            Op::Lsr { d } => self.binary(Some(d), [d, d], Operation::Lsr),
            Op::Ror { d } => self.binary(Some(d), [d, d], Operation::Ror),
            Op::Swap { d } => self.binary(Some(d), [d, d], Operation::Swap),
            Op::Adiw { d, k } => self.word(d, [d, d + 1], Word::Adiw(k)),
            Op::Sbiw { d, k } => self.word(d, [d, d + 1], Word::Sbiw(k)),
            Op::Multiply { d, r, how } => self.word(0, [d, r], Word::Multiply(how)),
            Op::Bset { mask } => self.set_flags(mask, mask),
            Op::Bclr { mask } => self.set_flags(mask, 0),
            Op::Mov { d, r } => self.copy(d.into(), r.into()),
            Op::Movw { d, r } => (0..2).for_each(|byte| self.copy((d + byte).into(), (r + byte).into())),
            Op::Brbs { mask, .. } | Op::Brbc { mask, .. } => self.expect(SREG, mask),
            Op::Sbrs { d, mask, .. } | Op::Sbrc { d, mask, .. } => self.expect(d.into(), mask),
            Op::Cpse { d, r, .. } => self.compare_and_skip(d, r),
            Op::Ijmp { .. } | Op::Icall { .. } | Op::Lpm { .. } => _ = self.pointer(Z),
            Op::Ret => self.frame()?.for_each(|address| self.expect(address, 0xff)),
            Op::In { d, address } => self.load(d, address.into(), 0),
            Op::Lds { d, address } => self.load(d, address, 1),
            Op::Pop { d } => self.load(d, self.cpu.sp.wrapping_add(1), 1),
            Op::Out { r, address } => self.store(address.into(), r),
            Op::Sts { r, address } => self.store(address, r),
            Op::Push { r } => self.store(self.cpu.sp, r),
            Op::Ldd { d, pointer, offset } => self.load_via(d, pointer, offset.into())?,
            Op::LdIncrement { d, pointer } => self.load_via(d, pointer, 0)?,
            Op::LdDecrement { d, pointer } => self.load_via(d, pointer, -1)?,
            Op::Std { r, pointer, offset } => self.store_via(pointer, offset.into(), r)?,
            Op::StIncrement { r, pointer } => self.store_via(pointer, 0, r)?,
            Op::StDecrement { r, pointer } => self.store_via(pointer, -1, r)?,
            Op::Sbi { address, mask } => self.rewrite(address.into(), mask, mask),
            Op::Cbi { address, mask } => self.rewrite(address.into(), 0, mask),
            Op::Sbis { address, mask, .. } | Op::Sbic { address, mask, .. } => {
                let (slot, value) = (self.read(address.into(), 0), io.peek(address.into(), self.cpu.now).value);
                self.trace.steps.push(Step::Expect { slot, bits: mask, value });
            }
            Op::Countdown(countdown) => self.before(countdown.first(), io)?,
            Op::Reti | Op::Trap(_) => return None,
        }
        Some(())
    }

    /// Takes from the CPU what an instruction has worked out from constants and expected bytes alone.
    fn after(&mut self, op: Op) -> Option<()> {
        match op {
            Op::Ldi { d, .. } => self.take(d.into()),
            Op::Lpm { d, .. } => [d, Z, Z + 1].into_iter().for_each(|register| self.take(register.into())),
            Op::Rcall { .. } | Op::Call { .. } | Op::Icall { .. } => {
                self.frame()?.for_each(|address| self.take(address))
            }
            // The manual leaves the result undefined if the other operand is part of the pointer.
            Op::LdIncrement { d: other, pointer }
            | Op::LdDecrement { d: other, pointer }
            | Op::StIncrement { r: other, pointer }
            | Op::StDecrement { r: other, pointer } => {
                (other & !1 != pointer).then_some(())?;
                [pointer, pointer + 1].into_iter().for_each(|register| self.take(register.into()));
            }
            _ => {}
        }
        Some(())
    }

    fn finish(mut self) -> Option<Box<Trace>> {
        let Trace { inputs, outputs, length, shield, .. } = &mut *self.trace;
        inputs.iter_mut().for_each(|input| input.end = self.places[&input.address]);
        let is_untouched = |address, slot| inputs.iter().any(|input| (input.address, input.slot) == (address, slot));
        outputs.extend(self.places.into_iter().filter(|&(address, slot)| !is_untouched(address, slot)));
        *length = self.cpu.now - self.start;
        *shield = self.cpu.irq_inhibit_at.checked_sub(self.start).filter(|&after| after > 0);
        (self.used <= SLOTS).then_some(self.trace)
    }

    /// Past the last slot this gives nonsense, and the recording is then dropped.
    fn new_slot(&mut self) -> Slot {
        self.used += 1;
        (self.used - 1) as Slot
    }

    fn constant(&mut self, value: u8) -> Slot {
        let slot = self.new_slot();
        self.trace.slots[usize::from(slot)] = Byte::plain(value);
        slot
    }

    fn get(&mut self, address: u16) -> Slot {
        self.places.get(&address).copied().unwrap_or_else(|| {
            let slot = self.new_slot();
            self.trace.inputs.push(TraceInput { address, slot, end: slot, scratch: 0 });
            self.places.insert(address, slot);
            slot
        })
    }

    fn copy(&mut self, to: u16, from: u16) {
        let slot = self.get(from);
        self.places.insert(to, slot);
    }

    fn take(&mut self, address: u16) {
        let slot = self.constant(self.cpu.data[usize::from(address)]);
        self.places.insert(address, slot);
    }

    fn expect(&mut self, address: u16, bits: u8) {
        let (slot, value) = (self.get(address), *byte_at(self.cpu, address));
        self.trace.steps.push(Step::Expect { slot, bits, value });
    }

    fn compute(&mut self, to: Option<u8>, [a, b]: [Slot; 2], operation: Operation) {
        let (inputs, outputs) = ([a, b, self.get(SREG)], [self.new_slot(), self.new_slot()]);
        self.trace.steps.push(Step::Compute { operation, goes_on: self.sum_goes_on, inputs, outputs });
        self.places.extend(to.map(|register| (register.into(), outputs[0])).into_iter().chain([(SREG, outputs[1])]));
    }

    fn binary(&mut self, to: Option<u8>, registers: [u8; 2], operation: Operation) {
        let operands = registers.map(|register| self.get(register.into()));
        self.compute(to, operands, operation);
    }

    fn immediate(&mut self, to: Option<u8>, d: u8, k: u8, operation: Operation) {
        let operands = [self.get(d.into()), self.constant(k)];
        self.compute(to, operands, operation);
    }

    fn word(&mut self, d: u8, registers: [u8; 2], word: Word) {
        let operands = registers.map(|register| self.get(register.into()));
        self.compute(Some(d), operands, Operation::Word(word, false));
        self.compute(Some(d + 1), operands, Operation::Word(word, true));
    }

    fn set_flags(&mut self, mask: u8, value: u8) {
        let value = self.constant(value);
        self.compute(None, [value, ZERO], Operation::SetFlags(mask));
    }

    /// CPSE is a comparison that leaves SREG alone.
    fn compare_and_skip(&mut self, d: u8, r: u8) {
        let (before, equal) = (self.get(SREG), self.cpu.data[usize::from(d)] == self.cpu.data[usize::from(r)]);
        self.binary(None, [d, r], Operation::Eor);
        let slot = self.places.insert(SREG, before).unwrap_or(ZERO);
        self.trace.steps.push(Step::Expect { slot, bits: alu::Z, value: if equal { alu::Z } else { 0 } });
    }

    fn pointer(&mut self, low: u8) -> u16 {
        [low, low + 1].into_iter().for_each(|register| self.expect(register.into(), 0xff));
        self.cpu.pair(low)
    }

    /// A pointer into the register file might point at itself, so that is not followed.
    fn target(&mut self, pointer: u8, offset: i16) -> Option<u16> {
        Some(self.pointer(pointer).wrapping_add_signed(offset)).filter(|&address| address >= 0x20)
    }

    /// The addresses of the return address on top of the stack, if that is in SRAM.
    fn frame(&self) -> Option<RangeInclusive<u16>> {
        let (layout, sp) = (self.cpu.layout, self.cpu.sp);
        let frame = sp.checked_add(1)?..=sp.checked_add(2 + u16::from(layout.wide_pc))?;
        frame.clone().all(|address| layout.has_ram_at(address)).then_some(frame)
    }

    fn is_memory(&self, address: u16) -> bool {
        self.cpu.layout.has_ram_at(address) || address < 0x20 || address == SREG
    }

    /// The bus is read `cycle` cycles into the instruction.
    fn read(&mut self, address: u16, cycle: u64) -> Slot {
        let (after, to) = (self.cpu.now + cycle * self.cpu.period - self.start, self.new_slot());
        self.trace.steps.push(Step::Read { address, after, to });
        to
    }

    fn load(&mut self, d: u8, address: u16, cycle: u64) {
        let slot = match self.cpu.own_register(address) {
            _ if self.is_memory(address) => self.get(address),
            Some(value) => self.constant(value),
            None => self.read(address, cycle),
        };
        self.places.insert(d.into(), slot);
    }

    fn load_via(&mut self, d: u8, pointer: u8, offset: i16) -> Option<()> {
        self.target(pointer, offset).map(|address| self.load(d, address, 1))
    }

    fn rewrite(&mut self, address: u16, value: u8, mask: u8) {
        self.trace.writes += 1;
        self.trace.steps.push(Step::Rewrite { address, value, mask });
    }

    fn store(&mut self, address: u16, r: u8) {
        if address == SREG {
            self.expect(r.into(), I);
        }
        if self.is_memory(address) {
            return self.copy(address, r.into());
        }
        self.expect(r.into(), 0xff);
        if self.cpu.own_register(address).is_none() {
            self.rewrite(address, self.cpu.data[usize::from(r)], 0xff);
        }
    }

    fn store_via(&mut self, pointer: u8, offset: i16, r: u8) -> Option<()> {
        self.target(pointer, offset).map(|address| self.store(address, r))
    }
}
