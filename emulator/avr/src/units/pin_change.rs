//! The pin-change interrupts (section 13).

use super::external::LateFlags;
use super::{Context, Reading, Register, Unit, UnitSpec, bit_if};
use crate::clock::ClockSource;
use crate::pins::Pin;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct PinChangeSpec {
    pub first_vector: u8,
    /// The pins behind the bits of each PCMSKn.
    pub groups: &'static [&'static [Pin]],
}

impl UnitSpec for PinChangeSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        Box::new(PinChange { spec: self, enabled: 0, masks: [0; 3], flags: LateFlags::default() })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        let masks = (0x6b..).zip((0..self.groups.len() as u8).map(Register::Pcmsk));
        [(0x3b, Register::Pcifr), (0x68, Register::Pcicr)].into_iter().chain(masks).collect()
    }

    fn clock(&self) -> ClockSource {
        ClockSource::Always
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct PinChange {
    spec: &'static PinChangeSpec,
    enabled: u8,
    masks: [u8; 3],
    flags: LateFlags,
}

impl PinChange {
    /// The unmasked pins of each group.
    fn selected(&self) -> impl Iterator<Item = u128> {
        self.spec.groups.iter().zip(self.masks).map(|(pins, mask)| {
            pins.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 != 0).fold(0, |set, (_, pin)| set | pin.mask())
        })
    }

    fn publish(&self, cx: &mut Context) {
        for group in 0..self.spec.groups.len() as u8 {
            cx.request_interrupt(self.spec.first_vector + group, (self.flags.raised & self.enabled) >> group & 1 != 0);
        }
    }
}

impl Unit for PinChange {
    fn peek(&self, register: Register, _: &Context) -> Reading {
        match register {
            Register::Pcmsk(group) => Reading::setting(self.masks[usize::from(group)]),
            Register::Pcicr => Reading::setting(self.enabled),
            _ => Reading::status(self.flags.raised),
        }
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        let low_bits = |count: usize| value & (0xff_u16 >> (8 - count)) as u8;
        match register {
            Register::Pcmsk(group) => {
                self.masks[usize::from(group)] = low_bits(self.spec.groups[usize::from(group)].len());
                *cx.watched = self.selected().fold(0, |all, pins| all | pins);
            }
            Register::Pcicr => self.enabled = low_bits(self.spec.groups.len()),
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
        self.flags.raised &= !(1 << (vector - self.spec.first_vector));
        self.publish(cx);
    }

    fn pins_changed(&mut self, flipped: u128, cx: &mut Context) {
        let groups = self.selected().enumerate().map(|(group, pins)| bit_if(flipped & pins != 0, 1 << group));
        self.flags.raise(groups.sum(), cx.now);
    }
}
