//! Saves a recorded run as a scenario that passes.

use std::path::Path;

use super::{SnapshotStore, Writer};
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
    let written = Writer::new(&name, project, seed, path).finish(&log, end)?;
    files::write_atomically(path, written.text.as_bytes())?;
    let store = SnapshotStore::at(path);
    for entry in &log {
        if let Logged::Snapshot { name, text } = &entry.what {
            store.store(name, text)?;
        }
    }
    if !written.is_within_limits {
        let help = "the recording is saved, but only a shorter one can be replayed";
        return Err(Diagnostic::in_file(path, "the file passes the limit on a scenario's size").help(help));
    }
    Ok(())
}
