//! Turns the steps that buzzers make in simulated time into band-limited samples.
//!
//! A step can fall anywhere between two samples, and rounding it to one would alias. So each step is added as the
//! impulse response of a low-pass filter to a buffer of changes in level, whose running sum is the samples.

use std::collections::VecDeque;
use std::f64::consts::PI;

use crate::simulation::Sound;

/// Each step is spread over this many samples, which delays the sound by half as many.
const TAPS: usize = 32;
/// The filter is tabulated at this many positions between two samples.
const PHASES: usize = 256;
/// The filter's cutoff, as a share of the sample rate. Its transition band ends at about one half.
const CUTOFF: f64 = 0.42;
/// A piezo cannot hold a steady pressure, so a level decays as through a high-pass filter at this frequency.
const DECAY_HZ: f64 = 30.0;
/// A level that has decayed below this is taken as 0, which makes silence exact.
const SILENCE: f32 = 1e-6;
/// The amplitude of one buzzer's wave, which leaves headroom for a few at once.
const GAIN: f32 = 0.35;

/// Turns a simulation's [`Sound`] into audio samples at one rate. Keep one for a whole run, so that the pieces join.
pub struct Resampler {
    sample_rate: f64,
    /// The filter's impulse response for each position of a step between two samples.
    impulses: Vec<[f32; TAPS]>,
    /// The change in level at each sample that has not been returned yet.
    changes: VecDeque<f32>,
    /// The level at the last sample that was returned, before the gain.
    level: f32,
    /// How far the sound so far reaches past the first of `changes`, as a fraction of a sample.
    fraction: f64,
}

impl Resampler {
    /// A resampler that starts from silence, and makes `sample_rate` samples for each simulated second.
    pub fn new(sample_rate: u32) -> Self {
        let impulses = (0..=PHASES).map(|phase| impulse_response(phase as f64 / PHASES as f64)).collect();
        Self { sample_rate: sample_rate.into(), impulses, changes: VecDeque::new(), level: 0.0, fraction: 0.0 }
    }

    /// Converts the next piece of a run's sound to mono samples from -1 to 1.
    ///
    /// `stretch` multiplies the number of samples. It is 1, or just off 1 to follow a device whose clock drifts.
    pub fn resample(&mut self, sound: &Sound, stretch: f64) -> Vec<f32> {
        let rate = stretch * self.sample_rate;
        let start = self.fraction;
        let end = start + sound.seconds * rate;
        let sample_count = end as usize;
        self.changes.resize(sample_count + TAPS + 1, 0.0);
        for step in &sound.steps {
            let position = (start + step.seconds * rate).min(end);
            self.add_step(position, step.height);
        }
        self.fraction = end.fract();
        self.take_samples(sample_count)
    }

    /// Adds a step in the level, whose `position` is counted in samples from the first of `changes`.
    fn add_step(&mut self, position: f64, height: f32) {
        let phase = (position.fract() * PHASES as f64).round() as usize;
        let changes = self.changes.range_mut(position as usize..);
        for (change, tap) in changes.zip(&self.impulses[phase]) {
            *change += height * tap;
        }
    }

    /// Sums the first `count` changes into samples.
    fn take_samples(&mut self, count: usize) -> Vec<f32> {
        let decay = (1.0 - 2.0 * PI * DECAY_HZ / self.sample_rate) as f32;
        let mut samples = Vec::with_capacity(count);
        for change in self.changes.drain(..count) {
            self.level = if self.level.abs() < SILENCE { change } else { self.level * decay + change };
            samples.push((self.level * GAIN).clamp(-1.0, 1.0));
        }
        samples
    }
}

/// The taps of a windowed sinc filter that is late by `delay` of a sample. They sum to one.
fn impulse_response(delay: f64) -> [f32; TAPS] {
    let taps: [f64; TAPS] = std::array::from_fn(|index| {
        let from_centre = index as f64 + 1.0 - TAPS as f64 / 2.0 - delay;
        sinc(2.0 * PI * CUTOFF * from_centre) * blackman_window(from_centre)
    });
    let sum: f64 = taps.iter().sum();
    taps.map(|tap| (tap / sum) as f32)
}

fn sinc(angle: f64) -> f64 {
    if angle == 0.0 { 1.0 } else { angle.sin() / angle }
}

/// The height of a Blackman window that is [`TAPS`] samples wide, at some samples from its centre.
fn blackman_window(from_centre: f64) -> f64 {
    let angle = 2.0 * PI * from_centre / TAPS as f64;
    0.42 + 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos()
}
