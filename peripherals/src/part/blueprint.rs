//! The fixed side of a part: its size, its pins and what joins them.

use std::borrow::Cow;

use super::hotspot::Hotspot;
use crate::art::Point;
use crate::nets::{Branch, Role};

/// Where a pin is, and what it is joined to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PinSpot {
    /// The terminal's number within its part.
    pub terminal: usize,
    /// The point at which wires end.
    pub at: Point,
}

/// Pins that are too many to list: a function that finds one by name, and a description of the names.
pub(crate) type PinRule = (fn(&str) -> Option<PinSpot>, &'static str);

/// Filled in by a part's kind when the part is built. Terminals and switches are numbered in the order added.
#[derive(Clone, Debug, Default)]
pub struct Blueprint {
    /// The width and height of the box about whose centre the part is rotated.
    pub size: (f32, f32),
    /// The places that the mouse and the keys work.
    pub hotspots: Vec<Hotspot>,
    /// The terminals that it [traces](crate::Io::trace), each with its name in a trace.
    pub channels: Vec<(usize, String)>,
    /// Whether other parts sit on top of this one.
    pub is_backdrop: bool,
    /// How many pixels it has, if its attributes can make them many.
    pub pixels: usize,
    pub(crate) roles: Vec<Role>,
    pub(crate) pins: Vec<(Cow<'static, str>, PinSpot)>,
    pub(crate) pin_rule: Option<PinRule>,
    pub(crate) branches: Vec<Branch>,
    /// Pairs of terminals with a bare LED between them.
    pub(crate) bare_leds: Vec<[usize; 2]>,
    /// Pairs of terminals that are one net.
    pub(crate) links: Vec<[usize; 2]>,
}

impl Blueprint {
    /// Adds a terminal with no pin, and gives its number.
    pub fn terminal(&mut self, role: Role) -> usize {
        self.roles.push(role);
        self.roles.len() - 1
    }

    /// Adds a pin with a terminal of its own, and gives the terminal's number.
    pub fn pin(&mut self, name: impl Into<Cow<'static, str>>, at: Point, role: Role) -> usize {
        let terminal = self.terminal(role);
        self.twin(name, at, terminal);
        terminal
    }

    /// Adds a supply pin whose voltage the part follows, and gives the terminal to read.
    pub fn sensed_supply(&mut self, name: &'static str, at: Point) -> usize {
        let (supply, input) = (self.pin(name, at, Role::Supply), self.terminal(Role::Input));
        self.link(supply, input);
        input
    }

    /// Adds another pin to a terminal.
    pub fn twin(&mut self, name: impl Into<Cow<'static, str>>, at: Point, terminal: usize) {
        self.pins.push((name.into(), PinSpot { terminal, at }));
    }

    /// Joins two terminals, so that one net can have two roles in this part.
    pub fn link(&mut self, a: usize, b: usize) {
        self.links.push([a, b]);
    }

    /// Adds a resistor between two terminals.
    pub fn resistor(&mut self, a: usize, b: usize, ohms: f64) {
        self.branches.push(Branch { ends: [a, b], ohms: Some(ohms) });
    }

    /// Adds an open switch between two terminals, and gives its number.
    pub fn switch(&mut self, a: usize, b: usize) -> usize {
        self.branches.push(Branch { ends: [a, b], ohms: None });
        self.branches.len() - 1
    }

    /// Finds a pin. A name in another case is taken if no pin has that name exactly.
    pub fn find_pin(&self, name: &str) -> Option<PinSpot> {
        let exact = self.pins.iter().find(|(own, _)| own == name);
        let listed = exact.or_else(|| self.pins.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)));
        listed.map(|&(_, spot)| spot).or_else(|| self.pin_rule.and_then(|(find, _)| find(name)))
    }

    /// The pins that are listed by name.
    pub fn pins(&self) -> impl Iterator<Item = (&str, PinSpot)> {
        self.pins.iter().map(|(name, spot)| (name.as_ref(), *spot))
    }

    /// The names of all pins, for a person to read.
    pub fn describe_pins(&self) -> String {
        let listed = self.pins().map(|(name, _)| name);
        listed.chain(self.pin_rule.map(|(_, description)| description)).collect::<Vec<_>>().join(", ")
    }

    /// The name of a terminal's first pin.
    pub fn terminal_name(&self, terminal: usize) -> &str {
        self.pins().find(|(_, spot)| spot.terminal == terminal).map_or("?", |(name, _)| name)
    }
}
