//! What joins and labels the other parts.

mod breadboard;
mod resistor;
mod symbols;

use crate::part::Kind;

pub(super) static KINDS: &[&Kind] = &[
    &breadboard::FULL,
    &breadboard::HALF,
    &breadboard::MINI,
    &resistor::KIND,
    &symbols::GND,
    &symbols::TEXT,
    &symbols::VCC,
];
