//! A row of 8×8 LED modules, each with a MAX7219.
//!
//! `DIN` is shifted in on every rise of `CLK`, and every chip latches its last 16 bits on a rise of `CS`, whatever
//! the other line does. A bit leaves `DOUT` on the fall of `CLK`, 16.5 clocks later for each chip ("Serial-Addressing
//! Modes" in the datasheet). The chip nearest `DIN` is on the right, and digit 0 is the top row.
//!
//! The scan itself and the serial timing limits are not modelled: LEDs are read from the registers.

mod chip;

use chip::Max7219;

use crate::art::{Anchor, Area, Art, Color, MM, Point, perceived};
use crate::base::{Drive, Grid, View};
use crate::part::{Accepts, Attribute, Blueprint, Built, Io, Kind, Part, Role, Settings};
use crate::parts::lights::led::at_full_brightness;

const DIN: usize = 2;
const CS: usize = 3;
const CLK: usize = 4;
const DOUT: usize = 5;
/// The pins on the right and on the left, from the top.
const PINS: [(&str, &str); 5] = [("V+", "V+.2"), ("GND", "GND.2"), ("DIN", "DOUT"), ("CS", "CS.2"), ("CLK", "CLK.2")];

const MODULE: f32 = 20.0 * MM;
const MARGIN: f32 = 5.0 * MM;
const DOT_RADIUS: f32 = 0.95 * MM;

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-max7219-matrix",
    about: "a cascade of MAX7219 8×8 LED modules",
    manual: "All registers work, Code B decoding included. It shifts on every rise of `CLK` and latches on every rise \
        of `CS`, whatever the other line does. The module nearest `DIN` is on the right, and digit 0 is the top \
        row. The digits are clear at power-on, where a real chip's are undefined.",
    attributes: &[
        Attribute::new("chain", Accepts::Count(1, 256), "1", "the number of modules"),
        Attribute::new("color", Accepts::Color, "red", "of the LEDs"),
        Attribute::new(
            "layout",
            Accepts::Choice(&["parola", "fc16"]),
            "parola",
            "the leftmost column is bit 0, or bit 7",
        ),
    ],
    controls: &[],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    let chain = settings.count("chain");
    let matrix = Max7219Matrix {
        chips: vec![Max7219::default(); chain],
        bits: vec![false; 16 * chain],
        oldest: 0,
        pushed_out: false,
        clock: false,
        load: false,
        msb_left: settings.is("layout", "fc16"),
        color: at_full_brightness(settings.color("color").unwrap_or(Color::WHITE)),
    };
    (blueprint.size, blueprint.pixels) = ((matrix.width(), MODULE), 64 * chain);
    for (row, (input, _)) in PINS.into_iter().enumerate() {
        blueprint.pin(input, matrix.pin_spots(row)[0], if row < DIN { Role::Supply } else { Role::Input });
    }
    blueprint.terminal(Role::Output);
    for (row, (_, output)) in PINS.into_iter().enumerate() {
        blueprint.twin(output, matrix.pin_spots(row)[1], if row == DIN { DOUT } else { row });
    }
    // Wokwi's documentation has this name for `V+`.
    blueprint.twin("VCC", matrix.pin_spots(0)[0], 0);
    Ok(Box::new(matrix))
}

#[derive(Clone, Debug, PartialEq)]
struct Max7219Matrix {
    /// From the one nearest DIN.
    chips: Vec<Max7219>,
    /// The shift registers of all the chips, as one ring.
    bits: Vec<bool>,
    oldest: usize,
    pushed_out: bool,
    clock: bool,
    load: bool,
    msb_left: bool,
    color: Color,
}

impl Max7219Matrix {
    fn shift(&mut self, bit: bool) {
        self.bits[self.oldest] = bit;
        self.oldest = if self.oldest + 1 == self.bits.len() { 0 } else { self.oldest + 1 };
        self.pushed_out = self.bits[self.oldest];
    }

    fn latch(&mut self) {
        let (newer, older) = self.bits.split_at(self.oldest);
        let mut bits = older.iter().chain(newer);
        for chip in self.chips.iter_mut().rev() {
            chip.latch(bits.by_ref().take(16).fold(0, |word, &bit| word << 1 | u16::from(bit)));
        }
    }

    fn chip_at(&self, x: usize) -> &Max7219 {
        &self.chips[self.chips.len() - 1 - x / 8]
    }

    fn is_lit(&self, x: usize, y: usize) -> bool {
        self.chip_at(x).segments(y) >> if self.msb_left { 7 - x % 8 } else { x % 8 } & 1 != 0
    }

    fn width(&self) -> f32 {
        2.0 * MARGIN + MODULE * self.chips.len() as f32
    }

    fn pin_spots(&self, row: usize) -> [Point; 2] {
        [self.width() - 0.53 * MM, 0.53 * MM].map(|x| (x, (4.92 + 2.54 * row as f32) * MM))
    }

    fn dots(&self) -> impl Iterator<Item = (usize, usize, Point)> {
        let place = |index: usize| (index as f32 + 0.5) * MODULE / 8.0;
        (0..8 * self.chips.len()).flat_map(move |x| (0..8).map(move |y| (x, y, (MARGIN + place(x), place(y)))))
    }
}

impl Part for Max7219Matrix {
    fn start(&mut self, io: &mut Io) {
        (self.clock, self.load) = (io.high(CLK), io.high(CS));
        io.drive(DOUT, Drive::output(false));
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        let (clock, load) = (io.high(CLK), io.high(CS));
        match (self.clock, clock) {
            (false, true) => self.shift(io.high(DIN)),
            (true, false) => io.drive(DOUT, Drive::output(self.pushed_out)),
            _ => {}
        }
        // LOAD may rise together with the last clock.
        if load && !self.load {
            self.latch();
        }
        (self.clock, self.load) = (clock, load);
    }

    fn view(&self, _: u64) -> Option<View> {
        Some(View::Dots(Grid::from_fn(8 * self.chips.len(), 8, |x, y| self.is_lit(x, y))))
    }

    fn draw_body(&self, art: &mut Art) {
        art.rectangle(Area::new(0.0, 0.0, self.width(), MODULE), 2.0, Color::rgb(0x17457d));
        for module in 0..self.chips.len() {
            art.rectangle(
                Area::new(MARGIN + MODULE * module as f32 + 0.2, 0.0, MODULE - 0.4, MODULE),
                1.0,
                Color::rgb(0x0e0f11),
            );
        }
        self.dots().for_each(|(_, _, centre)| art.disc(centre, DOT_RADIUS, Color::rgb(0x34363b)));
        for (row, (input, output)) in PINS.into_iter().enumerate() {
            let [right, left] = self.pin_spots(row);
            for (name, (x, y), inward) in [(input, right, -9.3), (output.trim_end_matches(".2"), left, 9.3)] {
                art.disc((x, y), 1.9, Color::METAL);
                art.text(name, (x + inward, y), 4.2, Anchor::Middle, Color::WHITE);
            }
        }
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        for (x, _, centre) in self.dots().filter(|&(x, y, _)| self.is_lit(x, y)) {
            art.light(centre, DOT_RADIUS, self.color, perceived(self.chip_at(x).duty(), 5.0));
        }
    }
}
