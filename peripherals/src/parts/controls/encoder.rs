//! The KY-040 module: a rotary encoder with 20 detents a turn, and a button in its shaft.
//!
//! `CLK` and `DT` have 10 kΩ pull-ups to `VCC`, and rest high. Each detent is one whole cycle of quadrature, in which
//! `CLK` leads when the knob turns clockwise. `SW` has no pull-up. Left out: bounce, and changes of speed.

use std::collections::VecDeque;

use crate::art::{Anchor, Area, Art, Color, Point};
use crate::base::Drive;
use crate::part::{Blueprint, Built, Control, Gesture, Hotspot, Io, Kind, Part, PartEventKind, Role, Settings};

pub(crate) static KIND: Kind = Kind {
    name: "wokwi-ky-040",
    about: "a rotary encoder with a button",
    manual: "`CLK` and `DT` have 10 kΩ pull-ups, and rest high. For each detent clockwise, `CLK` falls, `DT` falls, \
        `CLK` rises and `DT` rises, 5 ms apart; anticlockwise, `DT` leads. So a detent takes 20 ms, and turns that \
        come faster wait their turn. Pressing the knob grounds `SW`, which needs a pull-up. Click an arrow to turn \
        the knob, or the knob to press it. The contacts close to 0 V whatever `GND` is wired to, and do not bounce.",
    attributes: &[],
    controls: &[
        Control { is_action: true, ..Control::new("turn", (-1000.0, 1000.0), "turns it this many detents clockwise") },
        Control::new("pressed", (0.0, 1.0), "1 holds the knob down"),
    ],
    build,
};

const DETENTS: i32 = 20;
const EDGES: i32 = 4;
/// A brisk twist, at two and a half turns a second.
const EDGE_MICROS: u64 = 5000;
const PULL_UP_OHMS: u32 = 10_000;
/// Past this many changes of direction, a turn is added to the last that waits, so the knob still ends where it should.
const MAX_WAITING: usize = 64;

const PINS: [(&str, f32); 5] = [("CLK", 7.9), ("DT", 17.4), ("SW", 27.0), ("VCC", 36.3), ("GND", 45.5)];
const PIN_X: f32 = 116.0;
const KNOB: Point = (39.0, 27.0);
/// The middle of the arrow that turns it each way.
const ARROWS: [(f32, Point, &str); 2] = [(-1.0, (23.0, 59.0), "↺"), (1.0, (55.0, 59.0), "↻")];

fn build(settings: &Settings, blueprint: &mut Blueprint) -> Built {
    blueprint.size = (116.5, 70.4);
    let [clk, dt, sw, vcc, gnd] = PINS.map(|(name, y)| (name, (PIN_X, y)));
    let lines = [clk, dt].map(|(name, at)| blueprint.pin(name, at, Role::Output));
    let shaft = blueprint.pin(sw.0, sw.1, Role::Passive);
    let supply = blueprint.sensed_supply(vcc.0, vcc.1);
    blueprint.pin(gnd.0, gnd.1, Role::Supply);
    let earth = blueprint.terminal(Role::Rail(0));
    blueprint.hotspots.extend(ARROWS.map(|(way, at, label)| Hotspot {
        label: label.into(),
        ..Hotspot::new(Area::around(at, 30.0, 20.0), "turn", Gesture::Nudge(way.into()))
    }));
    let knob = Hotspot::new(Area::around(KNOB, 36.0, 36.0), "pressed", Gesture::Hold(1.0));
    blueprint.hotspots.push(Hotspot { label: "push".into(), ..knob });
    Ok(Box::new(Encoder {
        lines,
        supply,
        contacts: lines.map(|line| blueprint.switch(line, earth)),
        button: blueprint.switch(shaft, earth),
        edge_time: settings.timebase.micros(EDGE_MICROS),
        angle: 0,
        way: 0,
        waiting: VecDeque::new(),
        pressed: false,
    }))
}

#[derive(Clone, Debug, PartialEq)]
struct Encoder {
    /// The terminals and the switches of `CLK` and `DT`.
    lines: [usize; 2],
    contacts: [usize; 2],
    supply: usize,
    button: usize,
    edge_time: u64,
    /// In edges, clockwise, within one turn.
    angle: i32,
    /// 1 or -1 while it turns and until the pause after its last edge is over, and 0 at rest.
    way: i32,
    /// Runs of detents that have not begun. None is 0.
    waiting: VecDeque<i32>,
    pressed: bool,
}

impl Encoder {
    fn queue(&mut self, detents: i32) {
        let is_full = self.waiting.len() == MAX_WAITING;
        match self.waiting.back_mut() {
            Some(last) if is_full || last.signum() == detents.signum() => *last = last.saturating_add(detents),
            _ => self.waiting.push_back(detents),
        }
        self.waiting.retain(|&run| run != 0);
    }

    /// The direction of the next detent, or 0 if there is none.
    fn take_detent(&mut self) -> i32 {
        let Some(run) = self.waiting.pop_front() else { return 0 };
        if run != run.signum() {
            self.waiting.push_front(run - run.signum());
        }
        run.signum()
    }
}

impl Part for Encoder {
    fn inputs_changed(&mut self, io: &mut Io) {
        let microvolts = io.supply(self.supply);
        self.lines.into_iter().for_each(|line| io.drive(line, Drive { microvolts, ohms: PULL_UP_OHMS }));
    }

    fn wake(&mut self, io: &mut Io) {
        if self.angle % EDGES == 0 {
            self.way = self.take_detent();
        }
        if self.way != 0 {
            self.angle = (self.angle + self.way).rem_euclid(DETENTS * EDGES);
            io.set_switch(self.contacts[0], matches!(self.angle % EDGES, 1 | 2));
            io.set_switch(self.contacts[1], matches!(self.angle % EDGES, 2 | 3));
            io.wake_at(io.now + self.edge_time);
        }
    }

    fn set_control(&mut self, control: &str, value: f64, io: &mut Io) {
        if control == "pressed" {
            self.pressed = value != 0.0;
            return io.set_switch(self.button, self.pressed);
        }
        if value.fract() != 0.0 {
            io.warn(PartEventKind::Other("fraction"), || {
                format!("turns by whole detents, so {value} is taken as {}", value.round())
            });
        }
        self.queue(value.round() as i32);
        if self.way == 0 {
            self.wake(io);
        }
    }

    fn draw_body(&self, art: &mut Art) {
        art.rectangle(Area::new(0.0, 0.0, 103.0, 70.4), 4.0, Color::rgb(0x1f5f46));
        art.rectangle(Area::new(96.0, 3.0, 7.0, 47.4), 1.0, Color::PLASTIC);
        for (name, y) in PINS {
            art.text(name, (85.0, y), 7.0, Anchor::Middle, Color::WHITE);
            art.line(&[(99.5, y), (PIN_X - 1.0, y)], 2.6, Color::METAL);
        }
        art.disc((90.0, 60.5), 5.4, Color::METAL);
        art.disc((90.0, 60.5), 3.8, Color::PLASTIC);
        art.rectangle(Area::around(KNOB, 54.0, 12.0), 1.0, Color::rgb(0x8d939c));
        art.rectangle(Area::around(KNOB, 46.0, 44.0), 3.0, Color::rgb(0xc9cdd3));
        for (way, (x, y), _) in ARROWS {
            // Each is the top of a circle, so the one that points right is clockwise.
            let bow = [(-10.0, 4.0), (-7.0, 0.5), (-3.0, -1.5), (1.0, -1.8), (5.0, -0.5)];
            let head = [(11.5, 4.5), (7.0, -4.8), (2.0, 3.2)];
            art.line(&bow.map(|(dx, dy)| (x + way * dx, y + dy)), 2.6, Color::rgb(0x7fd4ff));
            art.polygon(&head.map(|(dx, dy)| (x + way * dx, y + dy)), Color::rgb(0x7fd4ff));
        }
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        let at = |edges: i32, radius: f32| {
            let (sine, cosine) =
                (360.0 * (self.angle + edges) as f32 / (DETENTS * EDGES) as f32).to_radians().sin_cos();
            (KNOB.0 + radius * sine, KNOB.1 - radius * cosine)
        };
        let (radius, top) = if self.pressed { (16.5, 0x1b1c20) } else { (19.0, 0x40454d) };
        art.disc(KNOB, radius, Color::PLASTIC);
        for flute in (0..DETENTS).map(|flute| flute * EDGES) {
            art.line(&[at(flute, radius - 3.5), at(flute, radius - 1.0)], 1.2, Color::rgb(0x6b7079));
        }
        art.disc(KNOB, radius - 5.0, Color::rgb(top));
        art.line(&[at(0, 4.0), at(0, radius - 7.0)], 2.8, Color::rgb(0xffd75e));
    }
}
