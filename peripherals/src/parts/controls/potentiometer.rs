//! Linear 10 kΩ potentiometers, one turned and one slid. `SIG` is the wiper of a track from `GND` to `VCC`.
//!
//! The knob turns through 270°. Left out: the current through the track, its tolerance, and the wiper's noise.

use super::divider::Divider;
use crate::art::{Anchor, Area, Art, Color, MM, Point};
use crate::part::{
    Accepts, Attribute, Blueprint, Built, Control, Gesture, Hotspot, Io, Kind, Part, Path, Role, Settings, Track,
};

/// With an ADC that gives ⌊1024 × share⌋, a share of `value` / 1023 reads `value`, from either end.
const FULL_SCALE: f64 = 1023.0;
const VALUE: Attribute =
    Attribute::new("value", Accepts::Number(0.0, FULL_SCALE), "0", "where it starts, as `analogRead` gives it");
const CONTROLS: &[Control] = &[Control::new("position", (0.0, 1.0), "from the `GND` end to the `VCC` end")];

pub(crate) static ROTARY: Kind = Kind {
    name: "wokwi-potentiometer",
    about: "a 10 kΩ potentiometer with a knob",
    manual: "`SIG` lies between the voltages at `GND` and `VCC`, which count as 0 V and 5 V while nothing drives \
        them. Across 5 V, a `position` of 0.5 reads 512 and 1 reads 1023. The wiper has the resistance of the two \
        halves of the track in parallel, so a pull-up or another load shifts the reading. Drag the knob round to \
        turn it. The ends draw no current: a resistor in series with one drops nothing, and the part cannot serve \
        as a two-wire variable resistor.",
    attributes: &[VALUE],
    controls: CONTROLS,
    build: |settings, blueprint| {
        blueprint.size = (SIDE, SIDE);
        let grip = Area::around(KNOB, 62.0, 62.0);
        build(Path::Dial(KNOB), grip, ROTARY_PINS.map(|(_, x)| (x, 68.5)), settings, blueprint)
    },
};

pub(crate) static SLIDE: Kind = Kind {
    name: "wokwi-slide-potentiometer",
    about: "a 10 kΩ potentiometer with a sliding handle",
    manual: "It works as `wokwi-potentiometer` does, with a `position` of 0 at the left. Drag the handle to move it.",
    attributes: &[VALUE, Attribute::new("travelLength", Accepts::Number(5.0, 500.0), "30", "of the handle, in mm")],
    controls: CONTROLS,
    build: |settings, blueprint| {
        let travel = settings.number("travelLength") as f32 * MM;
        blueprint.size = (travel + 25.0 * MM, 29.0 * MM);
        let (from, to) = ((12.5 * MM, SLOT), (12.5 * MM + travel, SLOT));
        let grip = Area::around((from.0 + travel / 2.0, SLOT), travel + 2.0 * HANDLE.0, HANDLE.1);
        build(Path::Line(from, to), grip, [(93.6 + travel, 43.0), (1.0, 63.0), (1.0, 43.0)], settings, blueprint)
    },
};

const SIDE: f32 = 20.0 * MM;
const KNOB: Point = (SIDE / 2.0, 30.5);
const ROTARY_PINS: [(&str, f32); 3] = [("G", 29.0), ("S", 39.0), ("V", 49.0)];
/// The height of the slot, and the size of the handle in it.
const SLOT: f32 = 14.5 * MM;
const HANDLE: (f32, f32) = (26.0, 62.0);
const POINTER: Color = Color::rgb(0xffa51f);

fn build(path: Path, grip: Area, pins: [Point; 3], settings: &Settings, blueprint: &mut Blueprint) -> Built {
    let ground = blueprint.sensed_supply("GND", pins[0]);
    let wiper = blueprint.pin("SIG", pins[1], Role::Output);
    let divider = Divider { ground, supply: blueprint.sensed_supply("VCC", pins[2]) };
    // Four places are enough to reach every reading of the ADC.
    blueprint.hotspots.push(Hotspot::new(grip, "position", Gesture::Drag(Track::new(path, 4))));
    Ok(Box::new(Potentiometer { path, divider, wiper, position: settings.number("value") / FULL_SCALE }))
}

#[derive(Clone, Debug, PartialEq)]
struct Potentiometer {
    path: Path,
    divider: Divider,
    wiper: usize,
    position: f64,
}

impl Part for Potentiometer {
    fn inputs_changed(&mut self, io: &mut Io) {
        io.drive(self.wiper, self.divider.wiper(self.position, io));
    }

    fn set_control(&mut self, _: &str, value: f64, io: &mut Io) {
        self.position = value;
        self.inputs_changed(io);
    }

    fn draw_body(&self, art: &mut Art) {
        match self.path {
            Path::Dial(_) => draw_dial(art),
            Path::Line(from, to) => draw_slot(art, from.0, to.0),
        }
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        let share = self.position as f32;
        match self.path {
            Path::Dial(_) => {
                (0..18).for_each(|flute| art.disc(on_dial(share + flute as f32 / 13.5, 20.0), 1.9, Color::PLASTIC));
                art.line(&[on_dial(share, 4.0), on_dial(share, 18.0)], 3.2, POINTER);
            }
            Path::Line(from, to) => {
                let x = from.0 + (to.0 - from.0) * share;
                art.rectangle(Area::around((x, SLOT), HANDLE.0, HANDLE.1), 4.0, Color::rgb(0x596069));
                art.rectangle(Area::around((x, SLOT), HANDLE.0 - 2.5, HANDLE.1 - 2.5), 3.0, Color::PLASTIC);
                for (dx, color) in [(-7.0, Color::rgb(0x474c55)), (0.0, POINTER), (7.0, Color::rgb(0x474c55))] {
                    art.line(&[(x + dx, SLOT - 25.0), (x + dx, SLOT + 25.0)], 2.4, color);
                }
            }
        }
    }
}

/// The point at a radius from the knob's centre, in the direction of a position.
fn on_dial(share: f32, radius: f32) -> Point {
    let (sine, cosine) = ((share - 0.5) * 270.0).to_radians().sin_cos();
    (KNOB.0 + radius * sine, KNOB.1 - radius * cosine)
}

fn draw_dial(art: &mut Art) {
    art.rectangle(Area::new(0.0, 0.0, SIDE, SIDE), 5.0, Color::rgb(0x1d4f8f));
    for corner in [(6.5, 6.5), (SIDE - 6.5, 6.5), (6.5, SIDE - 6.5), (SIDE - 6.5, SIDE - 6.5)] {
        art.disc(corner, 3.6, Color::METAL);
        art.disc(corner, 2.4, Color::PLASTIC);
    }
    for share in (0..=10).map(|tick| tick as f32 / 10.0) {
        art.line(&[on_dial(share, 25.5), on_dial(share, 28.0)], 1.0, Color::WHITE);
    }
    art.disc(KNOB, 23.5, Color::METAL);
    art.disc(KNOB, 21.5, Color::rgb(0x4a4f58));
    art.disc(KNOB, 16.0, Color::rgb(0x33373e));
    for (name, x) in ROTARY_PINS {
        art.text(name, (x, 60.0), 7.0, Anchor::Middle, Color::WHITE);
        art.disc((x, 68.5), 3.0, Color::METAL);
    }
}

fn draw_slot(art: &mut Art, from: f32, to: f32) {
    let case = Area::new(5.0 * MM, 10.0 * MM, to - from + 15.0 * MM, 9.0 * MM);
    let right = case.x + case.width;
    let legs = [("VCC", 1.0, case.x, 43.0), ("SIG", 1.0, case.x, 63.0), ("GND", right + 18.0, right, 43.0)];
    for (name, tip, root, y) in legs {
        art.line(&[(tip, y), (root, y)], 2.8, Color::METAL);
        art.text(name, ((tip + root) / 2.0, y - 6.0), 6.5, Anchor::Middle, Color::CAPTION);
    }
    art.rectangle(case, 2.0, Color::rgb(0x8d939c));
    art.rectangle(Area::around(case.centre(), case.width - 3.0, case.height - 3.0), 1.5, Color::rgb(0xc9cdd3));
    art.line(&[(from - 12.0, SLOT), (to + 12.0, SLOT)], 7.0, Color::PLASTIC);
    for x in (0..=10).map(|tick| from + (to - from) * tick as f32 / 10.0) {
        art.line(&[(x, SLOT + 8.0), (x, SLOT + 12.0)], 0.9, Color::PLASTIC);
    }
    for x in [case.x + 6.5, right - 6.5] {
        art.disc((x, SLOT), 3.4, Color::rgb(0x6b7079));
        art.line(&[(x - 1.8, SLOT + 1.8), (x + 1.8, SLOT - 1.8)], 1.0, Color::PLASTIC);
    }
}
