//! A 5 mm LED with a red, a green and a blue die, which lie between `COM` and `R`, `G` and `B`.
//!
//! Each die is lit as a single LED is, and its level is its share of on-time. No current flows, so the dies'
//! different forward voltages and the sizes of their resistors do not tint the colour.

use crate::art::{Art, Color, Point, perceived};
use crate::base::{Grid, View};
use crate::kit::OnTime;
use crate::part::{Io, Kind, Part, Role};
use crate::parts::lights::crossbar::{self, Common};

const PINS: [(&str, Point); 4] = [("R", (8.5, 44.0)), ("G", (26.4, 44.0)), ("B", (35.7, 44.0)), ("COM", (18.0, 54.0))];
const COM: usize = 3;
const WINDOW_MICROS: u64 = 50_000;
const DOME: Point = (22.0, 18.0);
const UNLIT: Color = Color::rgb(0x8e939c);

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-rgb-led",
    about: "a red, green and blue LED",
    manual: "Each colour is lit as a `wokwi-led` is. The text view is `rrggbb`, where each level is that colour's \
        share of on-time over the last 50 ms, with no gamma; steady PWM gives a steady level. The LED draws no \
        current, so resistors do not change the colour.",
    attributes: &[crossbar::common("the end of the three LEDs that `COM` joins")],
    controls: &[],
    build: |settings, blueprint| {
        blueprint.size = (42.129, 72.582);
        for (name, at) in PINS {
            blueprint.pin(name, at, Role::Input);
        }
        blueprint.bare_leds.extend((0..COM).map(|die| [die, COM]));
        let window = settings.timebase.micros(WINDOW_MICROS);
        let die = Die { on_time: OnTime::over(window), window, lit: false, rose: 0, fell: 0, period: 0, pulse: 0 };
        Ok(Box::new(RgbLed { common: Common::of(settings), dies: [die.clone(), die.clone(), die] }))
    },
};

#[derive(Clone, Debug, PartialEq)]
struct Die {
    on_time: OnTime,
    window: u64,
    lit: bool,
    rose: u64,
    fell: u64,
    /// The last whole period, and the time that it was lit in that.
    period: u64,
    pulse: u64,
}

impl Die {
    fn set(&mut self, lit: bool, now: u64) {
        match (self.lit, lit) {
            (false, true) => (self.period, self.pulse, self.rose) = (now - self.rose, self.fell - self.rose, now),
            (true, false) => self.fell = now,
            _ => return,
        }
        self.lit = lit;
        self.on_time.set(lit, now);
    }

    /// The window cuts a period of PWM short, which makes its mean ripple by up to a quarter of a period. If the
    /// last whole period lies within twice that ripple, then it is the better measure.
    fn duty(&self, now: u64) -> f32 {
        let mean = self.on_time.duty(now);
        if now - self.rose >= 2 * self.period || 2 * self.period > self.window {
            return mean;
        }
        let last = self.pulse as f32 / self.period as f32;
        if (last - mean).abs() <= self.period as f32 / (2 * self.window) as f32 { last } else { mean }
    }
}

#[derive(Clone, Debug, PartialEq)]
struct RgbLed {
    common: Common,
    dies: [Die; 3],
}

fn draw_case(art: &mut Art, color: Color) {
    super::led::draw_dome(art, 12.5, 19.0, color);
}

impl Part for RgbLed {
    fn inputs_changed(&mut self, io: &mut Io) {
        for (terminal, die) in self.dies.iter_mut().enumerate() {
            die.set(self.common.lights(io.signal(COM), io.signal(terminal)), io.now);
        }
    }

    fn view(&self, now: u64) -> Option<View> {
        let rgb = self.dies.iter().fold(0, |rgb, die| rgb << 8 | (die.duty(now) * 255.0).round() as u32);
        Some(View::Pixels(Grid::from_fn(1, 1, |_, _| rgb)))
    }

    fn draw_body(&self, art: &mut Art) {
        for (_, (x, y)) in PINS {
            let root = DOME.0 + 0.55 * (x - DOME.0);
            art.line(&[(root, 31.0), (root, 35.0), (x, 39.5), (x, y)], 2.0, Color::METAL);
        }
        draw_case(art, UNLIT);
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        let levels = self.dies.each_ref().map(|die| perceived(die.duty(now), 2.2));
        let brightness = levels.into_iter().fold(0.0, f32::max);
        if brightness > 0.0 {
            let [red, green, blue] = levels.map(|level| (255.0 * level / brightness) as u8);
            let light = Color(red, green, blue, 255);
            draw_case(art, UNLIT.toward(light, brightness.sqrt()));
            art.glow(DOME, 30.0, light.with_opacity(0.7 * brightness));
            art.glow(DOME, 9.0, Color::WHITE.with_opacity(0.7 * brightness));
        }
    }
}
