//! The text of a file, and places in it.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Diagnostic, Severity};

#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// With `\n` for every kind of line end.
    pub text: String,
}

impl Source {
    pub fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        Place { source: Arc::clone(self), span }
    }

    /// A whole line, counted from 1.
    pub fn line(self: &Arc<Self>, number: usize) -> Place {
        let start = self.text.split_inclusive('\n').take(number.saturating_sub(1)).map(str::len).sum();
        self.place(start..self.text.len())
    }
}

/// A range of bytes in a file.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && self.source.path == other.source.path
    }
}

impl Eq for Place {}

impl Place {
    pub fn text(&self) -> &str {
        self.source.text.get(self.span.clone()).unwrap_or_default()
    }

    /// Makes a diagnostic be about this place.
    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.clone())
    }

    pub fn error(&self, cause: impl Into<String>) -> Diagnostic {
        self.blame(Diagnostic::new(Severity::BadInput, cause))
    }

    /// An error of a parser. Text pasted from a web page often has a fault that the parser cannot name.
    pub fn syntax_error(&self, format: &str, cause: &str) -> Diagnostic {
        let error = self.error(format!("this is not valid {format}: {cause}"));
        match &self.source.text {
            text if text.trim_start().starts_with("```") => error.help("remove the ``` lines around the text"),
            text if text.contains('\u{a0}') => error.help("the file has no-break spaces; replace them with plain ones"),
            text if text.contains(['“', '”']) => {
                error.help("the file has curly quotes; replace them with straight ones")
            }
            _ if cause.contains("mapping values") => {
                error.help("check the indentation, and put quotes around text that has a `:`")
            }
            _ => error,
        }
    }

    pub fn warning(&self, cause: impl Into<String>) -> Diagnostic {
        self.blame(Diagnostic::new(Severity::Warning, cause))
    }
}
