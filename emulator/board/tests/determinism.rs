//! However a run is cut up, copied or executed, it ends in the same state.

use std::time::Duration;

use breadbox::render::Resampler;
use breadbox::simulation::Engine;
use breadbox::tools::History;
use breadbox::{Project, Simulation};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const BEAT: Duration = Duration::from_millis(70);

fn start(game: &str) -> Simulation {
    Project::open(format!("{}/../../firmware/{game}", env!("CARGO_MANIFEST_DIR"))).unwrap().start(3).unwrap()
}

/// Mashes the buttons for 40 beats, each of which `run` simulates. Gives the serial output and the whole state.
fn play(simulation: &mut Simulation, mut run: impl FnMut(&mut Simulation)) -> (Vec<u8>, String) {
    let (buttons, mut rng) = (simulation.buttons(), Pcg64Mcg::seed_from_u64(1));
    for _ in 0..40 {
        for button in &buttons {
            simulation.set_control(&button.part, button.control, rng.random_range(0..2).into()).unwrap();
        }
        run(simulation);
    }
    (simulation.take_serial(), format!("{simulation:?}"))
}

fn whole(simulation: &mut Simulation) {
    simulation.run_for(BEAT).unwrap();
}

#[test]
fn slices_engines_and_clones_agree() {
    for game in ["tetris", "mastermind"] {
        let expected = play(&mut start(game), whole);
        assert!(!expected.0.is_empty());

        let mut rng = Pcg64Mcg::seed_from_u64(2);
        let sliced = play(&mut start(game), |simulation| {
            let end = simulation.elapsed() + BEAT;
            while simulation.elapsed() < end {
                let slice = Duration::from_nanos(rng.random_range(1..500_000));
                simulation.run_for(slice.min(end - simulation.elapsed())).unwrap();
            }
        });
        assert!(sliced == expected, "{game} in slices");

        let mut stepped = start(game);
        stepped.set_engine(Engine::Step);
        assert!(play(&mut stepped, whole) == expected, "{game} on the reference engine");

        let cloned = play(&mut start(game), |simulation| {
            let saved = simulation.clone();
            whole(simulation);
            *simulation = saved;
            whole(simulation);
        });
        assert!(cloned == expected, "{game} restored at every beat");
    }
}

#[test]
fn listening_changes_nothing_and_gives_the_exact_number_of_samples() {
    let mut simulation = start("tetris");
    let (mut microphone, mut samples) = (Resampler::new(44_100), Vec::new());
    simulation.take_sound();
    let heard = play(&mut simulation, |simulation| {
        whole(simulation);
        samples.extend(microphone.resample(&simulation.take_sound(), 1.0));
    });
    assert!(heard == play(&mut start("tetris"), whole));
    assert!(samples.len().abs_diff(44_100 * 40 * 70 / 1000) <= 1);
    assert!(samples.iter().any(|sample| sample.abs() > 0.01));
}

#[test]
fn history_reaches_a_minute_back_and_no_further_than_its_bound() {
    let (mut simulation, mut history) = (start("nim"), History::default());
    for _ in 0..1600 {
        history.note(&mut simulation);
        simulation.run_for(Duration::from_millis(50)).unwrap();
    }
    history.rewind(&mut simulation, Duration::from_secs(60));
    let mut straight = start("nim");
    straight.run_for(Duration::from_secs(20)).unwrap();
    assert!(format!("{simulation:?}") == format!("{straight:?}"));
    history.rewind(&mut simulation, Duration::MAX);
    assert_eq!(simulation.elapsed().as_secs(), 15);
}
