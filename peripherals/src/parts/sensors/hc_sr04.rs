//! An HC-SR04 ultrasonic range finder. At the end of a high pulse on `TRIG` it sends a burst of sound, and then holds
//! `ECHO` high for 58 µs a centimetre ("Timing diagram" in the datasheet). It is deaf to `TRIG` until `ECHO` falls.
//!
//! There is always an obstacle, so the long pulse that says that no echo came is not modelled. Nor are noise, the
//! temperature of the air, or echoes of an earlier burst.

use super::fittings::{self, SILK};
use crate::art::{Anchor, Area, Art, Color, MM, Point};
use crate::base::{Drive, Timebase};
use crate::kit::Slider;
use crate::part::{Accepts, Attribute, Blueprint, Built, Control, Io, Kind, Part, PartEventKind, Role, Settings};

const PINS: [(&str, f32, Role); 4] = [
    ("VCC", 71.3, Role::Supply),
    ("TRIG", 81.3, Role::Input),
    ("ECHO", 91.3, Role::Output),
    ("GND", 101.3, Role::Supply),
];
const TRIG: usize = 1;
const ECHO: usize = 2;
const SIZE: (f32, f32) = (45.0 * MM, 25.0 * MM);

const TRIGGER_MICROS: u64 = 10;
/// The burst's eight cycles of 40 kHz take 200 µs. The datasheet gives no time for the rest, which is typical.
const BURST_MICROS: u64 = 450;
const NANOS_A_CENTIMETRE: f64 = 58_000.0;
/// Weaker than a microcontroller's output, so that one pin can serve both `TRIG` and `ECHO`, as it can on a bench.
const ECHO_OHMS: u32 = 200;

const DISTANCE: Control = Control::new("distance", (2.0, 400.0), "to the obstacle, in centimetres");

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-hc-sr04",
    about: "an ultrasonic range finder",
    manual: "A high pulse of 10 µs or more on `TRIG` starts a measurement. `ECHO` rises 450 µs after the pulse ends, \
        and stays high for 58 µs a centimetre. A shorter pulse is answered too, as many real modules answer it, but \
        gets a warning. Pulses during a measurement are ignored. `TRIG` and `ECHO` may share a pin. There is always \
        an echo, and it has no noise.",
    attributes: &[Attribute::new(
        "distance",
        Accepts::Number(DISTANCE.range.0, DISTANCE.range.1),
        "400",
        "the distance at first, in centimetres",
    )],
    controls: &[DISTANCE],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    for (name, x, role) in PINS {
        blueprint.pin(name, (x, SIZE.1), role);
    }
    blueprint.size = SIZE;
    blueprint.hotspots.push(slider().hotspot());
    let centimetres = settings.number("distance");
    Ok(Box::new(RangeFinder { timebase: settings.timebase, centimetres, trigger: false, phase: RangingPhase::Idle }))
}

fn slider() -> Slider {
    Slider::new(&DISTANCE, (20.0, -Slider::HEIGHT - 2.0), SIZE.0 - 40.0, 0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RangingPhase {
    Idle,
    Triggered { since: u64 },
    Bursting,
    Listening,
}

#[derive(Clone, Debug, PartialEq)]
struct RangeFinder {
    timebase: Timebase,
    centimetres: f64,
    trigger: bool,
    phase: RangingPhase,
}

impl RangeFinder {
    fn enter(&mut self, phase: RangingPhase, io: &mut Io) {
        self.phase = phase;
        io.drive(ECHO, Drive { ohms: ECHO_OHMS, ..Drive::output(phase == RangingPhase::Listening) });
    }
}

impl Part for RangeFinder {
    fn start(&mut self, io: &mut Io) {
        self.trigger = io.high(TRIG);
        self.enter(RangingPhase::Idle, io);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        let high = io.high(TRIG);
        match (self.phase, std::mem::replace(&mut self.trigger, high), high) {
            (RangingPhase::Idle, false, true) => self.phase = RangingPhase::Triggered { since: io.now },
            // A pulse of no length is only the circuit settling.
            (RangingPhase::Triggered { since }, _, false) if since == io.now => self.phase = RangingPhase::Idle,
            (RangingPhase::Triggered { since }, _, false) => {
                let length = io.now - since;
                if length < self.timebase.micros(TRIGGER_MICROS) {
                    let micros = self.timebase.duration(length).as_secs_f64() * 1e6;
                    io.warn(PartEventKind::Other("trigger"), || {
                        format!("had a pulse of {micros:.2} µs on TRIG; a real one wants {TRIGGER_MICROS} µs")
                    });
                }
                self.phase = RangingPhase::Bursting;
                io.wake_at(io.now + self.timebase.micros(BURST_MICROS));
            }
            _ => {}
        }
    }

    fn wake(&mut self, io: &mut Io) {
        if self.phase == RangingPhase::Bursting {
            self.enter(RangingPhase::Listening, io);
            io.wake_at(io.now + self.timebase.nanos((self.centimetres * NANOS_A_CENTIMETRE).round() as u64));
        } else {
            self.enter(RangingPhase::Idle, io);
        }
    }

    fn set_control(&mut self, _: &str, value: f64, _: &mut Io) {
        self.centimetres = value;
    }

    fn draw_body(&self, art: &mut Art) {
        let middle = SIZE.0 / 2.0;
        fittings::board(art, Area::new(0.0, 0.0, SIZE.0, 79.0), Color::rgb(0x22609f));
        for corner in [(6.5, 6.5), (SIZE.0 - 6.5, 6.5), (6.5, 72.5), (SIZE.0 - 6.5, 72.5)] {
            fittings::hole(art, corner, 2.2);
        }
        draw_transducer(art, (35.0, 39.5));
        draw_transducer(art, (SIZE.0 - 35.0, 39.5));
        art.rectangle(Area::around((middle, 12.0), 36.0, 13.0), 6.5, Color::rgb(0x8e949c));
        art.rectangle(Area::around((middle, 12.0), 32.0, 9.5), 4.7, Color::rgb(0xd4d7dc));
        art.text("HC-SR04", (middle, 30.0), 8.0, Anchor::Middle, SILK);
        for (name, x, _) in PINS {
            fittings::header_pin(art, (x, 75.0), (x, SIZE.1));
            art.text(name, (x, 68.5), 7.0, Anchor::Rising, SILK);
        }
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        slider().draw(art, self.centimetres, "cm");
    }
}

/// A metal can with a mesh across its mouth.
fn draw_transducer(art: &mut Art, (x, y): Point) {
    const MOUTH: f32 = 23.0;
    art.disc((x, y), 30.0, Color::rgb(0x8e949c));
    art.disc((x, y), 28.5, Color::rgb(0xd4d7dc));
    art.disc((x, y), MOUTH + 1.0, Color::rgb(0x2c2f35));
    art.disc((x, y), 11.0, Color::rgb(0x777c84));
    for wire in -5..=5 {
        let offset = 4.0 * wire as f32;
        let reach = (MOUTH * MOUTH - offset * offset).sqrt();
        art.line(&[(x + offset, y - reach), (x + offset, y + reach)], 0.6, Color::METAL.with_opacity(0.55));
        art.line(&[(x - reach, y + offset), (x + reach, y + offset)], 0.6, Color::METAL.with_opacity(0.55));
    }
}
