//! Which row of the picture each line of the glass shows (tables 10-1 to 10-3 of the datasheet).

use super::memory::ROWS;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scan {
    /// The multiplex ratio.
    pub rows: usize,
    pub start_line: usize,
    pub offset: usize,
    pub reversed: bool,
    pub alternating: bool,
    pub sides_swapped: bool,
}

impl Scan {
    pub fn new() -> Self {
        Self { rows: ROWS, start_line: 0, offset: 0, reversed: false, alternating: true, sides_swapped: false }
    }

    /// The row that is `y` lines from the top, before the start line is added, if that line is scanned at all.
    pub fn row_at(&self, y: usize) -> Option<usize> {
        // The lines are wired to the chip's two sides by turns, from COM0 at the bottom.
        let line = ROWS - 1 - y;
        let (side, along) = ((line % 2) ^ usize::from(self.sides_swapped), line / 2);
        let common = if self.alternating { 2 * along + side } else { ROWS / 2 * side + along };
        let turn = if self.reversed { ROWS + self.rows - 1 - common } else { common };
        Some((turn + self.offset) % ROWS).filter(|&row| row < self.rows)
    }
}
