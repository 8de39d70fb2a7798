//! Noticing that files have changed.
//!
//! It is done by polling, which also works on network and container file systems, and for files that do not exist yet.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// How often a watcher looks at its files.
pub const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// What tells one version of a file from the next.
#[derive(PartialEq, Eq)]
pub struct Version {
    modified: SystemTime,
    length: u64,
}

/// The version of each file, or `None` for one that does not exist.
pub type Versions = BTreeMap<PathBuf, Option<Version>>;

/// The present versions of some files.
pub fn versions(files: impl IntoIterator<Item = PathBuf>) -> Versions {
    let mut versions = Versions::new();
    for file in files {
        let version = version_of(&file);
        versions.insert(file, version);
    }
    versions
}

fn version_of(file: &Path) -> Option<Version> {
    let metadata = file.metadata().ok()?;
    Some(Version { modified: metadata.modified().ok()?, length: metadata.len() })
}
