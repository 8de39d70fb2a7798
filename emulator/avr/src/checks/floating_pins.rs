//! Reports firmware that reads a pin while it floats.
//!
//! Each watched read ends a batch, so the check samples: a few times a second it begins a round, in which it looks
//! into a limited number of reads.

use crate::chip::{Chip, PortSpec};
use crate::clock::NEVER;
use crate::cpu::{Cpu, Flash, Op};
use crate::outside::{ChipEvent, Outside};
use crate::pins::{Pin, Ports};

const ROUNDS_PER_SECOND: u64 = 20;
const READS_PER_ROUND: u32 = 32;
/// How many words after a read are searched for the instruction that uses its byte.
const WORDS_SEARCHED: usize = 8;
const ALL_BITS: u8 = 0xff;

/// Watches the reads of PINx registers whose pins may float.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FloatingPinCheck {
    /// The pins that float unless the chip drives them or a switch is closed, less those already reported.
    watched_pins: u128,
    /// The oscillator cycles from one round to the next.
    round_interval: u64,
    /// The oscillator cycle at which the next round begins.
    next_round: u64,
    /// How many more reads this round looks into.
    reads_left: u32,
}

impl FloatingPinCheck {
    /// A check that watches no pin, for a chip whose oscillator runs at `hz`.
    pub fn new(hz: u64) -> Self {
        Self { watched_pins: 0, round_interval: hz / ROUNDS_PER_SECOND, next_round: NEVER, reads_left: 0 }
    }

    /// Watches these pins, starting with the next batch.
    pub fn watch(&mut self, pins: u128) {
        self.watched_pins = pins;
        self.next_round = if pins == 0 { NEVER } else { 0 };
    }

    /// The oscillator cycle at which [`begin_round`](Self::begin_round) is due.
    #[inline]
    pub fn next_round(&self) -> u64 {
        self.next_round
    }

    /// Sets a watchpoint on each PINx that has a pin which may be floating.
    pub fn begin_round(&mut self, cpu: &mut Cpu, chip: &Chip, ports: &Ports) {
        let suspects = chip.ports.iter().filter(|port| self.suspect_bits(port, ports) != 0);
        cpu.watchpoints.registers = suspects.map(|port| port.base).collect();
        self.next_round = cpu.now + self.round_interval;
        self.reads_left = READS_PER_ROUND;
    }

    /// Examines a read of the PINx of `port` by the instruction before `next_pc`. It gives an event if a bit that the
    /// firmware uses was floating.
    pub fn on_read(
        &mut self,
        port: &PortSpec,
        next_pc: u32,
        cpu: &mut Cpu,
        flash: &Flash,
        ports: &Ports,
        outside: &dyn Outside,
    ) -> Option<ChipEvent> {
        let suspects = self.suspect_bits(port, ports);
        self.reads_left = self.reads_left.saturating_sub(1);
        if self.reads_left == 0 {
            cpu.watchpoints.registers.clear();
        } else if suspects == 0 {
            cpu.watchpoints.registers.retain(|&address| address != port.base);
        }

        let used = suspects & bits_used(port.base, next_pc as usize, cpu, flash.code());
        for bit in 0..8 {
            let pin = Pin::of(port.letter, bit);
            if used & pin.bit() != 0 && outside.microvolts(pin).is_none() {
                self.watched_pins &= !pin.mask();
                return Some(ChipEvent::FloatingPinRead(pin));
            }
        }
        None
    }

    /// The bits of a port that are watched, and that the chip neither drives nor pulls up.
    fn suspect_bits(&self, port: &PortSpec, ports: &Ports) -> u8 {
        let number = usize::from(port.letter - b'A');
        self.watched_pins.to_le_bytes()[number] & ports.open_pins(number)
    }
}

/// The bits that the firmware looks at, of the I/O register at `address`, which it read just before `next_pc`.
fn bits_used(address: u16, next_pc: usize, cpu: &Cpu, code: &[Op]) -> u8 {
    let two_words_before = code.get(next_pc.wrapping_sub(2)).copied();
    let one_word_before = code.get(next_pc.wrapping_sub(1)).copied();
    let register = match (two_words_before, one_word_before) {
        (Some(Op::Lds { d, address: loaded }), _) if loaded == address => d,
        (_, Some(Op::Sbis { mask, .. } | Op::Sbic { mask, .. })) => return mask,
        (_, Some(Op::In { d, .. } | Op::Ldd { d, .. })) => d,
        _ => return ALL_BITS,
    };
    let mut following = code.iter().skip(next_pc).take(WORDS_SEARCHED);
    following.find_map(|&op| bits_used_by(op, register, cpu)).unwrap_or(ALL_BITS)
}

/// The bits of `register` that `op` looks at, if it is one of the usual ways to pick bits out of that register.
fn bits_used_by(op: Op, register: u8, cpu: &Cpu) -> Option<u8> {
    match op {
        Op::And { d, r } if d == register && r == register => Some(ALL_BITS),
        Op::And { d, r } if d == register => Some(cpu.data[usize::from(r)]),
        Op::And { d, r } if r == register => Some(cpu.data[usize::from(d)]),
        Op::Andi { d, k } if d == register => Some(k),
        Op::Sbrs { d, mask, .. } | Op::Sbrc { d, mask, .. } | Op::Bst { d, mask } if d == register => Some(mask),
        Op::Lsr { d } | Op::Swap { d } | Op::Add { d, .. } if d == register => Some(ALL_BITS),
        Op::Mov { r, .. } if r == register => Some(ALL_BITS),
        _ => None,
    }
}
