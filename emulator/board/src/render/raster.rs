//! Paints the shapes that parts describe.

use breadbox_peripherals::Grid;
use breadbox_peripherals::art::{Anchor, Area, Art, Color, Point, Shape};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::text;

pub(super) fn paint(pixmap: &mut Pixmap, art: &Art, transform: Transform) {
    for (shape, color) in &art.0 {
        paint_shape(pixmap, shape, *color, transform);
    }
}

pub(super) fn map(transform: Transform, (x, y): Point) -> Point {
    (transform.sx * x + transform.kx * y + transform.tx, transform.ky * x + transform.sy * y + transform.ty)
}

/// Gives `None` for a shape with no extent.
fn paint_shape(pixmap: &mut Pixmap, shape: &Shape, color: Color, transform: Transform) -> Option<()> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(color.0, color.1, color.2, color.3);
    let scale = transform.sx.hypot(transform.ky);
    let pen = |width: f32| Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
    let mut fill =
        |path: Path, transform: Transform| pixmap.fill_path(&path, &paint, FillRule::Winding, transform, None);
    match *shape {
        Shape::Rectangle(area, corner) => fill(rounded(area, corner)?, transform),
        Shape::Disc((x, y), radius) => fill(PathBuilder::from_circle(x, y, radius)?, transform),
        Shape::Polygon(ref points) => fill(through(points)?, transform),
        Shape::Dots(ref grid, area, share) => fill(dots(grid, area, share)?, transform),
        Shape::Text(ref words, (x, y), size, anchor) => {
            let (path, width) = text::outline(words, size, text::Face::Proportional)?;
            let at = transform.pre_translate(x, y);
            let placed = match anchor {
                Anchor::Start => at,
                Anchor::Middle => at.pre_translate(-width / 2.0, 0.0),
                Anchor::Rising => at.pre_rotate(-90.0),
                Anchor::Hanging => at.pre_rotate(-90.0).pre_translate(-width, 0.0),
                Anchor::Upright => {
                    Transform::from_row(scale, 0.0, 0.0, scale, at.tx, at.ty).pre_translate(-width / 2.0, 0.0)
                }
            };
            fill(path, placed);
        }
        Shape::Ring((x, y), radius, width) => {
            pixmap.stroke_path(&PathBuilder::from_circle(x, y, radius)?, &paint, &pen(width), transform, None);
        }
        Shape::Line(ref points, width) => pixmap.stroke_path(&through(points)?, &paint, &pen(width), transform, None),
        Shape::Glow(centre, radius) => glow(pixmap, map(transform, centre), radius * scale, color),
    }
    Some(())
}

fn through(points: &[Point]) -> Option<Path> {
    let (&(x, y), rest) = points.split_first()?;
    let mut builder = PathBuilder::new();
    builder.move_to(x, y);
    rest.iter().for_each(|&(x, y)| builder.line_to(x, y));
    builder.finish()
}

/// Dots that touch are joined into runs, which fill far quicker.
fn dots(grid: &Grid<bool>, area: Area, share: f32) -> Option<Path> {
    let (width, height) = (area.width / grid.width() as f32, area.height / grid.height() as f32);
    let mut builder = PathBuilder::new();
    for (y, row) in grid.rows().enumerate() {
        let mut x = 0.0;
        for run in row.chunk_by(|a, b| a == b && share >= 1.0) {
            if run[0] {
                let (left, top, length) = (area.x + x * width, area.y + y as f32 * height, run.len() as f32);
                builder.push_rect(Rect::from_xywh(left, top, length * width * share, height * share)?);
            }
            x += run.len() as f32;
        }
    }
    builder.finish()
}

fn rounded(Area { x: left, y: top, width, height }: Area, corner: f32) -> Option<Path> {
    let (right, bottom, corner) = (left + width, top + height, corner.min(width / 2.0).min(height / 2.0));
    // A cubic whose handles end this far from the corner is nearly a quarter circle.
    let handle = 0.448 * corner;
    let mut builder = PathBuilder::new();
    builder.move_to(left + corner, top);
    builder.line_to(right - corner, top);
    builder.cubic_to(right - handle, top, right, top + handle, right, top + corner);
    builder.line_to(right, bottom - corner);
    builder.cubic_to(right, bottom - handle, right - handle, bottom, right - corner, bottom);
    builder.line_to(left + corner, bottom);
    builder.cubic_to(left + handle, bottom, left, bottom - handle, left, bottom - corner);
    builder.line_to(left, top + corner);
    builder.cubic_to(left, top + handle, left + handle, top, left + corner, top);
    builder.close();
    builder.finish()
}

/// Light adds to what is under it, as a screen blend. The picture is opaque, so alpha is left alone.
fn glow(pixmap: &mut Pixmap, (x, y): Point, radius: f32, Color(red, green, blue, alpha): Color) {
    let (width, height) = (pixmap.width() as usize, pixmap.height() as usize);
    let span = |centre: f32, limit: usize| {
        ((centre - radius) as usize).min(limit)..((centre + radius + 1.0) as usize).min(limit)
    };
    let (pixels, _) = pixmap.data_mut().as_chunks_mut::<4>();
    for row in span(y, height) {
        let columns = span(x, width);
        for (pixel, column) in pixels[row * width..][columns.clone()].iter_mut().zip(columns) {
            let (dx, dy) = (column as f32 + 0.5 - x, row as f32 + 0.5 - y);
            let nearness = (1.0 - (dx * dx + dy * dy) / (radius * radius)).max(0.0);
            let strength = (nearness * nearness * nearness * f32::from(alpha)) as u32;
            for (channel, light) in pixel.iter_mut().zip([red, green, blue]) {
                *channel += ((u32::from(255 - *channel) * u32::from(light) * strength) >> 16) as u8;
            }
        }
    }
}
