//! Builds the circuit that a diagram describes, and finds what is wrong with it.

use std::collections::{BTreeMap, BTreeSet};

use breadbox_avr::Pin;
use breadbox_peripherals::art::{Color, Point};
use breadbox_peripherals::{
    Attribute, BadAttribute, Blueprint, Circuit, Control, Kind, Netlist, Part, Settings, Terminal, Timebase,
    WiringFault, catalogue,
};

use super::layout::{Layout, Placed, Wire};
use super::monitor::{self, Attachment, Monitor};
use super::parse::{Diagram, PartEntry, WireEnd};
use super::probes;
use crate::boards::{self, Board};
use crate::diagnostic::{Diagnostic, Result, Severity, edit_distance, suggest};

/// Past this many warnings, more would only bury the first.
const MAX_WARNINGS: usize = 50;
/// A warning about many parts names this many.
const NAMED_PARTS: usize = 4;
/// Of all parts together. Each is drawn, and may be timed.
const MAX_PIXELS: usize = 1 << 20;
/// A part of an unknown type has whatever pins its wires name, and they are found by searching.
const MAX_UNKNOWN_PINS: usize = 1000;

pub(crate) struct Assembly {
    pub layout: Layout,
    pub circuit: Circuit,
    pub monitor: Attachment,
    pub warnings: Vec<Diagnostic>,
}

impl Assembly {
    pub fn of(diagram: &Diagram, seed: u64, traced: bool) -> Result<Self> {
        let (board_part, board) = diagram.board()?;
        let timebase = Timebase { hz: 1 };
        let layout = Layout {
            board,
            board_part,
            timebase,
            parts: Vec::new(),
            by_id: BTreeMap::new(),
            wires: Vec::new(),
            loose_pins: Vec::new(),
            channels: Vec::new(),
        };
        let mut builder =
            Builder { diagram, seed, layout, netlist: Netlist::default(), warnings: Vec::new(), said: BTreeSet::new() };
        builder.layout.timebase.hz =
            builder.settings(&diagram.parts[board_part], boards::ATTRIBUTES)?.number("frequency") as u64;
        builder.add_parts()?;
        let monitor = builder.add_monitor();
        let wired = builder.add_wires()?;
        let monitor = builder.attach_monitor(monitor);
        builder.advise();

        let Builder { mut layout, mut netlist, warnings, .. } = builder;
        if traced {
            (layout.channels, netlist.traced) = (probes::add_probes(&layout, &mut netlist, &wired), true);
        }
        let mut circuit = Circuit::new(netlist).map_err(|tangle| {
            let cause = format!("resistors and switches join more than {} nets to this part", tangle.limit);
            diagram.parts.get(tangle.part).map_or(&diagram.place, |part| &part.place).error(cause)
        })?;
        circuit.with_part(monitor.part, 0, |part: &mut Monitor, io| part.attach(monitor, io));
        layout.loose_pins = circuit.loose_pins();
        Ok(Self { layout, circuit, monitor, warnings })
    }
}

struct Builder<'a> {
    diagram: &'a Diagram,
    seed: u64,
    layout: Layout,
    netlist: Netlist,
    warnings: Vec<Diagnostic>,
    /// The topics that have been warned of.
    said: BTreeSet<String>,
}

impl Builder<'_> {
    fn warn(&mut self, topic: String, warning: impl FnOnce(&Layout) -> Diagnostic) {
        if self.warnings.len() < MAX_WARNINGS && self.said.insert(topic) {
            self.warnings.push(warning(&self.layout));
        }
    }

    fn settings(&mut self, entry: &PartEntry, declared: &[Attribute]) -> Result<Settings> {
        let (settings, refused) =
            Settings::new(declared, &entry.attributes, &entry.id, self.layout.timebase, self.seed);
        for bad in refused {
            if bad.fatal {
                return Err(bad_attribute(entry, &bad));
            }
            self.warn(format!("{} {}", bad.name, bad.cause), |_| {
                bad_attribute(entry, &bad).with_severity(Severity::Warning).help("the default is used")
            });
        }
        self.look_for_typos(entry, declared);
        Ok(settings)
    }

    /// Wokwi has attributes that mean nothing here, so only a near miss is told.
    fn look_for_typos(&mut self, entry: &PartEntry, declared: &[Attribute]) {
        let unknown = |name: &str| !declared.iter().any(|attribute| attribute.is_called(name));
        for (name, place) in entry.attribute_places.iter().filter(|(name, _)| unknown(name)) {
            let is_near =
                |meant: &&Attribute| meant.name.len().abs_diff(name.len()) <= 1 && edit_distance(name, meant.name) <= 1;
            if let Some(meant) = declared.iter().find(is_near) {
                self.warn(format!("attribute {name}"), |_| {
                    let cause = format!("`{}` has no attribute `{name}`, so this does nothing", entry.id);
                    place.warning(cause).help(format!("did you mean `{}`?", meant.name))
                });
            }
        }
    }

    fn add_parts(&mut self) -> Result<()> {
        let mut wired_pins: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for end in self.diagram.wires.iter().flat_map(|wire| &wire.ends) {
            wired_pins.entry(&end.part).or_default().insert(&end.pin);
        }
        let mut pixels = 0;
        for (index, entry) in self.diagram.parts.iter().enumerate() {
            let mut blueprint = Blueprint::default();
            let (part, controls) = if index == self.layout.board_part {
                (self.layout.board.build(self.layout.timebase, &mut blueprint), &[][..])
            } else if let Some(kind) = catalogue::find(&entry.type_name) {
                let settings = self.settings(entry, kind.attributes)?;
                ((kind.build)(&settings, &mut blueprint).map_err(|bad| bad_attribute(entry, &bad))?, kind.controls)
            } else {
                self.warn(format!("type {}", entry.type_name), |_| inert(entry));
                let pins: Vec<&str> = wired_pins.remove(entry.id.as_str()).into_iter().flatten().collect();
                if pins.len() > MAX_UNKNOWN_PINS {
                    return Err(entry
                        .place
                        .error(format!("wires name more than {MAX_UNKNOWN_PINS} pins of this part")));
                }
                (catalogue::stand_in(&entry.type_name, &pins, &mut blueprint), &[][..])
            };
            if let Some(key) = &entry.repeated_key {
                self.warn(format!("key {}", key.text()), |_| {
                    key.warning("this key is given twice, and the last counts")
                });
            }
            pixels += blueprint.pixels;
            if pixels > MAX_PIXELS {
                return Err(entry.place.error(format!("with this part the diagram has more than {MAX_PIXELS} pixels")));
            }
            if self.layout.by_id.contains_key(&entry.id) {
                self.warn(format!("id {}", entry.id), |_| {
                    entry
                        .place
                        .warning(format!("an earlier part also has the id `{}`", entry.id))
                        .help("wires go to the earlier one")
                });
            }
            self.place(&entry.id, blueprint, part, controls, Some(entry));
        }
        Ok(())
    }

    fn place(
        &mut self,
        id: &str,
        blueprint: Blueprint,
        part: Box<dyn Part>,
        controls: &'static [Control],
        entry: Option<&PartEntry>,
    ) -> usize {
        let number = self.netlist.add(&blueprint, part);
        let (origin, rotation, hidden) =
            entry.map_or(((0.0, 0.0), 0.0, true), |entry| (entry.origin, entry.rotation, entry.hidden));
        self.layout.by_id.entry(id.to_owned()).or_insert(number);
        self.layout.parts.push(Placed { id: id.to_owned(), blueprint, controls, origin, rotation, hidden });
        number
    }

    fn add_monitor(&mut self) -> usize {
        let mut blueprint = Blueprint::default();
        let part = Monitor::build(self.layout.timebase, self.diagram.software_baud, &mut blueprint);
        self.place(monitor::ID, blueprint, part, &[], None)
    }

    /// The terminal at a wire's end, and where that is if the part is drawn.
    fn locate(&mut self, end: &WireEnd) -> Result<Option<(Terminal, Option<Point>)>> {
        let Some(&part) = self.layout.by_id.get(&end.part) else {
            self.warn(format!("missing {}", end.part), |layout| {
                let ids = layout.parts.iter().filter(|part| !part.hidden).map(|part| part.id.as_str());
                let cause = format!("the diagram has no part `{}`, so wires to it are left out", end.part);
                end.place.warning(cause).help(suggest(&end.part, "parts", ids))
            });
            return Ok(None);
        };
        let placed = &self.layout.parts[part];
        let spot = placed.blueprint.find_pin(&end.pin).ok_or_else(|| end.place.blame(placed.no_such_pin(&end.pin)))?;
        Ok(Some((Terminal { part, index: spot.terminal }, (!placed.hidden).then(|| placed.locate(spot.at)))))
    }

    /// Gives the ends of the wires.
    fn add_wires(&mut self) -> Result<Vec<Terminal>> {
        let mut ends = Vec::new();
        for wire in &self.diagram.wires {
            let (Some((a, from)), Some((b, to))) = (self.locate(&wire.ends[0])?, self.locate(&wire.ends[1])?) else {
                continue;
            };
            self.netlist.connect(a, b);
            ends.extend([a, b]);
            if let (Some(from), Some(to), false) = (from, to, wire.color.is_empty()) {
                let color = Color::parse(&wire.color).unwrap_or(Color::rgb(0x008000));
                let name = wire.ends.each_ref().map(|end| format!("{}:{}", end.part, end.pin)).join(" – ");
                self.layout.wires.push(Wire { points: Wire::route(from, to, &wire.route), color, name, terminal: a });
            }
        }
        Ok(ends)
    }

    /// With no wires of its own, the monitor is on the board's USB socket.
    fn attach_monitor(&mut self, part: usize) -> Attachment {
        let Layout { board, board_part, .. } = self.layout;
        let chip_pin = |pin: Pin| Terminal { part: board_part, index: pin.index() };
        let (rx, tx) = (Terminal { part, index: monitor::RX }, Terminal { part, index: monitor::TX });
        if !self.diagram.wires.iter().flat_map(|wire| &wire.ends).any(|end| end.part == monitor::ID) {
            if let Some((_, receive, _)) = board.chip.serial_pins().find(|&(port, ..)| port == board.serial) {
                self.netlist.connect(tx, chip_pin(receive));
            }
            return Attachment { part, listens_to: Some(board.serial), sends_to: Some(board.serial) };
        }
        let listens_to =
            board.chip.serial_pins().find(|&(.., transmit)| self.netlist.are_joined(rx, chip_pin(transmit)));
        let sends_to = board.chip.serial_pins().find(|&(_, receive, _)| self.netlist.are_joined(tx, chip_pin(receive)));
        Attachment { part, listens_to: listens_to.map(|(port, ..)| port), sends_to: sends_to.map(|(port, ..)| port) }
    }

    fn advise(&mut self) {
        for advice in self.netlist.faults() {
            let (parts, fault, help) = match &advice {
                WiringFault::NoResistor(parts) => {
                    (parts, "no series resistor", "it works here, but a real LED needs about 220 Ω")
                }
                WiringFault::NoSupply(parts) => {
                    (parts, "a supply pin that is not wired", "it works here, but a real part needs power and ground")
                }
                WiringFault::ShortedRail(parts) => (
                    parts,
                    "a supply that is wired to a lower voltage",
                    "that is a short circuit; the lower voltage wins here",
                ),
            };
            let names: Vec<String> =
                parts.iter().take(NAMED_PARTS).map(|&part| format!("`{}`", self.layout.parts[part].id)).collect();
            let subject = match parts.len() {
                1 => format!("{} has", names[0]),
                ..=NAMED_PARTS => format!("{} have", names.join(", ")),
                count => format!("{} and {} more have", names.join(", "), count - NAMED_PARTS),
            };
            self.warnings.push(self.diagram.parts[parts[0]].place.warning(format!("{subject} {fault}")).help(help));
        }
    }
}

fn bad_attribute(entry: &PartEntry, bad: &BadAttribute) -> Diagnostic {
    let place = entry.attribute_places.get(bad.name).unwrap_or(&entry.place);
    place.error(format!("`{}` of `{}` {}", bad.name, entry.id, bad.cause))
}

fn inert(entry: &PartEntry) -> Diagnostic {
    let PartEntry { place, id, type_name, .. } = entry;
    if Board::of_type(type_name).is_some() {
        return place.warning(format!("only the first board runs, so `{id}` does nothing"));
    }
    let warning = place.warning(format!("parts of the type `{type_name}` are not supported, so `{id}` does nothing"));
    let distance = |kind: &&Kind| match kind.name.strip_suffix(type_name) {
        Some(prefix) if prefix.ends_with('-') => 0,
        _ => edit_distance(kind.name, type_name),
    };
    let near = catalogue::kinds().min_by_key(distance).filter(|kind| distance(kind) <= 2);
    near.map_or(warning.clone(), |kind| warning.help(format!("did you mean `{}`?", kind.name)))
}
