//! The games' files, damaged at random.

use std::fs;
use std::ops::ControlFlow;

use breadbox::{Audience, Project, Scenario, Simulation};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Rng, for_seeds};
use crate::support::{Scratch, UNO, millis, repository};

/// Text that means something to JSON, YAML or TOML, or that a reader may not expect.
const INSERTIONS: &[&str] = &[
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    ":",
    ",",
    "-",
    "\n",
    "\t",
    " ",
    "#",
    "&a ",
    "*a",
    "é",
    "\0",
    "\\",
    "0",
    "9999999999",
    "1e999",
    "null",
    "\u{feff}",
];

/// Damages a file in up to three places: it cuts the end off, or deletes, repeats, overwrites or inserts some bytes.
fn mutate(rng: &mut Rng, bytes: &mut Vec<u8>) {
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + rng.random_range(0..30));
        match rng.random_range(0..10) {
            0 => bytes.truncate(start),
            1 | 2 => {
                bytes.drain(start..end);
            }
            3 => {
                let repeated = bytes[start..end].to_vec();
                bytes.splice(start..start, repeated);
            }
            4..7 => {
                for byte in bytes[start..end].iter_mut().take(2) {
                    *byte = rng.random();
                }
            }
            _ => {
                let inserted = INSERTIONS.choose(rng).unwrap();
                bytes.splice(start..start, inserted.bytes());
            }
        }
    }
}

/// Ends a scenario after 20 ms.
struct EarlyStop;

impl Audience for EarlyStop {
    fn time_passed(&mut self, simulation: &mut Simulation) -> ControlFlow<()> {
        if simulation.elapsed() < millis(20) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

/// Opens the project and its `demo.yaml`, prints its warnings, and plays the start of the demo.
fn play_start_of_demo(scratch: &Scratch) -> breadbox::Result<()> {
    let scenario = Scenario::open(scratch.path("demo.yaml"))?;
    let mut simulation = Project::open(scratch.folder())?.start(0)?;
    simulation.run_for(millis(1))?;
    for warning in simulation.take_warnings() {
        assert!(warning.to_string().starts_with("warning: "));
    }
    scenario.play(&mut simulation, &mut EarlyStop)
}

#[test]
fn mutated_project_files() {
    // This ELF file has debug information, and raises a warning that needs it.
    let compiled = Scratch::new();
    compiled.write("main.c", "volatile int count = 1; int main(void) { for (;;) *(volatile char *)0x7000 = count++; }");
    compiled.compile("main.c", UNO.mcu, &["-gdwarf-4", "-O0"]);
    let elf = compiled.read_bytes("firmware.elf");

    let games = repository().join("firmware");
    let scratch = Scratch::new();
    for_seeds(1500, 0.05, |rng| {
        let game = *["tetris", "mastermind", "nim"].choose(rng).unwrap();
        let firmware = format!("{game}.hex");
        let names = ["diagram.json", "wokwi.toml", "demo.yaml", &firmware];
        for name in names {
            scratch.write(name, fs::read(games.join(game).join(name)).unwrap());
        }
        // One time in five, the ELF file takes the firmware's place and is the one that is damaged.
        let victim = match names.get(rng.random_range(0..5)) {
            Some(name) => *name,
            None => {
                scratch.write(&firmware, &elf);
                &firmware
            }
        };
        let mut bytes = scratch.read_bytes(victim);
        mutate(rng, &mut bytes);
        scratch.write(victim, bytes);

        let result = play_start_of_demo(&scratch);
        if let Err(error) = &result {
            assert!(error.to_string().starts_with("error: "));
        }
        result.is_ok()
    });
}
