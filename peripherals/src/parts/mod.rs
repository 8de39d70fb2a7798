//! The parts, in families. A family's `mod.rs` is its page of the catalogue.
//!
//! Each part's module opens with its pins, its behaviour and what it leaves out.

mod actuators;
mod basics;
mod controls;
mod instruments;
mod lights;
mod screens;
mod sensors;
pub(crate) mod unknown;

use crate::part::Kind;

pub(crate) static FAMILIES: &[&[&Kind]] = &[
    basics::KINDS,
    controls::KINDS,
    lights::KINDS,
    screens::KINDS,
    sensors::KINDS,
    actuators::KINDS,
    instruments::KINDS,
];
