//! Stored snapshots, in insta's file format: a YAML header between two `---` lines, then the text.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::Scenario;
use super::pattern::side_by_side;
use super::search::FOREIGN_FOLDERS;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::{self, write_atomically};
use crate::formats::quoted;
use crate::formats::seconds;
use crate::simulation::Snapshot;

/// What happens when a snapshot is new or has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotMode {
    /// It fails, and nothing is written.
    Verify,
    /// It fails, and is written beside the stored one as a pending `.snap.new` file.
    Propose,
    /// It replaces the stored one.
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

    /// Its snapshot files.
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

    /// The folder that holds the files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The name of a snapshot's file without `.snap`, which is also its name in insta.
    pub fn name_of(&self, snapshot: &Snapshot) -> String {
        format!("{}@{}", self.stem, snapshot.name)
    }

    /// Holds a snapshot against the stored one, and tells whether that was replaced.
    pub fn check(&self, snapshot: &Snapshot, mode: SnapshotMode) -> Result<bool> {
        let (path, pending) = (self.path_of(snapshot), self.pending(snapshot));
        let stored = path.exists().then(|| read(&path)).transpose()?;
        let matches = stored.as_ref().is_some_and(|stored| stored.trim_end() == trimmed(&snapshot.text).trim_end());
        match (matches, mode) {
            (true, SnapshotMode::Verify) => return Ok(false),
            (true, _) => {}
            (false, SnapshotMode::Update) => self.store(&snapshot.name, &snapshot.text)?,
            (false, _) => {
                if mode == SnapshotMode::Propose {
                    write_atomically(&pending.path(), self.contents(&snapshot.text).as_bytes())?;
                }
                return Err(failure(snapshot, &path, stored.as_deref()));
            }
        }
        pending.reject().map(|()| !matches)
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

    /// Makes it the stored snapshot.
    pub fn accept(&self) -> Result<()> {
        fs::rename(self.path(), &self.0).map_err(|error| Diagnostic::io("write", &self.0, &error))
    }

    /// Removes it, if it is there.
    pub fn reject(&self) -> Result<()> {
        let path = self.path();
        if path.exists() {
            fs::remove_file(&path).map_err(|error| Diagnostic::io("remove", &path, &error))
        } else {
            Ok(())
        }
    }
}

/// The answer does not depend on the working directory, but is written relative to it.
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
    Some(file.file_name()?.to_str()?.strip_suffix(".snap")?.rsplit_once('@')?.0)
}

fn trimmed(text: &str) -> String {
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

fn read(path: &Path) -> Result<String> {
    let source = files::read_source(path)?;
    // Editors add and remove spaces at the ends of lines.
    let text = trimmed(&source.text) + "\n";
    let body = text.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---\n"));
    body.map(|(_, text)| text.to_owned()).ok_or_else(|| {
        source
            .line(1)
            .error("a snapshot starts with a header between two `---` lines")
            .help("remove the file to record it again")
    })
}

fn failure(snapshot: &Snapshot, path: &Path, stored: Option<&str>) -> Diagnostic {
    let (news, shown) = match stored {
        Some(stored) => ("differs from", side_by_side(stored.trim_end(), &snapshot.text)),
        None => ("is not yet stored in", format!("    {}", snapshot.text.replace('\n', "\n    "))),
    };
    let cause = format!("at {}: the snapshot `{}` {news} {}", seconds(snapshot.time), snapshot.name, path.display());
    snapshot.place.blame(Diagnostic::new(Severity::Failure, cause)).note(shown)
}
