//! The ALU's operations over lanes, each with the flags that it reads and writes.

use super::lanes::{FlagUse, LaneOperands, LaneResult, Lanes};
use crate::cpu::alu::{self, ARITHMETIC_FLAGS, AluResult, C, LOGIC_FLAGS, MultiplyKind, T, VectorAlu, Z};

// The flags that each kind of operation reads and writes.
const NONE: FlagUse = FlagUse { reads: 0, writes: 0 };
const SUM: FlagUse = FlagUse { reads: 0, writes: ARITHMETIC_FLAGS };
const ADD_CARRY: FlagUse = FlagUse { reads: C, writes: ARITHMETIC_FLAGS };
const SUBTRACT_CARRY: FlagUse = FlagUse { reads: C | Z, writes: ARITHMETIC_FLAGS };
const LOGIC: FlagUse = FlagUse { reads: 0, writes: LOGIC_FLAGS };
const SHIFT: FlagUse = FlagUse { reads: 0, writes: LOGIC_FLAGS | C };

/// All the flags of SREG.
const ALL: u8 = 0xff;
/// The flags that the next instruction of a multi-byte sum or difference reads.
const CARRIED: u8 = SUBTRACT_CARRY.reads;

/// An ALU operation in a trace. Those on one byte ignore their second operand.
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
    /// BSET and BCLR: gives the flags in this mask the values of the first operand.
    SetFlags(u8),
    /// Gives the `high` or the low byte of a word operation. That reads no flags, so it can be applied twice.
    Word {
        operation: WordOperation,
        high: bool,
    },
}

/// An operation whose result is a word. Its operands are the two bytes of a word, or the two factors.
#[derive(Clone, Copy)]
pub(super) enum WordOperation {
    Adiw(u8),
    Sbiw(u8),
    Multiply(MultiplyKind),
}

impl Operation {
    /// Applies the operation in every lane.
    ///
    /// If `carry_chain_goes_on` to another byte, whose instruction overwrites them, most flags are left out.
    #[inline(always)]
    pub fn apply(self, lanes: &mut Lanes, operands: LaneOperands, carry_chain_goes_on: bool) -> LaneResult {
        match self {
            Self::Add if carry_chain_goes_on => lanes.compute::<CARRIED>(operands, SUM, VectorAlu::add),
            Self::Adc if carry_chain_goes_on => lanes.compute::<CARRIED>(operands, ADD_CARRY, VectorAlu::adc),
            Self::Sub if carry_chain_goes_on => lanes.compute::<CARRIED>(operands, SUM, VectorAlu::sub),
            Self::Sbc if carry_chain_goes_on => lanes.compute::<CARRIED>(operands, SUBTRACT_CARRY, VectorAlu::sbc),
            Self::Add => lanes.compute::<ALL>(operands, SUM, VectorAlu::add),
            Self::Adc => lanes.compute::<ALL>(operands, ADD_CARRY, VectorAlu::adc),
            Self::Sub => lanes.compute::<ALL>(operands, SUM, VectorAlu::sub),
            Self::Sbc => lanes.compute::<ALL>(operands, SUBTRACT_CARRY, VectorAlu::sbc),
            Self::And => lanes.compute::<ALL>(operands, LOGIC, VectorAlu::and),
            Self::Or => lanes.compute::<ALL>(operands, LOGIC, VectorAlu::or),
            Self::Eor => lanes.compute::<ALL>(operands, LOGIC, VectorAlu::eor),
            Self::Com => lanes.compute::<ALL>(operands, SHIFT, |a, _, sreg| VectorAlu::com(a, sreg)),
            Self::Neg => lanes.compute::<ALL>(operands, SUM, |a, _, sreg| VectorAlu::neg(a, sreg)),
            Self::Inc => lanes.compute::<ALL>(operands, LOGIC, |a, _, sreg| VectorAlu::inc(a, sreg)),
            Self::Dec => lanes.compute::<ALL>(operands, LOGIC, |a, _, sreg| VectorAlu::dec(a, sreg)),
            Self::Asr => lanes.compute::<ALL>(operands, SHIFT, |a, _, sreg| VectorAlu::asr(a, sreg)),
            Self::Lsr => lanes.compute::<ALL>(operands, SHIFT, |a, _, sreg| VectorAlu::lsr(a, sreg)),
            Self::Ror => {
                lanes.compute::<ALL>(operands, FlagUse { reads: C, ..SHIFT }, |a, _, sreg| VectorAlu::ror(a, sreg))
            }
            Self::Swap => lanes.compute::<ALL>(operands, NONE, |a, _, sreg| alu::swap(a, sreg)),
            Self::Bld => lanes.compute::<ALL>(operands, FlagUse { reads: T, ..NONE }, alu::bld),
            Self::Bst => lanes.compute::<ALL>(operands, FlagUse { writes: T, ..NONE }, alu::bst),
            Self::SetFlags(mask) => {
                let flags = operands.sreg.value() & !mask | operands.a.value();
                LaneResult { value: operands.a, sreg: operands.sreg.overwritten(mask, flags) }
            }
            Self::Word { operation, high } => operation.apply(high, lanes, operands),
        }
    }
}

impl WordOperation {
    /// Applies the operation in every lane, and gives the `high` or the low byte of its result.
    #[inline(never)]
    fn apply(self, high: bool, lanes: &mut Lanes, operands: LaneOperands) -> LaneResult {
        let half = |word: AluResult<u16>| {
            let value = if high { word.value >> 8 } else { word.value };
            AluResult { value: value as u8, sreg: word.sreg }
        };
        let pair = |low: u8, high: u8| u16::from_le_bytes([low, high]);
        match self {
            Self::Adiw(k) => lanes.compute::<ALL>(operands, SHIFT, |a, b, sreg| half(alu::adiw(pair(a, b), k, sreg))),
            Self::Sbiw(k) => lanes.compute::<ALL>(operands, SHIFT, |a, b, sreg| half(alu::sbiw(pair(a, b), k, sreg))),
            Self::Multiply(kind) => {
                let flags = FlagUse { writes: Z | C, ..NONE };
                lanes.compute::<ALL>(operands, flags, |a, b, sreg| half(alu::multiply(a, b, kind, sreg)))
            }
        }
    }
}
