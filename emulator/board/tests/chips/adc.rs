//! The analog-to-digital converter.

use super::BOARDS;
use crate::support::{Board, LEONARDO, MEGA, Probe, Scratch, UNO, millis, run};

/// A probe with 0.5 V on A0, 0.52 V on A1, 1 V on A2 and 3.3 V on A3.
fn with_ladder(name: &'static str, board: Board) -> Probe {
    Probe::new(name, board)
        .resistor("5V", "A2", 4000)
        .resistor("A2", "A1", 480)
        .resistor("A1", "A0", 20)
        .resistor("A0", "GND.1", 500)
        .wire("A3", "3.3V")
}

#[test]
fn adc_results_timing_and_triggers() {
    with_ladder("adc", UNO).passes(32);
    with_ladder("adc", MEGA).wire("A8", "A1").wire("A9", "A0").passes(41);
    with_ladder("adc", LEONARDO).passes(32);
}

#[test]
fn a_divider_on_aref_is_the_reference() {
    for board in BOARDS {
        with_ladder("aref", board).resistor("5V", "AREF", 150).resistor("AREF", "GND.1", 100).passes(3);
    }
}

#[test]
fn the_seed_decides_a_floating_pin_and_nothing_else_does() {
    let scratch = Scratch::new();
    scratch.compile_main(
        "begin();
        ADMUX = _BV(REFS0) | 7;
        for (uint8_t i = 0; i < 4; i++) {
            ADCSRA = 0xc7;
            while (ADCSRA & _BV(ADSC)) {}
            put_number(ADC);
            put(' ');
        }",
    );
    let project = scratch.open_bare("firmware.elf", "nano").unwrap();
    let readings = |seed| run(&mut project.start(seed).unwrap(), millis(100)).clean();
    assert_eq!(readings(1).split(' ').count(), 5);
    assert_eq!(readings(1), readings(1));
    assert_ne!(readings(1), readings(2));
}
