//! Looking for text in what the firmware has printed.

use std::fmt;

use regex_lite::{Regex, RegexBuilder};

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::formats::Node;

/// Output further back than this cannot be found any more.
const KEPT_BYTES: usize = 1 << 20;
const SHOWN_LINES: usize = 6;
/// The end of the output that a failure's message takes its lines from.
const SHOWN_BYTES: usize = 1000;
/// The largest size of a compiled pattern. Counts within counts make a short one huge.
const MAX_PATTERN_BYTES: usize = 1 << 17;

/// What to look for in serial output.
#[derive(Clone, Debug)]
pub(super) enum SerialMatcher {
    /// These bytes, anywhere.
    Text(String),
    /// A finished line, without its line end, in which this matches.
    Pattern(Regex),
}

/// What came of searching some output.
enum Search {
    /// The first match ends after this many bytes.
    Found { end: usize },
    /// There is no match, and this many bytes need not be searched again.
    NotFound { ruled_out: usize },
}

impl SerialMatcher {
    /// Reads bare text, or the key `text` or `pattern`.
    pub fn read(value: &Node) -> Result<Self> {
        if !value.is_map() {
            return Self::read_text(value);
        }
        let fields = value.fields()?.only(&["text", "pattern"])?;
        let node = fields.require_either("text", "pattern")?;
        if fields.get("text").is_some() { Self::read_text(node) } else { Self::read_pattern(node) }
    }

    fn read_text(node: &Node) -> Result<Self> {
        Self::of_text(node.text()?).map_err(|error| node.place.blame(error))
    }

    fn read_pattern(node: &Node) -> Result<Self> {
        match RegexBuilder::new(node.text()?).size_limit(MAX_PATTERN_BYTES).build() {
            Ok(regex) => Ok(Self::Pattern(regex)),
            Err(error) => Err(node.place.error(format!("this pattern is not valid: {error}"))),
        }
    }

    pub fn of_text(text: &str) -> Result<Self> {
        if text.is_empty() {
            return Err(Diagnostic::new(Severity::BadInput, "empty text is always found"));
        }
        Ok(Self::Text(text.to_owned()))
    }

    fn search(&self, output: &[u8]) -> Search {
        match self {
            Self::Text(text) => search_text(output, text.as_bytes()),
            Self::Pattern(regex) => search_lines(output, regex),
        }
    }
}

fn search_text(output: &[u8], text: &[u8]) -> Search {
    match output.windows(text.len()).position(|window| window == text) {
        Some(start) => Search::Found { end: start + text.len() },
        // The last bytes may be the start of a match.
        None => Search::NotFound { ruled_out: (output.len() + 1).saturating_sub(text.len()) },
    }
}

fn search_lines(output: &[u8], regex: &Regex) -> Search {
    // An unfinished line is looked at again after every byte, and `contains` is the fastest way through it.
    if !output.contains(&b'\n') {
        return Search::NotFound { ruled_out: 0 };
    }
    let mut end = 0;
    for line in output.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n")) {
        end += line.len();
        if regex.is_match(String::from_utf8_lossy(line).trim_end_matches(['\r', '\n'])) {
            return Search::Found { end };
        }
    }
    Search::NotFound { ruled_out: end }
}

impl fmt::Display for SerialMatcher {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SerialMatcher::Text(text) => write!(formatter, "{text:?}"),
            SerialMatcher::Pattern(regex) => write!(formatter, "a line that matches /{regex}/"),
        }
    }
}

/// The recent serial output. Positions count from the first byte ever sent.
#[derive(Default)]
pub(super) struct Transcript {
    recent: Vec<u8>,
    /// How many bytes came before the recent ones.
    forgotten: usize,
}

impl Transcript {
    /// The position after the last byte.
    pub fn end(&self) -> usize {
        self.forgotten + self.recent.len()
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.recent.extend(bytes);
        if self.recent.len() > 2 * KEPT_BYTES {
            self.recent.drain(..KEPT_BYTES);
            self.forgotten += KEPT_BYTES;
        }
    }

    /// The end of the first match after the position `from`. With no match, `from` moves on past what is ruled out.
    pub fn find(&self, matcher: &SerialMatcher, from: &mut usize) -> Option<usize> {
        *from = (*from).max(self.forgotten);
        match matcher.search(&self.recent[*from - self.forgotten..]) {
            Search::Found { end } => Some(*from + end),
            Search::NotFound { ruled_out } => {
                *from += ruled_out;
                None
            }
        }
    }

    /// The last few lines, for a failure's message.
    pub fn tail(&self) -> String {
        let text = String::from_utf8_lossy(&self.recent[self.recent.len().saturating_sub(SHOWN_BYTES)..]);
        let lines: Vec<&str> = text.lines().collect();
        match &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
            [] => "There was no serial output.".to_owned(),
            last => format!("The last serial output:\n    {}", last.join("\n    ")),
        }
    }
}
