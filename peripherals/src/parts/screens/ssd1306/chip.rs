//! The SSD1306's commands (table 9-1 of the datasheet), and the picture that they make.

use super::memory::{COLUMNS, Memory, Mode, ROWS, Window};
use super::scan::Scan;
use super::scroll::Scroll;
use crate::base::{Grid, Timebase};

/// The typical frequency with the trim that it has after a reset (table 13-1).
const OSCILLATOR_HZ: u64 = 370_000;
/// The clocks for which a row's current flows, after the two phases of pre-charge (section 8.3).
const DRIVE_CLOCKS: u64 = 50;
const LONGEST_COMMAND: usize = 7;

/// How many bytes follow a command's first. Later revisions of the chip added 0x23, 0x2c, 0x2d, 0xad and 0xd6.
fn parameters(command: u8) -> usize {
    match command {
        0x20 | 0x23 | 0x81 | 0x8d | 0xa8 | 0xad | 0xd3 | 0xd5 | 0xd6 | 0xd9 | 0xda | 0xdb => 1,
        0x21 | 0x22 | 0xa3 => 2,
        0x29 | 0x2a => 5,
        0x26 | 0x27 | 0x2c | 0x2d => 6,
        _ => 0,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Ssd1306 {
    pub contrast: u8,
    timebase: Timebase,
    memory: Memory,
    scan: Scan,
    scroll: Scroll,
    on: bool,
    all_lit: bool,
    inverted: bool,
    clock_divider: u8,
    precharge_clocks: u8,
    /// The command so far. Its parameters may come in later transfers.
    command: [u8; LONGEST_COMMAND],
    received: usize,
}

impl Ssd1306 {
    /// Section 8.5.
    pub fn new(timebase: Timebase) -> Self {
        Self {
            contrast: 0x7f,
            timebase,
            memory: Memory::new(),
            scan: Scan::new(),
            scroll: Scroll::new(),
            on: false,
            all_lit: false,
            inverted: false,
            clock_divider: 1,
            precharge_clocks: 4,
            command: [0; LONGEST_COMMAND],
            received: 0,
        }
    }

    /// A reset leaves the memory's contents alone.
    pub fn reset(&mut self, now: u64) {
        self.catch_up(now);
        let before = std::mem::replace(self, Self::new(self.timebase));
        self.memory.pages = before.memory.pages;
    }

    /// Table 9-2.
    pub fn status(&self) -> u8 {
        u8::from(!self.on) << 6
    }

    pub fn write_data(&mut self, byte: u8, now: u64) {
        self.catch_up(now);
        self.memory.write(byte);
    }

    pub fn write_command(&mut self, byte: u8, now: u64) {
        self.command[self.received] = byte;
        self.received += 1;
        if self.received > parameters(self.command[0]) {
            self.received = 0;
            self.catch_up(now);
            self.execute(now);
        }
    }

    pub fn picture(&self, now: u64) -> Grid<bool> {
        let mut chip = self.clone();
        chip.catch_up(now);
        let rows: [Option<usize>; ROWS] = std::array::from_fn(|y| {
            let row = chip.scan.row_at(y).filter(|_| chip.on)?;
            Some((chip.scroll.source_of(row) + chip.scan.start_line) % ROWS)
        });
        Grid::from_fn(COLUMNS, ROWS, |x, y| {
            rows[y].is_some_and(|row| chip.all_lit || chip.memory.is_set(x, row) != chip.inverted)
        })
    }

    /// Does the scrolling that has come due. The scan stands still while the display is off.
    fn catch_up(&mut self, now: u64) {
        if self.on && self.scroll.is_running() {
            let row = u64::from(self.clock_divider) * (u64::from(self.precharge_clocks) + DRIVE_CLOCKS);
            let frame = (row * self.scan.rows as u64 * self.timebase.hz).div_ceil(OSCILLATOR_HZ);
            self.scroll.catch_up(&mut self.memory, frame, now);
        }
    }

    fn execute(&mut self, now: u64) {
        let [command, a, b, c, d, e, _] = self.command;
        let odd = command & 1 != 0;
        match command {
            // The datasheet gives these three for page mode alone, but chips obey them in any, and drivers rely on it.
            0x00..=0x0f => self.memory.columns.at = self.memory.columns.at & 0x70 | command,
            0x10..=0x1f => self.memory.columns.at = self.memory.columns.at & 0x0f | (command & 7) << 4,
            0xb0..=0xb7 => self.memory.page.at = command & 7,
            0x20 if a & 3 == 0 => self.memory.mode = Mode::Horizontal,
            0x20 if a & 3 == 1 => self.memory.mode = Mode::Vertical,
            0x20 if a & 3 == 2 => self.memory.mode = Mode::Page,
            0x21 => self.memory.columns = Window::new(a, b, 0x7f),
            0x22 => self.memory.page = Window::new(a, b, 7),
            0x26 | 0x27 => self.scroll.set_up(!odd, [b, d], c, 0),
            0x29 | 0x2a => self.scroll.set_up(odd, [b, d], c, e),
            0x2c | 0x2d => self.memory.rotate([b, d], !odd, 1),
            0x2e => self.scroll.stop(),
            0x2f => self.scroll.run_from(now),
            0x40..=0x7f => self.scan.start_line = usize::from(command & 0x3f),
            0x81 => self.contrast = a,
            0xa0 | 0xa1 => self.memory.remapped = odd,
            0xa3 => self.scroll.set_area(a, b),
            0xa4 | 0xa5 => self.all_lit = odd,
            0xa6 | 0xa7 => self.inverted = odd,
            // Fewer than 16 rows is an invalid entry.
            0xa8 if a & 0x3f >= 15 => self.scan.rows = usize::from(a & 0x3f) + 1,
            0xae | 0xaf => {
                if !self.on && self.scroll.is_running() {
                    self.scroll.run_from(now);
                }
                self.on = odd;
            }
            0xc0..=0xcf => self.scan.reversed = command & 8 != 0,
            0xd3 => self.scan.offset = usize::from(a & 0x3f),
            0xd5 => self.clock_divider = (a & 0x0f) + 1,
            0xd9 => self.precharge_clocks = (a & 0x0f) + (a >> 4),
            0xda => (self.scan.alternating, self.scan.sides_swapped) = (a & 0x10 != 0, a & 0x20 != 0),
            _ => {}
        }
    }
}
