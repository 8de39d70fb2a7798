//! `breadbox demo`.

use std::hash::{BuildHasher, RandomState};
use std::io::IsTerminal;
use std::time::Duration;

use breadbox::formats::parse_duration;
use breadbox::simulation::{Ending, Flow, Listener, Runner};
use breadbox::{Project, Scenario, Simulation, Snapshot};
use breadbox_firmware::{GAMES, Game};
use clap::builder::PossibleValuesParser;

use crate::console::{self, Outcome};
use crate::session::{Live, SerialOutput, Session, Window};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game to play
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(GAMES.iter().map(|game| game.name)))]
    game: Option<String>,
    /// Open no window: replay a short game and print its frames
    #[arg(long)]
    headless: bool,
    /// Close the window after this simulated time, such as 30s
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// One seed gives one game in the window [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let name = arguments.game.as_deref().unwrap_or_default();
    let Some(game) = GAMES.iter().find(|game| game.name.eq_ignore_ascii_case(name)) else { return list() };
    let project = Project::from_contents(game.name, game.hex.as_bytes(), game.diagram)?;
    if arguments.headless {
        return replay(game, &project);
    }
    let seed = arguments.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000);
    let mut simulation = project.start(seed)?;
    let window = match Window::open(&project, seed, &mut simulation) {
        Ok(window) => Some(window),
        // A game that is played over the serial port needs only a terminal.
        Err(_) if simulation.is_bare() && std::io::stdin().is_terminal() => None,
        Err(why) => {
            console::say(format_args!("note: {why}, so this is a replay of a short game"));
            return replay(game, &project);
        }
    };
    console::say(format_args!("{}, seed {seed}. {}", game.name, keys(&simulation)));
    let live = Live::new(window, &simulation);
    let mut session = Session { live: Some(live), end: arguments.duration, ..Session::default() };
    session.play(&mut simulation, None)
}

fn list() -> Outcome {
    let width = GAMES.iter().map(|game| game.name.len()).max().unwrap_or(0);
    for game in GAMES {
        console::print(format_args!("{:width$}  {}", game.name, game.about))?;
    }
    console::say("Play one with `breadbox demo NAME`.");
    Ok(())
}

/// A line that tells the player which keys work the game.
fn keys(simulation: &Simulation) -> String {
    let mut keys = Vec::new();
    for button in simulation.buttons() {
        if let Some(key) = button.key_cap() {
            keys.push(format!("[{key}] {}", button.label));
        }
    }
    if keys.is_empty() { "Type here to play.".to_owned() } else { format!("Keys: {}", keys.join(", ")) }
}

fn replay(game: &Game, project: &Project) -> Outcome {
    let scenario = Scenario::from_text("demo.yaml", game.demo)?;
    let mut simulation = project.start(scenario.seed())?;
    if !simulation.buttons().is_empty() {
        console::say(keys(&simulation));
    }
    let mut printer = Printer::default();
    match scenario.run(Runner::new(&mut simulation).listen(&mut printer))? {
        Ending::Finished => Ok(()),
        _ => printer.output.check(),
    }
}

/// Prints a scenario's serial output and its snapshots.
#[derive(Default)]
struct Printer {
    output: SerialOutput,
}

impl Listener for Printer {
    fn serial(&mut self, bytes: &[u8]) -> breadbox::Result<Flow> {
        self.output.write(bytes)
    }

    fn snapshot(&mut self, snapshot: &Snapshot, _simulation: &Simulation) -> breadbox::Result<Flow> {
        let Snapshot { name, text, time, .. } = snapshot;
        self.output.print(format_args!("\n{name}, at {:.1} s\n{text}\n", time.as_secs_f64()))
    }
}
