//! Continuous scrolling (section 10.2 of the datasheet), worked out from the time whenever the chip is used or seen.
//!
//! Sideways it moves the memory itself, which is why the datasheet asks for a rewrite afterwards. Upwards it only
//! changes which rows are read.

use super::memory::{Memory, ROWS};

/// The frames between steps, for each value of the interval.
const FRAMES: [u64; 8] = [5, 64, 128, 256, 3, 4, 25, 2];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scroll {
    right: bool,
    pages: [u8; 2],
    frames: u64,
    rows_per_step: u64,
    /// The rows that move upwards.
    top: usize,
    height: usize,
    risen: usize,
    /// The time of the last step, while it runs.
    stepped: Option<u64>,
}

impl Scroll {
    pub fn new() -> Self {
        Self {
            right: true,
            pages: [0, 0],
            frames: FRAMES[0],
            rows_per_step: 0,
            top: 0,
            height: ROWS,
            risen: 0,
            stepped: None,
        }
    }

    pub fn set_up(&mut self, right: bool, pages: [u8; 2], interval: u8, rows_per_step: u8) {
        (self.right, self.pages) = (right, pages);
        (self.frames, self.rows_per_step) = (FRAMES[usize::from(interval & 7)], u64::from(rows_per_step & 0x3f));
    }

    pub fn set_area(&mut self, top: u8, height: u8) {
        (self.top, self.height) = (usize::from(top & 0x3f), usize::from(height & 0x7f));
    }

    pub fn run_from(&mut self, now: u64) {
        self.stepped = Some(now);
    }

    pub fn stop(&mut self) {
        (self.stepped, self.risen) = (None, 0);
    }

    pub fn is_running(&self) -> bool {
        self.stepped.is_some()
    }

    /// Takes the steps that are due, when a frame lasts `frame` cycles.
    pub fn catch_up(&mut self, memory: &mut Memory, frame: u64, now: u64) {
        let Some(stepped) = &mut self.stepped else { return };
        let period = frame * self.frames;
        let steps = now.saturating_sub(*stepped) / period;
        *stepped += steps * period;
        memory.rotate(self.pages, self.right, steps);
        let height = self.height.max(1) as u64;
        self.risen = ((self.risen as u64 + steps % height * self.rows_per_step) % height) as usize;
    }

    /// The row that has risen to where `row` would be.
    pub fn source_of(&self, row: usize) -> usize {
        match row.checked_sub(self.top) {
            Some(within) if within < self.height => self.top + (within + self.risen) % self.height,
            _ => row,
        }
    }
}
