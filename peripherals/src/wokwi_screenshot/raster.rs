//! Fills outlines in grey, with their edges smoothed exactly as in Wokwi's screenshots.
//!
//! Screenshots are compared pixel for pixel, so every rounding here matters. The rules are those of Cairo's sampling
//! grid: a pixel has 256 steps across and 15 scanlines down. A row of pixels in which no edge starts, ends or crosses
//! another is covered by area, and any other row is sampled scanline by scanline.

use std::ops::{Add, Range, Sub};

use crate::base::Grid;

/// The number of sub-pixel steps in a pixel.
pub(super) const STEPS: i32 = 256;
/// The number of scanlines in a row of pixels.
const SCANLINES: i32 = 15;
/// The coverage of a whole pixel. Coverage is twice the area in steps by scanlines, so a trapezoid's is whole.
const FULL_COVERAGE: i32 = 2 * STEPS * SCANLINES;

/// A position or an offset in [`STEPS`], with y downwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct FixedPoint {
    pub x: i32,
    pub y: i32,
}

impl Add for FixedPoint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for FixedPoint {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

/// One straight side of an outline.
#[derive(Clone, Copy, Debug)]
struct PolygonEdge {
    top: FixedPoint,
    bottom: FixedPoint,
    /// 1 if the outline runs down this edge, and -1 if it runs up.
    winding: i32,
}

impl PolygonEdge {
    fn new(from: FixedPoint, to: FixedPoint) -> Self {
        if from.y < to.y {
            Self { top: from, bottom: to, winding: 1 }
        } else {
            Self { top: to, bottom: from, winding: -1 }
        }
    }

    /// The scanlines that the edge crosses.
    fn scanlines(&self) -> Range<i32> {
        let nearest_scanline = |y: i32| (SCANLINES * y + STEPS / 2).div_euclid(STEPS);
        nearest_scanline(self.top.y)..nearest_scanline(self.bottom.y)
    }

    /// The edge's x, in steps, at `fraction` of the way down a scanline.
    fn x_at(&self, scanline: i32, fraction: f64) -> f64 {
        let y = (f64::from(scanline) + fraction) * f64::from(STEPS) / f64::from(SCANLINES);
        let extent = self.bottom - self.top;
        f64::from(self.top.x) + (y - f64::from(self.top.y)) * f64::from(extent.x) / f64::from(extent.y)
    }

    /// The step at which the edge is sampled on a scanline.
    fn sampled_x(&self, scanline: i32) -> i32 {
        (self.x_at(scanline, 0.5) + 0.5).floor() as i32
    }

    /// The coverage to the right of the edge, in the pixel whose corner is at step `left` and scanline `top`.
    fn coverage_to_right(&self, left: i32, top: i32) -> i32 {
        let bias = 0.5 * f64::from((self.bottom.x - self.top.x).signum());
        let upper_x = self.x_at(top, 0.0) + bias;
        let lower_x = self.x_at(top + SCANLINES, 0.0) + bias;
        let min_x = upper_x.min(lower_x);
        let max_x = upper_x.max(lower_x);
        let first_step = min_x.floor() as i32;
        let last_step = max_x.floor() as i32;
        let scanlines_left_of = |x: i32| {
            if x <= first_step {
                0
            } else if x > last_step {
                SCANLINES
            } else {
                ((f64::from(x) - min_x) * f64::from(SCANLINES) / (max_x - min_x)) as i32
            }
        };

        // Where the edge is left of the pixel, a scanline is wholly covered. Where it is inside, a trapezoid is.
        let right = left + STEPS;
        let whole_scanlines = scanlines_left_of(left);
        let cut_scanlines = scanlines_left_of(right) - whole_scanlines;
        let twice_mean_width = 2 * right - first_step.max(left) - last_step.min(right);
        2 * STEPS * whole_scanlines + cut_scanlines * twice_mean_width
    }
}

/// An edge at which a scanline enters or leaves the filled shape.
struct Boundary {
    edge: PolygonEdge,
    /// 1 where the shape begins, and -1 where it ends.
    sign: i32,
}

/// The edges that cross a scanline, from the left.
fn edges_crossing(edges: &[PolygonEdge], scanline: i32) -> Vec<PolygonEdge> {
    let mut crossing = edges.to_vec();
    crossing.retain(|edge| edge.scanlines().contains(&scanline));
    crossing.sort_by(|a, b| a.x_at(scanline, 0.5).total_cmp(&b.x_at(scanline, 0.5)));
    crossing
}

/// The boundaries of the shape on a scanline, from the left, by the non-zero winding rule.
fn boundaries(edges: &[PolygonEdge], scanline: i32) -> Vec<Boundary> {
    let mut boundaries = Vec::new();
    let mut winding = 0;
    for edge in edges_crossing(edges, scanline) {
        let was_outside = winding == 0;
        winding += edge.winding;
        if was_outside {
            boundaries.push(Boundary { edge, sign: 1 });
        } else if winding == 0 {
            boundaries.push(Boundary { edge, sign: -1 });
        }
    }
    boundaries
}

/// Whether, in the row from scanline `top`, no edge starts, ends, or crosses another edge or the picture's left side.
fn is_simple_row(edges: &[PolygonEdge], top: i32) -> bool {
    let bottom = top + SCANLINES;
    for edge in edges {
        let scanlines = edge.scanlines();
        let touches_row = scanlines.start < bottom && scanlines.end > top;
        let spans_row = scanlines.start <= top && scanlines.end >= bottom;
        if touches_row && !spans_row {
            return false;
        }
    }
    let crossing = edges_crossing(edges, top);
    let keep_their_order = crossing.is_sorted_by_key(|edge| edge.sampled_x(bottom));
    let crosses_left_side = |edge: &PolygonEdge| (edge.x_at(top, 0.0) < 0.0) != (edge.x_at(bottom, 0.0) < 0.0);
    keep_their_order && !crossing.iter().any(crosses_left_side)
}

/// The coverage of each of the `width` pixels in the row that starts at scanline `top`.
fn row_coverage(edges: &[PolygonEdge], top: i32, width: usize) -> Vec<i32> {
    let mut row = vec![0; width];
    if is_simple_row(edges, top) {
        for Boundary { edge, sign } in boundaries(edges, top) {
            for (column, coverage) in row.iter_mut().enumerate() {
                *coverage += sign * edge.coverage_to_right(column as i32 * STEPS, top);
            }
        }
        return row;
    }
    for scanline in top..top + SCANLINES {
        for Boundary { edge, sign } in boundaries(edges, scanline) {
            let x = edge.sampled_x(scanline);
            for (column, coverage) in row.iter_mut().enumerate() {
                let pixel_right = (column as i32 + 1) * STEPS;
                *coverage += sign * 2 * (pixel_right - x).clamp(0, STEPS);
            }
        }
    }
    row
}

/// The edges of closed outlines, apart from those that cross no scanline.
fn edges_of(outlines: &[Vec<FixedPoint>]) -> Vec<PolygonEdge> {
    let mut edges = Vec::new();
    for outline in outlines {
        for (index, &from) in outline.iter().enumerate() {
            let to = outline[(index + 1) % outline.len()];
            let edge = PolygonEdge::new(from, to);
            if !edge.scanlines().is_empty() {
                edges.push(edge);
            }
        }
    }
    edges
}

/// `grey` × `opacity` / 255, worked out with shifts, which do not always round to the nearest.
fn scale(grey: u8, opacity: i32) -> i32 {
    let product = i32::from(grey) * opacity + 127;
    (product + (product >> 8)) >> 8
}

/// A greyscale picture.
pub(super) struct Canvas {
    width: usize,
    /// The grey of each pixel, row by row.
    greys: Vec<u8>,
}

impl Canvas {
    /// Makes a black picture.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, greys: vec![0; width * height] }
    }

    /// Paints everything that the closed outlines wind around.
    pub fn fill(&mut self, outlines: &[Vec<FixedPoint>], grey: u8) {
        let edges = edges_of(outlines);
        for (y, row) in self.greys.chunks_mut(self.width).enumerate() {
            let coverages = row_coverage(&edges, y as i32 * SCANLINES, self.width);
            for (pixel, coverage) in row.iter_mut().zip(coverages) {
                let opacity = (255 * coverage + FULL_COVERAGE / 2) / FULL_COVERAGE;
                *pixel = (scale(grey, opacity) + scale(*pixel, 255 - opacity)) as u8;
            }
        }
    }

    /// The picture's pixels, as `0xrrggbb`.
    pub fn grid(&self) -> Grid<u32> {
        let height = self.greys.len() / self.width;
        Grid::from_fn(self.width, height, |x, y| 0x01_0101 * u32::from(self.greys[y * self.width + x]))
    }
}
