//! PNG files.

use std::path::Path;

use tiny_skia::Pixmap;

use super::MAX_FIRMWARE_BYTES;
use crate::diagnostic::{Diagnostic, Result};

pub(crate) fn save(pixmap: &Pixmap, path: &Path) -> Result<()> {
    let png = pixmap
        .encode_png()
        .map_err(|error| Diagnostic::in_file(path, format!("the image cannot be encoded: {error}")))?;
    super::write_atomically(path, png.as_slice())
}

/// How the PNG file at `path` differs from `actual`, if it does.
pub(crate) fn difference(actual: &Pixmap, path: &Path) -> Result<Option<String>> {
    let bytes = super::read(path, MAX_FIRMWARE_BYTES)?;
    // The size is checked first, so that a huge image is never unpacked. It is the first thing in the first chunk.
    let side = |at: usize| {
        Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?)).filter(|_| bytes.starts_with(b"\x89PNG"))
    };
    if let Some((width, height)) = side(16).zip(side(20)).filter(|&size| size != (actual.width(), actual.height())) {
        return Ok(Some(format!("it is {} × {} pixels, not {width} × {height}", actual.width(), actual.height())));
    }
    let expected = Pixmap::decode_png(&bytes)
        .map_err(|error| Diagnostic::in_file(path, format!("this is not a valid PNG file: {error}")))?;
    let mut wrong = expected.pixels().iter().zip(actual.pixels()).enumerate().filter(|(_, (want, have))| want != have);
    let width = actual.width() as usize;
    Ok(wrong.next().map(|(first, _)| {
        format!("{} pixels differ, the first at x {}, y {}", 1 + wrong.count(), first % width, first / width)
    }))
}
