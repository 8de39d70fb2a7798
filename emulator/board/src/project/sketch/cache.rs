//! Firmware that has been compiled before, kept under a hash of all that went into it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::Sketch;
use super::toolchain::Toolchain;
use crate::boards::Board;
use crate::diagnostic::Result;
use crate::files::{self, MAX_FIRMWARE_BYTES};
use crate::formats::MAX_TEXT_BYTES;

/// Two for each build. The oldest go first.
const KEPT_FILES: usize = 400;

/// The two files that a compiler gives.
#[derive(Clone, Debug)]
pub(crate) struct Built {
    pub elf: Vec<u8>,
    pub hex: Vec<u8>,
}

/// The sketch counts by its contents. Libraries and the compiler, which are large, count by their times and sizes.
pub(super) fn key(sketch: &Sketch, toolchain: &Toolchain, board: &Board) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), board.fqbn, &sketch.name, files::full(&sketch.folder)).hash(&mut hasher);
    for (staged, file) in &sketch.files {
        (staged, files::read(file, MAX_TEXT_BYTES)?).hash(&mut hasher);
    }
    for file in sketch.inputs().into_iter().skip(sketch.files.len()).chain(toolchain.files()) {
        fs::metadata(&file).ok().map(|facts| (&file, facts.modified().ok(), facts.len())).hash(&mut hasher);
    }
    Ok(hasher.finish())
}

fn folder() -> Option<PathBuf> {
    let named = |variable: &str| std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    let base = named("XDG_CACHE_HOME")
        .or_else(|| named("LOCALAPPDATA"))
        .or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Some(base?.join("breadbox"))
}

/// A cache that cannot be read or written only costs time, so its errors are dropped.
pub(super) fn get_or_build(key: u64, build: impl FnOnce() -> Result<Built>) -> Result<Built> {
    // Scenarios of one project start together, and should share one build.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(folder) = folder() else { return build() };
    let [elf, hex] = ["elf", "hex"].map(|extension| folder.join(format!("{key:016x}.{extension}")));
    if let (Ok(elf), Ok(hex)) = (files::read(&elf, MAX_FIRMWARE_BYTES), files::read(&hex, MAX_FIRMWARE_BYTES)) {
        return Ok(Built { elf, hex });
    }
    let built = build()?;
    let _ = files::write_atomically(&elf, &*built.elf).and_then(|()| files::write_atomically(&hex, &*built.hex));
    let mut kept = files::list(&folder).unwrap_or_default();
    kept.retain(|file| files::has_extension(file, &["elf", "hex"]));
    kept.sort_by_cached_key(|file| std::cmp::Reverse(fs::metadata(file).and_then(|facts| facts.modified()).ok()));
    kept.iter().skip(KEPT_FILES).for_each(|file| drop(fs::remove_file(file)));
    Ok(built)
}
