//! What the path of a project stands for: a folder, a sketch or a firmware file.

use std::path::{Path, PathBuf};

use super::manifest::{MANIFEST, Manifest};
use super::sketch::{Sketch, is_sketch};
use crate::diagnostic::Result;
use crate::files;

pub(crate) const DIAGRAM: &str = "diagram.json";

/// The project that a path stands for. The path of a manifest or a diagram stands for its folder.
pub(super) fn project_path(path: &Path) -> &Path {
    let is_project_file = path.ends_with(MANIFEST) || path.ends_with(DIAGRAM);
    if is_project_file && path.is_file() { files::folder_of(path) } else { path }
}

/// The sketch of the project at `path`, if it has one.
pub(super) fn sketch_at(path: &Path) -> Result<Option<Sketch>> {
    if path.is_dir() {
        Sketch::in_folder(path)
    } else if is_sketch(path) {
        Sketch::of_file(path).map(Some)
    } else {
        Ok(None)
    }
}

/// The files that the project at `path` is or could be made from.
pub(crate) fn inputs(path: &Path) -> Vec<PathBuf> {
    let path = project_path(path);
    let mut inputs = match files::list(path) {
        Ok(entries) => entries,
        Err(_) => vec![path.to_owned(), files::resolve(files::folder_of(path), DIAGRAM)],
    };
    inputs.retain(|file| file == path || files::has_extension(file, &["json", "toml", "hex", "elf"]));
    if let Ok(Some(manifest)) = Manifest::in_folder(path) {
        if let Some(elf) = manifest.elf {
            inputs.push(elf);
        }
        inputs.push(manifest.firmware);
    }
    if let Ok(Some(sketch)) = sketch_at(path) {
        inputs.extend(sketch.inputs());
    }
    inputs
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn a_diagram_in_another_case_is_among_a_sketchs_inputs() {
        let folder = tempfile::tempdir().unwrap();
        let sketch = folder.path().join("blink.ino");
        let diagram = folder.path().join("Diagram.json");
        fs::write(&sketch, "").unwrap();
        fs::write(&diagram, "").unwrap();
        assert!(super::inputs(&sketch).contains(&diagram));
    }
}
