//! Input past a limit is refused within 512 MiB.

use std::fs::File;

use crate::support::{Finished, Scratch};

const UNO: &str = r#"{"type": "wokwi-arduino-uno", "id": "uno"}"#;

/// Runs the binary with 512 MiB of address space.
fn capped(scratch: &Scratch, arguments: &str) -> Finished {
    scratch.shell(&format!("ulimit -v {}; RAYON_NUM_THREADS=1 breadbox {arguments}", 512 << 10))
}

/// The JSON of a diagram with an Uno and `count` copies of a part.
fn diagram(part: &str, count: usize, wires: &str) -> String {
    let parts = format!(",{part}").repeat(count);
    format!(r#"{{"parts": [{UNO}{parts}], "connections": [{wires}]}}"#)
}

#[test]
fn files_that_are_too_long() {
    for (name, mebibytes) in [("app.hex", 64), ("diagram.json", 16), ("wokwi.toml", 1), ("scenarios/long.yaml", 16)] {
        let scratch = Scratch::idle_project();
        scratch.write("scenarios/long.yaml", "steps: []");
        File::create(scratch.path(name)).unwrap().set_len((mebibytes << 20) + 1).unwrap();
        capped(&scratch, "test").exits(2, &[name, &format!("limit of {mebibytes} MiB")]);
    }
    capped(&Scratch::new(), "check /dev/zero").exits(2, &["limit of 64 MiB"]);
}

#[test]
fn firmware_that_repeats_itself() {
    let scratch = Scratch::idle_project();
    scratch.write("app.hex", ":01000000CC33\r\n".repeat(4_000_000));
    capped(&scratch, "check").exits(2, &["app.hex:1048577:1", "more than 1 MiB"]);
}

#[test]
fn diagrams() {
    let scratch = Scratch::idle_project();
    let matrix = r#"{"type": "breadbox-led-matrix", "id": "m", "attrs": {"rows": 256, "cols": 256}}"#;
    let wires: String = (0..1001).map(|pin| format!(r#"["uno:2", "x:{pin}"],"#)).collect();
    for (json, cause) in [
        (diagram(r#"{"type": "wokwi-led", "id": "a"}"#, 10_000, ""), "at most 10000 parts"),
        (diagram("[[[[0]]]]", 199_000, ""), "at most 10000 parts"),
        (diagram("{}", 5_000_000, ""), "limit of 1000000 values"),
        (diagram(matrix, 9_999, ""), "more than 1048576 pixels"),
        (diagram(r#"{"type": "chip-own", "id": "x"}"#, 1, &wires), "more than 1000 pins"),
    ] {
        scratch.write("diagram.json", json);
        capped(&scratch, "check").exits(2, &["diagram.json:1:", cause]);
    }
    scratch.write("diagram.json", diagram(matrix, 16, ""));
    capped(&scratch, "check").exits(0, &[]);
}

#[test]
fn a_message_stays_short_whatever_it_quotes() {
    let scratch = Scratch::idle_project();
    let long_type = "x".repeat(15 << 20);
    let part = format!(r#"{{"id": "a", "type": "{long_type}"}}"#);
    scratch.write("diagram.json", diagram(&part, 1, ""));
    assert!(capped(&scratch, "check").exits(0, &["not supported"]).stderr.len() < 4000);
}

#[test]
fn scenarios() {
    let scratch = Scratch::idle_project();
    // Each level of aliases is nine times the one before.
    let mut aliases = "a0: &a0 x\n".to_owned();
    for level in 1..12 {
        let items = format!("*a{}, ", level - 1).repeat(9);
        aliases += &format!("a{level}: &a{level} [{items}]\n");
    }
    // Each of these files includes the next ten times.
    for level in 0..12 {
        scratch.write(&format!("{level}.yml"), format!("- include: {}.yml\n", level + 1).repeat(10));
    }
    scratch.write("12.yml", "[]");
    scratch.write("long.yml", format!("- reset\n#{}\n", "x".repeat(9 << 20)));
    for (yaml, cause) in [
        (format!("{aliases}steps: []"), "limit of 1000000 values"),
        (format!("a: &a {}\nsteps: [*a, *a]", "x".repeat(9 << 20)), "limit of 16 MiB"),
        (format!("steps:\n{}", "- x\n".repeat(4_000_000)), "limit of 1000000 values"),
        (format!("[{}]", "0,".repeat(8_000_000)), "in one pair of brackets"),
        (format!("steps:\n{}", "- ".repeat(65)), "more than 64 levels"),
        ("steps: [include: 0.yml]".to_owned(), "limit of 1000000 values"),
        ("steps: [include: long.yml, include: long.yml]".to_owned(), "limit of 16 MiB"),
        ("steps: [wait-serial: {pattern: '(a{1000}){100}'}]".to_owned(), "pattern is not valid"),
    ] {
        scratch.write("big.yaml", yaml);
        capped(&scratch, "test big.yaml").exits(2, &[".y", cause]);
    }
}

#[test]
fn a_long_scenario_within_the_limits_runs() {
    let scratch = Scratch::idle_project();
    scratch.write("long.yaml", format!("steps:\n{}", "- delay: 1us\n".repeat(300_000)));
    capped(&scratch, "test long.yaml").clean();
}
