//! The text of a file, and places in it.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Diagnostic, Severity};

/// A text file that has been read, kept so that diagnostics can quote it.
#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// The decoded text, with `\n` for every kind of line end.
    pub text: String,
}

impl Source {
    /// The place of a range of bytes of the text.
    pub fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        Place { source: Arc::clone(self), span }
    }

    /// The place from the start of a line onwards, which a diagnostic shows as that line. The first line is 1.
    pub fn line(self: &Arc<Self>, number: usize) -> Place {
        let earlier_lines = self.text.split_inclusive('\n').take(number.saturating_sub(1));
        let start = earlier_lines.map(str::len).sum();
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
    /// The text at this place, as the file spells it.
    pub fn text(&self) -> &str {
        self.source.text.get(self.span.clone()).unwrap_or_default()
    }

    /// Points a diagnostic at this place.
    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.clone())
    }

    /// A [`Severity::BadInput`] error at this place.
    pub fn error(&self, cause: impl Into<String>) -> Diagnostic {
        self.blame(Diagnostic::new(Severity::BadInput, cause))
    }

    /// A warning at this place.
    pub fn warning(&self, cause: impl Into<String>) -> Diagnostic {
        self.blame(Diagnostic::new(Severity::Warning, cause))
    }

    /// A parser's error at this place, with advice for what the parser cannot name, such as the marks that come with
    /// text pasted from a web page.
    pub fn syntax_error(&self, format: &str, parser_message: &str) -> Diagnostic {
        let error = self.error(format!("this is not valid {format}: {parser_message}"));
        let text = &self.source.text;
        if text.trim_start().starts_with("```") {
            error.help("remove the ``` lines around the text")
        } else if text.contains('\u{a0}') {
            error.help("the file has no-break spaces; replace them with plain ones")
        } else if text.contains(['“', '”']) {
            error.help("the file has curly quotes; replace them with straight ones")
        } else if parser_message.contains("mapping values") {
            // The YAML parser tells its errors apart only by their text.
            error.help("check the indentation, and put quotes around text that has a `:`")
        } else {
            error
        }
    }
}
