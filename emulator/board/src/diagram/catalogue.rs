//! The types of part that a diagram can name, boards included.

use breadbox_peripherals::{Entry, catalogue};

use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result, Severity, suggest};

/// A type of part. Its `Display` lists its pins, attributes and controls, and says how it behaves, in Markdown.
#[derive(Clone, Debug)]
pub struct PartType(Entry);

impl PartType {
    /// The boards, and then the other parts.
    pub fn all() -> Vec<Self> {
        Board::entries().chain(catalogue::kinds().map(catalogue::Kind::entry)).map(Self).collect()
    }

    /// By its `type` in a diagram, with or without the prefix.
    pub fn named(name: &str) -> Result<Self> {
        let all = Self::all();
        let found = ["", "wokwi-", "breadbox-", "board-"]
            .iter()
            .find_map(|prefix| all.iter().find(|part| part.name().eq_ignore_ascii_case(&format!("{prefix}{name}"))));
        found.cloned().ok_or_else(|| {
            let names = all.iter().map(|part| part.name().strip_prefix("wokwi-").unwrap_or(part.name()));
            Diagnostic::new(Severity::BadInput, format!("there is no part of the type `{name}`")).help(suggest(
                name.strip_prefix("wokwi-").unwrap_or(name),
                "types",
                names,
            ))
        })
    }

    /// Its `type` in a diagram.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// What it is, in a few words.
    pub fn about(&self) -> &'static str {
        self.0.about
    }
}

impl std::fmt::Display for PartType {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
