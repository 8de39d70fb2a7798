//! The glass: which character each of its cells shows.

use super::controller::{Controller, Cursor};
use super::font::{Font, Glyph};
use crate::art::Color;
use crate::base::Grid;
use crate::wokwi_screenshot::lcd::{self, LcdCharacter, LcdContents};

/// The text view's stand-ins for the custom characters.
const CUSTOM: [char; 8] = ['⓪', '①', '②', '③', '④', '⑤', '⑥', '⑦'];

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub column: usize,
    pub row: usize,
    pub glyph: Glyph,
    pub cursor: Cursor,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Glass {
    pub columns: usize,
    pub rows: usize,
    pub font: Font,
    pub ink: Color,
    pub background: Color,
}

impl Glass {
    pub fn text(&self, controller: &Controller) -> Grid<char> {
        Grid::from_fn(self.columns, self.rows, |column, row| self.glyph(controller, column, row).character)
    }

    pub fn cells(&self, controller: &Controller, now: u64) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(|row| (0..self.columns).map(move |column| (column, row))).map(move |(column, row)| {
            let (line, place) = self.wiring(column, row);
            Cell {
                column,
                row,
                glyph: self.glyph(controller, column, row),
                cursor: controller.cursor_at(line, place, now),
            }
        })
    }

    /// The picture that `take-screenshot` gives of the glass.
    pub fn screenshot(&self, controller: &Controller, is_backlit: bool, now: u64) -> Grid<u32> {
        let characters = self.cells(controller, now).map(|cell| LcdCharacter {
            column: cell.column,
            row: cell.row,
            dots: cell.glyph.dots().collect(),
            has_block_cursor: cell.cursor.block,
            has_underline_cursor: cell.cursor.underline,
        });
        lcd::picture(&LcdContents {
            columns: self.columns,
            rows: self.rows,
            characters: characters.collect(),
            ink: self.ink,
            background: self.background,
            is_backlit,
        })
    }

    /// The controller has two lines, so the third and fourth rows are the far ends of the first and second.
    fn wiring(&self, column: usize, row: usize) -> (usize, usize) {
        (row % 2, row / 2 * self.columns + column)
    }

    fn glyph(&self, controller: &Controller, column: usize, row: usize) -> Glyph {
        let (line, place) = self.wiring(column, row);
        match controller.code_at(line, place) {
            None => Glyph::BLANK,
            Some(code @ ..0x10) => Glyph { character: CUSTOM[usize::from(code & 7)], rows: controller.custom(code) },
            Some(code) => self.font.glyph(code),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Timebase;

    #[test]
    fn pixels_are_as_measured_in_wokwis_image() {
        let mut controller = Controller::new(Timebase { hz: 16_000_000 });
        controller.execute(0x0c);
        controller.write(b'H');
        controller.write(b'e');
        let glass =
            Glass { columns: 16, rows: 2, font: Font::A00, ink: Color::BLACK, background: Color::rgb(0x6cb201) };
        let image = glass.screenshot(&controller, true, 0);
        // Ink, shadow and the gap between cells; then the places that hang on the finest rounding.
        let places = [(0, 0), (5, 0), (12, 0), (15, 8), (53, 42), (14, 20), (171, 20)];
        let colors = [0x000000, 0x67aa01, 0x6cb201, 0x345500, 0x6bb001, 0x68ac01, 0x69ac01];
        assert_eq!(places.map(|(x, y)| image.get(x, y)), colors.map(Some));
    }
}
