//! A resistor between pins `1` and `2`.

use crate::art::{Area, Art, Color};
use crate::part::{Accepts, Attribute, Kind, Part, Role};

const LEADS: [(f32, f32); 2] = [(0.0, 5.65), (58.8, 5.65)];

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-resistor",
    about: "a resistor",
    manual: "",
    attributes: &[Attribute::new("value", Accepts::Number(0.0, 1e9), "1000", "in ohms; `4.7k` works too")],
    controls: &[],
    build: |settings, blueprint| {
        let ohms = settings.number("value");
        blueprint.size = (59.0, 11.0);
        let (a, b) = (blueprint.pin("1", LEADS[0], Role::Passive), blueprint.pin("2", LEADS[1], Role::Passive));
        blueprint.resistor(a, b, ohms);
        Ok(Box::new(Resistor { ohms }))
    },
};

#[derive(Clone, Debug, PartialEq)]
struct Resistor {
    ohms: f64,
}

impl Resistor {
    /// The two digits and the multiplier, in the colour code of IEC 60062.
    fn bands(&self) -> [Color; 3] {
        const SILVER_GOLD_AND_DIGITS: [u32; 12] = [
            0xc0c0c0, 0xc9a227, 0x111111, 0x7a4420, 0xd32f2f, 0xf57c00, 0xfbd92d, 0x2e9e44, 0x1e5bd8, 0x8e3fc7,
            0x808080, 0xf5f5f5,
        ];
        let exponent = (self.ohms.max(0.1).log10() + 1e-9).floor() as i32 - 1;
        let digits = ((self.ohms / 10_f64.powi(exponent)).round() as i32).min(99);
        [digits / 10, digits % 10, exponent]
            .map(|band| Color::rgb(SILVER_GOLD_AND_DIGITS[(band + 2).clamp(0, 11) as usize]))
    }
}

impl Part for Resistor {
    fn draw_body(&self, art: &mut Art) {
        let body = Color::rgb(0xd9bd8f);
        art.line(&LEADS, 2.0, Color::METAL);
        art.rectangle(Area::new(16.0, 1.4, 27.0, 8.5), 1.0, body);
        art.rectangle(Area::new(12.0, 0.2, 10.0, 11.0), 4.0, body);
        art.rectangle(Area::new(37.0, 0.2, 10.0, 11.0), 4.0, body);
        let [first, second, multiplier] = self.bands();
        for (x, height, color) in
            [(16.0, 11.0, first), (23.5, 8.5, second), (29.5, 8.5, multiplier), (40.0, 11.0, Color::rgb(0xc9a227))]
        {
            art.rectangle(Area::new(x, 5.7 - height / 2.0, 3.0, height), 0.0, color);
        }
    }
}
