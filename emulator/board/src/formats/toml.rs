//! TOML, with Windows paths in its strings.

use std::sync::Arc;

use ::toml::Spanned;
use ::toml::de::{DeTable, DeValue};

use super::node::{MapEntry, Node, NodeValue};
use super::{MAX_DEPTH, TOO_DEEP};
use crate::diagnostic::{Result, Source};

/// Parses a TOML file into a tree.
pub(crate) fn parse(source: &Arc<Source>) -> Result<Node> {
    let source = with_forward_slashes(source);
    let table = DeTable::parse(&source.text).map_err(|error| {
        let place = source.place(error.span().unwrap_or(0..0));
        place.syntax_error("TOML", error.message().trim())
    })?;
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    convert(&source, &root, 1)
}

/// Turns the backslashes of Windows paths into slashes.
///
/// People paste `"build\app.hex"`, where TOML sees escapes. Every string that we read is a path, so no escape is ever
/// meant, except one for a quote or for a character by its number.
fn with_forward_slashes(source: &Source) -> Arc<Source> {
    let mut pieces = source.text.split('\\');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // The second backslash of `\\` starts no escape, and the first has become a slash.
        let is_escape = starts_with_escape(piece) && !text.ends_with('/');
        text.push(if is_escape { '\\' } else { '/' });
        text.push_str(piece);
    }
    Arc::new(Source { path: source.path.clone(), text })
}

/// Whether the text after a backslash starts with `"`, or with `u` and four hexadecimal digits.
fn starts_with_escape(text: &str) -> bool {
    match text.strip_prefix('u') {
        Some(rest) => rest.get(..4).is_some_and(|digits| u16::from_str_radix(digits, 16).is_ok()),
        None => text.starts_with('"'),
    }
}

/// Converts the parser's tree to ours. The root has a `depth` of 1.
fn convert(source: &Arc<Source>, toml: &Spanned<DeValue>, depth: usize) -> Result<Node> {
    let place = source.place(toml.span());
    let value = match toml.get_ref() {
        DeValue::String(text) => NodeValue::scalar(text),
        DeValue::Array(_) | DeValue::Table(_) if depth > MAX_DEPTH => return Err(place.error(TOO_DEEP)),
        DeValue::Array(array) => {
            let items = array.iter().map(|item| convert(source, item, depth + 1));
            NodeValue::List(items.collect::<Result<_>>()?)
        }
        DeValue::Table(table) => {
            let mut entries = Vec::new();
            for (name, value) in table.iter() {
                let key = Node { place: source.place(name.span()), value: NodeValue::scalar(name.get_ref()) };
                let value = convert(source, value, depth + 1)?;
                entries.push(MapEntry { key, value });
            }
            NodeValue::Map(entries.into())
        }
        _ => NodeValue::scalar(place.text()),
    };
    Ok(Node { place, value })
}
