//! A membrane keypad, with four rows and three or four columns of keys.
//!
//! Pins: `R1` to `R4` for the rows, and `C1` to `C3` or `C4` for the columns.
//!
//! Each key is a switch between its row and its column, with no diode.
//!
//! Left out: bounce, and the resistance of the tracks.

use crate::art::{Anchor, Area, Art, Color, MM, PITCH};
use crate::part::{
    Accepts, Attribute, Blueprint, Built, Control, Gesture, Hotspot, Io, Kind, Part, PartEventKind, Role, Settings,
};

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-membrane-keypad",
    about: "a keypad of 4 × 4 or 4 × 3 keys",
    manual: "A key joins its row to its column, so firmware may drive either the rows or the columns to scan it. There \
        are no diodes: pressing three keys at the corners of a rectangle makes the fourth seem pressed. A scenario \
        names a key by its label, as in `press: keypad:5`, or by its control. In the window, click a key or type its \
        label. The attribute `keys` has four labels for each row even when there are three columns, as in Wokwi. The \
        keys do not bounce.",
    attributes: &[
        Attribute::new("columns", Accepts::Count(3, 4), "4", "the number of columns of keys"),
        Attribute::new(
            "keys",
            Accepts::Text,
            "",
            "a list of the 16 keys' labels; by default the rows are 123A, 456B, 789C and *0#D",
        ),
    ],
    controls: &CONTROLS,
    build,
};

const ROWS: usize = 4;
const MAX_COLUMNS: usize = 4;
const MAX_KEYS: usize = ROWS * MAX_COLUMNS;

/// The label of each key, row by row, if the attribute `keys` is not set.
const DEFAULT_LABELS: [&str; MAX_KEYS] =
    ["1", "2", "3", "A", "4", "5", "6", "B", "7", "8", "9", "C", "*", "0", "#", "D"];
/// The name of each key's control, row by row.
const CONTROL_NAMES: [&str; MAX_KEYS] = [
    "r1c1", "r1c2", "r1c3", "r1c4", "r2c1", "r2c2", "r2c3", "r2c4", "r3c1", "r3c2", "r3c3", "r3c4", "r4c1", "r4c2",
    "r4c3", "r4c4",
];
const CONTROLS: [Control; MAX_KEYS] = {
    let mut controls = [Control::new("", (0.0, 1.0), "1 holds down the key in that row and column"); MAX_KEYS];
    let mut key = 0;
    while key < MAX_KEYS {
        controls[key].name = CONTROL_NAMES[key];
        key += 1;
    }
    controls
};

/// The pins in the order of their terminals: the rows, and then the columns.
const PINS: [&str; ROWS + MAX_COLUMNS] = ["R1", "R2", "R3", "R4", "C1", "C2", "C3", "C4"];
const PIN_Y: f32 = 338.0;
/// The height of the pad, without its ribbon cable.
const PAD_HEIGHT: f32 = 76.0 * MM;

/// The measurements that depend on the number of columns.
#[derive(Clone, Copy, Debug, PartialEq)]
struct KeypadSize {
    width: f32,
    /// The distance of each pin from the left edge.
    pin_xs: &'static [f32],
}

const THREE_COLUMNS: KeypadSize =
    KeypadSize { width: 55.336 * MM, pin_xs: &[76.5, 86.0, 95.75, 105.25, 115.0, 124.5, 134.0] };
const FOUR_COLUMNS: KeypadSize =
    KeypadSize { width: 70.336 * MM, pin_xs: &[100.0, 110.0, 119.5, 129.0, 138.5, 148.0, 157.75, 167.5] };

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    let columns = settings.count("columns");
    let size = if columns == 3 { THREE_COLUMNS } else { FOUR_COLUMNS };
    blueprint.size = (size.width, 91.0 * MM);
    for (&name, &x) in PINS.iter().zip(size.pin_xs) {
        blueprint.pin(name, (x, PIN_Y), Role::Passive);
    }
    let labels: Vec<&str> = match settings.text("keys") {
        "" => DEFAULT_LABELS.into(),
        given => given.split('\n').collect(),
    };

    let mut keys = Vec::new();
    for row in 0..ROWS {
        for column in 0..columns {
            let index = row * MAX_COLUMNS + column;
            let control = CONTROL_NAMES[index];
            let label = labels.get(index).copied().unwrap_or_default();
            let area = key_area(row, column);
            let switch = blueprint.switch(row, ROWS + column);
            blueprint.hotspots.push(Hotspot::new(area, control, Gesture::Hold(1.0)).with_key(label).with_label(label));
            keys.push(Key { control, switch, area, label: label.to_owned(), down: false });
        }
    }
    Ok(Box::new(Keypad { size, keys }))
}

fn key_area(row: usize, column: usize) -> Area {
    let left = (7.0 + 15.0 * column as f32) * MM;
    let top = (10.7 + 14.3 * row as f32) * MM;
    Area::new(left, top, 11.2 * MM, 11.0 * MM)
}

#[derive(Clone, Debug, PartialEq)]
struct Key {
    /// The name of the control that presses the key.
    control: &'static str,
    /// The number of the key's switch in the blueprint.
    switch: usize,
    area: Area,
    label: String,
    down: bool,
}

impl Key {
    /// Draws the key as it looks when it is down, or when it is up.
    fn draw(&self, art: &mut Art, down: bool) {
        let is_digit = self.label.parse::<u8>().is_ok();
        let color = Color::rgb(if is_digit { 0x3b7fd0 } else { 0xd0473e });
        let face_color = if down { color.toward(Color::BLACK, 0.5) } else { color };
        let rim_color = Color::rgb(if down { 0xffd75e } else { 0xe6e9ee });
        let centre = self.area.centre();
        art.rectangle(self.area, 6.0, rim_color);
        art.rectangle(Area::around(centre, self.area.width - 4.0, self.area.height - 4.0), 4.5, face_color);

        let letters = self.label.chars().count().max(1);
        let font_size = (46.0 / letters as f32).clamp(6.0, 23.0);
        art.text(&self.label, centre, font_size, Anchor::Middle, Color::WHITE);
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Keypad {
    size: KeypadSize,
    keys: Vec<Key>,
}

impl Part for Keypad {
    fn set_control(&mut self, control: &str, value: f64, io: &mut Io) {
        let Some(key) = self.keys.iter_mut().find(|key| key.control == control) else {
            io.warn(PartEventKind::Other("column"), || format!("has three columns, so `{control}` presses nothing"));
            return;
        };
        key.down = value != 0.0;
        io.set_switch(key.switch, key.down);
    }

    fn draw_body(&self, art: &mut Art) {
        let KeypadSize { width, pin_xs } = self.size;
        let middle = width / 2.0;
        let ribbon_width = PITCH * pin_xs.len() as f32 + 2.0;
        art.rectangle(Area::around((middle, PAD_HEIGHT + 15.0), ribbon_width, 36.0), 0.0, Color::rgb(0xb9c2c4));
        art.rectangle(Area::around((middle, 330.5), ribbon_width + 2.0, 26.0), 2.0, Color::rgb(0x16171a));
        for (name, &x) in PINS.iter().zip(pin_xs) {
            art.line(&[(x, PAD_HEIGHT), (x, 316.0)], 2.6, Color::rgb(0x5f696d));
            art.text(name, (x, 332.0), 7.0, Anchor::VerticalStart, Color::CAPTION);
            art.rectangle(Area::around((x, PIN_Y), 5.0, 5.0), 0.5, Color::METAL);
        }
        let pad = Area::new(0.0, 0.0, width, PAD_HEIGHT);
        for (inset, color) in [(0.0, 0x41454d), (11.0, 0xc9cdd3), (13.0, 0x1b1c20)] {
            let area = Area::around(pad.centre(), pad.width - 2.0 * inset, pad.height - 2.0 * inset);
            art.rectangle(area, 18.0 - inset / 2.0, Color::rgb(color));
        }
        for key in &self.keys {
            key.draw(art, false);
        }
    }

    fn draw_state(&self, art: &mut Art, _now: u64) {
        for key in &self.keys {
            if key.down {
                key.draw(art, true);
            }
        }
    }
}
