//! Probes: firmware that checks itself, prints a line for each check, and ends with a verdict that counts them.

use std::time::Duration;

use breadbox::Simulation;

use super::{Board, LEONARDO, Outcome, Scratch, borrowed, compare_engines, fixture, millis, seconds};

/// Whether serial output has come to a probe's last line, such as `25 passed, 0 failed`.
fn has_verdict(serial: &[u8]) -> bool {
    serial.ends_with(b" failed\n")
}

/// Asserts that a probe's output ends with `checks` passes and no failure.
#[track_caller]
pub fn assert_verdict(serial: &str, checks: usize) {
    assert!(serial.ends_with(&format!("\n{checks} passed, 0 failed\n")), "{checks} checks should pass:\n{serial}");
}

/// Runs a probe until it has given its verdict, has crashed, or has reached the time `limit`.
pub fn run_to_verdict(simulation: &mut Simulation, limit: Duration) -> Outcome {
    let mut serial = Vec::new();
    let mut result = Ok(());
    while result.is_ok() && !has_verdict(&serial) && simulation.elapsed() < limit {
        result = simulation.run_for(millis(1));
        serial.extend(simulation.take_serial());
    }
    Outcome::of_run(simulation, &serial, result)
}

/// A probe from `firmware/probes`, on a board whose id is `b`. Its first lines say why it is wired as it is.
#[must_use = "a probe has to be run"]
pub struct Probe {
    name: &'static str,
    board: Board,
    flags: Vec<String>,
    parts: Vec<String>,
    wires: Vec<String>,
    limit: Duration,
    provoked_hazard: Option<&'static str>,
}

impl Probe {
    /// The probe `NAME.c`, with nothing wired, and one second in which to give its verdict.
    pub fn new(name: &'static str, board: Board) -> Self {
        Self {
            name,
            board,
            flags: Vec::new(),
            parts: vec![format!("b {}", board.part)],
            wires: Vec::new(),
            limit: seconds(1),
            provoked_hazard: None,
        }
    }

    /// Adds an argument for avr-gcc.
    pub fn flag(mut self, flag: String) -> Self {
        self.flags.push(flag);
        self
    }

    /// Sets the simulated time by which the verdict must have come.
    pub fn within(mut self, limit: Duration) -> Self {
        self.limit = limit;
        self
    }

    /// Names a hazard that the probe provokes on purpose. It must then be warned of, and nothing else may be.
    pub fn provokes(mut self, hazard: &'static str) -> Self {
        self.provoked_hazard = Some(hazard);
        self
    }

    /// Wires two pins of the board together.
    pub fn wire(mut self, from: &str, to: &str) -> Self {
        self.wires.push(format!("b:{from} b:{to}"));
        self
    }

    /// Wires one pin of the board to each of some others.
    pub fn wire_to_each(mut self, from: &str, others: &[&str]) -> Self {
        for to in others {
            self = self.wire(from, to);
        }
        self
    }

    /// Puts a resistor between two pins of the board.
    pub fn resistor(mut self, from: &str, to: &str, ohms: u32) -> Self {
        let id = format!("r{}", self.parts.len());
        self.parts.push(format!("{id} resistor value={ohms}"));
        self.wires.push(format!("b:{from} {id}:1"));
        self.wires.push(format!("{id}:2 b:{to}"));
        self
    }

    /// Puts a button that does not bounce between a pin of the board and ground.
    pub fn button(mut self, id: &str, pin: &str) -> Self {
        self.parts.push(format!("{id} pushbutton bounce=0"));
        self.wires.push(format!("{id}:1.l b:{pin}"));
        self.wires.push(format!("{id}:2.l b:GND"));
        self
    }

    /// Builds the probe's project.
    pub fn build(&self) -> Scratch {
        let scratch = Scratch::new();
        scratch.compile(fixture(&format!("probes/{}.c", self.name)), self.board.mcu, &borrowed(&self.flags));
        let mut wires = borrowed(&self.wires);
        // A probe reports on the first USART, which on the ATmega32U4 is not where the monitor is.
        if self.board == LEONARDO {
            wires.push("b:1 $serialMonitor:RX");
        }
        scratch.diagram(&borrowed(&self.parts), &wires);
        scratch
    }

    /// Asserts that the probe passes `checks` checks, and that both engines agree all the way to its verdict.
    ///
    /// The verdict comes from a run of its own, because the comparison traces every net, which turns shortcuts off.
    #[track_caller]
    pub fn passes(self, checks: usize) {
        let scratch = self.build();
        let mut simulation = scratch.start();
        let outcome = run_to_verdict(&mut simulation, self.limit);
        self.judge(&outcome, checks);
        compare_engines(&scratch.project(), simulation.elapsed());
    }

    #[track_caller]
    fn judge(&self, outcome: &Outcome, checks: usize) {
        // The test harness shows this line only if the test fails.
        println!("{} on the {}", self.name, self.board.mcu);
        assert_verdict(&outcome.succeeds(), checks);
        let Some(hazard) = self.provoked_hazard else {
            outcome.clean();
            return;
        };
        let tag = format!("[{hazard}]");
        outcome.warns(&[&tag]);
        for warning in &outcome.warnings {
            assert!(warning.cause().ends_with(&tag), "{warning}");
        }
    }
}
