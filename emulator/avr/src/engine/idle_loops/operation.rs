//! The ALU's operations over lanes, each with the flags that it reads and writes.

use super::byte::Byte;
use super::lanes::{Flags, Lanes};
use crate::cpu::alu::{self, ARITHMETIC, C, Many, Product, SIGNS, T, Z};

const NONE: Flags = Flags { reads: 0, writes: 0 };
const SUM: Flags = Flags { reads: 0, writes: ARITHMETIC };
const ADD_CARRY: Flags = Flags { reads: C, writes: ARITHMETIC };
const SUBTRACT_CARRY: Flags = Flags { reads: C | Z, writes: ARITHMETIC };
const LOGIC: Flags = Flags { reads: 0, writes: SIGNS };
const SHIFT: Flags = Flags { reads: 0, writes: SIGNS | C };

/// Those on one byte ignore their second operand.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    Add,
    Adc,
    Sub,
    Sbc,
    And,
    Or,
    Eor,
    Com,
    Neg,
    Inc,
    Dec,
    Asr,
    Lsr,
    Ror,
    Swap,
    Bld,
    Bst,
    /// Gives the flags of the mask the values of the first operand.
    SetFlags(u8),
    /// Gives the low or the high byte of a word. It reads no flags, so it can be applied twice.
    Word(Word, bool),
}

/// The operands are the two bytes of a word, or the two factors.
#[derive(Clone, Copy)]
pub(super) enum Word {
    Adiw(u8),
    Sbiw(u8),
    Multiply(Product),
}

impl Operation {
    /// Gives the result and SREG. If a sum `goes_on` to another byte, which overwrites them, most flags are left out.
    #[inline(always)]
    pub fn apply(self, lanes: &mut Lanes, bytes: [Byte; 3], goes_on: bool) -> (Byte, Byte) {
        const CARRIED: u8 = SUBTRACT_CARRY.reads;
        match self {
            Self::Add if goes_on => lanes.compute::<CARRIED>(bytes, SUM, Many::add),
            Self::Adc if goes_on => lanes.compute::<CARRIED>(bytes, ADD_CARRY, Many::adc),
            Self::Sub if goes_on => lanes.compute::<CARRIED>(bytes, SUM, Many::sub),
            Self::Sbc if goes_on => lanes.compute::<CARRIED>(bytes, SUBTRACT_CARRY, Many::sbc),
            Self::Add => lanes.compute::<0xff>(bytes, SUM, Many::add),
            Self::Adc => lanes.compute::<0xff>(bytes, ADD_CARRY, Many::adc),
            Self::Sub => lanes.compute::<0xff>(bytes, SUM, Many::sub),
            Self::Sbc => lanes.compute::<0xff>(bytes, SUBTRACT_CARRY, Many::sbc),
            Self::And => lanes.compute::<0xff>(bytes, LOGIC, Many::and),
            Self::Or => lanes.compute::<0xff>(bytes, LOGIC, Many::or),
            Self::Eor => lanes.compute::<0xff>(bytes, LOGIC, Many::eor),
            Self::Com => lanes.compute::<0xff>(bytes, SHIFT, |a, _, sreg| Many::com(a, sreg)),
            Self::Neg => lanes.compute::<0xff>(bytes, SUM, |a, _, sreg| Many::neg(a, sreg)),
            Self::Inc => lanes.compute::<0xff>(bytes, LOGIC, |a, _, sreg| Many::inc(a, sreg)),
            Self::Dec => lanes.compute::<0xff>(bytes, LOGIC, |a, _, sreg| Many::dec(a, sreg)),
            Self::Asr => lanes.compute::<0xff>(bytes, SHIFT, |a, _, sreg| Many::asr(a, sreg)),
            Self::Lsr => lanes.compute::<0xff>(bytes, SHIFT, |a, _, sreg| Many::lsr(a, sreg)),
            Self::Ror => lanes.compute::<0xff>(bytes, Flags { reads: C, ..SHIFT }, |a, _, sreg| Many::ror(a, sreg)),
            Self::Swap => lanes.compute::<0xff>(bytes, NONE, |a, _, sreg| alu::swap(a, sreg)),
            Self::Bld => lanes.compute::<0xff>(bytes, Flags { reads: T, ..NONE }, alu::bld),
            Self::Bst => lanes.compute::<0xff>(bytes, Flags { writes: T, ..NONE }, alu::bst),
            Self::SetFlags(mask) => (bytes[0], bytes[2].overwritten(mask, bytes[2].value() & !mask | bytes[0].value())),
            Self::Word(word, high) => word.apply(high, lanes, bytes),
        }
    }
}

impl Word {
    #[inline(never)]
    fn apply(self, high: bool, lanes: &mut Lanes, bytes: [Byte; 3]) -> (Byte, Byte) {
        let half = |(word, sreg): (u16, u8)| (if high { word >> 8 } else { word } as u8, sreg);
        let pair = |low: u8, high: u8| u16::from_le_bytes([low, high]);
        match self {
            Self::Adiw(k) => lanes.compute::<0xff>(bytes, SHIFT, |a, b, sreg| half(alu::adiw(pair(a, b), k, sreg))),
            Self::Sbiw(k) => lanes.compute::<0xff>(bytes, SHIFT, |a, b, sreg| half(alu::sbiw(pair(a, b), k, sreg))),
            Self::Multiply(how) => {
                let flags = Flags { writes: Z | C, ..NONE };
                lanes.compute::<0xff>(bytes, flags, |a, b, sreg| half(alu::multiply(a, b, how, sreg)))
            }
        }
    }
}
