//! Parts that make sound or move.

mod buzzer;
mod servo;

use crate::part::Kind;

pub(super) static KINDS: &[&Kind] = &[&buzzer::KIND, &servo::KIND];
