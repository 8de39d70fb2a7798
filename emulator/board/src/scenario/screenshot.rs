//! Wokwi's step `take-screenshot`.

use std::path::PathBuf;

use super::step::Named;
use crate::diagnostic::Result;
use crate::files::{self, png};
use crate::formats::Node;
use crate::simulation::Simulation;

#[derive(Clone, Debug)]
pub(super) struct Screenshot {
    part: Named,
    save_to: Option<PathBuf>,
    compare_with: Option<PathBuf>,
}

impl Screenshot {
    pub fn read(value: &Node) -> Result<Self> {
        let fields = value.fields()?.only(&["part-id", "save-to", "compare-with"])?;
        fields.get("save-to").map_or_else(|| fields.require("compare-with"), Ok)?;
        let path = |name: &str| fields.read(name, |node| Ok(files::resolve_at(&node.place, node.text()?)));
        Ok(Self {
            part: Named::read(fields.require("part-id")?)?,
            save_to: path("save-to")?,
            compare_with: path("compare-with")?,
        })
    }

    pub fn check(&self, simulation: &Simulation) -> Result<()> {
        self.part.blame(simulation.frame_buffer(&self.part.id)).map(drop)
    }

    /// Saves first and then compares, as Wokwi does. It says why the comparison fails, if it does.
    pub fn take(&self, simulation: &Simulation) -> Result<Option<String>> {
        let (id, image) = (&self.part.id, simulation.frame_buffer(&self.part.id)?);
        self.save_to.iter().try_for_each(|path| png::save(&image, path))?;
        let Some(path) = &self.compare_with else { return Ok(None) };
        Ok(png::difference(&image, path)?
            .map(|how| format!("the screenshot of `{id}` is not {}: {how}", path.display())))
    }
}
