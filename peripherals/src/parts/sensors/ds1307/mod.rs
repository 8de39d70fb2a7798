//! A DS1307 real-time clock module with its battery, at address 0x68 on `SDA` and `SCL`.
//!
//! The first byte of a write sets the register pointer, which moves on with each byte and wraps from 0x3f to 0 ("I2C
//! Data Bus" in the datasheet). The time is copied for reading at every START, and writing the seconds resets the
//! divider ("Clock and Calendar"). `SQW` is open drain.
//!
//! The crystal is exact and starts at once. The limit of 100 kHz on the bus, and the switch to the battery when `5V`
//! falls, are not modelled.

mod calendar;
mod chip;
mod init_time;

use chip::Ds1307;

use super::fittings::{self, SILK};
use crate::art::{Anchor, Area, Art, Color, MM, Point};
use crate::base::Drive;
use crate::kit::i2c::{I2cEvent, I2cTarget};
use crate::part::{Accepts, Attribute, BadAttribute, Blueprint, Built, Io, Kind, Part, Role, Settings};

const ADDRESS: u8 = 0x68;
const PINS: [(&str, Point); 5] =
    [("GND", (9.5, 15.0)), ("5V", (9.5, 25.0)), ("SDA", (9.5, 34.5)), ("SCL", (9.5, 44.0)), ("SQW", (9.5, 54.0))];
const SDA: usize = 2;
const SCL: usize = 3;
const SQW: usize = 4;
const SIZE: (f32, f32) = (25.8 * MM, 22.212 * MM);
const READOUT: Area = Area::new(20.0, 59.0, 73.0, 21.0);

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-ds1307",
    about: "a real-time clock with 56 bytes of RAM",
    manual: "It answers at I2C address 0x68, and has pull-ups on `SDA` and `SCL`. It counts simulated time, and its \
        battery keeps the time and the RAM through a power cycle. So that every run is the same, `now` is not the \
        computer's time but always 2026-01-01T12:00:00; `0` is 2000-01-01T00:00:00. A date is taken as written, \
        whatever time zone follows it, and day 1 of the week is Sunday. The 12-hour mode, the clock halt bit and all \
        four square waves work. `SQW` is open drain, so it needs a pull-up such as `INPUT_PULLUP`. The time is drawn \
        on the part, but is not in snapshots. The crystal never drifts, and the bus may run at any speed.",
    attributes: &[Attribute::new(
        "initTime",
        Accepts::Text,
        "now",
        "the time at first: `now`, `0`, or an ISO 8601 date such as `2024-02-29T13:45:00`",
    )],
    controls: &[],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    let text = settings.text("initTime");
    let refusal = |cause| BadAttribute { name: "initTime", cause: format!("is {text:?}, but {cause}"), fatal: true };
    let chip = Ds1307::new(init_time::parse(text).map_err(refusal)?, settings.timebase.hz);
    blueprint.size = SIZE;
    for &(name, at) in &PINS[..SDA] {
        blueprint.pin(name, at, Role::Supply);
    }
    let bus = I2cTarget::new(blueprint, ADDRESS, [PINS[SDA], PINS[SCL]]);
    blueprint.pin(PINS[SQW].0, PINS[SQW].1, Role::Output);
    Ok(Box::new(Clock { chip, bus, wants_pointer: false }))
}

#[derive(Clone, Debug, PartialEq)]
struct Clock {
    chip: Ds1307,
    bus: I2cTarget,
    wants_pointer: bool,
}

impl Clock {
    fn drive_square_wave(&self, io: &mut Io) {
        let (is_released, next_edge) = self.chip.square_wave(io.now);
        io.drive(SQW, if is_released { Drive::FLOATING } else { Drive::output(false) });
        io.wake_at(next_edge);
    }
}

impl Part for Clock {
    fn start(&mut self, io: &mut Io) {
        self.bus.start(io);
        self.drive_square_wave(io);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        match self.bus.update(io) {
            Some(I2cEvent::Started) => self.chip.latch(io.now),
            Some(I2cEvent::Addressed { reads }) => self.wants_pointer = !reads,
            Some(I2cEvent::Written(address)) if self.wants_pointer => {
                self.wants_pointer = false;
                self.chip.point_at(address);
            }
            Some(I2cEvent::Written(byte)) => {
                self.chip.write(byte, io.now);
                self.drive_square_wave(io);
            }
            Some(I2cEvent::ReadRequested) => self.bus.reply(self.chip.read(), io),
            None => {}
        }
    }

    fn wake(&mut self, io: &mut Io) {
        self.drive_square_wave(io);
    }

    fn outlasts_power(&self) -> bool {
        true
    }

    fn draw_body(&self, art: &mut Art) {
        fittings::board(art, Area::new(0.0, 0.0, SIZE.0, SIZE.1), Color::rgb(0x5b3a94));
        for (name, (x, y)) in PINS {
            fittings::hole(art, (x, y), 2.0);
            art.text(name, (x + 5.5, y), 6.5, Anchor::Start, SILK);
        }
        fittings::hole(art, (9.5, 73.0), 3.5);
        art.text("DS1307", (48.0, 8.0), 7.5, Anchor::Middle, SILK);
        fittings::chip(art, Area::new(35.0, 21.0, 18.0, 13.0));
        art.rectangle(Area::new(35.0, 44.0, 18.0, 6.5), 3.0, Color::rgb(0xd4d7dc));
        let cell = (75.5, 33.0);
        art.disc(cell, 19.0, Color::PLASTIC);
        art.disc(cell, 17.0, Color::rgb(0xd4d7dc));
        art.ring(cell, 14.5, 0.7, Color::rgb(0x8e949c));
        art.text("+", (cell.0, cell.1 - 5.5), 10.0, Anchor::Middle, Color::rgb(0x5d626a));
        art.text("3 V", (cell.0, cell.1 + 4.5), 8.0, Anchor::Middle, Color::rgb(0x5d626a));
        art.rectangle(READOUT, 3.0, Color::PLASTIC);
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        let (x, y) = READOUT.centre();
        for (line, y) in self.chip.calendar(now).to_string().lines().zip([y - 4.8, y + 4.8]) {
            art.text(line, (x, y), 9.0, Anchor::Middle, Color::CAPTION);
        }
    }
}
