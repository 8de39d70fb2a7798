//! Which scenarios run, and which stored snapshots none of them takes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use breadbox::{Diagnostic, Scenario, Severity, SnapshotStore};

use super::report::Report;

/// One of several equal shares of the scenarios.
#[derive(Clone, Copy)]
pub struct Shard {
    /// The share's place among them, from 0.
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, count) = text.split_once('/').unwrap_or_default();
        match (number.parse::<usize>(), count.parse()) {
            (Ok(number @ 1..), Ok(count)) if number <= count => Ok(Self { index: number - 1, count }),
            _ => Err("a shard is written like 2/4, from 1/4 to 4/4"),
        }
    }
}

/// The scenarios under the paths that were given, and those of them that are to run.
pub struct Selection {
    folders: Vec<PathBuf>,
    found: Vec<PathBuf>,
    pub chosen: Vec<PathBuf>,
}

impl Selection {
    /// Finds and chooses the scenarios. Finding none is an error. A shard that gets none is not, because a CI matrix
    /// may be wider than a suite.
    pub fn find(paths: &[PathBuf], filters: &[String], shard: Option<Shard>) -> breadbox::Result<Self> {
        let found = scenarios_under(paths)?;
        let matching: Vec<&PathBuf> = found.iter().filter(|file| passes_filters(file, filters)).collect();
        if matching.is_empty() {
            let cause = format!("none of the {} scenarios matches the filter", found.len());
            return Err(Diagnostic::new(Severity::BadInput, cause));
        }
        let Shard { index, count } = shard.unwrap_or(Shard { index: 0, count: 1 });
        let chosen = matching.into_iter().skip(index).step_by(count).cloned().collect();
        let folders = paths.iter().filter(|path| path.is_dir()).cloned().collect();
        Ok(Self { folders, found, chosen })
    }

    /// The stored snapshots that no scenario takes. Those of a scenario that has not run to its end never count.
    pub fn orphans(&self, reports: &[Report]) -> BTreeSet<PathBuf> {
        let mut orphans: BTreeSet<PathBuf> =
            self.folders.iter().flat_map(|folder| SnapshotStore::stored_for_folder(folder)).collect();
        for file in &self.found {
            let finished = reports.iter().find(|report| report.file == *file && report.error.is_none());
            for stored in SnapshotStore::at(file).stored() {
                if finished.is_some_and(|report| !report.taken.contains(&stored)) {
                    orphans.insert(stored);
                } else {
                    orphans.remove(&stored);
                }
            }
        }
        orphans
    }
}

/// The scenario files under some paths, in order. A file that two paths lead to comes once.
fn scenarios_under(paths: &[PathBuf]) -> breadbox::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        let files = Scenario::find(path)?;
        if files.is_empty() {
            let help = "a scenario is a .yaml file with `steps`; `breadbox init` writes one";
            return Err(Diagnostic::in_file(path, "there is no scenario here").help(help));
        }
        found.extend(files);
    }
    found.sort();
    let mut real_paths = BTreeSet::new();
    let mut distinct = Vec::new();
    for file in found {
        let is_new = real_paths.insert(file.canonicalize().unwrap_or_else(|_| file.clone()));
        if is_new {
            distinct.push(file);
        }
    }
    Ok(distinct)
}

/// Whether a scenario's path or name contains one of the `filters`, in any case. With no filters, all pass.
fn passes_filters(file: &Path, filters: &[String]) -> bool {
    let holds_one = |text: &str| filters.iter().any(|filter| text.to_lowercase().contains(&filter.to_lowercase()));
    filters.is_empty()
        || holds_one(&file.to_string_lossy())
        || Scenario::open(file).is_ok_and(|scenario| holds_one(scenario.name()))
}
