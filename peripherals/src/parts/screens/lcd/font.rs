//! The two character ROMs (table 4 of the HD44780U datasheet), read from the pictures beside this file.
//!
//! A picture is blocks of nine lines, six columns to a character: its code in hexadecimal and its Unicode equal, and
//! then its eight rows of dots. A code that is not listed is blank.

use std::sync::LazyLock;

static A00: LazyLock<[Glyph; 256]> = LazyLock::new(|| read(include_str!("a00.txt")));
static A02: LazyLock<[Glyph; 256]> = LazyLock::new(|| read(include_str!("a02.txt")));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Glyph {
    pub character: char,
    /// From the top, with the leftmost dot in bit 4.
    pub rows: [u8; 8],
}

impl Glyph {
    pub const BLANK: Self = Self { character: ' ', rows: [0; 8] };

    /// Each dot that is on, as its column and row.
    pub fn dots(self) -> impl Iterator<Item = (usize, usize)> {
        (0..8).flat_map(|y| (0..5).map(move |x| (x, y))).filter(move |&(x, y)| self.has_dot(x, y))
    }

    pub fn has_dot(self, x: usize, y: usize) -> bool {
        self.rows[y] & 0x10 >> x != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Font {
    A00,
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

fn read(picture: &str) -> [Glyph; 256] {
    let mut glyphs = [Glyph::BLANK; 256];
    let lines: Vec<Vec<char>> =
        picture.lines().filter(|line| !line.is_empty()).map(|line| line.chars().collect()).collect();
    for block in lines.chunks(9) {
        for (index, label) in block[0].chunks(6).enumerate() {
            let code = usize::from_str_radix(&String::from_iter(&label[..2]), 16).expect("a label begins with a code");
            let dots = |row: usize| block[1 + row][6 * index..][..5].iter();
            let rows = std::array::from_fn(|row| dots(row).fold(0, |bits, &dot| bits << 1 | u8::from(dot == '#')));
            glyphs[code] = Glyph { character: label[3], rows };
        }
    }
    glyphs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_datasheets_gaps_are_blank() {
        let blanks = |font: Font| (0x10..=0xff).filter(move |&code| font.glyph(code).rows == [0; 8]);
        assert!(blanks(Font::A00).eq((0x10..=0x20).chain(0x80..=0xa0).chain([0xfe])));
        assert!(blanks(Font::A02).eq([0x20]));
    }

    #[test]
    fn ascii_is_itself_but_for_the_japanese_yen_and_arrows() {
        let others = |font: Font| {
            let characters = (0x20..=0x7e).map(|code| (char::from(code), font.glyph(code).character));
            characters.filter(|(ascii, own)| ascii != own).map(|(_, own)| own).collect::<String>()
        };
        assert_eq!([others(Font::A00), others(Font::A02)], ["¥→", ""]);
    }
}
