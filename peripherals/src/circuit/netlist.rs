//! Parts and wires as a diagram lists them, before the circuit is powered on.

use std::collections::BTreeSet;

use crate::nets::{Connections, Role, Terminal};
use crate::part::{Blueprint, Part};

/// A circuit under construction.
#[derive(Default)]
pub struct Netlist {
    /// Whether the circuit keeps the levels that its parts record with `Io::trace`.
    pub traced: bool,
    pub(super) parts: Vec<Box<dyn Part>>,
    pub(super) connections: Connections,
    /// The pairs of terminals that have a bare LED between them.
    pub(super) bare_leds: Vec<[usize; 2]>,
}

impl Netlist {
    /// Adds a part, and returns its number.
    pub fn add(&mut self, blueprint: &Blueprint, state: Box<dyn Part>) -> usize {
        let placement = self.connections.add_part(&blueprint.roles, &blueprint.branches);
        for &ends in &blueprint.bare_leds {
            self.bare_leds.push(placement.in_circuit(ends));
        }
        for &link in &blueprint.links {
            let [a, b] = placement.in_circuit(link);
            self.connections.nodes.join(a, b);
        }
        self.parts.push(state);
        self.parts.len() - 1
    }

    /// Adds a wire between two terminals.
    pub fn connect(&mut self, a: Terminal, b: Terminal) {
        let a = self.connections.number_of(a);
        let b = self.connections.number_of(b);
        self.connections.nodes.join(a, b);
    }

    /// Whether wires alone join two terminals.
    pub fn are_joined(&mut self, a: Terminal, b: Terminal) -> bool {
        self.node(a) == self.node(b)
    }

    /// A terminal's node: a number that it shares with all the terminals that wires alone join it to.
    pub fn node(&mut self, terminal: Terminal) -> usize {
        let number = self.connections.number_of(terminal);
        self.connections.nodes.find(number)
    }

    /// The [nodes](Self::node) that have a rail.
    pub fn rails(&mut self) -> BTreeSet<usize> {
        let mut nodes = BTreeSet::new();
        for (terminal, role) in self.connections.roles.iter().enumerate() {
            if matches!(role, Role::Rail(_)) {
                nodes.insert(self.connections.nodes.find(terminal));
            }
        }
        nodes
    }
}
