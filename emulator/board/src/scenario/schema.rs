//! The JSON Schema of scenarios, filled in with the diagnostics and the catalogue's controls.

use std::collections::BTreeMap;

use breadbox_peripherals::{Control, catalogue};

use crate::diagnostic::Hazard;
use crate::formats::quoted;

const HAZARDS: &str = r#""The diagnostics go here.""#;
const CONTROLS: &str = r#"{"$comment": "The catalogue's controls go here."}"#;

/// The JSON Schema of scenarios, for editors.
pub fn scenario_schema() -> String {
    let mut meanings: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for kind in catalogue::kinds() {
        for Control { name, range: (least, most), about, .. } in kind.controls {
            meanings.entry(name).or_default().push(format!("{}, {least} to {most}: {about}.", kind.name));
        }
    }
    let choice = |(name, meanings): (&str, Vec<String>)| {
        format!("\n      {{\"const\": {}, \"description\": {}}}", quoted(name), quoted(&meanings.join(" ")))
    };
    let hazards: Vec<String> = Hazard::all().map(|hazard| quoted(hazard.name())).collect();
    include_str!("schema.json")
        .replace(HAZARDS, &hazards.join(", "))
        .replace(CONTROLS, &meanings.into_iter().map(choice).collect::<Vec<_>>().join(","))
}
