//! Pictures of failing boards.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use breadbox::Simulation;

/// The folder of the pictures. By default it is outside the project, which a test must leave as it is.
pub struct Pictures {
    chosen_folder: Option<PathBuf>,
    /// Made for the first picture, and `None` if that failed.
    temporary_folder: OnceLock<Option<PathBuf>>,
}

impl Pictures {
    pub fn new(chosen_folder: Option<PathBuf>) -> Self {
        Self { chosen_folder, temporary_folder: OnceLock::new() }
    }

    /// Saves a picture under the path of its scenario, and gives a line that says where, or why not.
    pub fn save(&self, scenario: &Path, simulation: &Simulation) -> String {
        let Some(folder) = self.folder() else {
            return "There is no temporary folder for a picture.".into();
        };
        let names = scenario.components().filter(|component| matches!(component, Component::Normal(_)));
        let file = folder.join(names.collect::<PathBuf>()).with_extension("png");
        match simulation.save_screenshot(&file) {
            Ok(()) => format!("A picture of the board: {}", file.display()),
            Err(error) => error.cause().to_owned(),
        }
    }

    fn folder(&self) -> Option<&Path> {
        self.chosen_folder.as_deref().or_else(|| self.temporary_folder.get_or_init(make_temporary_folder).as_deref())
    }
}

fn make_temporary_folder() -> Option<PathBuf> {
    let folder = tempfile::Builder::new().prefix("breadbox-failures-").tempdir().ok()?;
    Some(folder.keep())
}
