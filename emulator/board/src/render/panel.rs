//! Lines of text on a plain background, for the panes and overlays that the window shows around a picture.

use tiny_skia::{FillRule, Paint, Pixmap, Transform};

use super::text::{self, Typeface};

/// The size of the font, in pixels like all lengths here.
const FONT_SIZE: f32 = 13.0;
/// The width of every character of DejaVu Sans Mono.
const CHARACTER_WIDTH: f32 = 0.602 * FONT_SIZE;
const LINE_HEIGHT: u32 = 17;
/// The space to the left and to the right of the text.
const SIDE_PADDING: u32 = 10;
/// The space above and below the text.
const VERTICAL_PADDING: u32 = 5;
/// How far the text sits below the middle pixel of its line, which puts its baseline on the edge of a pixel.
const BASELINE_OFFSET: f32 = 0.25;

/// An image of light, fixed-width text on a background of one colour.
pub(crate) struct Panel(Pixmap);

impl Panel {
    /// Paints a panel that holds `lines`, and is at least `least_width` pixels wide. `background` is `0xrrggbb`.
    pub fn new(lines: &[impl AsRef<str>], least_width: u32, background: u32) -> Option<Self> {
        let width = Self::width_to_hold(lines).max(least_width);
        let mut pixmap = Pixmap::new(width, Self::height(lines.len()))?;
        let [_, red, green, blue] = background.to_be_bytes();
        pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, 255));

        let mut paint = Paint::default();
        paint.set_color_rgba8(0xe4, 0xe7, 0xec, 255);
        for (row, line) in lines.iter().enumerate() {
            if let Some(outline) = text::outline(line.as_ref(), FONT_SIZE, Typeface::Monospace) {
                let middle = VERTICAL_PADDING + row as u32 * LINE_HEIGHT + LINE_HEIGHT / 2;
                let transform = Transform::from_translate(SIDE_PADDING as f32, middle as f32 + BASELINE_OFFSET);
                pixmap.fill_path(&outline.path, &paint, FillRule::Winding, transform, None);
            }
        }
        Some(Self(pixmap))
    }

    fn width_to_hold(lines: &[impl AsRef<str>]) -> u32 {
        let lengths = lines.iter().map(|line| line.as_ref().chars().count());
        let columns = lengths.max().unwrap_or(0).min(text::MAX_CHARACTERS);
        (columns as f32 * CHARACTER_WIDTH) as u32 + 2 * SIDE_PADDING
    }

    /// The height in pixels of a panel with this many lines.
    pub fn height(lines: usize) -> u32 {
        lines as u32 * LINE_HEIGHT + 2 * VERTICAL_PADDING
    }

    /// How many characters fit in a line of a panel of this width. It is at least 1.
    pub fn columns(width: u32) -> usize {
        let text_width = width.saturating_sub(2 * SIDE_PADDING);
        let columns = (text_width as f32 / CHARACTER_WIDTH) as usize;
        columns.max(1)
    }

    /// The panel's width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.0.width(), self.0.height())
    }

    /// The panel's pixels, in rows from the top left. Each has four bytes: red, green, blue and alpha.
    pub fn rgba(&self) -> &[u8] {
        self.0.data()
    }
}
