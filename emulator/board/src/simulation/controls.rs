//! Working the parts.

use std::time::Duration;

use breadbox_avr::ChipEvent;

use super::Simulation;
use crate::diagnostic::Result;
use crate::incident::Whereabouts;
use crate::recording::Input;

/// How long [`Simulation::press`] holds a button, and how long it then waits: enough for any usual debouncing.
pub(crate) const PRESS_TIME: Duration = Duration::from_millis(60);

/// Firmware is given this long to set its pins up.
const SETUP_TIME: Duration = Duration::from_millis(100);

impl Simulation {
    /// Holds a button for 60 ms, releases it, and waits another 60 ms. A keypad's key is named as in `keypad:5`.
    pub fn press(&mut self, button: &str) -> Result<()> {
        self.hold(button)?;
        self.run_for(PRESS_TIME)?;
        self.release(button)?;
        self.run_for(PRESS_TIME)
    }

    /// Pushes a button down. No time passes.
    pub fn hold(&mut self, button: &str) -> Result<()> {
        self.set_control(button, "pressed", 1.0)
    }

    /// Lets a button go. No time passes.
    pub fn release(&mut self, button: &str) -> Result<()> {
        self.set_control(button, "pressed", 0.0)
    }

    /// Sets any control of a part. No time passes.
    pub fn set_control(&mut self, part: &str, control: &str, value: f64) -> Result<()> {
        let (number, control) = self.layout.find_control(part, control, value)?;
        let part = self.layout.parts[number].id.clone();
        self.record(|| Input::Control { part, control: control.name, value });
        if !control.is_action {
            self.controls.insert((number, control.name), value);
        }
        self.harness.circuit.set_control(number, control.name, value, self.mcu.now());
        self.look_for_floating_pins(number);
        Ok(())
    }

    /// Firmware that waits for an interrupt never reads its button, so a pin is also looked at when one is let go.
    fn look_for_floating_pins(&mut self, part: usize) {
        let loose = self.layout.loose_pins.iter().filter(|loose| loose.part == part && loose.reaches_rail);
        for pin in loose.filter_map(|loose| self.layout.board.chip.port_pins().find(|pin| pin.index() == loose.pin)) {
            if self.elapsed >= SETUP_TIME && self.circuit().host_signal(pin.index()).microvolts.is_none() {
                self.harness.note(self.mcu.now(), ChipEvent::FloatingPinRead(pin), Whereabouts::Irrelevant);
            }
        }
    }

    /// The value that a control was last set to, if it has been set.
    #[doc(hidden)]
    pub fn control(&self, part: &str, control: &str) -> Option<f64> {
        let (part, control) = self.layout.control(part, control).ok()?;
        self.controls.get(&(part, control.name)).copied()
    }
}
