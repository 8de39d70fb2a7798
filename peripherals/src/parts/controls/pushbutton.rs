//! A tactile push button. `1.l` and `1.r` are always joined, as are `2.l` and `2.r`; pressing joins 1 to 2.

use crate::art::{Area, Art, Color, MM};
use crate::kit::contact::{BOUNCE, BOUNCE_TIME, Contact};
use crate::part::{Accepts, Attribute, Blueprint, Built, Control, Gesture, Hotspot, Io, Kind, Part, Role, Settings};

const ATTRIBUTES: &[Attribute] = &[
    Attribute::new("color", Accepts::Color, "red", "of the cap"),
    Attribute::new("label", Accepts::Text, "", "shown under the button"),
    Attribute::new("key", Accepts::Text, "", "the key that presses it, such as `a`, `ArrowUp` or a space"),
    BOUNCE,
    BOUNCE_TIME,
];
const CONTROLS: &[Control] = &[Control::new("pressed", (0.0, 1.0), "1 holds the button down")];

pub(crate) static LARGE: Kind = Kind {
    name: "wokwi-pushbutton",
    about: "a 12 mm push button",
    manual: "Pressing joins `1` to `2`. Each press and release makes 10 to 100 contacts within `bounceTime`.",
    attributes: ATTRIBUTES,
    controls: CONTROLS,
    build: |settings, blueprint| {
        build(Outline { width: 67.0, height: 48.0, side: 12.0 * MM, legs: [13.0, 32.0] }, settings, blueprint)
    },
};

pub(crate) static SMALL: Kind = Kind {
    name: "wokwi-pushbutton-6mm",
    about: "a 6 mm push button",
    manual: "It works as `wokwi-pushbutton` does.",
    attributes: ATTRIBUTES,
    controls: CONTROLS,
    build: |settings, blueprint| {
        build(Outline { width: 28.0, height: 26.0, side: 6.0 * MM, legs: [2.2, 21.0] }, settings, blueprint)
    },
};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Outline {
    /// From the left legs to the right ones.
    width: f32,
    /// Of the box that it turns in, which in Wokwi is a little taller than the body.
    height: f32,
    /// Of the square body.
    side: f32,
    /// The heights of legs 1 and 2.
    legs: [f32; 2],
}

impl Outline {
    fn body(self) -> Area {
        Area::around((self.width / 2.0, self.side / 2.0), self.side, self.side)
    }
}

fn build(outline: Outline, settings: &Settings, blueprint: &mut Blueprint) -> Built {
    blueprint.size = (outline.width, outline.height);
    let [first, second] = [("1.l", "1.r", outline.legs[0]), ("2.l", "2.r", outline.legs[1])].map(|(left, right, y)| {
        let terminal = blueprint.pin(left, (0.0, y), Role::Passive);
        blueprint.twin(right, (outline.width, y), terminal);
        terminal
    });
    let (key, label) = (settings.text("key").to_owned(), settings.text("label").to_owned());
    blueprint.hotspots.push(Hotspot { key, label, ..Hotspot::new(outline.body(), "pressed", Gesture::Hold(1.0)) });
    let contact = Contact::new(blueprint.switch(first, second), settings);
    Ok(Box::new(Button { outline, color: settings.color("color").unwrap_or(Color::BLACK), contact }))
}

#[derive(Clone, Debug, PartialEq)]
struct Button {
    outline: Outline,
    color: Color,
    contact: Contact,
}

impl Part for Button {
    fn wake(&mut self, io: &mut Io) {
        self.contact.wake(io);
    }

    fn set_control(&mut self, _: &str, value: f64, io: &mut Io) {
        self.contact.set(value != 0.0, io);
    }

    fn draw_body(&self, art: &mut Art) {
        let (body, side) = (self.outline.body(), self.outline.side);
        for y in self.outline.legs {
            art.line(&[(1.0, y), (self.outline.width - 1.0, y)], side / 16.0 + 1.0, Color::METAL);
        }
        art.rectangle(body, side / 12.0, Color::rgb(0x3a3d44));
        art.rectangle(Area::around(body.centre(), 0.88 * side, 0.88 * side), side / 16.0, Color::rgb(0xd4d7dc));
        let (x, y) = body.centre();
        for (dx, dy) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
            art.disc((x + 0.35 * side * dx, y + 0.35 * side * dy), side / 24.0, Color::PLASTIC);
        }
        art.disc((x, y), 0.35 * side, self.color.toward(Color::BLACK, 0.55));
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        let (centre, side) = (self.outline.body().centre(), self.outline.side);
        if self.contact.is_closed() {
            art.disc(centre, 0.27 * side, self.color.toward(Color::BLACK, 0.3));
        } else {
            art.disc(centre, 0.32 * side, self.color);
            art.ring(centre, 0.25 * side, side / 30.0, Color::WHITE.with_opacity(0.3));
        }
    }
}
