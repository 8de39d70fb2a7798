//! A tiny front end for the terminal. It taps a button once a second, and prints the board's outputs as they change.
//!
//! Try it with `cargo run -p breadbox --example front_end -- firmware/tetris`.

use std::process::ExitCode;
use std::time::Duration;

use breadbox::simulation::{Flow, Listener, Runner, TimeLimit};
use breadbox::{Diagnostic, Project, Result, Simulation};

/// Prints the serial output, the warnings, and each new picture of the displays.
#[derive(Default)]
struct Printer {
    shown: String,
}

impl Listener for Printer {
    fn serial(&mut self, bytes: &[u8]) -> Result<Flow> {
        print!("{}", String::from_utf8_lossy(bytes));
        Ok(Flow::Continue)
    }

    fn warning(&mut self, warning: &Diagnostic) -> Result<Flow> {
        eprintln!("{warning}");
        Ok(Flow::Continue)
    }

    fn watch(&mut self, simulation: &Simulation) -> Result<Flow> {
        let snapshot = simulation.snapshot(&[])?;
        if snapshot != self.shown {
            println!("At {:?}:\n{snapshot}", simulation.elapsed());
            self.shown = snapshot;
        }
        Ok(Flow::Continue)
    }
}

/// Holds the diagram's first button down for the last tenth of every second.
#[derive(Default)]
struct Finger {
    is_down: bool,
}

impl Listener for Finger {
    fn turn(&mut self, simulation: &mut Simulation) -> Result<Flow> {
        let is_down = simulation.elapsed().subsec_millis() >= 900;
        if is_down != self.is_down
            && let Some(button) = simulation.buttons().first()
        {
            simulation.push(button, is_down)?;
            self.is_down = is_down;
        }
        Ok(Flow::Continue)
    }
}

fn run(path: &str) -> Result<()> {
    let mut simulation = Project::open(path)?.start(0)?;
    let mut printer = Printer::default();
    let mut finger = Finger::default();
    let mut limit = TimeLimit(Duration::from_secs(3));
    Runner::new(&mut simulation).listen(&mut printer).listen(&mut finger).listen(&mut limit).run()
}

fn main() -> ExitCode {
    let path = std::env::args().nth(1).unwrap_or_else(|| ".".to_owned());
    if let Err(error) = run(&path) {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
