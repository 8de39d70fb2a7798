//! The 74HC595: a shift register of eight bits, a storage register, and outputs that can be switched off.
//!
//! A rise of `SHCP` shifts `DS` in at stage 0, and `Q7S` shows stage 7. A rise of `STCP` stores the stages as they
//! were before it, and `Q0` to `Q7` show them while `OE` is low. A low on `MR` clears the stages and not the store
//! ("Functional description" in Nexperia's datasheet).
//!
//! Delays, set-up times and the supply voltage are not modelled.

use crate::art::{Anchor, Area, Art, Color, MM, PITCH, Point};
use crate::base::Drive;
use crate::part::{Io, Kind, Part, Role};

/// Each terminal's name, its pin number on the package, and its role. `Qn` is terminal `n`.
const PINS: [(&str, u8, Role); 16] = [
    ("Q0", 15, Role::Output),
    ("Q1", 1, Role::Output),
    ("Q2", 2, Role::Output),
    ("Q3", 3, Role::Output),
    ("Q4", 4, Role::Output),
    ("Q5", 5, Role::Output),
    ("Q6", 6, Role::Output),
    ("Q7", 7, Role::Output),
    ("Q7S", 9, Role::Output),
    ("DS", 14, Role::Input),
    ("SHCP", 11, Role::Input),
    ("STCP", 12, Role::Input),
    ("OE", 13, Role::Input),
    ("MR", 10, Role::Input),
    ("VCC", 16, Role::Supply),
    ("GND", 8, Role::Supply),
];
const Q7S: usize = 8;
const DS: usize = 9;
const SHCP: usize = 10;
const STCP: usize = 11;
const OE: usize = 12;
const MR: usize = 13;

const SIZE: (f32, f32) = (19.812 * MM, 8.35 * MM);

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-74hc595",
    about: "a shift register with eight outputs",
    manual: "A rise of `SHCP` shifts `DS` in towards `Q7`, and `Q7S` feeds the next chip's `DS`. A rise of `STCP` \
        copies the bits to the outputs; with the two clocks tied together, the outputs are one clock behind. A \
        high on `OE` lets `Q0` to `Q7` float, and may be PWM. A low on `MR` clears the shift register, and the \
        outputs only at the next `STCP`. It works with `OE` and `MR` unwired. Both registers are clear at \
        power-on, where a real chip's are undefined. It has no delays and no text view.",
    attributes: &[],
    controls: &[],
    build: |_, blueprint| {
        blueprint.size = SIZE;
        for (name, number, role) in PINS {
            blueprint.pin(name, spot(number), role);
        }
        Ok(Box::new(ShiftRegister::default()))
    },
};

/// Pins are numbered anticlockwise from the bottom left.
fn spot(number: u8) -> Point {
    let (column, y) = if number <= 8 { (number - 1, 1.2 + 3.0 * PITCH) } else { (16 - number, 1.2) };
    (1.1 * MM + PITCH * f32::from(column), y)
}

#[derive(Clone, Debug, Default, PartialEq)]
struct ShiftRegister {
    stages: u8,
    stored: u8,
    /// What the outputs show, unless they float.
    shown: Option<u8>,
    shift_clock: bool,
    store_clock: bool,
}

impl Part for ShiftRegister {
    fn start(&mut self, io: &mut Io) {
        (self.shift_clock, self.store_clock) = (io.high(SHCP), io.high(STCP));
        self.inputs_changed(io);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        let (shift_clock, store_clock, reset) = (io.high(SHCP), io.high(STCP), io.signal(MR));
        if store_clock && !self.store_clock {
            self.stored = self.stages;
        }
        if reset.is_driven_low() {
            self.stages = 0;
        } else if shift_clock && !self.shift_clock {
            self.stages = self.stages << 1 | u8::from(io.high(DS));
        }
        (self.shift_clock, self.store_clock) = (shift_clock, store_clock);

        io.drive(Q7S, Drive::output(self.stages & 0x80 != 0));
        let shown = (!io.high(OE)).then_some(self.stored);
        if std::mem::replace(&mut self.shown, shown) != shown {
            for bit in 0..8 {
                io.drive(bit, shown.map_or(Drive::FLOATING, |byte| Drive::output(byte >> bit & 1 != 0)));
            }
        }
    }

    fn draw_body(&self, art: &mut Art) {
        for (_, number, _) in PINS {
            let (x, _) = spot(number);
            art.rectangle(
                Area::new(x - 2.0, if number <= 8 { SIZE.1 - 6.0 } else { 0.0 }, 4.0, 6.0),
                1.0,
                Color::METAL,
            );
        }
        let (middle, body) = ((SIZE.0 / 2.0, SIZE.1 / 2.0), Color::rgb(0x141518));
        art.rectangle(Area::around(middle, SIZE.0, 6.35 * MM), 1.5, body);
        art.rectangle(Area::new(0.0, middle.1 - 3.0, 4.5, 6.0), 2.0, body.toward(Color::WHITE, 0.18));
        art.disc((spot(1).0 + 1.0, SIZE.1 - 8.0), 1.3, body.toward(Color::WHITE, 0.3));
        art.text("74HC595", middle, 10.0, Anchor::Middle, Color::CAPTION);
    }
}
