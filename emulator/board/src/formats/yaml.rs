//! YAML: one document, with aliases.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle};

use super::node::{Node, Value};
use super::size::{Size, is_mark};
use super::{MAX_DEPTH, TOO_DEEP};
use crate::diagnostic::Source;
use crate::diagnostic::{Diagnostic, Result};

/// The parser holds back all that is between brackets while that could still turn out to be a key.
const MAX_HELD_BACK: u32 = 200_000;

/// A finished value, with what it would amount to if its aliases were written out.
#[derive(Clone)]
struct Weighed {
    node: Node,
    size: Size,
    depth: usize,
}

/// A list or map that has begun and not ended.
struct Open {
    start: usize,
    anchor: usize,
    children: Vec<Node>,
    /// Of its deepest child.
    depth: usize,
}

/// The parser counts characters, and places are in bytes. Its positions come nearly in order, so walking from the
/// last one is cheap.
struct Offsets<'a> {
    text: &'a str,
    chars: usize,
    bytes: usize,
}

impl Offsets<'_> {
    fn of(&mut self, marker: &Marker) -> usize {
        let (before, after) = self.text.split_at(self.bytes);
        self.bytes += after.chars().take(marker.index().saturating_sub(self.chars)).map(char::len_utf8).sum::<usize>();
        self.bytes -=
            before.chars().rev().take(self.chars.saturating_sub(marker.index())).map(char::len_utf8).sum::<usize>();
        self.chars = marker.index();
        self.bytes
    }
}

/// What the file amounts to is added to `size`.
pub(crate) fn parse(source: &Arc<Source>, size: &mut Size) -> Result<Node> {
    let mut offsets = Offsets { text: &source.text, chars: 0, bytes: 0 };
    let mut anchors: BTreeMap<usize, Weighed> = BTreeMap::new();
    let (mut open, mut root): (Vec<(Open, Size)>, Option<Node>) = (Vec::new(), None);
    let (mut counted, held_back) = (0, Cell::new(0));
    let has_room = |&next: &char| held_back.replace(held_back.get() + u32::from(is_mark(next))) <= MAX_HELD_BACK;
    for event in Parser::new_from_iter(source.text.chars().take_while(has_room)) {
        if held_back.take() > MAX_HELD_BACK {
            let cause = format!("more than {MAX_HELD_BACK} values follow in one pair of brackets");
            return Err(source
                .place(counted..counted + 1)
                .error(cause)
                .help("write the list with a `-` for each item"));
        }
        let (event, span) = event.map_err(|error| {
            let at = offsets.of(error.marker());
            source.place(at..at + 1).syntax_error("YAML", error.info())
        })?;
        let (place, before) = (source.place(offsets.of(&span.start)..offsets.of(&span.end)), *size);
        let is_value = matches!(event, Event::Scalar(..) | Event::SequenceStart(..) | Event::MappingStart(..));
        let bytes = place.span.end.saturating_sub(counted);
        counted += bytes;
        size.add(Size { bytes: bytes as u64, values: is_value.into() }, &place)?;
        let (done, anchor) = match event {
            Event::Scalar(_, _, _, Some(tag)) if !tag.is_yaml_core_schema() => {
                return Err(place.error("in YAML a `!` before this starts a tag").help("put the whole text in quotes"));
            }
            Event::Scalar(text, ScalarStyle::Plain, ..)
                if text.starts_with(['“', '‘']) && text.ends_with(['”', '’']) =>
            {
                let help = "replace them with straight ones, or put straight ones around them if they are meant";
                return Err(place.error("this text is in curly quotes").help(help));
            }
            Event::Scalar(text, style, anchor, _) => {
                let null = style == ScalarStyle::Plain && matches!(text.as_ref(), "" | "~" | "null");
                let value = if null { Value::Null } else { Value::Scalar(text.as_ref().into()) };
                (Weighed { node: Node { place, value }, size: *size - before, depth: 0 }, anchor)
            }
            Event::Alias(anchor) => {
                let named = anchors.get(&anchor).ok_or_else(|| place.error("this alias contains itself"))?;
                size.add(named.size, &place)?;
                if open.len() + named.depth > MAX_DEPTH {
                    return Err(place.error(TOO_DEEP));
                }
                (named.clone(), 0)
            }
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                return Err(place.error(TOO_DEEP));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((Open { start: place.span.start, anchor, children: Vec::new(), depth: 0 }, before));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some((Open { start, anchor, children, depth }, before)) = open.pop() else { continue };
                let value = if event == Event::MappingEnd { map(children) } else { Value::List(children.into()) };
                let node = Node { place: source.place(start..place.span.end), value };
                if node.is_map() {
                    node.fields()?.without_repeats()?;
                }
                (Weighed { node, size: *size - before, depth: depth + 1 }, anchor)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, done.clone());
        }
        match open.last_mut() {
            Some((parent, _)) => {
                parent.depth = parent.depth.max(done.depth);
                parent.children.push(done.node);
            }
            None if done.node.is_null() => {}
            None if root.is_some() => return Err(done.node.place.error("the file holds more than one YAML document")),
            None => root = Some(done.node),
        }
    }
    root.ok_or_else(|| Diagnostic::in_file(&source.path, "the file is empty"))
}

fn map(keys_and_values: Vec<Node>) -> Value {
    let mut nodes = keys_and_values.into_iter();
    Value::Map(std::iter::from_fn(|| Some((nodes.next()?, nodes.next()?))).collect())
}

/// Any text as a YAML string that reads back the same.
pub(crate) fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        _ if character.is_control()
            || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') =>
        {
            format!("\\u{:04x}", u32::from(character))
        }
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Text as it is written in YAML: bare where that is safe.
pub(crate) fn scalar(text: &str) -> String {
    let plain = |character: char| character.is_alphanumeric() || "_./".contains(character);
    let bare =
        text.starts_with(plain) && text != "null" && text.chars().all(|character| plain(character) || character == '-');
    if bare { text.to_owned() } else { quoted(text) }
}
