//! The instructions: their results, their flags and their timing.

use super::BOARDS;
use crate::support::{MEGA, Probe, UNO, assert_verdict, compare_engines, run_to_verdict, seconds};

#[test]
fn every_alu_instruction_over_all_operands() {
    for board in [UNO, MEGA] {
        let mut simulation = Probe::new("alu", board).build().start();
        assert_verdict(&run_to_verdict(&mut simulation, seconds(85)).clean(), 30);
    }
}

/// All operands would take the step engine a minute on each chip.
#[test]
fn the_engines_agree_on_every_alu_instruction_over_a_sample_of_operands() {
    for board in [UNO, MEGA] {
        let scratch = Probe::new("alu", board).flag("-DSAMPLE".to_owned()).build();
        let mut simulation = scratch.start();
        let serial = run_to_verdict(&mut simulation, seconds(2)).clean();
        assert_eq!(serial.lines().count(), 30 + 1, "a CRC for each instruction, and the verdict:\n{serial}");
        compare_engines(&scratch.project(), simulation.elapsed());
    }
}

#[test]
fn instruction_and_interrupt_timing() {
    for board in [UNO, MEGA] {
        Probe::new("timing", board).passes(25);
    }
}

#[test]
fn flags_skips_and_addressing_modes() {
    for board in BOARDS {
        Probe::new("cpu", board).passes(52);
    }
}

#[test]
fn relative_jumps_wrap_around_the_flash() {
    for board in BOARDS {
        Probe::new("wrap", board).passes(2);
    }
}
