//! A single-pole, double-throw slide switch.
//!
//! Pins: `1`, the common pin `2`, and `3`.
//!
//! `2` is joined to `1` with the handle at the left, and otherwise to `3`. The switch breaks before it makes.
//!
//! Left out: the time that the handle takes to cross.

use crate::art::{Area, Art, Color, MM};
use crate::kit::contact::{BOUNCE, BOUNCE_TIME, Contact};
use crate::part::{Accepts, Attribute, Blueprint, Built, Control, Gesture, Hotspot, Io, Kind, Part, Role, Settings};

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-slide-switch",
    about: "a two-way slide switch",
    manual: "Pin `2` is joined to `1` with the handle at the left, and to `3` with the handle at the right. The side \
        that the handle leaves opens at once, so `1` and `3` are never joined. The other side bounces: it touches 10 \
        to 100 times within `bounceTime`. In the window, click the switch to move it.",
    attributes: &[
        Attribute::new("value", Accepts::Flag, "0", "whether the handle starts at the right"),
        BOUNCE,
        BOUNCE_TIME,
    ],
    controls: &[Control::new("value", (0.0, 1.0), "the handle's position, where 0 is left and 1 is right")],
    build,
};

const WIDTH: f32 = 8.5 * MM;
/// The distance of each pin from the left edge.
const PIN_XS: [f32; 3] = [6.5, 16.0, 25.5];

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    blueprint.size = (WIDTH, 9.23 * MM);
    let [left_at, common_at, right_at] = PIN_XS.map(|x| (x, 34.0));
    let left = blueprint.pin("1", left_at, Role::Passive);
    let common = blueprint.pin("2", common_at, Role::Passive);
    let right = blueprint.pin("3", right_at, Role::Passive);
    let left_switch = blueprint.switch(common, left);
    let right_switch = blueprint.switch(common, right);
    let contacts = [Contact::new(left_switch, settings), Contact::new(right_switch, settings)];
    let is_right = settings.flag("value");
    blueprint.hotspots.push(Hotspot::new(Area::new(0.0, 0.0, WIDTH, 24.0), "value", Gesture::Toggle(is_right)));
    Ok(Box::new(SlideSwitch { contacts, side: is_right.into() }))
}

#[derive(Clone, Debug, PartialEq)]
struct SlideSwitch {
    /// The left and the right contact. Only the one at `side` can be bouncing, so they can share the alarm.
    contacts: [Contact; 2],
    /// The handle's position: 0 for left, or 1 for right.
    side: usize,
}

impl Part for SlideSwitch {
    fn start(&mut self, io: &mut Io) {
        self.contacts[1 - self.side].set_without_bounce(false, io);
        self.contacts[self.side].set_without_bounce(true, io);
    }

    fn wake(&mut self, io: &mut Io) {
        self.contacts[self.side].wake(io);
    }

    fn set_control(&mut self, _control: &str, value: f64, io: &mut Io) {
        let side = usize::from(value != 0.0);
        if side != self.side {
            self.contacts[self.side].set_without_bounce(false, io);
            self.contacts[side].set(true, io);
            self.side = side;
        }
    }

    /// The handle stays put. Otherwise it would be slid back after a power cycle, and bounce as the firmware reads it.
    fn survives_power_cycle(&self) -> bool {
        true
    }

    fn draw_body(&self, art: &mut Art) {
        for x in PIN_XS {
            art.line(&[(x, 22.0), (x, 33.5)], 2.4, Color::METAL);
        }
        art.rectangle(Area::new(1.5, 18.0, WIDTH - 3.0, 6.0), 1.0, Color::rgb(0x8a5a2b));
        art.rectangle(Area::new(0.0, 8.0, WIDTH, 13.0), 1.5, Color::rgb(0xc9cdd3));
        art.rectangle(Area::new(5.0, 8.0, WIDTH - 10.0, 6.5), 0.5, Color::PLASTIC);
    }

    fn draw_state(&self, art: &mut Art, _now: u64) {
        // The handle sits between the two pins that it joins.
        let x = (PIN_XS[self.side] + PIN_XS[self.side + 1]) / 2.0;
        art.rectangle(Area::around((x, 6.8), 10.5, 13.6), 1.5, Color::rgb(0xe2493b));
        for dx in [-2.8, 0.0, 2.8] {
            art.line(&[(x + dx, 2.0), (x + dx, 7.0)], 1.0, Color::rgb(0x8f2a21));
        }
    }
}
