//! The picture that `take-screenshot` gives of a TM1637 display, with the geometry of Wokwi's published screenshots.
//!
//! A digit is 18 units high, in a cell of 48 × 64 pixels. Each LED is filled, white or dark grey whatever the colour
//! and the brightness, and then outlined in black. No published picture has a point lit, so the points stay grey.

use super::raster::{Canvas, FixedPoint, STEPS};
use crate::base::{Digit, Grid};
use crate::kit::segments::{SEGMENT_ENDS, SEGMENTS, segment_outline};

// The size of a digit's cell, in pixels.
const CELL_WIDTH: usize = 48;
const CELL_HEIGHT: usize = 64;

const LIT_GREY: u8 = 0xff;
const UNLIT_GREY: u8 = 0x1f;
const STROKE_GREY: u8 = 0x00;

/// The number of sub-pixel steps in a unit.
const UNIT: f64 = STEPS as f64 * CELL_HEIGHT as f64 / 18.0;
/// Half the width of the black line around an LED, in steps.
const HALF_STROKE: f64 = UNIT / 8.0;
/// The centre of the decimal point, in units. Every dot has a radius of one unit.
const POINT_CENTRE: (f64, f64) = (11.5, 16.5);
/// The centres of the colon's dots, in units.
const COLON_CENTRES: [(f64, f64); 2] = [(12.0, 5.0), (12.0, 13.5)];
/// How far the control points are from the ends of a Bézier curve that draws a quarter of a unit circle.
const KAPPA: f64 = 4.0 / 3.0 * (std::f64::consts::SQRT_2 - 1.0);

/// The four control points of a cubic Bézier curve.
type Bezier = [FixedPoint; 4];

/// The outlines of one LED, each clockwise.
#[derive(Default)]
struct LedShape {
    /// The outline of the area to fill.
    fill: Vec<FixedPoint>,
    /// The outer border of the black line around the LED.
    stroke_outer: Vec<FixedPoint>,
    /// The inner border of the black line around the LED.
    stroke_inner: Vec<FixedPoint>,
}

impl LedShape {
    fn paint(mut self, canvas: &mut Canvas, lit: bool) {
        canvas.fill(&[self.fill], if lit { LIT_GREY } else { UNLIT_GREY });
        // An outline that winds the other way cuts a hole.
        self.stroke_inner.reverse();
        canvas.fill(&[self.stroke_outer, self.stroke_inner], STROKE_GREY);
    }
}

/// The picture of a row of digits, with a colon after the one at index `colon_after`.
pub(crate) fn picture(digits: &[Digit], colon_after: usize) -> Grid<u32> {
    let mut canvas = Canvas::new(digits.len() * CELL_WIDTH, CELL_HEIGHT);
    for (index, digit) in digits.iter().enumerate() {
        let left = STEPS * (index * CELL_WIDTH) as i32;
        for segment in 0..SEGMENTS {
            segment_shape(left, segment).paint(&mut canvas, digit.has_segment(segment));
        }
        dot_shape(left, POINT_CENTRE).paint(&mut canvas, digit.point);
        if index == colon_after {
            for centre in COLON_CENTRES {
                dot_shape(left, centre).paint(&mut canvas, digit.colon);
            }
        }
    }
    canvas.grid()
}

/// Converts a position in units, within the cell whose left side is at step `left`, to steps.
fn to_steps(left: i32, x: f64, y: f64) -> FixedPoint {
    FixedPoint { x: left + (x * UNIT).round() as i32, y: (y * UNIT).round() as i32 }
}

/// The offset of half a stroke that points into a clockwise outline, at a right angle to `direction`.
fn inward_normal(direction: FixedPoint) -> FixedPoint {
    let dx = f64::from(direction.x);
    let dy = f64::from(direction.y);
    let scale = HALF_STROKE / dx.hypot(dy);
    FixedPoint { x: (-dy * scale).round() as i32, y: (dx * scale).round() as i32 }
}

fn cross_product(a: FixedPoint, b: FixedPoint) -> f64 {
    f64::from(a.x * b.y - a.y * b.x)
}

/// The shape of a segment, from 0 for `A` to 6 for `G`, in the cell whose left side is at step `left`.
fn segment_shape(left: i32, segment: usize) -> LedShape {
    let ends = SEGMENT_ENDS[segment].map(|(x, y)| (f32::from(1 + 8 * x), f32::from(1 + 8 * y)));
    let corners = segment_outline(ends, 0.0, 1.0).map(|(x, y)| to_steps(left, x.into(), y.into()));
    let mut shape = LedShape { fill: corners.into(), ..LedShape::default() };
    for (index, &previous) in corners.iter().enumerate() {
        let corner = corners[(index + 1) % corners.len()];
        let next = corners[(index + 2) % corners.len()];
        let arriving = corner - previous;
        let leaving = next - corner;
        let arriving_normal = inward_normal(arriving);
        let leaving_normal = inward_normal(leaving);

        // Outside, the two borders run on until they meet, in a mitre join.
        let gap = cross_product(arriving_normal - leaving_normal, leaving);
        let turn = cross_product(arriving, leaving);
        let extend = |length: i32| (f64::from(length) * gap / turn).round() as i32;
        let mitre = FixedPoint { x: extend(arriving.x), y: extend(arriving.y) };
        shape.stroke_outer.push(corner - arriving_normal + mitre);

        // Inside, they are joined through the corner.
        shape.stroke_inner.extend([corner + arriving_normal, corner, corner + leaving_normal]);
    }
    shape
}

/// The shape of a round dot: four Bézier curves, each drawn as four straight pieces.
fn dot_shape(left: i32, centre: (f64, f64)) -> LedShape {
    let mut shape = LedShape::default();
    for direction in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
        for half in split(quarter_circle(left, centre, direction)) {
            for [start, control, ..] in split(half) {
                let normal = inward_normal(control - start);
                shape.fill.push(start);
                shape.stroke_outer.push(start - normal);
                shape.stroke_inner.push(start + normal);
            }
        }
    }
    shape
}

/// A quarter of a unit circle, which starts in the direction `(dx, dy)` from the centre and runs clockwise.
fn quarter_circle(left: i32, (x, y): (f64, f64), (dx, dy): (f64, f64)) -> Bezier {
    let point = |along: f64, across: f64| to_steps(left, x + along * dx - across * dy, y + along * dy + across * dx);
    [point(1.0, 0.0), point(1.0, KAPPA), point(KAPPA, 1.0), point(0.0, 1.0)]
}

/// Splits a Bézier curve in the middle, by de Casteljau's algorithm.
fn split([a, b, c, d]: Bezier) -> [Bezier; 2] {
    let ab = midpoint(a, b);
    let bc = midpoint(b, c);
    let cd = midpoint(c, d);
    let abc = midpoint(ab, bc);
    let bcd = midpoint(bc, cd);
    let middle = midpoint(abc, bcd);
    [[a, ab, abc, middle], [middle, bcd, cd, d]]
}

/// The point halfway between two others, rounded down.
fn midpoint(a: FixedPoint, b: FixedPoint) -> FixedPoint {
    FixedPoint { x: (a.x + b.x) >> 1, y: (a.y + b.y) >> 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digit(segments: u8) -> Digit {
        Digit { segments, point: false, colon: false }
    }

    fn grey(picture: &Grid<u32>, x: usize, y: usize) -> u32 {
        picture.get(x, y).unwrap() & 0xff
    }

    #[test]
    fn edges_have_the_greys_of_wokwis_screenshot_of_8888() {
        let eights = picture(&[digit(0x7f); 4], 1);
        assert_eq!(eights.width(), 192);
        assert_eq!(eights.height(), 64);
        assert_eq!(grey(&eights, 64, 0), 0x88);
        assert_eq!(grey(&eights, 64, 3), 0xff);
        assert_eq!(grey(&eights, 64, 7), 0x10);
        assert_eq!(grey(&eights, 48, 16), 0x8d);
        assert_eq!(grey(&eights, 76, 16), 0x0f);
        assert_eq!(grey(&eights, 77, 1), 0x4d);
        assert_eq!(grey(&eights, 78, 1), 0x0a);
        assert_eq!(grey(&eights, 54, 1), 0xba);
        assert_eq!(grey(&eights, 54, 62), 0xb3);
        assert_eq!(grey(&eights, 52, 4), 0x14);
        assert_eq!(grey(&eights, 49, 29), 0x46);
        assert_eq!(grey(&eights, 1, 29), 0x48);
    }

    #[test]
    fn edges_have_the_greys_of_wokwis_screenshot_of_13_37() {
        let three_and_colon = Digit { colon: true, ..digit(0x4f) };
        let time = picture(&[digit(0x06), three_and_colon, digit(0x4f), digit(0x07)], 1);
        assert_eq!(grey(&time, 16, 3), 0x1f);
        assert_eq!(grey(&time, 90, 14), 0x33);
        assert_eq!(grey(&time, 90, 17), 0xff);
        assert_eq!(grey(&time, 93, 47), 0xac);
        assert_eq!(grey(&time, 88, 61), 0x16);
    }
}
