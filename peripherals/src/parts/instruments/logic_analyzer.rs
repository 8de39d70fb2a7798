//! Wokwi's logic analyzer: eight inputs `D0` to `D7`, whose changes go to the circuit's trace.

use crate::art::{Anchor, Area, Art, Color, PITCH, Point};
use crate::part::{Accepts, Attribute, Blueprint, Built, Io, Kind, Part, Role, Settings};

const PINS: [&str; 8] = ["D0", "D1", "D2", "D3", "D4", "D5", "D6", "D7"];
const SIZE: Point = (150.0, 105.6);

pub(super) static KIND: Kind = Kind {
    name: "wokwi-logic-analyzer",
    about: "a logic analyzer with eight channels",
    manual: "`breadbox run --vcd` and `breadbox wokwi --vcd-file` write what it records. A sample is one instant at \
        which any channel changes.",
    attributes: &[
        Attribute::new("bufferSize", Accepts::Count(1, u32::MAX), "1000000", "it stops after this many samples"),
        Attribute::new("channelNames", Accepts::Text, "", "with commas between, in place of D0 to D7"),
        Attribute::new(
            "triggerMode",
            Accepts::Choice(&["off", "edge", "level"]),
            "off",
            "it records always, from the first trigger on, or only while the trigger holds",
        ),
        Attribute::new("triggerLevel", Accepts::Choice(&["high", "low"]), "high", "that triggers"),
        Attribute::new("triggerPin", Accepts::Choice(&PINS), "D7", "that triggers"),
    ],
    controls: &[],
    build,
};

fn pin_spot(row: usize) -> Point {
    (0.0, PITCH * (row as f32 + 1.5))
}

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    blueprint.size = SIZE;
    let mut names = settings.text("channelNames").split(',').map(str::trim);
    for (row, pin) in PINS.into_iter().enumerate() {
        let terminal = blueprint.pin(pin, pin_spot(row), Role::Input);
        blueprint.channels.push((terminal, names.next().filter(|name| !name.is_empty()).unwrap_or(pin).to_owned()));
    }
    blueprint.pin("GND", pin_spot(PINS.len()), Role::Passive);
    let pin = PINS.iter().position(|pin| settings.is("triggerPin", pin)).unwrap_or(7);
    Ok(Box::new(Analyzer {
        trigger: (!settings.is("triggerMode", "off")).then_some((pin, settings.is("triggerLevel", "high"))),
        is_gated: settings.is("triggerMode", "level"),
        recording: false,
        levels: 0,
        samples: 0,
        capacity: settings.count("bufferSize") as u64,
    }))
}

#[derive(Clone, Debug, PartialEq)]
struct Analyzer {
    /// A terminal, and the level of it that triggers.
    trigger: Option<(usize, bool)>,
    is_gated: bool,
    recording: bool,
    levels: u8,
    samples: u64,
    capacity: u64,
}

impl Analyzer {
    /// An `edge` trigger wants a change to its level. A `level` one is content with finding it there.
    fn sample(&mut self, io: &mut Io, is_first: bool) {
        let levels = (0..PINS.len()).fold(0, |levels, pin| levels | u8::from(io.high(pin)) << pin);
        let changed = std::mem::replace(&mut self.levels, levels) ^ levels;
        let records = match self.trigger {
            Some((pin, high)) if self.is_gated => io.high(pin) == high,
            Some((pin, high)) => self.recording || (io.high(pin) == high && !is_first && changed >> pin & 1 != 0),
            None => true,
        };
        // The change that closes the gate is the last one recorded.
        let channels = match std::mem::replace(&mut self.recording, records) {
            true if !is_first => changed,
            _ if records => 0xff,
            _ => 0,
        };
        if channels != 0 && self.samples < self.capacity {
            self.samples += 1;
            (0..PINS.len()).filter(|pin| channels >> pin & 1 != 0).for_each(|pin| io.trace(pin));
        }
    }
}

impl Part for Analyzer {
    fn start(&mut self, io: &mut Io) {
        self.sample(io, true);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        self.sample(io, false);
    }

    fn outlasts_power(&self) -> bool {
        true
    }

    fn draw_body(&self, art: &mut Art) {
        art.rectangle(Area::new(8.0, 0.0, SIZE.0 - 8.0, SIZE.1), 6.0, Color::rgb(0x15324a));
        for (row, name) in PINS.into_iter().chain(["GND"]).enumerate() {
            let (x, y) = pin_spot(row);
            art.line(&[(x, y), (x + 9.0, y)], 2.2, Color::METAL);
            art.text(name, (22.0, y), 7.0, Anchor::Start, Color::CAPTION);
        }
        art.text("Logic analyzer", (95.0, 38.0), 12.0, Anchor::Middle, Color::WHITE);
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        for pin in (0..PINS.len()).filter(|pin| self.levels >> pin & 1 != 0) {
            art.disc((15.0, pin_spot(pin).1), 2.5, Color::rgb(0x57e389));
        }
        let state = if self.samples == self.capacity { "full".into() } else { format!("{} samples", self.samples) };
        art.text(&state, (95.0, 60.0), 10.0, Anchor::Middle, Color::CAPTION);
    }
}
