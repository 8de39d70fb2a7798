//! Looking for text in what the firmware has printed.

use regex_lite::{Regex, RegexBuilder};

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::formats::Node;

/// Output further back than this cannot be found any more.
const KEPT_BYTES: usize = 1 << 20;
const SHOWN_LINES: usize = 6;
/// Of a compiled pattern. Counts within counts make a short one huge.
const MAX_PATTERN_BYTES: usize = 1 << 17;

#[derive(Clone, Debug)]
pub(super) enum SerialMatcher {
    /// These bytes, anywhere.
    Text(String),
    /// A finished line, without its line end, in which this matches.
    Pattern(Regex),
}

impl SerialMatcher {
    pub fn read(value: &Node) -> Result<Self> {
        let text = match value.fields() {
            Ok(fields) => match fields.only(&["text", "pattern"])?.get("pattern") {
                Some(pattern) if fields.get("text").is_some() => {
                    return Err(pattern.place.error("give `text` or `pattern`, not both"));
                }
                Some(pattern) => {
                    let regex = RegexBuilder::new(pattern.text()?).size_limit(MAX_PATTERN_BYTES).build();
                    return regex
                        .map(Self::Pattern)
                        .map_err(|error| pattern.place.error(format!("this pattern is not valid: {error}")));
                }
                None => fields.require("text")?,
            },
            Err(_) => value,
        };
        Self::of_text(text.text()?).map_err(|error| text.place.blame(error))
    }

    pub fn of_text(text: &str) -> Result<Self> {
        if text.is_empty() {
            return Err(Diagnostic::new(Severity::BadInput, "empty text is always found"));
        }
        Ok(Self::Text(text.to_owned()))
    }

    /// The end of the first match in `output`, or else how much of it need not be searched again.
    fn find(&self, output: &[u8]) -> std::result::Result<usize, usize> {
        match self {
            SerialMatcher::Text(text) => {
                let found = output.windows(text.len()).position(|window| window == text.as_bytes());
                found.map(|start| start + text.len()).ok_or((output.len() + 1).saturating_sub(text.len()))
            }
            SerialMatcher::Pattern(_) if !output.contains(&b'\n') => Err(0),
            SerialMatcher::Pattern(regex) => {
                let mut end = 0;
                for line in output.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n")) {
                    end += line.len();
                    if regex.is_match(String::from_utf8_lossy(line).trim_end_matches(['\r', '\n'])) {
                        return Ok(end);
                    }
                }
                Err(end)
            }
        }
    }
}

impl std::fmt::Display for SerialMatcher {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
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
    forgotten: usize,
    /// The end of the last match.
    pub matched: usize,
}

impl Transcript {
    pub fn end(&self) -> usize {
        self.forgotten + self.recent.len()
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.recent.extend(bytes);
        if self.recent.len() > 2 * KEPT_BYTES {
            self.forgotten += self.recent.drain(..KEPT_BYTES).len();
        }
    }

    /// The end of the first match after `from`, which is moved on past whatever is ruled out.
    pub fn find(&self, matcher: &SerialMatcher, from: &mut usize) -> Option<usize> {
        *from = (*from).max(self.forgotten);
        let found = matcher.find(&self.recent[*from - self.forgotten..]);
        *from += found.err().unwrap_or(0);
        found.ok().map(|end| *from + end)
    }

    /// As [`find`](Self::find), and a match uses the output up.
    pub fn consume(&mut self, matcher: &SerialMatcher, from: &mut usize) -> bool {
        self.find(matcher, from).inspect(|&end| self.matched = end).is_some()
    }

    /// The last few lines, for a failure's message.
    pub fn tail(&self) -> String {
        let text = String::from_utf8_lossy(&self.recent[self.recent.len().saturating_sub(1000)..]);
        let lines: Vec<&str> = text.lines().collect();
        match &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
            [] => "There was no serial output.".to_owned(),
            last => format!("The last serial output:\n    {}", last.join("\n    ")),
        }
    }
}
