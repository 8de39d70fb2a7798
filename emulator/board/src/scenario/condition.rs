//! What a step can expect or wait for in the circuit. Each has a `wait-` step and an `expect-` step.

use std::time::Duration;

use breadbox_peripherals::{Note, View};

use super::pattern::Pattern;
use super::step::Named;
use super::variable::Expectation;
use crate::diagnostic::Result;
use crate::formats::{Fields, Node};
use crate::simulation::Simulation;

/// A note that ended longer ago than this is no longer sounding.
const STILL_SOUNDING: Duration = Duration::from_millis(2);

#[derive(Clone, Debug)]
pub(super) struct Condition {
    /// Or the variable's name.
    part: Named,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    Pin {
        pin: Named,
        high: bool,
    },
    Picture(Pattern),
    /// Part of the text view.
    Text(String),
    Angle {
        degrees: f64,
        tolerance: f64,
    },
    Lit(bool),
    Brightness {
        share: f64,
        tolerance: f64,
    },
    Pitch {
        hz: f64,
        tolerance: f64,
    },
    /// A note's name, or `silent`.
    Note(String),
    Variable(Expectation),
}

/// How a condition fails to hold.
pub(super) struct Mismatch {
    pub cause: String,
    pub picture: Option<String>,
}

impl Condition {
    /// Reads the condition about `subject`, such as `pin`, if there is one of that name.
    pub fn read(subject: &str, value: &Node) -> Result<Option<Self>> {
        let reader: fn(Fields) -> Result<Test> = match subject {
            "pin" => pin,
            "picture" => picture,
            "text" => text,
            "angle" => angle,
            "led" => led,
            "tone" => tone,
            "variable" => |fields| Expectation::read(fields).map(Test::Variable),
            _ => return Ok(None),
        };
        let fields = value.fields()?;
        Ok(Some(Self {
            test: reader(fields)?,
            part: Named::read(fields.require(if subject == "variable" { "name" } else { "part-id" })?)?,
        }))
    }

    /// `None` if it holds now. It is an error if it could never hold of this circuit.
    pub fn mismatch(&self, simulation: &Simulation) -> Result<Option<Mismatch>> {
        let id = &self.part.id;
        let unless = |holds: bool, cause: String| Ok((!holds).then_some(Mismatch { cause, picture: None }));
        if let Test::Variable(expectation) = &self.test {
            let cause = self.part.blame(simulation.variable(id).and_then(|bytes| expectation.mismatch(id, bytes)))?;
            return Ok(cause.map(|cause| Mismatch { cause, picture: None }));
        }
        if let Test::Pin { pin, high } = &self.test {
            self.part.blame(simulation.layout().find(id))?;
            let level = pin.blame(simulation.pin(id, &pin.id))?;
            return unless(
                level == *high,
                format!("`{id}:{}` is {}, not {}", pin.id, u8::from(level), u8::from(*high)),
            );
        }
        match (&self.test, self.part.blame(simulation.view(id))?) {
            (Test::Picture(pattern), view) => {
                let differs = |picture: String| Mismatch {
                    cause: format!("`{id}` shows another picture"),
                    picture: Some(picture),
                };
                Ok(pattern.mismatch(&view)?.map(differs))
            }
            (Test::Text(text), view) => {
                let shown = view.to_string();
                Ok((!shown.contains(text)).then(|| Mismatch {
                    cause: format!("`{id}` does not show {text:?}"),
                    picture: Some(shown.lines().map(|line| format!("    |{line}|")).collect::<Vec<_>>().join("\n")),
                }))
            }
            (Test::Angle { degrees, tolerance }, View::Angle(angle)) => {
                unless((angle - degrees).abs() <= *tolerance, format!("`{id}` is at {angle:.1}°, not {degrees}°"))
            }
            (Test::Angle { .. }, _) => Err(self.part.place.error(format!("`{id}` is not a servo"))),
            (Test::Lit(on), view @ View::Lamp(lamp)) if lamp.lit == *on => unless(
                lamp.on == *on,
                format!("`{id}` is still {view} over the last 50 ms; `wait-led` waits for that to pass"),
            ),
            (Test::Lit(on), view @ View::Lamp(lamp)) => unless(lamp.on == *on, format!("`{id}` is {view}")),
            (Test::Brightness { share, tolerance }, View::Lamp(lamp)) => {
                let holds = (f64::from(lamp.brightness) - share).abs() <= *tolerance;
                unless(holds, format!("`{id}` has a brightness of {:.3}, not {share}", lamp.brightness))
            }
            (Test::Pitch { hz, tolerance }, View::Notes(notes)) => {
                let note = sounding(&notes, simulation);
                unless(
                    note.is_some_and(|note| (note.hz - hz).abs() <= *tolerance),
                    format!("`{id}` is {}, not at {hz} Hz", describe(note)),
                )
            }
            (Test::Note(name), View::Notes(notes)) => {
                let note = sounding(&notes, simulation);
                unless(
                    note.map_or("silent".into(), Note::name).eq_ignore_ascii_case(name),
                    format!("`{id}` is {}, not {name}", describe(note)),
                )
            }
            (Test::Lit(_) | Test::Brightness { .. }, _) => Err(self.part.place.error(format!("`{id}` is not an LED"))),
            _ => Err(self.part.place.error(format!("`{id}` makes no sound"))),
        }
    }
}

fn sounding<'a>(notes: &'a [Note], simulation: &Simulation) -> Option<&'a Note> {
    notes.last().filter(|note| note.start + note.length + STILL_SOUNDING >= simulation.elapsed())
}

fn describe(note: Option<&Note>) -> String {
    note.map_or("silent".into(), |note| format!("playing {} at {:.0} Hz", note.name(), note.hz))
}

fn pin(fields: Fields) -> Result<Test> {
    fields.only(&["part-id", "pin", "name", "value", "expected"])?;
    let pin = fields.require_either("pin", "name")?;
    Ok(Test::Pin { pin: Named::read(pin)?, high: fields.require_either("value", "expected")?.count(1)? == 1 })
}

fn picture(fields: Fields) -> Result<Test> {
    fields.only(&["part-id", "picture", "tolerance"])?;
    let tolerance = fields.read("tolerance", |node| node.count(255))?.unwrap_or(0);
    Ok(Test::Picture(Pattern::read(fields.require("picture")?, tolerance as u8)?))
}

fn text(fields: Fields) -> Result<Test> {
    let text = fields.only(&["part-id", "text"])?.require("text")?;
    match text.text()?.trim_end_matches('\n') {
        "" => Err(text.place.error("empty text is always found")),
        text => Ok(Test::Text(text.to_owned())),
    }
}

fn angle(fields: Fields) -> Result<Test> {
    let degrees = fields.only(&["part-id", "degrees", "tolerance"])?.require("degrees")?.number()?;
    Ok(Test::Angle { degrees, tolerance: fields.read("tolerance", Node::number)?.unwrap_or(1.0) })
}

fn led(fields: Fields) -> Result<Test> {
    if let Some(share) =
        fields.only(&["part-id", "state", "brightness", "tolerance"])?.read("brightness", Node::number)?
    {
        fields.only(&["part-id", "brightness", "tolerance"])?;
        return Ok(Test::Brightness { share, tolerance: fields.read("tolerance", Node::number)?.unwrap_or(0.03) });
    }
    let state = fields.require("state")?;
    match state.text()? {
        "on" | "off" => Ok(Test::Lit(state.text()? == "on")),
        other => Err(state.place.error(format!("an LED is `on` or `off`, not `{other}`"))),
    }
}

fn tone(fields: Fields) -> Result<Test> {
    if let Some(hz) = fields.only(&["part-id", "note", "hz", "tolerance"])?.read("hz", Node::number)? {
        fields.only(&["part-id", "hz", "tolerance"])?;
        return Ok(Test::Pitch { hz, tolerance: fields.read("tolerance", Node::number)?.unwrap_or(0.02 * hz) });
    }
    let note = fields.require("note")?;
    let name = note.text()?.to_uppercase();
    let is_note =
        matches!(name.as_bytes(), [b'A'..=b'G', b'0'..=b'9'] | [b'A' | b'C' | b'D' | b'F' | b'G', b'#', b'0'..=b'9']);
    if !is_note && name != "SILENT" {
        return Err(note.place.error("a note is written like `A4` or `C#5`, or is `silent`"));
    }
    Ok(Test::Note(note.text()?.to_owned()))
}
