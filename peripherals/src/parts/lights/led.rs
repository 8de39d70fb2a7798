//! A 5 mm LED, with anode `A` and cathode `C`.
//!
//! It observes and does not conduct: it is lit while its anode is driven well above its cathode, through any
//! resistance. So LEDs in series stay dark, and brightness comes from on-time alone.

use crate::art::{Anchor, Area, Art, Color, Point, perceived};
use crate::base::{Signal, View};
use crate::kit::OnTime;
use crate::part::{Accepts, Attribute, Io, Kind, Part, Role};

const ANODE: usize = 0;
const CATHODE: usize = 1;
const FORWARD_MICROVOLTS: u32 = 1_600_000;
const DOME: Point = (20.0, 17.0);

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-led",
    about: "an LED",
    manual: "It is lit while its anode is driven at least 1.6 V above its cathode, through any resistance. It draws \
        no current, so two in series stay dark. Its brightness is its share of on-time over the last 50 to 55 \
        ms. The text view is `on` if that is at least 0.3%, and otherwise `off`.",
    attributes: &[
        Attribute::new("color", Accepts::Color, "red", "of the body"),
        Attribute::new("lightColor", Accepts::Color, "", "of the light, if it differs"),
        Attribute::new("label", Accepts::Text, "", "shown under the LED"),
        Attribute::new("gamma", Accepts::Number(0.1, 10.0), "2.8", "how a duty cycle is drawn"),
        Attribute::new("flip", Accepts::Flag, "0", "mirrors the legs"),
    ],
    controls: &[],
    build: |settings, blueprint| {
        let (anode_x, cathode_x) = if settings.flag("flip") { (15.0, 25.0) } else { (25.0, 15.0) };
        blueprint.size = (40.0, 50.0);
        blueprint.pin("A", (anode_x, 42.0), Role::Input);
        blueprint.pin("C", (cathode_x, 42.0), Role::Input);
        blueprint.bare_leds.push([ANODE, CATHODE]);
        let color = settings.color("color").unwrap_or(Color::WHITE);
        Ok(Box::new(Led {
            on_time: OnTime::new(settings.timebase),
            color,
            light: settings.color("lightColor").unwrap_or(at_full_brightness(color)),
            gamma: settings.number("gamma") as f32,
            label: settings.text("label").to_owned(),
            anode_x,
        }))
    },
};

/// Whether an LED between these nets is lit.
#[inline]
pub(crate) fn conducts(anode: Signal, cathode: Signal) -> bool {
    matches!((anode.microvolts, cathode.microvolts), (Some(high), Some(low)) if high >= low + FORWARD_MICROVOLTS)
}

/// CSS's `green` is dark, but a green LED's light is not.
pub(crate) fn at_full_brightness(Color(red, green, blue, _): Color) -> Color {
    let peak = u16::from(red.max(green).max(blue).max(1));
    let [red, green, blue] = [red, green, blue].map(|channel| (u16::from(channel) * 255 / peak) as u8);
    Color(red, green, blue, 255)
}

#[derive(Clone, Debug, PartialEq)]
struct Led {
    on_time: OnTime,
    color: Color,
    light: Color,
    gamma: f32,
    label: String,
    anode_x: f32,
}

/// The plastic of a round LED.
pub(super) fn draw_dome(art: &mut Art, left: f32, width: f32, color: Color) {
    art.rectangle(Area::new(left, 6.0, width, 26.0), width / 2.0, color);
    art.rectangle(Area::new(left, 18.0, width, 12.0), 0.0, color);
    art.rectangle(Area::new(left - 1.5, 28.5, width + 3.0, 4.0), 1.5, color.toward(Color::BLACK, 0.2));
    art.line(&[(left + 4.0, 13.0), (left + 3.5, 23.0)], 1.8, Color::WHITE.with_opacity(0.35));
}

fn draw_case(art: &mut Art, color: Color) {
    draw_dome(art, 11.5, 17.0, color);
}

impl Part for Led {
    fn inputs_changed(&mut self, io: &mut Io) {
        self.on_time.set(conducts(io.signal(ANODE), io.signal(CATHODE)), io.now);
    }

    fn view(&self, now: u64) -> Option<View> {
        Some(View::Lamp(self.on_time.lamp(now)))
    }

    fn draw_body(&self, art: &mut Art) {
        let (cathode_x, knee) = (40.0 - self.anode_x, 20.0 + 0.5 * (self.anode_x - 20.0));
        art.line(&[(cathode_x, 31.0), (cathode_x, 42.0)], 2.0, Color::METAL);
        art.line(&[(knee, 31.0), (knee, 35.0), (self.anode_x, 38.0), (self.anode_x, 42.0)], 2.0, Color::METAL);
        draw_case(art, self.color.toward(Color::BLACK, 0.45));
        art.text(&self.label, (20.0, 51.0), 10.0, Anchor::Upright, Color::CAPTION);
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        let brightness = perceived(self.on_time.duty(now), self.gamma);
        if brightness > 0.0 {
            draw_case(art, self.color.toward(Color::BLACK, 0.45).toward(self.light, brightness));
            art.glow(DOME, 30.0, self.light.with_opacity(0.7 * brightness));
            art.glow(DOME, 9.0, Color::WHITE.with_opacity(0.85 * brightness));
        }
    }
}
