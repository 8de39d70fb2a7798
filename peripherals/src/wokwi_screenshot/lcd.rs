//! The picture that `take-screenshot` gives.
//!
//! Wokwi's is a smoothed drawing of the glass at 96 pixels to the inch, and scenarios compare it byte for byte. So each
//! rounding here is the one that fits Wokwi's published images. Those have black text on a lit green 16 × 2 display
//! and no cursor; the rest is by analogy.

use std::ops::Range;

use crate::art::Color;
use crate::base::Grid;
use crate::kit::lcd_cells::{ACROSS, Axis, DOWN};

const PIXELS_PER_MM: f64 = 96.0 / 25.4;
/// Edges fall on this many steps within a pixel.
const STEPS: u32 = 256;
/// The opacity, out of 255, of the shadow that every cell has.
const SHADOW: u32 = 12;

/// All that a character LCD shows at one instant.
pub(crate) struct LcdContents {
    pub columns: usize,
    pub rows: usize,
    pub characters: Vec<LcdCharacter>,
    pub ink: Color,
    pub background: Color,
    pub is_backlit: bool,
}

/// What one cell of a character LCD shows.
pub(crate) struct LcdCharacter {
    pub column: usize,
    pub row: usize,
    /// The dots that are on, each as `(x, y)` within the cell.
    pub dots: Vec<(usize, usize)>,
    pub has_block_cursor: bool,
    pub has_underline_cursor: bool,
}

/// The picture of a character LCD, as `0xrrggbb`.
pub(crate) fn picture(glass: &LcdContents) -> Grid<u32> {
    let (across, down) = (Shadow::new(ACROSS, glass.columns), Shadow::new(DOWN, glass.rows));
    let (width, height) = (across.pixels(), down.pixels());
    let mut inked = vec![0; width * height];
    let mut ink = |xs: Span, ys: Span| {
        // The last column and row of a 20 × 4 display overhang the picture.
        let pixels = ys.pixels().flat_map(|y| xs.pixels().map(move |x| (x, y)));
        for (x, y) in pixels.filter(|&(x, y)| x < width && y < height) {
            inked[y * width + x] += xs.cover(x) * ys.cover(y);
        }
    };
    for cell in &glass.characters {
        let (left, top) = (cell.column as f64 * ACROSS.cell_pitch, cell.row as f64 * DOWN.cell_pitch);
        let dot = |axis: Axis, start: f64, index: usize| Span::new(start + index as f64 * axis.dot_pitch, axis.dot);
        cell.dots.iter().for_each(|&(x, y)| ink(dot(ACROSS, left, x), dot(DOWN, top, y)));
        if cell.has_block_cursor {
            ink(Span::new(left, ACROSS.cell), Span::new(top, DOWN.cell));
        } else if cell.has_underline_cursor {
            ink(Span::new(left, ACROSS.cell), dot(DOWN, top, 7));
        }
    }
    let paper = if glass.is_backlit { glass.background } else { glass.background.toward(Color::BLACK, 0.5) };
    let channels = [(paper.0, glass.ink.0), (paper.1, glass.ink.1), (paper.2, glass.ink.2)];
    Grid::from_fn(width, height, |x, y| {
        let (shadow, cover) = (shadow_at(&across, &down, x, y), opacity(inked[y * width + x]));
        channels.iter().fold(0, |rgb, &(paper, ink)| {
            let shaded = scale(paper.into(), 255 - shadow);
            rgb << 8 | (scale_ink(shaded, 255 - cover) + scale_ink(ink.into(), cover))
        })
    })
}

/// A stretch of one axis, in [`STEPS`].
#[derive(Clone, Copy)]
struct Span(u32, u32);

impl Span {
    /// From its start and length in millimetres.
    fn new(start: f64, length: f64) -> Self {
        Self::in_pixels(start * PIXELS_PER_MM, (start + length) * PIXELS_PER_MM)
    }

    fn in_pixels(start: f64, end: f64) -> Self {
        let [start, end] = [start, end].map(|edge| (edge * f64::from(STEPS)).round() as u32);
        Self(start, end)
    }

    fn pixels(self) -> Range<usize> {
        (self.0 / STEPS) as usize..self.1.div_ceil(STEPS) as usize
    }

    /// How many steps of a pixel it covers.
    fn cover(self, pixel: usize) -> u32 {
        let start = pixel as u32 * STEPS;
        self.1.min(start + STEPS).saturating_sub(self.0.max(start))
    }
}

/// The cells' shadows along one axis: a tile of whole pixels, stretched to the cells' pitch and repeated.
struct Shadow {
    picture: Span,
    cell: Span,
    tile: usize,
    /// Pixels of the tile in a pixel of the picture.
    ratio: f64,
}

impl Shadow {
    fn new(axis: Axis, cells: usize) -> Self {
        let tile = (axis.cell_pitch * PIXELS_PER_MM).floor();
        Self {
            picture: Span::new(0.0, axis.share * cells as f64),
            cell: Span::in_pixels(0.0, tile * axis.cell / axis.cell_pitch),
            tile: tile as usize,
            ratio: tile / (axis.cell_pitch * PIXELS_PER_MM),
        }
    }

    fn pixels(&self) -> usize {
        self.picture.pixels().end
    }

    /// The cover and the weight of the tile's four pixels that are nearest to one of the picture's.
    fn samples(&self, pixel: usize) -> [(u32, f64); 4] {
        // The place is exact in the middle, and moves out from there by a ratio that has 16 bits after the point.
        let middle = self.pixels() as f64 / 2.0;
        let place = middle * self.ratio + (pixel as f64 + 0.5 - middle) * (self.ratio * 65536.0).round() / 65536.0;
        let place = ((place * f64::from(STEPS)).floor() + 0.5) / f64::from(STEPS) - 0.5;
        [-1.0, 0.0, 1.0, 2.0].map(|offset| {
            let source = place.floor() + offset;
            (self.cell.cover(source.rem_euclid(self.tile as f64) as usize), catmull_rom((source - place).abs()))
        })
    }
}

fn shadow_at(across: &Shadow, down: &Shadow, x: usize, y: usize) -> u32 {
    let columns = across.samples(x);
    let row = |(height, weight): (u32, f64)| {
        columns.map(|(width, share)| f64::from(scale(SHADOW, opacity(width * height))) * share * weight)
    };
    let smoothed: f64 = down.samples(y).into_iter().flat_map(row).sum();
    scale(smoothed.round() as u32, opacity(across.picture.cover(x) * down.picture.cover(y)))
}

fn catmull_rom(distance: f64) -> f64 {
    if distance < 1.0 {
        (1.5 * distance - 2.5) * distance * distance + 1.0
    } else {
        ((2.5 - 0.5 * distance) * distance - 4.0) * distance + 2.0
    }
}

/// From an area in square steps to an opacity out of 255.
fn opacity(area: u32) -> u32 {
    (area / STEPS).min(255)
}

/// `value` × `opacity` / 255, to the nearest.
fn scale(value: u32, opacity: u32) -> u32 {
    (value * opacity + 127) / 255
}

/// The same, but just over a half rounds down.
fn scale_ink(value: u32, opacity: u32) -> u32 {
    (value * opacity + 126) / 255
}
