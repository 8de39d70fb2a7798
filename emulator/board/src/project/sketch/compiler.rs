//! Running a compiler, and reading what it made. Paths reach a compiler as arguments, never through a shell.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, MAX_FIRMWARE_BYTES};

/// The contents of the two files that a compiler makes.
#[derive(Clone, Debug)]
pub(crate) struct Binaries {
    pub elf: Vec<u8>,
    pub hex: Vec<u8>,
}

impl Binaries {
    /// Reads the files `STEM.elf` and `STEM.hex`.
    pub(super) fn read(stem: &Path) -> Result<Self> {
        let elf = files::read(&stem.with_added_extension("elf"), MAX_FIRMWARE_BYTES)?;
        let hex = files::read(&stem.with_added_extension("hex"), MAX_FIRMWARE_BYTES)?;
        Ok(Self { elf, hex })
    }

    /// Writes the files `STEM.elf` and `STEM.hex`.
    pub(super) fn write(&self, stem: &Path) -> Result<()> {
        files::write_atomically(&stem.with_added_extension("elf"), self.elf.as_slice())?;
        files::write_atomically(&stem.with_added_extension("hex"), self.hex.as_slice())
    }
}

/// How a run of a compiler ended.
pub(super) enum CompilerOutcome {
    Succeeded,
    Failed { log: String },
}

/// Runs a compiler to its end. It is an error only if the compiler cannot be started.
pub(super) fn run(command: &mut Command) -> Result<CompilerOutcome> {
    command.stdin(Stdio::null());
    let output = command.output().map_err(|error| Diagnostic::io("run", command.get_program().as_ref(), &error))?;
    if output.status.success() {
        return Ok(CompilerOutcome::Succeeded);
    }
    let log = if output.stderr.is_empty() { output.stdout } else { output.stderr };
    Ok(CompilerOutcome::Failed { log: String::from_utf8_lossy(&log).into_owned() })
}
