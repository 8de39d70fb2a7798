//! `breadbox schema`.

use breadbox::scenario::{scenario_schema, step_reference};

use crate::console::{self, Outcome};

#[derive(clap::Args)]
pub struct Arguments {
    /// Describe every step for people instead, as a Markdown page
    #[arg(long)]
    steps: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let text = if arguments.steps { step_reference() } else { scenario_schema() };
    console::write(text.as_bytes())
}
