//! The catalogue as text, for the command line and the manual.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::attributes::{Accepts, Attribute, Settings, Value};
use super::blueprint::Blueprint;
use super::control::Control;
use super::kind::Kind;
use crate::base::Timebase;

/// The pins are listed for each value of a count that goes no higher than this.
const FEW: u32 = 4;

/// What there is to say about a type of part. Its `Display` is Markdown that reads well as plain text.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its `type` in a diagram.
    pub name: &'static str,
    /// What it is, in a few words.
    pub about: &'static str,
    /// Its pins with the default attributes, and then with each attribute value that gives other pins.
    pub pins: Vec<(String, String)>,
    /// What a diagram can set.
    pub attributes: &'static [Attribute],
    /// What a scenario or the mouse can set.
    pub controls: &'static [Control],
    /// How it behaves.
    pub manual: &'static str,
}

impl Kind {
    /// Its page of the manual.
    pub fn entry(&self) -> Entry {
        let mut pins = vec![(String::new(), self.pins_with(&BTreeMap::new()))];
        for attribute in self.attributes {
            let words: Vec<String> = match attribute.accepts {
                Accepts::Choice(words) => words.iter().map(ToString::to_string).collect(),
                Accepts::Count(least, most @ ..=FEW) => (least..=most).map(|count| count.to_string()).collect(),
                _ => continue,
            };
            for word in words {
                let others = self.pins_with(&[(attribute.name.to_owned(), Value::Text(word.clone()))].into());
                if pins.iter().all(|(_, known)| *known != others) {
                    pins.push((format!(" with `{}` set to `{word}`", attribute.name), others));
                }
            }
        }
        let Kind { name, about, attributes, controls, manual, .. } = *self;
        Entry { name, about, pins, attributes, controls, manual }
    }

    fn pins_with(&self, given: &BTreeMap<String, Value>) -> String {
        let (settings, _) = Settings::new(self.attributes, given, "", Timebase { hz: 16_000_000 }, 0);
        let mut blueprint = Blueprint::default();
        (self.build)(&settings, &mut blueprint).map(|_| blueprint.describe_pins()).unwrap_or_default()
    }
}

impl std::fmt::Display for Entry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut list = String::new();
        for (condition, pins) in self.pins.iter().filter(|(_, pins)| !pins.is_empty()) {
            writeln!(list, "- Pins{condition}: {pins}.")?;
        }
        for Attribute { name, accepts, default, about } in self.attributes {
            let default = if default.is_empty() { String::new() } else { format!("; default `{default}`") };
            writeln!(list, "- Attribute `{name}`: {about} ({accepts}{default}).")?;
        }
        for Control { name, range: (least, most), about, .. } in self.controls {
            writeln!(list, "- Control `{name}`: {about} (from {least} to {most}).")?;
        }
        let (first, rest) = self.about.split_at(self.about.ceil_char_boundary(1));
        let opening = format!("{}{rest}. {}", first.to_uppercase(), self.manual);
        write!(formatter, "## {}\n\n{}\n\n{list}", self.name, textwrap::fill(opening.trim_end(), 120))
    }
}
