//! Warnings on standard error.

use breadbox::simulation::{Flow, Listener};
use breadbox::{Diagnostic, Result};

use crate::console;

/// Prints each warning as it comes.
#[derive(Default)]
pub struct WarningPrinter;

impl Listener for WarningPrinter {
    fn warning(&mut self, warning: &Diagnostic) -> Result<Flow> {
        console::say(warning);
        Ok(Flow::Continue)
    }
}
