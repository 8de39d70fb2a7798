//! The text of the serial monitor pane.

/// Only this much of the latest output is kept, which is more than any pane shows.
const KEPT_BYTES: usize = 8192;
const ESCAPE: char = '\x1b';
const CLEAR_SCREEN: &str = "\x1b[2J";

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Terminal {
    output: Vec<u8>,
    /// The line that is being typed, while the keyboard is the pane's.
    typed: Option<String>,
    is_hidden: bool,
}

impl Terminal {
    pub fn print(&mut self, bytes: &[u8]) {
        self.output.extend(bytes);
        self.output.drain(..self.output.len().saturating_sub(KEPT_BYTES));
    }

    pub fn toggle_hidden(&mut self) {
        self.is_hidden = !self.is_hidden;
    }

    pub fn is_typing(&self) -> bool {
        self.typed.is_some()
    }

    pub fn toggle_typing(&mut self) {
        self.typed = if self.is_typing() { None } else { Some(String::new()) };
        self.is_hidden = false;
    }

    pub fn type_in(&mut self, character: char) {
        if let Some(line) = &mut self.typed
            && !character.is_control()
        {
            line.push(character);
        }
    }

    pub fn erase(&mut self) {
        if let Some(line) = &mut self.typed {
            line.pop();
        }
    }

    /// What has been typed, with a line end. Typing goes on with an empty line.
    pub fn take_line(&mut self) -> String {
        self.typed.as_mut().map(std::mem::take).unwrap_or_default() + "\n"
    }

    /// Exactly `rows` lines: the end of the output, and last the line for typing. A hidden pane has none.
    pub fn lines(&self, rows: usize, columns: usize) -> Vec<String> {
        if self.is_hidden {
            return Vec::new();
        }
        let output_rows = rows - 1;
        let mut lines = wrap(&without_escapes(&String::from_utf8_lossy(&self.output)), columns);
        lines.drain(..lines.len().saturating_sub(output_rows));
        lines.resize(output_rows, String::new());
        let prompt = match &self.typed {
            Some(line) => format!("> {line}█"),
            None => "(Tab to type)".to_owned(),
        };
        lines.extend(wrap(&prompt, columns).pop());
        lines
    }
}

/// The text since the screen was last cleared. Every other escape sequence is dropped, up to its final letter.
fn without_escapes(text: &str) -> String {
    let since_clear = text.rsplit(CLEAR_SCREEN).next().unwrap_or_default();
    let mut pieces = since_clear.split(ESCAPE);
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if let Some((_sequence, rest)) = piece.split_once(|character: char| character.is_ascii_alphabetic()) {
            plain += rest;
        }
    }
    plain
}

/// The lines of a text, broken at `columns` and without control characters.
pub(super) fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines() {
        let characters: Vec<char> =
            line.replace('\t', "    ").chars().filter(|character| !character.is_control()).collect();
        if characters.is_empty() {
            lines.push(String::new());
        }
        lines.extend(characters.chunks(columns).map(String::from_iter));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::Terminal;

    #[test]
    fn the_pane_shows_the_end_of_the_output_as_plain_text() {
        let mut terminal = Terminal::default();
        terminal.print(b"gone\x1b[2J\x1b[Hone\r\n\x1b[1;31mtwo\x07 is longer\n");
        terminal.toggle_typing();
        for character in "hi!".chars() {
            terminal.type_in(character);
        }
        terminal.erase();
        assert_eq!(terminal.lines(5, 8), ["one", "two is l", "onger", "", "> hi█"]);
        assert_eq!(terminal.lines(2, 8), ["onger", "> hi█"]);
        assert_eq!(terminal.take_line(), "hi\n");
    }
}
