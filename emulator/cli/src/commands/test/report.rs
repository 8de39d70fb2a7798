//! All that there is to say about one scenario's run.

use std::path::PathBuf;
use std::time::Duration;

use breadbox::scenario::Pending;
use breadbox::tools::Coverage;
use breadbox::{Diagnostic, Severity};

use crate::console::quoted;

/// The result of one scenario.
#[derive(Default)]
pub struct Report {
    pub file: PathBuf,
    pub name: String,
    /// The wall time that the scenario took.
    pub time: Duration,
    pub warnings: Vec<Diagnostic>,
    /// The snapshots that are new or have changed.
    pub mismatches: Vec<Mismatch>,
    /// What stopped the scenario before its end.
    pub error: Option<Diagnostic>,
    /// The files of the snapshots that the scenario took.
    pub taken: Vec<PathBuf>,
    /// How many of those snapshots were written.
    pub stored: usize,
    pub coverage: Coverage,
    /// A line about the picture of the board at the first failure.
    pub picture: Option<String>,
}

/// A snapshot that is not as stored.
pub struct Mismatch {
    pub error: Diagnostic,
    pub pending: Pending,
}

impl Report {
    /// Every reason why the scenario has not passed.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        let mut errors: Vec<&Diagnostic> = self.mismatches.iter().map(|mismatch| &mismatch.error).collect();
        if let Some(error) = &self.error {
            errors.push(error);
        }
        errors.into_iter()
    }

    pub fn passed(&self) -> bool {
        self.mismatches.is_empty() && self.error.is_none()
    }

    /// What went wrong, and what to do next.
    pub fn explanation(&self) -> String {
        let mut lines: Vec<String> = self.errors().map(ToString::to_string).collect();
        if let Some(picture) = &self.picture {
            lines.push(picture.clone());
        }
        if self.errors().any(|error| error.severity() == Severity::Failure) {
            lines.push(format!("To watch it: breadbox run --scenario {}", quoted(&self.file)));
        }
        if self.mismatches.iter().any(|mismatch| mismatch.error.severity() == Severity::Failure) {
            lines.push(format!("To accept what is shown: breadbox test --update {}", quoted(&self.file)));
        }
        lines.join("\n")
    }
}
