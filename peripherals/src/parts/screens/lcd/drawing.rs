//! How a module looks, and where its pins are. The sizes are Wokwi's.

use super::connector::{BACKPACK, HEADER};
use super::controller::Controller;
use super::glass::Glass;
use crate::art::{Anchor, Area, Art, Color, MM, PITCH, Point, perceived};
use crate::base::Grid;
use crate::kit::lcd_cells::{ACROSS, DOWN};

const GOLD: Color = Color::rgb(0xd9b95c);
const HOLE: Color = Color::rgb(0x15171a);

/// The area that the characters fill.
fn field(glass: &Glass) -> Area {
    let (width, height) = (ACROSS.share * glass.columns as f64, DOWN.share * glass.rows as f64);
    Area::new(12.45 * MM, 12.55 * MM, width as f32 * MM, height as f32 * MM)
}

/// That area, with margins in millimetres.
fn around_field(glass: &Glass, across: f32, down: f32) -> Area {
    let field = field(glass);
    Area::around(field.centre(), field.width + 2.0 * across * MM, field.height + 2.0 * down * MM)
}

pub(super) fn size(glass: &Glass) -> (f32, f32) {
    (field(glass).width + 23.8 * MM, field(glass).height + 24.5 * MM)
}

pub(super) fn header_pins(glass: &Glass) -> [Point; 16] {
    [32.0, 41.5, 51.5, 60.5, 70.5, 80.0, 89.5, 99.5, 109.0, 118.5, 128.0, 137.5, 147.0, 156.5, 166.5, 176.0]
        .map(|x| (x, 87.5 + field(glass).height))
}

pub(super) fn backpack_pins() -> [Point; 4] {
    [32.0, 41.5, 51.0, 60.5].map(|y| (4.0, y))
}

pub(super) fn module(art: &mut Art, glass: &Glass, has_backpack: bool) {
    let (width, height) = size(glass);
    art.rectangle(Area::new(0.0, 0.0, width, height), 4.0, Color::rgb(0x14693f));
    for corner in [(PITCH, PITCH), (width - PITCH, PITCH), (PITCH, height - PITCH), (width - PITCH, height - PITCH)] {
        art.disc(corner, 6.4, GOLD);
        art.disc(corner, 4.6, HOLE);
    }
    art.rectangle(around_field(glass, 6.9, 6.4), 3.0, Color::PLASTIC);
    art.rectangle(around_field(glass, 5.5, 3.0), 6.0, Color::rgb(0x0c0d0f));
    let bezel = around_field(glass, 2.0, 4.7);
    for y in [bezel.y, bezel.y + bezel.height] {
        art.line(&[(bezel.x, y), (bezel.x + bezel.width, y)], 2.0, Color::rgb(0x3b3e45));
    }
    let mut pad = |name: &str, at: Point, label: Point| {
        art.disc(at, 3.3, GOLD);
        art.disc(at, 1.7, HOLE);
        art.text(name, label, 4.1, Anchor::Middle, Color::WHITE);
    };
    if has_backpack {
        BACKPACK.into_iter().zip(backpack_pins()).for_each(|(name, (x, y))| pad(name, (x, y), (x + 10.2, y)));
    } else {
        HEADER.into_iter().zip(header_pins(glass)).for_each(|(name, (x, y))| pad(name, (x, y), (x, y - 8.0)));
    }
}

pub(super) fn picture(art: &mut Art, glass: &Glass, controller: &Controller, backlight: f32, now: u64) {
    let darkness = 0.6 * (1.0 - perceived(backlight, 2.2));
    art.rectangle(around_field(glass, 4.9, 2.25), 5.0, glass.background.toward(Color::BLACK, darkness));
    // Light text is the backlight shining through, so it dims too.
    let ink = glass.ink.toward(Color::BLACK, darkness);
    let (field, pixels) = (field(glass), |millimetres: f64| millimetres as f32 * MM);
    for cell in glass.cells(controller, now) {
        let area = Area::new(
            field.x + pixels(ACROSS.cell_pitch) * cell.column as f32,
            field.y + pixels(DOWN.cell_pitch) * cell.row as f32,
            pixels(5.0 * ACROSS.dot_pitch),
            pixels(8.0 * DOWN.dot_pitch),
        );
        art.rectangle(area, 0.0, Color::BLACK.with_opacity(0.07));
        let is_on = |x, y| cell.glyph.has_dot(x, y) || cell.cursor.block || cell.cursor.underline && y == 7;
        art.dots(Grid::from_fn(5, 8, is_on), area, 0.93, ink);
    }
}
