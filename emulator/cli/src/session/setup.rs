//! What the flags of `run` ask of a simulation.

use breadbox::simulation::Engine;
use breadbox::{Hazard, Result, Simulation};

/// The settings of a simulation, and of each that replaces it when the project changes.
#[derive(Clone)]
pub struct Setup {
    pub engine: Engine,
    pub fatal_hazards: Vec<Hazard>,
    /// Whether a new simulation takes over the EEPROM of the one before.
    pub keeps_eeprom: bool,
}

impl Setup {
    /// Gives a simulation these settings.
    pub fn apply(&self, simulation: &mut Simulation) {
        simulation.set_engine(self.engine);
        for &hazard in &self.fatal_hazards {
            simulation.fail_on(hazard);
        }
    }

    /// Puts a `fresh` simulation in the place of a running one. After an error the running one stays.
    pub fn replace(&self, running: &mut Simulation, mut fresh: Simulation) -> Result<()> {
        self.apply(&mut fresh);
        if self.keeps_eeprom {
            fresh.set_eeprom(running.eeprom())?;
        }
        *running = fresh;
        Ok(())
    }
}
