//! Turns the bytes of a file into text, however it was saved.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::Source;

/// Takes UTF-8 or UTF-16, with or without a byte-order mark, and anything else as Latin-1.
pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Arc<Source> {
    let utf16 = |word: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(word).collect::<Vec<u16>>())
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            str::from_utf8(rest).map_or_else(|_| rest.iter().copied().map(char::from).collect(), str::to_owned)
        }
    };
    Arc::new(Source { path: path.to_owned(), text: normalized(text) })
}

/// With no byte-order mark, and with `\n` for every line end. It works in place, because the text may be large.
fn normalized(mut text: String) -> String {
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if !text.contains('\r') {
        return text;
    }
    let (mut bytes, mut after_return) = (text.into_bytes(), false);
    bytes.retain_mut(|byte| {
        let ends_pair = std::mem::replace(&mut after_return, *byte == b'\r') && *byte == b'\n';
        *byte = if after_return { b'\n' } else { *byte };
        !ends_pair
    });
    String::from_utf8(bytes).unwrap_or_default()
}
