//! What the chip knows of the world beyond its pins.

mod event;
mod serial;

pub use event::{Call, ChipEvent};
pub use serial::{FrameFormat, Reception, RxHandler, SerialPort};

use crate::pins::{Pin, PortDrive};

/// The state of the pins, once the world has settled. Sets of pins are made of [`Pin::mask`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sensed {
    /// The pins that are high.
    pub levels: u128,
    /// The pins whose voltage has changed since the last call, even if their level has not.
    pub touched: u128,
    /// When the world next changes of its own accord, or [`NEVER`](crate::clock::NEVER).
    pub next_event: u64,
    /// Whether the outside now [wants to know where the firmware is](Outside::needs_backtrace).
    pub needs_backtrace: bool,
}

/// Everything wired to the chip. Times are oscillator cycles, and never go backwards.
pub trait Outside {
    /// The chip now drives the `changed` pins of `port` differently. A call to [`sense`](Self::sense) follows.
    fn drive(&mut self, port: usize, changed: u8, drive: PortDrive);

    /// One output has gone to its other level, and its port now has `drive`.
    ///
    /// The answer is true if the pin's level has followed, and [`sense`](Self::sense) would show nothing else new.
    /// Otherwise a call to that follows.
    fn flip(&mut self, pin: Pin, drive: PortDrive, _time: u64) -> bool {
        self.drive(pin.port(), pin.bit(), drive);
        false
    }

    /// Applies the drives given since the last call, and whatever else is due by `time`.
    fn sense(&mut self, time: u64) -> Sensed;

    /// The voltage on a pin, or `None` if nothing drives it.
    fn microvolts(&self, pin: Pin) -> Option<u32>;

    /// A voltage that a floating pin might have picked up.
    fn stray_microvolts(&mut self) -> u32;

    /// A serial port finished sending `byte`.
    fn serial_output(&mut self, _time: u64, _port: SerialPort, _byte: u8) {}

    /// A port with no receive pin has room for up to `room` bytes.
    fn serial_input(&mut self, _time: u64, _port: SerialPort, _room: usize) -> Vec<u8> {
        Vec::new()
    }

    /// A port's receive interrupt has begun or ended.
    /// A call to [`sense`](Self::sense) follows.
    fn rx_handler(&mut self, _time: u64, _port: SerialPort, _handler: RxHandler) {}

    /// A port's receiver changed its state. A call to [`sense`](Self::sense) follows.
    fn reception(&mut self, _time: u64, _port: SerialPort, _reception: Reception) {}

    /// The firmware did something remarkable.
    fn report(&mut self, _time: u64, _event: ChipEvent) {}

    /// Whether something has happened that is to be told where the firmware is.
    fn needs_backtrace(&self) -> bool {
        false
    }

    /// The firmware is at this byte address, unless it has lost its way, and may have come by these calls.
    fn backtrace(&mut self, _address: Option<u32>, _calls: &[Call]) {}

    /// Whether the run should end at this instruction boundary. It is asked after every event.
    fn wants_stop(&self) -> bool {
        false
    }
}
