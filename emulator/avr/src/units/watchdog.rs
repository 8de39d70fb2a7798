//! The watchdog (section 11.8). Its oscillator runs at exactly 128 kHz.

use super::{Context, CoreRequest, Reading, Register, Signal, Unit, UnitSpec, bit_if};
use crate::clock::{ClockSource, NEVER};
use crate::units::system::Reset;

// WDTCSR.
const WDIF: u8 = 1 << 7;
const WDIE: u8 = 1 << 6;
const WDCE: u8 = 1 << 4;
const WDE: u8 = 1 << 3;
const WDP: u8 = 0x27;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct WatchdogSpec {
    pub vector: u8,
}

impl UnitSpec for WatchdogSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        Box::new(Watchdog { spec: self, control: 0, unlocked_until: None, since: 0, deadline: NEVER })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        vec![(0x60, Register::Wdtcsr)]
    }

    fn clock(&self) -> ClockSource {
        ClockSource::Oscillator
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Watchdog {
    spec: &'static WatchdogSpec,
    /// WDTCSR without WDCE.
    control: u8,
    unlocked_until: Option<u64>,
    /// When the count was last zero.
    since: u64,
    deadline: u64,
}

impl Watchdog {
    fn is_running(&self) -> bool {
        self.control & (WDE | WDIE) != 0
    }

    fn publish(&mut self, cx: &mut Context) {
        // WDRF forces WDE on, so that firmware that caused a reset goes on being watched.
        self.control |= bit_if(cx.chip.system.reset_flags & Reset::Watchdog as u8 != 0, WDE);
        cx.request_interrupt(self.spec.vector, self.control & (WDIF | WDIE) == WDIF | WDIE);
        // Table 11-2: 2048 cycles of 128 kHz are 16 ms.
        let prescale = (self.control & 7 | self.control >> 2 & 8).min(9);
        self.deadline = if self.is_running() { self.since + cx.micros(16_000 << prescale) } else { NEVER };
    }
}

impl Unit for Watchdog {
    fn peek(&self, _: Register, cx: &Context) -> Reading {
        match self.unlocked_until {
            Some(until) if cx.now < until => Reading::status(self.control | WDCE).until(until),
            _ => Reading::status(self.control),
        }
    }

    fn write(&mut self, _: Register, value: u8, cx: &mut Context) {
        if !self.is_running() {
            self.since = cx.now;
        }
        let unlocked = self.unlocked_until.take().is_some_and(|until| cx.now <= until);
        let guarded = if unlocked { value & (WDE | WDP) } else { self.control & (WDE | WDP) | value & WDE };
        self.control = guarded | value & WDIE | self.control & WDIF & !value;
        if value & (WDCE | WDE) == WDCE | WDE {
            self.unlocked_until = Some(cx.unlock());
        }
        self.publish(cx);
    }

    fn deadline(&self) -> u64 {
        self.deadline
    }

    /// Table 11-1. With both enabled, a second time-out before the interrupt has run is a reset.
    fn on_deadline(&mut self, cx: &mut Context) {
        if self.control & WDE != 0 && self.control & (WDIE | WDIF) != WDIE {
            cx.chip.core_requests.push(CoreRequest::Reset(Reset::Watchdog));
        } else {
            self.control |= WDIF;
        }
        self.since = cx.now;
        self.publish(cx);
    }

    fn acknowledge(&mut self, _: u8, cx: &mut Context) {
        self.control &= !(WDIF | bit_if(self.control & WDE != 0, WDIE));
        self.publish(cx);
    }

    fn on_signal(&mut self, signal: Signal, cx: &mut Context) {
        if matches!(signal, Signal::Wdr | Signal::Started) {
            self.since = cx.now;
            self.publish(cx);
        }
    }
}
