//! Ten bare LEDs in a column. LED `n`, from the top, has the anode `An` and the cathode `Cn`.
//!
//! The LEDs share nothing, so each is measured as a single one is, and draws no current.

use crate::art::{Area, Art, Color, MM, PITCH, Point, perceived};
use crate::base::{Grid, View};
use crate::kit::OnTime;
use crate::part::{Accepts, Attribute, Blueprint, Built, Io, Kind, Part, Role, Settings};
use crate::parts::lights::led::{at_full_brightness, conducts};
use crate::parts::lights::numerals::FACE;

const LEDS: usize = 10;
const SIZE: (f32, f32) = (10.1 * MM, 25.5 * MM);
/// The anodes and then the cathodes, as the terminals are numbered.
const SIDES: [(char, f32); 2] = [('A', 1.27 * MM), ('C', 8.83 * MM)];

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-led-bar-graph",
    about: "a bar of ten LEDs",
    manual: "Each behaves as a `wokwi-led` does. The text view is a line for each, with LED 1 on top: `#` if it was \
        lit for at least 0.3% of the last 50 ms, and otherwise `.`. A `color` that is not known gives red.",
    attributes: &[Attribute::new(
        "color",
        Accepts::Text,
        "red",
        "a colour; or `GYR` for green, yellow and red; or `BCYR` for blue, cyan, yellow and red",
    )],
    controls: &[],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    blueprint.size = SIZE;
    for (letter, x) in SIDES {
        for led in 0..LEDS {
            blueprint.pin(format!("{letter}{}", led + 1), (x, centre(led).1), Role::Input);
        }
    }
    blueprint.bare_leds.extend((0..LEDS).map(|led| [led, LEDS + led]));
    Ok(Box::new(BarGraph {
        leds: std::array::from_fn(|_| OnTime::new(settings.timebase)),
        colors: std::array::from_fn(|led| color(settings, led)),
    }))
}

fn color(settings: &Settings, led: usize) -> Color {
    const RED: Color = Color::rgb(0xff2018);
    match (settings.is("color", "GYR"), settings.is("color", "BCYR"), led) {
        (false, false, _) => settings.color("color").map_or(RED, at_full_brightness),
        (_, _, 8..) => RED,
        (_, _, 5..) => Color::rgb(0xffd21e),
        (true, _, _) => Color::rgb(0x4cf03c),
        (_, _, 0) => Color::rgb(0x2a78ff),
        _ => Color::rgb(0x3cf0e6),
    }
}

fn centre(led: usize) -> Point {
    (SIZE.0 / 2.0, PITCH * (led as f32 + 0.5))
}

fn draw_lens(art: &mut Art, led: usize, color: Color) {
    art.rectangle(Area::around(centre(led), 5.0 * MM, 1.8 * MM), 1.0, color);
}

#[derive(Clone, Debug, PartialEq)]
struct BarGraph {
    leds: [OnTime; LEDS],
    colors: [Color; LEDS],
}

impl Part for BarGraph {
    fn inputs_changed(&mut self, io: &mut Io) {
        for (led, on_time) in self.leds.iter_mut().enumerate() {
            on_time.set(conducts(io.signal(led), io.signal(LEDS + led)), io.now);
        }
    }

    fn view(&self, now: u64) -> Option<View> {
        Some(View::Dots(Grid::from_fn(1, LEDS, |_, led| self.leds[led].lamp(now).on)))
    }

    fn draw_body(&self, art: &mut Art) {
        art.rectangle(Area::new(0.0, 0.0, SIZE.0, SIZE.1), 2.0, Color::rgb(0x4a4d55));
        art.rectangle(Area::new(0.8, 0.8, SIZE.0 - 1.6, SIZE.1 - 1.6), 1.4, FACE);
        for (led, color) in self.colors.into_iter().enumerate() {
            draw_lens(art, led, Color::rgb(0x2c2e33).toward(color, 0.1));
            SIDES.into_iter().for_each(|(_, x)| art.disc((x, centre(led).1), 1.9, Color::METAL));
        }
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        for (led, color) in self.colors.into_iter().enumerate() {
            let brightness = perceived(self.leds[led].duty(now), 2.8);
            if brightness > 0.0 {
                art.glow(centre(led), 16.0, color.with_opacity(0.4 * brightness));
                draw_lens(art, led, color.with_opacity(brightness));
            }
        }
    }
}
