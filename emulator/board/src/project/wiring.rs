//! Choosing a project's diagram.

use std::path::{Path, PathBuf};

use super::manifest::MANIFEST;
use super::paths::{DIAGRAM, is_sketch, sketch_at};
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::diagram::Diagram;
use crate::files;

/// What the firmware is wired to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wiring {
    /// The `diagram.json` in a project folder or beside a sketch. For a lone file, a bare Uno.
    #[default]
    Own,
    /// This diagram.
    Diagram(PathBuf),
    /// The board with this short name, such as `nano`, and no parts.
    Bare(String),
}

impl Wiring {
    /// The diagram for the project at `path`.
    pub(super) fn read(&self, path: &Path) -> Result<Diagram> {
        match self {
            Wiring::Own if path.is_dir() || is_sketch(path) => own_diagram(path),
            Wiring::Own => Diagram::bare(Board::DEFAULT),
            Wiring::Diagram(file) => Diagram::parse(&files::read_source(file)?),
            Wiring::Bare(name) => Diagram::bare(Board::named(name)?),
        }
    }
}

/// Of a folder or a sketch. One that is only a sketch gets a bare board.
fn own_diagram(path: &Path) -> Result<Diagram> {
    let folder = if path.is_dir() { path } else { files::folder_of(path) };
    let diagram = files::resolve(folder, DIAGRAM);
    if diagram.exists() {
        return Diagram::parse(&files::read_source(&diagram)?);
    }
    let [manifest, misnamed] = [MANIFEST, "diagram.json.txt"].map(|name| files::resolve(folder, name));
    if misnamed.exists() {
        return Err(Diagnostic::in_file(&misnamed, "an editor has added `.txt` to the diagram's name")
            .help(format!("rename it to {DIAGRAM}")));
    }
    if !path.is_dir() || (!manifest.exists() && sketch_at(path)?.is_some()) {
        return Diagram::bare(Board::DEFAULT);
    }
    Err(Diagnostic::new(Severity::BadInput, format!("cannot read {}: no such file", diagram.display()))
        .help(format!("a project folder holds a {DIAGRAM}; `--board uno` runs without one")))
}
