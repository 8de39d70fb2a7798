//! Draws a row of seven-segment digits.

use super::segments::{SEGMENT_ENDS, segment_outline};
use crate::art::{Art, Color, Point};

/// The colour of a display's face, behind its LEDs.
pub(crate) const FACE: Color = Color::rgb(0x0e0f11);
/// The colour of an LED that is dark.
const UNLIT: Color = Color::rgb(0x2c2e33);

// The sizes of a digit, as shares of the distance from one digit to the next.
const WIDTH: f32 = 0.46;
const HALF_HEIGHT: f32 = 0.5;
const HALF_THICKNESS: f32 = 0.058;
const GAP: f32 = 0.018;
const DOT_RADIUS: f32 = 0.066;
/// How far a digit leans to the right, for each unit of its height.
const SLANT: f32 = 0.12;
/// How far a digit is to the left of its cell's centre, which leaves room for the decimal point.
const LEFT_SHIFT: f32 = 0.03;

/// One LED of a seven-segment display. Digits are counted from the left.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DigitLed {
    /// One segment of a digit, from 0 for `A` to 6 for `G`.
    Segment { digit: usize, segment: usize },
    /// The decimal point after a digit.
    Point { digit: usize },
    /// The colon after a digit.
    Colon { digit: usize },
}

/// The position and the size of a row of digits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DigitRow {
    /// The centre of the leftmost digit's cell.
    pub first_centre: Point,
    /// The distance from one digit to the next.
    pub pitch: f32,
}

impl DigitRow {
    /// Draws an LED as it looks when it is dark.
    pub fn draw_unlit(&self, art: &mut Art, led: DigitLed) {
        self.fill(art, led, UNLIT);
    }

    /// Draws an LED at a [`perceived`](crate::art::perceived) brightness.
    pub fn draw_lit(&self, art: &mut Art, led: DigitLed, color: Color, brightness: f32) {
        if brightness <= 0.0 {
            return;
        }
        if let DigitLed::Segment { digit, segment } = led {
            let [(from_x, from_y), (to_x, to_y)] = segment_ends(segment);
            let middle = self.position(digit, ((from_x + to_x) / 2.0, (from_y + to_y) / 2.0));
            art.glow(middle, 0.36 * self.pitch, color.with_opacity(0.3 * brightness));
        }
        let fully_lit = color.toward(Color::WHITE, 0.12);
        self.fill(art, led, UNLIT.toward(fully_lit, brightness));
    }

    /// Turns a point that is relative to a digit's centre, in digit pitches, into a point on the part.
    fn position(&self, digit: usize, (x, y): Point) -> Point {
        let (first_x, first_y) = self.first_centre;
        let pitches_across = digit as f32 + x - SLANT * y - LEFT_SHIFT;
        (first_x + self.pitch * pitches_across, first_y + self.pitch * y)
    }

    fn fill(&self, art: &mut Art, led: DigitLed, color: Color) {
        let dot_radius = DOT_RADIUS * self.pitch;
        match led {
            DigitLed::Point { digit } => art.disc(self.position(digit, (0.42, HALF_HEIGHT)), dot_radius, color),
            DigitLed::Colon { digit } => {
                art.disc(self.position(digit, (0.5, -0.24)), dot_radius, color);
                art.disc(self.position(digit, (0.5, 0.24)), dot_radius, color);
            }
            DigitLed::Segment { digit, segment } => {
                let corners = segment_outline(segment_ends(segment), GAP, HALF_THICKNESS);
                art.polygon(&corners.map(|corner| self.position(digit, corner)), color);
            }
        }
    }
}

/// The ends of a segment, relative to its digit's centre, in digit pitches.
fn segment_ends(segment: usize) -> [Point; 2] {
    SEGMENT_ENDS[segment].map(|(x, y)| (WIDTH * (f32::from(x) - 0.5), HALF_HEIGHT * (f32::from(y) - 1.0)))
}
