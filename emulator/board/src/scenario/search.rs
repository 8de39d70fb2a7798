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

/// Whether a YAML file was meant as a scenario. One that is broken counts, so that its fault gets reported.
fn may_be_scenario(path: &Path) -> bool {
    let Ok(source) = files::read_source(path) else { return true };
    let is_under_scenarios = path.components().any(|folder| folder.as_os_str() == "scenarios");
    match parse_yaml(&source, &mut Size::default()) {
        Ok(root) if root.is_list() => false,
        Ok(root) => {
            let has_steps = root.fields().is_ok_and(|fields| fields.entries().any(|(key, ..)| means_steps(key)));
            has_steps || is_under_scenarios
        }
        Err(_) => {
            let mut entries = source.text.lines().filter_map(|line| line.split_once(':'));
            entries.any(|(key, _)| means_steps(key.trim())) || is_under_scenarios
        }
    }
}

fn means_steps(key: &str) -> bool {
    matches!(key.to_lowercase().as_str(), "step" | "steps")
}
