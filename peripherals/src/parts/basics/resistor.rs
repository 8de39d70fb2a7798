//! An ideal resistor.
//!
//! Pins: `1` and `2`.
//!
//! It is drawn with the colour bands of its value (IEC 60062).
//!
//! Left out: tolerance, and the power rating.

use crate::art::{Area, Art, Color, Point};
use crate::part::{Accepts, Attribute, Blueprint, Built, Kind, Part, Role, Settings};

/// The ends of the leads of pins `1` and `2`.
const LEADS: [Point; 2] = [(0.0, 5.65), (58.8, 5.65)];
/// The colour code, from -2 to 9. Silver and gold, which come first, are only used as multipliers.
const BAND_COLORS: [u32; 12] = [
    0xc0c0c0, 0xc9a227, 0x111111, 0x7a4420, 0xd32f2f, 0xf57c00, 0xfbd92d, 0x2e9e44, 0x1e5bd8, 0x8e3fc7, 0x808080,
    0xf5f5f5,
];
/// The colour of the tolerance band, which is always gold.
const TOLERANCE_BAND: Color = Color::rgb(0xc9a227);

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-resistor",
    about: "a resistor",
    manual: "",
    attributes: &[Attribute::new(
        "value",
        Accepts::Number(0.0, 1e9),
        "1000",
        "the resistance in ohms, written as in `220` or `4.7k`",
    )],
    controls: &[],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    let ohms = settings.number("value");
    blueprint.size = (59.0, 11.0);
    let left = blueprint.pin("1", LEADS[0], Role::Passive);
    let right = blueprint.pin("2", LEADS[1], Role::Passive);
    blueprint.resistor(left, right, ohms);
    Ok(Box::new(Resistor { ohms }))
}

#[derive(Clone, Debug, PartialEq)]
struct Resistor {
    ohms: f64,
}

impl Resistor {
    /// The colours of the bands for the value's two digits and its multiplier.
    fn bands(&self) -> [Color; 3] {
        // The small addition keeps an exact power of ten from rounding down to the decade below.
        let exponent = (self.ohms.max(0.1).log10() + 1e-9).floor() as i32 - 1;
        let digits = (self.ohms / 10_f64.powi(exponent)).round() as i32;
        let digits = digits.min(99);
        [digits / 10, digits % 10, exponent].map(band_color)
    }
}

/// The colour that stands for a digit, or for a power of ten from -2 up.
fn band_color(value: i32) -> Color {
    let index = value.clamp(-2, 9) + 2;
    Color::rgb(BAND_COLORS[index as usize])
}

fn draw_band(art: &mut Art, left: f32, height: f32, color: Color) {
    art.rectangle(Area::new(left, 5.7 - height / 2.0, 3.0, height), 0.0, color);
}

impl Part for Resistor {
    fn draw_body(&self, art: &mut Art) {
        let body = Color::rgb(0xd9bd8f);
        art.line(&LEADS, 2.0, Color::METAL);
        art.rectangle(Area::new(16.0, 1.4, 27.0, 8.5), 1.0, body);
        art.rectangle(Area::new(12.0, 0.2, 10.0, 11.0), 4.0, body);
        art.rectangle(Area::new(37.0, 0.2, 10.0, 11.0), 4.0, body);
        let [first, second, multiplier] = self.bands();
        draw_band(art, 16.0, 11.0, first);
        draw_band(art, 23.5, 8.5, second);
        draw_band(art, 29.5, 8.5, multiplier);
        draw_band(art, 40.0, 11.0, TOLERANCE_BAND);
    }
}
