//! Counting how much has been read, so that no file can exhaust the memory.

use std::ops::Sub;

use super::MAX_TEXT_BYTES;
use crate::diagnostic::{Place, Result};

/// The limit on the values in a file, counting keys, lists and maps. A limit on bytes is not enough, since a value
/// takes far more memory than the two bytes that can spell it.
pub(crate) const MAX_VALUES: u64 = 1_000_000;

/// An amount of input, with aliases and includes written out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    pub(super) bytes: u64,
    pub(super) values: u64,
}

impl Size {
    /// Adds `more`, the size of what is at `place`. It is an error there if the total passes a limit.
    pub fn add(&mut self, more: Size, place: &Place) -> Result<()> {
        self.bytes += more.bytes;
        self.values += more.values;
        let limit = if self.bytes > MAX_TEXT_BYTES {
            format!("{} MiB", MAX_TEXT_BYTES >> 20)
        } else if self.values > MAX_VALUES {
            format!("{MAX_VALUES} values")
        } else {
            return Ok(());
        };
        let cause = format!("with any aliases and includes written out, the file passes the limit of {limit} here");
        Err(place.error(cause))
    }
}

impl Sub for Size {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self { bytes: self.bytes - earlier.bytes, values: self.values - earlier.values }
    }
}

/// Whether a value can follow this character in JSON or YAML. Counting these estimates the values with no parser.
pub(super) fn precedes_value(character: char) -> bool {
    matches!(character, ',' | ':' | '[' | '{')
}
