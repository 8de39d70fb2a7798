//! Seeded noise never makes the library panic or hang. `BREADBOX_SEEDS=100` tries a hundred times as much.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::time::Duration;

use breadbox::boards::{board_names, board_type};
use breadbox::render::Picture;
use breadbox::simulation::Engine;
use breadbox::{Audience, Project, Scenario, Simulation};
use breadbox_peripherals::{Accepts, Blueprint, Kind, Settings, Timebase, Value, catalogue};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg as Rng;

/// Each case gives whether it got far enough to test much, and at least `least_share` of them must.
fn for_seeds(count: u64, least_share: f64, case: impl Fn(&mut Rng) -> bool) {
    let count = count * std::env::var("BREADBOX_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    let run = |&seed: &u64| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| case(&mut Rng::seed_from_u64(seed))))
            .unwrap_or_else(|_| panic!("seed {seed}"))
    };
    let far = (0..count).filter(run).count();
    assert!(far as f64 >= least_share * count as f64, "only {far} of {count} got far");
}

fn hex(words: &[u16]) -> Vec<u8> {
    let record = |(index, words): (usize, &[u16])| {
        let mut bytes = [&[2 * words.len() as u8][..], &(16 * index as u16).to_be_bytes(), &[0]].concat();
        bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        bytes.push(bytes.iter().fold(0, |sum: u8, &byte| sum.wrapping_sub(byte)));
        format!(":{}\n", bytes.iter().map(|byte| format!("{byte:02X}")).collect::<String>())
    };
    (words.chunks(8).enumerate().map(record).collect::<String>() + ":00000001FF\n").into()
}

/// A loop that reads and writes `registers`, waits and sleeps. Every interrupt returns at once.
fn register_writer(rng: &mut Rng, registers: Range<u16>) -> Vec<u8> {
    const START: u16 = 128;
    let ldi_r16 = |value: u8| 0xe000 | u16::from(value & 0xf0) << 4 | u16::from(value & 0x0f);
    let mut words = vec![0x9518; START.into()];
    words[0] = 0xc000 | (START - 1);
    let chosen: Vec<u16> = (0..rng.random_range(4..60)).map(|_| rng.random_range(registers.clone())).collect();
    for _ in 0..200 {
        let (address, value) =
            (*chosen.choose(rng).unwrap(), rng.random::<u8>() & (rng.random::<u8>() | rng.random::<u8>()));
        match rng.random_range(0..100) {
            0 => words.extend([0x9478, 0x9588]),                      // sei; sleep
            1 => words.push(0x95e8),                                  // spm
            2..20 => words.extend([0x9100, address]),                 // lds
            20..30 => words.extend([ldi_r16(value), 0x950a, 0xf7f1]), // dec; brne
            _ => words.extend([ldi_r16(value), 0x9300, address]),     // sts
        }
    }
    words.extend([0x940c, START]);
    hex(&words)
}

fn diagram(rng: &mut Rng, parts: &[String], wires: &[String]) -> String {
    let board = board_type(board_names().choose(rng).unwrap()).unwrap();
    format!(
        r#"{{"parts": [{{"type": "{board}", "id": "b"}}, {}], "connections": [{}]}}"#,
        parts.concat(),
        wires.concat()
    )
}

/// Both engines must come to the same end, be that a crash. It tells whether there was none.
fn engines_agree(project: &Project, time: Duration) -> bool {
    let [fast, step] = [Engine::Fast, Engine::Step].map(|engine| {
        let mut board = project.start(0).unwrap();
        board.set_engine(engine);
        board.write_serial(b"noise\n");
        let outcome = board.run_for(time).map_err(|crash| crash.to_string());
        board.take_warnings().iter().for_each(|warning| drop(warning.to_string()));
        (outcome, board.take_serial(), format!("{board:?}"))
    });
    assert!(fast == step, "the engines differ");
    fast.0.is_ok()
}

#[test]
fn random_flash() {
    // Most words that are no instruction, and would end the run at once, start with these bits.
    let is_likely_valid = |word: &u16| !matches!(word >> 8, 0x00 | 0x90..=0x95) && word & 0xf808 != 0xf808;
    for_seeds(300, 0.2, |rng| {
        let (length, strays) = (rng.random_range(1..4000), *[0.0, 0.05, 1.0].choose(rng).unwrap());
        let words = std::iter::repeat_with(|| (rng.random(), rng.random_bool(strays)));
        let words: Vec<u16> =
            words.filter(|(word, stray)| *stray || is_likely_valid(word)).map(|(word, _)| word).take(length).collect();
        engines_agree(
            &Project::from_contents("noise", &hex(&words), &diagram(rng, &[], &[])).unwrap(),
            Duration::from_millis(5),
        )
    });
}

#[test]
fn random_register_writes() {
    for_seeds(300, 0.5, |rng| {
        let end = *[0x100, 0x100, 0x138].choose(rng).unwrap();
        let firmware = register_writer(rng, 0x20..end);
        engines_agree(
            &Project::from_contents("noise", &firmware, &diagram(rng, &[], &[])).unwrap(),
            Duration::from_millis(20),
        )
    });
}

fn attributes(rng: &mut Rng, kind: &Kind) -> BTreeMap<String, Value> {
    let mut given = BTreeMap::new();
    for attribute in kind.attributes {
        let text = match attribute.accepts {
            _ if rng.random() => continue,
            Accepts::Choice(words) => words.choose(rng).unwrap().to_string(),
            Accepts::Count(least, most) => rng.random_range(least..=most.min(least + 40)).to_string(),
            Accepts::Number(least, most) => {
                [least, most, rng.random_range(least..=most)].choose(rng).unwrap().to_string()
            }
            _ => ["0", "1", "red", "é ü", " "].choose(rng).unwrap().to_string(),
        };
        given.insert(attribute.name.to_owned(), Value::Text(text));
    }
    given
}

#[test]
fn random_wiring() {
    for_seeds(300, 0.9, |rng| {
        let mut pins: Vec<String> =
            (2..14).map(|pin| format!("b:{pin}")).chain(["b:5V", "b:A0"].map(Into::into)).collect();
        let (mut parts, mut controls) = (vec![r#"{"type": "wokwi-gnd", "id": "g"},"#.to_owned()], Vec::new());
        pins.push("g:GND".into());
        for id in 0..rng.random_range(1..8) {
            let (kind, mut blueprint) = (catalogue::kinds().choose(rng).unwrap(), Blueprint::default());
            let given = attributes(rng, kind);
            let (settings, _) = Settings::new(kind.attributes, &given, "", Timebase { hz: 16_000_000 }, 0);
            if (kind.build)(&settings, &mut blueprint).is_ok() {
                let attrs = format!("{given:?}").replace("Text(", "").replace("\")", "\"");
                let (name, rotate) = (kind.name, rng.random_range(0..8) * 45);
                parts.push(format!(r#"{{"type": "{name}", "id": "p{id}", "rotate": {rotate}, "attrs": {attrs}}},"#));
                pins.extend(blueprint.pins().map(|(pin, _)| format!("p{id}:{pin}")));
                controls.extend(kind.controls.iter().map(|control| (format!("p{id}"), control)));
            }
        }
        let wires: Vec<String> = (0..rng.random_range(0..pins.len()))
            .map(|_| format!("[{:?}, {:?}],", pins.choose(rng).unwrap(), pins.choose(rng).unwrap()))
            .collect();
        let project = Project::from_contents("noise", &register_writer(rng, 0x23..0x35), &diagram(rng, &parts, &wires));
        let mut board =
            if rng.random() { project.unwrap().traced() } else { project.unwrap() }.start(rng.random()).unwrap();
        let ran = (0..10).all(|_| {
            match (rng.random_range(0..12), controls.choose(rng)) {
                (0, _) => board.power_cycle(),
                (_, Some((part, control))) => {
                    let (least, most) = control.range;
                    let value = *[least, most, rng.random_range(least..=most)].choose(rng).unwrap();
                    board.set_control(part, control.name, value).unwrap();
                }
                _ => {}
            }
            board.run_for(Duration::from_micros(rng.random_range(0..2000))).is_ok()
        });
        board.snapshot(&[]).unwrap();
        board.take_warnings();
        Picture::new(&board, 96, 64).unwrap();
        ran
    });
}

fn mutate(rng: &mut Rng, bytes: &mut Vec<u8>) {
    const PIECES: &[&str] = &[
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
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let span = start..bytes.len().min(start + rng.random_range(0..30));
        match rng.random_range(0..10) {
            0 => bytes.truncate(start),
            1 | 2 => drop(bytes.drain(span)),
            3 => drop(bytes.splice(start..start, bytes[span].to_vec())),
            4..7 => bytes[span].iter_mut().take(2).for_each(|byte| *byte = rng.random()),
            _ => drop(bytes.splice(start..start, PIECES.choose(rng).unwrap().bytes())),
        }
    }
}

/// Ends a scenario after a moment.
struct Impatient;

impl Audience for Impatient {
    fn time_passed(&mut self, board: &mut Simulation) -> ControlFlow<()> {
        if board.elapsed().as_millis() < 20 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

#[test]
fn mutated_project_files() {
    let (games, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../firmware"), tempfile::tempdir().unwrap());
    let (source, elf) = (folder.path().join("main.c"), folder.path().join("main.elf"));
    std::fs::write(&source, "volatile int count = 1; int main(void) { for (;;) *(char *)0x7000 = count++; }").unwrap();
    let gcc = std::process::Command::new("avr-gcc")
        .args(["-mmcu=atmega328p", "-gdwarf-4", "-o"])
        .args([&elf, &source])
        .status();
    assert!(gcc.unwrap().success());
    for_seeds(1500, 0.05, |rng| {
        let game = *["tetris", "mastermind", "nim"].choose(rng).unwrap();
        let names = ["diagram.json", "wokwi.toml", "demo.yaml", &format!("{game}.hex")];
        let mut files = names.map(|name| std::fs::read(games.join(game).join(name)).unwrap());
        let chosen = rng.random_range(0..5);
        if chosen == 4 {
            files[3] = std::fs::read(&elf).unwrap();
        }
        mutate(rng, &mut files[chosen.min(3)]);
        names.iter().zip(files).for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
        let outcome = Scenario::open(folder.path().join("demo.yaml")).and_then(|scenario| {
            let mut board = Project::open(folder.path())?.start(0)?;
            board.run_for(Duration::from_millis(1))?;
            board.take_warnings().iter().for_each(|warning| drop(warning.to_string()));
            scenario.play(&mut board, &mut Impatient)
        });
        outcome.inspect_err(|error| assert!(error.to_string().starts_with("error: "))).is_ok()
    });
}
