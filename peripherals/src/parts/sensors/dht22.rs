//! A DHT22 (AM2302) humidity and temperature sensor, which talks on the one open-drain line `SDA`.
//!
//! When the line rises after at least 800 µs low, the sensor sends a preamble and 40 bits, each a low and then a high
//! whose length gives its value. The times are the typical ones of "Single-bus communication timing" in Aosong's
//! AM2302 manual. The bits are humidity and temperature in tenths, the latter with a sign bit, and a checksum.
//!
//! A real sensor sends the measurement that it made after the previous request, and wants 2 s after power-on and
//! between requests. None of that is modelled.

use crate::art::{Anchor, Area, Art, Color, MM};
use crate::base::{Drive, SUPPLY_MICROVOLTS, Timebase};
use crate::kit::Slider;
use crate::part::{Accepts, Attribute, Blueprint, Built, Control, Io, Kind, Part, PartEventKind, Role, Settings};

const PINS: [(&str, f32, Role); 4] = [
    ("VCC", 15.0, Role::Supply),
    ("SDA", 24.5, Role::InputOutput),
    ("NC", 34.1, Role::Passive),
    ("GND", 43.8, Role::Supply),
];
const SDA: usize = 1;
const PIN_TIPS: f32 = 114.9;
const SIZE: (f32, f32) = (15.1 * MM, 30.885 * MM);

/// The manual's pull-up is built in, since diagrams leave it out.
const RELEASED: Drive = Drive { microvolts: SUPPLY_MICROVOLTS, ohms: 5100 };
/// Weaker than a microcontroller's output: many drivers hold the line high a little way into the answer, harmlessly.
const PULLED_LOW: Drive = Drive { microvolts: 0, ohms: 100 };

const START_MICROS: u64 = 800;
/// Making a pin an output and then setting it high leaves a dip this long at most, which is no attempt at a start.
const DIP_MICROS: u128 = 20;
const TURNAROUND_MICROS: u64 = 30;
const PREAMBLE_MICROS: u64 = 80;
const GAP_MICROS: u64 = 50;
const ZERO_MICROS: u64 = 26;
const ONE_MICROS: u64 = 70;
/// A low and a high for the preamble and for each bit, and a last low.
const LEVELS: u8 = 2 + 2 * 40 + 1;

const TEMPERATURE: Control = Control::new("temperature", (-40.0, 80.0), "in °C");
const HUMIDITY: Control = Control::new("humidity", (0.0, 100.0), "relative, in per cent");

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-dht22",
    about: "a humidity and temperature sensor",
    manual: "Hold `SDA` low for 800 µs or more and let it go, and the sensor answers with both values, to a tenth, and \
        a checksum, at the datasheet's typical timing. A shorter pulse gets a warning and no answer. `SDA` has a \
        pull-up of its own. The values are those of the moment, and can be read at any rate: a real sensor is one \
        reading behind, and needs 2 s between readings.",
    attributes: &[
        Attribute::new(
            "temperature",
            Accepts::Number(TEMPERATURE.range.0, TEMPERATURE.range.1),
            "24",
            "the temperature at first, in °C",
        ),
        Attribute::new(
            "humidity",
            Accepts::Number(HUMIDITY.range.0, HUMIDITY.range.1),
            "40",
            "the relative humidity at first, in per cent",
        ),
    ],
    controls: &[TEMPERATURE, HUMIDITY],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    for (name, x, role) in PINS {
        blueprint.pin(name, (x, PIN_TIPS), role);
    }
    blueprint.size = SIZE;
    blueprint.hotspots.extend(sliders().iter().map(Slider::hotspot));
    Ok(Box::new(Dht22 {
        timebase: settings.timebase,
        celsius: settings.number("temperature"),
        humidity: settings.number("humidity"),
        line: false,
        phase: Dht22Phase::Idle,
    }))
}

/// They lie over the tab.
fn sliders() -> [Slider; 2] {
    const WIDTH: f32 = 84.0;
    [(&TEMPERATURE, -32.0), (&HUMIDITY, -7.0)]
        .map(|(control, y)| Slider::new(control, ((SIZE.0 - WIDTH) / 2.0, y), WIDTH, 1))
}

/// The 40 bits, of which the highest goes first.
fn frame(humidity: f64, celsius: f64) -> u64 {
    let tenths = |value: f64| (value * 10.0).round() as i16;
    let sign = if tenths(celsius) < 0 { 0x8000 } else { 0 };
    let data = u32::from(tenths(humidity).unsigned_abs()) << 16 | sign | u32::from(tenths(celsius).unsigned_abs());
    u64::from(data) << 8 | u64::from(data.to_be_bytes().into_iter().fold(0, u8::wrapping_add))
}

/// How long one of an answer's [`LEVELS`] lasts. The even ones are low.
fn level_micros(frame: u64, level: u8) -> u64 {
    match level {
        0 | 1 => PREAMBLE_MICROS,
        _ if level.is_multiple_of(2) => GAP_MICROS,
        _ if frame >> (40 - level / 2) & 1 == 0 => ZERO_MICROS,
        _ => ONE_MICROS,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dht22Phase {
    Idle,
    HeldLow { since: u64 },
    Answering { frame: u64, next_level: u8 },
}

#[derive(Clone, Debug, PartialEq)]
struct Dht22 {
    timebase: Timebase,
    celsius: f64,
    humidity: f64,
    line: bool,
    phase: Dht22Phase,
}

impl Part for Dht22 {
    fn start(&mut self, io: &mut Io) {
        (self.line, self.phase) = (io.high(SDA), Dht22Phase::Idle);
        io.drive(SDA, RELEASED);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        let high = io.high(SDA);
        match (self.phase, std::mem::replace(&mut self.line, high), high) {
            (Dht22Phase::Idle, true, false) => self.phase = Dht22Phase::HeldLow { since: io.now },
            (Dht22Phase::HeldLow { since }, _, true) if io.now - since >= self.timebase.micros(START_MICROS) => {
                self.phase = Dht22Phase::Answering { frame: frame(self.humidity, self.celsius), next_level: 0 };
                io.wake_at(io.now + self.timebase.micros(TURNAROUND_MICROS));
            }
            (Dht22Phase::HeldLow { since }, _, true) => {
                self.phase = Dht22Phase::Idle;
                let micros = self.timebase.duration(io.now - since).as_micros();
                if micros > DIP_MICROS {
                    io.warn(PartEventKind::Other("start"), || {
                        format!(
                            "did not answer a start pulse of {micros} µs; hold SDA low for at least {START_MICROS} µs"
                        )
                    });
                }
            }
            _ => {}
        }
    }

    fn wake(&mut self, io: &mut Io) {
        let Dht22Phase::Answering { frame, next_level: level } = self.phase else { return };
        io.drive(SDA, if level.is_multiple_of(2) { PULLED_LOW } else { RELEASED });
        if level == LEVELS {
            self.phase = Dht22Phase::Idle;
        } else {
            self.phase = Dht22Phase::Answering { frame, next_level: level + 1 };
            io.wake_at(io.now + self.timebase.micros(level_micros(frame, level)));
        }
    }

    fn set_control(&mut self, control: &str, value: f64, _: &mut Io) {
        *(if control == HUMIDITY.name { &mut self.humidity } else { &mut self.celsius }) = value;
    }

    fn draw_body(&self, art: &mut Art) {
        let (case, shade, middle) = (Color::rgb(0xf1f2ee), Color::rgb(0xcfd2cd), SIZE.0 / 2.0);
        for (_, x, _) in PINS {
            art.line(&[(x, 88.0), (x, PIN_TIPS)], 2.4, Color::METAL);
        }
        art.polygon(&[(2.0, 20.0), (15.0, 0.0), (SIZE.0 - 15.0, 0.0), (SIZE.0 - 2.0, 20.0)], shade);
        art.disc((middle, 9.5), 5.0, Color::PLASTIC);
        art.rectangle(Area::new(0.0, 18.0, SIZE.0, 73.0), 3.0, shade);
        art.rectangle(Area::new(1.0, 19.0, SIZE.0 - 2.0, 70.0), 2.5, case);
        for (row, column) in (0..5).flat_map(|row| (0..4).map(move |column| (row as f32, column as f32))) {
            let centre = (middle + 11.5 * (column - 1.5), 28.0 + 9.5 * row);
            art.rectangle(Area::around(centre, 8.0, 5.5), 1.0, Color::rgb(0x3c4a52));
        }
        art.text("DHT22", (middle, 79.5), 10.0, Anchor::Middle, Color::rgb(0x4a4f57));
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        let [temperature, humidity] = sliders();
        temperature.draw(art, self.celsius, "°C");
        humidity.draw(art, self.humidity, "%");
    }
}

#[cfg(test)]
mod tests {
    use super::frame;

    #[test]
    fn a_temperature_that_rounds_to_zero_has_no_sign() {
        assert_eq!([frame(0.0, -0.04), frame(0.0, -0.06)], [0, 0x80_0181]);
    }
}
