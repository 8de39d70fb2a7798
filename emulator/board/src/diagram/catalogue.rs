//! The types of part that a diagram can name, boards included.

use std::fmt;

use breadbox_peripherals::{ManualEntry, catalogue};

use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result, Severity, suggest};

/// The prefixes that are tried before a name that is looked up, in this order.
const PREFIXES: [&str; 4] = ["", "wokwi-", "breadbox-", "board-"];

/// A type of part that a diagram can name, such as `wokwi-led`.
///
/// Its `Display` is its reference page in Markdown: its pins, attributes and controls, and how it behaves.
#[derive(Clone, Debug)]
pub struct PartType(ManualEntry);

impl PartType {
    /// Every supported type of part, with the boards first.
    pub fn all() -> Vec<Self> {
        let other_parts = catalogue::kinds().map(catalogue::Kind::entry);
        Board::entries().chain(other_parts).map(Self).collect()
    }

    /// Finds a type of part by its name, in any case, and with or without a prefix such as `wokwi-`.
    ///
    /// The error for an unknown name suggests a known one.
    pub fn named(name: &str) -> Result<Self> {
        let all = Self::all();
        for prefix in PREFIXES {
            let full_name = format!("{prefix}{name}");
            if let Some(found) = all.iter().find(|part| part.name().eq_ignore_ascii_case(&full_name)) {
                return Ok(found.clone());
            }
        }
        let short_names = all.iter().map(|part| without_wokwi_prefix(part.name()));
        let help = suggest(without_wokwi_prefix(name), "types", short_names);
        Err(Diagnostic::new(Severity::BadInput, format!("there is no part of the type `{name}`")).help(help))
    }

    /// The name that a diagram gives as a part's `type`, such as `wokwi-led`.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// A few words that say what such a part is, such as `an LED`.
    pub fn about(&self) -> &'static str {
        self.0.about
    }
}

impl fmt::Display for PartType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

fn without_wokwi_prefix(name: &str) -> &str {
    name.strip_prefix("wokwi-").unwrap_or(name)
}
