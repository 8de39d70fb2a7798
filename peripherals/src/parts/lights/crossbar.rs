//! Bare LEDs that lie where row lines cross column lines, and which of them count as lit.
//!
//! Like a single LED they draw no current. In text one is lit if its on-time is at least a quarter of the brightest
//! one's, so the picture does not depend on where the scan is, and the ghosts that sloppy scans leave stay dark.

use crate::art::perceived;
use crate::base::Signal;
use crate::kit::{LIT_FLOOR, OnTime};
use crate::part::{Accepts, Attribute, Io, Settings};
use crate::parts::lights::led::conducts;

pub(super) const WINDOW: Attribute = Attribute::new(
    "window",
    Accepts::Number(1.0, 10_000.0),
    "50",
    "the ms over which on-time is taken: two scans or more",
);

/// The attribute that [`Common::of`] reads.
pub(super) const fn common(about: &'static str) -> Attribute {
    Attribute::new("common", Accepts::Choice(&["anode", "cathode"]), "anode", about)
}

/// The end that several LEDs share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Common {
    Anode,
    Cathode,
}

impl Common {
    pub fn of(settings: &Settings) -> Self {
        if settings.is("common", "anode") { Self::Anode } else { Self::Cathode }
    }

    /// Whether an LED is lit between the shared net and its own.
    #[inline]
    pub fn lights(self, shared: Signal, own: Signal) -> bool {
        match self {
            Self::Anode => conducts(shared, own),
            Self::Cathode => conducts(own, shared),
        }
    }
}

/// A dark LED, measured over the part's [`WINDOW`].
pub(super) fn meter(settings: &Settings) -> OnTime {
    OnTime::over(settings.timebase.micros((settings.number("window") * 1000.0) as u64))
}

/// The least duty that counts as lit among these.
pub(super) fn threshold(duties: &[f32]) -> f32 {
    (duties.iter().copied().fold(0.0, f32::max) / 4.0).max(LIT_FLOOR)
}

/// How bright to draw an LED in a scan of so many `turns`. A fair share of the scan is full brightness, with room to
/// spare so that it never flickers.
pub(super) fn brightness(duty: f32, turns: usize) -> f32 {
    if duty < LIT_FLOOR { 0.0 } else { perceived(1.5 * turns as f32 * duty, 2.2) }
}

/// The rows are the part's first terminals, and the columns its next.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Crossbar {
    pub rows: usize,
    pub columns: usize,
    /// The end of its LEDs that a row joins.
    pub common: Common,
    /// The rows and then the columns, as they were last seen.
    lines: Vec<Signal>,
    leds: Vec<OnTime>,
}

impl Crossbar {
    /// For a kind that declares [`common`] and [`WINDOW`].
    pub fn new(rows: usize, columns: usize, settings: &Settings) -> Self {
        let (lines, leds) = (vec![Signal::default(); rows + columns], vec![meter(settings); rows * columns]);
        Self { rows, columns, common: Common::of(settings), lines, leds }
    }

    /// Follows the lines that have changed.
    pub fn update(&mut self, io: &Io) {
        for line in 0..self.lines.len() {
            if std::mem::replace(&mut self.lines[line], io.signal(line)) == io.signal(line) {
                continue;
            }
            match line.checked_sub(self.rows) {
                None => (0..self.columns).for_each(|x| self.switch(x, line, io)),
                Some(x) => (0..self.rows).for_each(|y| self.switch(x, y, io)),
            }
        }
    }

    fn switch(&mut self, x: usize, y: usize, io: &Io) {
        let lit = self.common.lights(io.signal(y), io.signal(self.rows + x));
        self.leds[y * self.columns + x].set(lit, io.now);
    }

    /// Each LED's share of on-time, row by row.
    pub fn duties(&self, now: u64) -> Vec<f32> {
        self.leds.iter().map(|led| led.duty(now)).collect()
    }
}
