//! `breadbox parts`.

use breadbox::diagram::PartType;

use crate::console::{self, Outcome};

#[derive(clap::Args)]
pub struct Arguments {
    /// A type, such as lcd1602 [default: list the types]
    #[arg(value_name = "TYPE")]
    name: Option<String>,
    /// Describe every type, as a Markdown page
    #[arg(long, conflicts_with = "name")]
    all: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    if let Some(name) = &arguments.name {
        return console::write(PartType::named(name)?.to_string().as_bytes());
    }
    if arguments.all { print_reference() } else { print_list() }
}

fn print_reference() -> Outcome {
    console::print("# Part reference\n\n`breadbox parts --all` prints this page from the catalogue.")?;
    for part in PartType::all() {
        console::write(format!("\n{part}").as_bytes())?;
    }
    Ok(())
}

fn print_list() -> Outcome {
    let parts = PartType::all();
    let width = parts.iter().map(|part| part.name().len()).max().unwrap_or(0);
    for part in parts {
        console::print(format_args!("{:width$}  {}", part.name(), part.about()))?;
    }
    console::print("\n`breadbox parts TYPE` gives the pins, attributes and controls of one.")
}
