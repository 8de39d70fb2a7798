//! Says in words how two states differ.
//!
//! Whether two values differ is always decided by `==`. Their `Debug` text only words the line.

mod debug_text;

use std::fmt::{Debug, Display, LowerHex};

/// The most bytes of one memory that get a line of their own.
const MAX_BYTES_LISTED: usize = 8;

/// Collects one line for each thing that differs. A name is formatted only if its values differ.
#[derive(Default)]
pub(crate) struct Differences {
    lines: Vec<String>,
}

impl Differences {
    /// Compares two values. Of a struct, the line shows only the fields that differ.
    pub fn value<T: PartialEq + Debug + ?Sized>(&mut self, name: impl Display, ours: &T, theirs: &T) {
        if ours != theirs {
            let details = debug_text::describe(&format!("{ours:?}"), &format!("{theirs:?}"));
            self.lines.push(format!("{name}: {details}"));
        }
    }

    /// Compares two numbers that read best in hexadecimal.
    pub fn number<T: PartialEq + LowerHex>(&mut self, name: impl Display, ours: T, theirs: T) {
        if ours != theirs {
            self.lines.push(format!("{name}: {ours:#04x} and {theirs:#04x}"));
        }
    }

    /// Compares two memories whose first byte has the address `start`.
    pub fn memory(&mut self, name: &str, start: usize, ours: &[u8], theirs: &[u8]) {
        if ours == theirs {
            return;
        }
        self.value(format_args!("the length of {name}"), &ours.len(), &theirs.len());
        let common_length = ours.len().min(theirs.len());
        let mut offsets = (0..common_length).filter(|&offset| ours[offset] != theirs[offset]);
        for offset in offsets.by_ref().take(MAX_BYTES_LISTED) {
            let address = start + offset;
            self.number(format_args!("{name} {address:#06x}"), ours[offset], theirs[offset]);
        }
        let unlisted = offsets.count();
        if unlisted > 0 {
            self.lines.push(format!("{name}: {unlisted} more bytes differ"));
        }
    }

    /// One line for each difference found. There are none if everything was equal.
    pub fn into_lines(self) -> Vec<String> {
        self.lines
    }
}
