//! A 5 mm LED.
//!
//! Pins: the anode `A` and the cathode `C`.
//!
//! The LED is lit while its anode is driven at least 1.6 V above its cathode, through any resistance. Its brightness
//! comes from its share of on-time alone.
//!
//! Left out: current. The LED only senses voltages, so LEDs in series stay dark.

use crate::art::{Anchor, Art, Color, Point, perceived};
use crate::base::View;
use crate::kit::{OnTime, led};
use crate::part::{Accepts, Attribute, Blueprint, Built, Io, Kind, Part, Role, Settings};

const ANODE: usize = 0;
const CATHODE: usize = 1;

const WIDTH: f32 = 40.0;
const CENTRE_X: f32 = WIDTH / 2.0;
/// The point from which the light spreads.
const DOME: Point = (CENTRE_X, 17.0);

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-led",
    about: "an LED",
    manual: "The LED is lit while its anode is driven at least 1.6 V above its cathode, through any resistance. It \
        draws no current, so two in series stay dark. Its brightness is the share of the last 50 to 55 ms for which it \
        was lit. The text view is `on` if that share is at least 0.3%, and otherwise `off`.",
    attributes: &[
        Attribute::new("color", Accepts::Color, "red", "the colour of the case"),
        Attribute::new(
            "lightColor",
            Accepts::Color,
            "",
            "the colour of the light, if it differs from that of the case",
        ),
        Attribute::new("label", Accepts::Text, "", "the text under the LED"),
        Attribute::new(
            "gamma",
            Accepts::Number(0.1, 10.0),
            "2.8",
            "the gamma correction of the drawing; a higher value makes a short duty cycle look brighter",
        ),
        Attribute::new("flip", Accepts::Flag, "0", "whether the legs swap sides"),
    ],
    controls: &[],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    let anode_x = if settings.flag("flip") { 15.0 } else { 25.0 };
    let cathode_x = WIDTH - anode_x;
    blueprint.size = (WIDTH, 50.0);
    blueprint.pin("A", (anode_x, 42.0), Role::Input);
    blueprint.pin("C", (cathode_x, 42.0), Role::Input);
    blueprint.bare_leds.push([ANODE, CATHODE]);
    let color = settings.color("color").unwrap_or(Color::WHITE);
    Ok(Box::new(Led {
        on_time: OnTime::new(settings.timebase),
        unlit_color: color.toward(Color::BLACK, 0.45),
        light_color: settings.color("lightColor").unwrap_or(led::at_full_brightness(color)),
        gamma: settings.number("gamma") as f32,
        label: settings.text("label").to_owned(),
        anode_x,
    }))
}

#[derive(Clone, Debug, PartialEq)]
struct Led {
    on_time: OnTime,
    unlit_color: Color,
    light_color: Color,
    gamma: f32,
    label: String,
    /// The distance of the anode's leg from the left edge. The cathode's leg mirrors it.
    anode_x: f32,
}

fn draw_case(art: &mut Art, color: Color) {
    led::draw_dome(art, 11.5, 17.0, color);
}

impl Part for Led {
    fn inputs_changed(&mut self, io: &mut Io) {
        let lit = led::is_lit(io.signal(ANODE), io.signal(CATHODE));
        self.on_time.set(lit, io.now);
    }

    fn view(&self, now: u64) -> Option<View> {
        Some(View::Lamp(self.on_time.lamp(now)))
    }

    fn draw_body(&self, art: &mut Art) {
        let cathode_x = WIDTH - self.anode_x;
        art.line(&[(cathode_x, 31.0), (cathode_x, 42.0)], 2.0, Color::METAL);
        // The anode is the bent leg.
        let bend_x = CENTRE_X + 0.5 * (self.anode_x - CENTRE_X);
        art.line(&[(bend_x, 31.0), (bend_x, 35.0), (self.anode_x, 38.0), (self.anode_x, 42.0)], 2.0, Color::METAL);
        draw_case(art, self.unlit_color);
        art.text(&self.label, (CENTRE_X, 51.0), 10.0, Anchor::Upright, Color::CAPTION);
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        let brightness = perceived(self.on_time.duty(now), self.gamma);
        if brightness > 0.0 {
            draw_case(art, self.unlit_color.toward(self.light_color, brightness));
            art.glow(DOME, 30.0, self.light_color.with_opacity(0.7 * brightness));
            art.glow(DOME, 9.0, Color::WHITE.with_opacity(0.85 * brightness));
        }
    }
}
