//! Parts that connect and label the others: breadboards, resistors, rails and text.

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
