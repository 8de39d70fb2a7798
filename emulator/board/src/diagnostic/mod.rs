//! Errors and warnings for people: the cause, the place and the fix.

mod failure;
mod hazard;
mod source;

use std::fmt;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

pub(crate) use self::failure::FailureKind;
pub use self::hazard::Hazard;
pub(crate) use self::source::{Place, Source};

/// The result of anything that can meet bad input or failing firmware.
pub type Result<T> = std::result::Result<T, Diagnostic>;

/// What kind of news a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The run goes on.
    Warning,
    /// A file or an argument cannot be used.
    BadInput,
    /// The firmware crashed, or did not do what a scenario expects.
    Failure,
}

/// What a diagnostic is about. Lines are counted only when it is printed, since most are made and dropped.
#[derive(Clone, PartialEq, Eq)]
enum Subject {
    Nothing,
    File(PathBuf),
    Place(Place),
}

#[derive(Clone, PartialEq, Eq)]
struct Details {
    severity: Severity,
    cause: String,
    subject: Subject,
    notes: Vec<String>,
    help: Option<String>,
    failure_kind: Option<FailureKind>,
}

/// An error or a warning. It prints as a compiler's does, with the line of the file that it is about.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

impl Diagnostic {
    /// One with no place.
    pub fn new(severity: Severity, cause: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity,
            cause: cause.into(),
            subject: Subject::Nothing,
            notes: Vec::new(),
            help: None,
            failure_kind: None,
        }))
    }

    /// A [`Severity::BadInput`] about a whole file.
    pub fn in_file(path: &Path, cause: impl Into<String>) -> Self {
        let mut diagnostic = Self::new(Severity::BadInput, cause);
        diagnostic.0.subject = Subject::File(path.to_owned());
        diagnostic
    }

    /// A [`Severity::BadInput`] for a file that the system would not read or write.
    pub fn io(action: &str, path: &Path, error: &std::io::Error) -> Self {
        let cause = error.to_string();
        let cause = cause.split(" (os error").next().unwrap_or_default().to_lowercase();
        Self::new(Severity::BadInput, format!("cannot {action} {}: {cause}", path.display()))
    }

    /// Says what to do about it.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds lines that are printed after it.
    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Records what kind of failure this is, for code that must tell failures apart.
    pub(crate) fn with_failure_kind(mut self, kind: FailureKind) -> Self {
        self.0.failure_kind = Some(kind);
        self
    }

    pub(crate) fn failure_kind(&self) -> Option<&FailureKind> {
        self.0.failure_kind.as_ref()
    }

    pub(crate) fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.subject = Subject::Place(place);
        self
    }

    /// What kind of news this is.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The cause alone, in one line.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { severity, cause, subject, notes, help, .. } = &*self.0;
        let level = if *severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
        let title = Group::with_title(level.primary_title(shortened(cause)));
        let mut group = match subject {
            Subject::Nothing => title,
            Subject::File(path) => title.element(Origin::path(path.to_string_lossy())),
            Subject::Place(place) => with_excerpt(title, place),
        };
        if let Some(help) = help {
            group = group.element(Level::HELP.message(shortened(help)));
        }
        formatter.write_str(&printable(&Renderer::plain().render(&[group])))?;
        notes.iter().try_for_each(|note| write!(formatter, "\n{}", printable(note)))
    }
}

/// A message may quote a value of any length.
fn shortened(cause: &str) -> String {
    const KEPT: usize = 1000;
    if cause.len() <= 2 * KEPT {
        return cause.to_owned();
    }
    format!("{}…{}", &cause[..cause.floor_char_boundary(KEPT)], &cause[cause.ceil_char_boundary(cause.len() - KEPT)..])
}

/// Adds the line of a place, with the place underlined, unless that is too far along its line.
fn with_excerpt<'a>(group: Group<'a>, Place { source, span }: &'a Place) -> Group<'a> {
    const NEAR: usize = 200;
    const FARTHEST: usize = 50_000;
    let (text, path) = (&source.text, source.path.to_string_lossy());
    let start = text.floor_char_boundary(span.start);
    let first = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[..start].bytes().filter(|&byte| byte == b'\n').count() + 1;
    if start - first > FARTHEST {
        return group.element(Origin::path(path).line(line).char_column(text[first..start].chars().count() + 1));
    }
    let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
    let end = text.floor_char_boundary(span.end.clamp(start, line_end).min(start + NEAR));
    let snippet = Snippet::source(&text[first..text.floor_char_boundary(line_end.min(end + NEAR))]);
    group.element(
        snippet.path(path).line_start(line).annotation(AnnotationKind::Primary.span(start - first..end - first)),
    )
}

/// The same as `Display`, so that `unwrap` and `?` in a test show the whole message.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{self}")
    }
}

impl std::error::Error for Diagnostic {}

/// Text from a file or from firmware, made so that it cannot command a terminal or spoil an XML file.
pub fn printable(text: &str) -> String {
    let is_odd = |it: char| (it.is_control() && !matches!(it, '\n' | '\t')) || matches!(it, '\u{fffe}' | '\u{ffff}');
    text.replace(is_odd, "\u{fffd}")
}

/// Names are compared by this many characters, since that takes time with the square of their length.
const COMPARED: usize = 64;

/// How many edit_distance of the finger turn one name into the other, in any case.
pub(crate) fn edit_distance(a: &str, b: &str) -> usize {
    let [a, b] = [a, b].map(|name| name.chars().take(COMPARED).flat_map(char::to_lowercase).collect::<String>());
    strsim::osa_distance(&a, &b)
}

/// Advice for a name that is not among `valid`: the nearest one, or else the first few.
pub(crate) fn suggest<'a>(wrong: &str, what: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 40;
    let valid: Vec<&str> = valid.into_iter().collect();
    let nearest =
        valid.iter().map(|name| (edit_distance(wrong, name), name)).min_by_key(|&(edit_distance, _)| edit_distance);
    let length = wrong.chars().take(COMPARED).count();
    match nearest.filter(|&(edit_distance, _)| edit_distance <= length.div_ceil(3) && edit_distance < length) {
        Some((_, name)) => format!("did you mean `{name}`?"),
        None if valid.is_empty() => format!("there are no {what}"),
        None if valid.len() > LISTED => format!("the {what} are {} and more", valid[..LISTED].join(", ")),
        None => format!("the {what} are {}", valid.join(", ")),
    }
}
