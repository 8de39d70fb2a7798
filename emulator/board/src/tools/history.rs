//! Going back in time.

use std::collections::VecDeque;
use std::time::Duration;

use crate::simulation::Simulation;

const INTERVAL: Duration = Duration::from_millis(250);
/// At that interval, this many states cover 64 seconds.
const KEPT_STATES: usize = 256;

/// States of one simulation from the last 64 simulated seconds, a quarter of a second apart.
#[derive(Default)]
pub struct History {
    states: VecDeque<SavedState>,
}

struct SavedState {
    /// A clone without the log of inputs. That log only grows, so its length is enough to restore it.
    simulation: Simulation,
    log_length: usize,
}

impl History {
    /// Keeps the present state, if one is due. Call it often.
    pub fn note(&mut self, simulation: &mut Simulation) {
        if self.states.back().is_some_and(|last| simulation.elapsed() < last.simulation.elapsed() + INTERVAL) {
            return;
        }
        if self.states.len() > KEPT_STATES {
            self.states.pop_front();
        }
        let log = simulation.replace_input_log(None);
        let log_length = log.as_ref().map_or(0, Vec::len);
        self.states.push_back(SavedState { simulation: simulation.clone(), log_length });
        simulation.replace_input_log(log);
    }

    /// Goes back by at least `distance`, or as far as it can. A recording forgets what came after.
    pub fn rewind(&mut self, simulation: &mut Simulation, distance: Duration) {
        let goal = simulation.elapsed().saturating_sub(distance);
        let early_enough = self.states.partition_point(|state| state.simulation.elapsed() <= goal);
        self.states.truncate(early_enough.max(1));
        let Some(state) = self.states.back() else { return };
        let mut log = simulation.replace_input_log(None);
        if let Some(log) = &mut log {
            log.truncate(state.log_length);
        }
        *simulation = state.simulation.clone();
        simulation.replace_input_log(log);
    }
}
