//! What the mouse has hold of: nothing, a part's knob or stick, or the whole board.

use breadbox_peripherals::art::Point;

use crate::diagnostic::Result;
use crate::render::{Drag, Picture};
use crate::simulation::Simulation;

#[derive(Default)]
pub(super) struct Mouse {
    /// `None` while the mouse is outside the window.
    position: Option<Point>,
    is_down: bool,
    /// Whether moving the mouse moves the whole board.
    is_panning: bool,
    drag: Option<Drag>,
}

impl Mouse {
    pub fn position(&self) -> Option<Point> {
        self.position
    }

    pub fn move_to(&mut self, position: Option<Point>, picture: Option<&mut Picture>) {
        if self.is_panning
            && let Some(picture) = picture
            && let Some((from_x, from_y)) = self.position
            && let Some((to_x, to_y)) = position
            && position != self.position
        {
            picture.pan(to_x - from_x, to_y - from_y);
        }
        self.position = position;
    }

    /// Takes hold of what is under the mouse. If that is a button, it gives its place in [`Simulation::buttons`].
    pub fn go_down(&mut self, picture: Option<&Picture>) -> Option<usize> {
        self.is_down = true;
        let picture = picture?;
        let (x, y) = self.position?;
        let button = picture.button_at(x, y);
        if button.is_none() && self.drag.is_none() {
            self.drag = picture.drag_at(x, y);
            self.is_panning = self.drag.is_none();
        }
        button
    }

    pub fn come_up(&mut self) {
        self.is_down = false;
        self.is_panning = false;
    }

    /// Magnifies the board about the mouse.
    pub fn zoom(&self, factor: f32, picture: Option<&mut Picture>) {
        if let Some(picture) = picture
            && let Some((x, y)) = self.position
        {
            picture.zoom(factor, x, y);
        }
    }

    /// Moves the knob or the stick that the mouse has hold of, or lets it go. It gives what is still held.
    pub fn move_dragged_part(
        &mut self,
        picture: Option<&Picture>,
        simulation: &mut Simulation,
    ) -> Result<Option<&Drag>> {
        let released = if self.is_down { None } else { self.drag.take() };
        if let Some(drag) = released {
            drag.release(simulation)?;
        }
        if let Some(drag) = &self.drag
            && let Some(picture) = picture
            && let Some((x, y)) = self.position
        {
            picture.drag(drag, x, y, simulation)?;
        }
        Ok(self.drag.as_ref())
    }

    /// Drops what is held without moving it, because its diagram has been replaced.
    pub fn forget_drag(&mut self) {
        self.drag = None;
    }
}
