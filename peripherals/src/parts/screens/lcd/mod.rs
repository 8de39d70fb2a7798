//! Character LCD modules: an HD44780 behind its 16 pins, or behind a PCF8574 on an I2C bus.
//!
//! The pins are `VSS`, `VDD`, `V0`, `RS`, `RW`, `E`, `D0` to `D7`, and the backlight's `A` and `K`; or else `GND`,
//! `VCC`, `SDA` and `SCL`. The controller takes a write when `E` falls, and drives the data lines while `E` and `RW`
//! are high ("Interfacing to the MPU" and "Instructions" in the HD44780U datasheet).
//!
//! Contrast, the 5 × 10 font and the bus's set-up and hold times are not modelled.

mod bus;
mod connector;
mod controller;
mod drawing;
mod font;
mod glass;

use bus::LcdBus;
use connector::Connector;
use font::Font;
use glass::Glass;

use crate::art::{Art, Color};
use crate::base::{Grid, View};
use crate::kit::i2c;
use crate::part::{Accepts, Attribute, Blueprint, Built, Io, Kind, Part, Settings};

const ATTRIBUTES: &[Attribute] = &[
    Attribute::new("pins", Accepts::Choice(&["full", "i2c"]), "full", "the controller's own, or an I2C backpack's"),
    i2c::address("0x27"),
    Attribute::new("color", Accepts::Color, "black", "of the text"),
    Attribute::new("background", Accepts::Color, "green", "of the backlight"),
    Attribute::new("variant", Accepts::Choice(&["A00", "A02"]), "A00", "the font, Japanese or European"),
];

pub(super) static LCD1602: Kind = Kind {
    name: "wokwi-lcd1602",
    about: "an HD44780 display with 2 rows of 16 characters",
    manual: "Every instruction works, on 4 or 8 data lines, and so do reads of the busy flag, the address and the \
        data. Clear and home take 1.52 ms, and the rest 37 µs. A write while it is busy is taken, as in Wokwi, with \
        a warning if less than half of that time has passed. An unwired `RW` is low, and with `A` and `K` unwired \
        the backlight is on. The I2C backpack's bits are `RS`, `RW`, `E`, the backlight and `D4` to `D7`, from bit \
        0; the backlight's bit reads as 0, because its transistor holds it down. The text view is a line a row, \
        without the cursor, and is blank while the display is off. The font's characters are their Unicode \
        equals, so 0xDF in A00 is `°`, and the custom characters are `⓪` to `⑦`. Contrast (`V0`), the 5 × 10 font \
        and the bus's set-up and hold times are left out.",
    attributes: ATTRIBUTES,
    controls: &[],
    build: |settings, blueprint| build(16, 2, settings, blueprint),
};

pub(super) static LCD2004: Kind = Kind {
    name: "wokwi-lcd2004",
    about: "an HD44780 display with 4 rows of 20 characters",
    manual: "It works as `wokwi-lcd1602` does, and has the same kind of text view. The rows begin at addresses 0x00, \
        0x40, 0x14 and 0x54, so text that runs off the first row goes on in the third.",
    attributes: ATTRIBUTES,
    controls: &[],
    build: |settings, blueprint| build(20, 4, settings, blueprint),
};

fn build(columns: usize, rows: usize, settings: &Settings, blueprint: &mut Blueprint) -> Built {
    // Wokwi has its own shades for these two names.
    let shades = [("green", 0x6cb201), ("blue", 0x000eff)];
    let shade = shades.iter().find(|(name, _)| settings.is("background", name)).map(|&(_, rgb)| Color::rgb(rgb));
    let glass = Glass {
        columns,
        rows,
        font: if settings.is("variant", "A02") { Font::A02 } else { Font::A00 },
        ink: settings.color("color").unwrap_or(Color::BLACK),
        background: shade.or(settings.color("background")).unwrap_or(Color::WHITE),
    };
    blueprint.size = drawing::size(&glass);
    let connector = if settings.is("pins", "i2c") {
        Connector::backpack(blueprint, settings.count("i2cAddress") as u8, drawing::backpack_pins())
    } else {
        Connector::header(blueprint, settings.timebase, drawing::header_pins(&glass))
    };
    Ok(Box::new(Lcd { glass, connector, bus: LcdBus::new(settings.timebase) }))
}

#[derive(Clone, Debug, PartialEq)]
struct Lcd {
    glass: Glass,
    connector: Connector,
    bus: LcdBus,
}

impl Part for Lcd {
    fn start(&mut self, io: &mut Io) {
        self.bus.power_on(io.now);
        self.connector.start(&mut self.bus, io);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        self.connector.update(&mut self.bus, io);
    }

    fn wake(&mut self, io: &mut Io) {
        self.inputs_changed(io);
    }

    fn view(&self, _: u64) -> Option<View> {
        Some(View::Text(self.glass.text(&self.bus.controller)))
    }

    fn frame_buffer(&self, now: u64) -> Option<Grid<u32>> {
        Some(self.glass.screenshot(&self.bus.controller, self.connector.backlight(now) > 0.0, now))
    }

    fn draw_body(&self, art: &mut Art) {
        drawing::module(art, &self.glass, matches!(self.connector, Connector::Backpack { .. }));
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        drawing::picture(art, &self.glass, &self.bus.controller, self.connector.backlight(now), now);
    }
}
