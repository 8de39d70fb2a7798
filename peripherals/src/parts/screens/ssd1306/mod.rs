//! OLED modules of 128 × 64 dots, with an SSD1306 on an I2C bus.
//!
//! One has `GND`, `VCC`, `SCL` and `SDA`. The other has `DATA`, `CLK`, `VIN`, `GND` and the reset `RST`, and its `DC`,
//! `CS` and `3V3` do nothing. A transfer begins with a control byte, which says whether commands or data follow, and
//! whether another control byte comes after the next byte (section 8.1.5 of the datasheet).
//!
//! SPI, the analogue settings, fading, zoom and the scan itself are not modelled.

mod chip;
mod memory;
mod scan;
mod scroll;

use chip::Ssd1306;
use memory::{COLUMNS, ROWS};

use crate::art::{Anchor, Area, Art, Color, MM, Point};
use crate::base::{Grid, View};
use crate::kit::i2c::{self, I2cEvent, I2cTarget};
use crate::part::{Blueprint, Built, Io, Kind, Part, Role, Settings};

pub(super) static FOUR_PINS: Kind = Kind {
    name: "board-ssd1306",
    about: "an SSD1306 OLED display of 128 × 64 dots, on I2C",
    manual: "All three addressing modes work, and so do the start line, offset, multiplex ratio, mirroring, inversion \
        and scrolling, which is timed by a 370 kHz oscillator. The glass is wired as on the usual module: the \
        picture is upright after the commands 0xA1 and 0xC8, and firmware for a 128 × 32 display lights every other \
        row. A read gives the status byte. The text view is 64 lines of `#` and `.`; contrast changes only the \
        drawing. The memory is clear at power-on, where a real chip's is undefined. The charge pump, the \
        oscillator's trim, fading and zoom are accepted and do nothing.",
    attributes: &[i2c::address("0x3c")],
    controls: &[],
    build: |settings, blueprint| build(&SMALL, settings, blueprint),
};

pub(super) static EIGHT_PINS: Kind = Kind {
    name: "wokwi-ssd1306",
    about: "an SSD1306 OLED display of 128 × 64 dots, on I2C, with a reset pin",
    manual: "It works as `board-ssd1306` does, with `DATA` for SDA and `CLK` for SCL. While `RST` is driven low the \
        display is off and does not answer; afterwards it has its power-on settings and its old memory. `RST` may be \
        left unwired. SPI is left out, as in Wokwi, so `DC` and `CS` do nothing; nor does `3V3`.",
    attributes: &[i2c::address("0x3c")],
    controls: &[],
    build: |settings, blueprint| build(&LARGE, settings, blueprint),
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum PinFunction {
    Data,
    Clock,
    Reset,
    Other(Role),
}

/// A circuit board, at Wokwi's size.
#[derive(Debug, PartialEq)]
struct OledBoard {
    size: (f32, f32),
    screen: Area,
    /// How far the mounting holes' centres are from the edges.
    hole_inset: f32,
    pins: &'static [(&'static str, Point, PinFunction)],
}

static SMALL: OledBoard = OledBoard {
    size: (27.7 * MM, 22.6 * MM),
    screen: Area::new(1.46 * MM, 5.27 * MM, 24.8 * MM, 12.4 * MM),
    hole_inset: 6.5,
    pins: &[
        ("GND", (10.1 * MM, 1.71 * MM), PinFunction::Other(Role::Supply)),
        ("VCC", (12.6 * MM, 1.71 * MM), PinFunction::Other(Role::Supply)),
        ("SCL", (15.1 * MM, 1.71 * MM), PinFunction::Clock),
        ("SDA", (17.7 * MM, 1.71 * MM), PinFunction::Data),
    ],
};

static LARGE: OledBoard = OledBoard {
    size: (150.0, 116.0),
    screen: Area::new(11.5, 27.0, 128.0, 64.0),
    hole_inset: 10.0,
    pins: &[
        ("DATA", (36.5, 12.5), PinFunction::Data),
        ("CLK", (45.5, 12.5), PinFunction::Clock),
        ("DC", (54.5, 12.5), PinFunction::Other(Role::Passive)),
        ("RST", (64.5, 12.5), PinFunction::Reset),
        ("CS", (74.5, 12.5), PinFunction::Other(Role::Passive)),
        ("3V3", (83.5, 12.5), PinFunction::Other(Role::Passive)),
        ("VIN", (93.5, 12.5), PinFunction::Other(Role::Supply)),
        ("GND", (103.5, 12.0), PinFunction::Other(Role::Supply)),
    ],
};

fn build(module: &'static OledBoard, settings: &Settings, blueprint: &mut Blueprint) -> Built {
    blueprint.size = module.size;
    let (mut bus, mut reset) = ([("", (0.0, 0.0)); 2], None);
    for &(name, at, purpose) in module.pins {
        match purpose {
            PinFunction::Data => bus[0] = (name, at),
            PinFunction::Clock => bus[1] = (name, at),
            PinFunction::Reset => reset = Some(blueprint.pin(name, at, Role::Input)),
            PinFunction::Other(role) => _ = blueprint.pin(name, at, role),
        }
    }
    let target = I2cTarget::new(blueprint, settings.count("i2cAddress") as u8, bus);
    Ok(Box::new(Oled { module, target, reset, in_reset: false, control: None, chip: Ssd1306::new(settings.timebase) }))
}

/// The bits of a control byte: Co and D/C#.
const ONE_BYTE_ONLY: u8 = 0x80;
const IS_DATA: u8 = 0x40;

#[derive(Clone, Debug, PartialEq)]
struct Oled {
    module: &'static OledBoard,
    target: I2cTarget,
    /// The terminal, if the module has one.
    reset: Option<usize>,
    in_reset: bool,
    /// The control byte that is in force. With none, the next byte is one.
    control: Option<u8>,
    chip: Ssd1306,
}

impl Oled {
    fn is_held_in_reset(&self, io: &Io) -> bool {
        self.reset.is_some_and(|terminal| io.signal(terminal).is_driven_low())
    }

    fn receive(&mut self, byte: u8, now: u64) {
        let Some(control) = self.control else {
            self.control = Some(byte);
            return;
        };
        if control & IS_DATA != 0 {
            self.chip.write_data(byte, now);
        } else {
            self.chip.write_command(byte, now);
        }
        self.control = Some(control).filter(|control| control & ONE_BYTE_ONLY == 0);
    }
}

impl Part for Oled {
    fn start(&mut self, io: &mut Io) {
        self.in_reset = self.is_held_in_reset(io);
        self.target.start(io);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        if self.is_held_in_reset(io) != self.in_reset {
            self.chip.reset(io.now);
            self.start(io);
        }
        if self.in_reset {
            return;
        }
        match self.target.update(io) {
            Some(I2cEvent::Addressed { .. }) => self.control = None,
            Some(I2cEvent::Written(byte)) => self.receive(byte, io.now),
            Some(I2cEvent::ReadRequested) => self.target.reply(self.chip.status(), io),
            Some(I2cEvent::Started) | None => {}
        }
    }

    fn view(&self, now: u64) -> Option<View> {
        Some(View::Dots(self.chip.picture(now)))
    }

    fn frame_buffer(&self, now: u64) -> Option<Grid<u32>> {
        let dots = self.chip.picture(now);
        Some(Grid::from_fn(COLUMNS, ROWS, |x, y| if dots.get(x, y) == Some(true) { 0xff_ffff } else { 0 }))
    }

    fn draw_body(&self, art: &mut Art) {
        let OledBoard { size: (width, height), screen, hole_inset: inset, pins } = *self.module;
        let (gold, hole) = (Color::rgb(0xd9b95c), Color::rgb(0x15171a));
        art.rectangle(Area::new(0.0, 0.0, width, height), inset * 0.7, Color::rgb(0x17457d));
        for corner in [(inset, inset), (width - inset, inset), (inset, height - inset), (width - inset, height - inset)]
        {
            art.disc(corner, inset * 0.68, Color::METAL);
            art.disc(corner, inset * 0.5, hole);
        }
        let (middle, foot) = (screen.centre().0, screen.y + screen.height);
        art.rectangle(Area::new(middle - width * 0.2, foot, width * 0.4, height - foot), 0.0, Color::rgb(0xa8702a));
        art.rectangle(Area::new(screen.x - 3.5, screen.y - 3.0, screen.width + 7.0, screen.height + 10.0), 1.5, hole);
        for &(name, (x, y), _) in pins {
            art.disc((x, y), 3.0, gold);
            art.disc((x, y), 1.5, hole);
            art.text(name, (x, y + 6.4), 3.6, Anchor::Middle, Color::WHITE);
        }
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        // The glass is drawn here so that it hides any wires, which would make the picture hard to read.
        art.rectangle(self.module.screen, 0.0, Color::BLACK);
        // The least contrast is dim but still plain to read.
        let brightness = 0.4 + 0.6 * (f32::from(self.chip.contrast) / 255.0).sqrt();
        art.dots(
            self.chip.picture(now),
            self.module.screen,
            1.0,
            Color::BLACK.toward(Color::rgb(0xe6f6ff), brightness),
        );
    }
}
