//! Bare LEDs, alone and in a scanned matrix.

use breadbox_peripherals::{Drive, View};

use crate::bench::Bench;

const HIGH: Drive = Drive::output(true);
const LOW: Drive = Drive::output(false);

/// Drives an LED's two ends for longer than its window, and returns its text view.
fn text_after_driving(bench: &mut Bench, anode: Drive, cathode: Drive) -> String {
    bench.drive(0, anode);
    bench.drive(1, cathode);
    bench.wait(60_000_000);
    bench.text("led")
}

#[test]
fn an_led_needs_a_source_and_a_sink() {
    let mut bench = Bench::new(&["led led", "r resistor value=220"], &["h:0 r:1", "r:2 led:A", "led:C h:1"]);
    assert_eq!(text_after_driving(&mut bench, HIGH, LOW), "on");
    assert_eq!(text_after_driving(&mut bench, LOW, HIGH), "off");
    assert_eq!(text_after_driving(&mut bench, HIGH, HIGH), "off");
    assert_eq!(text_after_driving(&mut bench, HIGH, Drive::FLOATING), "off");
    assert_eq!(text_after_driving(&mut bench, Drive::FLOATING, LOW), "off");
}

#[test]
fn a_scanned_matrix_shows_one_picture_at_every_phase_and_no_ghosts() {
    let picture = [[true, false, true], [false, true, true]];
    for (common, row_on) in [("anode", true), ("cathode", false)] {
        let part = format!("m breadbox-led-matrix rows=2 cols=3 common={common}");
        let mut bench = Bench::new(&[&part], &["h:0 m:R1", "h:1 m:R2", "h:2 m:C1", "h:3 m:C2", "h:4 m:C3"]);
        for scan in 0..60 {
            let row = scan % 2;
            // The row goes on too early, so for a moment it shows the columns of the last one.
            bench.set(1 - row, !row_on);
            bench.set(row, row_on);
            bench.wait(200_000);
            for (column, lit) in picture[row].into_iter().enumerate() {
                bench.set(2 + column, lit != row_on);
            }
            for _ in 0..7 {
                bench.wait(1_000_000);
                // The picture is complete once both rows have been scanned.
                if scan >= 2 {
                    assert_eq!(bench.text("m"), "#.#\n.##");
                }
            }
        }
    }
}

#[test]
fn brightness_is_the_share_of_on_time() {
    let mut bench = Bench::new(&["led led"], &["h:0 led:A", "led:C h:GND"]);
    for _ in 0..100 {
        bench.set(0, true);
        bench.wait(300_000);
        bench.set(0, false);
        bench.wait(700_000);
    }
    let View::Lamp(lamp) = bench.view("led") else { panic!("an LED's view is a lamp") };
    assert!(lamp.on);
    assert_eq!(lamp.brightness, 0.3);
    assert_eq!(lamp.flashes, 100);
}
