//! Lines of text on a plain ground, for whatever a front end shows around a picture.

use tiny_skia::{FillRule, Paint, Pixmap, Transform};

use super::text::{self, Face};

const SIZE: f32 = 13.0;
/// In DejaVu Sans Mono.
const CHARACTER_WIDTH: f32 = 0.602 * SIZE;
const LINE_HEIGHT: u32 = 17;
const PADDING: u32 = 5;

/// Light, fixed-width text on a ground of one colour.
pub(crate) struct Panel(Pixmap);

impl Panel {
    /// A panel that holds `lines`, and is at least `least_width` pixels wide. `ground` is `0xrrggbb`.
    pub fn new(lines: &[impl AsRef<str>], least_width: u32, ground: u32) -> Option<Self> {
        let longest =
            lines.iter().map(|line| line.as_ref().chars().count()).max().unwrap_or(0).min(text::MAX_CHARACTERS);
        let width = least_width.max((longest as f32 * CHARACTER_WIDTH) as u32 + 4 * PADDING);
        let mut pixmap = Pixmap::new(width, Self::height(lines.len()))?;
        let [_, red, green, blue] = ground.to_be_bytes();
        pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, 255));
        let mut paint = Paint::default();
        paint.set_color_rgba8(0xe4, 0xe7, 0xec, 255);
        for (line, row) in lines.iter().zip(0..) {
            if let Some((path, _)) = text::outline(line.as_ref(), SIZE, Face::Fixed) {
                let at = Transform::from_translate(
                    2.0 * PADDING as f32,
                    (PADDING + row * LINE_HEIGHT + LINE_HEIGHT / 2) as f32 + 0.25,
                );
                pixmap.fill_path(&path, &paint, FillRule::Winding, at, None);
            }
        }
        Some(Self(pixmap))
    }

    /// The height in pixels of a panel with this many lines.
    pub fn height(lines: usize) -> u32 {
        lines as u32 * LINE_HEIGHT + 2 * PADDING
    }

    /// How many characters fit a panel of this width.
    pub fn columns(width: u32) -> usize {
        ((width.saturating_sub(4 * PADDING) as f32 / CHARACTER_WIDTH) as usize).max(1)
    }

    /// The width and the height.
    pub fn size(&self) -> (u32, u32) {
        (self.0.width(), self.0.height())
    }

    /// Red, green, blue and alpha of each pixel, in rows from the top left.
    pub fn rgba(&self) -> &[u8] {
        self.0.data()
    }
}
