//! Every type of part that a diagram can name.

use crate::parts::FAMILIES;

pub use crate::part::{Built, Control, Kind};
pub use crate::parts::unknown::placeholder;

/// All the types of part, family by family.
pub fn kinds() -> impl Iterator<Item = &'static Kind> {
    FAMILIES.iter().copied().flatten().copied()
}

/// The type of part that a diagram calls `name`, such as `wokwi-led`.
pub fn find(name: &str) -> Option<&'static Kind> {
    kinds().find(|kind| kind.name == name)
}
