//! What to say when a sketch does not compile.

use std::path::PathBuf;

use super::Sketch;
use crate::diagnostic::Diagnostic;
use crate::files;

/// At most this many lines of a compiler's log are shown.
const SHOWN_LINES: usize = 40;

/// The error for a failed build: the likely cause, and the start of the compiler's log.
pub(super) fn explain(sketch: &Sketch, log: &str) -> Diagnostic {
    let error = if let Some(header) = log.lines().find_map(missing_header) {
        explain_missing_header(sketch, header)
    } else if log.contains("region `") {
        // The linker names the region of memory that overflowed.
        Diagnostic::in_file(&sketch.folder, "the sketch is too big for the board's flash or RAM")
    } else {
        Diagnostic::in_file(&sketch.folder, "the sketch does not compile")
    };
    let shown: Vec<&str> = log.trim().lines().take(SHOWN_LINES).collect();
    error.note(shown.join("\n"))
}

/// The header that a line of GCC's log says it cannot find.
fn missing_header(line: &str) -> Option<&str> {
    let (_, message) = line.split_once("fatal error: ")?;
    let (header, _) = message.split_once(": No such file")?;
    Some(header)
}

/// The error for a header that the compiler did not find, with advice that depends on where the header really is.
fn explain_missing_header(sketch: &Sketch, header: &str) -> Diagnostic {
    let error = |cause: String| Diagnostic::in_file(&sketch.folder, cause);
    let has_that_name = |file: &PathBuf| file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(header));
    let Some(file) = sketch.inputs().into_iter().find(has_that_name) else {
        if sketch.folder.join(header).exists() {
            let cause = format!("`{header}` is in a folder that is not compiled");
            return error(cause).help("move that folder under `src`");
        }
        let cause = format!("the sketch needs a library that has `{header}`");
        return error(cause).help(library_advice(sketch));
    };
    if !file.ends_with(header) {
        let spelling = file.file_name().unwrap_or_default();
        let cause = format!("`{header}` is spelled {}", spelling.display());
        return error(cause).help("correct the `#include`; unlike Windows, this system tells upper case from lower");
    }
    let help = if sketch.sources().any(|source| *source == file) {
        "name it in quotes, not angle brackets, with its path from the file that includes it"
    } else {
        "a library's headers belong in `libraries/NAME` or `libraries/NAME/src`, and no deeper"
    };
    error(format!("the compiler does not find {}", file.display())).help(help)
}

/// How to install a missing library.
fn library_advice(sketch: &Sketch) -> String {
    let listed = listed_libraries(sketch);
    let names = if listed.is_empty() { "\"its name\"".to_owned() } else { listed.join(" ") };
    let folder = files::resolve(&sketch.folder, "libraries");
    format!(
        "put the library's folder in {}, or run `arduino-cli lib install {names}` if you use that",
        folder.display()
    )
}

/// The libraries that the project lists in Wokwi's `libraries.txt`, each in quotes.
fn listed_libraries(sketch: &Sketch) -> Vec<String> {
    let Ok(source) = files::read_source(&sketch.folder.join("libraries.txt")) else { return Vec::new() };
    let lines = source.text.lines().map(str::trim);
    let names = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    names.map(|name| format!("{name:?}")).collect()
}
