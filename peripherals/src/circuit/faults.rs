//! Sloppy wiring that still runs here, but would fail on a real board.

use super::netlist::Netlist;
use crate::nets::Role;

/// A fault in the wiring, with the numbers of the parts that have it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WiringFault {
    /// LEDs that lie straight between outputs or rails, with no series resistor.
    NoResistor(Vec<usize>),
    /// Parts with a supply pin that leads nowhere.
    NoSupply(Vec<usize>),
    /// Parts whose rails are wired to a rail of a lower voltage, which sets the voltage.
    ShortedRail(Vec<usize>),
}

impl Netlist {
    /// Finds the faults in the wiring. Each kind of fault is listed at most once.
    pub fn faults(&mut self) -> Vec<WiringFault> {
        let nodes = self.connections.terminal_nodes();
        let rails = self.connections.terminal_rails();

        // A node is driven if it has an output or a rail. It is fed if it is driven, or has a resistor or a switch.
        let mut is_driven = vec![false; nodes.len()];
        for (role, &node) in self.connections.roles.iter().zip(&nodes) {
            is_driven[node] |= role.drives() || matches!(role, Role::Rail(_));
        }
        let mut is_fed = is_driven.clone();
        for branch in &self.connections.branches {
            for end in branch.ends {
                is_fed[nodes[end]] = true;
            }
        }

        let mut without_resistor = Vec::new();
        for &[anode, cathode] in &self.bare_leds {
            if is_driven[nodes[anode]] && is_driven[nodes[cathode]] {
                without_resistor.push(anode);
            }
        }
        let mut without_supply = Vec::new();
        let mut shorted = Vec::new();
        for (terminal, &role) in self.connections.roles.iter().enumerate() {
            match role {
                Role::Supply if !is_fed[nodes[terminal]] => without_supply.push(terminal),
                Role::Rail(microvolts) if rails[terminal] != Some(microvolts) => shorted.push(terminal),
                _ => {}
            }
        }

        let mut faults = Vec::new();
        if !without_resistor.is_empty() {
            faults.push(WiringFault::NoResistor(self.parts_of(&without_resistor)));
        }
        if !without_supply.is_empty() {
            faults.push(WiringFault::NoSupply(self.parts_of(&without_supply)));
        }
        if !shorted.is_empty() {
            faults.push(WiringFault::ShortedRail(self.parts_of(&shorted)));
        }
        faults
    }

    /// The parts that own `terminals`, each once. The terminals must be listed part by part.
    fn parts_of(&self, terminals: &[usize]) -> Vec<usize> {
        let mut parts: Vec<usize> =
            terminals.iter().map(|&terminal| self.connections.terminals[terminal].part).collect();
        parts.dedup();
        parts
    }
}
