//! Ctrl-C and SIGTERM, for runs that have something to save.

use std::sync::atomic::{AtomicBool, Ordering};

use breadbox::simulation::{Flow, Listener};
use breadbox::{Result, Simulation};

use crate::console::{End, Outcome};

/// The exit code that a shell gives for a program that Ctrl-C ended.
const EXIT_CODE: u8 = 130;

static IS_RAISED: AtomicBool = AtomicBool::new(false);

/// Stops the run at a signal, once signals are being [caught](Self::catch).
#[derive(Default)]
pub struct Interrupt;

impl Interrupt {
    /// From now on the first signal only asks the run to end. A second one ends the program at once.
    pub fn catch() {
        // Without a handler, the signal simply ends the program as usual.
        let _ = ctrlc::set_handler(|| {
            let was_raised = IS_RAISED.swap(true, Ordering::Relaxed);
            if was_raised {
                std::process::exit(EXIT_CODE.into());
            }
        });
    }

    /// Whether a signal has come.
    pub fn is_raised() -> bool {
        IS_RAISED.load(Ordering::Relaxed)
    }

    /// Ends the command if a signal has come.
    pub fn check(&self) -> Outcome {
        if Self::is_raised() { Err(End::Exactly(EXIT_CODE)) } else { Ok(()) }
    }
}

impl Listener for Interrupt {
    fn turn(&mut self, _simulation: &mut Simulation) -> Result<Flow> {
        Ok(if Self::is_raised() { Flow::Stop } else { Flow::Continue })
    }

    fn while_held(&mut self, simulation: &mut Simulation) -> Result<Flow> {
        self.turn(simulation)
    }
}
