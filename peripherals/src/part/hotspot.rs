//! The places on a part that the mouse and the keys work.

use super::control::Control;
use crate::art::{Area, Point};

/// What working a hotspot does to its control.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// It has this value while it is held down, and 0 afterwards.
    Hold(f64),
    /// Each press flips it between 0 and 1. It is 1 at first if this is true.
    Toggle(bool),
    /// Each press sets it to this value. It is for a control that [is an action](Control::is_action).
    Nudge(f64),
    /// It follows the mouse while that is down.
    Drag(Track),
}

/// How a control follows the mouse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Track {
    /// The way from the control's least value to its greatest.
    pub path: Path,
    /// Values are rounded to this many decimal places, so that recordings are readable.
    pub decimals: i32,
    /// Whether equal moves multiply the value, which must then be above zero.
    pub is_logarithmic: bool,
    /// Whether it goes back to 0 when it is let go.
    pub springs_back: bool,
}

/// In a part's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Path {
    /// From one point to another.
    Line(Point, Point),
    /// Clockwise about a point, through three quarters of a turn whose middle is straight up.
    Dial(Point),
}

impl Track {
    /// One that is linear and stays where it is left.
    pub const fn new(path: Path, decimals: i32) -> Self {
        Self { path, decimals, is_logarithmic: false, springs_back: false }
    }

    /// The value of `control` with the mouse at a point.
    pub fn value_at(&self, (x, y): Point, control: &Control) -> f64 {
        let share = match self.path {
            Path::Line(from, to) => {
                let (dx, dy) = (to.0 - from.0, to.1 - from.1);
                ((x - from.0) * dx + (y - from.1) * dy) / (dx * dx + dy * dy)
            }
            Path::Dial(centre) => 0.5 + (x - centre.0).atan2(centre.1 - y).to_degrees() / 270.0,
        };
        let ((least, most), share, scale) =
            (control.range, f64::from(share.clamp(0.0, 1.0)), 10_f64.powi(self.decimals));
        let value =
            if self.is_logarithmic { least * (most / least).powf(share) } else { least + (most - least) * share };
        // Adding zero keeps `-0` out of recordings.
        ((value * scale).round() / scale).clamp(least, most) + 0.0
    }

    /// How far along, from 0 to 1, a value of `control` lies.
    pub fn share_of(&self, value: f64, control: &Control) -> f32 {
        let warp = |value: f64| if self.is_logarithmic { value.ln() } else { value };
        let (least, most) = (warp(control.range.0), warp(control.range.1));
        ((warp(value) - least) / (most - least)).clamp(0.0, 1.0) as f32
    }
}

/// A place on a part that works one of its controls.
#[derive(Clone, Debug, PartialEq)]
pub struct Hotspot {
    /// Where the mouse takes hold of it. Of those that overlap, one that is pressed comes before all that are dragged.
    pub area: Area,
    /// The control's name.
    pub control: &'static str,
    /// What it does to that.
    pub gesture: Gesture,
    /// A browser's name for the key that presses it, such as `ArrowLeft`. With none, it gets a spare one.
    pub key: String,
    /// What it is called, or nothing. A scenario can name it so, as in `keypad:5`.
    pub label: String,
}

impl Hotspot {
    /// One with no key and no label.
    pub fn new(area: Area, control: &'static str, gesture: Gesture) -> Self {
        Self { area, control, gesture, key: String::new(), label: String::new() }
    }
}
