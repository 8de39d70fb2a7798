//! A multiplexed grid of bare LEDs, with one LED between each row line and each column line.
//!
//! Like a single LED, these draw no current. In a text view, an LED is lit if its on-time is at least a quarter of the
//! brightest one's. So the view does not depend on where the scan is, and the ghosting of a sloppy scan does not show.

use crate::art::perceived;
use crate::base::Signal;
use crate::kit::{MIN_LIT_DUTY, OnTime, led};
use crate::part::{Accepts, Attribute, Io, Settings};

/// The attribute `window`, which [`on_time`] reads.
pub(super) const WINDOW: Attribute = Attribute::new(
    "window",
    Accepts::Number(1.0, 10_000.0),
    "50",
    "the time over which brightness is measured, in ms; make it at least two scans",
);

/// Declares the attribute `common`, which [`Common::from_settings`] reads.
pub(super) const fn common_attribute(about: &'static str) -> Attribute {
    Attribute::new("common", Accepts::Choice(&["anode", "cathode"]), "anode", about)
}

/// Which of their two ends several LEDs share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Common {
    Anode,
    Cathode,
}

impl Common {
    pub fn from_settings(settings: &Settings) -> Self {
        if settings.is("common", "anode") { Self::Anode } else { Self::Cathode }
    }

    /// Whether an LED is lit, given the signals on its shared end and on its other end.
    #[inline]
    pub fn is_lit(self, shared: Signal, other: Signal) -> bool {
        match self {
            Self::Anode => led::is_lit(shared, other),
            Self::Cathode => led::is_lit(other, shared),
        }
    }
}

/// Starts to measure a dark LED, over the part's [`WINDOW`].
pub(super) fn on_time(settings: &Settings) -> OnTime {
    let micros = settings.number("window") * 1000.0;
    OnTime::over(settings.timebase.micros(micros as u64))
}

/// The least duty that counts as lit in the text view of LEDs with these duties.
pub(super) fn lit_threshold(duties: &[f32]) -> f32 {
    let brightest = duties.iter().copied().fold(0.0, f32::max);
    (brightest / 4.0).max(MIN_LIT_DUTY)
}

/// How bright to draw an LED that is scanned in `scan_steps` steps.
///
/// An LED that is lit for two thirds of one step is at full brightness, so that an uneven scan does not flicker.
pub(super) fn brightness(duty: f32, scan_steps: usize) -> f32 {
    if duty < MIN_LIT_DUTY { 0.0 } else { perceived(1.5 * scan_steps as f32 * duty, 2.2) }
}

/// A grid of LEDs. The rows are the part's first terminals, and the columns follow them.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LedGrid {
    pub rows: usize,
    pub columns: usize,
    /// Which end of the LEDs the rows are joined to.
    pub common: Common,
    /// The last signal seen on each terminal.
    signals: Vec<Signal>,
    /// The LEDs, row by row.
    leds: Vec<OnTime>,
}

impl LedGrid {
    /// Makes a dark grid. The part's kind must declare [`common_attribute`] and [`WINDOW`].
    pub fn new(rows: usize, columns: usize, settings: &Settings) -> Self {
        Self {
            rows,
            columns,
            common: Common::from_settings(settings),
            signals: vec![Signal::default(); rows + columns],
            leds: vec![on_time(settings); rows * columns],
        }
    }

    /// Updates the LEDs of each row and each column whose signal has changed.
    pub fn update(&mut self, io: &Io) {
        for terminal in 0..self.signals.len() {
            let signal = io.signal(terminal);
            if signal == self.signals[terminal] {
                continue;
            }
            self.signals[terminal] = signal;
            if terminal < self.rows {
                for column in 0..self.columns {
                    self.update_led(terminal, column, io);
                }
            } else {
                for row in 0..self.rows {
                    self.update_led(row, terminal - self.rows, io);
                }
            }
        }
    }

    fn update_led(&mut self, row: usize, column: usize, io: &Io) {
        let lit = self.common.is_lit(io.signal(row), io.signal(self.rows + column));
        self.leds[row * self.columns + column].set(lit, io.now);
    }

    /// Each LED's share of on-time, row by row.
    pub fn duties(&self, now: u64) -> Vec<f32> {
        self.leds.iter().map(|led| led.duty(now)).collect()
    }
}
