//! The products that WS2812 pixels come in, with Wokwi's names for their pins and attributes.

use super::layout::{Form, PixelLayout};
use super::{GROUND, Pixels, SUPPLY};
use crate::art::MM;
use crate::part::{Accepts, Attribute, BadAttribute, Blueprint, Built, Kind, Role, Settings};

const MAX_PIXELS: u32 = 65_536;
const COUNT: Accepts = Accepts::Count(1, MAX_PIXELS);
const ROWS: Attribute = Attribute::new("rows", COUNT, "8", "from the top");
const COLS: Attribute = Attribute::new("cols", COUNT, "8", "from the left");
const SIZE: Attribute = Attribute::new("pixelSize", Accepts::Choice(&["5050", "3535", "2020"]), "5050", "the package");
const ORDER: Accepts = Accepts::Choice(&["progressive", "serpentine"]);
const ORDER_ABOUT: &str = "every second row of a serpentine runs backwards";
const GAIN: Accepts = Accepts::Number(0.0, 1000.0);
const GAIN_ABOUT: &str = "multiplies the light in the drawing";
const OLD_ATTRIBUTES: &[Attribute] = &[
    ROWS,
    COLS,
    Attribute::new("matrixLayout", ORDER, "progressive", ORDER_ABOUT),
    Attribute::new("matrixBrightness", GAIN, "1", GAIN_ABOUT),
];

const CHIP_SUPPLY: [&str; 2] = ["VSS", "VDD"];
const BOARD_SUPPLY: [&str; 2] = ["GND", "VCC"];
const PACKAGE: (f32, f32) = (5.66 * MM, 5.0 * MM);

pub(crate) static PIXEL: Kind = Kind {
    name: "wokwi-neopixel",
    about: "one WS2812 pixel",
    manual: "A high of 560 ns or more is a 1, and a low of 50 µs shows the frame. Parts chain through `DOUT`. A high \
        under 100 ns or from 501 to 619 ns, or a pause of 20 µs or more within a frame, gets one warning, \
        because a real pixel might misread it. FastLED dithers by one level, so give its colour checks a \
        tolerance. The text view is `rrggbb`.",
    attributes: &[],
    controls: &[],
    build: |settings, blueprint| build(row(Form::Single, 1, PACKAGE), CHIP_SUPPLY, settings, blueprint),
};

pub(crate) static STRIP: Kind = Kind {
    name: "wokwi-led-strip",
    about: "a strip of WS2812 pixels",
    manual: "Each is a `wokwi-neopixel`. The text view has a line a row, with spaces between the pixels.",
    attributes: &[Attribute::new("pixels", COUNT, "8", "from the left"), SIZE],
    controls: &[],
    build: |settings, blueprint| {
        let layout = row(Form::Strip, settings.count("pixels"), pitch(settings));
        let strip = build(layout, CHIP_SUPPLY, settings, blueprint)?;
        let [ground, supply, _, (far_end, _)] = layout.pins();
        blueprint.twin("VSS.2", (far_end, ground.1), GROUND);
        blueprint.twin("VDD.2", (far_end, supply.1), SUPPLY);
        Ok(strip)
    },
};

pub(crate) static RING: Kind = Kind {
    name: "wokwi-led-ring",
    about: "a ring of WS2812 pixels",
    manual: "Each is a `wokwi-neopixel`. The text view is one row, clockwise from the top.",
    attributes: &[Attribute::new("pixels", COUNT, "16", "clockwise from the top")],
    controls: &[],
    build: |settings, blueprint| {
        build(row(Form::Ring, settings.count("pixels"), PACKAGE), BOARD_SUPPLY, settings, blueprint)
    },
};

pub(crate) static MATRIX: Kind = Kind {
    name: "wokwi-led-matrix",
    about: "a matrix of WS2812 pixels",
    manual: "Each is a `wokwi-neopixel`. The text view has a line a row, with spaces between the pixels.",
    attributes: &[
        ROWS,
        COLS,
        Attribute::new("layout", ORDER, "progressive", ORDER_ABOUT),
        Attribute::new("brightness", GAIN, "1", GAIN_ABOUT),
        SIZE,
    ],
    controls: &[],
    build: |settings, blueprint| {
        build(matrix(settings, ["layout", "brightness"], pitch(settings)), CHIP_SUPPLY, settings, blueprint)
    },
};

pub(crate) static OLD_MATRIX: Kind = Kind {
    name: "wokwi-neopixel-matrix",
    about: "a matrix of WS2812 pixels, in Wokwi's older form",
    manual: "Each is a `wokwi-neopixel`. The text view has a line a row, with spaces between the pixels.",
    attributes: OLD_ATTRIBUTES,
    controls: &[],
    build: |settings, blueprint| {
        let layout = matrix(settings, ["matrixLayout", "matrixBrightness"], (PACKAGE.0 + MM, PACKAGE.1 + MM));
        build(layout, BOARD_SUPPLY, settings, blueprint)
    },
};

pub(crate) static CANVAS: Kind = Kind {
    name: "wokwi-neopixel-canvas",
    about: "a dense matrix of WS2812 pixels",
    manual: "Each is a `wokwi-neopixel`. The text view has a line a row, with spaces between the pixels.",
    attributes: OLD_ATTRIBUTES,
    controls: &[],
    build: |settings, blueprint| {
        build(matrix(settings, ["matrixLayout", "matrixBrightness"], (9.0, 9.0)), CHIP_SUPPLY, settings, blueprint)
    },
};

fn pitch(settings: &Settings) -> (f32, f32) {
    let sizes = [("3535", 16.0), ("2020", 9.0)];
    let pitch = sizes.iter().find(|(name, _)| settings.is("pixelSize", name)).map_or(23.0, |&(_, pitch)| pitch);
    (pitch, pitch)
}

fn row(form: Form, columns: usize, pitch: (f32, f32)) -> PixelLayout {
    PixelLayout { form, columns, rows: 1, pitch, gain: 1.0 }
}

fn matrix(settings: &Settings, [order, gain]: [&str; 2], pitch: (f32, f32)) -> PixelLayout {
    let form = Form::Matrix { serpentine: settings.is(order, "serpentine") };
    PixelLayout {
        form,
        columns: settings.count("cols"),
        rows: settings.count("rows"),
        pitch,
        gain: settings.number(gain) as f32,
    }
}

fn build(
    layout: PixelLayout,
    [ground, supply]: [&'static str; 2],
    settings: &Settings,
    blueprint: &mut Blueprint,
) -> Built {
    if layout.columns as u64 * layout.rows as u64 > MAX_PIXELS.into() {
        let cause = format!("makes {} × {} pixels, but a part may have {MAX_PIXELS}", layout.rows, layout.columns);
        return Err(BadAttribute { name: "rows", cause, fatal: true });
    }
    (blueprint.size, blueprint.pixels) = (layout.size(), layout.count());
    let pins = [(ground, Role::Supply), (supply, Role::Supply), ("DIN", Role::PixelInput), ("DOUT", Role::Output)];
    for ((name, role), at) in pins.into_iter().zip(layout.pins()) {
        blueprint.pin(name, at, role);
    }
    Ok(Box::new(Pixels::new(layout, settings.timebase)))
}
