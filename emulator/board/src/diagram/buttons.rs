//! The things that a person can press, and the keys that press them.

use std::collections::BTreeSet;

use breadbox_peripherals::{Gesture, Hotspot};

use super::Layout;

/// Keys for buttons whose diagram gives them none, in the order of a keyboard.
const SPARE_KEYS: &str = "1234567890qwertyuiopasdfghjklzxcvbnm";

/// A place on a part that the mouse or a key presses: a button, a switch, or one way of a joystick or a knob.
#[derive(Clone, Debug, PartialEq)]
pub struct Button {
    /// The id of the button's part.
    pub part: String,
    /// The control that the button sets.
    pub control: &'static str,
    /// The button's label in the diagram, or else the id of its part.
    pub label: String,
    /// A browser's name for the button's key in lower case, such as `a` or `arrowleft`, with `space` for the space bar.
    pub key: Option<String>,
    gesture: Gesture,
}

impl Button {
    fn new(part_id: &str, hotspot: &Hotspot) -> Self {
        let key = match hotspot.key.trim() {
            _ if hotspot.key == " " => Some("space".to_owned()),
            "" => None,
            key => Some(key.to_lowercase()),
        };
        let label = if hotspot.label.is_empty() { part_id } else { &hotspot.label };
        Self {
            part: part_id.to_owned(),
            control: hotspot.control,
            label: label.to_owned(),
            key,
            gesture: hotspot.gesture,
        }
    }

    /// Whether the button stays down only while it is held, and is not a switch or a knob.
    pub fn springs_back(&self) -> bool {
        matches!(self.gesture, Gesture::Hold(_))
    }

    /// The button's key as it is printed on a keyboard.
    pub fn key_cap(&self) -> Option<String> {
        Some(match self.key.as_deref()? {
            "arrowleft" => "←".to_owned(),
            "arrowright" => "→".to_owned(),
            "arrowup" => "↑".to_owned(),
            "arrowdown" => "↓".to_owned(),
            key => {
                let (first, rest) = key.split_at(key.ceil_char_boundary(1));
                first.to_uppercase() + rest
            }
        })
    }

    /// The value that moves the button's control away from where the diagram has it.
    pub(crate) fn pushed_value(&self) -> f64 {
        match self.gesture {
            Gesture::Hold(value) | Gesture::Nudge(value) => value,
            Gesture::Toggle(starts_on) => f64::from(!starts_on),
            Gesture::Drag(_) => 0.0,
        }
    }

    /// The value that undoes [`pushed_value`](Self::pushed_value). A knob's turn leaves nothing to undo.
    pub(crate) fn resting_value(&self) -> Option<f64> {
        match self.gesture {
            Gesture::Hold(_) => Some(0.0),
            Gesture::Toggle(starts_on) => Some(f64::from(starts_on)),
            Gesture::Nudge(_) | Gesture::Drag(_) => None,
        }
    }

    /// The value that a finger gives the control by going down, if that changes it from `current`.
    pub(crate) fn value_on_press(&self, current: Option<f64>) -> Option<f64> {
        match self.gesture {
            // Of two buttons that push a stick opposite ways, the first keeps it.
            Gesture::Hold(value) if current.map(f64::abs) == Some(value.abs()) => None,
            Gesture::Hold(value) | Gesture::Nudge(value) => Some(value),
            Gesture::Toggle(starts_on) => {
                let is_on = current.map_or(starts_on, |current| current != 0.0);
                Some(f64::from(!is_on))
            }
            Gesture::Drag(_) => None,
        }
    }

    /// The value that a finger gives the control by letting go, if that changes it from `current`.
    pub(crate) fn value_on_release(&self, current: Option<f64>) -> Option<f64> {
        match (self.gesture, current) {
            // Any value but the opposite button's counts, since a rewind can leave a stick part of the way over.
            (Gesture::Hold(value), Some(current)) if current != 0.0 && current != -value => Some(0.0),
            _ => None,
        }
    }
}

impl Layout {
    /// The buttons of the diagram. Each that has no `key` there gets a free one, while there are any.
    pub fn buttons(&self) -> Vec<Button> {
        let mut buttons: Vec<Button> =
            pressable(self).map(|(part, hotspot)| Button::new(&self.parts[part].id, hotspot)).collect();
        let taken: BTreeSet<String> = buttons.iter().filter_map(|button| button.key.clone()).collect();
        let mut spare = SPARE_KEYS.chars().map(String::from).filter(|key| !taken.contains(key));
        for button in &mut buttons {
            if button.key.is_none() {
                button.key = spare.next();
            }
        }
        buttons
    }
}

/// The hotspots that are [`Layout::buttons`], in their order, each with the number of its part.
pub(crate) fn pressable(layout: &Layout) -> impl Iterator<Item = (usize, &Hotspot)> {
    hotspots(layout).filter(|(_, hotspot)| !matches!(hotspot.gesture, Gesture::Drag(_)))
}

/// Each hotspot with the number of its part. A part that repeats an earlier id is left out, since no input can name it.
pub(crate) fn hotspots(layout: &Layout) -> impl Iterator<Item = (usize, &Hotspot)> {
    let named = layout.parts.iter().enumerate().filter(|(number, part)| layout.by_id[&part.id] == *number);
    named.flat_map(|(number, part)| part.blueprint.hotspots.iter().map(move |hotspot| (number, hotspot)))
}
