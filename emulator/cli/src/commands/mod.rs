//! One module for each command.

pub mod build;
pub mod check;
pub mod completions;
pub mod demo;
pub mod examples;
pub mod init;
pub mod monkey;
pub mod parts;
pub mod run;
pub mod schema;
pub mod test;
pub mod wokwi;

use std::path::PathBuf;

use breadbox::{Hazard, Wiring};
use clap::builder::PossibleValuesParser;

/// The flags that choose what the firmware is wired to.
#[derive(clap::Args)]
pub struct WiringFlags {
    /// Wire the firmware as this diagram says
    #[arg(long, value_name = "FILE")]
    diagram: Option<PathBuf>,
    /// Use a board with no parts [default for a single file: uno]
    #[arg(long, conflicts_with = "diagram", ignore_case = true, value_parser = board_names())]
    board: Option<String>,
}

impl WiringFlags {
    fn wiring(&self) -> Wiring {
        match (&self.diagram, &self.board) {
            (Some(diagram), _) => Wiring::Diagram(diagram.clone()),
            (None, Some(board)) => Wiring::Bare(board.clone()),
            (None, None) => Wiring::Own,
        }
    }
}

/// The flag that turns diagnostics into failures.
#[derive(clap::Args)]
pub struct FailFlags {
    /// Fail at these diagnostics, instead of warning; with commas between, or repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = hazard_names())]
    fail_on: Vec<String>,
}

impl FailFlags {
    fn hazards(&self) -> Vec<Hazard> {
        self.fail_on.iter().flat_map(|word| Hazard::chosen_by(word)).collect()
    }
}

fn hazard_names() -> PossibleValuesParser {
    PossibleValuesParser::new(["all"].into_iter().chain(Hazard::all().map(Hazard::name)))
}

fn board_names() -> PossibleValuesParser {
    PossibleValuesParser::new(breadbox::boards::board_names())
}
