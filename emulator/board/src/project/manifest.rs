//! `wokwi.toml`.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Place, Result};
use crate::files;
use crate::formats::{self, parse_toml};

pub(super) const MANIFEST: &str = "wokwi.toml";
/// It is a few lines, and its parser needs many times its size.
const MAX_BYTES: u64 = 1 << 20;

pub(super) struct Manifest {
    pub firmware: PathBuf,
    /// Where `firmware` is written.
    pub place: Place,
    pub elf: Option<PathBuf>,
}

impl Manifest {
    /// The folder's manifest, if it has one.
    pub fn in_folder(folder: &Path) -> Result<Option<Self>> {
        let path = files::resolve(folder, MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let root = parse_toml(&formats::decode(&path, &files::read(&path, MAX_BYTES)?))?;
        let section = root
            .fields()?
            .get("wokwi")
            .ok_or_else(|| Diagnostic::in_file(&path, "the `[wokwi]` section is missing"))?
            .fields()?;
        crate::formats::check_version(section, MANIFEST)?;
        let firmware = section.require("firmware")?;
        Ok(Some(Self {
            firmware: files::resolve_at(&firmware.place, firmware.text()?),
            place: firmware.place.clone(),
            elf: section.read("elf", |elf| Ok(files::resolve_at(&elf.place, elf.text()?)))?,
        }))
    }
}
