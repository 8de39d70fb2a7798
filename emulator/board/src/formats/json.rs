//! JSON, with comments and trailing commas.

use std::sync::Arc;

use jsonc_parser::ast;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions};

use super::node::{Node, Value};
use super::size::{MAX_VALUES, is_mark};
use super::{MAX_DEPTH, TOO_DEEP};
use crate::diagnostic::{Diagnostic, Result};
use crate::diagnostic::{Place, Source};

pub(crate) fn parse(source: &Arc<Source>) -> Result<Node> {
    // The parser builds a whole tree before anything can be checked.
    if let Some((at, _)) = source.text.match_indices(is_mark).nth(MAX_VALUES as usize) {
        return Err(source.place(at..at + 1).error(format!("the file passes the limit of {MAX_VALUES} values here")));
    }
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = jsonc_parser::parse_to_ast(&source.text, &CollectOptions::default(), &options)
        .map_err(|error| place(source, error.range()).syntax_error("JSON", &error.kind().to_string().to_lowercase()))?;
    convert(source, &parsed.value.ok_or_else(|| Diagnostic::in_file(&source.path, "the file is empty"))?, 1)
}

fn place(source: &Arc<Source>, range: Range) -> Place {
    source.place(range.start..range.end)
}

fn convert(source: &Arc<Source>, json: &ast::Value, depth: usize) -> Result<Node> {
    let own_place = place(source, json.range());
    let child = |json: &ast::Value| convert(source, json, depth + 1);
    let value = match json {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::StringLit(text) => Value::Scalar(text.value.as_ref().into()),
        ast::Value::NumberLit(number) => Value::Scalar(number.value.into()),
        ast::Value::BooleanLit(flag) => Value::Scalar(flag.value.to_string().into()),
        _ if depth > MAX_DEPTH => return Err(own_place.error(TOO_DEEP)),
        ast::Value::Array(array) => Value::List(array.elements.iter().map(child).collect::<Result<_>>()?),
        ast::Value::Object(object) => {
            let entry = |property: &ast::ObjectProp| {
                let key = Node {
                    place: place(source, property.name.range()),
                    value: Value::Scalar(property.name.as_str().into()),
                };
                Ok((key, child(&property.value)?))
            };
            Value::Map(object.properties.iter().map(entry).collect::<Result<_>>()?)
        }
    };
    Ok(Node { place: own_place, value })
}
