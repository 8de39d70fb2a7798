//! What sounds or moves.

mod buzzer;
mod servo;

use crate::part::Kind;

pub(super) static KINDS: &[&Kind] = &[&buzzer::KIND, &servo::KIND];
