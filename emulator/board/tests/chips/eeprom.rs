//! The EEPROM.

use super::BOARDS;
use crate::support::Probe;

#[test]
fn eeprom() {
    for board in BOARDS {
        Probe::new("eeprom", board).passes(26);
    }
}
