//! JSON, with comments and trailing commas.

use std::sync::Arc;

use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use super::node::{MapEntry, Node, NodeValue};
use super::size::{MAX_VALUES, precedes_value};
use super::{MAX_DEPTH, TOO_DEEP};
use crate::diagnostic::{Diagnostic, Place, Result, Source};

/// Parses a JSON file into a tree.
pub(crate) fn parse(source: &Arc<Source>) -> Result<Node> {
    // The parser builds a whole tree before anything can be checked, so the values are counted first.
    if let Some((offset, _)) = source.text.match_indices(precedes_value).nth(MAX_VALUES as usize) {
        let cause = format!("the file passes the limit of {MAX_VALUES} values here");
        return Err(source.place(offset..offset + 1).error(cause));
    }
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = jsonc_parser::parse_to_ast(&source.text, &CollectOptions::default(), &options).map_err(|error| {
        let message = error.kind().to_string().to_lowercase();
        place_of(source, error.range()).syntax_error("JSON", &message)
    })?;
    let root = parsed.value.ok_or_else(|| Diagnostic::in_file(&source.path, "the file is empty"))?;
    convert(source, &root, 1)
}

fn place_of(source: &Arc<Source>, range: Range) -> Place {
    source.place(range.start..range.end)
}

/// Converts the parser's tree to ours. The root has a `depth` of 1.
fn convert(source: &Arc<Source>, json: &ast::Value, depth: usize) -> Result<Node> {
    let place = place_of(source, json.range());
    let value = match json {
        ast::Value::NullKeyword(_) => NodeValue::Null,
        ast::Value::StringLit(text) => NodeValue::scalar(&text.value),
        ast::Value::NumberLit(number) => NodeValue::scalar(number.value),
        ast::Value::BooleanLit(flag) => NodeValue::scalar(&flag.value.to_string()),
        ast::Value::Array(_) | ast::Value::Object(_) if depth > MAX_DEPTH => return Err(place.error(TOO_DEEP)),
        ast::Value::Array(array) => {
            let items = array.elements.iter().map(|item| convert(source, item, depth + 1));
            NodeValue::List(items.collect::<Result<_>>()?)
        }
        ast::Value::Object(object) => {
            let mut entries = Vec::with_capacity(object.properties.len());
            for property in &object.properties {
                let name = &property.name;
                let key = Node { place: place_of(source, name.range()), value: NodeValue::scalar(name.as_str()) };
                let value = convert(source, &property.value, depth + 1)?;
                entries.push(MapEntry { key, value });
            }
            NodeValue::Map(entries.into())
        }
    };
    Ok(Node { place, value })
}
