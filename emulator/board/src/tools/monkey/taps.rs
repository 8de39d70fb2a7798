//! Random button presses, and the inputs that they stand for.

use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::diagram::Button;
use crate::simulation::{Input, InputLog, LogEntry, Logged};

/// Times in milliseconds: the least, and how much a quick and a slow one can add to that.
const SHORTEST: u64 = 5;
const QUICK_SPAN: usize = 150;
const SLOW_SPAN: usize = 2000;
/// One pause or hold in this many is long.
const SLOW_ODDS: usize = 12;
/// One tap in this many is of two or three buttons at once.
const CHORD_ODDS: usize = 8;

/// A pause, and then buttons that go down together and come up together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tap {
    pub pause: Duration,
    /// Places in the simulation's list of buttons.
    pub buttons: Vec<usize>,
    pub held: Duration,
}

/// Mostly quick taps, with some long holds, long pauses and chords, that fill `duration`.
///
/// The order of the random draws is promised: a seed gives the same taps in every release.
pub(super) fn random_taps(seed: u64, button_count: usize, duration: Duration) -> Vec<Tap> {
    let mut dice = Dice(Pcg64Mcg::seed_from_u64(seed));
    let mut taps = Vec::new();
    let mut total = Duration::ZERO;
    while total.as_millis() < duration.as_millis() {
        let pause = dice.time();
        let held = dice.time();
        let count = if dice.below(CHORD_ODDS) == 0 { 2 + dice.below(2) } else { 1 };
        let mut buttons: Vec<usize> = (0..count).map(|_| dice.below(button_count)).collect();
        buttons.sort_unstable();
        buttons.dedup();
        total += pause + held;
        taps.push(Tap { pause, buttons, held });
    }
    taps
}

struct Dice(Pcg64Mcg);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn time(&mut self) -> Duration {
        let span = if self.below(SLOW_ODDS) == 0 { SLOW_SPAN } else { QUICK_SPAN };
        Duration::from_millis(SHORTEST + self.below(span) as u64)
    }
}

/// The time that the taps take together.
pub(super) fn length(taps: &[Tap]) -> Duration {
    taps.iter().map(|tap| tap.pause + tap.held).sum()
}

/// The inputs that make these taps, from time zero on.
pub(super) fn inputs(taps: &[Tap], buttons: &[Button]) -> InputLog {
    let mut log = InputLog::new();
    let mut now = Duration::ZERO;
    for tap in taps {
        let tapped = tap.buttons.iter().map(|&index| &buttons[index]);
        now += tap.pause;
        for button in tapped.clone() {
            log.push(entry(now, button, button.pushed_value()));
        }
        now += tap.held;
        for button in tapped {
            if let Some(value) = button.resting_value() {
                log.push(entry(now, button, value));
            }
        }
    }
    log
}

fn entry(time: Duration, button: &Button, value: f64) -> LogEntry {
    let input = Input::Control { part: button.part.clone(), control: button.control.to_owned(), value };
    LogEntry { time, what: Logged::Input(input) }
}
