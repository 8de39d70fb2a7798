//! A seven-segment display of one to four digits, with no driver.
//!
//! Each of `A` to `G` and `DP` joins that LED of every digit, and the other ends of a digit's LEDs meet at `COM`, or
//! at `DIG1` to `DIG4` from the left. With four digits the colon lies between `COM` and `CLN`. The pins are numbered
//! as on the datasheets of the 5611BH, CL5621C, SP420281N and KW4-56NALB. No current flows, as in any [`Crossbar`].

use crate::art::{Area, Art, Color, MM, PITCH, Point};
use crate::base::{Digit, SUPPLY_MICROVOLTS, Signal, View};
use crate::kit::OnTime;
use crate::part::{Accepts, Attribute, Blueprint, Built, Io, Kind, Part, Role, Settings};
use crate::parts::lights::crossbar::{self, Common, Crossbar};
use crate::parts::lights::led::at_full_brightness;
use crate::parts::lights::numerals::{FACE, Mark, Numerals};

/// A digit's LEDs, in the order of the crossbar's columns.
const SEGMENTS: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "DP"];
const POINT: usize = 7;
/// The colon's terminals follow the crossbar's, of which four digits have twelve.
const COLON_COM: usize = 12;
const COLON_CLN: usize = 13;

/// For each number of digits, the pins anticlockwise from the bottom left. One of the three-digit part's is missing.
const PINOUTS: [&[&str]; 4] = [
    &["E", "D", "COM.1", "C", "DP", "B", "A", "COM.2", "F", "G"],
    &["C", "DP", "E", "D", "G", "F", "DIG2", "DIG1", "B", "A"],
    &["E", "D", "DP", "C", "G", "", "B", "DIG3", "DIG2", "F", "A", "DIG1"],
    &["E", "D", "DP", "C", "G", "DIG4", "COM", "CLN", "B", "DIG3", "DIG2", "F", "A", "DIG1"],
];

const CELL: f32 = 12.55 * MM;
const NUMERALS: Numerals = Numerals { first: (CELL / 2.0, 10.0 * MM), pitch: CELL };

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-7segment",
    about: "a seven-segment display of bare LEDs, for firmware to scan",
    manual: "With two digits or more, `DIG1` and up, from the left, take the place of `COM`. With four, the colon lies \
        between `COM` and `CLN`; until something drives `COM`, it counts as wired to its supply. The text view is \
        one line, such as `12:34` or ` -4.2`, with a pattern that is no character written as in `[ADG]`. A \
        segment is lit in it if, over the last `window`, its on-time is at least a quarter of the brightest \
        one's and at least 0.3%, so a new number takes that long to replace the old. The LEDs draw no current.",
    attributes: &[
        crossbar::common("the end of its LEDs that a digit's own pin joins"),
        Attribute::new("digits", Accepts::Count(1, 4), "1", "how many there are"),
        Attribute::new("colon", Accepts::Flag, "0", "adds a clock's colon"),
        Attribute::new("color", Accepts::Color, "red", "of the LEDs"),
        crossbar::WINDOW,
    ],
    controls: &[],
    build,
};

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    let digits = settings.count("digits");
    let display = SevenSegmentDisplay {
        leds: Crossbar::new(digits, SEGMENTS.len(), settings),
        colon: settings.flag("colon").then(|| crossbar::meter(settings)),
        colon_com_is_wired: false,
        color: at_full_brightness(settings.color("color").unwrap_or(Color::WHITE)),
    };
    blueprint.size = (CELL * digits as f32, 22.0 * MM);
    let mut names: Vec<&str> =
        if digits == 1 { vec!["COM.1"] } else { ["DIG1", "DIG2", "DIG3", "DIG4"][..digits].into() };
    names.extend(SEGMENTS.into_iter().chain(["COM", "CLN"]));
    let spot = |name: &str| display.pins().find(|&(own, _)| own == name).map(|(_, at)| at);
    for (name, at) in names.into_iter().filter_map(|name| Some((name, spot(name)?))) {
        blueprint.pin(name, at, Role::Input);
    }
    if let Some((lower, upper)) = spot("COM.1").zip(spot("COM.2")) {
        blueprint.twin("COM.2", upper, 0);
        blueprint.twin("COM", lower, 0);
    }
    blueprint.bare_leds.extend((0..SEGMENTS.len()).map(|segment| [0, digits + segment]));
    Ok(Box::new(display))
}

#[derive(Clone, Debug, PartialEq)]
struct SevenSegmentDisplay {
    /// A row is a digit.
    leds: Crossbar,
    colon: Option<OnTime>,
    colon_com_is_wired: bool,
    color: Color,
}

impl SevenSegmentDisplay {
    fn digits(&self) -> usize {
        self.leds.rows
    }

    fn pins(&self) -> impl Iterator<Item = (&'static str, Point)> {
        let (pinout, middle) = (PINOUTS[self.digits() - 1], CELL * self.digits() as f32 / 2.0);
        let side = pinout.len() / 2;
        let x = move |column: usize| middle + PITCH * (column as f32 - (side - 1) as f32 / 2.0);
        let at = move |pin: usize| if pin < side { (x(pin), 19.0 * MM) } else { (x(2 * side - 1 - pin), MM) };
        pinout.iter().enumerate().filter(|(_, name)| !name.is_empty()).map(move |(pin, &name)| (name, at(pin)))
    }

    /// The digit that the colon follows.
    fn colon_place(&self) -> usize {
        (self.digits() - 1) / 2
    }

    /// The crossbar's LEDs, in its order.
    fn marks(&self) -> impl Iterator<Item = Mark> {
        let of = |digit| (0..POINT).map(move |segment| Mark::Segment(digit, segment)).chain([Mark::Point(digit)]);
        (0..self.digits()).flat_map(of)
    }
}

impl Part for SevenSegmentDisplay {
    fn inputs_changed(&mut self, io: &mut Io) {
        self.leds.update(io);
        if let (4, Some(colon)) = (self.digits(), &mut self.colon) {
            self.colon_com_is_wired |= io.signal(COLON_COM).microvolts.is_some();
            let high = self.leds.common == Common::Anode;
            let supply = Signal { microvolts: Some(if high { SUPPLY_MICROVOLTS } else { 0 }), high };
            let shared = if self.colon_com_is_wired { io.signal(COLON_COM) } else { supply };
            colon.set(self.leds.common.lights(shared, io.signal(COLON_CLN)), io.now);
        }
    }

    fn view(&self, now: u64) -> Option<View> {
        let duties = self.leds.duties(now);
        // The colon is seldom scanned, so it would outshine the digits if it had a say in the threshold.
        let threshold = crossbar::threshold(&duties);
        let colon = self.colon.as_ref().is_some_and(|colon| colon.duty(now) >= threshold);
        let digit = |(place, duties): (usize, &[f32])| Digit {
            segments: (0..POINT).map(|segment| u8::from(duties[segment] >= threshold) << segment).sum(),
            point: duties[POINT] >= threshold,
            colon: colon && place == self.colon_place(),
        };
        Some(View::Digits(duties.chunks(SEGMENTS.len()).enumerate().map(digit).collect()))
    }

    fn draw_body(&self, art: &mut Art) {
        let width = CELL * self.digits() as f32;
        art.rectangle(Area::new(0.0, 0.0, width, 20.5 * MM), 2.0, Color::rgb(0x4a4d55));
        art.rectangle(Area::new(0.8, 0.8, width - 1.6, 20.5 * MM - 1.6), 1.4, FACE);
        let colon = self.colon.as_ref().map(|_| Mark::Colon(self.colon_place()));
        self.marks().chain(colon).for_each(|mark| NUMERALS.draw_unlit(art, mark));
        self.pins().for_each(|(_, at)| art.disc(at, 1.9, Color::METAL));
    }

    fn draw_state(&self, art: &mut Art, now: u64) {
        // Several digits may be scanned a segment at a time.
        let turns = if self.digits() == 1 { 1 } else { SEGMENTS.len() };
        let colon = self.colon.as_ref().map(|colon| (Mark::Colon(self.colon_place()), colon.duty(now)));
        for (mark, duty) in self.marks().zip(self.leds.duties(now)).chain(colon) {
            NUMERALS.draw_lit(art, mark, self.color, crossbar::brightness(duty, turns));
        }
    }
}
