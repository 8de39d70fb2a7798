//! The text of the serial monitor pane.

/// Only this much of the latest output is kept, which is more than any pane shows.
const KEPT_BYTES: usize = 8192;
const ESCAPE: char = '\x1b';
const CLEAR_SCREEN: &str = "\x1b[2J";

/// The serial monitor pane: the firmware's latest output, and the line that the user is typing.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct SerialTerminal {
    output: Vec<u8>,
    /// The line that is being typed, or `None` while the pane does not have the keyboard's focus.
    typed: Option<String>,
    is_hidden: bool,
}

impl SerialTerminal {
    /// Adds serial output to the pane.
    pub fn print(&mut self, bytes: &[u8]) {
        self.output.extend(bytes);
        keep_last(&mut self.output, KEPT_BYTES);
    }

    pub fn toggle_hidden(&mut self) {
        self.is_hidden = !self.is_hidden;
    }

    /// Whether the pane has the keyboard's focus.
    pub fn is_typing(&self) -> bool {
        self.typed.is_some()
    }

    /// Takes the keyboard's focus, or gives it up and drops the typed line. Either way the pane is shown.
    pub fn toggle_typing(&mut self) {
        self.typed = if self.is_typing() { None } else { Some(String::new()) };
        self.is_hidden = false;
    }

    /// Adds a printable character to the typed line, if the pane has the keyboard's focus.
    pub fn type_in(&mut self, character: char) {
        if let Some(line) = &mut self.typed
            && !character.is_control()
        {
            line.push(character);
        }
    }

    /// Removes the last character of the typed line.
    pub fn erase(&mut self) {
        if let Some(line) = &mut self.typed {
            line.pop();
        }
    }

    /// Takes the typed line, with a line end added. Typing goes on with an empty line.
    pub fn take_line(&mut self) -> String {
        let line = match &mut self.typed {
            Some(line) => std::mem::take(line),
            None => String::new(),
        };
        line + "\n"
    }

    /// The pane's text in exactly `rows` lines: the end of the output, and then the prompt. A hidden pane has none.
    pub fn lines(&self, rows: usize, columns: usize) -> Vec<String> {
        if self.is_hidden {
            return Vec::new();
        }
        let output = without_escapes(&String::from_utf8_lossy(&self.output));
        let output_rows = rows - 1;
        let mut lines = wrap(&output, columns);
        keep_last(&mut lines, output_rows);
        lines.resize(output_rows, String::new());
        lines.push(self.prompt(columns));
        lines
    }

    /// The pane's last line. Of a typed line that is too long for it, it shows the end.
    fn prompt(&self, columns: usize) -> String {
        let prompt = match &self.typed {
            Some(line) => format!("> {line}█"),
            None => "(Tab to type)".to_owned(),
        };
        wrap(&prompt, columns).pop().unwrap_or_default()
    }
}

/// Removes all but the last `count` items.
fn keep_last<T>(items: &mut Vec<T>, count: usize) {
    let excess = items.len().saturating_sub(count);
    items.drain(..excess);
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

/// Breaks a text into lines of at most `columns` characters. A tab becomes spaces, and other control characters go.
pub(super) fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines() {
        let without_tabs = line.replace('\t', "    ");
        let printable: Vec<char> = without_tabs.chars().filter(|character| !character.is_control()).collect();
        if printable.is_empty() {
            lines.push(String::new());
        }
        lines.extend(printable.chunks(columns).map(String::from_iter));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::SerialTerminal;

    #[test]
    fn the_pane_shows_the_end_of_the_output_as_plain_text() {
        let mut terminal = SerialTerminal::default();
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
