//! Writes a log of inputs as a scenario that does the same, to the cycle.

use std::path::Path;
use std::time::Duration;

use super::rules::RESTART;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files;
use crate::formats::{MAX_LOOKAHEAD, MAX_TEXT_BYTES, MAX_VALUES, quoted, scalar, written};
use crate::project::{Project, Wiring};
use crate::simulation::{Input, LogEntry, Logged, PRESSED};

/// The text of a scenario, as it is being written.
pub(crate) struct Writer {
    lines: Vec<String>,
    /// How many YAML values the lines have, counting keys, lists and maps.
    values: usize,
}

/// A finished scenario.
pub(crate) struct Written {
    pub text: String,
    /// Whether the text is within the limits on a scenario's size, so that it can be read again.
    pub is_within_limits: bool,
}

/// One step as YAML, with the number of its values.
struct StepText {
    text: String,
    values: usize,
}

impl StepText {
    /// A step that is one word.
    fn word(command: &str) -> Self {
        Self { text: command.to_owned(), values: 1 }
    }

    /// A step with one value. With the step's map and its key, that makes three.
    fn with_value(command: &str, value: &str) -> Self {
        Self { text: format!("{command}: {value}"), values: 3 }
    }

    fn with_keys(command: &str, entries: &[(&str, &str)]) -> Self {
        let entries: Vec<String> = entries.iter().map(|(key, value)| format!("{key}: {value}")).collect();
        Self { text: format!("{command}: {{ {} }}", entries.join(", ")), values: 3 + 2 * entries.len() }
    }

    fn with_bytes(command: &str, bytes: &[u8]) -> Self {
        Self { text: format!("{command}: {bytes:?}"), values: 3 + bytes.len() }
    }
}

impl Writer {
    /// Starts a scenario of `project`, whose paths are right for a file at `file`.
    pub fn new(name: &str, project: &Project, seed: u64, file: &Path) -> Self {
        let from_file = |path: &Path| scalar(&files::relative(files::folder_of(file), path));
        let mut writer = Self { lines: Vec::new(), values: 1 };
        writer.add_key("name", &quoted(name));
        writer.add_key("version", "1");
        writer.add_key("project", &from_file(project.path()));
        match project.wiring() {
            Wiring::Own => {}
            Wiring::Diagram(diagram) => writer.add_key("diagram", &from_file(diagram)),
            Wiring::Bare(board) => writer.add_key("board", board),
        }
        if let Some(bootloader) = project.bootloader_path() {
            writer.add_key("bootloader", &from_file(bootloader));
        }
        writer.add_key("seed", &seed.to_string());
        writer
    }

    fn add_key(&mut self, key: &str, value: &str) {
        self.lines.push(format!("{key}: {value}"));
        self.values += 2;
    }

    /// Has the scenario fail at a restart, and when the firmware prints one of these texts.
    pub fn fail_on_restart_and(&mut self, fail_texts: &[String]) {
        self.add_key("fail-on", RESTART);
        if !fail_texts.is_empty() {
            let texts: Vec<String> = fail_texts.iter().map(|text| quoted(text)).collect();
            self.add_key("fail-text", &format!("[{}]", texts.join(", ")));
            self.values += texts.len();
        }
    }

    /// Adds steps that repeat `log` and run on to `end`.
    pub fn finish(mut self, log: &[LogEntry], end: Duration) -> Result<Written> {
        let steps = steps(log, end)?;
        self.lines.push(if steps.is_empty() { "steps: []" } else { "steps:" }.to_owned());
        self.values += 2;
        for step in &steps {
            self.lines.push(format!("  - {}", step.text));
            self.values += step.values;
        }
        let text = self.lines.join("\n") + "\n";
        let steps_are_short = steps.iter().all(|step| step.values <= MAX_LOOKAHEAD as usize);
        let is_small = self.values as u64 <= MAX_VALUES && text.len() as u64 <= MAX_TEXT_BYTES;
        Ok(Written { text, is_within_limits: steps_are_short && is_small })
    }
}

fn steps(mut log: &[LogEntry], end: Duration) -> Result<Vec<StepText>> {
    let next_time = |log: &[LogEntry]| log.first().map_or(end, |entry| entry.time);
    let mut steps = Vec::new();
    let mut now = Duration::ZERO;
    loop {
        if next_time(log) > now {
            steps.push(StepText::with_value("delay", &written(next_time(log) - now)));
            now = next_time(log);
        }
        if let [down, up, rest @ ..] = log
            && let Some(button) = pressed_button(down, up)
        {
            now = next_time(rest);
            let held = written(up.time - down.time);
            let then = written(now - up.time);
            steps.push(StepText::with_keys("press", &[("part-id", &scalar(button)), ("for", &held), ("then", &then)]));
            log = rest;
        } else if let [entry, rest @ ..] = log {
            steps.push(step(&entry.what)?);
            log = rest;
        } else {
            return Ok(steps);
        }
    }
}

/// The button that goes down in one entry and up in the next, which is one `press`.
fn pressed_button<'a>(down: &'a LogEntry, up: &LogEntry) -> Option<&'a str> {
    let button = button_set_to(1.0, down)?;
    (button_set_to(0.0, up) == Some(button)).then_some(button)
}

fn button_set_to(wanted: f64, entry: &LogEntry) -> Option<&str> {
    match &entry.what {
        Logged::Input(Input::Control { part, control, value }) if control == PRESSED && *value == wanted => Some(part),
        _ => None,
    }
}

fn step(logged: &Logged) -> Result<StepText> {
    let input = match logged {
        Logged::Snapshot { name, .. } => return Ok(StepText::with_value("snapshot", &scalar(name))),
        Logged::Input(input) => input,
    };
    Ok(match input {
        Input::Control { part, control, value } if control == PRESSED => {
            let command = if *value == 0.0 { "release" } else { "hold" };
            StepText::with_value(command, &scalar(part))
        }
        Input::Control { part, control, value } => StepText::with_keys(
            "set-control",
            &[("part-id", &scalar(part)), ("control", control), ("value", &value.to_string())],
        ),
        Input::Serial(bytes) => match str::from_utf8(bytes) {
            Ok(text) => StepText::with_value("write-serial", &quoted(text)),
            Err(_) => StepText::with_bytes("write-serial", bytes),
        },
        Input::Reset => StepText::word("reset"),
        Input::PowerCycle => StepText::word("power-cycle"),
        Input::Eeprom(_) | Input::Memory { .. } | Input::Registers { .. } => {
            let cause = "the chip's memory or registers were set from outside, which no step of a scenario can repeat";
            return Err(Diagnostic::new(Severity::BadInput, cause));
        }
    })
}
