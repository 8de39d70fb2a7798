//! A thumb joystick module. `HORZ` and `VERT` are the wipers of two 10 kΩ tracks from `GND` to `VCC`, and rise to the
//! left and upwards. Pressing the stick grounds `SEL`, which has no pull-up.
//!
//! Left out: the current through the tracks, and the slack about the centre and at the ends that real sticks have.

use super::divider::Divider;
use crate::art::{Anchor, Area, Art, Color, MM, Point};
use crate::kit::contact::{BOUNCE, BOUNCE_TIME, Contact};
use crate::part::{Blueprint, Built, Control, Gesture, Hotspot, Io, Kind, Part, Path, Role, Settings, Track};

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-analog-joystick",
    about: "a thumb joystick with a button",
    manual: "`HORZ` and `VERT` each work as the wiper of a `wokwi-potentiometer`. Across 5 V they read 512 at rest, \
        1023 to the left or up, and 0 to the right or down. Pressing the stick joins `SEL` to 0 V, whatever `GND` is \
        wired to; `SEL` needs a pull-up. Drag the stick by its rim or use the arrow keys, and click its middle or use \
        the space bar to press it. It centres exactly, which a real one does not.",
    attributes: &[BOUNCE, BOUNCE_TIME],
    controls: &[
        Control::new("x", (-1.0, 1.0), "from right to left"),
        Control::new("y", (-1.0, 1.0), "from down to up"),
        Control::new("pressed", (0.0, 1.0), "1 holds the stick down"),
    ],
    build,
};

const SIZE: (f32, f32) = (27.2 * MM, 31.8 * MM);
const CENTRE: Point = (SIZE.0 / 2.0, 45.0);
/// From the centre to where the mouse has pushed the stick all the way.
const REACH: f32 = 36.0;
const PINS: [(&str, f32); 5] = [("VCC", 33.0), ("VERT", 42.6), ("HORZ", 52.2), ("SEL", 61.8), ("GND", 71.4)];
const PIN_Y: f32 = 115.8;

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    blueprint.size = SIZE;
    let [vcc, vert, horz, sel, gnd] = PINS.map(|(name, x)| (name, (x, PIN_Y)));
    let supply = blueprint.sensed_supply(vcc.0, vcc.1);
    let [vert, horz] = [vert, horz].map(|(name, at)| blueprint.pin(name, at, Role::Output));
    let (select, earth) = (blueprint.pin(sel.0, sel.1, Role::Passive), blueprint.terminal(Role::Rail(0)));
    let divider = Divider { supply, ground: blueprint.sensed_supply(gnd.0, gnd.1) };

    let keyed = |key: &str, area, control, value| Hotspot {
        key: key.into(),
        ..Hotspot::new(area, control, Gesture::Hold(value))
    };
    let axes = [("x", (REACH, 0.0), "ArrowLeft", "ArrowRight"), ("y", (0.0, REACH), "ArrowUp", "ArrowDown")];
    for (control, (dx, dy), more, less) in axes {
        let path = Path::Line((CENTRE.0 + dx, CENTRE.1 + dy), (CENTRE.0 - dx, CENTRE.1 - dy));
        let track = Track { springs_back: true, ..Track::new(path, 3) };
        blueprint.hotspots.extend([
            Hotspot::new(Area::around(CENTRE, 86.0, 86.0), control, Gesture::Drag(track)),
            keyed(more, Area::default(), control, 1.0),
            keyed(less, Area::default(), control, -1.0),
        ]);
    }
    blueprint.hotspots.push(keyed(" ", Area::around(CENTRE, 16.0, 16.0), "pressed", 1.0));
    let contact = Contact::new(blueprint.switch(select, earth), settings);
    Ok(Box::new(Joystick { divider, wipers: [horz, vert], tilt: [0.0; 2], contact }))
}

#[derive(Clone, Debug, PartialEq)]
struct Joystick {
    divider: Divider,
    /// For `x` and for `y`.
    wipers: [usize; 2],
    tilt: [f64; 2],
    contact: Contact,
}

impl Part for Joystick {
    fn inputs_changed(&mut self, io: &mut Io) {
        for (wiper, tilt) in self.wipers.into_iter().zip(self.tilt) {
            io.drive(wiper, self.divider.wiper((tilt + 1.0) / 2.0, io));
        }
    }

    fn wake(&mut self, io: &mut Io) {
        self.contact.wake(io);
    }

    fn set_control(&mut self, control: &str, value: f64, io: &mut Io) {
        match control {
            "x" => self.tilt[0] = value,
            "y" => self.tilt[1] = value,
            _ => self.contact.set(value != 0.0, io),
        }
        self.inputs_changed(io);
    }

    fn draw_body(&self, art: &mut Art) {
        art.rectangle(Area::new(0.0, 0.0, SIZE.0, 111.0), 5.0, Color::rgb(0x9c2a32));
        for hole in [(8.0, 8.0), (SIZE.0 - 8.0, 8.0), (8.0, 103.0), (SIZE.0 - 8.0, 103.0)] {
            art.disc(hole, 4.6, Color::METAL);
            art.disc(hole, 3.2, Color::PLASTIC);
        }
        art.rectangle(Area::around(CENTRE, 92.0, 28.0), 2.0, Color::rgb(0x2f8f83));
        art.rectangle(Area::around(CENTRE, 68.0, 68.0), 4.0, Color::METAL);
        art.disc(CENTRE, 39.0, Color::rgb(0x17181b));
        art.ring(CENTRE, 33.0, 1.0, Color::rgb(0x2c2f35));
        art.rectangle(Area::new(28.0, 105.0, 48.4, 7.0), 1.0, Color::PLASTIC);
        for (name, x) in PINS {
            art.text(name, (x, 103.5), 6.0, Anchor::Rising, Color::WHITE);
            art.line(&[(x, 108.5), (x, 118.5)], 2.6, Color::METAL);
        }
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        let cap = (CENTRE.0 - 15.0 * self.tilt[0] as f32, CENTRE.1 - 15.0 * self.tilt[1] as f32);
        let (radius, dot) = if self.contact.is_closed() { (25.0, 0xffd75e) } else { (28.0, 0x7f8794) };
        art.disc(cap, radius, Color::rgb(0x565c66));
        art.disc(cap, radius - 2.0, Color::rgb(0x40454d));
        art.disc(cap, radius - 9.0, Color::rgb(0x31353c));
        for (dx, dy) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
            let at = |out: f32, aside: f32| (cap.0 + dx * out + dy * aside, cap.1 + dy * out + dx * aside);
            let arrow = [at(radius - 3.0, 0.0), at(radius - 7.5, 3.5), at(radius - 7.5, -3.5)];
            art.polygon(&arrow, Color::CAPTION);
        }
        art.disc(cap, 7.5, Color::rgb(dot));
    }
}
