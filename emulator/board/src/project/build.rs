//! Writing a sketch's firmware where its project wants it.

use std::path::{Path, PathBuf};

use super::Wiring;
use super::manifest::{MANIFEST, Manifest};
use super::paths::{DIAGRAM, root, sketch_at};
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;

/// Compiles a sketch, or the sketch of a project folder, for the board that `wiring` gives.
///
/// It writes the files that `wokwi.toml` names, or else `build/NAME.hex` and `build/NAME.elf`, and gives their paths.
pub fn build(path: impl AsRef<Path>, wiring: &Wiring) -> Result<Vec<PathBuf>> {
    let path = root(path.as_ref());
    path.metadata().map_err(|error| Diagnostic::io("read", path, &error))?;
    let missing = || {
        Diagnostic::in_file(path, "there is no sketch here").help("a sketch is an .ino file with `setup` and `loop`")
    };
    let sketch = sketch_at(path)?.ok_or_else(missing)?;
    let has_diagram = *wiring != Wiring::Own || files::resolve(&sketch.folder, DIAGRAM).exists();
    let built = sketch.build(if has_diagram { wiring.read(path)?.board()? } else { Board::DEFAULT })?;
    let mut outputs: Vec<PathBuf> = match Manifest::in_folder(&sketch.folder)?.filter(|_| *wiring == Wiring::Own) {
        Some(manifest) => [manifest.firmware].into_iter().chain(manifest.elf).collect(),
        None => ["hex", "elf"]
            .map(|extension| files::resolve(&sketch.folder, &format!("build/{}.{extension}", sketch.name)))
            .into(),
    };
    outputs.dedup();
    // A slip in wokwi.toml must not get a source file overwritten.
    if let Some(odd) = outputs.iter().find(|file| !files::has_extension(file, &["hex", "elf"])) {
        return Err(Diagnostic::in_file(
            &sketch.folder.join(MANIFEST),
            format!("{} is not the name of a .hex or .elf file", odd.display()),
        ));
    }
    for file in &outputs {
        files::write_atomically(file, if files::has_extension(file, &["hex"]) { &*built.hex } else { &*built.elf })?;
    }
    Ok(outputs)
}
