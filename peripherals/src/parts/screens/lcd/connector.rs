//! The two ways in to the controller: its own pins, or a PCF8574 port expander.

use super::bus::{LcdBus, Lines};
use crate::art::Point;
use crate::base::{Drive, Timebase};
use crate::kit::OnTime;
use crate::kit::i2c::{I2cEvent, I2cTarget};
use crate::part::{Blueprint, Io, Role};

pub(super) const HEADER: [&str; 16] =
    ["VSS", "VDD", "V0", "RS", "RW", "E", "D0", "D1", "D2", "D3", "D4", "D5", "D6", "D7", "A", "K"];
const V0: usize = 2;
const RS: usize = 3;
const RW: usize = 4;
const E: usize = 5;
const D0: usize = 6;
const D7: usize = 13;
const ANODE: usize = 14;
const CATHODE: usize = 15;
const BACKLIGHT_MICROVOLTS: u32 = 1_600_000;

pub(super) const BACKPACK: [&str; 4] = ["GND", "VCC", "SDA", "SCL"];
const PORT_RS: u8 = 0x01;
const PORT_RW: u8 = 0x02;
const PORT_E: u8 = 0x04;
const PORT_BACKLIGHT: u8 = 0x08;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Connector {
    Header { backlight: OnTime },
    Backpack { target: I2cTarget, port: u8 },
}

impl Connector {
    pub fn header(blueprint: &mut Blueprint, timebase: Timebase, spots: [Point; 16]) -> Self {
        for (terminal, (name, at)) in HEADER.into_iter().zip(spots).enumerate() {
            let role = match terminal {
                ..V0 => Role::Supply,
                V0 => Role::Passive,
                D0..=D7 => Role::InputOutput,
                _ => Role::Input,
            };
            blueprint.pin(name, at, role);
        }
        Self::Header { backlight: OnTime::new(timebase) }
    }

    /// The expander's outputs are all high at power-on.
    pub fn backpack(blueprint: &mut Blueprint, address: u8, spots: [Point; 4]) -> Self {
        let [ground, supply, data, clock] = std::array::from_fn(|index| (BACKPACK[index], spots[index]));
        for (name, at) in [ground, supply] {
            blueprint.pin(name, at, Role::Supply);
        }
        Self::Backpack { target: I2cTarget::new(blueprint, address, [data, clock]), port: 0xff }
    }

    pub fn start(&mut self, bus: &mut LcdBus, io: &mut Io) {
        match self {
            Self::Header { .. } => self.update(bus, io),
            Self::Backpack { target, port } => {
                target.start(io);
                bus.set(port_lines(*port), io);
            }
        }
    }

    pub fn update(&mut self, bus: &mut LcdBus, io: &mut Io) {
        match self {
            Self::Header { backlight } => {
                let anode = io.supply(ANODE);
                backlight.set(anode >= io.signal(CATHODE).microvolts.unwrap_or(0) + BACKLIGHT_MICROVOLTS, io.now);
                bus.set(header_lines(io), io);
                drive_header(bus, io);
            }
            Self::Backpack { target, port } => match target.update(io) {
                Some(I2cEvent::Written(byte)) => {
                    *port = byte;
                    bus.set(port_lines(byte), io);
                }
                // A high output is only a weak pull-up, which the controller or the backlight's transistor overcomes.
                Some(I2cEvent::ReadRequested) => {
                    bus.set(port_lines(*port), io);
                    target.reply(*port & (bus.output().unwrap_or(0xff) | 0x0f) & !PORT_BACKLIGHT, io);
                }
                _ => {}
            },
        }
    }

    /// The backlight's share of on-time.
    pub fn backlight(&self, now: u64) -> f32 {
        match self {
            Self::Header { backlight } => backlight.duty(now),
            Self::Backpack { port, .. } => f32::from(u8::from(port & PORT_BACKLIGHT != 0)),
        }
    }
}

/// The data pins have pull-ups, so one that floats is high.
fn header_lines(io: &Io) -> Lines {
    let levels = (D0..=D7).rev().map(|pin| !io.signal(pin).is_driven_low());
    let data = levels.fold(0, |byte, high| byte << 1 | u8::from(high));
    Lines { is_data: io.high(RS), reads: io.high(RW), enabled: io.high(E), data }
}

fn drive_header(bus: &LcdBus, io: &mut Io) {
    for bit in 0..8 {
        let output = bus.output().filter(|_| bit >= 4 || bus.controller.eight_bits);
        io.drive(D0 + bit, output.map_or(Drive::FLOATING, |byte| Drive::output(byte >> bit & 1 != 0)));
    }
    if let Some(time) = bus.output_changes_at(io.now) {
        io.wake_at(time);
    }
}

/// A backpack leaves `D0` to `D3` to their pull-ups.
fn port_lines(port: u8) -> Lines {
    Lines { is_data: port & PORT_RS != 0, reads: port & PORT_RW != 0, enabled: port & PORT_E != 0, data: port | 0x0f }
}
