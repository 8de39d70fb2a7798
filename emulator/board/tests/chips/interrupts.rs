//! The interrupt controller, and the external and pin-change interrupts.

use super::BOARDS;
use crate::support::Probe;

#[test]
fn interrupt_order_flags_and_external_requests() {
    for board in BOARDS {
        Probe::new("interrupts", board).passes(27);
    }
}
