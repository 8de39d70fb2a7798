//! Wokwi's `diagram.json`: reading it, assembling its circuit, and finding its parts, pins and buttons by name.

mod assembly;
mod buttons;
mod catalogue;
mod layout;
pub(crate) mod monitor;
mod parse;
mod probes;

use std::path::Path;

pub(crate) use assembly::Assembly;
pub use buttons::Button;
pub(crate) use buttons::{hotspots, pressable};
pub use catalogue::PartType;
pub(crate) use layout::{Layout, Placed};
pub(crate) use parse::Diagram;
pub use probes::Channel;

use crate::diagnostic::{Diagnostic, Result};
use crate::files;

/// Builds the circuit of a diagram that has no firmware, and gives its warnings.
pub fn check_diagram(path: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
    Ok(Assembly::of(&Diagram::parse(&files::read_source(path.as_ref())?)?, 0, false)?.warnings)
}
