//! A matrix of bare LEDs, which firmware has to scan. Wokwi has no such part.
//!
//! The LED in row `n` and column `m`, from the top left, lies between the pins `Rn` and `Cm`. The [`Crossbar`]
//! decides which count as lit.

use crate::art::{Anchor, Area, Art, Color, PITCH, Point};
use crate::base::{Grid, View};
use crate::part::{Accepts, Attribute, Blueprint, Built, Io, Kind, Part, Role, Settings};
use crate::parts::lights::crossbar::{self, Crossbar};
use crate::parts::lights::led::at_full_brightness;

const DOT_PITCH: f32 = 2.0 * PITCH;
const DOT_RADIUS: f32 = 7.4;
/// Room for the pins, on the left and below.
const LEAD: f32 = PITCH;

pub(crate) static KIND: Kind = Kind {
    name: "breadbox-led-matrix",
    about: "a matrix of bare LEDs, for firmware to scan",
    manual: "In text an LED is lit if, over the last `window`, its on-time is at least a quarter of the brightest \
        one's and at least 0.3%.",
    attributes: &[
        Attribute::new("rows", Accepts::Count(1, 256), "8", "with pins R1 and up, from the top"),
        Attribute::new("cols", Accepts::Count(1, 256), "8", "with pins C1 and up, from the left"),
        crossbar::common("the end of its LEDs that a row joins"),
        Attribute::new("color", Accepts::Color, "red", "of the LEDs"),
        crossbar::WINDOW,
    ],
    controls: &[],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    let (rows, columns) = (settings.count("rows"), settings.count("cols"));
    let matrix = LedMatrix {
        leds: Crossbar::new(rows, columns, settings),
        color: at_full_brightness(settings.color("color").unwrap_or(Color::WHITE)),
    };
    blueprint.size = (LEAD + matrix.face().width, matrix.face().height + LEAD);
    blueprint.pixels = rows * columns;
    for (name, at, _) in matrix.pins() {
        blueprint.pin(name, at, Role::Input);
    }
    // The diagonal has an LED of each row or of each column, which is enough to find missing resistors.
    blueprint.bare_leds.extend((0..rows.min(columns)).map(|line| [line, rows + line]));
    Ok(Box::new(matrix))
}

#[derive(Clone, Debug, PartialEq)]
struct LedMatrix {
    leds: Crossbar,
    color: Color,
}

impl LedMatrix {
    fn face(&self) -> Area {
        Area::new(LEAD, 0.0, DOT_PITCH * self.leds.columns as f32, DOT_PITCH * self.leds.rows as f32)
    }

    fn centre(&self, x: usize, y: usize) -> Point {
        (LEAD + DOT_PITCH * (x as f32 + 0.5), DOT_PITCH * (y as f32 + 0.5))
    }

    /// Row by row.
    fn centres(&self) -> impl Iterator<Item = Point> {
        (0..self.leds.rows).flat_map(move |y| (0..self.leds.columns).map(move |x| self.centre(x, y)))
    }

    /// Each pin's name, its end, and where its lead meets the face.
    fn pins(&self) -> impl Iterator<Item = (String, Point, Point)> {
        let bottom = self.face().height;
        let rows = (0..self.leds.rows)
            .map(|y| (format!("R{}", y + 1), self.centre(0, y).1))
            .map(|(name, y)| (name, (0.0, y), (LEAD, y)));
        let columns = (0..self.leds.columns).map(|x| (format!("C{}", x + 1), self.centre(x, 0).0));
        rows.chain(columns.map(move |(name, x)| (name, (x, bottom + LEAD), (x, bottom))))
    }
}

impl Part for LedMatrix {
    fn inputs_changed(&mut self, io: &mut Io) {
        self.leds.update(io);
    }

    fn view(&self, now: u64) -> Option<View> {
        let duties = self.leds.duties(now);
        let threshold = crossbar::threshold(&duties);
        Some(View::Dots(Grid::from_fn(self.leds.columns, self.leds.rows, |x, y| {
            duties[y * self.leds.columns + x] >= threshold
        })))
    }

    fn draw_body(&self, art: &mut Art) {
        for (name, end, root) in self.pins() {
            art.line(&[end, root], 2.0, Color::METAL);
            let label = if end.0 == 0.0 { (LEAD / 2.0 - 1.0, end.1 - 5.0) } else { (end.0 + 7.0, end.1 - LEAD / 2.0) };
            art.text(&name, label, 5.5, Anchor::Middle, Color::CAPTION);
        }
        art.rectangle(self.face(), 2.0, Color::rgb(0x0e0f11));
        self.centres().for_each(|centre| art.disc(centre, DOT_RADIUS, Color::rgb(0x34363b)));
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        let turns = self.leds.rows.max(self.leds.columns);
        for (centre, duty) in self.centres().zip(self.leds.duties(now)) {
            art.light(centre, DOT_RADIUS, self.color, crossbar::brightness(duty, turns));
        }
    }
}
