//! Saves a recorded run as a scenario that passes.

use std::path::Path;

use super::{Scenario, SnapshotStore, Writer};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files;
use crate::project::Project;
use crate::simulation::{LogEntry, Logged, Simulation};

/// The bytes that every recording starts with, as `GIF` starts a GIF file. A file without them is somebody's own work.
pub const RECORDING_SIGNATURE: &[u8] = b"name: \"A recorded run";

/// Writes all that was done since [`Simulation::start_recording`] as a scenario that ends in a snapshot, and stores
/// its snapshots.
///
/// `project` and `seed` are those that the simulation was started from.
pub fn save_recording(simulation: &Simulation, path: impl AsRef<Path>, project: &Project, seed: u64) -> Result<()> {
    let path = path.as_ref();
    let Some(mut log) = simulation.input_log().cloned() else {
        return Err(Diagnostic::new(Severity::BadInput, "nothing is being recorded"));
    };
    let end = simulation.elapsed();
    log.push(LogEntry { time: end, what: Logged::Snapshot { name: "end".into(), text: simulation.snapshot(&[])? } });

    let name = format!("A recorded run of {}", project.name());
    let text = Writer::new(&name, project, seed, path).finish(&log, end)?;
    files::write_atomically(path, text.as_bytes())?;
    let store = SnapshotStore::at(path);
    for entry in &log {
        if let Logged::Snapshot { name, text } = &entry.what {
            store.store(name, text)?;
        }
    }
    check_limits(path, &text)
}

/// Holds a saved recording to the limits on a scenario's size, which only the reader of scenarios knows in full.
fn check_limits(path: &Path, text: &str) -> Result<()> {
    match Scenario::from_text(path, text) {
        Ok(_) => Ok(()),
        Err(error) => Err(error.help("the recording is saved, but only a shorter one can be replayed")),
    }
}
