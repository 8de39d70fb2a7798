//! The pin or the wire under the mouse.

use breadbox_peripherals::Terminal;
use breadbox_peripherals::art::Point;

use super::{Picture, raster};
use crate::simulation::Simulation;

/// In pixels.
const REACH: f32 = 7.0;

impl Picture {
    /// The name and the level of the pin or the wire at a pixel.
    pub fn describe(&self, simulation: &Simulation, x: f32, y: f32) -> Option<String> {
        let view = self.wire_view?.post_concat(self.camera);
        let pins = self
            .layout
            .parts
            .iter()
            .enumerate()
            .filter_map(|(part, placed)| Some((part, placed, self.placement(part)?)));
        let pins = pins.flat_map(|(part, placed, placement)| {
            placed.blueprint.pins().map(move |(name, spot)| {
                let at = raster::map(placement, spot.at);
                (distance((x, y), at, at), [placed.id.as_str(), ":", name], Terminal { part, index: spot.terminal })
            })
        });
        let wires = self.layout.wires.iter().flat_map(|wire| {
            let to_run = move |run: &[Point]| distance((x, y), raster::map(view, run[0]), raster::map(view, run[1]));
            wire.points.windows(2).map(move |run| (to_run(run), [wire.name.as_str(), "", ""], wire.terminal))
        });
        let nearest = |found: &mut dyn Iterator<Item = (f32, [&str; 3], Terminal)>| {
            found
                .filter(|(distance, ..)| *distance <= REACH)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, name, terminal)| (name.concat(), terminal))
        };
        let (name, terminal) = nearest(&mut { pins }).or_else(|| nearest(&mut { wires }))?;
        let signal = simulation.circuit().signal(terminal);
        Some(match signal.microvolts {
            Some(microvolts) => {
                format!("{name}  {}, {:.2} V", if signal.high { "high" } else { "low" }, f64::from(microvolts) / 1e6)
            }
            None => format!("{name}  floating"),
        })
    }
}

/// From a point to the line between two others.
fn distance((x, y): Point, from: Point, to: Point) -> f32 {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let along = (((x - from.0) * dx + (y - from.1) * dy) / (dx * dx + dy * dy).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    (x - from.0 - along * dx).hypot(y - from.1 - along * dy)
}
