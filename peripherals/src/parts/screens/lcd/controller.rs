//! The registers and memories of an HD44780, and its instructions (table 6 of the HD44780U datasheet).

use crate::base::Timebase;

/// How long most instructions take, with the usual oscillator of 270 kHz.
const INSTRUCTION_MICROS: u64 = 37;
/// How long "clear display" and "return home" take, with the usual oscillator.
const HOME_MICROS: u64 = 1520;
/// How long the blinking cursor stays on, and then off: 102,400 cycles of the oscillator.
const BLINK_MICROS: u64 = 379_259;

/// The number of characters in the display's memory, which is either one line or two lines of half as many.
const CAPACITY: u8 = 80;
/// The last address in one-line mode.
const ONLY_LINE_END: u8 = 0x4f;
// The lines' addresses in two-line mode.
const FIRST_LINE_END: u8 = 0x27;
const SECOND_LINE_START: u8 = 0x40;
const SECOND_LINE_END: u8 = 0x67;

const DDRAM_ADDRESS_MASK: u8 = 0x7f;
const CGRAM_ADDRESS_MASK: u8 = 0x3f;

/// The forms of the cursor that are showing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cursor {
    pub underline: bool,
    /// The blinking block.
    pub block: bool,
}

/// A character's position in the controller's terms, before the display is shifted.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinePosition {
    /// The line, 0 or 1.
    pub line: usize,
    /// The number of characters from the start of the line.
    pub offset: usize,
}

/// Which memory the address counter points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ram {
    /// Display data RAM, which holds the characters' codes.
    Ddram,
    /// Character generator RAM, which holds the dots of the eight custom characters.
    Cgram,
}

/// The state of an HD44780.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Controller {
    pub timebase: Timebase,
    /// Whether the bus has eight data lines, and not four.
    pub is_8_bit: bool,
    /// The display data, with a byte for every address, so that those which the chip lacks need no special case.
    ddram: [u8; 128],
    cgram: [u8; 64],
    /// The address counter.
    address: u8,
    selected_ram: Ram,
    /// The data register, which is fetched ahead of a read.
    data: u8,
    /// How many characters the display has been shifted to the left, below [`CAPACITY`].
    shift: u8,
    /// Whether the address goes up after each read or write, and not down.
    increments: bool,
    /// Whether each write shifts the display.
    shifts_on_write: bool,
    two_lines: bool,
    display_on: bool,
    cursor: Cursor,
}

impl Controller {
    /// The state after "Initializing by Internal Reset Circuit". A real chip's custom characters are undefined then.
    pub fn new(timebase: Timebase) -> Self {
        Self {
            timebase,
            is_8_bit: true,
            ddram: [b' '; 128],
            cgram: [0; 64],
            address: 0,
            selected_ram: Ram::Ddram,
            data: b' ',
            shift: 0,
            increments: true,
            shifts_on_write: false,
            two_lines: false,
            display_on: false,
            cursor: Cursor::default(),
        }
    }

    /// Carries out an instruction, and returns the microseconds that it takes.
    pub fn execute(&mut self, instruction: u8) -> u64 {
        let bit = |number: u8| instruction >> number & 1 != 0;
        match instruction {
            0x00 => return 0,
            // Clear display.
            0x01 => {
                self.ddram.fill(b' ');
                self.increments = true;
                self.return_home();
                return HOME_MICROS;
            }
            // Return home.
            0x02..=0x03 => {
                self.return_home();
                return HOME_MICROS;
            }
            // Entry mode set.
            0x04..=0x07 => {
                self.increments = bit(1);
                self.shifts_on_write = bit(0);
            }
            // Display on/off control.
            0x08..=0x0f => {
                self.display_on = bit(2);
                self.cursor = Cursor { underline: bit(1), block: bit(0) };
            }
            // Cursor shift, and display shift. Bit 2 is set for a move to the right.
            0x10..=0x17 => self.set_address(self.selected_ram, self.next_address(bit(2))),
            0x18..=0x1f => self.shift_display(!bit(2)),
            // Function set.
            0x20..=0x3f => {
                self.is_8_bit = bit(4);
                self.two_lines = bit(3);
            }
            // Set CGRAM address, and set DDRAM address.
            0x40..=0x7f => self.set_address(Ram::Cgram, instruction & CGRAM_ADDRESS_MASK),
            0x80..=0xff => self.set_address(Ram::Ddram, instruction & DDRAM_ADDRESS_MASK),
        }
        INSTRUCTION_MICROS
    }

    /// Stores a byte, and returns the microseconds that it takes. A read straight afterwards gives this byte again.
    pub fn write(&mut self, byte: u8) -> u64 {
        *self.addressed_byte() = byte;
        self.data = byte;
        self.address = self.next_address(self.increments);
        if self.shifts_on_write && self.selected_ram == Ram::Ddram {
            self.shift_display(self.increments);
        }
        INSTRUCTION_MICROS
    }

    /// Moves to the next address once [`data`](Self::data) has been read, and returns the microseconds that it takes.
    pub fn fetch_next(&mut self) -> u64 {
        self.set_address(self.selected_ram, self.next_address(self.increments));
        INSTRUCTION_MICROS
    }

    /// The data register, which is what a read of data gives.
    pub fn data(&self) -> u8 {
        self.data
    }

    /// The address counter.
    pub fn address(&self) -> u8 {
        self.address
    }

    /// The code of the character that shows at a position, or `None` if that line is not driven.
    pub fn code_at(&self, position: LinePosition) -> Option<u8> {
        let address = self.address_at(position)?;
        Some(self.ddram[usize::from(address)])
    }

    /// The cursor that shows at a position. As on the chip, it follows the address counter even while that is in CGRAM.
    pub fn cursor_at(&self, position: LinePosition, now: u64) -> Cursor {
        if self.address_at(position) != Some(self.address) {
            return Cursor::default();
        }
        let blinks = now / self.timebase.micros(BLINK_MICROS);
        Cursor { underline: self.cursor.underline, block: self.cursor.block && blinks.is_multiple_of(2) }
    }

    /// The rows of dots of a custom character. Bit 3 of the code does not matter (table 5).
    pub fn custom_character(&self, code: u8) -> [u8; 8] {
        let first_row = usize::from(code & 7) * 8;
        std::array::from_fn(|row| self.cgram[first_row + row] & 0x1f)
    }

    /// The DDRAM address that shows at a position, or `None` if that line is not driven.
    fn address_at(&self, position: LinePosition) -> Option<u8> {
        let is_driven = self.display_on && (position.line == 0 || self.two_lines);
        if !is_driven {
            return None;
        }
        let line_start = if position.line == 0 { 0 } else { SECOND_LINE_START };
        let line_length = if self.two_lines { CAPACITY / 2 } else { CAPACITY };
        let offset = (position.offset + usize::from(self.shift)) % usize::from(line_length);
        Some(line_start + offset as u8)
    }

    /// The byte that the address counter points at.
    fn addressed_byte(&mut self) -> &mut u8 {
        let address = usize::from(self.address);
        match self.selected_ram {
            Ram::Ddram => &mut self.ddram[address],
            Ram::Cgram => &mut self.cgram[address],
        }
    }

    /// Sets the address counter, and fetches the byte there into the data register.
    fn set_address(&mut self, ram: Ram, address: u8) {
        self.selected_ram = ram;
        self.address = address;
        self.data = *self.addressed_byte();
    }

    fn return_home(&mut self) {
        self.shift = 0;
        self.set_address(Ram::Ddram, 0);
    }

    /// The address after the current one, or before it. The end of each line leads to the start of the other.
    fn next_address(&self, forwards: bool) -> u8 {
        let adjacent = self.address.wrapping_add_signed(if forwards { 1 } else { -1 });
        if self.selected_ram == Ram::Cgram {
            return adjacent & CGRAM_ADDRESS_MASK;
        }
        let last_address = if self.two_lines { SECOND_LINE_END } else { ONLY_LINE_END };
        match self.address {
            FIRST_LINE_END if self.two_lines && forwards => SECOND_LINE_START,
            SECOND_LINE_START if self.two_lines && !forwards => FIRST_LINE_END,
            address if address == last_address && forwards => 0,
            0 if !forwards => last_address,
            _ => adjacent & DDRAM_ADDRESS_MASK,
        }
    }

    /// Shifts the display by one character, to the left or to the right.
    fn shift_display(&mut self, left: bool) {
        let step = if left { 1 } else { CAPACITY - 1 };
        self.shift = (self.shift + step) % CAPACITY;
    }
}
