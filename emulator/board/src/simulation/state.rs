//! All that decides how a simulation goes on. It is plain data, so a clone of it is a saved state.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::time::Duration;

use breadbox_avr::{ChipEvent, Mcu};
use breadbox_peripherals::Circuit;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::diagnostic::Hazard;
use crate::diagram::Layout;

#[derive(Clone)]
pub(super) struct State {
    pub mcu: Mcu,
    pub outside: OutsideState,
    /// The time that has been asked for. The chip may be a few cycles on, at the end of an instruction.
    pub elapsed: Duration,
    /// The value that each control was last set to, which a power cycle gives it again.
    pub controls: BTreeMap<ControlId, f64>,
    /// The starts of the firmware that were asked for: the first, and one for each reset and power cycle.
    pub starts_expected: u64,
    /// The hazards that end a run.
    pub fatal_hazards: Vec<Hazard>,
}

/// The state on the far side of the chip's pins.
#[derive(Clone)]
pub(super) struct OutsideState {
    pub circuit: Circuit,
    /// The source of the voltages that floating analog pins pick up.
    pub analog_noise: Pcg64Mcg,
    /// The chip's events so far. Each is reported only the first time.
    pub reported: Vec<ChipEvent>,
}

/// One control of one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ControlId {
    pub part: usize,
    pub name: &'static str,
}

impl State {
    pub fn new(mcu: Mcu, circuit: Circuit, seed: u64) -> Self {
        Self {
            mcu,
            outside: OutsideState { circuit, analog_noise: Pcg64Mcg::seed_from_u64(seed), reported: Vec::new() },
            elapsed: Duration::ZERO,
            controls: BTreeMap::new(),
            starts_expected: 1,
            fatal_hazards: Vec::new(),
        }
    }

    /// A line for each thing that differs from `other`.
    pub fn differences(&self, other: &Self, layout: &Layout) -> Vec<String> {
        // Every field is named, so that a new one cannot be left out of the comparison.
        let Self { mcu, outside, elapsed, controls, starts_expected, fatal_hazards } = self;
        let OutsideState { circuit, analog_noise, reported } = outside;
        // A traced circuit has probes after the diagram's parts.
        let part_name = |part: usize| layout.parts.get(part).map_or("a probe".to_owned(), |placed| placed.id.clone());

        let mut lines = mcu.differences(&other.mcu);
        lines.extend(circuit.differences(&other.outside.circuit, part_name));
        compare(&mut lines, "analog noise", analog_noise, &other.outside.analog_noise);
        compare(&mut lines, "reported events", reported, &other.outside.reported);
        compare(&mut lines, "elapsed time", elapsed, &other.elapsed);
        compare(&mut lines, "controls", controls, &other.controls);
        compare(&mut lines, "expected starts", starts_expected, &other.starts_expected);
        compare(&mut lines, "fatal hazards", fatal_hazards, &other.fatal_hazards);
        lines
    }
}

/// Adds a line if two values differ.
fn compare<T: PartialEq + Debug>(lines: &mut Vec<String>, name: &str, own: &T, other: &T) {
    if own != other {
        lines.push(format!("{name}: {own:?} and {other:?}"));
    }
}
