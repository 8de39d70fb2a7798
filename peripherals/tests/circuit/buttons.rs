//! The bounce of a push button's contact.

use breadbox_peripherals::{Drive, NEVER};

use crate::bench::Bench;

/// The times at which a button's pin changes after a press.
fn edges(attributes: &str, seed: u64) -> Vec<u64> {
    let mut bench = Bench::seeded(&[&format!("b pushbutton {attributes}")], &["h:0 b:1.l", "b:2.l h:GND"], seed);
    bench.drive(0, Drive::PULL_UP);
    bench.push("b", true);
    let mut edges = vec![0];
    while bench.circuit.next_alarm() != NEVER {
        let before = bench.high(0);
        bench.wait(bench.circuit.next_alarm() - bench.now);
        assert_ne!(bench.high(0), before);
        edges.push(bench.now);
    }
    assert!(!bench.high(0), "it comes to rest closed");
    edges
}

#[test]
fn a_press_makes_10_to_100_contacts_within_a_millisecond() {
    for seed in 0..200 {
        let edges = edges("color=red", seed);
        let contacts = edges.len().div_ceil(2);
        let last_edge = *edges.last().unwrap();
        assert!((10..=100).contains(&contacts), "seed {seed}");
        assert!((500_000..=1_000_000).contains(&last_edge), "seed {seed}");
    }
}

#[test]
fn the_seed_decides_the_bounce() {
    assert_eq!(edges("bounce=1", 7), edges("bounce=1", 7));
    assert_ne!(edges("bounce=1", 7), edges("bounce=1", 8));
}

#[test]
fn bounce_can_be_turned_off_or_lengthened() {
    assert_eq!(edges("bounce=0", 1), [0]);
    let last_edge = *edges("bounceTime=20", 1).last().unwrap();
    assert!(last_edge >= 10_000_000);
}
