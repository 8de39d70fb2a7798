//! The Arduino boards, each a table of its headers over a chip.

mod leonardo;
mod look;
mod mega;
mod micro;
mod nano;
mod uno;

use breadbox_avr::{Chip, Fuses, Pin, SerialPort};
use breadbox_peripherals::art::{Art, Point};
use breadbox_peripherals::{
    Accepts, Attribute, Blueprint, Entry, Io, OnTime, Part, Role, SUPPLY_MICROVOLTS, Timebase, View,
};
use look::Look;

use crate::diagnostic::{Diagnostic, Result, Severity, suggest};

static BOARDS: &[&Board] = &[&uno::UNO, &nano::NANO, &mega::MEGA, &leonardo::LEONARDO, &micro::MICRO, &leonardo::YUN];

pub(crate) const ATTRIBUTES: &[Attribute] =
    &[Attribute::new("frequency", Accepts::Number(1e4, 1e8), "16m", "of the oscillator, in Hz; `8m` is 8 MHz")];

/// The short names of the boards, as `--board` takes them.
pub fn board_names() -> impl Iterator<Item = &'static str> {
    BOARDS.iter().map(|board| board.name)
}

/// The `type` in diagrams of the board with this short name.
pub fn board_type(name: &str) -> Result<&'static str> {
    Ok(Board::named(name)?.type_name)
}

/// What a header pin leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Link {
    Chip(Pin),
    Rail(u32),
}

const GROUND: Link = Link::Rail(0);
const SUPPLY: Link = Link::Rail(SUPPLY_MICROVOLTS);
const LOW_SUPPLY: Link = Link::Rail(3_300_000);
const RESET: Link = Link::Chip(Pin::RESET);
const AREF: Link = Link::Chip(Pin::AREF);

const fn io(pin: &str) -> Link {
    Link::Chip(Pin::named(pin))
}

/// A straight row of pins.
#[derive(Debug)]
struct Header {
    first: Point,
    step: Point,
    /// Each pin's name in diagrams. A suffix such as `.2` tells twins apart, and is not printed on the board.
    pins: &'static [(&'static str, Link)],
}

impl Header {
    fn spots(&self) -> impl Iterator<Item = (&'static str, Link, Point)> {
        let at = |index: usize| (self.first.0 + self.step.0 * index as f32, self.first.1 + self.step.1 * index as f32);
        self.pins.iter().enumerate().map(move |(index, &(name, link))| (name, link, at(index)))
    }
}

#[derive(Debug)]
pub(crate) struct Board {
    pub name: &'static str,
    /// Its `type` in a diagram.
    pub type_name: &'static str,
    about: &'static str,
    /// Its name for the Arduino tools.
    pub fqbn: &'static str,
    pub chip: &'static Chip,
    /// As the Arduino IDE burns them with the bootloader.
    pub fuses: Fuses,
    /// The port behind the USB socket.
    pub serial: SerialPort,
    /// The pin of the LED marked L.
    led: Pin,
    headers: &'static [Header],
    look: Look,
}

/// Each board is one static table, and is known by its name.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Board {
    pub const DEFAULT: &Board = &uno::UNO;

    pub fn named(name: &str) -> Result<&'static Board> {
        BOARDS.iter().copied().find(|board| board.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Diagnostic::new(Severity::BadInput, format!("there is no board `{name}`")).help(suggest(
                name,
                "boards",
                board_names(),
            ))
        })
    }

    pub fn of_type(type_name: &str) -> Option<&'static Board> {
        BOARDS.iter().copied().find(|board| board.type_name == type_name)
    }

    /// The first board whose chip `-mmcu` calls `device`.
    pub fn with_device(device: &str) -> Option<&'static Board> {
        BOARDS.iter().copied().find(|board| board.chip.name.eq_ignore_ascii_case(device))
    }

    pub fn type_names() -> impl Iterator<Item = &'static str> {
        BOARDS.iter().map(|board| board.type_name)
    }

    /// The boards' pages of the manual.
    pub fn entries() -> impl Iterator<Item = Entry> {
        BOARDS.iter().map(|board| {
            let mut blueprint = Blueprint::default();
            board.build(Timebase { hz: 1 }, &mut blueprint);
            Entry {
                name: board.type_name,
                about: board.about,
                pins: vec![(String::new(), blueprint.describe_pins())],
                attributes: ATTRIBUTES,
                controls: &[],
                manual: "The text view is that of its LED `L`.",
            }
        })
    }

    /// The board as a part of the circuit. The terminal of each chip pin has the number of its [`Pin::index`].
    pub fn build(&'static self, timebase: Timebase, blueprint: &mut Blueprint) -> Box<dyn Part> {
        blueprint.size = self.look.size;
        for index in 0..Pin::COUNT {
            blueprint.terminal(Role::Host(index as u8));
        }
        let rails = [GROUND, SUPPLY, LOW_SUPPLY].map(|link| {
            let microvolts = if let Link::Rail(microvolts) = link { microvolts } else { 0 };
            (link, blueprint.terminal(Role::Rail(microvolts)))
        });
        let terminal = |link: Link| match link {
            Link::Chip(pin) => pin.index(),
            rail => rails.iter().find(|&&(own, _)| own == rail).map_or(0, |&(_, terminal)| terminal),
        };
        for (name, link, at) in self.headers.iter().flat_map(Header::spots) {
            blueprint.twin(name, at, terminal(link));
            if name == "GND.1" {
                blueprint.twin("GND", at, terminal(link));
            }
        }
        blueprint.resistor(terminal(RESET), terminal(SUPPLY), 10_000.0);
        let led_terminal = blueprint.terminal(Role::Input);
        blueprint.link(led_terminal, self.led.index());
        Box::new(BoardPart {
            board: self,
            led_terminal,
            led: OnTime::new(timebase),
            blink_time: timebase.micros(BLINK_MICROS),
            dark_from: [0; 2],
        })
    }
}

/// The LEDs marked TX and RX stay lit this long after a byte.
const BLINK_MICROS: u64 = 40_000;

#[derive(Clone, Copy)]
pub(crate) enum Traffic {
    FromBoard,
    ToBoard,
}

/// All that a board does apart from its chip is to light its LEDs.
#[derive(Clone, PartialEq)]
pub(crate) struct BoardPart {
    board: &'static Board,
    led_terminal: usize,
    led: OnTime,
    blink_time: u64,
    /// When TX and RX go out.
    dark_from: [u64; 2],
}

impl BoardPart {
    pub fn blink(&mut self, traffic: Traffic, now: u64) {
        self.dark_from[traffic as usize] = now + self.blink_time;
    }
}

impl std::fmt::Debug for BoardPart {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} {:?}", self.board.name, self.led)
    }
}

impl Part for BoardPart {
    fn inputs_changed(&mut self, io: &mut Io) {
        self.led.set(io.high(self.led_terminal), io.now);
    }

    fn view(&self, now: u64) -> Option<View> {
        Some(View::Lamp(self.led.lamp(now)))
    }

    fn draw_body(&self, art: &mut Art) {
        self.board.look.draw_body(self.board, art);
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        let [tx, rx] = self.dark_from.map(|dark_from| f32::from(u8::from(now < dark_from)));
        self.board.look.draw_leds([self.led.duty(now), tx, rx], art);
    }
}
