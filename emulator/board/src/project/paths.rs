//! What the path of a project stands for.

use std::path::{Path, PathBuf};

use super::manifest::{MANIFEST, Manifest};
use crate::diagnostic::Result;
use crate::files;
use crate::project::sketch::Sketch;

pub(crate) const DIAGRAM: &str = "diagram.json";

pub(super) fn is_sketch(path: &Path) -> bool {
    files::has_extension(path, &["ino", "pde"])
}

/// Naming one of a project's own files means the project.
pub(super) fn root(path: &Path) -> &Path {
    if path.is_file() && (path.ends_with(MANIFEST) || path.ends_with(DIAGRAM)) { files::folder_of(path) } else { path }
}

pub(super) fn sketch_at(path: &Path) -> Result<Option<Sketch>> {
    match path {
        _ if path.is_dir() => Sketch::in_folder(path),
        _ if is_sketch(path) => Sketch::of_file(path).map(Some),
        _ => Ok(None),
    }
}

/// The files that the project at `path` is or could be made from.
pub(crate) fn inputs(path: &Path) -> Vec<PathBuf> {
    let path = root(path);
    let mut inputs =
        files::list(path).unwrap_or_else(|_| vec![path.to_owned(), files::resolve(files::folder_of(path), DIAGRAM)]);
    inputs.retain(|file| files::has_extension(file, &["json", "toml", "hex", "elf"]) || file == path);
    inputs.extend(
        Manifest::in_folder(path)
            .ok()
            .flatten()
            .into_iter()
            .flat_map(|manifest| manifest.elf.into_iter().chain([manifest.firmware])),
    );
    inputs.extend(sketch_at(path).ok().flatten().iter().flat_map(Sketch::inputs));
    inputs
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_diagram_in_another_case_is_among_a_sketchs_inputs() {
        let folder = tempfile::tempdir().unwrap();
        let [sketch, diagram] = ["blink.ino", "Diagram.json"].map(|name| folder.path().join(name));
        [&sketch, &diagram].iter().for_each(|file| std::fs::write(file, "").unwrap());
        assert!(super::inputs(&sketch).contains(&diagram));
    }
}
