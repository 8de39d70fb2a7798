//! A membrane keypad of four rows, `R1` to `R4`, and three or four columns, `C1` to `C4`.
//!
//! Each key is a switch between its row and its column, with no diode. Left out: bounce, and the tracks' resistance.

use crate::art::{Anchor, Area, Art, Color, MM};
use crate::part::{
    Accepts, Attribute, Blueprint, Built, Control, Gesture, Hotspot, Io, Kind, Part, PartEventKind, Role, Settings,
};

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-membrane-keypad",
    about: "a keypad of 4 × 4 or 4 × 3 keys",
    manual: "A key joins its row to its column, so it can be scanned either way. There are no diodes: three keys at \
        the corners of a rectangle make the fourth seem pressed. A scenario names a key by its legend, as in \
        `press: keypad:5`, or by its control. In the window, click a key or type its legend. `keys` has four \
        legends a row even when there are three columns, as in Wokwi. The keys do not bounce.",
    attributes: &[
        Attribute::new("columns", Accepts::Count(3, 4), "4", "of keys"),
        Attribute::new("keys", Accepts::Text, "", "a list of 16 legends; unset, the rows are 123A, 456B, 789C, *0#D"),
    ],
    controls: &CONTROLS,
    build,
};

const LEGENDS: [&str; 16] = ["1", "2", "3", "A", "4", "5", "6", "B", "7", "8", "9", "C", "*", "0", "#", "D"];
const NAMES: [&str; 16] = [
    "r1c1", "r1c2", "r1c3", "r1c4", "r2c1", "r2c2", "r2c3", "r2c4", "r3c1", "r3c2", "r3c3", "r3c4", "r4c1", "r4c2",
    "r4c3", "r4c4",
];
const CONTROLS: [Control; 16] = {
    let mut controls = [Control::new("", (0.0, 1.0), "1 holds down the key in that row and column"); 16];
    let mut place = 0;
    while place < 16 {
        controls[place].name = NAMES[place];
        place += 1;
    }
    controls
};

const PINS: [&str; 8] = ["R1", "R2", "R3", "R4", "C1", "C2", "C3", "C4"];
const PIN_Y: f32 = 338.0;
const PAD_HEIGHT: f32 = 76.0 * MM;

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    let columns = settings.count("columns");
    let (width, pin_xs): (f32, &[f32]) = match columns {
        3 => (55.336 * MM, &[76.5, 86.0, 95.75, 105.25, 115.0, 124.5, 134.0]),
        _ => (70.336 * MM, &[100.0, 110.0, 119.5, 129.0, 138.5, 148.0, 157.75, 167.5]),
    };
    blueprint.size = (width, 91.0 * MM);
    let pins: Vec<usize> =
        PINS.iter().zip(pin_xs).map(|(&name, &x)| blueprint.pin(name, (x, PIN_Y), Role::Passive)).collect();
    let legends: Vec<&str> = match settings.text("keys") {
        "" => LEGENDS.into(),
        given => given.split('\n').collect(),
    };
    let key = |place: usize| {
        let (row, column) = (place / 4, place % 4);
        let legend = legends.get(place).copied().unwrap_or_default().to_owned();
        let area = Area::new((7.0 + 15.0 * column as f32) * MM, (10.7 + 14.3 * row as f32) * MM, 11.2 * MM, 11.0 * MM);
        let hotspot = Hotspot::new(area, NAMES[place], Gesture::Hold(1.0));
        blueprint.hotspots.push(Hotspot { key: legend.clone(), label: legend.clone(), ..hotspot });
        Key { control: NAMES[place], switch: blueprint.switch(pins[row], pins[4 + column]), area, legend, down: false }
    };
    let keys = (0..16).filter(|place| place % 4 < columns).map(key).collect();
    Ok(Box::new(Keypad { width, pin_xs, keys }))
}

#[derive(Clone, Debug, PartialEq)]
struct Key {
    control: &'static str,
    switch: usize,
    area: Area,
    legend: String,
    down: bool,
}

impl Key {
    fn draw(&self, art: &mut Art) {
        let is_digit = self.legend.parse::<u8>().is_ok();
        let color = Color::rgb(if is_digit { 0x3b7fd0 } else { 0xd0473e });
        let (rim, face) = if self.down { (Color::rgb(0xffd75e), 0.5) } else { (Color::rgb(0xe6e9ee), 0.0) };
        let (centre, Area { width, height, .. }) = (self.area.centre(), self.area);
        art.rectangle(self.area, 6.0, rim);
        art.rectangle(Area::around(centre, width - 4.0, height - 4.0), 4.5, color.toward(Color::BLACK, face));
        let size = (46.0 / self.legend.chars().count().max(1) as f32).clamp(6.0, 23.0);
        art.text(&self.legend, centre, size, Anchor::Middle, Color::WHITE);
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Keypad {
    width: f32,
    pin_xs: &'static [f32],
    keys: Vec<Key>,
}

impl Part for Keypad {
    fn set_control(&mut self, control: &str, value: f64, io: &mut Io) {
        let Some(key) = self.keys.iter_mut().find(|key| key.control == control) else {
            return io
                .warn(PartEventKind::Other("column"), || format!("has three columns, so `{control}` presses nothing"));
        };
        key.down = value != 0.0;
        io.set_switch(key.switch, key.down);
    }

    fn draw_body(&self, art: &mut Art) {
        let (middle, tail) = (self.width / 2.0, 9.6 * self.pin_xs.len() as f32 + 2.0);
        art.rectangle(Area::around((middle, PAD_HEIGHT + 15.0), tail, 36.0), 0.0, Color::rgb(0xb9c2c4));
        art.rectangle(Area::around((middle, 330.5), tail + 2.0, 26.0), 2.0, Color::rgb(0x16171a));
        for (name, &x) in PINS.iter().zip(self.pin_xs) {
            art.line(&[(x, PAD_HEIGHT), (x, 316.0)], 2.6, Color::rgb(0x5f696d));
            art.text(name, (x, 332.0), 7.0, Anchor::Rising, Color::CAPTION);
            art.rectangle(Area::around((x, PIN_Y), 5.0, 5.0), 0.5, Color::METAL);
        }
        let pad = Area::new(0.0, 0.0, self.width, PAD_HEIGHT);
        for (inset, color) in [(0.0, 0x41454d), (11.0, 0xc9cdd3), (13.0, 0x1b1c20)] {
            let area = Area::around(pad.centre(), pad.width - 2.0 * inset, pad.height - 2.0 * inset);
            art.rectangle(area, 18.0 - inset / 2.0, Color::rgb(color));
        }
        self.keys.iter().for_each(|key| Key { down: false, ..key.clone() }.draw(art));
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        self.keys.iter().filter(|key| key.down).for_each(|key| key.draw(art));
    }
}
