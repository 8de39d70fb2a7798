//! Checks that cross the units: a sample of each, what only one chip has, and what is not modelled.

use crate::support::{LEONARDO, MEGA, Probe, Scratch, UNO, millis, run};

#[test]
fn a_sample_of_every_unit() {
    for board in [UNO, MEGA] {
        Probe::new("units", board).passes(20);
    }
}

#[test]
fn the_further_pins_and_units_of_the_atmega2560() {
    Probe::new("atmega2560", MEGA).wire("18", "17").wire("16", "15").wire("14", "19").passes(29);
}

#[test]
fn the_stack_and_the_pll_of_the_atmega32u4() {
    Probe::new("atmega32u4", LEONARDO).passes(16);
}

#[test]
fn what_is_not_modelled_gets_one_warning_that_names_it() {
    let scratch = Scratch::new();
    scratch.compile_main(
        "for (;;) {
            ASSR = _BV(AS2);
            UCSR0C = _BV(UMSEL00);
        }",
    );
    let outcome = run(&mut scratch.start_file("firmware.elf"), millis(100));
    outcome.warns(&["watch crystal (AS2)", "synchronous mode"]);
    assert_eq!(outcome.warnings.len(), 2);
}
