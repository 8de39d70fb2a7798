//! A value of a JSON, YAML or TOML file, with its place.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::parse_duration;
use crate::diagnostic::Place;
use crate::diagnostic::{Result, edit_distance, suggest};

/// Numbers and booleans stay as they were written, so `13` and `"13"` mean the same everywhere.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Null,
    Scalar(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[(Node, Node)]>),
}

/// Clones share their contents, so a YAML alias costs no memory.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub place: Place,
    pub(super) value: Value,
}

impl Node {
    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    fn mismatch<T>(&self, expected: &str) -> Result<T> {
        let found = match &self.value {
            Value::Null => "nothing".to_owned(),
            Value::Scalar(text) => format!("`{}`", text.chars().take(40).collect::<String>()),
            Value::List(_) => "a list".to_owned(),
            Value::Map(_) => "keys and values".to_owned(),
        };
        Err(self.place.error(format!("expected {expected}, found {found}")))
    }

    pub fn text(&self) -> Result<&str> {
        if let Value::Scalar(text) = &self.value {
            Ok(text)
        } else {
            self.mismatch("text").map_err(|error| error.help("text with a `#` or a `:` in it needs quotes"))
        }
    }

    pub fn number(&self) -> Result<f64> {
        let number = match self.text().map(str::trim) {
            Ok("true") => Some(1.0),
            Ok("false") => Some(0.0),
            Ok(text) => text.parse().ok().or_else(|| whole(text).map(|number| number as f64)),
            Err(_) => None,
        };
        number.filter(|number: &f64| number.is_finite()).map_or_else(|| self.mismatch("a number"), Ok)
    }

    /// A whole number from 0 to `most`, in decimal or with `0x`.
    pub fn count(&self, most: u64) -> Result<u64> {
        let count = self.text().ok().and_then(|text| whole(text.trim())).filter(|&count| count <= most);
        count.map_or_else(|| self.mismatch(&format!("a whole number from 0 to {most}")), Ok)
    }

    pub fn duration(&self) -> Result<Duration> {
        parse_duration(self.text()?).map_err(|cause| self.place.error(cause))
    }

    pub fn list(&self) -> Result<&[Node]> {
        if let Value::List(items) = &self.value { Ok(items) } else { self.mismatch("a list") }
    }

    /// A list, or a lone value as a list of one.
    pub fn one_or_more(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub fn fields(&self) -> Result<Fields<'_>> {
        match &self.value {
            Value::Map(entries) => Ok(Fields { place: &self.place, entries }),
            _ => self.mismatch("keys and values"),
        }
    }
}

fn whole(text: &str) -> Option<u64> {
    text.strip_prefix("0x")
        .map_or_else(|| text.trim_end_matches(".0").parse().ok(), |hex| u64::from_str_radix(hex, 16).ok())
}

/// The entries of a map.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    place: &'a Place,
    entries: &'a [(Node, Node)],
}

impl<'a> Fields<'a> {
    /// Each key as text and as a node, with its value.
    pub fn entries(self) -> impl DoubleEndedIterator<Item = (&'a str, &'a Node, &'a Node)> {
        self.entries.iter().map(|(key, value)| (key.text().unwrap_or(""), key, value))
    }

    /// A key with no value counts as missing. Of two equal keys the last counts, as in JavaScript.
    pub fn get(self, name: &str) -> Option<&'a Node> {
        self.entries().rfind(|&(key, ..)| key == name).map(|(.., value)| value).filter(|value| !value.is_null())
    }

    pub fn require(self, name: &str) -> Result<&'a Node> {
        self.get(name).ok_or_else(|| self.place.error(format!("`{name}` is missing or empty")))
    }

    /// A value whose key has two spellings.
    pub fn require_either(self, name: &str, other: &str) -> Result<&'a Node> {
        match (self.get(name), self.get(other)) {
            (Some(_), Some(second)) => Err(second.place.error(format!("give `{name}` or `{other}`, not both"))),
            (None, Some(value)) => Ok(value),
            _ => self.require(name),
        }
    }

    /// Reads a value if it is there.
    pub fn read<T>(self, name: &str, reader: impl FnOnce(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.get(name).map(reader).transpose()
    }

    /// Other keys than these are allowed, but not one that is a slip of the finger away from a missing one.
    pub fn without_typos(self, names: &[&str]) -> Result<Self> {
        let missing: Vec<&str> = names.iter().copied().filter(|name| self.get(name).is_none()).collect();
        for (name, key, _) in self.entries().filter(|(name, ..)| !names.contains(name)) {
            let near = |known: &&&str| name.len().abs_diff(known.len()) <= 2 && edit_distance(name, known) <= 1;
            if let Some(known) = missing.iter().find(near) {
                return Err(key.place.error(format!("unknown key `{name}`")).help(format!("did you mean `{known}`?")));
            }
        }
        Ok(self)
    }

    /// Each key that comes again with another value, which replaces the first.
    pub fn overridden(self) -> impl Iterator<Item = (&'a str, &'a Node)> {
        let mut seen = BTreeMap::new();
        self.entries().filter_map(move |(name, key, value)| {
            let earlier: &Node = seen.insert(name, value)?;
            (earlier.place.text() != value.place.text() || earlier.place.text().is_empty()).then_some((name, key))
        })
    }

    /// Refuses a key that has two values.
    pub fn without_repeats(self) -> Result<Self> {
        self.overridden()
            .next()
            .map_or(Ok(self), |(name, key)| Err(key.place.error(format!("`{name}` is given twice"))))
    }

    /// Refuses any key but these.
    pub fn only(self, names: &[&str]) -> Result<Self> {
        self.entries().find(|(name, ..)| !names.contains(name)).map_or(Ok(self), |(name, key, _)| {
            Err(key.place.error(format!("unknown key `{name}`")).help(suggest(name, "keys", names.iter().copied())))
        })
    }
}
