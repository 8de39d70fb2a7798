//! Firmware that has been compiled before, kept under a hash of all that went into it.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use etcetera::BaseStrategy;

use super::Sketch;
use super::compiler::Binaries;
use super::toolchain::Toolchain;
use crate::boards::Board;
use crate::diagnostic::Result;
use crate::files;
use crate::formats::MAX_TEXT_BYTES;

/// The cache keeps this many of the newest builds.
const KEPT_BUILDS: usize = 200;
/// A build is an ELF file and a HEX file.
const FILES_PER_BUILD: usize = 2;

/// Hashes all that goes into a build. The sketch counts by its contents. Libraries and the compiler, which are large,
/// count by their modification times and sizes.
pub(super) fn key(sketch: &Sketch, toolchain: &Toolchain, board: &Board) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    board.fqbn.hash(&mut hasher);
    sketch.name.hash(&mut hasher);
    // The debug information names the sketch's folder.
    files::full(&sketch.folder).hash(&mut hasher);
    for file in &sketch.files {
        file.path_in_sketch.hash(&mut hasher);
        files::read(&file.path, MAX_TEXT_BYTES)?.hash(&mut hasher);
    }
    for file in sketch.dependencies().into_iter().chain(toolchain.installed_files()) {
        if let Ok(metadata) = file.metadata() {
            file.hash(&mut hasher);
            metadata.modified().ok().hash(&mut hasher);
            metadata.len().hash(&mut hasher);
        }
    }
    Ok(hasher.finish())
}

/// The binaries that the cache holds under `key`, or else those from `build`, which it then holds.
///
/// A cache that cannot be read or written only costs time, so its errors are ignored.
pub(super) fn get_or_build(key: u64, build: impl FnOnce() -> Result<Binaries>) -> Result<Binaries> {
    // The scenarios of one project start together, and should share one build.
    static BUILD_LOCK: Mutex<()> = Mutex::new(());
    let _guard = BUILD_LOCK.lock().unwrap_or_else(PoisonError::into_inner);

    let Some(folder) = cache_folder(std::env::var_os("XDG_CACHE_HOME")) else { return build() };
    let stem = folder.join(format!("{key:016x}"));
    if let Ok(binaries) = Binaries::read(&stem) {
        return Ok(binaries);
    }
    let binaries = build()?;
    let _ = binaries.write(&stem);
    remove_old_builds(&folder);
    Ok(binaries)
}

/// Breadbox's folder among the user's caches, given the value of `$XDG_CACHE_HOME`.
fn cache_folder(xdg_cache_home: Option<OsString>) -> Option<PathBuf> {
    // The manual promises that this variable always counts. `etcetera` ignores it on Windows, and if it is relative.
    let caches = match xdg_cache_home {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => etcetera::choose_base_strategy().ok()?.cache_dir(),
    };
    Some(caches.join("breadbox"))
}

fn remove_old_builds(folder: &Path) {
    let mut cached = files::list(folder).unwrap_or_default();
    cached.retain(|file| files::has_extension(file, &["elf", "hex"]));
    cached.sort_by_cached_key(|file| Reverse(files::modification_time(file)));
    for file in cached.iter().skip(KEPT_BUILDS * FILES_PER_BUILD) {
        let _ = fs::remove_file(file);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_is_under_xdg_cache_home_unless_that_is_empty() {
        assert_eq!(cache_folder(Some("/caches".into())).unwrap(), Path::new("/caches/breadbox"));
        assert_eq!(cache_folder(Some("relative".into())).unwrap(), Path::new("relative/breadbox"));
        assert_eq!(cache_folder(Some("".into())), cache_folder(None));
    }
}
