//! Delay loops: those that do nothing but count some registers down to zero.
//!
//! The first instruction of the decrement is replaced by one that leaves out whole passes, and then runs as usual.
//! That rewrites all the flags that the loop changes, so the state is exact after every instruction.

use super::alu::Z;
use super::op::Op;

/// The most words in a delay loop.
pub(crate) const MAX_LOOP_WORDS: usize = 12;
/// The most registers in a delay loop's counter.
const MAX_COUNTER_BYTES: usize = 4;

/// The instruction that takes one from the counter's low end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Decrement {
    Dec,
    Subi,
    Sbiw,
}

/// A delay loop. In the decoded flash it stands in place of the instruction that decrements the counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Countdown {
    decrement: Decrement,
    /// The numbers of the counter's registers, from its low byte. Only the first `width` count.
    registers: [u8; MAX_COUNTER_BYTES],
    width: u8,
    /// The CPU cycles of a pass that goes round again.
    pass_cycles: u8,
}

impl Countdown {
    /// The instruction that the countdown stands in place of.
    #[inline(always)]
    pub fn replaced_op(&self) -> Op {
        let d = self.registers[0];
        match self.decrement {
            Decrement::Dec => Op::Dec { d },
            Decrement::Subi => Op::Subi { d, k: 1 },
            Decrement::Sbiw => Op::Sbiw { d, k: 1 },
        }
    }

    /// Leaves out the passes that go round again in fewer than `cycles`, and gives the cycles that they take.
    #[inline(never)]
    pub fn skip_passes(self, data: &mut [u8], cycles: i64) -> i64 {
        let registers = &self.registers[..self.width.into()];
        let mut count = 0;
        for &register in registers.iter().rev() {
            count = count << 8 | i64::from(data[usize::from(register)]);
        }

        // A counter that starts at zero wraps, and so makes the longest delay.
        let passes_left = (count - 1) & ((1 << (8 * self.width)) - 1);
        let passes_in_time = (cycles - 1).max(0) / i64::from(self.pass_cycles);
        let passes = passes_left.min(passes_in_time);

        for (&register, byte) in registers.iter().zip((count - passes).to_le_bytes()) {
            data[usize::from(register)] = byte;
        }
        passes * i64::from(self.pass_cycles)
    }
}

/// If the instruction at the word address `end` closes a delay loop, puts a [`Countdown`] into that loop.
pub(crate) fn mark(code: &mut [Op], end: usize) {
    let Op::Brbc { mask: Z, to } = code[end] else { return };
    let start = to as usize;
    if start >= end || end - start >= MAX_LOOP_WORDS {
        return;
    }

    let mut decrement = None;
    let mut registers = Vec::new();
    // The branch back takes two cycles.
    let mut pass_cycles = 2;
    for (address, &op) in (start..).zip(&code[start..end]) {
        match (op, decrement) {
            (Op::Nop, _) => {}
            (Op::Rjmp { to }, _) if to as usize == address + 1 => {}
            (Op::Dec { d }, None) => {
                decrement = Some(Decrement::Dec);
                registers.push(d);
            }
            (Op::Subi { d, k: 1 }, None) => {
                decrement = Some(Decrement::Subi);
                registers.push(d);
            }
            (Op::Sbiw { d, k: 1 }, None) => {
                decrement = Some(Decrement::Sbiw);
                registers.extend([d, d + 1]);
            }
            (Op::Sbci { d, k: 0 }, Some(Decrement::Subi)) if !registers.contains(&d) => registers.push(d),
            _ => return,
        }
        pass_cycles += if matches!(op, Op::Rjmp { .. } | Op::Sbiw { .. }) { 2 } else { 1 };
    }

    let Some(decrement) = decrement else { return };
    let width = registers.len();
    if width > MAX_COUNTER_BYTES {
        return;
    }
    let mut countdown = Countdown { decrement, registers: [0; MAX_COUNTER_BYTES], width: width as u8, pass_cycles };
    countdown.registers[..width].copy_from_slice(&registers);
    if let Some(op) = code[start..end].iter_mut().find(|op| **op == countdown.replaced_op()) {
        *op = Op::Countdown(countdown);
    }
}
