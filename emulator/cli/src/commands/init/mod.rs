//! `breadbox init`.

use std::path::{Path, PathBuf};

use breadbox::boards::board_type;
use breadbox::files::{has_extension, write_atomically};
use breadbox::scenario::scenario_schema;

use crate::console::{self, Outcome, quoted};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder, which is made if need be; files that are there are kept
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The board in the new diagram
    #[arg(long, default_value = "uno", ignore_case = true, value_parser = super::board_names())]
    board: String,
}

pub fn run(Arguments { dir, board }: &Arguments) -> Outcome {
    let board_type = board_type(board)?;
    let on_board = |template: &str| template.replace("BOARD_TYPE", board_type);
    let add = |name: &str, contents: &str| add_file(&dir.join(name), contents);
    if has_own_project(dir) {
        add("diagram.json", &on_board(include_str!("template/bare.json")))?;
        add("scenarios/starts.yaml", include_str!("template/starts.yaml.in"))?;
    } else {
        add("sketch.ino", include_str!("template/sketch.ino"))?;
        add("diagram.json", &on_board(include_str!("template/diagram.json")))?;
        add("scenarios/button.yaml", include_str!("template/button.yaml.in"))?;
        add("snapshots/button@lit.snap", "---\nsource: \"button.yaml\"\n---\n[led]\non\n")?;
    }
    add("scenarios/schema.json", &scenario_schema())?;
    add(".github/workflows/breadbox.yml", include_str!("template/workflow.yml"))?;
    add(".gitignore", "/build/\n*.snap.new\n")?;
    console::say(format_args!("Next: `breadbox run {0}` to see it, and `breadbox test {0}` to test it.", quoted(dir)));
    Ok(())
}

/// Writes a file unless it is there, and says which.
fn add_file(file: &Path, contents: &str) -> Outcome {
    let shown = file.strip_prefix(".").unwrap_or(file).display();
    if file.symlink_metadata().is_ok() {
        return console::print(format_args!("kept  {shown}"));
    }
    write_atomically(file, contents.as_bytes())?;
    console::print(format_args!("wrote {shown}"))
}

/// Whether the folder has firmware or a diagram, which the example would not fit.
fn has_own_project(dir: &Path) -> bool {
    let Ok(entries) = dir.read_dir() else { return false };
    entries.flatten().any(|entry| belongs_to_a_project(&entry.path()))
}

fn belongs_to_a_project(path: &Path) -> bool {
    let has_known_name = ["diagram.json", "wokwi.toml", "platformio.ini"].iter().any(|name| path.ends_with(name));
    has_known_name || has_extension(path, &["ino", "pde", "cpp", "hex", "elf"])
}
