//! The interpreter. Cycle counts are the AVRe+ column of the AVR Instruction Set Manual.

#[cfg(test)]
mod differential;

use crate::cpu::alu::{self, I, One};
use crate::cpu::countdown::Countdown;
use crate::cpu::{Bus, Cpu, DATA_SIZE, Op, SPL, SREG, Trap, WatchedAccess, WatchpointHit, Z};

/// No batch is longer than this, so that its cycles can be counted in an `i64`.
const LONGEST_BATCH: u64 = 1 << 48;

/// A run of instructions with no event in it.
///
/// The hottest state is copied here, and every method is inlined, so that it stays in host registers.
pub(crate) struct Batch<'a, B> {
    cpu: &'a mut Cpu,
    bus: &'a mut B,
    pc: u32,
    sreg: u8,
    /// CPU cycles until the batch ends. Meanwhile `cpu.now` is the time of that end.
    left: i64,
}

impl<'a, B: Bus> Batch<'a, B> {
    #[inline(always)]
    fn new(cpu: &'a mut Cpu, bus: &'a mut B, limit: u64) -> Self {
        let left = (limit.saturating_sub(cpu.now).min(LONGEST_BATCH) + cpu.period - 1) >> cpu.period.trailing_zeros();
        cpu.now += left * cpu.period;
        Self { pc: cpu.pc, sreg: cpu.sreg, left: left as i64, cpu, bus }
    }

    /// Runs one instruction, then more until `limit` or the bus's deadline, or until the bus does not admit one.
    /// Stops before an instruction that traps.
    ///
    /// `code` is `flash` decoded, and its length is a power of two.
    #[inline(never)]
    pub fn run(cpu: &'a mut Cpu, bus: &'a mut B, code: &[Op], flash: &[u8], limit: u64) -> Option<Trap> {
        let last = code.len().checked_sub(1)?;
        let mut batch = Self::new(cpu, bus, limit);
        let trap = loop {
            let trap = batch.execute(&code[batch.pc as usize & last], flash);
            if trap.is_some() || batch.left <= 0 || !batch.bus.admits(batch.pc) {
                break trap;
            }
        };
        batch.pc &= last as u32;
        batch.finish();
        trap
    }

    /// Runs `op` as if it were the instruction at the program counter, which it leaves unwrapped.
    pub fn run_op(cpu: &'a mut Cpu, bus: &'a mut B, op: Op, flash: &[u8]) -> Option<Trap> {
        let mut batch = Self::new(cpu, bus, 0);
        let trap = batch.execute(&op, flash);
        batch.finish();
        trap
    }

    /// Pushes the program counter and goes to `vector`, a word address (section 7.7.1).
    pub fn enter_interrupt(cpu: &'a mut Cpu, bus: &'a mut B, vector: u32) {
        let mut batch = Self::new(cpu, bus, 0);
        batch.sreg &= !I;
        batch.call(vector, 4);
        batch.finish();
    }

    #[inline(always)]
    fn finish(self) {
        (self.cpu.pc, self.cpu.sreg, self.cpu.now) = (self.pc, self.sreg, time(self.cpu, self.left));
    }

    #[inline(always)]
    fn execute(&mut self, op: &Op, flash: &[u8]) -> Option<Trap> {
        self.pc += 1;
        match *op {
            Op::Nop => self.spend(1),
            Op::Add { d, r } => self.binary(One::add, d, self.get(r)),
            Op::Adc { d, r } => self.binary(One::adc, d, self.get(r)),
            Op::Sub { d, r } => self.binary(One::sub, d, self.get(r)),
            Op::Sbc { d, r } => self.binary(One::sbc, d, self.get(r)),
            Op::And { d, r } => self.binary(One::and, d, self.get(r)),
            Op::Or { d, r } => self.binary(One::or, d, self.get(r)),
            Op::Eor { d, r } => self.binary(One::eor, d, self.get(r)),
            Op::Cp { d, r } => self.compare(One::sub, d, self.get(r)),
            Op::Cpc { d, r } => self.compare(One::sbc, d, self.get(r)),
            Op::Subi { d, k } => self.binary(One::sub, d, k),
            Op::Sbci { d, k } => self.binary(One::sbc, d, k),
            Op::Andi { d, k } => self.binary(One::and, d, k),
            Op::Ori { d, k } => self.binary(One::or, d, k),
            Op::Cpi { d, k } => self.compare(One::sub, d, k),
            Op::Bld { d, mask } => self.binary(alu::bld, d, mask),
            Op::Bst { d, mask } => self.compare(alu::bst, d, mask),
            Op::Com { d } => self.unary(One::com, d),
            Op::Neg { d } => self.unary(One::neg, d),
            Op::Inc { d } => self.unary(One::inc, d),
            Op::Dec { d } => self.unary(One::dec, d),
            Op::Asr { d } => self.unary(One::asr, d),
            Op::Lsr { d } => self.unary(One::lsr, d),
            Op::Ror { d } => self.unary(One::ror, d),
            Op::Swap { d } => self.unary(alu::swap, d),
            Op::Adiw { d, k } => self.word_result(d, alu::adiw(self.cpu.pair(d), k, self.sreg)),
            Op::Sbiw { d, k } => self.word_result(d, alu::sbiw(self.cpu.pair(d), k, self.sreg)),
            Op::Multiply { d, r, how } => self.word_result(0, alu::multiply(self.get(d), self.get(r), how, self.sreg)),
            Op::Mov { d, r } => self.result(d, (self.get(r), self.sreg)),
            Op::Ldi { d, k } => self.result(d, (k, self.sreg)),
            Op::Movw { d, r } => {
                self.set_pair(d, self.cpu.pair(r));
                self.spend(1);
            }
            Op::Bset { mask } => {
                self.spend(1);
                self.set_sreg(self.sreg | mask);
            }
            Op::Bclr { mask } => {
                self.spend(1);
                self.sreg &= !mask;
            }
            Op::Brbs { mask, to } => self.branch(self.sreg & mask != 0, to),
            Op::Brbc { mask, to } => self.branch(self.sreg & mask == 0, to),
            Op::Cpse { d, r, over } => self.skip(self.get(d) == self.get(r), over),
            Op::Sbrs { d, mask, over } => self.skip(self.get(d) & mask != 0, over),
            Op::Sbrc { d, mask, over } => self.skip(self.get(d) & mask == 0, over),
            Op::Sbis { address, mask, over } => {
                let value = self.load_io(address.into(), 0);
                self.skip(value & mask != 0, over);
            }
            Op::Sbic { address, mask, over } => {
                let value = self.load_io(address.into(), 0);
                self.skip(value & mask == 0, over);
            }
            Op::Rjmp { to } => self.jump(to, 2),
            Op::Jmp { to } => self.jump(to, 3),
            Op::Ijmp { extended } => self.jump(self.indirect_target(extended), 2),
            Op::Rcall { to } => self.call(to, 3),
            Op::Call { to } => {
                self.pc += 1;
                self.call(to, 4);
            }
            Op::Icall { extended } => self.call(self.indirect_target(extended), 3),
            Op::Ret => self.ret(),
            Op::Reti => {
                self.ret();
                self.sreg &= !I;
                self.set_sreg(self.sreg | I);
            }
            Op::In { d, address } => {
                let value = self.load_io(address.into(), 0);
                self.result(d, (value, self.sreg));
            }
            Op::Out { r, address } => {
                self.spend(1);
                self.store_io(address.into(), self.get(r), 0xff);
            }
            Op::Sbi { address, mask } => {
                self.spend(2);
                self.store_io(address.into(), mask, mask);
            }
            Op::Cbi { address, mask } => {
                self.spend(2);
                self.store_io(address.into(), 0, mask);
            }
            Op::Lds { d, address } => {
                self.pc += 1;
                self.ld(d, address);
            }
            Op::Sts { r, address } => {
                self.pc += 1;
                self.st(address, self.get(r));
            }
            Op::Ldd { d, pointer, offset } => self.ld(d, self.cpu.pair(pointer).wrapping_add(offset.into())),
            Op::LdIncrement { d, pointer } => {
                let address = self.post_increment(pointer);
                self.ld(d, address);
            }
            Op::LdDecrement { d, pointer } => {
                let address = self.pre_decrement(pointer);
                self.ld(d, address);
            }
            Op::Std { r, pointer, offset } => self.st(self.cpu.pair(pointer).wrapping_add(offset.into()), self.get(r)),
            Op::StIncrement { r, pointer } => {
                let (value, address) = (self.get(r), self.post_increment(pointer));
                self.st(address, value);
            }
            Op::StDecrement { r, pointer } => {
                let (value, address) = (self.get(r), self.pre_decrement(pointer));
                self.st(address, value);
            }
            Op::Push { r } => {
                self.spend(2);
                self.push(self.get(r));
            }
            Op::Pop { d } => {
                self.cpu.sp = self.cpu.sp.wrapping_add(1);
                self.ld(d, self.cpu.sp);
            }
            Op::Lpm { d, increment, extended } => self.lpm(d, increment, extended, flash),
            Op::Countdown(countdown) => self.count_down(countdown),
            Op::Trap(trap) => {
                self.pc -= 1;
                return Some(trap);
            }
        }
        None
    }

    #[inline(always)]
    fn spend(&mut self, cycles: i64) {
        self.left -= cycles;
    }

    #[inline(always)]
    fn get(&self, register: u8) -> u8 {
        self.cpu.data[usize::from(register)]
    }

    #[inline(always)]
    fn set_pair(&mut self, low: u8, value: u16) {
        self.cpu.data[usize::from(low)..][..2].copy_from_slice(&value.to_le_bytes());
    }

    #[inline(always)]
    fn post_increment(&mut self, pointer: u8) -> u16 {
        let address = self.cpu.pair(pointer);
        self.set_pair(pointer, address.wrapping_add(1));
        address
    }

    #[inline(always)]
    fn pre_decrement(&mut self, pointer: u8) -> u16 {
        let address = self.cpu.pair(pointer).wrapping_sub(1);
        self.set_pair(pointer, address);
        address
    }

    #[inline(always)]
    fn result(&mut self, d: u8, (value, sreg): (u8, u8)) {
        self.cpu.data[usize::from(d)] = value;
        self.sreg = sreg;
        self.spend(1);
    }

    #[inline(always)]
    fn word_result(&mut self, d: u8, (value, sreg): (u16, u8)) {
        self.set_pair(d, value);
        self.sreg = sreg;
        self.spend(2);
    }

    #[inline(always)]
    fn unary(&mut self, operation: impl Fn(u8, u8) -> (u8, u8), d: u8) {
        self.result(d, operation(self.get(d), self.sreg));
    }

    #[inline(always)]
    fn binary(&mut self, operation: impl Fn(u8, u8, u8) -> (u8, u8), d: u8, operand: u8) {
        self.result(d, operation(self.get(d), operand, self.sreg));
    }

    #[inline(always)]
    fn compare(&mut self, operation: impl Fn(u8, u8, u8) -> (u8, u8), d: u8, operand: u8) {
        self.sreg = operation(self.get(d), operand, self.sreg).1;
        self.spend(1);
    }

    #[inline(always)]
    fn count_down(&mut self, countdown: Countdown) {
        let skipped = countdown.skip_passes(&mut self.cpu.data[..], self.left);
        self.spend(skipped);
        #[cfg(test)]
        {
            self.cpu.countdown_skipped += skipped as u64 * self.cpu.period;
        }
        match countdown.first() {
            Op::Subi { d, k } => self.binary(One::sub, d, k),
            Op::Sbiw { d, k } => self.word_result(d, alu::sbiw(self.cpu.pair(d), k, self.sreg)),
            Op::Dec { d } => self.unary(One::dec, d),
            _ => {}
        }
    }

    /// However the I flag comes to be set, one more instruction runs before any interrupt (section 7.7).
    #[inline(always)]
    fn set_sreg(&mut self, value: u8) {
        if value & !self.sreg & I != 0 {
            self.cpu.irq_inhibit_at = time(self.cpu, self.left);
            self.left = end_by(self.cpu, self.left, self.bus.deadline(true));
        }
        self.sreg = value;
    }

    #[inline(always)]
    fn jump(&mut self, to: u32, cycles: i64) {
        self.pc = to;
        self.spend(cycles);
    }

    #[inline(always)]
    fn branch(&mut self, taken: bool, to: u32) {
        if taken { self.jump(to, 2) } else { self.spend(1) }
    }

    #[inline(always)]
    fn skip(&mut self, taken: bool, over: u8) {
        if taken { self.jump(self.pc + u32::from(over), 1 + i64::from(over)) } else { self.spend(1) }
    }

    #[inline(always)]
    fn indirect_target(&self, extended: bool) -> u32 {
        u32::from(self.cpu.pair(Z)) | if extended { u32::from(self.cpu.eind) << 16 } else { 0 }
    }

    #[inline(always)]
    fn call(&mut self, to: u32, cycles: i64) {
        let [low, middle, high, _] = self.pc.to_le_bytes();
        self.spend(cycles);
        self.push(low);
        self.push(middle);
        if self.cpu.layout.wide_pc {
            self.spend(1);
            self.push(high);
        }
        self.pc = to;
    }

    #[inline(always)]
    fn ret(&mut self) {
        let mut high = 0;
        if self.cpu.layout.wide_pc {
            high = self.pop();
            self.spend(1);
        }
        let (middle, low) = (self.pop(), self.pop());
        self.jump(u32::from_le_bytes([low, middle, high, 0]), 4);
    }

    #[inline(always)]
    fn push(&mut self, value: u8) {
        let address = self.cpu.sp;
        self.cpu.sp = address.wrapping_sub(1);
        if self.cpu.watchpoints.stack_floor < address && address <= self.cpu.layout.ram_end {
            self.cpu.data[usize::from(address) % DATA_SIZE] = value;
        } else {
            std::hint::cold_path();
            self.store(address, value);
            self.cpu.pc = self.pc;
            if address <= self.cpu.watchpoints.stack_floor {
                self.left = trip(self.cpu, WatchedAccess::Pushed(address), self.left);
            }
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> u8 {
        self.cpu.sp = self.cpu.sp.wrapping_add(1);
        self.load(self.cpu.sp, 0)
    }

    #[inline(always)]
    fn lpm(&mut self, d: u8, increment: bool, extended: bool, flash: &[u8]) {
        let address = u32::from(self.cpu.pair(Z)) | if extended { u32::from(self.cpu.rampz) << 16 } else { 0 };
        if increment {
            self.set_pair(Z, (address + 1) as u16);
            if extended {
                self.cpu.rampz = ((address + 1) >> 16) as u8 & self.cpu.layout.rampz_mask;
            }
        }
        self.cpu.data[usize::from(d)] = flash[address as usize & (flash.len() - 1)];
        self.spend(3);
    }

    /// The bus access of a two-cycle instruction is in its second cycle (section 8.3.1).
    #[inline(always)]
    fn ld(&mut self, d: u8, address: u16) {
        self.cpu.data[usize::from(d)] = self.load(address, 1);
        self.spend(2);
    }

    #[inline(always)]
    fn st(&mut self, address: u16, value: u8) {
        self.spend(2);
        self.store(address, value);
    }

    /// The access is `cycle` cycles into the instruction.
    #[inline(always)]
    fn load(&mut self, address: u16, cycle: i64) -> u8 {
        if self.cpu.layout.has_ram_at(address) {
            self.cpu.data[usize::from(address) % DATA_SIZE]
        } else {
            std::hint::cold_path();
            self.load_io(address, cycle)
        }
    }

    #[inline(always)]
    fn store(&mut self, address: u16, value: u8) {
        if self.cpu.layout.has_ram_at(address) {
            self.cpu.data[usize::from(address) % DATA_SIZE] = value;
        } else {
            std::hint::cold_path();
            self.store_io(address, value, 0xff);
        }
    }

    #[inline(always)]
    fn load_io(&mut self, address: u16, cycle: i64) -> u8 {
        if address == SREG {
            return self.sreg;
        }
        self.cpu.pc = self.pc;
        let (value, left) = read_outside_ram(self.cpu, self.bus, address, self.left - cycle, self.sreg);
        self.left = left + cycle;
        value
    }

    #[inline(always)]
    fn store_io(&mut self, address: u16, value: u8, mask: u8) {
        if address == SREG {
            return self.set_sreg(value);
        }
        self.cpu.pc = self.pc;
        self.left = write_outside_ram(self.cpu, self.bus, address, [value, mask], self.left, self.sreg);
    }
}

/// The time at which a batch has `left` cycles to go.
#[inline(always)]
fn time(cpu: &Cpu, left: i64) -> u64 {
    cpu.now.wrapping_sub((left as u64).wrapping_mul(cpu.period))
}

/// Brings a batch's end forward to the first cycle at or after `deadline`, and gives the cycles that are then left.
#[inline(always)]
fn end_by(cpu: &mut Cpu, left: i64, deadline: u64) -> i64 {
    if deadline >= cpu.now {
        return left;
    }
    std::hint::cold_path();
    let cut = (cpu.now - deadline) >> cpu.period.trailing_zeros();
    cpu.now -= cut * cpu.period;
    left - cut as i64
}

/// Ends the batch. `cpu.pc` must be up to date.
#[cold]
#[inline(never)]
fn trip(cpu: &mut Cpu, trip: WatchedAccess, left: i64) -> i64 {
    cpu.watchpoints.hits.push(WatchpointHit { access: trip, next_pc: cpu.pc });
    end_by(cpu, left, 0)
}

#[inline(never)]
fn read_outside_ram(cpu: &mut Cpu, bus: &mut impl Bus, address: u16, left: i64, sreg: u8) -> (u8, i64) {
    let left = match address > cpu.layout.ram_end {
        true if cpu.watchpoints.outside_ram => trip(cpu, WatchedAccess::OutsideRam { address, writes: false }, left),
        false if cpu.watchpoints.registers.contains(&address) => trip(cpu, WatchedAccess::Read(address), left),
        _ => left,
    };
    match cpu.own_register(address) {
        Some(value) => (value, left),
        None => (bus.read(address, time(cpu, left)), end_by(cpu, left, bus.deadline(sreg & I != 0))),
    }
}

#[inline(never)]
fn write_outside_ram(cpu: &mut Cpu, bus: &mut impl Bus, address: u16, bits: [u8; 2], left: i64, sreg: u8) -> i64 {
    let [value, mask] = bits;
    if cpu.set_own_register(address, value) {
        return if address == SPL && cpu.sp < cpu.watchpoints.stack_floor {
            trip(cpu, WatchedAccess::StackMoved, left)
        } else {
            left
        };
    }
    if address > cpu.layout.ram_end && cpu.watchpoints.outside_ram {
        return trip(cpu, WatchedAccess::OutsideRam { address, writes: true }, left);
    }
    let halted = bus.write(address, value, mask, time(cpu, left));
    end_by(cpu, left - halted as i64, bus.deadline(sreg & I != 0))
}
