//! The I/O ports.

use super::BOARDS;
use crate::support::Probe;

#[test]
fn ports_pull_ups_and_the_input_synchroniser() {
    for board in BOARDS {
        Probe::new("ports", board)
            .wire("A0", "A1")
            .resistor("A0", "A2", 1000)
            .resistor("A3", "GND.1", 1_000_000)
            .passes(15);
    }
}
