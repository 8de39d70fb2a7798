//! Turns the steps that buzzers make in simulated time into band-limited samples.

use std::collections::VecDeque;
use std::f64::consts::PI;

use breadbox_peripherals::View;

use crate::simulation::Simulation;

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

/// A stretch of sound as the buzzers made it, for a [`Microphone`].
#[derive(Clone, Debug)]
pub struct Sound {
    /// Steps in air pressure, each with its time. Times are seconds from the start of the stretch.
    steps: Vec<(f64, f32)>,
    length: f64,
}

#[doc(hidden)]
impl Simulation {
    /// Whether the diagram has a part that makes sound.
    pub fn has_sound(&self) -> bool {
        (0..self.layout().parts.len()).any(|part| matches!(self.view_of(part), Some(View::Notes(_))))
    }

    /// The sound since the last call. Nothing is kept before the first, which gives none.
    pub fn take_sound(&mut self) -> Sound {
        let (now, hz) = (self.cycle(), self.layout().timebase.hz as f64);
        let since = self.heard_until.replace(now).unwrap_or(now);
        let seconds = |cycle: u64| cycle.saturating_sub(since) as f64 / hz;
        Sound {
            steps: self.circuit_mut().take_sound().into_iter().map(|sound| (seconds(sound.time), sound.step)).collect(),
            length: seconds(now),
        }
    }
}

/// Turns [`Sound`] into samples at one rate.
pub struct Microphone {
    sample_rate: f64,
    kernel: Vec<[f32; TAPS]>,
    /// The change in level at each sample that is not yet given out.
    changes: VecDeque<f32>,
    level: f32,
    /// How far the sound that has been taken reaches past the first of `changes`.
    fraction: f64,
}

impl Microphone {
    /// One that has heard nothing yet.
    pub fn new(sample_rate: u32) -> Self {
        let kernel = (0..=PHASES).map(|phase| impulse(phase as f64 / PHASES as f64)).collect();
        Self { sample_rate: sample_rate.into(), kernel, changes: VecDeque::new(), level: 0.0, fraction: 0.0 }
    }

    /// The mono samples, from -1 to 1, of a sound that follows the last.
    ///
    /// A `stretch` just off 1 gives that many times the samples, to follow a device whose clock drifts.
    pub fn hear(&mut self, sound: &Sound, stretch: f64) -> Vec<f32> {
        let (rate, fraction) = (stretch * self.sample_rate, self.fraction);
        let end = fraction + sound.length * rate;
        self.changes.resize(end as usize + TAPS + 1, 0.0);
        for &(time, step) in &sound.steps {
            let at = (fraction + time * rate).min(end);
            let taps = &self.kernel[(at.fract() * PHASES as f64).round() as usize];
            self.changes.range_mut(at as usize..).zip(taps).for_each(|(change, tap)| *change += step * tap);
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
