//! A simulation is plain data: its clones are independent, and can be compared by value.

use std::thread;

use breadbox::Simulation;
use breadbox::simulation::Input;

use crate::support::{Scratch, assert_same_state, millis};

fn press_times(mut simulation: Simulation, count: usize) -> Simulation {
    for _ in 0..count {
        simulation.press("go").unwrap();
    }
    simulation
}

#[test]
fn clones_on_threads_of_their_own_go_on_as_they_would_alone() {
    let mut start = Scratch::doorbell_project().start();
    start.run_for(millis(20)).unwrap();
    let mut threads = Vec::new();
    for count in 1..=4 {
        let clone = start.clone();
        threads.push(thread::spawn(move || press_times(clone, count)));
    }
    for (thread, count) in threads.into_iter().zip(1..) {
        let mut threaded = thread.join().unwrap();
        assert_same_state(&threaded, &press_times(start.clone(), count), format!("{count} presses"));
        assert!(threaded.take_serial().ends_with(format!("press {count}\n").as_bytes()));
    }
    assert_eq!(start.take_serial(), b"hello\n");
}

#[test]
fn a_difference_is_found_wherever_it_is_and_is_named() {
    let mut start = Scratch::doorbell_project().start();
    start.run_for(millis(20)).unwrap();
    let write = |address: u32| Input::Memory { address, bytes: vec![0x5a] };
    let press = Input::Control { part: "go".to_owned(), control: "pressed".to_owned(), value: 1.0 };
    for (input, place) in [
        (write(0x7000), "flash"),
        (write(0x80_0400), "sram"),
        (write(0x81_0010), "eeprom"),
        (press, "go"),
        (Input::Serial(b"x".to_vec()), "monitor"),
    ] {
        let mut changed = start.clone();
        changed.apply(input).unwrap();
        let differences = changed.differences(&start).join("\n").to_lowercase();
        assert!(differences.contains(place), "no {place} in:\n{differences}");
    }
}

#[test]
fn another_seed_is_another_state() {
    let project = Scratch::doorbell_project().project();
    assert_same_state(&project.start(1).unwrap(), &project.start(1).unwrap(), "two starts from one seed");
    assert!(!project.start(1).unwrap().differences(&project.start(2).unwrap()).is_empty());
}
