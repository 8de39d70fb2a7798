//! Everything that works around a fault of avr-emulator 0.1.2.
//!
//! Only its decoder runs in the product. Its executor is an oracle in tests, and the tests here show that each
//! fault still exists, so an upgrade that mends one fails until the workaround is removed.

use avr_emulator::{DecodedInstruction, OpcodeKind as Kind, Profile};

/// Decodes one instruction word, or gives `None` if the core has no such instruction.
pub(crate) fn decode(word: u16, wide_pc: bool) -> Option<DecodedInstruction> {
    let decoded = avr_emulator::decode(word, profile(wide_pc)).ok().or_else(|| upper_register(word, wide_pc))?;
    // The profile does not tie these to the size of the flash.
    let needs_wide_pc = matches!(decoded.kind, Kind::Elpm | Kind::Eijmp | Kind::Eicall);
    (wide_pc || !needs_wide_pc).then_some(decoded)
}

pub(crate) fn profile(wide_pc: bool) -> Profile {
    let profile = Profile::avre_plus().with_data_address_bits(16);
    if wide_pc { profile } else { profile.with_program_counter_bits(16) }
}

/// One-operand instructions on r16 to r31 decode as reserved.
fn upper_register(word: u16, wide_pc: bool) -> Option<DecodedInstruction> {
    let mut decoded = avr_emulator::decode(word & !0x0100, profile(wide_pc)).ok()?;
    decoded.fields.rd += 16;
    is_one_operand(decoded.kind).then_some(decoded)
}

fn is_one_operand(kind: Kind) -> bool {
    matches!(kind, Kind::Com | Kind::Neg | Kind::Swap | Kind::Inc | Kind::Asr | Kind::Lsr | Kind::Ror | Kind::Dec)
}

/// What the upstream executor gets wrong about an instruction, and so cannot be an oracle for.
#[cfg(test)]
#[derive(Default)]
pub(crate) struct Distrust {
    pub everything: bool,
    pub flags: u8,
    pub cycles: bool,
}

#[cfg(test)]
pub(crate) fn distrust(decoded: &DecodedInstruction, sreg: u8, registers: &[u8]) -> Distrust {
    use super::alu::{C, Z};
    let (d, r) = (registers[usize::from(decoded.fields.rd)], registers[usize::from(decoded.fields.rr)]);
    let everything = Distrust { everything: true, ..Distrust::default() };
    match decoded.kind {
        kind if is_one_operand(kind) && decoded.fields.rd >= 16 => everything,
        Kind::Subi if sreg & C != 0 => everything,
        Kind::Mul | Kind::Fmul if u32::from(d) * u32::from(r) > 0x7fff => everything,
        Kind::Sbci | Kind::Adc | Kind::Rol if sreg & Z == 0 => Distrust { flags: Z, ..Distrust::default() },
        Kind::Fmul | Kind::Fmuls | Kind::Fmulsu => Distrust { flags: C, cycles: true, everything: false },
        Kind::Adiw | Kind::Sbiw | Kind::Mul | Kind::Muls | Kind::Mulsu | Kind::Eicall => {
            Distrust { cycles: true, ..Distrust::default() }
        }
        _ => Distrust::default(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::alu::{C, I, Z};
    use super::super::oracle::Oracle;
    use super::*;

    /// Runs `word` upstream with r16 and r17 set, and gives the oracle and the cycles taken.
    fn upstream(word: u16, r16: u8, r17: u8, sreg: u8) -> (Oracle, u64) {
        let mut oracle = Oracle::new(true);
        oracle.cpu.set_register(16, r16);
        oracle.cpu.set_register(17, r17);
        oracle.cpu.set_sreg(sreg);
        oracle.cpu.set_sp(0x400);
        let cycles = oracle.step(&[word, 0]).unwrap();
        (oracle, cycles)
    }

    #[test]
    fn upstream_rejects_128_one_operand_words() {
        let mended = (0..=u16::MAX)
            .filter(|&word| avr_emulator::decode(word, profile(true)).is_err() && decode(word, true).is_some());
        assert_eq!(mended.count(), 8 * 16);
        let com_r17 = decode(0x9510, false).unwrap();
        assert_eq!((com_r17.kind, com_r17.fields.rd), (Kind::Com, 17));
    }

    #[test]
    fn upstream_allows_elpm_on_a_small_chip() {
        assert!(avr_emulator::decode(0x95d8, profile(false)).is_ok());
        assert!(decode(0x95d8, false).is_none());
    }

    #[test]
    fn upstream_subi_subtracts_the_carry() {
        assert_eq!(upstream(0x5001, 5, 0, C).0.cpu.register(16), 3);
    }

    #[test]
    fn upstream_has_the_zero_flag_of_sbci_adc_and_rol_backwards() {
        assert_eq!(upstream(0x4001, 1, 0, 0).0.cpu.sreg() & Z, Z, "sbci r16, 1");
        assert_eq!(upstream(0x1f01, 0, 0, 0).0.cpu.sreg() & Z, 0, "adc r16, r17");
        assert_eq!(upstream(0x1f00, 0, 0, 0).0.cpu.sreg() & Z, 0, "rol r16");
    }

    #[test]
    fn upstream_fractional_multiplies_take_the_wrong_carry() {
        // 0x80 * 0x80 is 0x4000 in magnitude, and only the shift moves that into bit 15.
        assert_eq!(upstream(0x0309, 0x80, 0x80, 0).0.cpu.sreg() & C, C, "fmul r16, r17");
        assert_eq!(upstream(0x0381, 0x80, 0x80, 0).0.cpu.sreg() & C, C, "fmuls r16, r17");
        assert_eq!(upstream(0x0389, 0x7f, 0xff, 0).0.cpu.sreg() & C, C, "fmulsu r16, r17");
    }

    #[test]
    fn upstream_miscounts_cycles() {
        for word in [0x9601, 0x9701, 0x9f01, 0x0201, 0x0301, 0x0309, 0x0381, 0x0389] {
            assert_eq!(upstream(word, 1, 1, 0).1, 1, "{word:04x}");
        }
        assert_eq!(upstream(0x9519, 0, 0, 0).1, 5, "eicall");
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic(expected = "overflow")]
    fn upstream_mul_overflows() {
        upstream(0x9f01, 0xff, 0xff, 0);
    }

    #[test]
    fn upstream_sbi_rewrites_the_whole_register() {
        let mut oracle = Oracle::new(false);
        oracle.memory[0x23] = 0xf0;
        oracle.step(&[0x9a18, 0]).unwrap();
        assert_eq!(oracle.io_writes, [(0x03, 0xf1)], "on PINB this would toggle five pins");
    }

    #[test]
    fn upstream_enters_an_interrupt_too_fast_and_too_soon() {
        let (mut oracle, _) = upstream(0x9478, 0, 0, 0);
        assert_eq!(oracle.cpu.sreg(), I);
        assert_eq!(oracle.interrupt(), 4, "entered straight after sei, and a 22-bit PC needs 5 cycles");
    }
}
