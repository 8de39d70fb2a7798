//! TOML.

use std::sync::Arc;

use ::toml::Spanned;
use ::toml::de::{DeTable, DeValue};

use super::node::{Node, Value};
use super::{MAX_DEPTH, TOO_DEEP};
use crate::diagnostic::Result;
use crate::diagnostic::Source;

pub(crate) fn parse(source: &Arc<Source>) -> Result<Node> {
    let source = &with_forward_slashes(source);
    let table = DeTable::parse(&source.text)
        .map_err(|error| source.place(error.span().unwrap_or(0..0)).syntax_error("TOML", error.message().trim()))?;
    convert(source, &Spanned::new(table.span(), DeValue::Table(table.into_inner())), 1)
}

/// People paste `"build\app.hex"` from Windows, where TOML sees escapes. Every string that we read is a path, so
/// no other escape is ever meant, except one for a quote or for a character by its number.
fn with_forward_slashes(source: &Source) -> Arc<Source> {
    let mut pieces = source.text.split('\\');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let numbered = piece
            .strip_prefix('u')
            .and_then(|rest| rest.get(..4))
            .is_some_and(|digits| u16::from_str_radix(digits, 16).is_ok());
        text.push(if (numbered || piece.starts_with('"')) && !text.ends_with('/') { '\\' } else { '/' });
        text.push_str(piece);
    }
    Arc::new(Source { path: source.path.clone(), text })
}

fn convert(source: &Arc<Source>, toml: &Spanned<DeValue>, depth: usize) -> Result<Node> {
    let place = source.place(toml.span());
    let child = |toml: &Spanned<DeValue>| convert(source, toml, depth + 1);
    let value = match toml.get_ref() {
        DeValue::String(text) => Value::Scalar(text.as_ref().into()),
        DeValue::Array(_) | DeValue::Table(_) if depth > MAX_DEPTH => return Err(place.error(TOO_DEEP)),
        DeValue::Array(items) => Value::List(items.iter().map(child).collect::<Result<_>>()?),
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| {
                Ok((
                    Node { place: source.place(key.span()), value: Value::Scalar(key.get_ref().as_ref().into()) },
                    child(value)?,
                ))
            });
            Value::Map(entries.collect::<Result<_>>()?)
        }
        _ => Value::Scalar(source.text.get(toml.span()).unwrap_or_default().into()),
    };
    Ok(Node { place, value })
}
