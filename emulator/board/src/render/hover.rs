//! Describes the pin or the wire under the mouse.

use breadbox_peripherals::Terminal;
use breadbox_peripherals::art::Point;

use super::{Picture, geometry};
use crate::simulation::Simulation;

/// How near the mouse must be to a pin or a wire, in pixels.
const MAX_DISTANCE: f32 = 7.0;

/// A pin or a wire that is near the mouse.
struct Hit {
    /// The distance from the mouse, in pixels.
    distance: f32,
    name: String,
    terminal: Terminal,
}

impl Picture {
    /// A tooltip for the pin or the wire at a pixel, with its name and its level, such as `uno:13  high, 5.00 V`.
    ///
    /// A pin comes before a wire. A picture [for play](Self::for_play) has no tooltips.
    pub fn describe(&self, simulation: &Simulation, x: f32, y: f32) -> Option<String> {
        let is_play_view = self.wire_transform().is_none();
        if is_play_view {
            return None;
        }
        let Hit { name, terminal, .. } = self.nearest_pin((x, y)).or_else(|| self.nearest_wire((x, y)))?;
        let signal = simulation.circuit().signal(terminal);
        let Some(microvolts) = signal.microvolts else { return Some(format!("{name}  floating")) };
        let level = if signal.high { "high" } else { "low" };
        let volts = f64::from(microvolts) / 1e6;
        Some(format!("{name}  {level}, {volts:.2} V"))
    }

    fn nearest_pin(&self, mouse: Point) -> Option<Hit> {
        let mut hits = Vec::new();
        for (part, placed) in self.layout.parts.iter().enumerate() {
            let Some(transform) = self.part_transform(part) else { continue };
            for (pin_name, pin) in placed.blueprint.pins() {
                let distance = geometry::distance(mouse, geometry::apply(transform, pin.at));
                if distance <= MAX_DISTANCE {
                    let name = format!("{}:{pin_name}", placed.id);
                    hits.push(Hit { distance, name, terminal: Terminal { part, index: pin.terminal } });
                }
            }
        }
        nearest(hits)
    }

    fn nearest_wire(&self, mouse: Point) -> Option<Hit> {
        let transform = self.wire_transform()?;
        let mut hits = Vec::new();
        for wire in &self.layout.wires {
            for segment in wire.points.windows(2) {
                let start = geometry::apply(transform, segment[0]);
                let end = geometry::apply(transform, segment[1]);
                let distance = geometry::distance_to_segment(mouse, start, end);
                if distance <= MAX_DISTANCE {
                    hits.push(Hit { distance, name: wire.name.clone(), terminal: wire.terminal });
                }
            }
        }
        nearest(hits)
    }
}

fn nearest(hits: Vec<Hit>) -> Option<Hit> {
    hits.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance))
}
