//! Writes down what a buzzer plays, from the times of its edges.
//!
//! A note is a run of like periods. Tones that an interrupt makes have jitter, and lose a period when another
//! interrupt delays them, so a note goes on after a few odd periods if the same pitch comes back at once.

use std::collections::VecDeque;

use crate::base::{Note, Timebase};

/// Only the latest notes are kept, so that memory does not grow with time.
const KEPT_NOTES: usize = 256;
/// A run is a note once it has this many periods.
const LEAST_PERIODS: u64 = 3;
/// Periods are alike within this fraction, which is under half a semitone.
const TOLERANCE: f64 = 0.027;
/// Slower edges are clicks, not a pitch.
const LOWEST_HZ: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Run {
    start: u64,
    end: u64,
    /// The like periods in it, and their total length.
    periods: u64,
    length: u64,
}

impl Run {
    fn period(&self) -> f64 {
        self.length as f64 / self.periods as f64
    }

    fn is_like(&self, period: f64) -> bool {
        (period - self.period()).abs() <= TOLERANCE * self.period()
    }

    fn join(&mut self, later: Run) {
        (self.end, self.periods, self.length) = (later.end, self.periods + later.periods, self.length + later.length);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Transcriber {
    timebase: Timebase,
    notes: VecDeque<Run>,
    /// Like periods that are not yet enough for a note.
    candidate: Option<Run>,
    last_rise: Option<u64>,
    /// When the line last stood still for long enough to part two equal notes.
    last_pause: u64,
    rising: bool,
}

impl Transcriber {
    pub fn new(timebase: Timebase) -> Self {
        Self { timebase, notes: VecDeque::new(), candidate: None, last_rise: None, last_pause: 0, rising: false }
    }

    pub fn edge(&mut self, rising: bool, now: u64) {
        // A wave that rises in two steps, as between two driven pins, still has one period.
        if std::mem::replace(&mut self.rising, rising) || !rising {
            return;
        }
        let Some(start) = self.last_rise.replace(now).filter(|&start| start < now) else { return };
        let run = Run { start, end: now, periods: 1, length: now - start };
        if self.notes.back().is_some_and(|note| run.period() > 1.5 * note.period() + self.timebase.hz as f64 * 0.003) {
            self.last_pause = now;
        }
        if run.length > self.timebase.hz / LOWEST_HZ {
            self.candidate = None;
        } else if let Some(note) = self.notes.back_mut().filter(|note| note.end == start && note.is_like(run.period()))
        {
            note.join(run);
        } else {
            self.consider(run);
        }
    }

    fn consider(&mut self, run: Run) {
        let mut candidate = run;
        if let Some(earlier) = self.candidate.take().filter(|earlier| earlier.is_like(run.period())) {
            candidate = earlier;
            candidate.join(run);
        }
        if candidate.periods < LEAST_PERIODS {
            self.candidate = Some(candidate);
            return;
        }
        let resumes = |note: &&mut Run| {
            let soon = candidate.start - note.end < self.timebase.hz / LOWEST_HZ;
            soon && self.last_pause <= note.end && note.is_like(candidate.period())
        };
        match self.notes.back_mut().filter(resumes) {
            Some(note) => note.join(candidate),
            None => self.notes.push_back(candidate),
        }
        if self.notes.len() > KEPT_NOTES {
            self.notes.pop_front();
        }
    }

    pub fn is_sounding(&self, now: u64) -> bool {
        self.notes.back().is_some_and(|note| now - note.end <= self.timebase.hz / LOWEST_HZ)
    }

    pub fn notes(&self) -> Vec<Note> {
        let note = |(index, run): (usize, &Run)| {
            // No rise ends a note's last period, so it is added, as far as the next note leaves room.
            let next = self.notes.get(index + 1).map_or(u64::MAX, |next| next.start);
            let end = (run.end + run.period() as u64).min(next);
            let (start, length) = (self.timebase.duration(run.start), self.timebase.duration(end - run.start));
            Note { hz: self.timebase.hz as f64 / run.period(), start, length }
        };
        self.notes.iter().enumerate().map(note).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::View;

    /// Plays `(period, count)` in microseconds, where a count of 1 makes a gap.
    fn transcribe(score: &[(u64, usize)]) -> String {
        let mut transcriber = Transcriber::new(Timebase { hz: 1_000_000 });
        let mut now = 0;
        for period in score.iter().flat_map(|&(period, count)| std::iter::repeat_n(period, count)) {
            transcriber.edge(true, now);
            transcriber.edge(false, now + 100);
            now += period;
        }
        View::Notes(transcriber.notes()).to_string()
    }

    #[test]
    fn neighbouring_semitones_are_two_notes() {
        assert_eq!(transcribe(&[(1000, 100), (944, 100)]), "B5 1000 Hz 100 ms\nC6 1059 Hz 94 ms");
    }

    #[test]
    fn a_pause_parts_two_equal_notes() {
        let score = [(2000, 49), (22_000, 1), (2000, 25)];
        assert_eq!(transcribe(&score), "B4 500 Hz 100 ms\nrest 20 ms\nB4 500 Hz 50 ms");
    }

    #[test]
    fn a_late_interrupt_does_not_split_a_note() {
        assert_eq!(transcribe(&[(1000, 50), (1600, 1), (400, 1), (1000, 48)]), "B5 1000 Hz 100 ms");
    }

    #[test]
    fn clicks_are_silence_and_old_notes_are_forgotten() {
        assert_eq!(transcribe(&[(500_000, 20)]), "silent");
        assert_eq!(transcribe(&[(1000, 10), (500, 10)].repeat(200)).lines().count(), KEPT_NOTES);
    }
}
