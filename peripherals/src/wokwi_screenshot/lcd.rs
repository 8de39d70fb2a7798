//! The picture that `take-screenshot` gives of a character LCD.
//!
//! Wokwi's screenshot is a smoothed drawing of the display at 96 pixels to the inch, and scenarios compare it byte for
//! byte. So each rounding here is the one that fits Wokwi's published images. Those all have black text on a lit green
//! 16 × 2 display and no cursor. Other cases follow the same rules, but are unverified.

use std::ops::Range;

use crate::art::Color;
use crate::base::Grid;
use crate::kit::lcd_cells::{ACROSS, Axis, DOWN, UNDERLINE_ROW};

const PIXELS_PER_MM: f64 = 96.0 / 25.4;
/// The number of sub-pixel steps in a pixel. Edges are rounded to a step.
const STEPS: u32 = 256;
/// The opacity, out of 255, of the shadow that every cell has.
const SHADOW_OPACITY: u32 = 12;

/// All that a character LCD shows at one instant.
pub(crate) struct LcdContents {
    pub columns: usize,
    pub rows: usize,
    pub characters: Vec<LcdCharacter>,
    pub text_color: Color,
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
pub(crate) fn picture(contents: &LcdContents) -> Grid<u32> {
    let across = ShadowPattern::new(ACROSS, contents.columns);
    let down = ShadowPattern::new(DOWN, contents.rows);
    let mut text = Coverage::new(across.pixels(), down.pixels());
    for character in &contents.characters {
        text.add_character(character);
    }
    let background =
        if contents.is_backlit { contents.background } else { contents.background.toward(Color::BLACK, 0.5) };

    Grid::from_fn(text.width, text.height, |x, y| {
        let shadow_opacity = shadow_at(&across, &down, x, y);
        let text_opacity = text.opacity_at(x, y);
        let blend = |background: u8, text: u8| {
            let shaded = scale(background.into(), 255 - shadow_opacity);
            scale_text(shaded, 255 - text_opacity) + scale_text(text.into(), text_opacity)
        };
        let red = blend(background.0, contents.text_color.0);
        let green = blend(background.1, contents.text_color.1);
        let blue = blend(background.2, contents.text_color.2);
        red << 16 | green << 8 | blue
    })
}

/// How much of each pixel the text covers.
struct Coverage {
    width: usize,
    height: usize,
    /// The covered area of each pixel in square [steps](STEPS), row by row.
    areas: Vec<u32>,
}

impl Coverage {
    fn new(width: usize, height: usize) -> Self {
        Self { width, height, areas: vec![0; width * height] }
    }

    fn add_character(&mut self, character: &LcdCharacter) {
        let left = character.column as f64 * ACROSS.cell_pitch;
        let top = character.row as f64 * DOWN.cell_pitch;
        for &(x, y) in &character.dots {
            self.add_rectangle(Span::of_dot(ACROSS, left, x), Span::of_dot(DOWN, top, y));
        }
        let cell_width = Span::from_millimetres(left, ACROSS.cell);
        if character.has_block_cursor {
            self.add_rectangle(cell_width, Span::from_millimetres(top, DOWN.cell));
        } else if character.has_underline_cursor {
            self.add_rectangle(cell_width, Span::of_dot(DOWN, top, UNDERLINE_ROW));
        }
    }

    fn add_rectangle(&mut self, across: Span, down: Span) {
        for y in down.pixels() {
            for x in across.pixels() {
                // The last column and row of a 20 × 4 display overhang the picture.
                if x < self.width && y < self.height {
                    self.areas[y * self.width + x] += across.overlap(x) * down.overlap(y);
                }
            }
        }
    }

    fn opacity_at(&self, x: usize, y: usize) -> u32 {
        opacity(self.areas[y * self.width + x])
    }
}

/// An interval along one axis, in [`STEPS`].
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    fn from_millimetres(start: f64, length: f64) -> Self {
        Self::from_pixels(start * PIXELS_PER_MM, (start + length) * PIXELS_PER_MM)
    }

    fn from_pixels(start: f64, end: f64) -> Self {
        let to_steps = |pixels: f64| (pixels * f64::from(STEPS)).round() as u32;
        Self { start: to_steps(start), end: to_steps(end) }
    }

    /// The span of one dot of the cell that begins at `cell_start` millimetres.
    fn of_dot(axis: Axis, cell_start: f64, dot: usize) -> Self {
        Self::from_millimetres(cell_start + dot as f64 * axis.dot_pitch, axis.dot)
    }

    /// The pixels that the span touches.
    fn pixels(self) -> Range<usize> {
        (self.start / STEPS) as usize..self.end.div_ceil(STEPS) as usize
    }

    /// How many steps of a pixel the span covers.
    fn overlap(self, pixel: usize) -> u32 {
        let pixel_start = pixel as u32 * STEPS;
        let start = self.start.max(pixel_start);
        let end = self.end.min(pixel_start + STEPS);
        end.saturating_sub(start)
    }
}

/// The cells' shadows along one axis: a tile of whole pixels, stretched to the cells' pitch and repeated.
struct ShadowPattern {
    /// The extent of the whole picture.
    picture: Span,
    /// The extent of the shadow within the tile.
    cell: Span,
    /// The size of the tile, in its own pixels.
    tile_size: usize,
    /// The number of the tile's pixels in one pixel of the picture.
    ratio: f64,
}

/// One of the tile's pixels that is blended into a pixel of the picture.
#[derive(Clone, Copy)]
struct Tap {
    /// How many steps of the tile's pixel are in shadow.
    overlap: u32,
    /// The pixel's weight in the interpolation.
    weight: f64,
}

impl ShadowPattern {
    fn new(axis: Axis, cells: usize) -> Self {
        let cell_pitch = axis.cell_pitch * PIXELS_PER_MM;
        let tile_size = cell_pitch.floor();
        Self {
            picture: Span::from_millimetres(0.0, axis.size_per_cell * cells as f64),
            cell: Span::from_pixels(0.0, tile_size * axis.cell / axis.cell_pitch),
            tile_size: tile_size as usize,
            ratio: tile_size / cell_pitch,
        }
    }

    /// The size of the picture along this axis, in pixels.
    fn pixels(&self) -> usize {
        self.picture.pixels().end
    }

    /// The tile's four pixels that are nearest to a pixel of the picture.
    fn taps(&self, pixel: usize) -> [Tap; 4] {
        // The position is exact in the middle, and moves out from there by a ratio that has 16 bits after the point.
        let middle = self.pixels() as f64 / 2.0;
        let from_middle = pixel as f64 + 0.5 - middle;
        let position = middle * self.ratio + from_middle * (self.ratio * 65536.0).round() / 65536.0;
        let step = (position * f64::from(STEPS)).floor();
        let position = (step + 0.5) / f64::from(STEPS) - 0.5;
        [-1.0, 0.0, 1.0, 2.0].map(|offset| {
            let source = position.floor() + offset;
            let tile_pixel = source.rem_euclid(self.tile_size as f64) as usize;
            Tap { overlap: self.cell.overlap(tile_pixel), weight: catmull_rom((source - position).abs()) }
        })
    }
}

/// The opacity of the cells' shadows at a pixel, out of 255, by bicubic interpolation of the tile.
fn shadow_at(across: &ShadowPattern, down: &ShadowPattern, x: usize, y: usize) -> u32 {
    let columns = across.taps(x);
    let mut smoothed = 0.0;
    for row in down.taps(y) {
        for column in columns {
            let shadow = scale(SHADOW_OPACITY, opacity(column.overlap * row.overlap));
            smoothed += f64::from(shadow) * column.weight * row.weight;
        }
    }
    let area_in_picture = across.picture.overlap(x) * down.picture.overlap(y);
    scale(smoothed.round() as u32, opacity(area_in_picture))
}

/// The weight of a sample at `distance` pixels, in Catmull-Rom interpolation.
fn catmull_rom(distance: f64) -> f64 {
    if distance < 1.0 {
        (1.5 * distance - 2.5) * distance * distance + 1.0
    } else {
        ((2.5 - 0.5 * distance) * distance - 4.0) * distance + 2.0
    }
}

/// Turns a covered area, in square steps, into an opacity out of 255.
fn opacity(area: u32) -> u32 {
    (area / STEPS).min(255)
}

/// `value` × `opacity` / 255, rounded to the nearest whole number.
fn scale(value: u32, opacity: u32) -> u32 {
    (value * opacity + 127) / 255
}

/// `value` × `opacity` / 255, as Wokwi rounds it for text: a fraction just over a half rounds down.
fn scale_text(value: u32, opacity: u32) -> u32 {
    (value * opacity + 126) / 255
}
