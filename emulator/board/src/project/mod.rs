//! A project: firmware, and the diagram that it runs in.

mod build;
mod firmware;
mod manifest;
mod paths;
mod sketch;
mod wiring;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use build::build;
use firmware::Firmware;
pub(crate) use paths::{DIAGRAM, inputs};
use paths::{is_sketch, root, sketch_at};
pub use wiring::Wiring;

use crate::diagnostic::Result;
use crate::diagram::{Assembly, Diagram};
use crate::files;
use crate::formats;
use crate::simulation::Simulation;
use sketch::Sketch;

/// Firmware and a diagram, read and ready to be started any number of times.
#[derive(Clone, Debug)]
pub struct Project {
    name: String,
    /// How it was opened, for the scenarios that are written about it.
    path: PathBuf,
    wiring: Wiring,
    firmware: Firmware,
    bootloader: Option<(PathBuf, Firmware)>,
    diagram: Diagram,
    traced: bool,
}

impl Project {
    /// Opens a Wokwi project folder, an `.ino` sketch, or a `.hex` or `.elf` file on a bare Uno.
    ///
    /// A sketch is compiled, as is a folder whose firmware is only there as source.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Wiring::Own)
    }

    /// Opens a project as [`open`](Self::open) does, and wires it as `wiring` says.
    pub fn open_with(path: impl AsRef<Path>, wiring: &Wiring) -> Result<Self> {
        let path = root(path.as_ref());
        let diagram = wiring.read(path)?;
        let firmware = match path {
            _ if path.is_dir() => Firmware::of_folder(path, diagram.board()?),
            _ if is_sketch(path) => Firmware::of_sketch(&Sketch::of_file(path)?, diagram.board()?),
            _ => Firmware::read(path),
        }?;
        let name = files::full(path).file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            name,
            path: path.to_owned(),
            wiring: wiring.clone(),
            firmware,
            bootloader: None,
            diagram,
            traced: false,
        })
    }

    /// A project from the contents of a `.hex` or `.elf` file and of a `diagram.json`.
    pub fn from_contents(name: &str, firmware: &[u8], diagram: &str) -> Result<Self> {
        Ok(Self {
            name: name.to_owned(),
            path: name.into(),
            wiring: Wiring::Own,
            firmware: Firmware::decode(Path::new(name), firmware)?,
            bootloader: None,
            diagram: Diagram::parse(&formats::decode(&Path::new(name).join(DIAGRAM), diagram.as_bytes()))?,
            traced: false,
        })
    }

    /// Adds a bootloader from a `.hex` or `.elf` file. Every reset then starts in it.
    pub fn with_bootloader(self, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { bootloader: Some((path.as_ref().to_owned(), Firmware::read(path.as_ref())?)), ..self })
    }

    /// Has its simulations keep every level of every net until [`Simulation::take_samples`] is called.
    pub fn traced(self) -> Self {
        Self { traced: true, ..self }
    }

    /// The files that it is made from, and those that would be used if they were there.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let diagram = if let Wiring::Diagram(file) = &self.wiring { Some(file) } else { None };
        inputs(&self.path)
            .into_iter()
            .chain(diagram.into_iter().chain(self.bootloader.iter().map(|(file, _)| file)).cloned())
            .collect()
    }

    /// Reads its files again. With `from_source`, a folder's sketch is compiled even if `wokwi.toml` names firmware.
    pub fn reopen(&self, from_source: bool) -> Result<Self> {
        let mut project = Self { traced: self.traced, ..Self::open_with(&self.path, &self.wiring)? };
        if let Some(sketch) = from_source.then(|| sketch_at(&self.path)).transpose()?.flatten() {
            project.firmware = Firmware::of_sketch(&sketch, project.diagram.board()?)?;
        }
        self.bootloader.iter().try_fold(project, |project, (file, _)| project.with_bootloader(file))
    }

    /// The path that the project was opened from.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn wiring(&self) -> &Wiring {
        &self.wiring
    }

    pub(crate) fn bootloader_path(&self) -> Option<&Path> {
        self.bootloader.as_ref().map(|(file, _)| file.as_path())
    }

    /// The name of its folder or file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Builds the circuit and powers it on. All randomness comes from `seed`, so equal seeds give equal runs.
    pub fn start(&self, seed: u64) -> Result<Simulation> {
        let mut assembly = Assembly::of(&self.diagram, seed, self.traced)?;
        let board = assembly.layout.board;
        assembly.warnings.extend(self.firmware.warning.clone());
        let mut mcu = self.firmware.load(board, assembly.layout.timebase.hz)?;
        if let Some((_, bootloader)) = &self.bootloader {
            assembly.warnings.extend(bootloader.install(&mut mcu, board, &self.firmware)?);
        }
        Ok(Simulation::new(mcu, assembly, Arc::clone(&self.firmware.debug_info), self.firmware.image.flash_use(), seed))
    }
}
