//! Finding and reading a project's firmware.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use breadbox_avr::{Image, ImageError, Mcu, Setup};

use super::manifest::{MANIFEST, Manifest};
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result, Severity, Source};
use crate::files::{self, MAX_FIRMWARE_BYTES};
use crate::firmware::DebugInfo;
use crate::formats;
use crate::project::sketch::Sketch;

#[derive(Clone, Debug)]
pub(crate) struct Firmware {
    path: PathBuf,
    /// The text of a HEX file, for pointing at its lines.
    source: Option<Arc<Source>>,
    pub image: Image,
    pub debug_info: Arc<DebugInfo>,
    /// Why this may not be the firmware that the user means.
    pub warning: Option<Diagnostic>,
}

impl Firmware {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(path, &files::read(path, MAX_FIRMWARE_BYTES)?)
    }

    /// The contents tell the format, whatever the file is called.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let source = (!Image::is_elf(bytes)).then(|| formats::decode(path, bytes));
        let parsed = source.as_ref().map_or_else(|| Image::from_elf(bytes), |source| Image::from_hex(&source.text));
        let firmware =
            Self { path: path.to_owned(), source, image: Image::default(), debug_info: Arc::default(), warning: None };
        let image = parsed.map_err(|error| firmware.explain(error))?;
        Ok(Self { debug_info: Arc::new(DebugInfo::of(&image, bytes)), image, ..firmware })
    }

    pub fn of_sketch(sketch: &Sketch, board: &Board) -> Result<Self> {
        Self::decode(&sketch.folder.join(&sketch.name), &sketch.build(board)?.elf)
    }

    /// The file that `wokwi.toml` names, or else the folder's sketch, or else its only firmware file.
    pub fn of_folder(folder: &Path, board: &Board) -> Result<Self> {
        let manifest = Manifest::in_folder(folder)?;
        if manifest.as_ref().is_none_or(|manifest| !manifest.firmware.exists())
            && let Some(sketch) = Sketch::in_folder(folder)?
        {
            let unbuilt = |Manifest { place, .. }: Manifest| {
                place.warning("this file does not exist, so the sketch is compiled instead")
            };
            return Ok(Self { warning: manifest.map(unbuilt), ..Self::of_sketch(&sketch, board)? });
        }
        if let Some(manifest) = manifest {
            let firmware = Self::of_manifest(&manifest)?;
            return Ok(Self { warning: staleness(&manifest, folder).or(firmware.warning), ..firmware });
        }
        let mut found = files::list(folder)?;
        found.retain(|path| files::has_extension(path, &["hex", "elf"]));
        // A compiler leaves both forms of one program, and the ELF sorts first.
        found.dedup_by(|a, b| a.file_stem() == b.file_stem());
        match found.as_slice() {
            [only] => Self::read(only),
            others => {
                let count = if others.is_empty() { "no" } else { "more than one" };
                let cause = format!("the folder has no sketch, no {MANIFEST}, and {count} .hex or .elf file");
                Err(Diagnostic::in_file(folder, cause).help(format!(
                    "add a {MANIFEST} with the lines `[wokwi]`, `version = 1` and `firmware = 'path/to/firmware.hex'`"
                )))
            }
        }
    }

    /// `elf` only gives names and lines to a HEX file, so the firmware runs without it.
    fn of_manifest(Manifest { firmware, place, elf }: &Manifest) -> Result<Self> {
        let bytes = files::read(firmware, MAX_FIRMWARE_BYTES)
            .map_err(|error| place.blame(error).help("build the firmware first, or correct this path"))?;
        let mut own = Self::decode(firmware, &bytes)?;
        if let Some(path) = elf.as_ref().filter(|elf| own.source.is_some() && *elf != firmware && elf.exists()) {
            let Self { image, debug_info, .. } = Self::read(path)?;
            if own.image.learn_from(image) {
                own.debug_info = debug_info;
            } else {
                let cause = format!("{} holds another program than this file, so it is not used", path.display());
                own.warning = Some(place.warning(cause).help("build both again"));
            }
        }
        Ok(own)
    }

    /// The board's chip with this firmware in it.
    pub fn load(&self, board: &Board, hz: u64) -> Result<Mcu> {
        Mcu::new(Setup { chip: board.chip, fuses: board.fuses, hz }, &self.image).map_err(|error| {
            match self.image.device().and_then(Board::with_device).filter(|other| other.chip.name != board.chip.name) {
                Some(Board { name, type_name, .. }) => self
                    .explain(error)
                    .help(format!("run it with `--board {name}`, or in a diagram with a `{type_name}`")),
                None => self.explain(error),
            }
        })
    }

    /// Puts this into a chip that holds `application`, as its bootloader. It may give a warning.
    pub fn install(&self, mcu: &mut Mcu, board: &Board, application: &Firmware) -> Result<Option<Diagnostic>> {
        let checked = self.image.check_as_bootloader(board.chip, board.fuses, &application.image);
        let overhang = checked.map_err(|error| self.explain(error))?;
        mcu.install_bootloader(&self.image);
        let cause = format!("the bootloader is {overhang} bytes too long for the flash");
        let warning = Diagnostic::in_file(&self.path, cause).help("it runs here, but a real chip could not hold it");
        Ok((overhang > 0).then(|| warning.with_severity(Severity::Warning)))
    }

    fn explain(&self, error: ImageError) -> Diagnostic {
        let diagnostic = match (&self.source, error.line) {
            (Some(source), Some(line)) => source.line(line).error(error.cause),
            _ => Diagnostic::in_file(&self.path, error.cause),
        };
        diagnostic.help(error.help)
    }
}

/// A warning if the folder's sketch has been changed since the firmware was built.
fn staleness(manifest: &Manifest, folder: &Path) -> Option<Diagnostic> {
    // A checkout writes both at about the same time, in any order.
    const SLACK: Duration = Duration::from_secs(2);
    let modified = |file: &Path| file.metadata().and_then(|facts| facts.modified()).ok();
    let built = modified(&manifest.firmware)? + SLACK;
    let sketch = Sketch::in_folder(folder).ok()??;
    let newer = sketch.sources().find(|file| modified(file).is_some_and(|changed| changed > built))?;
    Some(
        manifest
            .place
            .warning(format!("{} is newer than this firmware", newer.display()))
            .help("run `breadbox build` to test the change"),
    )
}
