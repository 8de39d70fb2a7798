//! Working a part with the mouse.

use breadbox_peripherals::art::Point;
use breadbox_peripherals::{Gesture, Hotspot};

use super::{Picture, raster};
use crate::diagnostic::Result;
use crate::diagram::{Button, hotspots, pressable};
use crate::simulation::Simulation;

/// The knob, handle or stick that the mouse has hold of.
#[derive(Clone, Debug)]
pub struct Drag {
    part: usize,
    id: String,
    /// A joystick has one for each axis.
    hotspots: Vec<Hotspot>,
}

impl Drag {
    /// Whether a button works one of the controls that it has hold of.
    pub(crate) fn overrides(&self, button: &Button) -> bool {
        self.id == button.part && self.hotspots.iter().any(|hotspot| hotspot.control == button.control)
    }

    /// Lets what is on a spring go back.
    pub fn release(self, simulation: &mut Simulation) -> Result<()> {
        let springs = |hotspot: &&Hotspot| matches!(hotspot.gesture, Gesture::Drag(track) if track.springs_back);
        self.hotspots
            .iter()
            .filter(springs)
            .try_for_each(|hotspot| simulation.set_control(&self.id, hotspot.control, 0.0))
    }
}

impl Picture {
    /// The place in [`Simulation::buttons`] of the button under a pixel.
    pub fn button_at(&self, x: f32, y: f32) -> Option<usize> {
        pressable(&self.layout).position(|(part, hotspot)| self.covers(part, hotspot, (x, y)))
    }

    /// What can be dragged from a pixel.
    pub fn drag_at(&self, x: f32, y: f32) -> Option<Drag> {
        let under = || {
            let dragged = hotspots(&self.layout).filter(|(_, hotspot)| matches!(hotspot.gesture, Gesture::Drag(_)));
            dragged.filter(|&(part, hotspot)| self.covers(part, hotspot, (x, y)))
        };
        let (part, _) = under().last()?;
        let hotspots = under().filter(|&(own, _)| own == part).map(|(_, hotspot)| hotspot.clone()).collect();
        Some(Drag { part, id: self.layout.parts[part].id.clone(), hotspots })
    }

    /// Moves what is dragged as near to a pixel as it goes.
    pub fn drag(&self, drag: &Drag, x: f32, y: f32, simulation: &mut Simulation) -> Result<()> {
        let Some(point) = self.on_part(drag.part, (x, y)) else { return Ok(()) };
        for hotspot in &drag.hotspots {
            if let Gesture::Drag(track) = hotspot.gesture {
                let (_, control) = self.layout.control(&drag.id, hotspot.control)?;
                let value = track.value_at(point, control);
                if simulation.control(&drag.id, control.name) != Some(value) {
                    simulation.set_control(&drag.id, control.name, value)?;
                }
            }
        }
        Ok(())
    }

    fn on_part(&self, part: usize, pixel: Point) -> Option<Point> {
        self.placements.get(part)?.as_ref()?;
        Some(raster::map(self.placement(part)?.invert()?, pixel))
    }

    fn covers(&self, part: usize, hotspot: &Hotspot, pixel: Point) -> bool {
        hotspot.area.width > 0.0 && self.on_part(part, pixel).is_some_and(|point| hotspot.area.contains(point))
    }
}
