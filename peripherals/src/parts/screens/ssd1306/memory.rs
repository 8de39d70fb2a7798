//! The SSD1306's display memory, and the address that moves through it (sections 8.7 and 10.1.3 of the datasheet).

pub(super) const COLUMNS: usize = 128;
pub(super) const ROWS: usize = 64;
/// The number of rows in a page, which is one for each bit of a byte.
const PAGE_ROWS: usize = 8;
const PAGES: usize = ROWS / PAGE_ROWS;

const LAST_COLUMN: u8 = COLUMNS as u8 - 1;
const LAST_PAGE: u8 = PAGES as u8 - 1;

/// How the address moves after each byte of data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum AddressingMode {
    /// Along the page, and then on to the next page.
    Horizontal,
    /// Down the column, and then on to the next column.
    Vertical,
    /// Along the page, and then back to the start of the same page.
    Page,
}

/// The direction of a horizontal scroll. Right is towards higher column addresses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Direction {
    Left,
    Right,
}

/// The pages that a horizontal scroll moves, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PageRange {
    first: u8,
    last: u8,
}

impl PageRange {
    /// Makes a range from two parameters of a command, of which only the low three bits count.
    pub fn new(first: u8, last: u8) -> Self {
        Self { first: first & LAST_PAGE, last: last & LAST_PAGE }
    }
}

/// The column address or the page address, with the limits that it runs between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct AddressCounter {
    pub value: u8,
    first: u8,
    last: u8,
    /// The bits that the counter has.
    mask: u8,
}

impl AddressCounter {
    /// A column address that starts at `first`, and goes back there after `last`.
    pub fn columns(first: u8, last: u8) -> Self {
        Self::new(first, last, LAST_COLUMN)
    }

    /// A page address that starts at `first`, and goes back there after `last`.
    pub fn pages(first: u8, last: u8) -> Self {
        Self::new(first, last, LAST_PAGE)
    }

    fn new(first: u8, last: u8, mask: u8) -> Self {
        Self { value: first & mask, first: first & mask, last: last & mask, mask }
    }

    /// Counts on by one, and returns whether that took the counter back to its first value.
    fn advance(&mut self) -> bool {
        let wraps = self.value == self.last;
        self.value = if wraps { self.first } else { (self.value + 1) & self.mask };
        wraps
    }

    /// Counts on by one, and carries into `outer` on going back to the first value.
    fn advance_with_carry(&mut self, outer: &mut Self) {
        let wrapped = self.advance();
        if wrapped {
            outer.advance();
        }
    }
}

/// The display memory, which has a bit for each dot.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Memory {
    /// Each page's bytes, from the left of the panel. Bit 0 of a byte is the page's top row.
    pub pages: [[u8; COLUMNS]; PAGES],
    pub mode: AddressingMode,
    pub column: AddressCounter,
    pub page: AddressCounter,
    /// Whether column 0 is SEG127, which is on the left. The remap affects only later writes (section 10.1.8).
    pub is_remapped: bool,
}

impl Memory {
    /// Makes a clear memory, with the addressing that the chip has after a reset.
    pub fn new() -> Self {
        Self {
            pages: [[0; COLUMNS]; PAGES],
            mode: AddressingMode::Page,
            column: AddressCounter::columns(0, LAST_COLUMN),
            page: AddressCounter::pages(0, LAST_PAGE),
            is_remapped: false,
        }
    }

    /// Stores a byte at the current address, and moves the address on.
    pub fn write(&mut self, byte: u8) {
        let page = usize::from(self.page.value);
        let column = usize::from(self.column.value);
        let x = if self.is_remapped { column } else { COLUMNS - 1 - column };
        self.pages[page][x] = byte;
        match self.mode {
            AddressingMode::Horizontal => self.column.advance_with_carry(&mut self.page),
            AddressingMode::Vertical => self.page.advance_with_carry(&mut self.column),
            AddressingMode::Page => {
                self.column.advance();
            }
        }
    }

    /// Whether the bit is set that lies `x` dots from the left of the panel, in a row of the memory.
    pub fn is_set(&self, x: usize, row: usize) -> bool {
        let byte = self.pages[row / PAGE_ROWS][x];
        byte >> (row % PAGE_ROWS) & 1 != 0
    }

    /// Moves some pages sideways by a number of columns. What leaves one side comes back on the other.
    pub fn rotate(&mut self, pages: PageRange, direction: Direction, columns: u64) {
        let columns = (columns % COLUMNS as u64) as usize;
        // Without the remap, higher addresses are further to the left of the panel.
        let moves_right_on_panel = (direction == Direction::Right) == self.is_remapped;
        let rightwards = if moves_right_on_panel { columns } else { COLUMNS - columns };
        for page in pages.first..=pages.last {
            self.pages[usize::from(page)].rotate_right(rightwards);
        }
    }
}
