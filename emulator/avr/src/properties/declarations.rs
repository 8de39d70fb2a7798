//! What each register declares in its `Reading` is true, whatever has been written to the chip.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Rig;
use crate::bus::Target;
use crate::{ATMEGA32U4, ATMEGA328P, ATMEGA2560, Pin};

/// All that can be seen of a chip from now until a while later.
fn future(mut rig: Rig, registers: &[u16]) -> impl PartialEq {
    let mut seen = Vec::new();
    for cycles in [0, 1, 7, 300] {
        rig.wait(cycles);
        let values: Vec<u8> = registers.iter().map(|&address| rig.peek(address).value).collect();
        seen.push((values, rig.scheduler.shared.interrupts.pending));
    }
    (seen, rig.pins.history)
}

fn check(rig: &mut Rig, address: u16, registers: &[u16], context: &str) {
    let (reading, expected) = (rig.peek(address), future(rig.clone(), registers));
    let mut read = rig.clone();
    assert_eq!(read.read(address), reading.value, "read, {context}");
    assert!(reading.has_side_effect || future(read, registers) == expected, "side effect, {context}");

    let mut rewritten = rig.clone();
    rewritten.write(address, reading.value);
    assert!(!reading.rewrite_is_idle || future(rewritten, registers) == expected, "rewrite, {context}");

    let mut waiting = rig.clone();
    assert!(reading.holds_until > rig.now, "{context}");
    while waiting.now + 1 < reading.holds_until.min(rig.now + 300) {
        waiting.wait(1);
        assert_eq!(waiting.peek(address).value, reading.value, "{} cycles on, {context}", waiting.now - rig.now);
    }
}

#[test]
fn every_register_is_as_it_declares() {
    for (chip, seed) in
        [&ATMEGA328P, &ATMEGA2560, &ATMEGA32U4].into_iter().flat_map(|chip| (0..30).map(move |seed| (chip, seed)))
    {
        let (mut rig, mut rng) = (Rig::new(chip), Pcg64Mcg::seed_from_u64(seed));
        let registers: Vec<u16> =
            (0x20..chip.layout.ram_start).filter(|&address| rig.map.get(address) != Target::Reserved).collect();
        let pins: Vec<Pin> = chip.port_pins().collect();
        for step in 0..300 {
            for _ in 0..4 {
                let value = if rng.random() { rng.random() } else { rng.random::<u8>() & rng.random::<u8>() };
                rig.write(registers[rng.random_range(0..registers.len())], value);
                rig.wait(rng.random_range(1..20));
            }
            rig.flip(pins[rng.random_range(0..pins.len())]);
            rig.wait(rng.random_range(0..3));
            rig.pins.history.drain(..rig.pins.history.len().saturating_sub(2));
            let address = registers[rng.random_range(0..registers.len())];
            check(
                &mut rig,
                address,
                &registers,
                &format!("{address:#x} of the {}, seed {seed}, step {step}", chip.name),
            );
        }
    }
}
