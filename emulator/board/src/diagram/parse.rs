//! Wokwi's `diagram.json`, as it is written: names are not yet checked against any part.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use breadbox_peripherals::Value;
use breadbox_peripherals::art::Point;

use crate::boards::Board;
use crate::diagnostic::Result;
use crate::diagnostic::{Place, Source};
use crate::formats;
use crate::formats::{Fields, Node, parse_json};

const MAX_PARTS: usize = 10_000;
const WOKWI_BAUD: u64 = 115_200;
/// Coordinates are held within this, where `f32` can still tell pixels apart.
const FARTHEST: f64 = 1e6;

#[derive(Clone, Debug)]
pub(crate) struct Diagram {
    pub place: Place,
    pub parts: Vec<PartEntry>,
    pub wires: Vec<WireEntry>,
    /// The serial monitor's rate on plain pins.
    pub software_baud: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct PartEntry {
    /// Of the type's name.
    pub place: Place,
    pub id: String,
    pub type_name: String,
    /// The top left corner before rotation.
    pub origin: Point,
    /// Degrees clockwise, from 0 up to 360.
    pub rotation: f32,
    pub hidden: bool,
    pub attributes: BTreeMap<String, Value>,
    pub attribute_places: BTreeMap<String, Place>,
    /// A key of the part or of its attributes that is given twice.
    pub repeated_key: Option<Place>,
}

#[derive(Clone, Debug)]
pub(crate) struct WireEntry {
    pub ends: [WireEnd; 2],
    /// Empty if the wire is not drawn.
    pub color: String,
    pub route: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct WireEnd {
    pub place: Place,
    pub part: String,
    pub pin: String,
}

impl Diagram {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let root = parse_json(source)?;
        let fields = root.fields()?.without_repeats()?.without_typos(&["parts", "connections"])?;
        formats::check_version(fields, "diagram")?;
        let parts = fields.require("parts")?;
        if let Some(excess) = parts.list()?.get(MAX_PARTS) {
            return Err(excess.place.error(format!("a diagram may have at most {MAX_PARTS} parts")));
        }
        let wires = fields.read("connections", Node::list)?.unwrap_or_default();
        let baud = fields.get("serialMonitor").and_then(|monitor| monitor.fields().ok()?.get("baud"));
        Ok(Self {
            place: parts.place.clone(),
            parts: parts.list()?.iter().map(part).collect::<Result<_>>()?,
            software_baud: baud.map(|baud| baud.count(10_000_000)).transpose()?.unwrap_or(WOKWI_BAUD).max(1),
            wires: wires.iter().map(wire).collect::<Result<_>>()?,
        })
    }

    /// The first board that can be run, with its place among the parts.
    pub fn board(&self) -> Result<(usize, &'static Board)> {
        self.parts
            .iter()
            .enumerate()
            .find_map(|(index, part)| Some((index, Board::of_type(&part.type_name)?)))
            .ok_or_else(|| {
                let help =
                    format!("add a part of one of these types: {}", Board::type_names().collect::<Vec<_>>().join(", "));
                self.place.error("the diagram has no board that Breadbox can run").help(help)
            })
    }

    /// A board with nothing wired to it, whose id is its short name.
    pub fn bare(board: &Board) -> Result<Self> {
        let text = format!(r#"{{"parts": [{{"type": "{}", "id": "{}"}}]}}"#, board.type_name, board.name);
        Self::parse(&formats::decode(Path::new(board.name), text.as_bytes()))
    }
}

fn part(node: &Node) -> Result<PartEntry> {
    let fields = node.fields()?.without_typos(&["type", "left", "rotate", "attrs"])?;
    let number = |name: &str| Ok(fields.read(name, Node::number)?.unwrap_or(0.0));
    let coordinate = |name: &str| number(name).map(|value| value.clamp(-FARTHEST, FARTHEST) as f32);
    let type_name = fields.require("type")?;
    let mut entry = PartEntry {
        place: type_name.place.clone(),
        id: fields.require("id")?.text()?.to_owned(),
        type_name: type_name.text()?.trim().to_owned(),
        origin: (coordinate("left")?, coordinate("top")?),
        rotation: number("rotate")?.rem_euclid(360.0) as f32,
        hidden: number("hide")? != 0.0,
        attributes: BTreeMap::new(),
        attribute_places: BTreeMap::new(),
        repeated_key: None,
    };
    // Some generators write an empty list for no attributes.
    let attributes =
        fields.get("attrs").filter(|attrs| !attrs.one_or_more().is_empty()).map(Node::fields).transpose()?;
    entry.repeated_key =
        attributes.into_iter().chain([fields]).flat_map(Fields::overridden).map(|(_, key)| key.place.clone()).next();
    // Parts that we do not know may have attributes of any shape.
    for (name, _, node) in attributes.iter().flat_map(|fields| fields.entries()).filter(|(.., node)| !node.is_null()) {
        let texts = || node.one_or_more().iter().filter_map(|item| item.text().ok().map(str::to_owned));
        let value = if node.is_list() { Value::List(texts().collect()) } else { Value::Text(texts().collect()) };
        entry.attributes.insert(name.to_owned(), value);
        entry.attribute_places.insert(name.to_owned(), node.place.clone());
    }
    Ok(entry)
}

fn wire(node: &Node) -> Result<WireEntry> {
    let [from, to, rest @ ..] = node.list()? else {
        return Err(node
            .place
            .error("a connection needs two ends")
            .help(r#"write it as ["uno:13", "led1:A", "green", []]"#));
    };
    let text = |node: &Node| node.text().unwrap_or_default().trim().to_owned();
    Ok(WireEntry {
        ends: [end(from)?, end(to)?],
        color: rest.first().map_or_else(|| "green".to_owned(), text),
        route: rest.get(1).map(|route| route.one_or_more().iter().map(text).collect()).unwrap_or_default(),
    })
}

fn end(node: &Node) -> Result<WireEnd> {
    let (text, place) = (node.text()?, node.place.clone());
    match text.split_once(':') {
        Some((part, pin)) => Ok(WireEnd { place, part: part.trim().to_owned(), pin: pin.trim().to_owned() }),
        None => Err(place
            .error(format!("`{text}` names no pin"))
            .help("write a part's id, a colon and a pin, as in `uno:13`")),
    }
}
