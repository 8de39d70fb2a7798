//! Fills outlines in grey, with their edges smoothed exactly as in Wokwi's screenshots.
//!
//! Those are compared pixel for pixel, so every rounding here matters. The rules are those of Cairo's sampling grid:
//! a pixel has 256 steps across and 15 lines down, and a row in which no edge starts, ends or crosses another is
//! covered by area in place of line by line.

use crate::base::Grid;

/// The units of a [`Spot`] in a pixel.
pub(super) const STEPS: i32 = 256;
const LINES: i32 = 15;

/// `(x, y)`, with y downwards.
pub(super) type Spot = (i32, i32);

#[derive(Clone, Copy, Debug)]
struct Edge {
    top: Spot,
    bottom: Spot,
    /// 1 if its outline runs down it, and -1 if up.
    winding: i32,
}

impl Edge {
    /// The sampling lines that it crosses.
    fn lines(&self) -> std::ops::Range<i32> {
        let nearest = |(_, y): Spot| (LINES * y + STEPS / 2).div_euclid(STEPS);
        nearest(self.top)..nearest(self.bottom)
    }

    /// Where it is at the top of a line, or further down by a share of one.
    fn x(&self, line: i32, share: f64) -> f64 {
        let y = (f64::from(line) + share) * f64::from(STEPS) / f64::from(LINES);
        let (run, drop) = (f64::from(self.bottom.0 - self.top.0), f64::from(self.bottom.1 - self.top.1));
        f64::from(self.top.0) + (y - f64::from(self.top.1)) * run / drop
    }

    /// The step at which it is sampled on a line.
    fn sample(&self, line: i32) -> i32 {
        (self.x(line, 0.5) + 0.5).floor() as i32
    }

    /// Twice the area to its right in the pixel that starts at `left`, in the row that starts at line `first`.
    fn area(&self, first: i32, left: i32) -> i32 {
        let lean = 0.5 * f64::from((self.bottom.0 - self.top.0).signum());
        let [upper, lower] = [first, first + LINES].map(|line| self.x(line, 0.0) + lean);
        let (least, most) = (upper.min(lower), upper.max(lower));
        let (from, to, right) = (least.floor() as i32, most.floor() as i32, left + STEPS);
        let lines_before = |x: i32| match x {
            _ if x <= from => 0,
            _ if x > to => LINES,
            _ => ((f64::from(x) - least) * f64::from(LINES) / (most - least)) as i32,
        };
        let (passed, within) = (lines_before(left), lines_before(right) - lines_before(left));
        2 * STEPS * passed + within * (2 * right - from.max(left) - to.min(right))
    }
}

/// The edges that cross a line, from the left.
fn crossing(edges: &[Edge], line: i32) -> Vec<Edge> {
    let mut found: Vec<Edge> = edges.iter().filter(|edge| edge.lines().contains(&line)).copied().collect();
    found.sort_by(|a, b| a.x(line, 0.5).total_cmp(&b.x(line, 0.5)));
    found
}

/// Of those, each at which the shape begins, with 1, or ends, with -1.
fn borders(edges: Vec<Edge>) -> impl Iterator<Item = (Edge, i32)> {
    let mut winding = 0;
    edges.into_iter().filter_map(move |edge| {
        let was_outside = winding == 0;
        winding += edge.winding;
        (was_outside || winding == 0).then_some((edge, if was_outside { 1 } else { -1 }))
    })
}

/// Whether the edges run through the row that starts at line `first` without meeting each other or the picture's side.
fn is_plain(edges: &[Edge], first: i32) -> bool {
    let (next, through) = (first + LINES, crossing(edges, first));
    let mut present = edges.iter().map(Edge::lines).filter(|lines| lines.start < next && lines.end > first);
    present.all(|lines| lines.start <= first && lines.end >= next)
        && through.is_sorted_by_key(|edge| edge.sample(next))
        && through.iter().all(|edge| (edge.x(first, 0.0) < 0.0) == (edge.x(next, 0.0) < 0.0))
}

/// So many 255ths of a grey, rounded by shifts, which is not always to the nearest.
fn share(grey: u8, opacity: i32) -> i32 {
    let product = i32::from(grey) * opacity + 127;
    (product + (product >> 8)) >> 8
}

/// A grey picture that starts black.
pub(super) struct Canvas {
    width: usize,
    greys: Vec<u8>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, greys: vec![0; width * height] }
    }

    /// Paints all that the closed outlines wind around.
    pub fn fill(&mut self, outlines: &[Vec<Spot>], grey: u8) {
        let sides = outlines.iter().flat_map(|outline| outline.iter().zip(outline.iter().cycle().skip(1)));
        let edge = |(&from, &to): (&Spot, &Spot)| {
            if from.1 < to.1 {
                Edge { top: from, bottom: to, winding: 1 }
            } else {
                Edge { top: to, bottom: from, winding: -1 }
            }
        };
        let edges: Vec<Edge> = sides.map(edge).filter(|edge| !edge.lines().is_empty()).collect();
        for (row, first) in self.greys.chunks_mut(self.width).zip((0..).step_by(LINES as usize)) {
            let mut areas = vec![0; row.len()];
            let mut add = |sign: i32, area: &dyn Fn(i32) -> i32| {
                areas.iter_mut().zip((0..).step_by(STEPS as usize)).for_each(|(sum, left)| *sum += sign * area(left));
            };
            if is_plain(&edges, first) {
                borders(crossing(&edges, first)).for_each(|(edge, sign)| add(sign, &|left| edge.area(first, left)));
            } else {
                for line in first..first + LINES {
                    for (x, sign) in borders(crossing(&edges, line)).map(|(edge, sign)| (edge.sample(line), sign)) {
                        add(sign, &|left| 2 * (left + STEPS - x).clamp(0, STEPS));
                    }
                }
            }
            for (pixel, area) in row.iter_mut().zip(areas) {
                let opacity = (255 * area + STEPS * LINES) / (2 * STEPS * LINES);
                *pixel = (share(grey, opacity) + share(*pixel, 255 - opacity)) as u8;
            }
        }
    }

    /// The pixels as `0xrrggbb`.
    pub fn grid(&self) -> Grid<u32> {
        let height = self.greys.len() / self.width;
        Grid::from_fn(self.width, height, |x, y| 0x01_0101 * u32::from(self.greys[y * self.width + x]))
    }
}
