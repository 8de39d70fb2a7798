//! Finding the files of a project, whichever system saved them.

use std::fs;

use breadbox::{Project, Wiring};

use crate::support::{Scratch, check, fixture, run, seconds, utf16};

#[test]
fn missing_files() {
    let scratch = Scratch::idle_project();
    let cannot_read = |name: &str| format!("cannot read {}: no such file", scratch.path(name).display());
    check(Project::open(scratch.path("absent.hex"))).is_refused(&[&cannot_read("absent.hex")]);
    let absent_diagram = Wiring::Diagram(scratch.path("absent.json"));
    check(Project::open_with(scratch.path("app.hex"), &absent_diagram)).is_refused(&[&cannot_read("absent.json")]);

    fs::remove_file(scratch.path("app.hex")).unwrap();
    scratch.check().is_refused(&[&cannot_read("app.hex"), "wokwi.toml:3:12", "build the firmware"]);
    fs::remove_file(scratch.path("wokwi.toml")).unwrap();
    scratch.check().is_refused(&["no sketch, no wokwi.toml, and no .hex or .elf"]);
    fs::remove_file(scratch.path("diagram.json")).unwrap();
    scratch.check().is_refused(&[&cannot_read("diagram.json"), "--board uno"]);
}

#[test]
fn names_in_another_case_are_found_as_on_windows() {
    let scratch = Scratch::idle_project();
    scratch.write("Build/App.HEX", scratch.read("app.hex"));
    scratch.write("Wokwi.toml", "[wokwi]\nfirmware = 'build\\app.hex'");
    fs::remove_file(scratch.path("app.hex")).unwrap();
    fs::remove_file(scratch.path("wokwi.toml")).unwrap();
    fs::rename(scratch.path("diagram.json"), scratch.path("Diagram.json")).unwrap();
    scratch.play(&["expect-pin: {part-id: uno, pin: 2, value: 0}"]).clean();
}

#[test]
fn a_diagram_that_notepad_has_renamed() {
    let scratch = Scratch::new();
    scratch.write("sketch.ino", "");
    scratch.write("diagram.json.txt", "{}");
    scratch.check().is_refused(&["diagram.json.txt", "rename it"]);
}

#[test]
fn files_as_windows_saves_them_read_the_same() {
    let scratch = Scratch::new();
    scratch.compile_sketch(&fixture("echo/echo.ino"), "uno");
    let hex = scratch.read("echo.hex").to_lowercase().replace('\n', "\r\n");
    let diagram = "// mine\r\n{\"parts\": [{\"type\": \"wokwi-arduino-nano\", \"id\": \"é\", \"top\": \"3\"},],}";
    scratch.write("p/build/new.hex", utf16(&hex));
    scratch.write("p/wokwi.toml", "\u{feff}[wokwi]\r\nversion = 1\r\nfirmware = \"build\\new.hex\"\r\n");
    scratch.write("p/diagram.json", utf16(diagram));

    let mut simulation = Project::open(scratch.path("p")).unwrap().start(0).unwrap();
    assert_eq!(run(&mut simulation, seconds(1)).clean(), "ready\r\n");
    assert_eq!(simulation.snapshot(&["é"]).unwrap(), "[é]\noff");
}
