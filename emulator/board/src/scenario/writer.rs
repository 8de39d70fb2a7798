//! Writes a log of inputs as a scenario that does the same, to the cycle.

use std::path::Path;
use std::time::Duration;

use super::rules::RESTART;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files;
use crate::formats::{quoted, scalar, written};
use crate::project::{Project, Wiring};
use crate::simulation::{Input, LogEntry, Logged, PRESSED};

/// The text of a scenario, as it is being written.
pub(crate) struct Writer {
    lines: Vec<String>,
}

impl Writer {
    /// Starts a scenario of `project`, whose paths are right for a file at `file`.
    pub fn new(name: &str, project: &Project, seed: u64, file: &Path) -> Self {
        let from_file = |path: &Path| scalar(&files::relative(files::folder_of(file), path));
        let mut lines = vec![format!("name: {}", quoted(name)), "version: 1".to_owned()];
        lines.push(format!("project: {}", from_file(project.path())));
        match project.wiring() {
            Wiring::Own => {}
            Wiring::Diagram(diagram) => lines.push(format!("diagram: {}", from_file(diagram))),
            Wiring::Bare(board) => lines.push(format!("board: {board}")),
        }
        if let Some(bootloader) = project.bootloader_path() {
            lines.push(format!("bootloader: {}", from_file(bootloader)));
        }
        lines.push(format!("seed: {seed}"));
        Self { lines }
    }

    /// Has the scenario fail at a restart, and when the firmware prints one of these texts.
    pub fn fail_on_restart_and(&mut self, fail_texts: &[String]) {
        self.lines.push(format!("fail-on: {RESTART}"));
        if !fail_texts.is_empty() {
            let texts: Vec<String> = fail_texts.iter().map(|text| quoted(text)).collect();
            self.lines.push(format!("fail-text: [{}]", texts.join(", ")));
        }
    }

    /// Adds steps that repeat `log` and run on to `end`, and gives the whole text.
    pub fn finish(mut self, log: &[LogEntry], end: Duration) -> Result<String> {
        let steps = steps(log, end)?;
        self.lines.push(if steps.is_empty() { "steps: []" } else { "steps:" }.to_owned());
        self.lines.extend(steps.iter().map(|step| format!("  - {step}")));
        Ok(self.lines.join("\n") + "\n")
    }
}

fn steps(mut log: &[LogEntry], end: Duration) -> Result<Vec<String>> {
    let next_time = |log: &[LogEntry]| log.first().map_or(end, |entry| entry.time);
    let mut steps = Vec::new();
    let mut now = Duration::ZERO;
    loop {
        if next_time(log) > now {
            steps.push(format!("delay: {}", written(next_time(log) - now)));
            now = next_time(log);
        }
        if let [down, up, rest @ ..] = log
            && let Some(button) = pressed_button(down, up)
        {
            now = next_time(rest);
            let held = written(up.time - down.time);
            let then = written(now - up.time);
            steps.push(format!("press: {{ part-id: {}, for: {held}, then: {then} }}", scalar(button)));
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

fn step(logged: &Logged) -> Result<String> {
    let input = match logged {
        Logged::Snapshot { name, .. } => return Ok(format!("snapshot: {}", scalar(name))),
        Logged::Input(input) => input,
    };
    Ok(match input {
        Input::Control { part, control, value } if control == PRESSED => {
            let command = if *value == 0.0 { "release" } else { "hold" };
            format!("{command}: {}", scalar(part))
        }
        Input::Control { part, control, value } => {
            format!("set-control: {{ part-id: {}, control: {control}, value: {value} }}", scalar(part))
        }
        Input::Serial(bytes) => match str::from_utf8(bytes) {
            Ok(text) => format!("write-serial: {}", quoted(text)),
            Err(_) => format!("write-serial: {bytes:?}"),
        },
        Input::Reset => "reset".to_owned(),
        Input::PowerCycle => "power-cycle".to_owned(),
        Input::Eeprom(_) | Input::Memory { .. } | Input::Registers { .. } => {
            let cause = "the chip's memory or registers were set from outside, which no step of a scenario can repeat";
            return Err(Diagnostic::new(Severity::BadInput, cause));
        }
    })
}
