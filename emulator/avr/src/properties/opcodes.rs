//! The instruction words that the random programs are made of, from the AVR Instruction Set Manual.
//!
//! An operand that a name does not give is zero in its word.

// With two registers.
pub(super) const ADD: u16 = 0x0c00;
pub(super) const ADC: u16 = 0x1c00;
pub(super) const SUB: u16 = 0x1800;
pub(super) const SBC: u16 = 0x0800;
pub(super) const AND: u16 = 0x2000;
pub(super) const OR: u16 = 0x2800;
pub(super) const EOR: u16 = 0x2400;
pub(super) const MOV: u16 = 0x2c00;
pub(super) const CP: u16 = 0x1400;
pub(super) const CPC: u16 = 0x0400;
pub(super) const CPSE: u16 = 0x1000;
pub(super) const MUL: u16 = 0x9c00;

// With a register and a constant.
pub(super) const CPI: u16 = 0x3000;
pub(super) const SBCI: u16 = 0x4000;
pub(super) const SUBI: u16 = 0x5000;
pub(super) const ORI: u16 = 0x6000;
pub(super) const ANDI: u16 = 0x7000;
pub(super) const LDI: u16 = 0xe000;

// With one register.
pub(super) const COM: u16 = 0x9400;
pub(super) const NEG: u16 = 0x9401;
pub(super) const SWAP: u16 = 0x9402;
pub(super) const INC: u16 = 0x9403;
pub(super) const ASR: u16 = 0x9405;
pub(super) const LSR: u16 = 0x9406;
pub(super) const ROR: u16 = 0x9407;
pub(super) const DEC: u16 = 0x940a;
pub(super) const LDS: u16 = 0x9000;
pub(super) const STS: u16 = 0x9200;
pub(super) const LD_Z: u16 = 0x8000;
pub(super) const LD_Z_INCREMENT: u16 = 0x9001;
pub(super) const LD_Z_DECREMENT: u16 = 0x9002;
pub(super) const LPM_Z_INCREMENT: u16 = 0x9005;
pub(super) const PUSH: u16 = 0x920f;
pub(super) const POP: u16 = 0x900f;
pub(super) const IN_SREG: u16 = 0xb60f;
pub(super) const OUT_SREG: u16 = 0xbe0f;

// With a bit number.
pub(super) const BLD: u16 = 0xf800;
pub(super) const BST: u16 = 0xfa00;
pub(super) const SBRC: u16 = 0xfc00;
pub(super) const BSET: u16 = 0x9408;
pub(super) const BCLR: u16 = 0x9488;

// With an offset.
pub(super) const RJMP: u16 = 0xc000;
pub(super) const RCALL: u16 = 0xd000;
pub(super) const BRBS: u16 = 0xf000;
pub(super) const BRBC: u16 = 0xf400;
pub(super) const BRNE: u16 = 0xf401;

// With a constant. Bit 8 turns it into SBIW.
pub(super) const ADIW_R24: u16 = 0x9600;

// Whole instructions.
pub(super) const NOP: u16 = 0x0000;
pub(super) const RET: u16 = 0x9508;
pub(super) const SEI: u16 = 0x9478;
pub(super) const CLI: u16 = 0x94f8;
pub(super) const SLEEP: u16 = 0x9588;
pub(super) const WDR: u16 = 0x95a8;
pub(super) const SBI_PORTB_0: u16 = 0x9a28;
pub(super) const CBI_PORTB_0: u16 = 0x9828;
pub(super) const SBI_PINB_0: u16 = 0x9a18;
pub(super) const SBIS_TIFR0_0: u16 = 0x9ba8;
pub(super) const MOVW_R24_R16: u16 = 0x01c8;
pub(super) const MOVW_R18_R24: u16 = 0x019c;
pub(super) const DEC_R24: u16 = 0x958a;
pub(super) const SBIW_R24_1: u16 = 0x9701;
pub(super) const SUBI_R24_1: u16 = 0x5081;
pub(super) const SBCI_R25_0: u16 = 0x4090;
pub(super) const SBCI_R20_0: u16 = 0x4040;
