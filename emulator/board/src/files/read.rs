//! Reading files within a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::formats::{self, MAX_TEXT_BYTES};

/// The limit on the size of a firmware file or a picture.
pub(crate) const MAX_FIRMWARE_BYTES: u64 = 64 << 20;

/// Reads a file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_big = || Diagnostic::in_file(path, format!("the file is bigger than the limit of {} MiB", limit >> 20));
    let read_error = |error: io::Error| Diagnostic::io("read", path, &error);
    let file = File::open(path).map_err(read_error)?;
    let metadata = file.metadata().map_err(read_error)?;
    if metadata.len() > limit {
        return Err(too_big());
    }
    // A pipe or a device has no length to check beforehand.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(read_error)?;
    if bytes.len() as u64 > limit {
        return Err(too_big());
    }
    Ok(bytes)
}

/// Reads and decodes a text file.
pub(crate) fn read_source(path: &Path) -> Result<Arc<Source>> {
    let bytes = read(path, MAX_TEXT_BYTES)?;
    Ok(formats::decode(path, &bytes))
}

/// When a file was last changed, if it exists and the system knows.
pub(crate) fn modification_time(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
