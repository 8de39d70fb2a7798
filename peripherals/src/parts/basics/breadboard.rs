//! Solderless breadboards.
//!
//! A hole is `<column>t.<a to e>` or `<column>b.<f to j>`, or `tp`, `tn`, `bp` or `bn` and `.<number>` on a rail.
//! Holes that share the text before the dot are one net. Like Wokwi's linter, all sizes take the names of the
//! largest, and any row on either half. Wokwi publishes no measurements, so these are fitted to public diagrams.

use crate::art::{Anchor, Area, Art, Color, PITCH, Point};
use crate::part::{Blueprint, Built, Kind, Part, PinSpot, Role, Settings};

const MAX_COLUMNS: usize = 63;
const MAX_RAIL_HOLES: usize = 50;
/// Each rail's name and height.
const RAILS: [(&str, f32); 4] = [("tp", 12.3), ("tn", 22.3), ("bp", 186.3), ("bn", 196.3)];

pub(crate) static FULL: Kind = Kind {
    name: "wokwi-breadboard",
    about: "a breadboard of 63 columns",
    manual: "Holes whose names are the same before the dot are one net, and the rails are unbroken.",
    attributes: &[],
    controls: &[],
    build: build::<63>,
};
pub(crate) static HALF: Kind = Kind {
    name: "wokwi-breadboard-half",
    about: "a breadboard of 30 columns",
    manual: "",
    attributes: &[],
    controls: &[],
    build: build::<30>,
};
pub(crate) static MINI: Kind = Kind {
    name: "wokwi-breadboard-mini",
    about: "a breadboard of 17 columns, with no rails",
    manual: "",
    attributes: &[],
    controls: &[],
    build: build::<17>,
};

fn build<const COLUMNS: usize>(_: &Settings, blueprint: &mut Blueprint) -> Built {
    let board = Breadboard { columns: COLUMNS };
    blueprint.size = board.size();
    blueprint.is_backdrop = true;
    blueprint.roles = vec![Role::Passive; 2 * MAX_COLUMNS + RAILS.len()];
    blueprint.pin_rule = Some((
        |name| Breadboard { columns: COLUMNS }.find(name),
        "holes such as 5t.a and 12b.j, and rails such as tp.1 and bn.25",
    ));
    Ok(Box::new(board))
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Breadboard {
    columns: usize,
}

impl Breadboard {
    fn rail_holes(self) -> usize {
        match self.columns {
            17 => 0,
            30 => 25,
            _ => MAX_RAIL_HOLES,
        }
    }

    fn first_hole(self) -> Point {
        if self.rail_holes() == 0 { (12.0, 11.0) } else { (26.0, 51.0) }
    }

    fn size(self) -> (f32, f32) {
        match self.columns {
            17 => (177.6, 127.6),
            30 => (329.0, 208.0),
            _ => (654.0, 208.0),
        }
    }

    /// Both are counted from 0.
    fn hole(self, column: usize, row: usize) -> Point {
        let (x, y) = self.first_hole();
        (x + PITCH * column as f32, y + PITCH * (row + if row < 5 { 0 } else { 2 }) as f32)
    }

    /// Rail holes come in groups of five.
    fn rail_hole(self, rail: usize, hole: usize) -> Point {
        let first = if self.columns == MAX_COLUMNS { 46.0 } else { 34.0 };
        (first + PITCH * (hole + hole / 5) as f32, RAILS[rail].1)
    }

    fn find(self, name: &str) -> Option<PinSpot> {
        let (strip, hole) = name.split_once('.')?;
        let index =
            |digits: &str, count: usize| digits.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < count);
        if let Some(rail) = RAILS.iter().position(|&(own, _)| own == strip) {
            return Some(PinSpot {
                terminal: 2 * MAX_COLUMNS + rail,
                at: self.rail_hole(rail, index(hole, MAX_RAIL_HOLES)?),
            });
        }
        let column = index(strip.strip_suffix(['t', 'b'])?, MAX_COLUMNS)?;
        let half = usize::from(strip.ends_with('b'));
        let &[letter @ b'a'..=b'j'] = hole.as_bytes() else { return None };
        Some(PinSpot { terminal: 2 * column + half, at: self.hole(column, 5 * half + usize::from(letter - b'a') % 5) })
    }
}

impl Part for Breadboard {
    fn draw_body(&self, art: &mut Art) {
        let ((width, height), ink) = (self.size(), Color::rgb(0x8d8a82));
        art.rectangle(Area::new(0.0, 0.0, width, height), 4.0, Color::rgb(0xeceae4));
        art.rectangle(Area::new(0.0, height / 2.0 - 4.0, width, 8.0), 0.0, Color::rgb(0xd6d3cb));
        let strips = (0..self.columns).flat_map(|column| (0..10).map(move |row| self.hole(column, row)));
        let rails =
            (0..RAILS.len()).flat_map(|rail| (0..self.rail_holes()).map(move |hole| self.rail_hole(rail, hole)));
        strips.chain(rails).for_each(|hole| art.rectangle(Area::around(hole, 3.6, 3.6), 0.8, Color::rgb(0x4a4844)));
        for (row, letter) in ('a'..='j').enumerate() {
            let (x, y) = self.hole(0, row);
            art.text(&letter.to_string(), (x - 7.5, y), 6.0, Anchor::Middle, ink);
        }
        for column in (1..=self.columns).filter(|column| *column == 1 || column % 5 == 0) {
            let (x, y) = self.hole(column - 1, 0);
            art.text(&column.to_string(), (x, y - 7.0), 6.0, Anchor::Middle, ink);
        }
        for (name, y) in RAILS.into_iter().filter(|_| self.rail_holes() > 0) {
            let (y, color) = if name.ends_with('p') { (y - 6.5, 0xd9534f) } else { (y + 6.5, 0x3b78d8) };
            art.line(&[(18.0, y), (width - 18.0, y)], 1.0, Color::rgb(color));
        }
    }
}
