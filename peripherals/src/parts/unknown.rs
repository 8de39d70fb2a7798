//! A placeholder for a part whose type is not in the catalogue. It has whatever pins are wired, and does nothing.

use crate::art::{Anchor, Area, Art, Color, PITCH};
use crate::part::{Blueprint, Part, Role};

const HEIGHT: f32 = 38.4;
/// The most characters of the type's name that are drawn.
const MAX_NAME_LENGTH: usize = 32;

#[derive(Clone, Debug, PartialEq)]
struct Unknown {
    type_name: String,
    width: f32,
}

/// Builds a placeholder for a part of the unknown type `type_name`, with `pins` along its lower edge.
pub fn placeholder(type_name: &str, pins: &[&str], blueprint: &mut Blueprint) -> Box<dyn Part> {
    let short_name = type_name.strip_prefix("wokwi-").unwrap_or(type_name);
    let type_name: String = short_name.chars().take(MAX_NAME_LENGTH).collect();
    let width_for_pins = PITCH * (pins.len() + 1) as f32;
    let width_for_name = 5.5 * type_name.len() as f32 + 12.0;
    let width = width_for_pins.max(width_for_name);
    blueprint.size = (width, HEIGHT);
    for (index, &name) in pins.iter().enumerate() {
        blueprint.pin(name.to_owned(), (PITCH * (index + 1) as f32, HEIGHT), Role::Passive);
    }
    Box::new(Unknown { type_name, width })
}

impl Part for Unknown {
    fn draw_body(&self, art: &mut Art) {
        let area = Area::new(0.0, 0.0, self.width, HEIGHT);
        art.rectangle(area, 4.0, Color::rgb(0x6b7079));
        art.text(&self.type_name, area.centre(), 10.0, Anchor::Middle, Color::WHITE);
    }
}
