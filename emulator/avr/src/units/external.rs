//! The external interrupts INTn (section 13).

use super::{Context, Reading, Register, Signal, TriggerTap, Unit, UnitSpec, bit_if, with_byte};
use crate::clock::{ClockSource, NEVER};
use crate::outside::ChipEvent;
use crate::pins::Pin;

/// Cycles from an edge on a pin to its flag, through the synchroniser and the edge detector (figure 13-1).
pub(super) const FLAG_DELAY: u64 = 3;

// The ISCn bits.
const LOW_LEVEL: u16 = 0;
const ANY_EDGE: u16 = 1;
const RISING: u16 = 3;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ExternalSpec {
    /// The number and pin of each INTn. Its vector is n + 1.
    pub lines: &'static [(u8, Pin)],
    /// A bit for each line whose edges are seen even while clkI/O is stopped.
    pub asynchronous: u8,
}

impl UnitSpec for ExternalSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        Box::new(External {
            spec: self,
            sense: 0,
            enabled: 0,
            flags: LateFlags::default(),
            trigger: TriggerTap::default(),
        })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        let mut registers = vec![(0x3c, Register::Eifr), (0x3d, Register::Eimsk), (0x69, Register::Eicr(0))];
        if self.lines.iter().any(|&(number, _)| number >= 4) {
            registers.push((0x6a, Register::Eicr(1)));
        }
        registers
    }

    fn clock(&self) -> ClockSource {
        ClockSource::Always
    }
}

/// A flag register whose bits rise [`FLAG_DELAY`] after their cause.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct LateFlags {
    pub raised: u8,
    coming: Vec<(u64, u8)>,
}

impl LateFlags {
    pub fn raise(&mut self, flags: u8, now: u64) {
        if flags != 0 {
            self.coming.push((now + FLAG_DELAY, flags));
        }
    }

    pub fn deadline(&self) -> u64 {
        self.coming.first().map_or(NEVER, |&(at, _)| at)
    }

    pub fn on_deadline(&mut self) {
        self.raised |= self.coming.remove(0).1;
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct External {
    spec: &'static ExternalSpec,
    /// EICRB:EICRA.
    sense: u16,
    enabled: u8,
    flags: LateFlags,
    trigger: TriggerTap,
}

impl External {
    fn sense(&self, number: u8) -> u16 {
        self.sense >> (2 * number) & 3
    }

    fn publish(&mut self, cx: &mut Context) {
        *cx.watched = 0;
        for &(number, pin) in self.spec.lines {
            let (bit, by_level) = (1 << number, self.sense(number) == LOW_LEVEL);
            let enabled = self.enabled & bit != 0;
            // A level has no flag, so it is not remembered (section 13.2.3).
            self.flags.raised &= !bit_if(by_level, bit);
            let raised = if by_level { !cx.chip.ports.is_high(pin) } else { self.flags.raised & bit != 0 };
            cx.request_interrupt(number + 1, raised && enabled);
            if enabled || !by_level {
                *cx.watched |= pin.mask();
            }
        }
        self.trigger.update(self.flags.raised, cx);
    }
}

impl Unit for External {
    fn peek(&self, register: Register, _: &Context) -> Reading {
        match register {
            Register::Eicr(index) => Reading::setting(self.sense.to_le_bytes()[usize::from(index)]),
            Register::Eimsk => Reading::setting(self.enabled),
            _ => Reading::status(self.flags.raised),
        }
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        let numbers = self.spec.lines.iter().map(|&(number, _)| number);
        match register {
            Register::Eicr(index) => {
                self.sense =
                    with_byte(self.sense, index, value) & numbers.fold(0, |bits, number| bits | 3 << (2 * number));
            }
            Register::Eimsk => self.enabled = value & numbers.fold(0, |bits, number| bits | 1 << number),
            _ => self.flags.raised &= !value,
        }
        self.publish(cx);
    }

    fn deadline(&self) -> u64 {
        self.flags.deadline()
    }

    fn on_deadline(&mut self, cx: &mut Context) {
        self.flags.on_deadline();
        self.publish(cx);
    }

    fn acknowledge(&mut self, vector: u8, cx: &mut Context) {
        self.flags.raised &= !(1 << (vector - 1));
        self.publish(cx);
    }

    fn pins_changed(&mut self, flipped: u128, cx: &mut Context) {
        let seen = if cx.chip.system.runs(ClockSource::Io) { 0xff } else { self.spec.asynchronous };
        let edges =
            self.spec.lines.iter().filter(|(_, pin)| flipped & pin.mask() != 0).fold(0, |bits, &(number, pin)| {
                let selected = match self.sense(number) {
                    LOW_LEVEL => false,
                    ANY_EDGE => true,
                    edge => cx.chip.ports.is_high(pin) == (edge == RISING),
                };
                bits | bit_if(selected, 1 << number)
            });
        self.flags.raise(edges & seen, cx.now);
        if let missed @ 1.. = edges & !seen & self.enabled {
            cx.report(ChipEvent::EdgeInSleep(missed.trailing_zeros() as u8));
        }
        self.publish(cx);
    }

    fn on_signal(&mut self, signal: Signal, cx: &mut Context) {
        if let Signal::TriggerSelected(vector) = signal {
            self.trigger = TriggerTap::on(u8::from(vector == Some(1)));
            self.publish(cx);
        }
    }
}
