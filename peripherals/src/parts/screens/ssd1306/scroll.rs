//! The SSD1306's continuous scrolling (section 10.2 of the datasheet).
//!
//! Scrolling sets no alarm: the steps that are due are taken whenever the chip is written to or looked at. A horizontal
//! scroll moves the memory itself, which is why the datasheet asks for a rewrite afterwards. A vertical scroll only
//! changes which rows are read.

use super::memory::{Direction, Memory, PageRange, ROWS};

/// The number of frames between steps, for each value of a command's time interval.
const FRAMES_PER_STEP: [u64; 8] = [5, 64, 128, 256, 3, 4, 25, 2];

/// The scroll settings, and how far the scroll has got.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scroll {
    direction: Direction,
    /// The pages that move sideways.
    pages: PageRange,
    frames_per_step: u64,
    /// How many rows the picture moves up in each step.
    rows_per_step: u64,
    /// The first row of the area that moves up.
    area_top: usize,
    /// The number of rows in the area that moves up.
    area_height: usize,
    /// How many rows that area has moved up.
    vertical_offset: usize,
    /// The time of the last step, or `None` if scrolling is stopped.
    last_step: Option<u64>,
}

impl Scroll {
    /// The settings after a reset.
    pub fn new() -> Self {
        Self {
            direction: Direction::Right,
            pages: PageRange::new(0, 0),
            frames_per_step: FRAMES_PER_STEP[0],
            rows_per_step: 0,
            area_top: 0,
            area_height: ROWS,
            vertical_offset: 0,
            last_step: None,
        }
    }

    /// Takes the parameters of a scroll setup command.
    pub fn set_up(&mut self, direction: Direction, pages: PageRange, interval: u8, rows_per_step: u8) {
        self.direction = direction;
        self.pages = pages;
        self.frames_per_step = FRAMES_PER_STEP[usize::from(interval & 7)];
        self.rows_per_step = u64::from(rows_per_step & 0x3f);
    }

    /// Takes the parameters of the command "Set Vertical Scroll Area".
    pub fn set_vertical_area(&mut self, top: u8, height: u8) {
        self.area_top = usize::from(top & 0x3f);
        self.area_height = usize::from(height & 0x7f);
    }

    /// Starts scrolling, with the first step a whole interval after `now`.
    pub fn run_from(&mut self, now: u64) {
        self.last_step = Some(now);
    }

    /// Stops scrolling, and undoes the vertical part of the scroll.
    pub fn stop(&mut self) {
        self.last_step = None;
        self.vertical_offset = 0;
    }

    pub fn is_running(&self) -> bool {
        self.last_step.is_some()
    }

    /// Takes the steps that are due by `now`, given the length of a frame.
    pub fn catch_up(&mut self, memory: &mut Memory, frame_cycles: u64, now: u64) {
        let Some(last_step) = self.last_step else { return };
        let step_cycles = frame_cycles * self.frames_per_step;
        let steps = now.saturating_sub(last_step) / step_cycles;
        self.last_step = Some(last_step + steps * step_cycles);
        memory.rotate(self.pages, self.direction, steps);

        let height = self.area_height.max(1) as u64;
        let rows_moved = (steps % height) * self.rows_per_step;
        self.vertical_offset = ((self.vertical_offset as u64 + rows_moved) % height) as usize;
    }

    /// The row that the vertical scroll has moved to where `row` would be.
    pub fn source_row(&self, row: usize) -> usize {
        let area = self.area_top..self.area_top + self.area_height;
        if !area.contains(&row) {
            return row;
        }
        let row_in_area = row - self.area_top;
        self.area_top + (row_in_area + self.vertical_offset) % self.area_height
    }
}
