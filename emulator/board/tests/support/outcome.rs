//! Opening, running and playing projects, and judging what came of it.

use std::time::Duration;

use breadbox::diagram::check_diagram;
use breadbox::{Audience, Diagnostic, Project, Result, Scenario, Severity, Simulation, Wiring};

use super::Scratch;

/// All that a run, a scenario or a check told its user.
#[derive(Default)]
#[must_use = "an outcome has to be judged"]
pub struct Outcome {
    /// What the firmware printed.
    pub serial: Vec<u8>,
    pub warnings: Vec<Diagnostic>,
    pub error: Option<Diagnostic>,
}

impl Outcome {
    /// The outcome of a run that printed `serial` and ended in `result`. It takes the simulation's warnings.
    pub fn of_run(simulation: &mut Simulation, serial: &[u8], result: Result<()>) -> Self {
        Self { serial: serial.to_vec(), warnings: simulation.take_warnings(), error: result.err() }
    }

    fn of_error(error: Diagnostic) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    fn serial_text(&self) -> String {
        String::from_utf8_lossy(&self.serial).into_owned()
    }

    /// The warnings and the error, as they print.
    pub fn report(&self) -> String {
        let mut report = String::new();
        for warning in &self.warnings {
            report += &format!("{warning}\n");
        }
        if let Some(error) = &self.error {
            report += &format!("{error}\n");
        }
        report
    }

    /// Asserts that there is neither an error nor a warning, and gives the serial output.
    #[track_caller]
    pub fn clean(&self) -> String {
        assert!(self.warnings.is_empty(), "{}\n{}", self.serial_text(), self.report());
        self.succeeds()
    }

    /// Asserts that there is no error, whatever the warnings, and gives the serial output.
    #[track_caller]
    pub fn succeeds(&self) -> String {
        self.warns(&[])
    }

    /// Asserts that there is no error and that the warnings have each of `words`, and gives the serial output.
    #[track_caller]
    pub fn warns(&self, words: &[&str]) -> String {
        self.assert_ending(None, words);
        self.serial_text()
    }

    /// Asserts that the firmware failed, and that the report has each of `words`.
    #[track_caller]
    pub fn fails(&self, words: &[&str]) {
        self.assert_ending(Some(Severity::Failure), words);
    }

    /// Asserts that the input was refused as bad, and that the report has each of `words`.
    #[track_caller]
    pub fn is_refused(&self, words: &[&str]) {
        self.assert_ending(Some(Severity::BadInput), words);
    }

    #[track_caller]
    fn assert_ending(&self, severity: Option<Severity>, words: &[&str]) {
        let report = self.report();
        assert_eq!(self.error.as_ref().map(Diagnostic::severity), severity, "{}\n{report}", self.serial_text());
        for word in words {
            assert!(report.contains(word), "no {word:?} in:\n{report}");
        }
    }
}

/// Starts a project, if it could be opened, and runs it for no time.
pub fn check(project: Result<Project>) -> Outcome {
    match project.and_then(|project| project.start(0)) {
        Ok(mut simulation) => Outcome::of_run(&mut simulation, &[], Ok(())),
        Err(error) => Outcome::of_error(error),
    }
}

/// Runs a simulation for a further `time`.
pub fn run(simulation: &mut Simulation, time: Duration) -> Outcome {
    let result = simulation.run_for(time);
    let serial = simulation.take_serial();
    Outcome::of_run(simulation, &serial, result)
}

/// Keeps what the firmware prints during a scenario.
struct SerialLog(Vec<u8>);

impl Audience for SerialLog {
    fn serial(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }
}

/// Plays a scenario on a simulation.
pub fn play(simulation: &mut Simulation, scenario: &Scenario) -> Outcome {
    let mut log = SerialLog(Vec::new());
    let result = scenario.play(simulation, &mut log);
    Outcome::of_run(simulation, &log.0, result)
}

impl Scratch {
    /// Opens the scratch folder as a project.
    #[track_caller]
    pub fn project(&self) -> Project {
        Project::open(self.folder()).unwrap()
    }

    /// Opens a firmware file on a board with no parts. `board` is a short name, such as `uno`.
    pub fn open_bare(&self, firmware: &str, board: &str) -> Result<Project> {
        Project::open_with(self.path(firmware), &Wiring::Bare(board.to_owned()))
    }

    /// Starts the scratch project with seed 0.
    #[track_caller]
    pub fn start(&self) -> Simulation {
        self.project().start(0).unwrap()
    }

    /// Starts a lone firmware file with seed 0, which puts it on an Uno with no parts.
    #[track_caller]
    pub fn start_file(&self, firmware: &str) -> Simulation {
        Project::open(self.path(firmware)).unwrap().start(0).unwrap()
    }

    /// Opens and starts the scratch project, and runs it for no time.
    pub fn check(&self) -> Outcome {
        check(Project::open(self.folder()))
    }

    /// Checks `diagram.json` with no firmware.
    pub fn check_diagram(&self) -> Outcome {
        match check_diagram(self.path("diagram.json")) {
            Ok(warnings) => Outcome { warnings, ..Outcome::default() },
            Err(error) => Outcome::of_error(error),
        }
    }

    /// Runs the scratch project from power-on.
    #[track_caller]
    pub fn run(&self, time: Duration) -> Outcome {
        run(&mut self.start(), time)
    }

    /// The text view of a part after a run from power-on, which must raise no warning.
    #[track_caller]
    pub fn view_after(&self, time: Duration, part: &str) -> String {
        let mut simulation = self.start();
        run(&mut simulation, time).clean();
        simulation.view(part).unwrap().to_string()
    }

    /// Writes a scenario as `play.yaml`, and plays it on the project that it names or lies in.
    pub fn play_yaml(&self, yaml: &str) -> Outcome {
        self.write("play.yaml", yaml);
        let play_file = || {
            let scenario = Scenario::open(self.path("play.yaml"))?;
            let mut simulation = scenario.project()?.start(scenario.seed())?;
            Ok(play(&mut simulation, &scenario))
        };
        play_file().unwrap_or_else(Outcome::of_error)
    }

    /// Plays scenario steps, each of which may wait for 200 ms. The first step is on line 3 of `play.yaml`.
    pub fn play(&self, steps: &[&str]) -> Outcome {
        self.play_yaml(&format!("timeout: 200ms\nsteps:\n  - {}\n", steps.join("\n  - ")))
    }
}
