//! Program memory, with a decoded copy beside it.

use super::{Op, Trap, countdown, decode};
use crate::compare::Differences;

#[derive(Clone)]
pub(crate) struct Flash {
    size: usize,
    /// The start of a bootloader that overhangs the end. While there is one, both vectors are twice as long.
    overhanging: Option<usize>,
    bytes: Vec<u8>,
    code: Vec<Op>,
    first: Op,
}

impl Flash {
    /// `size` is in bytes, and a power of two.
    pub fn erased(size: usize) -> Self {
        Self {
            size,
            overhanging: None,
            bytes: vec![0xff; size],
            code: vec![Op::Trap(Trap::Erased); size / 2],
            first: Op::Nop,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.size]
    }

    /// Lets the bootloader at `start` go on past the end, where it would otherwise wrap into the application.
    pub fn make_room_for(&mut self, start: usize) {
        self.overhanging = Some(start);
        self.bytes.resize(2 * self.size, 0xff);
        self.code.resize(self.size, Op::Trap(Trap::Erased));
    }

    pub fn code(&self) -> &[Op] {
        &self.code
    }

    /// The instruction that [`Trap::Start`] stands for.
    pub fn first(&self) -> Op {
        self.first
    }

    /// Wraps a word address round the end of the flash, as the program counter does.
    pub fn wrap(&self, at: u32) -> u32 {
        at % self.code.len() as u32
    }

    /// The word at word address `at`, which wraps.
    pub fn word(&self, at: u32) -> u16 {
        let offset = 2 * at as usize % self.bytes.len();
        u16::from_le_bytes([self.bytes[offset], self.bytes[offset + 1]])
    }

    /// Stores `bytes`, which must fit, at byte address `start`.
    pub fn program(&mut self, start: usize, bytes: &[u8]) {
        self.bytes[start..start + bytes.len()].copy_from_slice(bytes);
        let (first, end, length) = (start / 2, (start + bytes.len()).div_ceil(2), self.code.len());
        (first..end).for_each(|at| self.decode(at));
        // An instruction's meaning can depend on the word after it, and a countdown's on its whole loop.
        for at in (1..=countdown::REACH).flat_map(|step| [first + length - step, end + step - 1]) {
            if self.code[at % length] != Op::Trap(Trap::Erased) {
                self.decode(at % length);
            }
        }
        let branches = first.saturating_sub(countdown::REACH)..length.min(end + 2 * countdown::REACH);
        branches.for_each(|at| countdown::mark(&mut self.code, at));
    }

    /// Erases a page.
    pub fn erase(&mut self, start: usize, length: usize) {
        self.program(start, &vec![0xff; length]);
        self.code[start / 2..(start + length) / 2].fill(Op::Trap(Trap::Erased));
    }

    /// Writes a page as silicon does, which can only clear bits.
    pub fn burn(&mut self, start: usize, bytes: &[u8]) {
        let burnt: Vec<u8> = self.bytes[start..].iter().zip(bytes).map(|(old, new)| old & new).collect();
        self.program(start, &burnt);
        for at in start / 2..(start + bytes.len()) / 2 {
            if self.word(at as u32) == 0xffff {
                self.code[at] = Op::Trap(Trap::Erased);
            }
        }
    }

    /// Notes how two flashes differ.
    pub fn compare(&self, other: &Self, differences: &mut Differences) {
        // `first` and `code` are caches of `bytes`, except that only `code` tells an erased word from a programmed 0xFFFF.
        let Self { size, overhanging, bytes, code, first: _ } = self;
        differences.value("the size of the flash", size, &other.size);
        differences.value("the overhanging bootloader", overhanging, &other.overhanging);
        differences.memory("flash", 0, bytes, &other.bytes);
        let is_erased = |op: &Op| matches!(op, Op::Trap(Trap::Erased));
        let mismatch = code.iter().zip(&other.code).position(|(ours, theirs)| is_erased(ours) != is_erased(theirs));
        if let Some(at) = mismatch {
            let address = 2 * at;
            differences.value(
                format_args!("flash {address:#06x} is erased"),
                &is_erased(&code[at]),
                &is_erased(&other.code[at]),
            );
        }
    }

    fn decode(&mut self, at: usize) {
        let address = at as u32;
        let words = if self.overhanging.is_some_and(|start| 2 * at >= start) { self.size } else { self.size / 2 };
        self.code[at] = decode(self.word(address), self.word(address + 1), address, words as u32);
        if at == 0 {
            self.first = std::mem::replace(&mut self.code[0], Op::Trap(Trap::Start));
        }
    }
}

impl std::fmt::Debug for Flash {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Flash({} bytes)", self.bytes.len())
    }
}
