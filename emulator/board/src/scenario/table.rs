//! The table of steps. Reading a scenario, its JSON Schema and the manual's step reference all come from it.
//!
//! To add a step, add a row here with a function that reads its value, and carry out its [`Action`] in the player.
//! Then run `make docs`.

use super::condition::{self, Check};
use super::form::Form::{self, Bare, Keys, Nothing};
use super::form::{Key, Shape, optional, required};
use super::reader::StepReader;
use super::step::Action;
use super::{actions, variable};
use crate::diagnostic::Result;
use crate::formats::Node;
use crate::simulation::Input;

/// One row of the table.
pub(super) struct StepKind {
    /// The step's name. A check has two names, with `wait-` and with `expect-` before this.
    pub name: &'static str,
    /// The ways to write its value. A key that none of them has is refused before the value is read.
    pub forms: &'static [Form],
    /// What the step does, or when a check holds, in Markdown.
    pub about: &'static str,
    pub read: Read,
}

/// How a step's value becomes an [`Action`].
pub(super) enum Read {
    /// The step has no value, and applies this input.
    Input(Input),
    Action(fn(&Node) -> Result<Action>),
    /// The value holds more steps.
    Steps(fn(&mut StepReader, &Node) -> Result<Action>),
    /// The value is something to expect, or to wait for.
    Check(fn(&Node) -> Result<Check>),
}

/// What comes before a check's name, in the step that runs until the check holds.
pub(super) const WAIT: &str = "wait-";
/// What comes before a check's name, in the step that fails unless the check holds.
pub(super) const EXPECT: &str = "expect-";

impl StepKind {
    /// The row of the step with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        let subject = name.strip_prefix(WAIT).or_else(|| name.strip_prefix(EXPECT));
        STEPS.iter().find(|kind| if kind.is_check() { subject == Some(kind.name) } else { name == kind.name })
    }

    pub fn is_check(&self) -> bool {
        matches!(self.read, Read::Check(_))
    }

    /// The names that a scenario can write for this row.
    pub fn names(&self) -> Vec<String> {
        if self.is_check() {
            vec![format!("{WAIT}{}", self.name), format!("{EXPECT}{}", self.name)]
        } else {
            vec![self.name.to_owned()]
        }
    }
}

const PART: Key = required("part-id", Shape::Part);
const TOLERANCE: Key = optional("tolerance", Shape::Number);
const VARIABLE: Key = required("name", Shape::Text);
const VARIABLE_TYPE: Key = optional("type", Shape::OneOf(&variable::TYPE_NAMES));
const VARIABLE_OFFSET: Key = optional("offset", Shape::Count);

// The readers name these forms too, to refuse a key from another form of the same step.
pub(super) const LED_BRIGHTNESS: Form = Keys(&[PART, required("brightness", Shape::Number), TOLERANCE]);
pub(super) const TONE_PITCH: Form = Keys(&[PART, required("hz", Shape::Number), TOLERANCE]);
pub(super) const VARIABLE_VALUE: Form =
    Keys(&[VARIABLE, required("value", Shape::NumberOrBoolean), TOLERANCE, VARIABLE_TYPE, VARIABLE_OFFSET]);
pub(super) const VARIABLE_RANGE: Form =
    Keys(&[VARIABLE, optional("min", Shape::Number), optional("max", Shape::Number), VARIABLE_TYPE, VARIABLE_OFFSET]);

pub(super) static STEPS: &[StepKind] = &[
    StepKind {
        name: "delay",
        forms: &[Bare(Shape::Duration), Keys(&[required("value", Shape::Duration)])],
        about: "Runs the firmware for that long.",
        read: Read::Action(actions::delay),
    },
    StepKind {
        name: "press",
        forms: &[
            Bare(Shape::Parts),
            Keys(&[
                required("part-id", Shape::Parts),
                optional("for", Shape::Duration),
                optional("then", Shape::Duration),
            ]),
        ],
        about: "Holds buttons down for 60 ms, releases them, and runs for 60 ms more. `for` and `then` set those two \
                times. A keypad's key is named as in `keypad:5`.",
        read: Read::Action(actions::press),
    },
    StepKind {
        name: "hold",
        forms: &[Bare(Shape::Parts)],
        about: "Pushes buttons down.",
        read: Read::Action(actions::hold),
    },
    StepKind {
        name: "release",
        forms: &[Bare(Shape::Parts)],
        about: "Lets buttons go.",
        read: Read::Action(actions::release),
    },
    StepKind {
        name: "set-control",
        forms: &[Keys(&[
            PART,
            required("control", Shape::Control).or("name"),
            required("value", Shape::NumberOrBoolean),
        ])],
        about: "Sets a control of a part, such as a potentiometer's `position`. `breadbox parts TYPE` lists them.",
        read: Read::Action(actions::set_control),
    },
    StepKind {
        name: "write-serial",
        forms: &[Bare(Shape::Bytes), Keys(&[required("value", Shape::Bytes)])],
        about: "Queues input for the serial port. No line end is added.",
        read: Read::Action(actions::write_serial),
    },
    StepKind {
        name: "serial",
        forms: &[Bare(Shape::Text), Keys(&[required("text", Shape::Text)]), Keys(&[required("pattern", Shape::Text)])],
        about: "The firmware has printed that text, or a whole line in which the regular expression `pattern` matches.",
        read: Read::Check(condition::serial),
    },
    StepKind {
        name: "pin",
        forms: &[Keys(&[
            PART,
            required("pin", Shape::Text).or("name"),
            required("value", Shape::Level).or("expected"),
        ])],
        about: "The pin is low, for a `value` of 0, or high, for 1.",
        read: Read::Check(condition::pin),
    },
    StepKind {
        name: "picture",
        forms: &[Keys(&[PART, required("picture", Shape::Rows), optional("tolerance", Shape::Count)])],
        about: "The part's text view is the picture, in which `?` stands for any pixel. Red, green and blue may each \
                be off by `tolerance` (default 0). On an LCD spaces count, and what is left out must be blank.",
        read: Read::Check(condition::picture),
    },
    StepKind {
        name: "text",
        forms: &[Keys(&[PART, required("text", Shape::Text)])],
        about: "The part's text view contains that text.",
        read: Read::Check(condition::text),
    },
    StepKind {
        name: "angle",
        forms: &[Keys(&[PART, required("degrees", Shape::Number), TOLERANCE])],
        about: "The servo is at that angle, within `tolerance` (default 1).",
        read: Read::Check(condition::angle),
    },
    StepKind {
        name: "led",
        forms: &[Keys(&[PART, required("state", Shape::OnOrOff)]), LED_BRIGHTNESS],
        about: "Over the last 50 ms, the LED is `on` or `off`. Or it is lit for the share of the time that \
                `brightness` gives, from 0 to 1, within `tolerance` (default 0.03).",
        read: Read::Check(condition::led),
    },
    StepKind {
        name: "tone",
        forms: &[Keys(&[PART, required("note", Shape::Note)]), TONE_PITCH],
        about: "The buzzer is playing that `note`, such as `A4` or `C#5`, or is `silent`. Or its pitch is `hz`, within \
                `tolerance` Hz (default 2%).",
        read: Read::Check(condition::tone),
    },
    StepKind {
        name: "variable",
        forms: &[VARIABLE_VALUE, VARIABLE_RANGE],
        about: "A variable of the firmware has that `value`, within `tolerance` (default 0). Or it is at least `min`, \
                at most `max`, or both.",
        read: Read::Check(condition::variable),
    },
    StepKind {
        name: "wait-blinks",
        forms: &[Keys(&[PART, required("count", Shape::Count)])],
        about: "Runs until an LED or a display has lit up that many times. A gap of 10 ms or less, as in PWM, does \
                not end a blink.",
        read: Read::Action(actions::wait_blinks),
    },
    StepKind {
        name: "expect-blinks",
        forms: &[Keys(&[PART, required("count", Shape::Count), required("within", Shape::Duration)])],
        about: "Runs for the time `within`, and fails unless the part lights up exactly that many times.",
        read: Read::Action(actions::expect_blinks),
    },
    StepKind {
        name: "wait-stable",
        forms: &[Bare(Shape::Part), Keys(&[PART, optional("for", Shape::Duration)])],
        about: "Runs until the part's text view has not changed for the time `for` (default `200ms`).",
        read: Read::Action(actions::wait_stable),
    },
    StepKind {
        name: "snapshot",
        forms: &[Bare(Shape::Text), Keys(&[required("name", Shape::Text), optional("part-id", Shape::Parts)])],
        about: "Compares every display, LED and servo with the stored snapshot of that name. `part-id` chooses one \
                part or a list instead, which may include a buzzer.",
        read: Read::Action(actions::snapshot),
    },
    StepKind {
        name: "take-screenshot",
        forms: &[Keys(&[PART, optional("save-to", Shape::Path), optional("compare-with", Shape::Path)])],
        about: "Saves a display's pixels as a PNG file, compares them with one, or does both. The image is the same \
                as Wokwi's.",
        read: Read::Action(actions::take_screenshot),
    },
    StepKind {
        name: "reset",
        forms: &[Nothing],
        about: "Resets the chip. The parts and the SRAM keep their state.",
        read: Read::Input(Input::Reset),
    },
    StepKind {
        name: "power-cycle",
        forms: &[Nothing],
        about: "Switches everything off and on. The flash, the EEPROM, the controls and a DS1307 keep their state.",
        read: Read::Input(Input::PowerCycle),
    },
    StepKind {
        name: "repeat",
        forms: &[Keys(&[required("times", Shape::Count), required("steps", Shape::Steps)])],
        about: "Runs the steps that many times.",
        read: Read::Steps(StepReader::repeat),
    },
    StepKind {
        name: "include",
        forms: &[Bare(Shape::Path)],
        about: "Runs the steps of another file. That is a bare list of steps, or a scenario, whose other keys, such \
                as `fail-text`, do not apply.",
        read: Read::Steps(StepReader::include),
    },
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Scenario;

    fn sample(shape: Shape) -> &'static str {
        match shape {
            Shape::Text | Shape::Part | Shape::Control | Shape::Path | Shape::Rows => "word",
            Shape::Parts => "[one, two]",
            Shape::Duration => "5ms",
            Shape::Number | Shape::Count | Shape::Level => "1",
            Shape::NumberOrBoolean => "true",
            Shape::Bytes => "[1, 2]",
            Shape::Note => "A4",
            Shape::OneOf(words) => words[0],
            Shape::OnOrOff => "off",
            Shape::Steps => "[reset]",
        }
    }

    /// Each name of each step, with each of its forms. `include` needs a file, and has tests of its own.
    fn all_forms() -> Vec<(String, Form)> {
        let mut all = Vec::new();
        for kind in STEPS.iter().filter(|kind| kind.name != "include") {
            for name in kind.names() {
                all.extend(kind.forms.iter().map(|&form| (name.clone(), form)));
            }
        }
        all
    }

    fn with_keys(name: &str, keys: &[Key]) -> String {
        let entries: Vec<String> = keys.iter().map(|key| format!("{}: {}", key.name, sample(key.shape))).collect();
        format!("{name}: {{{}}}", entries.join(", "))
    }

    fn read(step: &str) -> Result<Scenario> {
        Scenario::from_text("sample.yaml", &format!("steps:\n  - {step}"))
    }

    #[test]
    fn every_form_reads_in_each_spelling() {
        for (name, form) in all_forms() {
            let steps = match form {
                Nothing => vec![name.clone(), format!("{name}:")],
                Bare(shape) => vec![format!("{name}: {}", sample(shape))],
                Keys(keys) => {
                    let aliased = |key: &Key| Key { name: key.alias.unwrap_or(key.name), ..*key };
                    vec![with_keys(&name, keys), with_keys(&name, &keys.iter().map(aliased).collect::<Vec<_>>())]
                }
            };
            for step in steps {
                read(&step).unwrap_or_else(|error| panic!("{error}"));
            }
        }
    }

    #[test]
    fn a_key_can_be_left_out_only_if_it_is_optional() {
        for (name, form) in all_forms() {
            let Keys(keys) = form else { continue };
            for left_out in keys {
                let others: Vec<Key> = keys.iter().copied().filter(|key| key.name != left_out.name).collect();
                let step = with_keys(&name, &others);
                assert_eq!(read(&step).is_err(), left_out.is_required, "{step}");
            }
        }
    }

    #[test]
    fn a_key_that_the_table_lacks_is_refused() {
        for (name, form) in all_forms() {
            let Keys(keys) = form else { continue };
            let step = with_keys(&name, &[keys, &[optional("colour", Shape::Text)]].concat());
            assert_eq!(read(&step).unwrap_err().cause(), "unknown key `colour`", "{step}");
        }
    }

    #[test]
    fn each_name_finds_its_own_row() {
        for kind in STEPS {
            for name in kind.names() {
                assert!(std::ptr::eq(StepKind::named(&name).unwrap(), kind), "{name}");
            }
        }
    }
}
