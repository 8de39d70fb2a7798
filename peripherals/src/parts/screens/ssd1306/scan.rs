//! Which row of the picture each line of the panel shows (tables 10-1 to 10-3 of the SSD1306's datasheet).

use super::memory::ROWS;

/// The settings that map the picture's rows to the chip's COM pins.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scan {
    /// The multiplex ratio: how many rows are scanned.
    pub rows: usize,
    /// The row of memory that is the picture's first.
    pub start_line: usize,
    /// The display offset: how many COM pins the picture is shifted by.
    pub offset: usize,
    /// Whether the scan runs from the last COM pin to the first.
    pub is_reversed: bool,
    /// Whether successive rows go to the chip's two sides in turn ("alternative COM pin configuration").
    pub is_alternating: bool,
    /// Whether the chip's two sides are swapped ("COM left/right remap").
    pub swaps_sides: bool,
}

impl Scan {
    /// The settings after a reset.
    pub fn new() -> Self {
        Self { rows: ROWS, start_line: 0, offset: 0, is_reversed: false, is_alternating: true, swaps_sides: false }
    }

    /// The row that shows `y` lines from the top, before the start line is added, or `None` if none is scanned there.
    pub fn row_at(&self, y: usize) -> Option<usize> {
        // The panel's lines are wired to the chip's two sides in turn, from COM0 at the bottom.
        let line = ROWS - 1 - y;
        let side = (line % 2) ^ usize::from(self.swaps_sides);
        let pin_on_side = line / 2;
        let com = if self.is_alternating { 2 * pin_on_side + side } else { ROWS / 2 * side + pin_on_side };
        let scan_position = if self.is_reversed { ROWS + self.rows - 1 - com } else { com };
        let row = (scan_position + self.offset) % ROWS;
        if row < self.rows { Some(row) } else { None }
    }
}
