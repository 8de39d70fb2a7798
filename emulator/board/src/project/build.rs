//! Compiling a sketch, and writing its firmware where its project expects it.

use std::path::{Path, PathBuf};

use super::Wiring;
use super::manifest::{MANIFEST, Manifest};
use super::paths::{DIAGRAM, project_path, sketch_at};
use super::sketch::Sketch;
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;

/// Compiles a sketch, or the sketch of a project folder, for the board that `wiring` gives, and returns the paths of
/// the files that it wrote.
///
/// With [`Wiring::Own`] those are the files that `wokwi.toml` names. With other wiring, or with no `wokwi.toml`, they
/// are `build/NAME.hex` and `build/NAME.elf`.
pub fn build(path: impl AsRef<Path>, wiring: &Wiring) -> Result<Vec<PathBuf>> {
    let path = project_path(path.as_ref());
    path.metadata().map_err(|error| Diagnostic::io("read", path, &error))?;
    let Some(sketch) = sketch_at(path)? else {
        let help = "a sketch is an .ino file with `setup` and `loop`";
        return Err(Diagnostic::in_file(path, "there is no sketch here").help(help));
    };
    let has_diagram = *wiring != Wiring::Own || files::resolve(&sketch.folder, DIAGRAM).exists();
    let board = if has_diagram { wiring.read(path)?.board()? } else { Board::DEFAULT };
    let binaries = sketch.build(board)?;

    let outputs = output_paths(&sketch, wiring)?;
    for file in &outputs {
        let contents = if files::has_extension(file, &["hex"]) { &binaries.hex } else { &binaries.elf };
        files::write_atomically(file, contents.as_slice())?;
    }
    Ok(outputs)
}

/// The `.hex` and `.elf` files that [`build`] writes.
fn output_paths(sketch: &Sketch, wiring: &Wiring) -> Result<Vec<PathBuf>> {
    let mut outputs = match Manifest::in_folder(&sketch.folder)? {
        Some(manifest) if *wiring == Wiring::Own => manifest.named_files(),
        _ => vec![
            files::resolve(&sketch.folder, &format!("build/{}.hex", sketch.name)),
            files::resolve(&sketch.folder, &format!("build/{}.elf", sketch.name)),
        ],
    };
    outputs.dedup();
    // A mistake in wokwi.toml must not get a source file overwritten.
    if let Some(wrong) = outputs.iter().find(|file| !files::has_extension(file, &["hex", "elf"])) {
        let cause = format!("{} is not the name of a .hex or .elf file", wrong.display());
        return Err(Diagnostic::in_file(&sketch.folder.join(MANIFEST), cause));
    }
    Ok(outputs)
}
