//! Every bundled scenario goes the same way on both engines.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::time::Duration;

use breadbox::simulation::Engine;
use breadbox::{Audience, Scenario, Simulation};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Every change of every net, the time of each serial byte that a step waits for, and the state at random times.
struct Trace {
    events: DefaultHasher,
    states: Vec<(Duration, u64)>,
    next: Duration,
    rng: Pcg64Mcg,
}

impl Audience for Trace {
    fn serial(&mut self, bytes: &[u8]) {
        bytes.hash(&mut self.events);
    }

    fn time_passed(&mut self, simulation: &mut Simulation) -> ControlFlow<()> {
        (simulation.elapsed(), simulation.take_samples()).hash(&mut self.events);
        if simulation.elapsed() >= self.next {
            format!("{simulation:?}").hash(&mut self.events);
            self.states.push((self.next, self.events.finish()));
            self.next += Duration::from_nanos(self.rng.random_range(1..400_000_000));
        }
        ControlFlow::Continue(())
    }

    fn appointment(&self) -> Option<Duration> {
        Some(self.next)
    }
}

fn compare(parity: usize) {
    let files = Scenario::find(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenarios")).unwrap();
    assert!(files.len() > 50);
    for file in files.iter().skip(parity).step_by(2) {
        let scenario = Scenario::open(file).unwrap();
        let [fast, step] = [Engine::Fast, Engine::Step].map(|engine| {
            let mut simulation = scenario.project().unwrap().traced().start(scenario.seed()).unwrap();
            simulation.set_engine(engine);
            let mut trace = Trace {
                events: DefaultHasher::new(),
                states: Vec::new(),
                next: Duration::ZERO,
                rng: Pcg64Mcg::seed_from_u64(0),
            };
            scenario.play(&mut simulation, &mut trace).unwrap();
            assert!(simulation.channels().len() >= 20);
            format!("{simulation:?}").hash(&mut trace.events);
            trace.states.push((simulation.elapsed(), trace.events.finish()));
            trace.states
        });
        assert_eq!(fast.iter().zip(&step).find(|(a, b)| a != b), None, "{}", file.display());
    }
}

// Two tests, so that two cores can share the work.
#[test]
fn even_scenarios() {
    compare(0);
}

#[test]
fn odd_scenarios() {
    compare(1);
}
