//! Schematic symbols: ground, a supply rail, and a caption.
//!
//! Pins: the ground symbol has `GND`, the supply symbol has `VCC`, and a caption has none.
//!
//! Each rail is ideal: it holds its net at its voltage, whatever the load.

use crate::art::{Anchor, Art, Color};
use crate::part::{Accepts, Attribute, Kind, Part, Role};

pub(crate) static GND: Kind = Kind {
    name: "wokwi-gnd",
    about: "ground",
    manual: "",
    attributes: &[],
    controls: &[],
    build: |_, blueprint| {
        blueprint.size = (20.4, 30.0);
        blueprint.pin("GND", (10.2, 0.0), Role::Rail(0));
        Ok(Box::new(Symbol::Ground))
    },
};

pub(crate) static VCC: Kind = Kind {
    name: "wokwi-vcc",
    about: "a supply rail",
    manual: "",
    attributes: &[Attribute::new("voltage", Accepts::Number(0.0, 48.0), "5", "the voltage, in volts")],
    controls: &[],
    build: |settings, blueprint| {
        let volts = settings.number("voltage");
        let microvolts = (volts * 1e6).round() as u32;
        blueprint.size = (19.2, 28.0);
        blueprint.pin("VCC", (9.6, 28.0), Role::Rail(microvolts));
        Ok(Box::new(Symbol::Supply(format!("{volts}V"))))
    },
};

pub(crate) static TEXT: Kind = Kind {
    name: "wokwi-text",
    about: "a caption",
    manual: "",
    attributes: &[
        Attribute::new("text", Accepts::Text, "", "the caption, which may have several lines"),
        Attribute::new("fontSize", Accepts::Number(1.0, 500.0), "16", "the size of the letters, in pixels"),
        Attribute::new("color", Accepts::Color, "", "the colour of the text"),
    ],
    controls: &[],
    build: |settings, blueprint| {
        let text = settings.text("text").to_owned();
        let size = settings.number("fontSize") as f32;
        let color = settings.color("color").unwrap_or(Color::CAPTION);
        let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let rows = text.lines().count();
        blueprint.size = (LETTER_WIDTH * size * columns as f32, LINE_HEIGHT * size * rows as f32);
        Ok(Box::new(Symbol::Text { text, size, color }))
    },
};

/// The distance between a caption's lines, as a multiple of its font size.
const LINE_HEIGHT: f32 = 1.2;
/// The usual width of a caption's letters, as a multiple of its font size.
const LETTER_WIDTH: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
enum Symbol {
    Ground,
    /// A supply rail, with its label.
    Supply(String),
    Text {
        text: String,
        size: f32,
        color: Color,
    },
}

impl Part for Symbol {
    fn draw_body(&self, art: &mut Art) {
        match self {
            Symbol::Ground => {
                art.line(&[(10.2, 0.0), (10.2, 16.0)], 1.6, Color::CAPTION);
                for (y, half_width) in [(16.0, 9.0), (21.0, 6.0), (26.0, 2.5)] {
                    art.line(&[(10.2 - half_width, y), (10.2 + half_width, y)], 1.6, Color::CAPTION);
                }
            }
            Symbol::Supply(label) => {
                let red = Color::rgb(0xef5350);
                art.line(&[(9.6, 28.0), (9.6, 16.0)], 1.6, red);
                art.polygon(&[(9.6, 10.0), (15.0, 18.0), (4.2, 18.0)], red);
                art.text(label, (9.6, 4.0), 9.0, Anchor::Middle, Color::CAPTION);
            }
            Symbol::Text { text, size, color } => {
                for (row, line) in text.lines().enumerate() {
                    let y = (row as f32 + 0.5) * LINE_HEIGHT * size;
                    art.text(line, (0.0, y), *size, Anchor::Start, *color);
                }
            }
        }
    }
}
