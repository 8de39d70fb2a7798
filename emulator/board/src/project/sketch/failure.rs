//! What to say when a sketch does not compile.

use std::path::{Path, PathBuf};

use super::Sketch;
use crate::diagnostic::Diagnostic;
use crate::files;

/// Of a compiler's output, only this many lines are shown.
const SHOWN_LINES: usize = 40;

pub(super) fn explain(sketch: &Sketch, log: &str) -> Diagnostic {
    let missing = log.lines().find_map(|line| line.split_once("fatal error: ")?.1.split_once(": No such file"));
    let (cause, help) = match missing {
        Some((header, _)) => missing_header(sketch, header),
        None if log.contains("region `") => ("the sketch is too big for the board's flash or RAM".into(), None),
        None => ("the sketch does not compile".into(), None),
    };
    let error = help.into_iter().fold(Diagnostic::in_file(&sketch.folder, cause), Diagnostic::help);
    error.note(log.trim().lines().take(SHOWN_LINES).collect::<Vec<_>>().join("\n"))
}

fn missing_header(sketch: &Sketch, header: &str) -> (String, Option<String>) {
    let is_it = |file: &PathBuf| file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(header));
    let (cause, help) = match sketch.inputs().into_iter().find(is_it) {
        Some(file) if !file.ends_with(header) => (
            format!("`{header}` is spelled {}", Path::new(file.file_name().unwrap_or_default()).display()),
            "correct the `#include`; unlike Windows, this system tells upper case from lower".into(),
        ),
        Some(file) if sketch.sources().any(|own| *own == file) => (
            format!("the compiler does not find {}", file.display()),
            "name it in quotes, not angle brackets, with its path from the file that includes it".into(),
        ),
        Some(file) => (
            format!("the compiler does not find {}", file.display()),
            "a library's headers belong in `libraries/NAME` or `libraries/NAME/src`, and no deeper".into(),
        ),
        None if sketch.folder.join(header).exists() => {
            (format!("`{header}` is in a folder that is not compiled"), "move that folder under `src`".into())
        }
        None => (format!("the sketch needs a library that has `{header}`"), library_advice(sketch)),
    };
    (cause, Some(help))
}

fn library_advice(sketch: &Sketch) -> String {
    let listed = files::read_source(&sketch.folder.join("libraries.txt"));
    let names: Vec<String> = listed
        .iter()
        .flat_map(|source| source.text.lines())
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|name| format!("{name:?}"))
        .collect();
    let names = if names.is_empty() { "\"its name\"".to_owned() } else { names.join(" ") };
    format!(
        "put the library's folder in {}, or run `arduino-cli lib install {names}` if you use that",
        files::resolve(&sketch.folder, "libraries").display()
    )
}
