//! The USB controller of the ATmega32U4.

use crate::support::{LEONARDO, Probe, Scratch, fixture, run, seconds};

#[test]
fn the_usb_controller() {
    Probe::new("usb", LEONARDO).passes(40);
}

#[test]
fn a_usb_device_sends_only_the_banks_that_it_releases() {
    let scratch = Scratch::new();
    scratch.compile(fixture("probes/usb_echo.c"), LEONARDO.mcu, &[]);
    scratch.diagram(&[&format!("b {}", LEONARDO.part)], &[]);
    let line = "A line that takes several packets of sixteen bytes, and a short one.\n";
    let mut simulation = scratch.start();
    simulation.write_serial(line.as_bytes());
    assert_eq!(run(&mut simulation, seconds(1)).clean(), line);
}
