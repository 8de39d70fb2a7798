//! The analog comparator.

use crate::support::{Board, MEGA, Probe, UNO};

/// The comparator's probe, for a board on which AIN1 is the pin `ain1`.
fn probe(board: Board, ain1: &str) -> Probe {
    Probe::new("comparator", board)
        .resistor(ain1, "GND.1", 1000)
        .resistor(ain1, "A0", 3000)
        .resistor(ain1, "A1", 4300)
        .wire("A2", "3.3V")
        .wire("A3", "GND.1")
}

#[test]
fn the_analog_comparator() {
    probe(UNO, "7").passes(23);
    probe(MEGA, "5").passes(24);
}
