//! A micro servo, with pins `PWM`, `V+` and `GND`.
//!
//! The width of each high pulse on `PWM` sets the angle: 544 µs is 0° and 2400 µs is 180°, which are the usual
//! limits on an Arduino. The time between pulses does not matter. The horn is drawn turning at the 0.1 s for 60° of
//! the SG90's datasheet.
//!
//! Load, current, the dead band and the supply voltage are not modelled.

use std::ops::RangeInclusive;

use crate::art::{Anchor, Area, Art, Color, Point};
use crate::base::{Timebase, View};
use crate::part::{Accepts, Attribute, Blueprint, Built, Io, Kind, Part, Role, Settings};

/// Each pin's name, its height, its role and the colour of its lead.
const PINS: [(&str, f32, Role, Color); 3] = [
    ("PWM", 69.0, Role::Input, Color::rgb(0xf59a23)),
    ("V+", 59.5, Role::Supply, Color::rgb(0xd8342c)),
    ("GND", 50.0, Role::Supply, Color::rgb(0x7a4a2b)),
];
const PWM: usize = 0;

// In microseconds.
const AT_0: f64 = 544.0;
const AT_180: f64 = 2400.0;
/// Any other pulse is no command.
const PLAUSIBLE: RangeInclusive<f64> = 300.0..=3000.0;
/// A shorter low does not end a pulse.
const GLITCH: f64 = 10.0;
const TO_TURN_A_DEGREE: f64 = 100_000.0 / 60.0;

const SHAFT: Point = (91.5, 59.8);

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-servo",
    about: "a micro servo",
    manual: "A high pulse of 544 to 2400 µs sets it to 0° to 180°, and one of 300 to 3000 µs beyond those takes it to \
        the end stop. Other pulses are ignored, and so is a low of less than 10 µs within a pulse. It starts at 0°, \
        and stays where it is when the pulses stop or the power is cycled. The text view is the angle that was last \
        commanded, such as `90°`; only the drawn horn takes time to get there, 0.1 s for each 60°. Load and current \
        are left out.",
    attributes: &[
        Attribute::new("horn", Accepts::Choice(&["single", "double", "cross"]), "single", "its shape"),
        Attribute::new("hornColor", Accepts::Color, "#ccc", "of the horn"),
    ],
    controls: &[],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    blueprint.size = (170.08, 119.55);
    for (name, y, role, _) in PINS {
        blueprint.pin(name, (0.0, y), role);
    }
    Ok(Box::new(Servo {
        timebase: settings.timebase,
        high: false,
        rose: None,
        fell: 0,
        travel: Travel::default(),
        before_fall: Travel::default(),
        arms: [("double", 2), ("cross", 4)]
            .into_iter()
            .find(|(horn, _)| settings.is("horn", horn))
            .map_or(1, |it| it.1),
        color: settings.color("hornColor").unwrap_or(Color::WHITE),
    }))
}

/// The horn's way from one angle to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Travel {
    from: f64,
    to: f64,
    since: u64,
}

#[derive(Clone, Debug, PartialEq)]
struct Servo {
    timebase: Timebase,
    high: bool,
    /// When the latest pulse began, if that was seen.
    rose: Option<u64>,
    fell: u64,
    travel: Travel,
    /// To go back to if the last fall turns out to be a glitch.
    before_fall: Travel,
    arms: u8,
    color: Color,
}

impl Servo {
    fn micros(&self, cycles: u64) -> f64 {
        cycles as f64 * 1e6 / self.timebase.hz as f64
    }

    fn horn_angle(&self, now: u64) -> f64 {
        let Travel { from, to, since } = self.travel;
        let reach = self.micros(now.saturating_sub(since)) / TO_TURN_A_DEGREE;
        to.clamp(from - reach, from + reach)
    }

    fn rise(&mut self, now: u64) {
        if self.rose.is_some() && self.micros(now - self.fell) < GLITCH {
            self.travel = self.before_fall;
        } else {
            self.rose = Some(now);
        }
    }

    fn fall(&mut self, now: u64) {
        (self.fell, self.before_fall) = (now, self.travel);
        if let Some(width) = self.rose.map(|rose| self.micros(now - rose)).filter(|width| PLAUSIBLE.contains(width)) {
            let to = (180.0 * (width - AT_0) / (AT_180 - AT_0)).clamp(0.0, 180.0);
            self.travel = Travel { from: self.horn_angle(now), to, since: now };
        }
    }

    /// Draws an arm that points `degrees` clockwise from the top.
    fn draw_arm(&self, art: &mut Art, degrees: f32) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let at = |out: f32, across: f32| (SHAFT.0 + out * sin + across * cos, SHAFT.1 - out * cos + across * sin);
        let length = if self.arms == 4 { 32.0 } else { 53.0 };
        art.polygon(&[at(0.0, -10.0), at(length, -5.0), at(length, 5.0), at(0.0, 10.0)], self.color);
        art.disc(at(length, 0.0), 5.0, self.color);
        for out in (0..).map(|hole| length - 7.0 * hole as f32).take_while(|&out| out > 15.0) {
            art.disc(at(out, 0.0), 1.5, self.color.toward(Color::BLACK, 0.65));
        }
    }
}

impl Part for Servo {
    fn start(&mut self, io: &mut Io) {
        (self.high, self.rose) = (io.high(PWM), None);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        match (std::mem::replace(&mut self.high, io.high(PWM)), self.high) {
            (false, true) => self.rise(io.now),
            (true, false) => self.fall(io.now),
            _ => {}
        }
    }

    fn view(&self, _: u64) -> Option<View> {
        Some(View::Angle(self.travel.to))
    }

    /// The gears hold the horn with no power.
    fn outlasts_power(&self) -> bool {
        true
    }

    fn draw_body(&self, art: &mut Art) {
        for (_, y, _, lead) in PINS {
            let root = SHAFT.1 + 0.36 * (y - SHAFT.1);
            art.line(&[(20.0, y), (30.0, y), (44.0, root), (66.0, root)], 3.2, lead);
        }
        art.rectangle(Area::new(0.0, 45.0, 24.0, 29.0), 1.5, Color::rgb(0x3a3d44));
        PINS.iter().for_each(|&(_, y, ..)| art.rectangle(Area::new(0.0, y - 1.8, 9.0, 3.6), 0.8, Color::METAL));
        let case = Color::rgb(0x2a5fc4);
        art.rectangle(Area::new(50.0, 42.0, 120.0, 35.6), 4.0, case.toward(Color::BLACK, 0.3));
        [57.0, 163.0].into_iter().for_each(|x| art.disc((x, SHAFT.1), 3.6, Color::PLASTIC));
        art.rectangle(Area::new(65.0, 37.8, 90.0, 44.0), 4.0, case);
        art.disc((SHAFT.0 + 23.0, SHAFT.1), 10.5, case.toward(Color::WHITE, 0.16));
        art.disc(SHAFT, 20.5, case.toward(Color::WHITE, 0.16));
        art.text("SERVO", (138.0, 75.0), 7.0, Anchor::Middle, Color::WHITE);
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        // Whole degrees, so that a pulse's jitter is not redrawn.
        let degrees = self.horn_angle(now).round() as f32;
        (0..self.arms).for_each(|arm| self.draw_arm(art, degrees + 360.0 * f32::from(arm) / f32::from(self.arms)));
        art.disc(SHAFT, 11.5, self.color);
        art.disc(SHAFT, 6.5, self.color.toward(Color::BLACK, 0.35));
        art.disc(SHAFT, 4.0, Color::METAL);
    }
}
