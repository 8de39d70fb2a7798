//! However a run is cut up, copied or executed, it ends in the same state.

use std::time::Duration;

use breadbox::render::Resampler;
use breadbox::simulation::Engine;
use breadbox::tools::History;
use breadbox::{Project, Simulation};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::support::{assert_same_state, millis, repository, seconds};

/// The time between two changes of the buttons.
const BEAT: Duration = millis(70);
const BEATS: u32 = 40;

fn start(game: &str) -> Simulation {
    Project::open(repository().join("firmware").join(game)).unwrap().start(3).unwrap()
}

/// A game after its buttons have been mashed.
struct Played {
    simulation: Simulation,
    serial: Vec<u8>,
}

impl Played {
    #[track_caller]
    fn assert_same_as(&self, expected: &Self, context: &str) {
        assert_eq!(self.serial, expected.serial, "{context}");
        assert_same_state(&self.simulation, &expected.simulation, context);
    }
}

/// Sets every button at random before each beat. `run_beat` simulates one beat.
fn mash_buttons(mut simulation: Simulation, mut run_beat: impl FnMut(&mut Simulation)) -> Played {
    let buttons = simulation.buttons();
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    for _ in 0..BEATS {
        for button in &buttons {
            let value = f64::from(rng.random_range(0..2));
            simulation.set_control(&button.part, button.control, value).unwrap();
        }
        run_beat(&mut simulation);
    }
    let serial = simulation.take_serial();
    Played { simulation, serial }
}

fn run_whole_beat(simulation: &mut Simulation) {
    simulation.run_for(BEAT).unwrap();
}

#[test]
fn slices_engines_and_clones_agree() {
    for game in ["tetris", "mastermind"] {
        let expected = mash_buttons(start(game), run_whole_beat);
        assert!(!expected.serial.is_empty());

        let mut rng = Pcg64Mcg::seed_from_u64(2);
        let sliced = mash_buttons(start(game), |simulation| {
            let end = simulation.elapsed() + BEAT;
            while simulation.elapsed() < end {
                let slice = Duration::from_nanos(rng.random_range(1..500_000));
                simulation.run_for(slice.min(end - simulation.elapsed())).unwrap();
            }
        });
        sliced.assert_same_as(&expected, &format!("{game} in slices"));

        let mut reference = start(game);
        reference.set_engine(Engine::Step);
        let stepped = mash_buttons(reference, run_whole_beat);
        stepped.assert_same_as(&expected, &format!("{game} on the reference engine"));

        let restored = mash_buttons(start(game), |simulation| {
            let saved = simulation.clone();
            run_whole_beat(simulation);
            *simulation = saved;
            run_whole_beat(simulation);
        });
        restored.assert_same_as(&expected, &format!("{game} restored at every beat"));
    }
}

#[test]
fn listening_changes_nothing_and_gives_the_exact_number_of_samples() {
    const SAMPLE_RATE: u32 = 44_100;
    let mut resampler = Resampler::new(SAMPLE_RATE);
    let mut samples = Vec::new();
    let mut simulation = start("tetris");
    // Sound is kept only from the first call on.
    simulation.take_sound();
    let heard = mash_buttons(simulation, |simulation| {
        run_whole_beat(simulation);
        samples.extend(resampler.resample(&simulation.take_sound(), 1.0));
    });
    heard.assert_same_as(&mash_buttons(start("tetris"), run_whole_beat), "tetris with its sound taken");

    let expected_count = (BEAT * BEATS * SAMPLE_RATE).as_secs() as usize;
    assert!(samples.len().abs_diff(expected_count) <= 1, "{} samples", samples.len());
    assert!(samples.iter().any(|sample| sample.abs() > 0.01));
}

#[test]
fn history_reaches_a_minute_back_and_no_further_than_its_bound() {
    let mut simulation = start("nim");
    let mut history = History::default();
    while simulation.elapsed() < seconds(80) {
        history.note(&mut simulation);
        simulation.run_for(millis(50)).unwrap();
    }
    history.rewind(&mut simulation, seconds(60));
    let mut straight = start("nim");
    straight.run_for(seconds(20)).unwrap();
    assert_same_state(&simulation, &straight, "nim rewound to 20 s");

    history.rewind(&mut simulation, Duration::MAX);
    assert_eq!(simulation.elapsed().as_secs(), 15);
}
