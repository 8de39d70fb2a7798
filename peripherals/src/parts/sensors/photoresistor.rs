//! A light sensor module: a light-dependent resistor (LDR) from `AO` to `GND`, 10 kΩ from `AO` to `VCC`, and an LM393
//! comparator that pulls `DO` low while `AO` is below a threshold.
//!
//! The LDR follows the law of the GL55 series' datasheet: `rl10` at 10 lux, and a straight line of slope `-gamma` on
//! logarithmic axes. Its lag, its dark resistance and the comparator's offset are not modelled.

use super::fittings::{self, SILK};
use crate::art::{Anchor, Area, Art, Color, MM, Point};
use crate::base::Drive;
use crate::kit::Slider;
use crate::part::{Accepts, Attribute, Blueprint, Built, Control, Io, Kind, Part, Role, Settings};

const PINS: [(&str, Point); 4] =
    [("VCC", (172.0, 16.0)), ("GND", (172.0, 26.0)), ("DO", (172.0, 35.8)), ("AO", (172.0, 45.5))];
const SIZE: (f32, f32) = (45.95 * MM, 16.267 * MM);
const POWER_LED: Point = (124.0, 8.0);
const OUTPUT_LED: Point = (124.0, 53.5);
/// Of the divider's upper half, and of the pull-up on `DO`.
const FIXED_OHMS: u32 = 10_000;

const LUX: Control = Control::new("lux", (0.1, 100_000.0), "the light that falls on it");

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-photoresistor-sensor",
    about: "a light sensor module",
    manual: "`AO` is the middle of a divider, with 10 kΩ to `VCC` and the light-dependent resistor to ground, so it \
        falls as the light grows: `analogRead` gives 853 at 10 lux, 511 at 100 and 250 at 500. It follows the voltage \
        on `VCC`, which is 5 V if that is unwired. `DO` is high in the dark, and low, with its LED lit, while `AO` is \
        below `threshold`. Both follow the light at once, where a real sensor takes some 30 ms.",
    attributes: &[
        Attribute::new("lux", Accepts::Number(0.0, LUX.range.1), "500", "the light at first; less than 0.1 is 0.1"),
        Attribute::new("threshold", Accepts::Number(0.0, 5.0), "2.5", "the volts on `AO` at which `DO` switches"),
        Attribute::new("rl10", Accepts::Number(0.1, 10_000.0), "50", "the resistance at 10 lux, in kΩ"),
        Attribute::new("gamma", Accepts::Number(0.0, 5.0), "0.7", "the decades of resistance lost in one of light"),
    ],
    controls: &[LUX],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    let [vcc, ground, digital, analog] = PINS;
    let supply = blueprint.sensed_supply(vcc.0, vcc.1);
    blueprint.pin(ground.0, ground.1, Role::Supply);
    let [digital, analog] = [digital, analog].map(|(name, at)| blueprint.pin(name, at, Role::Output));
    blueprint.size = SIZE;
    blueprint.hotspots.push(slider().hotspot());
    Ok(Box::new(Photoresistor {
        supply,
        digital,
        analog,
        ohms_at_10_lux: settings.number("rl10") * 1e3,
        gamma: settings.number("gamma"),
        threshold_microvolts: settings.number("threshold") * 1e6,
        lux: settings.number("lux").max(LUX.range.0),
        is_bright: false,
    }))
}

fn slider() -> Slider {
    let mut slider = Slider::new(&LUX, (33.0, 34.5), 83.0, 1);
    slider.track.is_logarithmic = true;
    slider
}

#[derive(Clone, Debug, PartialEq)]
struct Photoresistor {
    /// The terminals.
    supply: usize,
    digital: usize,
    analog: usize,
    ohms_at_10_lux: f64,
    gamma: f64,
    threshold_microvolts: f64,
    lux: f64,
    is_bright: bool,
}

impl Part for Photoresistor {
    fn inputs_changed(&mut self, io: &mut Io) {
        let supply = io.supply(self.supply);
        let ohms = self.ohms_at_10_lux * (10.0 / self.lux).powf(self.gamma);
        let share = ohms / (ohms + f64::from(FIXED_OHMS));
        let microvolts = f64::from(supply) * share;
        // To a load, the two halves of a divider are in parallel.
        let ohms = (f64::from(FIXED_OHMS) * share).round().max(1.0) as u32;
        io.drive(self.analog, Drive { microvolts: microvolts.round() as u32, ohms });

        self.is_bright = microvolts < self.threshold_microvolts;
        let pulled_up = Drive { microvolts: supply, ohms: FIXED_OHMS };
        io.drive(self.digital, if self.is_bright { Drive::output(false) } else { pulled_up });
    }

    fn set_control(&mut self, _: &str, value: f64, io: &mut Io) {
        self.lux = value;
        self.inputs_changed(io);
    }

    fn draw_body(&self, art: &mut Art) {
        fittings::board(art, Area::new(29.0, 0.0, 128.0, SIZE.1), Color::rgb(0x1d4f91));
        for y in [14.0, 25.0] {
            art.line(&[(14.0, y + 11.0), (24.0, y + 11.0), (30.0, y), (36.0, y)], 1.5, Color::METAL);
            art.disc((36.0, y), 2.4, Color::METAL);
        }
        art.disc((11.5, 30.5), 11.0, Color::rgb(0xb5532a));
        art.disc((11.5, 30.5), 9.6, Color::rgb(0xf0dfba));
        let track: Vec<Point> = (0..10)
            .map(|turn| (if (turn + 1) / 2 % 2 == 0 { 6.5 } else { 16.5 }, 24.5 + 3.0 * (turn / 2) as f32))
            .collect();
        art.line(&track, 1.3, Color::rgb(0xc2481e));

        for y in [9.0, 17.5, 26.0] {
            fittings::speck(art, (49.0, y), Color::PLASTIC);
        }
        fittings::chip(art, Area::new(60.0, 10.5, 20.0, 14.0));
        art.rectangle(Area::new(88.0, 5.0, 25.0, 25.0), 2.0, Color::rgb(0x3487e0));
        art.disc((100.5, 17.5), 8.5, Color::rgb(0xdfe3e8));
        art.line(&[(96.5, 13.5), (104.5, 21.5)], 1.8, Color::rgb(0x6b7079));
        art.line(&[(96.5, 21.5), (104.5, 13.5)], 1.8, Color::rgb(0x6b7079));
        fittings::hole(art, (124.0, 30.7), 3.2);
        fittings::speck(art, OUTPUT_LED, Color::rgb(0x53705a));
        fittings::speck(art, POWER_LED, Color::rgb(0x705353));
        art.light(POWER_LED, 2.2, Color::rgb(0xff4030), 1.0);
        for (name, (x, y)) in PINS {
            fittings::header_pin(art, (151.0, y), (x, y));
            art.text(name, (138.0, y), 6.0, Anchor::Middle, SILK);
        }
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        art.light(OUTPUT_LED, 2.2, Color::rgb(0x40ff60), f32::from(u8::from(self.is_bright)));
        slider().draw(art, self.lux, "lux");
    }
}
