//! Works out which notes a buzzer plays, from the times of its edges.
//!
//! A note is a run of similar periods. A tone that an interrupt handler makes has jitter, and loses a period when
//! another interrupt delays it. So a note continues after a few irregular periods, if its pitch comes back at once.

use std::collections::VecDeque;

use crate::base::{Note, Timebase};
use crate::kit::{Edge, EdgeDetector};

/// How many of the latest notes are kept. The limit stops memory from growing with time.
const MAX_NOTES: usize = 256;
/// A run counts as a note once it has this many periods.
const MIN_PERIODS: u64 = 3;
/// Two periods are similar if they differ by no more than this fraction, which is under half a semitone.
const TOLERANCE: f64 = 0.027;
/// The lowest pitch. Slower edges are clicks.
const LOWEST_HZ: u64 = 20;
/// A period is a pause if it is this many times the last note's period, and [`PAUSE_SECONDS`] more.
const PAUSE_PERIODS: f64 = 1.5;
/// The time by which a pause must exceed [`PAUSE_PERIODS`] of the last note.
const PAUSE_SECONDS: f64 = 0.003;

/// A series of similar periods. Times are in cycles.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Run {
    start: u64,
    end: u64,
    /// The number of periods, not counting any irregular ones between them.
    periods: u64,
    /// The total length of the counted periods.
    length: u64,
}

impl Run {
    fn mean_period(&self) -> f64 {
        self.length as f64 / self.periods as f64
    }

    /// Whether `other` has this run's pitch.
    fn is_similar_to(&self, other: &Run) -> bool {
        (other.mean_period() - self.mean_period()).abs() <= TOLERANCE * self.mean_period()
    }

    /// Adds a later run to the end of this one.
    fn append(&mut self, later: Run) {
        self.end = later.end;
        self.periods += later.periods;
        self.length += later.length;
    }
}

/// The notes that a buzzer has played, and the one that it may be starting.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct NoteDetector {
    timebase: Timebase,
    notes: VecDeque<Run>,
    /// A run that has too few periods to be a note yet.
    candidate: Option<Run>,
    /// When the current period began.
    last_rise: Option<u64>,
    /// When the last pause ended that was long enough to separate two notes of the same pitch.
    last_pause: u64,
    /// Whether the voltage last moved up, as a level. A wave that rises in two steps thus has one rising edge.
    slope: EdgeDetector,
}

impl NoteDetector {
    pub fn new(timebase: Timebase) -> Self {
        let slope = EdgeDetector::default();
        Self { timebase, notes: VecDeque::new(), candidate: None, last_rise: None, last_pause: 0, slope }
    }

    /// Records that the voltage across the buzzer has moved up or down.
    pub fn voltage_changed(&mut self, is_rising: bool, now: u64) {
        // Between two driven pins a wave rises in two steps, of which only the first starts a period.
        let edge = self.slope.update(is_rising);
        if edge != Some(Edge::Rising) {
            return;
        }
        let previous_rise = self.last_rise.replace(now);
        if let Some(start) = previous_rise
            && start < now
        {
            self.add_period(Run { start, end: now, periods: 1, length: now - start });
        }
    }

    /// The longest period that has a pitch, in cycles.
    fn longest_period(&self) -> u64 {
        self.timebase.hz / LOWEST_HZ
    }

    fn add_period(&mut self, period: Run) {
        if self.is_pause(&period) {
            self.last_pause = period.end;
        }
        if period.length > self.longest_period() {
            self.candidate = None;
        } else if let Some(note) = self.notes.back_mut()
            && note.end == period.start
            && note.is_similar_to(&period)
        {
            note.append(period);
        } else {
            self.add_to_candidate(period);
        }
    }

    /// Whether a period is so much longer than those of the last note that it ends that note.
    fn is_pause(&self, period: &Run) -> bool {
        let Some(note) = self.notes.back() else { return false };
        period.mean_period() > PAUSE_PERIODS * note.mean_period() + self.timebase.hz as f64 * PAUSE_SECONDS
    }

    /// Adds a period to the candidate if their pitches match, and otherwise starts a new candidate.
    fn add_to_candidate(&mut self, period: Run) {
        let candidate = match self.candidate.take() {
            Some(mut earlier) if earlier.is_similar_to(&period) => {
                earlier.append(period);
                earlier
            }
            _ => period,
        };
        if candidate.periods < MIN_PERIODS {
            self.candidate = Some(candidate);
        } else {
            self.add_note(candidate);
        }
    }

    /// Adds a run as a new note, or to the last note if it follows that soon, with no pause and at the same pitch.
    fn add_note(&mut self, run: Run) {
        let longest_gap = self.longest_period();
        if let Some(note) = self.notes.back_mut()
            && run.start - note.end < longest_gap
            && self.last_pause <= note.end
            && note.is_similar_to(&run)
        {
            note.append(run);
            return;
        }
        self.notes.push_back(run);
        if self.notes.len() > MAX_NOTES {
            self.notes.pop_front();
        }
    }

    /// Whether the last note is still playing at `now`.
    pub fn is_sounding(&self, now: u64) -> bool {
        self.notes.back().is_some_and(|note| now - note.end <= self.longest_period())
    }

    /// The notes so far, oldest first.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::with_capacity(self.notes.len());
        for (index, run) in self.notes.iter().enumerate() {
            // No rise ends a note's last period, so that period is added here, as far as the next note leaves room.
            let mut end = run.end + run.mean_period() as u64;
            if let Some(next) = self.notes.get(index + 1) {
                end = end.min(next.start);
            }
            notes.push(Note {
                hz: self.timebase.hz as f64 / run.mean_period(),
                start: self.timebase.duration(run.start),
                length: self.timebase.duration(end - run.start),
            });
        }
        notes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::View;

    /// The text view after playing each `(period in µs, count)`. One long period makes a gap.
    fn transcribe(score: &[(u64, usize)]) -> String {
        let mut detector = NoteDetector::new(Timebase { hz: 1_000_000 });
        let mut now = 0;
        for &(period, count) in score {
            for _ in 0..count {
                detector.voltage_changed(true, now);
                detector.voltage_changed(false, now + 100);
                now += period;
            }
        }
        View::Notes(detector.notes()).to_string()
    }

    #[test]
    fn neighbouring_semitones_are_two_notes() {
        assert_eq!(transcribe(&[(1000, 100), (944, 100)]), "B5 1000 Hz 100 ms\nC6 1059 Hz 94 ms");
    }

    #[test]
    fn a_pause_separates_two_equal_notes() {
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
        assert_eq!(transcribe(&[(1000, 10), (500, 10)].repeat(200)).lines().count(), MAX_NOTES);
    }
}
