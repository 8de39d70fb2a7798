//! The two-wire interface, which is the chips' I2C.

use super::{BOARDS, Pins, with_twi_pull_ups};
use crate::support::{Board, Probe};

/// A probe that plays the other side of the bus itself, on PB4 and PB5.
fn probe(name: &'static str, board: Board) -> Probe {
    let pins = Pins::of(board);
    with_twi_pull_ups(name, board).wire(pins.pb4, pins.sda).wire(pins.pb5, pins.scl)
}

#[test]
fn twi_as_master() {
    for board in BOARDS {
        probe("twi_master", board).passes(54);
    }
}

#[test]
fn twi_as_slave() {
    for board in BOARDS {
        probe("twi_slave", board).passes(41);
    }
}
