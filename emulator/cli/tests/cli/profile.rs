//! `run --summary` and `test --coverage`.

use std::fs;
use std::process::Command;

use crate::support::{Scratch, UNO, succeed, test_file};

/// An Uno project of `debugged.c`. `debug_format` is avr-gcc's flag for the debug information.
fn project(debug_format: &str) -> Scratch {
    let scratch = Scratch::new();
    fs::copy(test_file("firmware/debugged/debugged.c"), scratch.path("debugged.c")).unwrap();
    scratch.compile(scratch.path("debugged.c"), UNO.mcu, &[debug_format]);
    scratch.diagram(&["uno arduino-uno"], &[]);
    scratch
}

/// The size of a section in what `avr-size -A` prints. A section that is not listed is empty.
fn section_size(listing: &str, section: &str) -> usize {
    match listing.lines().find_map(|line| line.strip_prefix(section)) {
        Some(columns) => columns.split_whitespace().next().unwrap().parse().unwrap(),
        None => 0,
    }
}

/// A line of the summary's table of cycles.
#[derive(PartialEq)]
struct Row<'a> {
    cycles: u64,
    function: &'a str,
}

fn parse_row(line: &str) -> Option<Row<'_>> {
    let cycles = line.split_whitespace().next()?.parse().ok()?;
    let (_, function) = line.split_once("%  ")?;
    Some(Row { cycles, function })
}

#[test]
fn the_summary_has_the_sizes_of_avr_size_and_the_cycles_of_the_manual() {
    let scratch = project("-gdwarf-4");
    let sizes = succeed(Command::new("avr-size").arg("-A").arg(scratch.path("firmware.elf")));
    let flash = section_size(&sizes, ".text") + section_size(&sizes, ".data");
    let ram = section_size(&sizes, ".data") + section_size(&sizes, ".bss");
    let run = scratch.breadbox("run --headless --for 10ms --summary");
    let summary =
        run.exits(0, &[&format!("flash          {flash} of 32768"), &format!("variables  {ram} of 2048")]).stderr;

    let rows: Vec<Row> = summary.lines().filter_map(parse_row).collect();
    // Two LDS, an ADD and an ADC, two STS and a RET are 14 cycles, and there are ten calls.
    assert!(rows.contains(&Row { cycles: 140, function: "add" }), "{summary}");
    let total: u64 = rows.iter().map(|row| row.cycles).sum();
    assert!((160_000..160_005).contains(&total), "{summary}");
}

#[test]
fn the_deepest_stack_counts_return_addresses_and_frames() {
    let scratch = Scratch::new();
    // `main` is called with two bytes, and pushes three.
    scratch.compile_main(r#"asm volatile("push r0\n push r0\n push r0\n pop r0\n pop r0\n pop r0");"#);
    scratch.breadbox("run firmware.elf --headless --for 1ms --summary").exits(0, &["deepest stack  5 of 2048"]);
}

#[test]
fn coverage_counts_lines_over_all_scenarios() {
    for debug_format in ["-gdwarf-4", "-gstabs"] {
        let scratch = project(debug_format);
        scratch.write("scenarios/a.yaml", "steps:\n  - delay: 1ms\n");
        scratch.write("scenarios/b.yaml", "steps:\n  - delay: 2ms\n");
        assert!(scratch.breadbox("test --coverage lcov.info").clean().contains(" lines ran ("));

        let lcov = scratch.read("lcov.info");
        assert!(lcov.starts_with(&format!("TN:\nSF:{}\n", scratch.path("debugged.c").display())), "{lcov}");
        let source = scratch.read("debugged.c");
        for (text, count) in [("total += amount", 20), ("total = 0;", 0), ("add_up_to(10)", 2)] {
            let line = 1 + source.lines().position(|line| line.contains(text)).unwrap();
            assert!(lcov.contains(&format!("\nDA:{line},{count}\n")), "{debug_format}, {text}:\n{lcov}");
        }
    }
}

#[test]
fn coverage_of_a_sketch_names_its_own_files_and_not_the_core() {
    let scratch = Scratch::new();
    scratch.diagram(&["uno arduino-uno"], &[]);
    scratch.write("test.yaml", "steps:\n  - delay: 10ms\n");
    scratch.write("extra.h", "void extra();\n");
    scratch.write("extra.cpp", "#include <Arduino.h>\nvoid extra() {\n  PORTB = 1;\n}\n");
    scratch.write(
        "app.ino",
        "#include \"extra.h\"\nvoid setup() {\n  DDRB = 1;\n  if (millis() > 5)\n    extra();\n}\nvoid loop() {}\n",
    );
    scratch.breadbox_with_tools("test test.yaml --coverage lcov.info").clean();

    let lcov = scratch.read("lcov.info");
    let files: Vec<&str> = lcov.lines().filter_map(|line| line.strip_prefix("SF:")).collect();
    assert_eq!(files, [scratch.path("app.ino").to_str().unwrap(), scratch.path("extra.cpp").to_str().unwrap()]);
    let (sketch, extra) = lcov.split_once("end_of_record").unwrap();
    assert!(sketch.contains("DA:3,1\n"), "{lcov}");
    assert!(extra.contains("DA:3,0\n"), "{lcov}");
}

#[test]
fn firmware_with_no_lines_gets_a_warning() {
    let scratch = project("-g0");
    scratch.write("test.yaml", "steps: []\n");
    scratch.breadbox("test --coverage lcov.info").exits(0, &["no source lines"]);
}
