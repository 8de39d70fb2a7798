//! The PLL of the ATmega32U4, which clocks USB and may clock timer 4 (its datasheet, section 6.10).

use super::{Context, Reading, Register, Signal, Unit, UnitSpec, bit_if};
use crate::clock::{ClockSource, NEVER};

// PLLCSR.
const PINDIV: u8 = 1 << 4;
const PLLE: u8 = 1 << 1;
const PLOCK: u8 = 1 << 0;
// PLLFRQ.
const PINMUX: u8 = 1 << 7;

/// The datasheet says only "several ms".
const LOCK_MICROS: u64 = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Output {
    pub locked: bool,
    /// If timer 4 runs from the PLL: its clocks in [`TIMER_CYCLES`] cycles of the oscillator.
    pub timer_clocks: Option<u64>,
}

/// Every setting gives timer 4 a whole number of clocks in this many cycles.
pub(crate) const TIMER_CYCLES: u64 = 12;

#[derive(Debug)]
pub(crate) struct PllSpec;

impl UnitSpec for PllSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        Box::new(Pll { control: 0, frequency: 0x04, locks_at: NEVER })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        vec![(0x49, Register::PllCsr), (0x52, Register::PllFrq)]
    }

    fn clock(&self) -> ClockSource {
        ClockSource::Oscillator
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Pll {
    control: u8,
    frequency: u8,
    locks_at: u64,
}

impl Pll {
    fn output(&self) -> Output {
        let locked = self.control & PLOCK != 0;
        // PDIV is 4 for 48 MHz and 10 for 96 MHz, from an input of 8 MHz.
        let clocks = (TIMER_CYCLES * u64::from((self.frequency & 0x0f) + 2)) >> u8::from(self.control & PINDIV != 0);
        // PLLTM divides by 1, 1.5 or 2.
        let halves = [None, Some(2), Some(3), Some(4)][usize::from(self.frequency >> 4 & 3)];
        Output { locked, timer_clocks: halves.map(|halves| if locked { 2 * clocks / halves } else { 0 }) }
    }
}

impl Unit for Pll {
    fn peek(&self, register: Register, _: &Context) -> Reading {
        Reading::setting(if register == Register::PllCsr { self.control } else { self.frequency })
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        let before = self.output();
        if register == Register::PllFrq {
            self.frequency = value;
            if value & PINMUX != 0 {
                cx.not_modelled("the PLL on the RC oscillator");
            }
        } else {
            let (was_on, on) = (self.control & PLLE != 0, value & PLLE != 0);
            if on != was_on {
                self.locks_at = if on { cx.now + cx.micros(LOCK_MICROS) } else { NEVER };
            }
            self.control = value & (PINDIV | PLLE) | self.control & bit_if(on, PLOCK);
        }
        if self.output() != before {
            cx.emit(Signal::Pll(self.output()));
        }
    }

    fn deadline(&self) -> u64 {
        self.locks_at
    }

    fn on_deadline(&mut self, cx: &mut Context) {
        (self.control, self.locks_at) = (self.control | PLOCK, NEVER);
        cx.emit(Signal::Pll(self.output()));
    }
}
