//! The pins of the package, and the I/O ports that drive and read them.

mod ports;

use std::fmt;

pub(crate) use ports::{DriveChange, Override, OverrideOwner, Ports};

/// One pin of the package: a bit of ports A to L, or one of the few pins that belong to no port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pin(u8);

impl Pin {
    /// The number of ports. They are numbered by their letter, so there are twelve although no chip has a port I.
    pub const PORTS: usize = 12;
    /// The number of pins: one more than the greatest [`index`](Self::index).
    pub const COUNT: usize = 100;
    /// An analog-only input of the ATmega328P.
    pub const ADC6: Pin = Pin(96);
    /// An analog-only input of the ATmega328P.
    pub const ADC7: Pin = Pin(97);
    /// The ADC's external reference.
    pub const AREF: Pin = Pin(98);
    /// The reset input, active low.
    pub const RESET: Pin = Pin(99);

    /// Stands for a function that has no pin in this package. It is in port I, which no chip has.
    pub(crate) const UNBONDED: Pin = Pin::named("PI0");

    /// The pin with this datasheet name, such as `PB5`. It is meant for tables, where a bad name fails the build.
    pub const fn named(name: &str) -> Pin {
        match *name.as_bytes() {
            [b'P', port @ b'A'..=b'L', bit @ b'0'..=b'7'] => Pin::of(port, bit - b'0'),
            _ => panic!("a port pin is named like PB5"),
        }
    }

    /// The pin with this bit number in the port with this letter, such as `b'B'`.
    pub(crate) const fn of(letter: u8, bit: u8) -> Pin {
        Pin((letter - b'A') * 8 + bit)
    }

    /// The pin's number: eight times its port's number, plus its bit number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// This pin's bit in a set of pins.
    pub const fn mask(self) -> u128 {
        1 << self.0
    }

    /// The number of the pin's port, from 0 for port A.
    pub(crate) const fn port(self) -> usize {
        self.index() / 8
    }

    /// The pin's bit in the registers of its port, as a mask.
    pub(crate) const fn bit(self) -> u8 {
        1 << (self.0 % 8)
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Pin::ADC6 => formatter.write_str("ADC6"),
            Pin::ADC7 => formatter.write_str("ADC7"),
            Pin::AREF => formatter.write_str("AREF"),
            Pin::RESET => formatter.write_str("RESET"),
            Pin(index) => write!(formatter, "P{}{}", char::from(b'A' + index / 8), index % 8),
        }
    }
}

/// How the chip drives the eight pins of a port.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PortDrive {
    /// The pins that are outputs.
    pub output: u8,
    /// The outputs that are high, and the inputs that are pulled up.
    pub high: u8,
}
