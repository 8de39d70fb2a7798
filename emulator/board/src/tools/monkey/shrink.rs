//! Makes a failing list of taps as short and as plain as it can be while it fails in the same way.

use std::time::Duration;

use super::taps::{Tap, length};
use super::{Failure, Monkey};
use crate::diagnostic::Result;

/// Shrinking stops after this many tries, however much more there might be to gain.
const MAX_TRIES: usize = 2000;
/// The longest that a replay runs on after its last tap.
const MAX_GRACE: Duration = Duration::from_secs(10);
/// Holds and pauses are set to this where the failure stays, as the `press` step has them.
const USUAL_TIME: Duration = Duration::from_millis(60);
/// A hold or a pause that must be longer is cut to this, if the failure stays.
const LONG_TIME: Duration = Duration::from_millis(500);

pub(super) struct Shrinker<'a> {
    monkey: &'a Monkey<'a>,
    seed: u64,
    /// How long a replay runs on after its last tap. A failure may come long after its cause, as from a watchdog.
    grace: Duration,
    tries: usize,
    /// The best taps so far, and how they fail.
    pub taps: Vec<Tap>,
    pub failure: Failure,
}

impl<'a> Shrinker<'a> {
    pub fn new(monkey: &'a Monkey<'a>, seed: u64, mut taps: Vec<Tap>, failure: Failure) -> Self {
        let begun = (0..taps.len()).take_while(|&count| length(&taps[..count]) <= failure.time).count();
        taps.truncate(begun);
        Self { monkey, seed, grace: failure.time.min(MAX_GRACE), tries: 0, taps, failure }
    }

    pub fn shrink(&mut self) -> Result<()> {
        self.remove_taps()?;
        for index in 0..self.taps.len() {
            self.simplify_tap(index)?;
        }
        Ok(())
    }

    /// Tries to leave out runs of taps, long runs first.
    fn remove_taps(&mut self) -> Result<()> {
        let mut run = self.taps.len().next_power_of_two();
        while run > 0 {
            let count_before = self.taps.len();
            let mut start = 0;
            while start < self.taps.len() {
                let mut candidate = self.taps.clone();
                candidate.drain(start..self.taps.len().min(start + run));
                if !self.try_taps(candidate)? {
                    start += run;
                }
            }
            // Taking one tap away may free others, so single ones are tried until none will go.
            if run > 1 || self.taps.len() == count_before {
                run /= 2;
            }
        }
        Ok(())
    }

    /// Tries plain times for one tap, and then each of its buttons alone.
    fn simplify_tap(&mut self, index: usize) -> Result<()> {
        self.try_change(index, |tap| tap.pause = USUAL_TIME)?;
        self.try_change(index, |tap| tap.held = USUAL_TIME)?;
        self.try_change(index, |tap| tap.pause = tap.pause.min(LONG_TIME))?;
        self.try_change(index, |tap| tap.held = tap.held.min(LONG_TIME))?;
        for place in 0..self.taps[index].buttons.len() {
            self.try_change(index, |tap| {
                if let Some(&only) = tap.buttons.get(place) {
                    tap.buttons = vec![only];
                }
            })?;
        }
        Ok(())
    }

    fn try_change(&mut self, index: usize, change: impl FnOnce(&mut Tap)) -> Result<bool> {
        let mut candidate = self.taps.clone();
        change(&mut candidate[index]);
        self.try_taps(candidate)
    }

    /// Keeps other taps if they fail in the same way, and tells whether they did.
    fn try_taps(&mut self, candidate: Vec<Tap>) -> Result<bool> {
        self.tries += 1;
        if self.tries > MAX_TRIES || candidate == self.taps {
            return Ok(false);
        }
        match self.monkey.replay(&candidate, self.grace, self.seed)? {
            Some(failure) if failure.kind == self.failure.kind => {
                self.taps = candidate;
                self.failure = failure;
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}
