//! The LCD panel: which of the controller's characters each of its cells shows.

use super::controller::{Controller, Cursor, LinePosition};
use super::font::{Font, Glyph};
use crate::art::Color;
use crate::base::Grid;
use crate::kit::lcd_cells::UNDERLINE_ROW;
use crate::wokwi_screenshot::lcd::{self, LcdCharacter, LcdContents};

/// The characters that stand for the eight custom ones in a text view.
const CUSTOM_PLACEHOLDERS: [char; 8] = ['⓪', '①', '②', '③', '④', '⑤', '⑥', '⑦'];
/// The first code that the font's ROM defines. The codes below it are the custom characters.
const FIRST_ROM_CODE: u8 = 0x10;

/// What one cell of the panel shows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub column: usize,
    pub row: usize,
    glyph: Glyph,
    cursor: Cursor,
}

impl Cell {
    /// Whether the character or the cursor turns on the dot in column `x` and row `y`.
    pub fn shows_dot(&self, x: usize, y: usize) -> bool {
        self.glyph.has_dot(x, y) || self.cursor.block || (self.cursor.underline && y == UNDERLINE_ROW)
    }

    fn for_screenshot(&self) -> LcdCharacter {
        LcdCharacter {
            column: self.column,
            row: self.row,
            dots: self.glyph.dots(),
            has_block_cursor: self.cursor.block,
            has_underline_cursor: self.cursor.underline,
        }
    }
}

/// The size, the font and the colours of a module's display.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Panel {
    pub columns: usize,
    pub rows: usize,
    pub font: Font,
    pub text_color: Color,
    pub background: Color,
}

impl Panel {
    /// The characters that the panel shows, without the cursor.
    pub fn text(&self, controller: &Controller) -> Grid<char> {
        Grid::from_fn(self.columns, self.rows, |column, row| {
            let position = self.line_position(column, row);
            self.glyph_at(position, controller).character
        })
    }

    /// What each cell shows, row by row.
    pub fn cells(&self, controller: &Controller, now: u64) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.rows * self.columns);
        for row in 0..self.rows {
            for column in 0..self.columns {
                let position = self.line_position(column, row);
                let glyph = self.glyph_at(position, controller);
                let cursor = controller.cursor_at(position, now);
                cells.push(Cell { column, row, glyph, cursor });
            }
        }
        cells
    }

    /// The picture that `take-screenshot` gives of the panel.
    pub fn screenshot(&self, controller: &Controller, is_backlit: bool, now: u64) -> Grid<u32> {
        lcd::picture(&LcdContents {
            columns: self.columns,
            rows: self.rows,
            characters: self.cells(controller, now).iter().map(Cell::for_screenshot).collect(),
            text_color: self.text_color,
            background: self.background,
            is_backlit,
        })
    }

    /// Where a cell lies on the controller's two lines. The third and fourth rows continue the first and second.
    fn line_position(&self, column: usize, row: usize) -> LinePosition {
        LinePosition { line: row % 2, offset: row / 2 * self.columns + column }
    }

    fn glyph_at(&self, position: LinePosition, controller: &Controller) -> Glyph {
        match controller.code_at(position) {
            None => Glyph::BLANK,
            Some(code @ ..FIRST_ROM_CODE) => {
                let character = CUSTOM_PLACEHOLDERS[usize::from(code & 7)];
                Glyph { character, rows: controller.custom_character(code) }
            }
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
        const DISPLAY_ON: u8 = 0x0c;
        let mut controller = Controller::new(Timebase { hz: 16_000_000 });
        controller.execute(DISPLAY_ON);
        controller.write(b'H');
        controller.write(b'e');
        let background = Color::rgb(0x6cb201);
        let panel = Panel { columns: 16, rows: 2, font: Font::A00, text_color: Color::BLACK, background };
        let image = panel.screenshot(&controller, true, 0);

        // A dot, a cell's shadow, and the gap between two cells.
        assert_eq!(image.get(0, 0), Some(0x000000));
        assert_eq!(image.get(5, 0), Some(0x67aa01));
        assert_eq!(image.get(12, 0), Some(0x6cb201));
        // The pixels that depend on the finest details of the rounding.
        assert_eq!(image.get(15, 8), Some(0x345500));
        assert_eq!(image.get(53, 42), Some(0x6bb001));
        assert_eq!(image.get(14, 20), Some(0x68ac01));
        assert_eq!(image.get(171, 20), Some(0x69ac01));
    }
}
