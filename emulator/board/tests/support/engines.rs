//! Comparing the fast engine with the step engine, which is the reference.

use std::fmt::Display;
use std::time::Duration;

use breadbox::simulation::Engine;
use breadbox::{Project, Simulation};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Asserts that two simulations are in the same state. `context` says which they are, if they are not.
#[track_caller]
pub fn assert_same_state(left: &Simulation, right: &Simulation, context: impl Display) {
    let differences = left.differences(right);
    assert!(differences.is_empty(), "the states differ: {context}\n{}", differences.join("\n"));
}

/// Asserts that both engines give the same levels, serial output and state throughout the first `time` of a project.
///
/// They run side by side with every net traced, and are compared about 32 times, at random moments.
#[track_caller]
pub fn compare_engines(project: &Project, time: Duration) {
    let start = |engine| {
        let mut simulation = project.clone().traced().start(0).unwrap();
        simulation.set_engine(engine);
        simulation
    };
    let mut fast = start(Engine::Fast);
    let mut step = start(Engine::Step);
    let mut rng = Pcg64Mcg::seed_from_u64(0);
    let longest_slice_nanos = time.as_nanos() as u64 / 16;
    while fast.elapsed() < time {
        let slice = Duration::from_nanos(rng.random_range(1..longest_slice_nanos));
        fast.run_for(slice).unwrap();
        step.run_for(slice).unwrap();

        let context = format!("the engines by {:?}", fast.elapsed());
        assert!(fast.take_samples() == step.take_samples(), "the levels differ: {context}");
        assert_eq!(fast.take_serial(), step.take_serial(), "the serial output differs: {context}");
        assert_same_state(&fast, &step, context);
    }
}
