//! A tactile push button, in two sizes.
//!
//! Pins: `1.l` and `1.r` are always joined, and so are `2.l` and `2.r`.
//!
//! Pressing the button joins `1` to `2`, through a contact that bounces. The seed decides the pattern of the bounces.

use crate::art::{Area, Art, Color, MM};
use crate::kit::contact::{BOUNCE, BOUNCE_TIME, Contact};
use crate::part::{Accepts, Attribute, Blueprint, Built, Control, Gesture, Hotspot, Io, Kind, Part, Role, Settings};

const ATTRIBUTES: &[Attribute] = &[
    Attribute::new("color", Accepts::Color, "red", "the colour of the cap"),
    Attribute::new("label", Accepts::Text, "", "the text under the button"),
    Attribute::new("key", Accepts::Text, "", "the key that presses the button, such as `a`, `ArrowUp` or a space"),
    BOUNCE,
    BOUNCE_TIME,
];
const CONTROLS: &[Control] = &[Control::new("pressed", (0.0, 1.0), "1 holds the button down")];

pub(crate) static LARGE: Kind = Kind {
    name: "wokwi-pushbutton",
    about: "a 12 mm push button",
    manual: "Pressing the button joins `1` to `2`. On each press and release the contact bounces: it touches 10 to 100 \
        times within `bounceTime`.",
    attributes: ATTRIBUTES,
    controls: CONTROLS,
    build: |settings, blueprint| build(LARGE_SIZE, settings, blueprint),
};

pub(crate) static SMALL: Kind = Kind {
    name: "wokwi-pushbutton-6mm",
    about: "a 6 mm push button",
    manual: "It works like `wokwi-pushbutton`.",
    attributes: ATTRIBUTES,
    controls: CONTROLS,
    build: |settings, blueprint| build(SMALL_SIZE, settings, blueprint),
};

/// The measurements of one size of button.
#[derive(Clone, Copy, Debug, PartialEq)]
struct ButtonSize {
    /// The distance from the left legs to the right ones.
    width: f32,
    /// The height of the box that the part rotates in. In Wokwi it is a little taller than the body.
    height: f32,
    /// The side of the square body.
    side: f32,
    /// The distances of legs 1 and 2 from the top.
    leg_ys: [f32; 2],
}

const LARGE_SIZE: ButtonSize = ButtonSize { width: 67.0, height: 48.0, side: 12.0 * MM, leg_ys: [13.0, 32.0] };
const SMALL_SIZE: ButtonSize = ButtonSize { width: 28.0, height: 26.0, side: 6.0 * MM, leg_ys: [2.2, 21.0] };

impl ButtonSize {
    fn body(self) -> Area {
        Area::around((self.width / 2.0, self.side / 2.0), self.side, self.side)
    }
}

fn build(size: ButtonSize, settings: &Settings, blueprint: &mut Blueprint) -> Built {
    blueprint.size = (size.width, size.height);
    let [upper_y, lower_y] = size.leg_ys;
    let upper = blueprint.pin("1.l", (0.0, upper_y), Role::Passive);
    blueprint.alias_pin("1.r", (size.width, upper_y), upper);
    let lower = blueprint.pin("2.l", (0.0, lower_y), Role::Passive);
    blueprint.alias_pin("2.r", (size.width, lower_y), lower);
    let switch = blueprint.switch(upper, lower);

    let hotspot = Hotspot::new(size.body(), "pressed", Gesture::Hold(1.0));
    blueprint.hotspots.push(hotspot.with_key(settings.text("key")).with_label(settings.text("label")));
    let color = settings.color("color").unwrap_or(Color::BLACK);
    Ok(Box::new(Button { size, color, contact: Contact::new(switch, settings) }))
}

#[derive(Clone, Debug, PartialEq)]
struct Button {
    size: ButtonSize,
    color: Color,
    contact: Contact,
}

impl Part for Button {
    fn wake(&mut self, io: &mut Io) {
        self.contact.wake(io);
    }

    fn set_control(&mut self, _control: &str, value: f64, io: &mut Io) {
        self.contact.set(value != 0.0, io);
    }

    fn draw_body(&self, art: &mut Art) {
        let body = self.size.body();
        let side = self.size.side;
        for y in self.size.leg_ys {
            art.line(&[(1.0, y), (self.size.width - 1.0, y)], side / 16.0 + 1.0, Color::METAL);
        }
        art.rectangle(body, side / 12.0, Color::rgb(0x3a3d44));
        art.rectangle(Area::around(body.centre(), 0.88 * side, 0.88 * side), side / 16.0, Color::rgb(0xd4d7dc));
        let (x, y) = body.centre();
        for (dx, dy) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
            art.disc((x + 0.35 * side * dx, y + 0.35 * side * dy), side / 24.0, Color::PLASTIC);
        }
        art.disc((x, y), 0.35 * side, self.color.toward(Color::BLACK, 0.55));
    }

    fn draw_state(&self, art: &mut Art, _now: u64) {
        let centre = self.size.body().centre();
        let side = self.size.side;
        if self.contact.is_closed() {
            art.disc(centre, 0.27 * side, self.color.toward(Color::BLACK, 0.3));
        } else {
            art.disc(centre, 0.32 * side, self.color);
            art.ring(centre, 0.25 * side, side / 30.0, Color::WHITE.with_opacity(0.3));
        }
    }
}
