//! The HD44780's two character ROMs (table 4 of the HD44780U datasheet), read from the text files beside this one.
//!
//! A file is made of blocks of nine lines, with six columns for each character. The first line has the character's code
//! in hexadecimal and its Unicode equivalent, and the other eight are its rows of dots. A code that is not listed is
//! blank.

use std::sync::LazyLock;

use crate::kit::lcd_cells::{DOT_COLUMNS, DOT_ROWS};

/// The lines in a block of a font file: the labels, and then the rows of dots.
const BLOCK_LINES: usize = 1 + DOT_ROWS;
/// The columns for each character in a font file: its dots, and a space.
const GLYPH_WIDTH: usize = DOT_COLUMNS + 1;

static A00: LazyLock<[Glyph; 256]> = LazyLock::new(|| parse_font(include_str!("a00.txt")));
static A02: LazyLock<[Glyph; 256]> = LazyLock::new(|| parse_font(include_str!("a02.txt")));

/// One character of a font.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Glyph {
    /// The character that stands for the glyph in a text view.
    pub character: char,
    /// The rows of dots from the top, each with its leftmost dot in bit 4.
    pub rows: [u8; DOT_ROWS],
}

impl Glyph {
    pub const BLANK: Self = Self { character: ' ', rows: [0; DOT_ROWS] };

    /// The `(x, y)` of each dot that is on.
    pub fn dots(self) -> Vec<(usize, usize)> {
        let mut dots = Vec::new();
        for y in 0..DOT_ROWS {
            for x in 0..DOT_COLUMNS {
                if self.has_dot(x, y) {
                    dots.push((x, y));
                }
            }
        }
        dots
    }

    /// Whether the dot in column `x` and row `y` is on.
    pub fn has_dot(self, x: usize, y: usize) -> bool {
        self.rows[y] & (0x10 >> x) != 0
    }
}

/// A character ROM, by its code in the datasheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Font {
    /// The Japanese font.
    A00,
    /// The European font.
    A02,
}

impl Font {
    pub fn glyph(self, code: u8) -> Glyph {
        match self {
            Font::A00 => A00[usize::from(code)],
            Font::A02 => A02[usize::from(code)],
        }
    }
}

fn parse_font(text: &str) -> [Glyph; 256] {
    let mut lines: Vec<Vec<char>> = text.lines().map(|line| line.chars().collect()).collect();
    lines.retain(|line| !line.is_empty());
    let mut glyphs = [Glyph::BLANK; 256];
    for block in lines.chunks(BLOCK_LINES) {
        // A label is two digits, a space and a character, as in `41 A`.
        for (index, label) in block[0].chunks(GLYPH_WIDTH).enumerate() {
            let digits = String::from_iter(&label[..2]);
            let code = usize::from_str_radix(&digits, 16).expect("a label begins with a code");
            let left = index * GLYPH_WIDTH;
            let rows = std::array::from_fn(|row| parse_row(&block[1 + row][left..left + DOT_COLUMNS]));
            glyphs[code] = Glyph { character: label[3], rows };
        }
    }
    glyphs
}

/// Turns a row of dots such as `.###.` into bits.
fn parse_row(dots: &[char]) -> u8 {
    let mut bits = 0;
    for &dot in dots {
        bits = bits << 1 | u8::from(dot == '#');
    }
    bits
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The codes that have no dots, apart from those of the custom characters.
    fn blank_codes(font: Font) -> Vec<u8> {
        (0x10..=0xff).filter(|&code| font.glyph(code).dots().is_empty()).collect()
    }

    /// The characters that a font has in place of printable ASCII.
    fn differences_from_ascii(font: Font) -> String {
        let mut differences = String::new();
        for code in 0x20..=0x7e {
            let character = font.glyph(code).character;
            if character != char::from(code) {
                differences.push(character);
            }
        }
        differences
    }

    #[test]
    fn only_the_datasheets_gaps_are_blank() {
        let japanese_gaps: Vec<u8> = (0x10..=0x20).chain(0x80..=0xa0).chain([0xfe]).collect();
        assert_eq!(blank_codes(Font::A00), japanese_gaps);
        assert_eq!(blank_codes(Font::A02), [0x20]);
    }

    #[test]
    fn ascii_is_itself_but_for_the_japanese_yen_and_arrows() {
        assert_eq!(differences_from_ascii(Font::A00), "¥→");
        assert_eq!(differences_from_ascii(Font::A02), "");
    }
}
