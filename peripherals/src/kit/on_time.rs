//! The brightness of an LED that is pulsed or multiplexed: its share of on-time over a recent window.

use crate::base::{Lamp, Timebase};

/// A window is this many steps long, and reaches back to the start of a step.
const STEPS: u64 = 10;
const MARKS: usize = STEPS as usize + 1;

/// An LED that is on for less than this share of the time counts as dark in text.
pub(crate) const LIT_FLOOR: f32 = 0.003;

/// Sums on-time at edges, and keeps the sum as it was at the start of each recent step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OnTime {
    lit: bool,
    since: u64,
    total: u64,
    flashes: u64,
    step: u64,
    /// The start of the first step that has no mark yet.
    unmarked: u64,
    marks: [u64; MARKS],
}

impl OnTime {
    /// A dark LED, measured over the last 50 ms.
    pub fn new(timebase: Timebase) -> Self {
        Self::over(timebase.micros(50_000))
    }

    /// A dark LED, measured over the last `window` cycles.
    pub fn over(window: u64) -> Self {
        Self {
            lit: false,
            since: 0,
            total: 0,
            flashes: 0,
            step: (window / STEPS).max(1),
            unmarked: 0,
            marks: [0; MARKS],
        }
    }

    /// Switches the LED.
    #[inline]
    pub fn set(&mut self, lit: bool, now: u64) {
        if lit == self.lit {
            return;
        }
        if now >= self.unmarked {
            self.mark(now);
        }
        (self.total, self.since, self.lit) = (self.extrapolated(now), now, lit);
        self.flashes += u64::from(lit);
    }

    fn mark(&mut self, now: u64) {
        let current = now / self.step;
        for step in (self.unmarked / self.step).max(current.saturating_sub(STEPS))..=current {
            self.marks[step as usize % MARKS] = self.extrapolated(step * self.step);
        }
        self.unmarked = (current + 1) * self.step;
    }

    fn extrapolated(&self, time: u64) -> u64 {
        self.total + if self.lit { time - self.since } else { 0 }
    }

    /// The share of the window before `now` for which the LED was lit.
    pub fn duty(&self, now: u64) -> f32 {
        let first = (now / self.step).saturating_sub(STEPS);
        let start = first * self.step;
        if start == now {
            return f32::from(u8::from(self.lit));
        }
        let then = if start < self.unmarked { self.marks[first as usize % MARKS] } else { self.extrapolated(start) };
        (self.extrapolated(now) - then) as f32 / (now - start) as f32
    }

    /// The LED as a part of its own.
    pub fn lamp(&self, now: u64) -> Lamp {
        let brightness = self.duty(now);
        Lamp { on: brightness >= LIT_FLOOR, lit: self.lit, brightness, flashes: self.flashes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pwm_gives_its_duty_at_any_phase() {
        let mut meter = OnTime::over(50_000);
        for start in (0..200_000).step_by(1000) {
            meter.set(true, start);
            meter.set(false, start + 250);
            assert!(start < 50_000 || (meter.duty(start + 250 + start / 300) - 0.25).abs() < 0.005);
        }
        assert_eq!(meter.lamp(200_000).flashes, 200);
    }

    #[test]
    fn a_long_quiet_time_leaves_only_the_last_level() {
        let mut meter = OnTime::over(50_000);
        meter.set(true, 1234);
        assert_eq!(meter.duty(9_000_000), 1.0);
        meter.set(false, 9_000_000);
        assert_eq!([9_000_000, 9_025_000, 9_050_000].map(|now| meter.duty(now)), [1.0, 0.5, 0.0]);
    }
}
