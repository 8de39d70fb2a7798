//! Saving pictures as PNG files, and comparing pictures with them.

use std::io::Cursor;
use std::path::Path;

use tiny_skia::Pixmap;

use super::{MAX_FIRMWARE_BYTES, read, write_atomically};
use crate::diagnostic::{Diagnostic, Result};

/// Saves a picture as a PNG file.
pub(crate) fn save(pixmap: &Pixmap, path: &Path) -> Result<()> {
    let bytes = pixmap
        .encode_png()
        .map_err(|error| Diagnostic::in_file(path, format!("the image cannot be encoded: {error}")))?;
    write_atomically(path, bytes.as_slice())
}

/// Describes how `actual` differs from the PNG file at `path`, if it does.
pub(crate) fn difference(actual: &Pixmap, path: &Path) -> Result<Option<String>> {
    let bytes = read(path, MAX_FIRMWARE_BYTES)?;
    // The size is checked first, so that a huge image is never unpacked.
    if let Some(difference) = size_difference(actual, &bytes) {
        return Ok(Some(difference));
    }
    let expected = Pixmap::decode_png(&bytes)
        .map_err(|error| Diagnostic::in_file(path, format!("this is not a valid PNG file: {error}")))?;
    Ok(pixel_difference(actual, &expected))
}

/// Describes how the size of `actual` differs from that in a PNG file's header, if the header is valid.
fn size_difference(actual: &Pixmap, png_file: &[u8]) -> Option<String> {
    let mut decoder = png::Decoder::new(Cursor::new(png_file));
    decoder.ignore_checksums(true);
    let (width, height) = decoder.read_header_info().ok()?.size();
    if actual.width() == width && actual.height() == height {
        return None;
    }
    Some(format!("it is {} × {} pixels, not {width} × {height}", actual.width(), actual.height()))
}

/// Describes which pixels differ between two pictures of one size, if any do.
fn pixel_difference(actual: &Pixmap, expected: &Pixmap) -> Option<String> {
    let pairs = || actual.pixels().iter().zip(expected.pixels());
    let first = pairs().position(|(actual, expected)| actual != expected)?;
    let count = pairs().filter(|(actual, expected)| actual != expected).count();
    let x = first % actual.width() as usize;
    let y = first / actual.width() as usize;
    Some(format!("{count} pixels differ, the first at x {x}, y {y}"))
}
