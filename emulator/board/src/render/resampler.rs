//! Turns the steps that buzzers make in simulated time into band-limited samples.

use std::collections::VecDeque;
use std::f64::consts::PI;

use crate::simulation::Sound;

/// Each step is spread over this many samples, which delays the sound by half as many.
const TAPS: usize = 32;
/// The filter is tabulated at this many positions between two samples.
const PHASES: usize = 256;
/// The filter's cutoff, as a share of the sample rate. Its skirt ends at about one half.
const CUTOFF: f64 = 0.42;
/// A piezo cannot hold the air still, so a level decays as through a high-pass filter at this frequency.
const DECAY_HZ: f64 = 30.0;
/// The height of one buzzer's wave, which leaves room for a few at once.
const LOUDNESS: f32 = 0.35;

/// Turns [`Sound`] into samples at one rate.
pub struct Resampler {
    sample_rate: f64,
    kernel: Vec<[f32; TAPS]>,
    /// The change in level at each sample that is not yet given out.
    changes: VecDeque<f32>,
    level: f32,
    /// How far the sound that has been taken reaches past the first of `changes`.
    fraction: f64,
}

impl Resampler {
    /// One that has heard nothing yet.
    pub fn new(sample_rate: u32) -> Self {
        let kernel = (0..=PHASES).map(|phase| impulse(phase as f64 / PHASES as f64)).collect();
        Self { sample_rate: sample_rate.into(), kernel, changes: VecDeque::new(), level: 0.0, fraction: 0.0 }
    }

    /// The mono samples, from -1 to 1, of a sound that follows the last.
    ///
    /// A `stretch` just off 1 gives that many times the samples, to follow a device whose clock drifts.
    pub fn resample(&mut self, sound: &Sound, stretch: f64) -> Vec<f32> {
        let (rate, fraction) = (stretch * self.sample_rate, self.fraction);
        let end = fraction + sound.seconds * rate;
        self.changes.resize(end as usize + TAPS + 1, 0.0);
        for step in &sound.steps {
            let at = (fraction + step.seconds * rate).min(end);
            let taps = &self.kernel[(at.fract() * PHASES as f64).round() as usize];
            self.changes.range_mut(at as usize..).zip(taps).for_each(|(change, tap)| *change += step.height * tap);
        }
        self.fraction = end.fract();
        let keep = (1.0 - 2.0 * PI * DECAY_HZ / self.sample_rate) as f32;
        let samples = self.changes.drain(..end as usize).map(|change| {
            // Cutting off the tail of the decay makes silence exact.
            self.level = if self.level.abs() < 1e-6 { change } else { self.level * keep + change };
            (self.level * LOUDNESS).clamp(-1.0, 1.0)
        });
        samples.collect()
    }
}

/// A sinc under a Blackman window, `offset` of a sample late, whose taps sum to one.
fn impulse(offset: f64) -> [f32; TAPS] {
    let taps: [f64; TAPS] = std::array::from_fn(|index| {
        let x = index as f64 + 1.0 - TAPS as f64 / 2.0 - offset;
        let (angle, turn) = (2.0 * PI * CUTOFF * x, 2.0 * PI * x / TAPS as f64);
        (if angle == 0.0 { 1.0 } else { angle.sin() / angle }) * (0.42 + 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos())
    });
    let sum: f64 = taps.iter().sum();
    taps.map(|tap| (tap / sum) as f32)
}
