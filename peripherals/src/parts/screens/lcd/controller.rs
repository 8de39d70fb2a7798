//! The registers and memories of an HD44780, and its instructions (table 6 of the HD44780U datasheet).

use crate::base::Timebase;

/// These times are for the usual oscillator of 270 kHz.
const SHORT_MICROS: u64 = 37;
const LONG_MICROS: u64 = 1520;
/// The blinking block is on, and then off, for 102,400 of its cycles each.
const BLINK_MICROS: u64 = 379_259;

/// The characters in the one line, or in both lines together.
const CAPACITY: u8 = 80;
const SECOND_LINE: u8 = 0x40;

/// What the cursor adds to a character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cursor {
    pub underline: bool,
    pub block: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Controller {
    pub timebase: Timebase,
    pub eight_bits: bool,
    /// By address, so that the addresses which the chip lacks need no care.
    ddram: [u8; 128],
    cgram: [u8; 64],
    address: u8,
    in_cgram: bool,
    /// The data register, which is fetched ahead of a read.
    data: u8,
    /// How far the display has moved to the left, below [`CAPACITY`].
    shift: u8,
    increments: bool,
    shifts_on_write: bool,
    two_lines: bool,
    display_on: bool,
    cursor: Cursor,
}

impl Controller {
    /// The state in "Initializing by Internal Reset Circuit". Silicon leaves the custom characters undefined.
    pub fn new(timebase: Timebase) -> Self {
        Self {
            timebase,
            eight_bits: true,
            ddram: [b' '; 128],
            cgram: [0; 64],
            address: 0,
            in_cgram: false,
            data: b' ',
            shift: 0,
            increments: true,
            shifts_on_write: false,
            two_lines: false,
            display_on: false,
            cursor: Cursor::default(),
        }
    }

    /// Carries out an instruction, and gives the microseconds that it takes.
    pub fn execute(&mut self, instruction: u8) -> u64 {
        let bit = |number: u8| instruction >> number & 1 != 0;
        match instruction {
            0x00 => return 0,
            0x01..=0x03 => {
                if instruction == 0x01 {
                    (self.ddram, self.increments) = ([b' '; 128], true);
                }
                self.shift = 0;
                self.point_at(0, false);
                return LONG_MICROS;
            }
            0x04..=0x07 => (self.increments, self.shifts_on_write) = (bit(1), bit(0)),
            0x08..=0x0f => (self.display_on, self.cursor) = (bit(2), Cursor { underline: bit(1), block: bit(0) }),
            0x10..=0x17 => self.point_at(self.neighbour(bit(2)), self.in_cgram),
            0x18..=0x1f => self.shift_display(!bit(2)),
            0x20..=0x3f => (self.eight_bits, self.two_lines) = (bit(4), bit(3)),
            0x40..=0x7f => self.point_at(instruction & 0x3f, true),
            0x80..=0xff => self.point_at(instruction & 0x7f, false),
        }
        SHORT_MICROS
    }

    /// Stores a byte, and gives the microseconds that it takes. A read straight after gives this byte again.
    pub fn write(&mut self, byte: u8) -> u64 {
        (*self.addressed(), self.data) = (byte, byte);
        self.address = self.neighbour(self.increments);
        if self.shifts_on_write && !self.in_cgram {
            self.shift_display(self.increments);
        }
        SHORT_MICROS
    }

    /// Moves on once [`data`](Self::data) has been read, and gives the microseconds that it takes.
    pub fn fetch_next(&mut self) -> u64 {
        self.point_at(self.neighbour(self.increments), self.in_cgram);
        SHORT_MICROS
    }

    pub fn data(&self) -> u8 {
        self.data
    }

    pub fn address(&self) -> u8 {
        self.address
    }

    /// The code at a place along one of the two lines, if that line is driven.
    pub fn code_at(&self, line: usize, place: usize) -> Option<u8> {
        self.address_at(line, place).map(|address| self.ddram[usize::from(address)])
    }

    /// The cursor at that place. Like the chip, it follows the address counter even in the custom characters.
    pub fn cursor_at(&self, line: usize, place: usize, now: u64) -> Cursor {
        if self.address_at(line, place) != Some(self.address) {
            return Cursor::default();
        }
        let blinked_on = (now / self.timebase.micros(BLINK_MICROS)).is_multiple_of(2);
        Cursor { block: self.cursor.block && blinked_on, ..self.cursor }
    }

    /// The rows of a custom character. Bit 3 of the code does not matter (table 5).
    pub fn custom(&self, code: u8) -> [u8; 8] {
        std::array::from_fn(|row| self.cgram[usize::from(code & 7) * 8 + row] & 0x1f)
    }

    fn address_at(&self, line: usize, place: usize) -> Option<u8> {
        let length = if self.two_lines { CAPACITY / 2 } else { CAPACITY };
        let along = ((place + usize::from(self.shift)) % usize::from(length)) as u8;
        (self.display_on && (line == 0 || self.two_lines)).then_some(if line == 0 {
            along
        } else {
            SECOND_LINE + along
        })
    }

    fn addressed(&mut self) -> &mut u8 {
        let memory: &mut [u8] = if self.in_cgram { &mut self.cgram } else { &mut self.ddram };
        &mut memory[usize::from(self.address)]
    }

    fn point_at(&mut self, address: u8, in_cgram: bool) {
        (self.address, self.in_cgram) = (address, in_cgram);
        self.data = *self.addressed();
    }

    /// The address after this one, or before it. The end of each line leads to the start of the other.
    fn neighbour(&self, forwards: bool) -> u8 {
        let plain = self.address.wrapping_add_signed(if forwards { 1 } else { -1 });
        match (self.two_lines, forwards, self.address) {
            _ if self.in_cgram => plain & 0x3f,
            (true, true, 0x27) => SECOND_LINE,
            (true, true, 0x67) | (false, true, 0x4f) => 0,
            (true, false, SECOND_LINE) => 0x27,
            (true, false, 0) => 0x67,
            (false, false, 0) => 0x4f,
            _ => plain & 0x7f,
        }
    }

    fn shift_display(&mut self, left: bool) {
        self.shift = (self.shift + if left { 1 } else { CAPACITY - 1 }) % CAPACITY;
    }
}
