//! How a character LCD module is drawn, and where its pins are. The sizes are Wokwi's.

use super::connector::{BACKPACK_PINS, HEADER_PINS};
use super::controller::Controller;
use super::panel::Panel;
use crate::art::{Anchor, Area, Art, Color, MM, PITCH, Point, perceived};
use crate::base::Grid;
use crate::kit::lcd_cells::{ACROSS, DOT_COLUMNS, DOT_ROWS, DOWN};
use crate::kit::pcb::{self, GOLD, HOLE};

fn to_pixels(millimetres: f64) -> f32 {
    millimetres as f32 * MM
}

/// The area that the characters fill.
fn text_area(panel: &Panel) -> Area {
    let width = to_pixels(ACROSS.size_per_cell * panel.columns as f64);
    let height = to_pixels(DOWN.size_per_cell * panel.rows as f64);
    Area::new(12.45 * MM, 12.55 * MM, width, height)
}

/// The area that the characters fill, with margins in millimetres at the sides, and at the top and the bottom.
fn around_text(panel: &Panel, margin_x: f32, margin_y: f32) -> Area {
    let text = text_area(panel);
    Area::around(text.centre(), text.width + 2.0 * margin_x * MM, text.height + 2.0 * margin_y * MM)
}

/// The width and the height of the module's board.
pub(super) fn module_size(panel: &Panel) -> (f32, f32) {
    let text = text_area(panel);
    (text.width + 23.8 * MM, text.height + 24.5 * MM)
}

/// The positions of the [`HEADER_PINS`].
pub(super) fn header_positions(panel: &Panel) -> [Point; 16] {
    let xs = [32.0, 41.5, 51.5, 60.5, 70.5, 80.0, 89.5, 99.5, 109.0, 118.5, 128.0, 137.5, 147.0, 156.5, 166.5, 176.0];
    let y = 87.5 + text_area(panel).height;
    xs.map(|x| (x, y))
}

/// The positions of the [`BACKPACK_PINS`].
pub(super) const BACKPACK_POSITIONS: [Point; 4] = [(4.0, 32.0), (4.0, 41.5), (4.0, 51.0), (4.0, 60.5)];

/// Draws the board, the bezel and the pins.
pub(super) fn draw_module(art: &mut Art, panel: &Panel, has_backpack: bool) {
    let (width, height) = module_size(panel);
    art.rectangle(Area::new(0.0, 0.0, width, height), 4.0, Color::rgb(0x14693f));
    for corner in pcb::corners(width, height, PITCH) {
        art.disc(corner, 6.4, GOLD);
        art.disc(corner, 4.6, HOLE);
    }

    art.rectangle(around_text(panel, 6.9, 6.4), 3.0, Color::PLASTIC);
    art.rectangle(around_text(panel, 5.5, 3.0), 6.0, Color::rgb(0x0c0d0f));
    let bezel = around_text(panel, 2.0, 4.7);
    for y in [bezel.y, bezel.y + bezel.height] {
        art.line(&[(bezel.x, y), (bezel.x + bezel.width, y)], 2.0, Color::rgb(0x3b3e45));
    }

    if has_backpack {
        for (name, (x, y)) in BACKPACK_PINS.into_iter().zip(BACKPACK_POSITIONS) {
            draw_pad(art, name, (x, y), (x + 10.2, y));
        }
    } else {
        for (name, (x, y)) in HEADER_PINS.into_iter().zip(header_positions(panel)) {
            draw_pad(art, name, (x, y), (x, y - 8.0));
        }
    }
}

fn draw_pad(art: &mut Art, name: &str, at: Point, label_at: Point) {
    art.disc(at, 3.3, GOLD);
    art.disc(at, 1.7, HOLE);
    art.text(name, label_at, 4.1, Anchor::Middle, Color::WHITE);
}

/// Draws the backlight and the characters. `backlight` is the backlight's share of on-time.
pub(super) fn draw_contents(art: &mut Art, panel: &Panel, controller: &Controller, backlight: f32, now: u64) {
    let darkness = 0.6 * (1.0 - perceived(backlight, 2.2));
    art.rectangle(around_text(panel, 4.9, 2.25), 5.0, panel.background.toward(Color::BLACK, darkness));
    // Light text is the backlight shining through, so it dims too.
    let text_color = panel.text_color.toward(Color::BLACK, darkness);
    let text = text_area(panel);
    for cell in panel.cells(controller, now) {
        let area = Area::new(
            text.x + to_pixels(ACROSS.cell_pitch) * cell.column as f32,
            text.y + to_pixels(DOWN.cell_pitch) * cell.row as f32,
            to_pixels(DOT_COLUMNS as f64 * ACROSS.dot_pitch),
            to_pixels(DOT_ROWS as f64 * DOWN.dot_pitch),
        );
        art.rectangle(area, 0.0, Color::BLACK.with_opacity(0.07));
        let dots = Grid::from_fn(DOT_COLUMNS, DOT_ROWS, |x, y| cell.shows_dot(x, y));
        art.dots(dots, area, 0.93, text_color);
    }
}
