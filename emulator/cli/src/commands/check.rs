//! `breadbox check`.

use std::path::PathBuf;

use breadbox::Project;
use breadbox::diagram::check_diagram;
use breadbox::files::has_extension;

use crate::console::{self, Outcome};

#[derive(clap::Args)]
pub struct Arguments {
    /// A project folder, a diagram (.json), a sketch (.ino), or firmware (.hex or .elf)
    #[arg(default_value = ".")]
    path: PathBuf,
}

pub fn run(Arguments { path }: &Arguments) -> Outcome {
    let is_diagram = has_extension(path, &["json"]);
    let warnings = if is_diagram { check_diagram(path)? } else { Project::open(path)?.start(0)?.take_warnings() };
    warnings.iter().for_each(console::say);
    console::print(format_args!("{}: ok", path.display()))
}
