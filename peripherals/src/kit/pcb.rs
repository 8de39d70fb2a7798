//! Draws what the printed circuit boards of modules have in common.

use crate::art::{Area, Art, Color, Point};

/// The colour of the lettering on a board.
pub(crate) const SILKSCREEN: Color = Color::rgb(0xeef2f6);
/// The colour of the dark background that shows through a hole.
pub(crate) const HOLE: Color = Color::rgb(0x15171a);
/// The colour of the gold pads on a display's board.
pub(crate) const GOLD: Color = Color::rgb(0xd9b95c);
/// The colour of the ring around a plated hole.
const PLATING: Color = Color::rgb(0xd9c27a);

/// Draws a circuit board with a darker edge.
pub(crate) fn board(art: &mut Art, area: Area, color: Color) {
    art.rectangle(area, 3.5, color.toward(Color::BLACK, 0.35));
    art.rectangle(Area::around(area.centre(), area.width - 2.0, area.height - 2.0), 2.8, color);
}

/// Draws a plated hole.
pub(crate) fn hole(art: &mut Art, at: Point, radius: f32) {
    art.disc(at, radius + 1.5, PLATING);
    art.disc(at, radius, HOLE);
}

/// Draws one pin of a header, from its plastic block to its tip.
pub(crate) fn header_pin(art: &mut Art, block: Point, tip: Point) {
    art.rectangle(Area::around(block, 9.0, 9.0), 1.5, Color::PLASTIC);
    art.line(&[block, tip], 2.6, Color::METAL);
}

/// Draws a chip with four legs above and four below.
pub(crate) fn chip(art: &mut Art, body: Area) {
    let (_, middle) = body.centre();
    for leg in 0..4 {
        let x = body.x + body.width * (leg as f32 + 0.5) / 4.0;
        art.rectangle(Area::around((x, middle), 1.8, body.height + 6.0), 0.4, Color::METAL);
    }
    art.rectangle(body, 1.0, Color::PLASTIC);
    art.disc((body.x + 2.5, body.y + body.height - 2.5), 0.9, Color::rgb(0x6b7079));
}

/// Draws a surface-mounted resistor, capacitor or LED.
pub(crate) fn smd(art: &mut Art, at: Point, color: Color) {
    art.rectangle(Area::around(at, 9.0, 4.0), 0.6, Color::METAL);
    art.rectangle(Area::around(at, 5.4, 4.0), 0.0, color);
}

/// The centres of a board's four mounting holes, each `inset` from two edges, row by row from the top left.
pub(crate) fn corners(width: f32, height: f32, inset: f32) -> [Point; 4] {
    let right = width - inset;
    let bottom = height - inset;
    [(inset, inset), (right, inset), (inset, bottom), (right, bottom)]
}
