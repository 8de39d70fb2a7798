//! The drawing of a row of seven-segment digits.

use crate::art::{Art, Color, Point};
use crate::kit::segments::{STROKES, bar};

pub(super) const FACE: Color = Color::rgb(0x0e0f11);
const UNLIT: Color = Color::rgb(0x2c2e33);

// In digit pitches.
const WIDTH: f32 = 0.46;
const HALF_HEIGHT: f32 = 0.5;
const HALF_THICKNESS: f32 = 0.058;
const GAP: f32 = 0.018;
const DOT_RADIUS: f32 = 0.066;
const SLANT: f32 = 0.12;

/// One LED of the display. Digits are counted from the left.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mark {
    /// A digit, and its segment from 0 for `A` to 6 for `G`.
    Segment(usize, usize),
    /// The point after a digit.
    Point(usize),
    /// The colon after a digit.
    Colon(usize),
}

/// Where the digits are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Numerals {
    /// The middle of the leftmost digit's cell.
    pub first: Point,
    pub pitch: f32,
}

impl Numerals {
    pub fn draw_unlit(&self, art: &mut Art, mark: Mark) {
        self.fill(art, mark, UNLIT);
    }

    /// Draws it at a [`perceived`](crate::art::perceived) brightness.
    pub fn draw_lit(&self, art: &mut Art, mark: Mark, color: Color, brightness: f32) {
        if brightness <= 0.0 {
            return;
        }
        if let Mark::Segment(digit, segment) = mark {
            let [from, to] = ends(segment);
            let middle = self.place(digit, ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0));
            art.glow(middle, 0.36 * self.pitch, color.with_opacity(0.3 * brightness));
        }
        self.fill(art, mark, UNLIT.toward(color.toward(Color::WHITE, 0.12), brightness));
    }

    /// The digit is a little to the left in its cell, which leaves room for the point.
    fn place(&self, digit: usize, (x, y): Point) -> Point {
        (self.first.0 + self.pitch * (digit as f32 + x - SLANT * y - 0.03), self.first.1 + self.pitch * y)
    }

    fn fill(&self, art: &mut Art, mark: Mark, color: Color) {
        let mut dot = |digit, at| art.disc(self.place(digit, at), DOT_RADIUS * self.pitch, color);
        match mark {
            Mark::Point(digit) => dot(digit, (0.42, HALF_HEIGHT)),
            Mark::Colon(digit) => [-0.24, 0.24].into_iter().for_each(|y| dot(digit, (0.5, y))),
            Mark::Segment(digit, segment) => {
                let corners = bar(ends(segment), GAP, HALF_THICKNESS);
                art.polygon(&corners.map(|corner| self.place(digit, corner)), color);
            }
        }
    }
}

fn ends(segment: usize) -> [Point; 2] {
    STROKES[segment].map(|(x, y)| (WIDTH * (f32::from(x) - 0.5), HALF_HEIGHT * (f32::from(y) - 1.0)))
}
