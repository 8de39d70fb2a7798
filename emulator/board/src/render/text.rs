//! Lettering, as outlines, so that it turns and scales with its part.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlineCurve, Point};
use tiny_skia::{Path, PathBuilder};

/// No label needs more, and the bound keeps a huge one from stalling the drawing.
pub(super) const MAX_CHARACTERS: usize = 500;
/// The height of a capital, as a share of the font's size.
const CAP_HEIGHT: f32 = 0.73;

static FONTS: LazyLock<[Option<FontRef<'static>>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans_mono::regular()].map(|bytes| FontRef::try_from_slice(bytes).ok())
});

#[derive(Clone, Copy)]
pub(super) enum Face {
    Proportional,
    Fixed,
}

/// The outline of a line of text that starts at x = 0 with the middle of its capitals at y = 0, and its width.
pub(super) fn outline(text: &str, size: f32, face: Face) -> Option<(Path, f32)> {
    let font = FONTS[face as usize].as_ref()?;
    let scale = size / font.units_per_em()?;
    let (mut builder, mut pen) = (PathBuilder::new(), 0.0);
    for glyph in text.chars().take(MAX_CHARACTERS).map(|character| font.glyph_id(character)) {
        let place = |point: &Point| (pen + point.x * scale, CAP_HEIGHT * size / 2.0 - point.y * scale);
        let mut end = None;
        for curve in font.outline(glyph).map(|outline| outline.curves).unwrap_or_default() {
            let points: Vec<(f32, f32)> = match &curve {
                OutlineCurve::Line(a, b) => [a, b].map(place).into(),
                OutlineCurve::Quad(a, b, c) => [a, b, c].map(place).into(),
                OutlineCurve::Cubic(a, b, c, d) => [a, b, c, d].map(place).into(),
            };
            if end.replace(points[points.len() - 1]) != Some(points[0]) {
                builder.move_to(points[0].0, points[0].1);
            }
            match points[1..] {
                [b] => builder.line_to(b.0, b.1),
                [b, c] => builder.quad_to(b.0, b.1, c.0, c.1),
                [b, c, d] => builder.cubic_to(b.0, b.1, c.0, c.1, d.0, d.1),
                _ => {}
            }
        }
        pen += font.h_advance_unscaled(glyph) * scale;
    }
    Some((builder.finish()?, pen))
}
