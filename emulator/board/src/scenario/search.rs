//! Finding scenarios in folders.

use std::path::{Path, PathBuf};

use super::Scenario;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::formats::{Size, parse_yaml};

/// Folders that hold other people's files, or build products.
pub(super) const FOREIGN_FOLDERS: [&str; 3] = ["target", "node_modules", "libraries"];

impl Scenario {
    /// The scenario files in a folder and below it, in order of their paths. A file gives itself.
    ///
    /// In a folder, YAML files that have no `steps` at their top level are passed over, except under a folder
    /// called `scenarios`. So are bare lists, which are for `include`.
    pub fn find(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let path = path.as_ref();
        if !path.metadata().map_err(|error| Diagnostic::io("read", path, &error))?.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let mut found = files::walk(path, &|name| !FOREIGN_FOLDERS.contains(&name))?;
        found.retain(|file| files::has_extension(file, &["yaml", "yml"]) && may_be_scenario(file));
        Ok(found)
    }
}

/// A broken file that was meant as a scenario counts as one, so that its fault gets reported.
fn may_be_scenario(path: &Path) -> bool {
    let Ok(source) = files::read_source(path) else { return true };
    let root = parse_yaml(&source, &mut Size::default());
    let is_steps = |key: &str| ["step", "steps"].contains(&key.to_lowercase().as_str());
    let has_steps = match &root {
        Ok(root) => root.fields().is_ok_and(|fields| fields.entries().any(|(key, ..)| is_steps(key))),
        Err(_) => source.text.lines().any(|line| line.split_once(':').is_some_and(|(key, _)| is_steps(key.trim()))),
    };
    has_steps
        || (path.components().any(|folder| folder.as_os_str() == "scenarios") && !root.is_ok_and(|root| root.is_list()))
}
