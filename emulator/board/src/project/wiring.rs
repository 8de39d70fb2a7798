//! Choosing a project's diagram.

use std::path::{Path, PathBuf};

use super::manifest::MANIFEST;
use super::paths::{DIAGRAM, sketch_at};
use super::sketch::is_sketch;
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::diagram::Diagram;
use crate::files;

/// What the firmware is wired to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wiring {
    /// The `diagram.json` in a project folder or beside a sketch. A lone firmware file gets a bare Uno.
    #[default]
    Own,
    /// The diagram in this file.
    Diagram(PathBuf),
    /// The board with this short name, such as `nano`, and no parts.
    Bare(String),
}

impl Wiring {
    /// Reads the diagram for the project at `path`.
    pub(super) fn read(&self, path: &Path) -> Result<Diagram> {
        match self {
            Wiring::Own if path.is_dir() || is_sketch(path) => own_diagram(path),
            Wiring::Own => Diagram::bare(Board::DEFAULT),
            Wiring::Diagram(file) => Diagram::parse(&files::read_source(file)?),
            Wiring::Bare(name) => Diagram::bare(Board::named(name)?),
        }
    }
}

/// Reads the diagram in a project folder or beside a sketch. A project that is only a sketch gets a bare board.
fn own_diagram(path: &Path) -> Result<Diagram> {
    let folder = if path.is_dir() { path } else { files::folder_of(path) };
    let diagram = files::resolve(folder, DIAGRAM);
    if diagram.exists() {
        return Diagram::parse(&files::read_source(&diagram)?);
    }
    let misnamed = files::resolve(folder, "diagram.json.txt");
    if misnamed.exists() {
        let cause = "an editor has added `.txt` to the diagram's name";
        return Err(Diagnostic::in_file(&misnamed, cause).help(format!("rename it to {DIAGRAM}")));
    }
    let has_manifest = files::resolve(folder, MANIFEST).exists();
    if !path.is_dir() || (!has_manifest && sketch_at(path)?.is_some()) {
        return Diagram::bare(Board::DEFAULT);
    }
    let cause = format!("cannot read {}: no such file", diagram.display());
    let help = format!("a project folder holds a {DIAGRAM}; `--board uno` runs without one");
    Err(Diagnostic::new(Severity::BadInput, cause).help(help))
}
