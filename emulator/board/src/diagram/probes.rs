//! The probes that a traced run puts on its nets.

use std::collections::BTreeSet;

use breadbox_peripherals::art::Art;
use breadbox_peripherals::{Blueprint, Io, Netlist, Part, Role, Terminal};

use super::Layout;

/// A net that is traced, named after one of its pins.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Channel {
    /// The id of the pin's part.
    pub part: String,
    /// The pin's name.
    pub name: String,
    /// Whether it is a logic analyzer's, and so has only what that records.
    pub on_analyzer: bool,
}

/// An unseen part that listens to one net. Only a traced run has any, so others pay nothing.
#[derive(Clone, Debug, PartialEq)]
struct Probe;

impl Part for Probe {
    fn inputs_changed(&mut self, io: &mut Io) {
        io.trace(0);
    }

    fn draw_body(&self, _: &mut Art) {}
}

/// Puts a probe on each pin of the board, and on each other net that has a wire. Rails are left out.
///
/// It gives their channels, after those of the logic analyzers, in the order of their terminals.
pub(crate) fn add_probes(layout: &Layout, netlist: &mut Netlist, wired: &[Terminal]) -> Vec<(Terminal, Channel)> {
    let board = layout.parts[layout.board_part].blueprint.pins();
    let mut board: Vec<_> = board.map(|(name, spot)| (name, spot.terminal)).collect();
    // The shortest name is the usual one: `A4` before `A4.2`, and `9` before `10`.
    board.sort_by_key(|&(name, _)| (name.len(), name));
    let board = board.into_iter().map(|(name, index)| (Terminal { part: layout.board_part, index }, name));
    let others = wired.iter().filter(|end| !layout.parts[end.part].blueprint.is_backdrop);
    let others = others.map(|&end| (end, layout.parts[end.part].blueprint.terminal_name(end.index)));

    let (mut blueprint, mut seen, mut channels) = (Blueprint::default(), BTreeSet::new(), Vec::new());
    for (part, placed) in layout.parts.iter().enumerate() {
        channels.extend(placed.blueprint.channels.iter().map(|(index, name)| {
            (
                Terminal { part, index: *index },
                Channel { part: placed.id.clone(), name: name.clone(), on_analyzer: true },
            )
        }));
    }
    blueprint.terminal(Role::Input);
    let rails = netlist.rails();
    for (terminal, name) in board.chain(others) {
        let node = netlist.node(terminal);
        let is_new = seen.insert(if terminal.part == layout.board_part { Err(terminal) } else { Ok(node) });
        seen.insert(Ok(node));
        if is_new && !rails.contains(&node) {
            let probe = Terminal { part: netlist.add(&blueprint, Box::new(Probe)), index: 0 };
            netlist.connect(terminal, probe);
            channels.push((
                probe,
                Channel { part: layout.parts[terminal.part].id.clone(), name: name.to_owned(), on_analyzer: false },
            ));
        }
    }
    channels
}
