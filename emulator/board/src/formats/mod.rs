//! Text that people write. JSON, YAML and TOML all become one tree that remembers where each value was,
//! so that every format gets the same leniency and the same messages.

mod duration;
mod json;
mod node;
mod size;
mod text;
mod toml;
mod yaml;

pub use duration::parse_duration;
pub(crate) use duration::{seconds, written};
pub(crate) use json::parse as parse_json;
pub(crate) use node::{Fields, Node};
pub(crate) use size::Size;
pub(crate) use text::decode;
pub(crate) use toml::parse as parse_toml;
pub(crate) use yaml::{parse as parse_yaml, quoted, scalar};

use crate::diagnostic::Result;

/// The limit on the size of a text file.
pub(crate) const MAX_TEXT_BYTES: u64 = 16 << 20;
const MAX_DEPTH: usize = 64;
const TOO_DEEP: &str = "this is nested more than 64 levels deep";

/// Every format is at version 1, and a file that does not say is taken to be.
pub(crate) fn check_version(fields: Fields, format: &str) -> Result<()> {
    match fields.get("version") {
        Some(version) if version.number()? != 1.0 => {
            let cause = format!("this {format} is of version {}, and only version 1 is known", version.text()?);
            Err(version.place.error(cause).help("correct the version, or use a newer Breadbox"))
        }
        _ => Ok(()),
    }
}
