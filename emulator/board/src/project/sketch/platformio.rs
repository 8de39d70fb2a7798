//! Compiling with PlatformIO, which builds in the project's own folder.

use std::path::Path;
use std::process::Command;

use super::compiler::{self, Binaries, CompilerOutcome};
use super::{PLATFORMIO_INI, Sketch, failure};
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;

/// Compiles a PlatformIO project with `program`.
pub(super) fn compile(program: &Path, sketch: &Sketch, board: &Board) -> Result<Binaries> {
    let environment = choose_environment(&sketch.folder.join(PLATFORMIO_INI), board)?;
    let mut command = Command::new(program);
    command.args(["run", "--environment", &environment]);
    command.current_dir(&sketch.folder);
    if let CompilerOutcome::Failed { log } = compiler::run(&mut command)? {
        return Err(failure::explain(sketch, &log));
    }
    let output_folder = sketch.folder.join(".pio/build").join(environment);
    Binaries::read(&output_folder.join("firmware"))
}

/// The name of the first environment in `platformio.ini` that is for `board`, or else of the first of all.
fn choose_environment(ini: &Path, board: &Board) -> Result<String> {
    let source = files::read_source(ini)?;
    let mut first = None;
    for section in source.text.split("[env:").skip(1) {
        let Some((name, body)) = section.split_once(']') else { continue };
        if body.lines().any(|line| selects_board(line, board)) {
            return Ok(name.trim().to_owned());
        }
        if first.is_none() {
            first = Some(name.trim().to_owned());
        }
    }
    first.ok_or_else(|| Diagnostic::in_file(ini, "the file has no `[env:…]` section"))
}

/// Whether a line sets `board` to a name that has the board's short name in it, as `megaatmega2560` has `mega`.
fn selects_board(line: &str, board: &Board) -> bool {
    let Some((key, value)) = line.split_once('=') else { return false };
    key.trim() == "board" && value.contains(board.name)
}
