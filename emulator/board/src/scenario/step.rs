//! The steps of a scenario, read from YAML.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::condition::Condition;
use super::screenshot::Screenshot;
use super::serial::SerialMatcher;
use super::watching::Watch;
use crate::diagnostic::Place;
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::files;
use crate::formats::{Fields, Node, Size, parse_yaml};
use crate::simulation::{Input, PRESS_TIME, PRESSED, Simulation};

/// With repeats written out. It keeps a scenario whose steps take no time from running for ever.
const MAX_STEPS: u64 = 1_000_000;
const MAX_INCLUDE_DEPTH: usize = 16;

const COMMANDS: &[&str] = &[
    "delay",
    "press",
    "hold",
    "release",
    "set-control",
    "write-serial",
    "wait-serial",
    "expect-serial",
    "wait-pin",
    "expect-pin",
    "wait-picture",
    "expect-picture",
    "wait-text",
    "expect-text",
    "wait-angle",
    "expect-angle",
    "wait-led",
    "expect-led",
    "wait-tone",
    "expect-tone",
    "wait-variable",
    "expect-variable",
    "wait-blinks",
    "expect-blinks",
    "wait-stable",
    "snapshot",
    "take-screenshot",
    "reset",
    "power-cycle",
    "repeat",
    "include",
];

/// A part's id, where the scenario names it.
#[derive(Clone, Debug)]
pub(super) struct Named {
    pub id: String,
    pub place: Place,
}

impl Named {
    pub fn read(node: &Node) -> Result<Self> {
        Ok(Self { id: node.text()?.to_owned(), place: node.place.clone() })
    }

    fn read_all(node: &Node) -> Result<Vec<Self>> {
        node.one_or_more().iter().map(Self::read).collect()
    }

    /// Points an error about this part at its name.
    pub fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.place.blame(error))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Delay(Duration),
    Set {
        parts: Vec<Named>,
        control: String,
        value: f64,
    },
    Press {
        buttons: Vec<Named>,
        held: Duration,
        then: Duration,
    },
    Apply(Input),
    Serial {
        matcher: SerialMatcher,
        waits: bool,
    },
    Check {
        condition: Condition,
        waits: bool,
    },
    /// With no parts named, it takes every display and LED.
    Snapshot {
        name: String,
        parts: Vec<Named>,
    },
    Watch(Watch),
    Screenshot(Screenshot),
    Repeat {
        times: u64,
        steps: Vec<Step>,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    /// Of its command.
    pub place: Place,
    pub label: Option<String>,
    pub timeout: Option<Duration>,
    pub action: Action,
}

impl Step {
    /// Finds what the step names that the circuit does not have.
    pub fn check(&self, simulation: &Simulation) -> Result<()> {
        let controls = |parts: &[Named], control: &str, value: f64| {
            parts
                .iter()
                .try_for_each(|part| part.blame(simulation.layout().find_control(&part.id, control, value)).map(drop))
        };
        match &self.action {
            Action::Set { parts, control, value } => controls(parts, control, *value),
            Action::Press { buttons, .. } => controls(buttons, PRESSED, 1.0),
            Action::Check { condition, .. } => condition.mismatch(simulation).map(drop),
            Action::Snapshot { parts, .. } => {
                parts.iter().try_for_each(|part| part.blame(simulation.view(&part.id)).map(drop))
            }
            Action::Repeat { steps, .. } => steps.iter().try_for_each(|step| step.check(simulation)),
            Action::Watch(watch) => watch.begin(simulation).map(drop),
            Action::Screenshot(screenshot) => screenshot.check(simulation),
            Action::Delay(_) | Action::Apply(_) | Action::Serial { .. } => Ok(()),
        }
    }
}

#[derive(Default)]
pub(super) struct StepReader {
    /// The steps so far, with repeats written out.
    count: u64,
    include_depth: usize,
    size: Size,
    /// Each file is parsed once, and counts each time.
    included: BTreeMap<PathBuf, (Node, Size)>,
}

impl StepReader {
    /// For a scenario whose own file is of this size.
    pub fn new(size: Size) -> Self {
        Self { size, ..Self::default() }
    }

    pub fn included(self) -> Vec<PathBuf> {
        self.included.into_keys().collect()
    }

    pub fn read(&mut self, list: &Node) -> Result<Vec<Step>> {
        list.list()?.iter().map(|node| self.step(node)).collect()
    }

    fn add_to_count(&mut self, steps: u64, place: &Place) -> Result<()> {
        self.count = self.count.saturating_add(steps);
        if self.count > MAX_STEPS {
            return Err(place.error(format!("with its repeats the scenario has more than {MAX_STEPS} steps")));
        }
        Ok(())
    }

    fn step(&mut self, node: &Node) -> Result<Step> {
        self.add_to_count(1, &node.place)?;
        if let Some(action) = node.text().ok().and_then(without_value) {
            return Ok(Step { place: node.place.clone(), label: None, timeout: None, action });
        }
        let fields =
            node.fields().map_err(|error| error.help("a step is a command and its value, as in `- delay: 100ms`"))?;
        let mut commands = fields.entries().filter(|(name, ..)| !matches!(*name, "name" | "timeout"));
        let (name, key, value) = commands.next().ok_or_else(|| node.place.error("this step has no command"))?;
        let action = self.action(name, value)?.ok_or_else(|| unknown(name, key))?;
        if let Some((second, key, _)) = commands.next() {
            let help = "give each command a `-` of its own, and indent its parameters under it";
            return Err(key.place.error(format!("this step has two commands, `{name}` and `{second}`")).help(help));
        }
        let (label, timeout) =
            (fields.read("name", Node::text)?.map(str::to_owned), fields.read("timeout", Node::duration)?);
        Ok(Step { place: key.place.clone(), label, timeout, action })
    }

    fn action(&mut self, name: &str, value: &Node) -> Result<Option<Action>> {
        let buttons =
            |down: f64| Ok(Action::Set { parts: Named::read_all(value)?, control: PRESSED.into(), value: down });
        let action = match (name, name.split_once('-')) {
            ("delay", _) => Action::Delay(unwrapped(value, "value")?.duration()?),
            ("press", _) => press(value)?,
            ("hold", _) => buttons(1.0)?,
            ("release", _) => buttons(0.0)?,
            ("set-control", _) => set_control(value)?,
            ("write-serial", _) => Action::Apply(Input::Serial(bytes(unwrapped(value, "value")?)?)),
            ("snapshot", _) => snapshot(value)?,
            ("take-screenshot", _) => Action::Screenshot(Screenshot::read(value)?),
            ("wait-stable", _) => Action::Watch(Watch::read_stable(value)?),
            ("wait-blinks" | "expect-blinks", _) => Action::Watch(Watch::read_blinks(value, name == "wait-blinks")?),
            ("repeat", _) => self.repeat(value)?,
            ("include", _) => self.include(value)?,
            (_, Some((verb @ ("wait" | "expect"), "serial"))) => {
                Action::Serial { matcher: SerialMatcher::read(value)?, waits: verb == "wait" }
            }
            (_, Some((verb @ ("wait" | "expect"), subject))) => {
                return Ok(Condition::read(subject, value)?
                    .map(|condition| Action::Check { condition, waits: verb == "wait" }));
            }
            _ => return Ok(without_value(name)),
        };
        Ok(Some(action))
    }

    fn repeat(&mut self, value: &Node) -> Result<Action> {
        let fields = value.fields()?.only(&["times", "steps"])?;
        let (times, before) = (fields.require("times")?.count(MAX_STEPS)?, self.count);
        let steps = self.read(fields.require("steps")?)?;
        self.add_to_count((self.count - before).max(1) * times.saturating_sub(1), &value.place)?;
        Ok(Action::Repeat { times, steps })
    }

    /// The file is a list of steps, or a whole scenario of which only the steps are taken.
    fn include(&mut self, value: &Node) -> Result<Action> {
        if self.include_depth == MAX_INCLUDE_DEPTH {
            return Err(value.place.error(format!(
                "includes are nested more than {MAX_INCLUDE_DEPTH} deep; does a file include itself?"
            )));
        }
        let path = files::resolve_at(&value.place, value.text()?);
        let root = match self.included.get(&path) {
            Some((root, size)) => self.size.add(*size, &value.place).map(|()| root.clone())?,
            None => {
                let (source, before) =
                    (files::read_source(&path).map_err(|error| value.place.blame(error))?, self.size);
                let root = parse_yaml(&source, &mut self.size)?;
                self.included.insert(path, (root.clone(), self.size - before));
                root
            }
        };
        self.include_depth += 1;
        let steps = self.read(if root.is_map() { steps_of(root.fields()?)? } else { &root })?;
        self.include_depth -= 1;
        Ok(Action::Repeat { times: 1, steps })
    }
}

/// The `steps` of a whole file. Other keys are allowed beside it, but a step that has slipped out would never run.
pub(super) fn steps_of(top: Fields<'_>) -> Result<&Node> {
    for (name, key, _) in top.entries() {
        if name.starts_with('\u{a0}') {
            return Err(key.place.syntax_error("YAML", "this line is not indented with spaces"));
        }
        if COMMANDS.contains(&name.trim_start_matches('-')) {
            let help = "indent it like the other steps, after a `-` and a space";
            return Err(key.place.error("this step is outside `steps`").help(help));
        }
    }
    top.require("steps")
}

fn without_value(name: &str) -> Option<Action> {
    match name {
        "reset" => Some(Action::Apply(Input::Reset)),
        "power-cycle" => Some(Action::Apply(Input::PowerCycle)),
        _ => None,
    }
}

fn unknown(name: &str, key: &Node) -> Diagnostic {
    if name == "expect-chip-output" || name.starts_with("touch") {
        return key
            .place
            .error(format!("`{name}` is for Wokwi's custom chips and touch screens, which Breadbox does not have"));
    }
    key.place.error(format!("unknown step `{name}`")).help(suggest(name, "steps", COMMANDS.iter().copied()))
}

/// Wokwi's documentation puts some values under a key, where its program takes them bare.
fn unwrapped<'a>(value: &'a Node, key: &str) -> Result<&'a Node> {
    if value.is_map() { value.fields()?.only(&[key])?.require(key) } else { Ok(value) }
}

fn press(value: &Node) -> Result<Action> {
    if !value.is_map() {
        return Ok(Action::Press { buttons: Named::read_all(value)?, held: PRESS_TIME, then: PRESS_TIME });
    }
    let fields = value.fields()?.only(&["part-id", "for", "then"])?;
    let time = |name: &str| Ok(fields.read(name, Node::duration)?.unwrap_or(PRESS_TIME));
    Ok(Action::Press { buttons: Named::read_all(fields.require("part-id")?)?, held: time("for")?, then: time("then")? })
}

fn set_control(value: &Node) -> Result<Action> {
    let fields = value.fields()?.only(&["part-id", "control", "name", "value"])?;
    Ok(Action::Set {
        parts: vec![Named::read(fields.require("part-id")?)?],
        control: fields.require_either("control", "name")?.text()?.to_owned(),
        value: fields.require("value")?.number()?,
    })
}

/// Numbers are taken modulo 256, as Wokwi does.
fn bytes(value: &Node) -> Result<Vec<u8>> {
    if value.is_list() {
        value.list()?.iter().map(|byte| Ok(byte.number()? as i64 as u8)).collect()
    } else {
        Ok(value.text()?.into())
    }
}

fn snapshot(value: &Node) -> Result<Action> {
    let (name, parts) = if value.is_map() {
        let fields = value.fields()?.only(&["name", "part-id"])?;
        (fields.require("name")?, fields.read("part-id", Named::read_all)?.unwrap_or_default())
    } else {
        (value, Vec::new())
    };
    // The name becomes part of a file's name, on any system.
    let text = name.text()?;
    if text.is_empty() || text.len() > 100 || !text.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c)) {
        return Err(name.place.error("a snapshot's name is up to 100 letters, digits, spaces, `-` and `_`"));
    }
    Ok(Action::Snapshot { name: text.to_owned(), parts })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::formats::{self, parse_json};

    #[test]
    fn the_schema_has_exactly_the_steps_that_are_read() {
        let schema =
            parse_json(&formats::decode(Path::new("schema"), crate::scenario::scenario_schema().as_bytes())).unwrap();
        let commands = ["definitions", "command", "properties"]
            .iter()
            .fold(&schema, |node, key| node.fields().unwrap().get(key).unwrap());
        let described: Vec<&str> = commands.fields().unwrap().entries().map(|(name, ..)| name).collect();
        assert_eq!(described, [&["name", "timeout"], COMMANDS].concat());
        for command in COMMANDS {
            assert!(!matches!(StepReader::default().action(command, &schema), Ok(None)), "{command}");
        }
    }
}
