//! A clock display of four digits and a colon, behind a TM1637, with pins `CLK`, `DIO`, `VCC` and `GND`.
//!
//! The module pulls both lines up. Grids 1 to 4 are the digits from the left, and bit 7 of the second is the colon.
//! The [`bus`] and the [`chip`] follow Titan Micro's datasheet.
//!
//! The scan, the bus's timing limits and the keys are not modelled: the LEDs are read from the registers.

mod bus;
mod chip;

use bus::TwoWireBus;
use chip::Tm1637;

use crate::art::{Anchor, Area, Art, Color, MM, PITCH, Point, perceived};
use crate::base::{Digit, Drive, Grid, SUPPLY_MICROVOLTS, View};
use crate::part::{Accepts, Attribute, Io, Kind, Part, Role};
use crate::parts::lights::led::at_full_brightness;
use crate::parts::lights::numerals::{FACE, Mark, Numerals};
use crate::wokwi_screenshot;

/// From the top.
const PINS: [(&str, Role); 4] =
    [("CLK", Role::InputOutput), ("DIO", Role::InputOutput), ("VCC", Role::Supply), ("GND", Role::Supply)];
const CLK: usize = 0;
const DIO: usize = 1;

const PULL_UP: Drive = Drive { microvolts: SUPPLY_MICROVOLTS, ohms: 10_000 };
/// `DIO` sinks 4 mA at 0.4 V, so an output that is left high through the acknowledge wins, and comes to no harm.
const ACKNOWLEDGE: Drive = Drive { microvolts: 0, ohms: 100 };

const DIGITS: usize = 4;
/// The digit that the colon follows.
const COLON: usize = 1;

const SIZE: (f32, f32) = (46.4 * MM, 23.1 * MM);
const NUMERALS: Numerals = Numerals { first: (6.95 * MM, 11.55 * MM), pitch: 7.5 * MM };

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-tm1637-7segment",
    about: "a clock display of four digits, with a TM1637",
    manual: "It acknowledges each byte, and has both ways of addressing, the display switch and eight levels of \
        brightness. The module pulls `CLK` and `DIO` up with 10 kΩ. Addresses 0 to 3 are the digits from the left. \
        Bit 7 of address 1 is the colon; as on a real clock module, the other digits' bit 7 lights nothing. A key \
        scan reads 0xff, for no key. The text view is one line, such as `12:34`, whatever the brightness, and is \
        blank while the display is off, as it is at power-on. Any clock speed works.",
    attributes: &[Attribute::new("color", Accepts::Color, "red", "of the LEDs")],
    controls: &[],
    build: |settings, blueprint| {
        blueprint.size = SIZE;
        for (row, (name, role)) in PINS.into_iter().enumerate() {
            blueprint.pin(name, spot(row), role);
        }
        let color = at_full_brightness(settings.color("color").unwrap_or(Color::WHITE));
        Ok(Box::new(ClockDisplay { bus: TwoWireBus::default(), chip: Tm1637::default(), color }))
    },
};

fn spot(row: usize) -> Point {
    (SIZE.0, 7.63 * MM + PITCH * row as f32)
}

#[derive(Clone, Debug, PartialEq)]
struct ClockDisplay {
    bus: TwoWireBus,
    chip: Tm1637,
    color: Color,
}

impl ClockDisplay {
    fn digits(&self) -> [Digit; DIGITS] {
        std::array::from_fn(|place| {
            let bits = self.chip.segments(place);
            Digit { segments: bits & 0x7f, point: false, colon: place == COLON && bits & 0x80 != 0 }
        })
    }

    /// Each LED, and whether it is lit.
    fn marks(&self) -> impl Iterator<Item = (Mark, bool)> {
        let digits = self.digits();
        let segment = move |place: usize, bit| (Mark::Segment(place, bit), digits[place].segments >> bit & 1 != 0);
        let segments = (0..DIGITS).flat_map(move |place| (0..7).map(move |bit| segment(place, bit)));
        segments.chain([(Mark::Colon(COLON), digits[COLON].colon)])
    }
}

impl Part for ClockDisplay {
    fn start(&mut self, io: &mut Io) {
        self.bus = TwoWireBus::new(io.high(CLK), io.high(DIO));
        io.drive(CLK, PULL_UP);
        io.drive(DIO, PULL_UP);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        if let Some(byte) = self.bus.update(io.high(CLK), io.high(DIO)) {
            self.chip.take(byte);
        }
        io.drive(DIO, if self.bus.is_acknowledging() { ACKNOWLEDGE } else { PULL_UP });
    }

    fn view(&self, _: u64) -> Option<View> {
        Some(View::Digits(self.digits().into()))
    }

    fn frame_buffer(&self, _: u64) -> Option<Grid<u32>> {
        Some(wokwi_screenshot::tm1637::picture(&self.digits(), COLON))
    }

    fn draw_body(&self, art: &mut Art) {
        art.rectangle(Area::new(0.3 * MM, 0.0, 41.2 * MM, SIZE.1), 4.0, Color::rgb(0x17457d));
        for hole in [2.4, 39.4].into_iter().flat_map(|x| [2.1, 21.0].map(|y| (x * MM, y * MM))) {
            art.disc(hole, 1.4 * MM, Color::METAL);
            art.disc(hole, 0.95 * MM, FACE);
        }
        art.rectangle(Area::new(2.6 * MM, 5.0 * MM, 31.0 * MM, 13.1 * MM), 1.5, FACE);
        self.marks().for_each(|(mark, _)| NUMERALS.draw_unlit(art, mark));
        art.text("TM1637", (18.1 * MM, 20.6 * MM), 8.0, Anchor::Middle, Color::WHITE);
        for (row, (name, _)) in PINS.into_iter().enumerate() {
            let (x, y) = spot(row);
            art.line(&[(40.0 * MM, y), (x, y)], 2.4, Color::METAL);
            art.rectangle(Area::around((40.0 * MM, y), 2.4 * MM, PITCH - 0.5), 1.0, Color::PLASTIC);
            art.text(name, (36.2 * MM, y), 6.0, Anchor::Middle, Color::WHITE);
        }
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        for (mark, _) in self.marks().filter(|&(_, lit)| lit) {
            NUMERALS.draw_lit(art, mark, self.color, perceived(self.chip.duty(), 4.0));
        }
    }
}
