//! Names from files and output from firmware stay text, and reach neither a terminal nor a shell as commands.

use crate::support::{Scratch, utf16};

/// A name full of control characters and markup, as JSON and YAML spell it.
const ODD: &str = r#"a\u001b]0;\u0007\u009b<b>&\"\uffff\r\n---\n$end"#;

#[track_caller]
fn assert_plain(text: &str) {
    let is_odd = |character: char| (character.is_control() && character != '\n') || character == '\u{ffff}';
    assert!(!text.contains(is_odd), "{text:?}");
}

/// Firmware that prints control characters and markup, with [`ODD`] as the id of one part and the type of another.
fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.compile_main(
        r#"UCSR0B = _BV(TXEN0);
        for (const char *c = "\33[2J\0331]]></failure>\xef\xbf\xbf\xff\1\n"; *c; c++) put(*c);"#,
    );
    scratch.diagram(&["uno arduino-uno", "ODD led", "x ODD"], &["uno:13 ODD:A"]);
    scratch.replace("diagram.json", "ODD", ODD);
    scratch
}

#[test]
fn in_messages_and_in_junit() {
    let scratch = project();
    let scenario = format!("name: \"{ODD}\"\nsteps:\n- delay: 5ms\n- name: \"{ODD}\"\n  expect-serial: \"{ODD}\"");
    scratch.write("a.yaml", scenario);
    let failed = scratch.breadbox("test --junit report.xml").exits(1, &["not supported", "[2J"]);
    assert_plain(&failed.stdout);
    assert_plain(&failed.stderr);

    let report = scratch.read("report.xml");
    assert_plain(&report);
    assert_eq!(report.matches("</failure>").count(), 1);
    assert_eq!(report.matches("&lt;/failure&gt;").count(), 1);
    assert!(!report.contains("<b>"));
}

#[test]
fn in_the_status_lines_of_wokwi() {
    let scratch = Scratch::idle_project();
    scratch.write("a.yaml", format!("name: \"{ODD}\"\nsteps:\n- name: \"{ODD}\"\n  delay: 1ms"));
    let stdout = scratch.breadbox("wokwi --scenario a.yaml").clean();
    assert!(stdout.contains("Executing step"), "{stdout:?}");
    assert_plain(&stdout);
}

#[test]
fn in_recordings_snapshots_and_traces() {
    let scratch = project();
    scratch.breadbox("run --headless --for 5ms --record play.yaml --vcd trace.vcd").exits(0, &[]);
    let snapshot = scratch.read("snapshots/play@end.snap");
    assert_eq!(snapshot.lines().count(), 5, "{snapshot}");
    assert_plain(&snapshot);

    let trace = scratch.read("trace.vcd");
    assert_plain(&trace);
    for declaration in trace.lines().filter(|line| line.starts_with("$var")) {
        assert_eq!(declaration.split(' ').count(), 6, "{declaration}");
    }
    scratch.breadbox("test play.yaml").exits(0, &[]);
}

#[test]
fn a_snapshot_cannot_leave_its_folder() {
    let scratch = Scratch::idle_project();
    for name in ["../a", "/tmp/a", r"..\a", "C:a", "..", "a.b"] {
        scratch.write("a.yaml", format!("steps: [snapshot: '{name}']"));
        scratch.breadbox("test --update").exits(2, &["a.yaml:1:19", "a snapshot's name"]);
    }
    assert!(!scratch.path("snapshots").exists());
}

#[test]
#[cfg(unix)]
fn a_sketch_saved_as_utf16_under_a_name_that_a_shell_would_run() {
    let scratch = Scratch::new();
    let name = "-é $(touch ran) `touch ran`; \"x' {build.path}";
    let sketch = "void setup() { Serial.begin(9600); Serial.print(\"hi\"); }\r\nvoid loop() {}\r\n";
    scratch.write(&format!("in/{name}/{name}.ino"), utf16(sketch));
    assert_eq!(scratch.shell("breadbox run --headless --for 9ms in/*").clean(), "hi");
    assert_eq!(scratch.shell("find . -name ran").clean(), "");
}
