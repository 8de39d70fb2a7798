//! Stored snapshots, in insta's file format: a YAML header between two `---` lines, then the text.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::Scenario;
use super::diff::side_by_side;
use super::search::FOREIGN_FOLDERS;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::{self, write_atomically};
use crate::formats::{quoted, seconds};
use crate::simulation::Snapshot;

/// What happens when a snapshot is new or has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotMode {
    /// The check fails, and nothing is written.
    Verify,
    /// The check fails, and the snapshot is written beside the stored one as a pending `.snap.new` file.
    Propose,
    /// The snapshot replaces the stored one.
    Update,
}

/// The stored snapshots of one scenario.
///
/// Those of `scenarios/tetris/line.yaml` are `snapshots/tetris/line@NAME.snap`. A scenario that is not under a
/// folder called `scenarios` keeps them in a `snapshots` folder beside it.
#[derive(Clone, Debug)]
pub struct SnapshotStore {
    folder: PathBuf,
    scenario_file: String,
    stem: String,
}

impl SnapshotStore {
    /// The store of a scenario. It touches no file yet.
    pub fn of(scenario: &Scenario) -> Self {
        Self::at(scenario.path())
    }

    /// The store of the scenario file at `path`.
    pub fn at(path: &Path) -> Self {
        let text = |name: Option<&std::ffi::OsStr>| name.unwrap_or_default().to_string_lossy().into_owned();
        Self {
            folder: folder_for(files::folder_of(path)),
            scenario_file: text(path.file_name()),
            stem: text(path.file_stem()),
        }
    }

    /// The scenario's snapshot files.
    pub fn stored(&self) -> Vec<PathBuf> {
        let mut files = files::list(&self.folder).unwrap_or_default();
        files.retain(|file| scenario_stem(file) == Some(&self.stem));
        files
    }

    /// Every scenario's snapshot files that belong to `folder` or to a folder below it.
    pub fn stored_for_folder(folder: &Path) -> Vec<PathBuf> {
        let below = |folder: &Path| files::walk(folder, &|name| !FOREIGN_FOLDERS.contains(&name)).unwrap_or_default();
        let mut files = [below(folder), below(&folder_for(folder))].concat();
        files.retain(|file| scenario_stem(file).is_some());
        files.iter().map(|file| files::relative(Path::new("."), file).into()).collect()
    }

    /// The file of a snapshot.
    pub fn path_of(&self, snapshot: &Snapshot) -> PathBuf {
        self.path_named(&snapshot.name)
    }

    fn path_named(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{}@{name}.snap", self.stem))
    }

    /// The pending file that [`SnapshotMode::Propose`] leaves for a snapshot.
    pub fn pending(&self, snapshot: &Snapshot) -> Pending {
        Pending(self.path_of(snapshot))
    }

    fn contents(&self, text: &str) -> String {
        format!("---\nsource: {}\n---\n{text}\n", quoted(&self.scenario_file))
    }

    pub(crate) fn store(&self, name: &str, text: &str) -> Result<()> {
        write_atomically(&self.path_named(name), self.contents(text).as_bytes())
    }

    /// The folder that holds the snapshot files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The name of a snapshot's file without `.snap`, which is also its name in insta.
    pub fn name_of(&self, snapshot: &Snapshot) -> String {
        format!("{}@{}", self.stem, snapshot.name)
    }

    /// Compares a snapshot with the stored one, and tells whether that was replaced.
    pub fn check(&self, snapshot: &Snapshot, mode: SnapshotMode) -> Result<bool> {
        let path = self.path_of(snapshot);
        let pending = self.pending(snapshot);
        let stored = if path.exists() { Some(read(&path)?) } else { None };
        let shown = without_trailing_spaces(&snapshot.text);
        if stored.as_ref().is_some_and(|stored| stored.trim_end() == shown.trim_end()) {
            if mode != SnapshotMode::Verify {
                pending.reject()?;
            }
            return Ok(false);
        }
        match mode {
            SnapshotMode::Update => {
                self.store(&snapshot.name, &snapshot.text)?;
                pending.reject()?;
                return Ok(true);
            }
            SnapshotMode::Propose => write_atomically(&pending.path(), self.contents(&snapshot.text).as_bytes())?,
            SnapshotMode::Verify => {}
        }
        Err(failure(snapshot, &path, stored.as_deref()))
    }
}

/// A new or changed snapshot that waits to be accepted.
#[derive(Clone, Debug)]
pub struct Pending(PathBuf);

impl Pending {
    /// The `.snap.new` file.
    pub fn path(&self) -> PathBuf {
        self.0.with_extension("snap.new")
    }

    /// Makes the pending snapshot the stored one.
    pub fn accept(&self) -> Result<()> {
        fs::rename(self.path(), &self.0).map_err(|error| Diagnostic::io("write", &self.0, &error))
    }

    /// Removes the pending file, if it is there.
    pub fn reject(&self) -> Result<()> {
        let path = self.path();
        if path.exists() {
            fs::remove_file(&path).map_err(|error| Diagnostic::io("remove", &path, &error))
        } else {
            Ok(())
        }
    }
}

/// The folder of the snapshots of the scenarios in a folder. It is written relative to the working directory, but
/// does not depend on it.
fn folder_for(scenarios: &Path) -> PathBuf {
    let full = files::full(scenarios);
    let mut components: Vec<Component> = full.components().collect();
    let snapshots = Component::Normal("snapshots".as_ref());
    match components.iter().rposition(|component| component.as_os_str() == "scenarios") {
        Some(index) => components[index] = snapshots,
        None => components.push(snapshots),
    }
    files::relative(Path::new("."), &components.iter().collect::<PathBuf>()).into()
}

/// The name of the scenario that a snapshot file belongs to.
fn scenario_stem(file: &Path) -> Option<&str> {
    let name = file.file_name()?.to_str()?.strip_suffix(".snap")?;
    let (stem, _snapshot_name) = name.rsplit_once('@')?;
    Some(stem)
}

/// Editors add and remove spaces at the ends of lines, so those do not count.
fn without_trailing_spaces(text: &str) -> String {
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// The text of a snapshot file, without its header.
fn read(path: &Path) -> Result<String> {
    let source = files::read_source(path)?;
    let text = without_trailing_spaces(&source.text) + "\n";
    if let Some(rest) = text.trim_start().strip_prefix("---")
        && let Some((_header, body)) = rest.split_once("\n---\n")
    {
        return Ok(body.to_owned());
    }
    let cause = "a snapshot starts with a header between two `---` lines";
    Err(source.line(1).error(cause).help("remove the file to record it again"))
}

fn failure(snapshot: &Snapshot, path: &Path, stored: Option<&str>) -> Diagnostic {
    let verb = if stored.is_some() { "differs from" } else { "is not yet stored in" };
    let shown = match stored {
        Some(stored) => side_by_side(stored.trim_end(), &snapshot.text),
        None => format!("    {}", snapshot.text.replace('\n', "\n    ")),
    };
    let cause = format!("at {}: the snapshot `{}` {verb} {}", seconds(snapshot.time), snapshot.name, path.display());
    snapshot.place.blame(Diagnostic::new(Severity::Failure, cause)).note(shown)
}
