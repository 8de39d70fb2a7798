//! What an output part shows, as data and as the text that snapshots hold.

use std::fmt;
use std::time::Duration;

use super::grid::Grid;

/// One LED, over the last 50 ms.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lamp {
    /// Whether it counts as lit.
    pub on: bool,
    /// Whether it is lit at this very instant.
    pub lit: bool,
    /// The share of the time that it was lit, from 0 to 1.
    pub brightness: f32,
    /// How often it has come on since power-on.
    pub flashes: u64,
}

/// A steady tone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// Its pitch.
    pub hz: f64,
    /// When it began, since power-on.
    pub start: Duration,
    /// How long it lasted, or has so far.
    pub length: Duration,
}

impl Note {
    /// The nearest note of the equal-tempered scale in which A4 is 440 Hz, such as `C#5`.
    pub fn name(&self) -> String {
        const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
        let from_c0 = (12.0 * (self.hz / 440.0).log2()).round() as i32 + 57;
        format!("{}{}", NAMES[from_c0.rem_euclid(12) as usize], from_c0.div_euclid(12))
    }
}

/// One place of a seven-segment display.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Digit {
    /// The lit segments: `A` in bit 0 up to `G` in bit 6.
    pub segments: u8,
    /// Whether the point after it is lit.
    pub point: bool,
    /// Whether the colon after it is lit.
    pub colon: bool,
}

/// The patterns that read as a character. 7 and 9 are each drawn in two ways.
#[rustfmt::skip]
const GLYPHS: &[(u8, char)] = &[
    (0x00, ' '), (0x3f, '0'), (0x06, '1'), (0x5b, '2'), (0x4f, '3'), (0x66, '4'), (0x6d, '5'), (0x7d, '6'), (0x07, '7'),
    (0x27, '7'), (0x7f, '8'), (0x6f, '9'), (0x67, '9'), (0x77, 'A'), (0x7c, 'b'), (0x39, 'C'), (0x58, 'c'), (0x5e, 'd'),
    (0x79, 'E'), (0x71, 'F'), (0x3d, 'G'), (0x76, 'H'), (0x74, 'h'), (0x30, 'I'), (0x1e, 'J'), (0x38, 'L'), (0x54, 'n'),
    (0x5c, 'o'), (0x73, 'P'), (0x50, 'r'), (0x78, 't'), (0x3e, 'U'), (0x1c, 'u'), (0x6e, 'y'), (0x40, '-'), (0x08, '_'),
    (0x48, '='), (0x63, '°'),
];

/// The character that it looks like, or else its segments, as in `[ADG]`; then any `.` and `:`.
impl fmt::Display for Digit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lit = ('A'..='G').enumerate().filter(|(bit, _)| self.segments >> bit & 1 != 0).map(|(_, name)| name);
        match GLYPHS.iter().find(|&&(segments, _)| segments == self.segments) {
            Some((_, character)) => write!(formatter, "{character}"),
            None => write!(formatter, "[{}]", lit.collect::<String>()),
        }?;
        write!(formatter, "{}{}", if self.point { "." } else { "" }, if self.colon { ":" } else { "" })
    }
}

/// What a part shows. Its `Display` is the part's text view, with no line break at the end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum View {
    /// A one-colour matrix or screen: `#` is lit and `.` is dark.
    Dots(Grid<bool>),
    /// Addressable pixels as `0xrrggbb`, written `rrggbb` with spaces between.
    Pixels(Grid<u32>),
    /// An LED: `on` or `off`.
    Lamp(Lamp),
    /// What a buzzer has played: a line for each note and each rest, or `silent`.
    Notes(Vec<Note>),
    /// A character display: a line a row, with its spaces.
    Text(Grid<char>),
    /// A seven-segment display, from the left: one line, such as `12:34` or ` -4.2`.
    Digits(Vec<Digit>),
    /// A servo's horn in degrees, written to the nearest, as in `90°`.
    Angle(f64),
}

/// A shorter gap between notes is not listed as a rest.
const SHORTEST_REST: Duration = Duration::from_millis(10);

impl fmt::Display for View {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = match self {
            View::Dots(grid) => {
                grid.rows().map(|row| row.iter().map(|&lit| if lit { '#' } else { '.' }).collect()).collect()
            }
            View::Pixels(grid) => grid
                .rows()
                .map(|row| row.iter().map(|rgb| format!("{rgb:06x}")).collect::<Vec<_>>().join(" "))
                .collect(),
            View::Lamp(lamp) => vec![if lamp.on { "on" } else { "off" }.into()],
            View::Notes(notes) if notes.is_empty() => vec!["silent".into()],
            View::Notes(notes) => score(notes),
            View::Text(grid) => grid.rows().map(String::from_iter).collect(),
            View::Digits(digits) => vec![digits.iter().map(Digit::to_string).collect()],
            View::Angle(degrees) => vec![format!("{degrees:.0}°")],
        };
        formatter.write_str(&lines.join("\n"))
    }
}

fn score(notes: &[Note]) -> Vec<String> {
    let millis = |duration: Duration| (duration.as_micros() + 500) / 1000;
    let mut lines = Vec::new();
    let mut quiet_since = None;
    for note in notes {
        let rest = quiet_since.replace(note.start + note.length).map(|since| note.start.saturating_sub(since));
        if let Some(rest) = rest.filter(|&rest| rest >= SHORTEST_REST) {
            lines.push(format!("rest {} ms", millis(rest)));
        }
        lines.push(format!("{} {:.0} Hz {} ms", note.name(), note.hz, millis(note.length)));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_turn_is_clockwise() {
        let top_left_and_next = Grid::from_fn(3, 2, |x, y| y == 0 && x < 2);
        let text = |quarters| View::Dots(top_left_and_next.clone().turned(quarters)).to_string();
        assert_eq!([text(0), text(1), text(2), text(3)], ["##.\n...", ".#\n.#\n..", "...\n.##", "..\n#.\n#."]);
    }

    #[test]
    fn notes_are_named_by_the_nearest_semitone() {
        let name = |hz| Note { hz, start: Duration::ZERO, length: Duration::ZERO }.name();
        assert_eq!([440.0, 261.6, 247.0, 554.0, 4186.0].map(name), ["A4", "C4", "B3", "C#5", "C8"]);
    }
}
