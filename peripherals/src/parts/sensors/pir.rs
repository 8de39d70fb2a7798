//! A passive infrared motion sensor, after the HC-SR501 and its BISS0001 controller ("retriggerable" and
//! "non-retriggerable" waveforms in that chip's datasheet).
//!
//! Motion takes `OUT` high for the delay time. With retriggering, that time counts from the end of the last motion.
//! Once `OUT` has fallen, motion is ignored for the inhibit time. The minute that a real sensor needs to warm up and
//! its sensitivity are not modelled.

use std::time::Duration;

use super::fittings::{self, SILK};
use crate::art::{Anchor, Area, Art, Color, MM, Point};
use crate::base::{Drive, NEVER};
use crate::part::{Accepts, Attribute, Blueprint, Built, Control, Gesture, Hotspot, Io, Kind, Part, Role, Settings};

const PINS: [(&str, f32, Role); 3] =
    [("VCC", 36.178, Role::Supply), ("OUT", 45.9175, Role::Output), ("GND", 55.6415, Role::Supply)];
const OUT: usize = 1;
const PIN_TIPS: f32 = 92.0;
const SIZE: (f32, f32) = (24.0 * MM, 24.448 * MM);
const DOME: Point = (SIZE.0 / 2.0, 33.0);
const DOME_RADIUS: f32 = 28.0;

/// The module runs on its own 3.3 V, and has a resistor in series with its output.
const OUT_MICROVOLTS: u32 = 3_300_000;
const OUT_OHMS: u32 = 1000;

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-pir-motion-sensor",
    about: "a passive infrared motion sensor",
    manual: "Hold the mouse down on the dome to move in front of it. Motion takes `OUT` high, to 3.3 V, for \
        `delayTime`, and the dome is red meanwhile; with `retrigger`, that time counts from the end of the last \
        motion. The sensor is then blind for `inhibitTime`, and motion that goes on for longer sets it off again. It \
        is ready at power-on, where a real one takes a minute.",
    attributes: &[
        Attribute::new("delayTime", Accepts::Number(0.0, 86_400.0), "5", "the seconds for which `OUT` stays high"),
        Attribute::new("inhibitTime", Accepts::Number(0.0, 86_400.0), "1.2", "the seconds for which it is then blind"),
        Attribute::new("retrigger", Accepts::Flag, "1", "whether more motion keeps `OUT` high"),
    ],
    controls: &[Control::new("motion", (0.0, 1.0), "1 while something moves in front of it")],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    for (name, x, role) in PINS {
        blueprint.pin(name, (x, PIN_TIPS), role);
    }
    blueprint.size = SIZE;
    let dome = Area::around(DOME, 2.0 * DOME_RADIUS, 2.0 * DOME_RADIUS);
    blueprint.hotspots.push(Hotspot::new(dome, "motion", Gesture::Hold(1.0)));
    // With both times at zero, steady motion would otherwise need an alarm every cycle.
    let cycles = |name| settings.timebase.cycles(Duration::from_secs_f64(settings.number(name).max(0.001)));
    Ok(Box::new(MotionSensor {
        delay: cycles("delayTime"),
        inhibit: cycles("inhibitTime"),
        retriggers: settings.flag("retrigger"),
        is_moving: false,
        is_high: false,
        blind_until: 0,
    }))
}

#[derive(Clone, Debug, PartialEq)]
struct MotionSensor {
    delay: u64,
    inhibit: u64,
    retriggers: bool,
    is_moving: bool,
    is_high: bool,
    blind_until: u64,
}

impl MotionSensor {
    /// Decides what to do while the output is low, or has just fallen.
    fn watch(&mut self, io: &mut Io) {
        self.is_high = self.is_moving && io.now >= self.blind_until;
        io.drive(OUT, Drive { microvolts: if self.is_high { OUT_MICROVOLTS } else { 0 }, ohms: OUT_OHMS });
        if self.is_high {
            self.start_delay(io);
        } else {
            io.wake_at(if self.is_moving { self.blind_until } else { NEVER });
        }
    }

    fn start_delay(&self, io: &mut Io) {
        io.wake_at(if self.retriggers && self.is_moving { NEVER } else { io.now + self.delay });
    }
}

impl Part for MotionSensor {
    fn start(&mut self, io: &mut Io) {
        self.watch(io);
    }

    fn wake(&mut self, io: &mut Io) {
        if self.is_high {
            self.blind_until = io.now + self.inhibit;
        }
        self.watch(io);
    }

    fn set_control(&mut self, _: &str, value: f64, io: &mut Io) {
        let was_moving = std::mem::replace(&mut self.is_moving, value != 0.0);
        if !self.is_high {
            self.watch(io);
        } else if self.retriggers && was_moving != self.is_moving {
            self.start_delay(io);
        }
    }

    fn draw_body(&self, art: &mut Art) {
        fittings::board(art, Area::new(0.0, 0.0, SIZE.0, 78.0), Color::rgb(0x1f7a48));
        for x in [6.5, SIZE.0 - 6.5] {
            fittings::hole(art, (x, DOME.1), 2.8);
            fittings::speck(art, (x + (DOME.0 - x) * 0.12, 71.0), Color::rgb(0xb08a55));
        }
        art.rectangle(Area::around(DOME, 61.0, 61.0), 3.0, Color::rgb(0xcfd2cd));
        art.disc(DOME, DOME_RADIUS + 1.0, Color::rgb(0xaeb2ae));
        art.disc(DOME, DOME_RADIUS, Color::rgb(0xf4f5f1));
        // The facets of the lens, in rings that are each turned half a facet from the last.
        let facet = Color::rgb(0xcfd2cd);
        for (inner, outer, facets) in [(7.0, 15.5, 6_u8), (15.5, 23.0, 12), (23.0, DOME_RADIUS, 18)] {
            art.ring(DOME, inner, 0.8, facet);
            for edge in 0..facets {
                let (sin, cos) = ((f32::from(edge) + 0.5) * std::f32::consts::TAU / f32::from(facets)).sin_cos();
                art.line(&[inner, outer].map(|radius| (DOME.0 + radius * cos, DOME.1 + radius * sin)), 0.8, facet);
            }
        }
        for ((_, x, _), mark) in PINS.into_iter().zip(["+", "D", "-"]) {
            fittings::header_pin(art, (x, 76.5), (x, PIN_TIPS));
            art.text(mark, (x, 67.8), 7.0, Anchor::Middle, SILK);
        }
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        if self.is_high {
            art.disc(DOME, DOME_RADIUS, Color::rgb(0xff4030).with_opacity(0.4));
        }
        if self.is_moving {
            art.ring(DOME, DOME_RADIUS, 2.0, Color::rgb(0x7fd4ff));
        }
    }
}
