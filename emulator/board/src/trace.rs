//! The levels of nets over time.

use std::collections::BTreeSet;
use std::time::Duration;

use breadbox_peripherals::art::Art;
use breadbox_peripherals::{Blueprint, Io, Netlist, Part, Role, Terminal, TracedLevel};

use crate::layout::Layout;
use crate::simulation::Simulation;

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

/// A level that a channel has from some time on. It may be the same as before, where only the voltage moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sample {
    /// Since power-on, to the nanosecond below.
    pub time: Duration,
    /// Its place in [`Simulation::channels`].
    pub channel: usize,
    /// `None` while the net floats.
    pub level: Option<bool>,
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

#[doc(hidden)]
impl Simulation {
    /// Whether the diagram has a logic analyzer.
    pub fn has_analyzer(&self) -> bool {
        self.layout().parts.iter().any(|part| !part.blueprint.channels.is_empty())
    }

    /// The nets that are traced. There are none unless the project was [`traced`](crate::Project::traced).
    pub fn channels(&self) -> Vec<Channel> {
        self.layout().channels.iter().map(|(_, channel)| channel.clone()).collect()
    }

    /// The levels of the channels since the last call, in order of time. The first call starts with their first levels.
    pub fn take_samples(&mut self) -> Vec<Sample> {
        let (taken, layout) = (self.circuit_mut().take_trace(), self.layout());
        let sample = |TracedLevel { time, terminal, level }| {
            let channel = layout.channels.binary_search_by_key(&terminal, |&(own, _)| own).ok()?;
            Some(Sample { time: layout.timebase.duration(time), channel, level })
        };
        taken.into_iter().filter_map(sample).collect()
    }
}
