//! The display's memory, and the pointer that moves through it (sections 8.7 and 10.1.3 of the datasheet).

pub(super) const COLUMNS: usize = 128;
pub(super) const ROWS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
    Horizontal,
    Vertical,
    Page,
}

/// One half of the pointer, and the limits that it runs between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    pub at: u8,
    first: u8,
    last: u8,
    mask: u8,
}

impl Window {
    pub fn new(first: u8, last: u8, mask: u8) -> Self {
        Self { at: first & mask, first: first & mask, last: last & mask, mask }
    }

    /// Moves on by one, and tells whether that took it back to the start.
    fn advance(&mut self) -> bool {
        let wraps = self.at == self.last;
        self.at = if wraps { self.first } else { (self.at + 1) & self.mask };
        wraps
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Memory {
    /// Eight rows to a page, with the top one in bit 0, and columns from the left of the glass.
    pub pages: [[u8; COLUMNS]; ROWS / 8],
    pub mode: Mode,
    pub columns: Window,
    pub page: Window,
    /// Whether column 0 is SEG127, which is on the left. It acts only on later writes (section 10.1.8).
    pub remapped: bool,
}

impl Memory {
    pub fn new() -> Self {
        Self {
            pages: [[0; COLUMNS]; ROWS / 8],
            mode: Mode::Page,
            columns: Window::new(0, 0x7f, 0x7f),
            page: Window::new(0, 7, 7),
            remapped: false,
        }
    }

    pub fn write(&mut self, byte: u8) {
        let column = usize::from(self.columns.at);
        self.pages[usize::from(self.page.at)][if self.remapped { column } else { COLUMNS - 1 - column }] = byte;
        let (inner, outer) = match self.mode {
            Mode::Horizontal => (&mut self.columns, Some(&mut self.page)),
            Mode::Vertical => (&mut self.page, Some(&mut self.columns)),
            Mode::Page => (&mut self.columns, None),
        };
        if let (true, Some(outer)) = (inner.advance(), outer) {
            outer.advance();
        }
    }

    pub fn is_set(&self, x: usize, row: usize) -> bool {
        self.pages[row / 8][x] >> (row % 8) & 1 != 0
    }

    /// Moves the pages from `first` to `last` round by some columns. Right is towards higher addresses.
    pub fn rotate(&mut self, [first, last]: [u8; 2], right: bool, columns: u64) {
        let columns = (columns % COLUMNS as u64) as usize;
        for page in first & 7..=last & 7 {
            let rightwards = if right == self.remapped { columns } else { COLUMNS - columns };
            self.pages[usize::from(page)].rotate_right(rightwards);
        }
    }
}
