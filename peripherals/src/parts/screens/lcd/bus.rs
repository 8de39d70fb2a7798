//! The HD44780's side of its bus: pulses of `E`, bytes in two halves, and the busy flag.

use super::controller::Controller;
use crate::base::Timebase;
use crate::part::{Io, PartEventKind};

/// The internal reset keeps the busy flag set for this long.
const RESET_MICROS: u64 = 10_000;

/// The levels at the controller's pins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Lines {
    /// `RS`.
    pub is_data: bool,
    /// `RW`.
    pub reads: bool,
    /// `E`.
    pub enabled: bool,
    pub data: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct LcdBus {
    pub controller: Controller,
    lines: Lines,
    /// The top four bits of a byte whose second pulse is still to come.
    first_half: Option<u8>,
    /// The byte that is being read.
    answer: u8,
    busy_until: u64,
    /// Oscillators vary, but no module is twice as quick as the datasheet says.
    surely_busy_until: u64,
}

impl LcdBus {
    pub fn new(timebase: Timebase) -> Self {
        let controller = Controller::new(timebase);
        Self { controller, lines: Lines::default(), first_half: None, answer: 0, busy_until: 0, surely_busy_until: 0 }
    }

    /// An early write gets no warning, because a real board is slower to start than its display.
    pub fn power_on(&mut self, now: u64) {
        self.busy_until = now + self.controller.timebase.micros(RESET_MICROS);
    }

    /// Takes new levels. What changes together with the fall of `E` is too late to count.
    pub fn set(&mut self, lines: Lines, io: &mut Io) {
        let before = std::mem::replace(&mut self.lines, lines);
        if before.enabled && !lines.enabled {
            self.end_pulse(before, io);
        } else if lines.enabled && lines.reads && self.first_half.is_none() {
            let status = u8::from(self.is_busy(io.now)) << 7 | self.controller.address();
            self.answer = if lines.is_data { self.controller.data() } else { status };
        }
    }

    /// What the controller drives the data lines with, if it does. Only the top four count in 4-bit mode.
    pub fn output(&self) -> Option<u8> {
        let half = if self.first_half.is_some() { self.answer << 4 } else { self.answer };
        (self.lines.enabled && self.lines.reads).then_some(half)
    }

    /// When the busy flag will fall, if it is on the data lines now. Firmware may hold `E` high and watch it.
    pub fn output_changes_at(&self, now: u64) -> Option<u64> {
        let shows_flag = self.output().is_some() && !self.lines.is_data && self.first_half.is_none();
        (shows_flag && self.is_busy(now)).then_some(self.busy_until)
    }

    fn is_busy(&self, now: u64) -> bool {
        now < self.busy_until
    }

    fn end_pulse(&mut self, lines: Lines, io: &mut Io) {
        if !lines.reads && io.now < self.surely_busy_until {
            io.warn(PartEventKind::Other("busy"), || {
                "was written to while it was busy, which a real module would miss; wait 37 µs after each byte, and \
                1.52 ms after clear or home"
                    .into()
            });
        }
        let byte = match self.first_half.take() {
            Some(top) => top | lines.data >> 4,
            None if self.controller.eight_bits => lines.data,
            None => {
                self.first_half = Some(lines.data & 0xf0);
                return;
            }
        };
        let micros = match (lines.reads, lines.is_data) {
            (false, false) => self.controller.execute(byte),
            (false, true) => self.controller.write(byte),
            (true, false) => return,
            (true, true) => self.controller.fetch_next(),
        };
        let cycles = self.controller.timebase.micros(micros);
        self.busy_until = self.busy_until.max(io.now + cycles);
        self.surely_busy_until = io.now + cycles / 2;
    }
}
