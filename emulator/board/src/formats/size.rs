//! How much has been read, so that no file can exhaust the memory.

use std::ops::Sub;

use super::MAX_TEXT_BYTES;
use crate::diagnostic::Place;
use crate::diagnostic::Result;

/// A value takes far more memory than the two bytes that can spell it. Keys, lists and maps count too.
pub(super) const MAX_VALUES: u64 = 1_000_000;

/// An amount of input, with aliases and includes written out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    pub(super) bytes: u64,
    pub(super) values: u64,
}

impl Size {
    /// Adds what is at `place`, unless that passes a limit.
    pub fn add(&mut self, more: Size, place: &Place) -> Result<()> {
        *self = Self { bytes: self.bytes + more.bytes, values: self.values + more.values };
        let excess = match *self {
            Self { bytes, .. } if bytes > MAX_TEXT_BYTES => format!("{} MiB", MAX_TEXT_BYTES >> 20),
            Self { values, .. } if values > MAX_VALUES => format!("{MAX_VALUES} values"),
            _ => return Ok(()),
        };
        Err(place
            .error(format!("with any aliases and includes written out, the file passes the limit of {excess} here")))
    }
}

impl Sub for Size {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self { bytes: self.bytes - earlier.bytes, values: self.values - earlier.values }
    }
}

/// Whether a character of JSON or YAML can start a value. Counting these needs no parser.
pub(super) fn is_mark(character: char) -> bool {
    matches!(character, ',' | ':' | '[' | '{')
}
