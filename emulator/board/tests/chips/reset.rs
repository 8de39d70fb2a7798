//! The sources of a reset, and the watchdog.

use super::{BOARDS, Pins};
use crate::support::{Probe, seconds};

#[test]
fn watchdog() {
    for board in BOARDS {
        Probe::new("watchdog", board).within(seconds(17)).passes(22);
    }
}

#[test]
fn reset_sources() {
    for board in BOARDS {
        Probe::new("reset", board).wire(Pins::of(board).pb4, "RESET").provokes("watchdog").passes(22);
    }
}
