//! The picture that Wokwi's `take-screenshot` gives of the display, by the geometry of its published screenshots.
//!
//! A digit is 18 units high, in a cell of 48 × 64 pixels. Each LED is filled, white or dark grey whatever the colour
//! and the brightness, and then outlined in black. No published picture has a point lit, so the points stay grey.

use super::raster::{Canvas, STEPS, Spot};
use crate::base::{Digit, Grid};
use crate::kit::segments::{STROKES, bar};

const CELL: (usize, usize) = (48, 64);
const LIT: u8 = 0xff;
const UNLIT: u8 = 0x1f;

/// The steps in a unit.
const UNIT: f64 = STEPS as f64 * CELL.1 as f64 / 18.0;
const HALF_OUTLINE: f64 = UNIT / 8.0;
/// The centres of dots, whose radius is a unit.
const POINT: (f64, f64) = (11.5, 16.5);
const COLON_DOTS: [(f64, f64); 2] = [(12.0, 5.0), (12.0, 13.5)];
/// How far a cubic curve's handles reach, if it is a quarter of a unit circle.
const HANDLE: f64 = 4.0 / 3.0 * (std::f64::consts::SQRT_2 - 1.0);

/// A clockwise shape, and the outer and inner borders of the line around it.
#[derive(Default)]
struct Figure {
    shape: Vec<Spot>,
    outer: Vec<Spot>,
    inner: Vec<Spot>,
}

/// The picture of a row of digits, with a colon after the one at index `colon_after`.
pub(crate) fn picture(digits: &[Digit], colon_after: usize) -> Grid<u32> {
    let mut canvas = Canvas::new(digits.len() * CELL.0, CELL.1);
    for (place, digit) in digits.iter().enumerate() {
        let left = STEPS * (place * CELL.0) as i32;
        let mut paint = |Figure { shape, outer, mut inner }, lit| {
            inner.reverse();
            canvas.fill(&[shape], if lit { LIT } else { UNLIT });
            canvas.fill(&[outer, inner], 0);
        };
        (0..STROKES.len()).for_each(|bit| paint(segment(left, bit), digit.segments >> bit & 1 != 0));
        paint(dot(left, POINT), digit.point);
        if place == colon_after {
            COLON_DOTS.into_iter().for_each(|centre| paint(dot(left, centre), digit.colon));
        }
    }
    canvas.grid()
}

fn spot(left: i32, x: f64, y: f64) -> Spot {
    (left + (x * UNIT).round() as i32, (y * UNIT).round() as i32)
}

/// Half the outline's width, at a right angle to the way from one spot to another, and inwards.
fn inwards(from: Spot, to: Spot) -> Spot {
    let (dx, dy) = (f64::from(to.0 - from.0), f64::from(to.1 - from.1));
    let scale = HALF_OUTLINE / dx.hypot(dy);
    ((-dy * scale).round() as i32, (dx * scale).round() as i32)
}

fn segment(left: i32, bit: usize) -> Figure {
    let ends = STROKES[bit].map(|(x, y)| (f32::from(1 + 8 * x), f32::from(1 + 8 * y)));
    let corners = bar(ends, 0.0, 1.0).map(|(x, y)| spot(left, x.into(), y.into()));
    let mut figure = Figure { shape: corners.into(), ..Figure::default() };
    for index in 0..corners.len() {
        let [before, (x, y), after] = [0, 1, 2].map(|step| corners[(index + step) % corners.len()]);
        let (a, b) = (inwards(before, (x, y)), inwards((x, y), after));
        // Outside, the two borders run on until they meet. Inside, they are joined through the corner.
        let (arriving, leaving) = ((x - before.0, y - before.1), (after.0 - x, after.1 - y));
        let cross = |(x, y): Spot| f64::from(x * leaving.1 - y * leaving.0);
        let on = |way: i32| (f64::from(way) * cross((a.0 - b.0, a.1 - b.1)) / cross(arriving)).round() as i32;
        figure.outer.push((x - a.0 + on(arriving.0), y - a.1 + on(arriving.1)));
        figure.inner.extend([(x + a.0, y + a.1), (x, y), (x + b.0, y + b.1)]);
    }
    figure
}

/// A circle is four cubic curves, each drawn as four straight pieces.
fn dot(left: i32, centre: (f64, f64)) -> Figure {
    let quarter = |(x, y): (f64, f64)| {
        [(1.0, 0.0), (1.0, HANDLE), (HANDLE, 1.0), (0.0, 1.0)]
            .map(|(along, across)| spot(left, centre.0 + along * x - across * y, centre.1 + along * y + across * x))
    };
    let quarters = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(quarter);
    let mut figure = Figure::default();
    for [(x, y), handle, ..] in quarters.into_iter().flat_map(halves).flat_map(halves) {
        let (dx, dy) = inwards((x, y), handle);
        figure.shape.push((x, y));
        figure.outer.push((x - dx, y - dy));
        figure.inner.push((x + dx, y + dy));
    }
    figure
}

/// Splits a cubic curve in the middle.
fn halves([a, b, c, d]: [Spot; 4]) -> [[Spot; 4]; 2] {
    let middle = |p: Spot, q: Spot| ((p.0 + q.0) >> 1, (p.1 + q.1) >> 1);
    let (ab, bc, cd) = (middle(a, b), middle(b, c), middle(c, d));
    let (abc, bcd) = (middle(ab, bc), middle(bc, cd));
    [[a, ab, abc, middle(abc, bcd)], [middle(abc, bcd), bcd, cd, d]]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The greys are as measured in Wokwi's screenshots of `8888` and `13:37`.
    #[test]
    fn edges_have_the_greys_of_wokwis_screenshots() {
        let digit = |segments, colon| Digit { segments, point: false, colon };
        let eights = picture(&[digit(0x7f, false); 4], 1);
        let time = picture(&[digit(0x06, false), digit(0x4f, true), digit(0x4f, false), digit(0x07, false)], 1);
        assert_eq!((eights.width(), eights.height()), (192, 64));
        let greys = |grid: &Grid<u32>, spots: &[(usize, usize)]| -> Vec<u32> {
            spots.iter().map(|&(x, y)| grid.get(x, y).unwrap() & 0xff).collect()
        };
        assert_eq!(greys(&eights, &[(64, 0), (64, 3), (64, 7), (48, 16), (76, 16)]), [0x88, 0xff, 0x10, 0x8d, 0x0f]);
        assert_eq!(greys(&eights, &[(77, 1), (78, 1)]), [0x4d, 0x0a]);
        assert_eq!(greys(&eights, &[(54, 1), (54, 62), (52, 4), (49, 29), (1, 29)]), [0xba, 0xb3, 0x14, 0x46, 0x48]);
        assert_eq!(greys(&time, &[(16, 3), (90, 14), (90, 17), (93, 47), (88, 61)]), [0x1f, 0x33, 0xff, 0xac, 0x16]);
    }
}
