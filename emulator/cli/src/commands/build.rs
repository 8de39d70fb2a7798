//! `breadbox build`.

use std::path::PathBuf;

use super::WiringFlags;
use crate::console::{self, Outcome};

#[derive(clap::Args)]
pub struct Arguments {
    /// A project folder, or a sketch (.ino)
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    wiring: WiringFlags,
}

pub fn run(arguments: &Arguments) -> Outcome {
    for file in breadbox::project::build(&arguments.path, &arguments.wiring.wiring())? {
        console::print(file.display())?;
    }
    Ok(())
}
