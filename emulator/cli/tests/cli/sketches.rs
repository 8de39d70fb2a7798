//! Projects as source: `build`, `init`, and running a sketch. Each test has a sketch cache of its own, in its home.

use std::fs::{self, File};
use std::time::UNIX_EPOCH;

use crate::support::{Scratch, repository};

/// A sketch that prints an expression once, on its fourth line.
fn greeter(expression: &str) -> String {
    let setup = format!("  Serial.begin(115200);\n  while (!Serial) {{}}\n  Serial.print({expression});\n");
    format!("void setup() {{\n{setup}}}\nvoid loop() {{}}\n")
}

#[test]
fn a_folder_with_only_a_sketch_and_a_diagram_runs_and_is_compiled_once() {
    let scratch = Scratch::new();
    let includes = "#include <Greeting.h>\n#include \"src/own.h\"\n";
    scratch.write("sketch.ino", includes.to_owned() + &greeter("GREETING + own()"));
    scratch.write("src/own.h", "int own();");
    scratch.write("src/own.cpp", "int own() { return 2; }");
    scratch.write("libraries/Greeting/Greeting.h", "#define GREETING 40");
    scratch.write("another.ino", greeter("\"not this one\""));
    scratch.diagram(&["mega arduino-mega"], &[]);

    let run = |path: &str| scratch.breadbox_with_tools(&format!("run {path} --headless --for 0.1s")).clean();
    assert_eq!(run("."), "42");
    assert_eq!(run("sketch.ino"), "42");
    assert_eq!(run("another.ino"), "not this one");
    assert_eq!(fs::read_dir(scratch.path(".cache/breadbox")).unwrap().count(), 4, "an ELF and a HEX for each sketch");

    scratch.write("libraries/Greeting/Greeting.h", "#define GREETING 400");
    assert_eq!(run("."), "402");
    scratch.write("src/own.cpp", "int own() { return 3; }");
    assert_eq!(run("."), "403");
}

#[test]
fn build_writes_what_the_manifest_names_or_else_a_build_folder() {
    let scratch = Scratch::new();
    let name = "$(touch${IFS}pwned);é";
    scratch.write(&format!("{name}.ino"), greeter("1"));
    let written = scratch.breadbox_with_tools("build --board leonardo").clean();
    assert_eq!(written, format!("build/{name}.hex\nbuild/{name}.elf\n"));
    assert!(!scratch.path("pwned").exists());

    scratch.diagram(&["uno arduino-uno"], &[]);
    scratch.write("wokwi.toml", "[wokwi]\nfirmware = 'out/a.hex'\nelf = 'out/a.elf'");
    assert_eq!(scratch.breadbox_with_tools("build").clean(), "out/a.hex\nout/a.elf\n");
    assert_eq!(scratch.breadbox("run --headless --for 0.1s").clean(), "1");

    let hex = File::options().write(true).open(scratch.path("out/a.hex")).unwrap();
    hex.set_modified(UNIX_EPOCH).unwrap();
    scratch.breadbox("check").exits(0, &["is newer than this firmware", "breadbox build"]);

    scratch.write("wokwi.toml", "[wokwi]\nfirmware = 'diagram.json'");
    scratch.breadbox_with_tools("build").exits(2, &["not the name of a .hex"]);
}

#[test]
fn a_sketch_that_cannot_be_compiled_says_what_to_do() {
    let scratch = Scratch::new();
    scratch.write("my/blink.ino", greeter("undeclared"));
    let install_advice = ["no Arduino toolchain", "apt install arduino-builder", "arduino-cli core install"];
    scratch.breadbox("run my/blink.ino").exits(2, &install_advice);
    scratch.breadbox_with_tools("run my/blink.ino").exits(2, &["does not compile", "my/blink.ino:4:", "undeclared"]);

    scratch.write("my/blink.ino", format!("#include <Absent_Thing.h>\n{}", greeter("1")));
    scratch.write("my/libraries.txt", "# Wokwi\nAbsent Thing\n");
    let library_advice = ["library that has `Absent_Thing.h`", "my/libraries", "lib install \"Absent Thing\""];
    scratch.breadbox_with_tools("build my").exits(2, &library_advice);
}

#[test]
fn a_header_that_is_there_but_is_not_found() {
    let scratch = Scratch::new();
    scratch.write("notes.h", "");
    scratch.write("libraries/Tune-main/Tune-main/Tune.h", "");
    for (header, advice) in
        [("\"Notes.h\"", "is spelled notes.h"), ("<notes.h>", "in quotes"), ("<Tune.h>", "no deeper")]
    {
        scratch.write("sketch.ino", format!("#include {header}\nvoid setup() {{}}\nvoid loop() {{}}"));
        scratch.breadbox_with_tools("check").exits(2, &[advice]);
    }
}

#[test]
fn a_sketch_is_blamed_at_its_own_line_and_not_in_the_core() {
    let scratch = Scratch::new();
    scratch.diagram(&["uno arduino-uno", "a pushbutton"], &["uno:2 a:1.l", "a:2.l uno:GND"]);
    scratch.write("my sketch.ino", "void setup() {}\n\nvoid loop() {\n  digitalWrite(13, digitalRead(2));\n}\n");
    let words = ["--> my sketch.ino:4", "digitalWrite(13, digitalRead(2));", "in digitalRead at ", "called from loop"];
    scratch.breadbox_with_tools("run --headless --for 10ms").exits(0, &words);
}

#[test]
fn a_platformio_project_builds_without_platformio() {
    let scratch = Scratch::new();
    scratch.write("platformio.ini", "[env:uno]\nboard = uno");
    scratch.write("wokwi.toml", "[wokwi]\nfirmware = '.pio/build/uno/firmware.elf'");
    let includes = "#include <Arduino.h>\n#include <Seven.h>\n#include \"six.h\"\n";
    scratch.write("src/main.cpp", includes.to_owned() + &greeter("SIX * SEVEN"));
    scratch.write("include/six.h", "#define SIX 6");
    scratch.write("lib/Seven/Seven.h", "#define SEVEN 7");
    scratch.diagram(&["uno arduino-uno"], &[]);
    let run = scratch.breadbox_with_tools("run --headless --for 0.1s");
    assert_eq!(run.exits(0, &["the sketch is compiled instead"]).stdout, "42");
}

#[test]
fn a_platformio_project_may_name_its_own_headers_in_angle_brackets() {
    let scratch = Scratch::new();
    scratch.write("platformio.ini", "[env:uno]\nboard = uno");
    scratch.write("include/notes.h", "#define A4_HZ 440");
    let main = "#include <Arduino.h>\n#include <notes.h>\nvoid setup() { tone(9, A4_HZ); }\nvoid loop() {}";
    scratch.write("src/main.cpp", main);
    scratch.breadbox_with_tools("check").clean();
}

/// Installs a stand-in for a build tool. It writes its arguments to `NAME.log`, and delivers `firmware.elf`.
///
/// `stem` is shell for the path of its output, without the extension.
#[cfg(unix)]
fn install_stand_in(scratch: &Scratch, name: &str, stem: &str) {
    let script = format!(
        r#"#!/bin/sh
        [ "$1" = core ] && echo arduino:avr && exit
        echo "$@" > ~/{name}.log
        mkdir -p "$(dirname "{stem}")"
        cp ~/firmware.elf "{stem}.elf"
        : > "{stem}.hex"
        "#
    );
    scratch.write("script", script);
    // A child process makes the copy, because a file that any thread has open for writing cannot be executed.
    scratch.shell(&format!("install -D script bin/{name}")).clean();
}

#[test]
#[cfg(unix)]
fn arduino_cli_and_platformio_are_used_where_they_are_installed() {
    let scratch = Scratch::new();
    scratch.compile_main("begin(); put('k');");
    scratch.write("p/sketch.ino", greeter("1"));
    let run = "run p --board nano --headless --for 0.1s";

    install_stand_in(&scratch, "arduino-cli", "$6/sketch.ino");
    assert_eq!(scratch.breadbox_with_tools(run).clean(), "k");
    let arguments = scratch.read("arduino-cli.log");
    assert!(arguments.starts_with("compile --no-color --fqbn arduino:avr:nano:cpu=atmega328 --build-path "));

    install_stand_in(&scratch, "pio", ".pio/build/$3/firmware");
    scratch.write("p/platformio.ini", "[env:big]\nboard = megaatmega2560\n[env:small]\nboard = nanoatmega328\n");
    assert_eq!(scratch.breadbox_with_tools(run).clean(), "k");
    assert_eq!(scratch.read("pio.log"), "run --environment small\n");
}

#[test]
fn init_writes_a_project_that_passes_and_never_overwrites() {
    let scratch = Scratch::new();
    for board in ["uno", "yun"] {
        scratch.breadbox(&format!("init {board} --board {board}")).exits(0, &["breadbox test"]);
        assert!(scratch.breadbox_with_tools(&format!("test {board}")).clean().ends_with("1 passed, 0 failed\n"));
    }
    assert!(scratch.read("uno/.github/workflows/breadbox.yml").contains("run: breadbox test"));

    scratch.write("own/mine.ino", greeter("1"));
    scratch.write("own/.gitignore", "mine");
    assert!(scratch.breadbox("init own").exits(0, &[]).stdout.contains("kept  own/.gitignore"));
    assert_eq!(scratch.read("own/.gitignore"), "mine");
    assert!(!scratch.path("own/sketch.ino").exists());
    scratch.breadbox_with_tools("test own").clean();
}

#[test]
fn a_one_line_change_to_a_game_fails_its_snapshot_with_a_readable_diff() {
    let scratch = Scratch::new();
    for folder in ["firmware/tetris", "scenarios/tetris", "snapshots/tetris"] {
        for entry in fs::read_dir(repository().join(folder)).unwrap() {
            let entry = entry.unwrap();
            scratch.write(&format!("{folder}/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
        }
    }
    // The scenario has no check but its snapshot, so that only the snapshot can notice the change.
    let scenario = "scenarios/tetris/start.yaml";
    scratch.write(scenario, "project: ../../firmware/tetris\nsteps: [delay: 200ms, snapshot: title]");
    scratch.breadbox(&format!("test {scenario} --update")).clean();

    scratch.replace("firmware/tetris/tetris.ino", "firstLevel = 1;", "firstLevel = 7;");
    scratch.breadbox_with_tools("build firmware/tetris").clean();
    let failed = scratch.breadbox(&format!("test {scenario}"));
    let stderr = failed.exits(1, &["`title` differs", "expected | actual   | differences"]).stderr;
    let marked_rows: Vec<&str> = stderr.lines().filter(|line| line.contains('#') && line.contains('^')).collect();
    assert!((1..=8).contains(&marked_rows.len()), "{stderr}");
    for row in marked_rows {
        assert_eq!(row.matches(" | ").count(), 2, "{stderr}");
    }
}
