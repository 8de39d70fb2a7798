//! The target side of an I2C bus, decoded from its two lines (NXP UM10204, section 3.1).
//!
//! It answers to one 7-bit address, acknowledges every byte, and never stretches the clock. Like the modules that
//! people buy, it has a pull-up on each line.

use crate::art::Point;
use crate::base::{Drive, SUPPLY_MICROVOLTS};
use crate::part::{Accepts, Attribute, Blueprint, Io, Role};

const RELEASED: Drive = Drive { microvolts: SUPPLY_MICROVOLTS, ohms: 4700 };

/// The attribute `i2cAddress`.
pub(crate) const fn address(default: &'static str) -> Attribute {
    Attribute::new("i2cAddress", Accepts::Count(0, 127), default, "on the I2C bus")
}

/// What the controller has done to this target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum I2cEvent {
    /// A START or a repeated one, which may be for any target.
    Started,
    /// It has been addressed after that.
    Addressed {
        reads: bool,
    },
    Written(u8),
    /// The part must [`reply`](I2cTarget::reply) at once.
    ReadRequested,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum I2cPhase {
    Idle,
    Address,
    Receiving,
    Sending,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct I2cTarget {
    address: u8,
    /// The terminals.
    sda: usize,
    scl: usize,
    data: bool,
    clock: bool,
    phase: I2cPhase,
    /// Rises of the clock in this byte. The ninth is the acknowledge bit's.
    clocks: u8,
    /// The bits come in at the bottom, and go out at the top.
    shifter: u8,
}

impl I2cTarget {
    /// Adds the data pin and then the clock pin, each with its name and place.
    pub fn new(blueprint: &mut Blueprint, address: u8, pins: [(&'static str, Point); 2]) -> Self {
        let [sda, scl] = pins.map(|(name, at)| blueprint.pin(name, at, Role::InputOutput));
        Self { address, sda, scl, data: false, clock: false, phase: I2cPhase::Idle, clocks: 0, shifter: 0 }
    }

    /// For [`Part::start`](crate::Part::start).
    pub fn start(&mut self, io: &mut Io) {
        (self.data, self.clock, self.phase) = (io.high(self.sda), io.high(self.scl), I2cPhase::Idle);
        io.drive(self.sda, RELEASED);
        io.drive(self.scl, RELEASED);
    }

    /// For [`Part::inputs_changed`](crate::Part::inputs_changed).
    pub fn update(&mut self, io: &mut Io) -> Option<I2cEvent> {
        let (data, clock) = (io.high(self.sda), io.high(self.scl));
        match (std::mem::replace(&mut self.clock, clock), clock, std::mem::replace(&mut self.data, data) != data) {
            // START and STOP (section 3.1.4).
            (true, true, true) => {
                (self.phase, self.clocks) = (if data { I2cPhase::Idle } else { I2cPhase::Address }, 0);
                (!data).then_some(I2cEvent::Started)
            }
            _ if self.phase == I2cPhase::Idle => None,
            (false, true, _) => {
                self.clocks += 1;
                if self.clocks <= 8 {
                    self.shifter = self.shifter << 1 | u8::from(data);
                } else if self.phase == I2cPhase::Sending && data {
                    // The controller has declined more bytes.
                    self.phase = I2cPhase::Idle;
                }
                None
            }
            (true, false, _) => self.clock_fell(io),
            _ => None,
        }
    }

    /// Gives the byte that is [`I2cEvent::Wanted`].
    pub fn reply(&mut self, byte: u8, io: &mut Io) {
        self.shifter = byte;
        self.put(byte & 0x80 != 0, io);
    }

    fn put(&self, high: bool, io: &mut Io) {
        io.drive(self.sda, if high { RELEASED } else { Drive::output(false) });
    }

    fn clock_fell(&mut self, io: &mut Io) -> Option<I2cEvent> {
        let (high, event) = match (self.phase, self.clocks) {
            (I2cPhase::Address, 8) if self.shifter >> 1 != self.address => {
                self.phase = I2cPhase::Idle;
                (true, None)
            }
            // The target's own acknowledge bit then stands for the controller's, which asks for a byte.
            (I2cPhase::Address, 8) => {
                let reads = self.shifter & 1 != 0;
                self.phase = if reads { I2cPhase::Sending } else { I2cPhase::Receiving };
                (false, Some(I2cEvent::Addressed { reads }))
            }
            (I2cPhase::Receiving, 8) => (false, Some(I2cEvent::Written(self.shifter))),
            (I2cPhase::Sending, 1..=7) => (self.shifter & 0x80 != 0, None),
            (I2cPhase::Sending, 9) => (true, Some(I2cEvent::ReadRequested)),
            _ => (true, None),
        };
        self.clocks %= 9;
        self.put(high, io);
        event
    }
}
