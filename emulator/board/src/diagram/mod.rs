//! Wokwi's `diagram.json`: reading it, assembling its circuit, and finding its parts, pins and buttons by name.

mod assembly;
mod buttons;
mod catalogue;
mod layout;
mod lint;
mod lookup;
mod monitor;
mod parse;
mod probes;
mod wire;

use std::path::Path;

pub(crate) use self::assembly::Assembly;
pub use self::buttons::Button;
pub(crate) use self::buttons::PartHotspot;
pub use self::catalogue::PartType;
pub(crate) use self::layout::{Layout, PlacedPart};
pub(crate) use self::lookup::PartControl;
pub(crate) use self::monitor::{MonitorConnection, SerialMonitor};
pub(crate) use self::parse::Diagram;
pub use self::probes::Channel;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;

/// Reads a diagram file and assembles its circuit, without any firmware, and returns the warnings about it.
///
/// It fails if the file cannot be read, or if the diagram has a fault that would stop a run.
pub fn check_diagram(path: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
    let source = files::read_source(path.as_ref())?;
    let diagram = Diagram::parse(&source)?;
    let assembly = Assembly::of(&diagram, 0, false)?;
    Ok(assembly.warnings)
}
