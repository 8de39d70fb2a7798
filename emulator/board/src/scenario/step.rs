//! A step of a scenario, once it has been read.

use std::time::Duration;

use super::condition::Check;
use super::screenshot::Screenshot;
use super::watch::Watch;
use crate::diagnostic::{Place, Result};
use crate::formats::Node;
use crate::simulation::{Input, PRESSED, Simulation};

#[derive(Clone, Debug)]
pub(super) struct Step {
    /// The place of the step's command in its file.
    pub place: Place,
    /// The step's `name`, which a failure quotes.
    pub label: Option<String>,
    pub timeout: Option<Duration>,
    pub action: Action,
}

/// What a step does.
#[derive(Clone, Debug)]
pub(super) enum Action {
    Delay(Duration),
    SetControl {
        parts: Vec<Name>,
        control: String,
        value: f64,
    },
    Press {
        buttons: Vec<Name>,
        held: Duration,
        then: Duration,
    },
    Apply(Input),
    /// Fails unless the check holds now.
    Expect(Check),
    /// Runs until the check holds.
    Wait(Check),
    /// With no parts named, the snapshot takes every display and LED.
    Snapshot {
        name: String,
        parts: Vec<Name>,
    },
    Watch(Watch),
    Screenshot(Screenshot),
    Repeat {
        times: u64,
        steps: Vec<Step>,
    },
}

/// The name of a part, a pin or a variable, with its place in the scenario.
#[derive(Clone, Debug)]
pub(super) struct Name {
    pub text: String,
    pub place: Place,
}

impl Name {
    pub fn read(node: &Node) -> Result<Self> {
        Ok(Self { text: node.text()?.to_owned(), place: node.place.clone() })
    }

    /// Reads one name, or a list of them.
    pub fn read_all(node: &Node) -> Result<Vec<Self>> {
        node.one_or_more().iter().map(Self::read).collect()
    }

    /// Points an error at this name.
    pub fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.place.blame(error))
    }
}

impl Step {
    /// Fails if the step names something that the board does not have.
    pub fn validate(&self, simulation: &Simulation) -> Result<()> {
        match &self.action {
            Action::SetControl { parts, control, value } => validate_controls(simulation, parts, control, *value)?,
            Action::Press { buttons, .. } => validate_controls(simulation, buttons, PRESSED, 1.0)?,
            Action::Expect(check) | Action::Wait(check) => check.validate(simulation)?,
            Action::Snapshot { parts, .. } => {
                for part in parts {
                    part.blame(simulation.view(&part.text))?;
                }
            }
            Action::Repeat { steps, .. } => {
                for step in steps {
                    step.validate(simulation)?;
                }
            }
            Action::Watch(watch) => {
                watch.begin(simulation)?;
            }
            Action::Screenshot(screenshot) => screenshot.validate(simulation)?,
            Action::Delay(_) | Action::Apply(_) => {}
        }
        Ok(())
    }
}

fn validate_controls(simulation: &Simulation, parts: &[Name], control: &str, value: f64) -> Result<()> {
    for part in parts {
        part.blame(simulation.layout().find_control(&part.text, control, value))?;
    }
    Ok(())
}
