//! Finding and reading a project's firmware.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use breadbox_avr::{Image, ImageError, Mcu, McuConfig};

use super::manifest::{MANIFEST, Manifest};
use super::sketch::Sketch;
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result, Severity, Source};
use crate::files::{self, MAX_FIRMWARE_BYTES};
use crate::firmware::DebugInfo;
use crate::formats;

/// A sketch may be this much newer than its firmware with no warning. A checkout writes both at about the same time,
/// in any order.
const STALENESS_TOLERANCE: Duration = Duration::from_secs(2);

/// A program that has been read from a HEX or ELF file, or compiled from a sketch.
#[derive(Clone, Debug)]
pub(super) struct Firmware {
    /// The file that errors name.
    pub path: PathBuf,
    /// The text of the file if it is HEX, so that errors can point at its lines.
    hex_text: Option<Arc<Source>>,
    pub image: Image,
    pub debug_info: Arc<DebugInfo>,
    /// Why this may not be the firmware that the user means.
    pub warning: Option<Diagnostic>,
}

impl Firmware {
    /// Reads a HEX or ELF file.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, MAX_FIRMWARE_BYTES)?;
        Self::decode(path, &bytes)
    }

    /// Decodes the contents of a HEX or ELF file. The contents tell the format, whatever the file is called.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let hex_text = if Image::is_elf(bytes) { None } else { Some(formats::decode(path, bytes)) };
        let parsed = match &hex_text {
            Some(source) => Image::from_hex(&source.text),
            None => Image::from_elf(bytes),
        };
        let image = parsed.map_err(|error| image_diagnostic(error, path, hex_text.as_ref()))?;
        let debug_info = Arc::new(DebugInfo::of(&image, bytes));
        Ok(Self { path: path.to_owned(), hex_text, image, debug_info, warning: None })
    }

    /// Compiles a sketch for a board.
    pub fn of_sketch(sketch: &Sketch, board: &Board) -> Result<Self> {
        let binaries = sketch.build(board)?;
        Self::decode(&sketch.folder.join(&sketch.name), &binaries.elf)
    }

    /// A project folder's firmware: the file that `wokwi.toml` names, or else its sketch, or else its only
    /// firmware file.
    pub fn of_folder(folder: &Path, board: &Board) -> Result<Self> {
        let Some(manifest) = Manifest::in_folder(folder)? else {
            return match Sketch::in_folder(folder)? {
                Some(sketch) => Self::of_sketch(&sketch, board),
                None => Self::read(&only_firmware_file(folder)?),
            };
        };
        if !manifest.firmware.exists()
            && let Some(sketch) = Sketch::in_folder(folder)?
        {
            let mut firmware = Self::of_sketch(&sketch, board)?;
            let cause = "this file does not exist, so the sketch is compiled instead";
            firmware.warning = Some(manifest.firmware_place.warning(cause));
            return Ok(firmware);
        }
        let mut firmware = Self::of_manifest(&manifest)?;
        if let Some(warning) = staleness_warning(&manifest, folder) {
            firmware.warning = Some(warning);
        }
        Ok(firmware)
    }

    /// Reads the firmware that a manifest names. The manifest's `elf` only adds debug information to a HEX file, so it
    /// may be missing.
    fn of_manifest(manifest: &Manifest) -> Result<Self> {
        let place = &manifest.firmware_place;
        let bytes = files::read(&manifest.firmware, MAX_FIRMWARE_BYTES)
            .map_err(|error| place.blame(error).help("build the firmware first, or correct this path"))?;
        let mut firmware = Self::decode(&manifest.firmware, &bytes)?;
        if firmware.hex_text.is_some()
            && let Some(elf_path) = &manifest.elf
            && *elf_path != manifest.firmware
            && elf_path.exists()
        {
            let elf = Self::read(elf_path)?;
            let is_same_program = firmware.image.adopt_symbols(elf.image);
            if is_same_program {
                firmware.debug_info = elf.debug_info;
            } else {
                let cause = format!("{} holds another program than this file, so it is not used", elf_path.display());
                firmware.warning = Some(place.warning(cause).help("build both again"));
            }
        }
        Ok(firmware)
    }

    /// Makes the board's chip, clocked at `hz`, with this firmware in it.
    pub fn load(&self, board: &Board, hz: u64) -> Result<Mcu> {
        let setup = McuConfig { chip: board.chip, fuses: board.fuses, hz };
        Mcu::new(setup, &self.image).map_err(|error| self.load_error(error, board))
    }

    /// The error for firmware that does not fit `board`. It names another board if the firmware was built for one.
    fn load_error(&self, error: ImageError, board: &Board) -> Diagnostic {
        let diagnostic = image_diagnostic(error, &self.path, self.hex_text.as_ref());
        match self.image.device().and_then(Board::with_device) {
            Some(Board { name, type_name, chip, .. }) if chip.name != board.chip.name => {
                diagnostic.help(format!("run it with `--board {name}`, or in a diagram with a `{type_name}`"))
            }
            _ => diagnostic,
        }
    }

    /// Installs this firmware as the bootloader of a chip that holds `application`. It returns a warning if the
    /// bootloader is too long for a real chip.
    pub fn install_as_bootloader(
        &self,
        mcu: &mut Mcu,
        board: &Board,
        application: &Firmware,
    ) -> Result<Option<Diagnostic>> {
        let checked = self.image.check_as_bootloader(board.chip, board.fuses, &application.image);
        let excess_bytes = checked.map_err(|error| image_diagnostic(error, &self.path, self.hex_text.as_ref()))?;
        mcu.install_bootloader(&self.image);
        if excess_bytes == 0 {
            return Ok(None);
        }
        let cause = format!("the bootloader is {excess_bytes} bytes too long for the flash");
        let warning = Diagnostic::in_file(&self.path, cause).with_severity(Severity::Warning);
        Ok(Some(warning.help("it runs here, but a real chip could not hold it")))
    }
}

/// The diagnostic for an error in a firmware file. In a HEX file it points at the line, if the error has one.
fn image_diagnostic(error: ImageError, path: &Path, hex_text: Option<&Arc<Source>>) -> Diagnostic {
    if let Some(source) = hex_text
        && let Some(line) = error.line
    {
        return source.line(line).error(error.cause).help(error.help);
    }
    Diagnostic::in_file(path, error.cause).help(error.help)
}

/// The one `.hex` or `.elf` file of a folder that has no sketch and no manifest.
fn only_firmware_file(folder: &Path) -> Result<PathBuf> {
    let mut found = files::list(folder)?;
    found.retain(|path| files::has_extension(path, &["hex", "elf"]));
    // A compiler leaves both forms of one program, and the ELF sorts first.
    found.dedup_by(|a, b| a.file_stem() == b.file_stem());
    let count = match found.as_slice() {
        [only] => return Ok(only.clone()),
        [] => "no",
        _ => "more than one",
    };
    let cause = format!("the folder has no sketch, no {MANIFEST}, and {count} .hex or .elf file");
    let help =
        format!("add a {MANIFEST} with the lines `[wokwi]`, `version = 1` and `firmware = 'path/to/firmware.hex'`");
    Err(Diagnostic::in_file(folder, cause).help(help))
}

/// A warning if the folder's sketch has been changed since the manifest's firmware was built.
fn staleness_warning(manifest: &Manifest, folder: &Path) -> Option<Diagnostic> {
    let deadline = files::modification_time(&manifest.firmware)? + STALENESS_TOLERANCE;
    let Ok(Some(sketch)) = Sketch::in_folder(folder) else { return None };
    let newer = sketch.sources().find(|file| files::modification_time(file).is_some_and(|time| time > deadline))?;
    let cause = format!("{} is newer than this firmware", newer.display());
    Some(manifest.firmware_place.warning(cause).help("run `breadbox build` to test the change"))
}
