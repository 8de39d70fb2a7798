//! What the chip tells the outside about its firmware.

use std::fmt;

use crate::pins::Pin;

/// Something that the firmware did which its author may want to hear of. It never changes the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChipEvent {
    /// The firmware used this feature, which the emulator lacks.
    NotModelled(&'static str),
    /// The program counter reached flash that was never programmed.
    ErasedFlash,
    /// A byte was written to this USART while its transmitter was off.
    TransmitterOff(u8),
    /// An edge that this external interrupt is set to came in a sleep in which it sees only a low level.
    EdgeInSleep(u8),
    /// SPM was executed outside the boot section, where it does nothing.
    SpmOutsideBootSection,
    /// SPM tried to change flash that the lock bits protect.
    LockedFlash,
    /// The stack grew into the heap, or into the variables if there is none.
    StackOverflow {
        /// Which of the two.
        into_heap: bool,
    },
    /// The firmware reached past the end of the SRAM.
    OutsideRam {
        /// A data address.
        address: u16,
        /// Whether it wrote there, or read.
        writes: bool,
    },
    /// The program counter came to 0 with no reset.
    JumpToZero,
    /// The interrupt with this name in avr-libc led straight to address 0.
    NoHandler(&'static str),
    /// The watchdog reset the chip, outside a bootloader.
    WatchdogReset,
    /// The firmware read a pin that it was told to watch with `Mcu::watch_for_floating`, while that floated.
    FloatingPinRead(Pin),
    /// This USART lost a frame, because its buffer was full.
    Overrun(u8),
}

/// A word on the stack that could be a return address. Addresses are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// Within the instruction that made the call.
    pub address: u32,
    /// Where that leads, if it is a direct call.
    pub target: Option<u32>,
}

impl fmt::Display for ChipEvent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ChipEvent::NotModelled(feature) => write!(formatter, "the firmware uses {feature}, which is not modelled"),
            ChipEvent::ErasedFlash => formatter.write_str("the firmware ran into empty flash"),
            ChipEvent::StackOverflow { into_heap } => {
                write!(formatter, "the stack ran into the {}", if *into_heap { "heap" } else { "variables" })
            }
            ChipEvent::OutsideRam { address, writes } => {
                write!(
                    formatter,
                    "the firmware {} {address:#06x}, outside the RAM",
                    if *writes { "wrote to" } else { "read" }
                )
            }
            ChipEvent::JumpToZero => formatter.write_str("the firmware jumped back to address zero, and so restarted"),
            ChipEvent::NoHandler(name) => {
                write!(formatter, "the interrupt {name}_vect has no handler, so the firmware restarted")
            }
            ChipEvent::WatchdogReset => formatter.write_str("the watchdog reset the chip"),
            ChipEvent::FloatingPinRead(pin) => write!(formatter, "the firmware read {pin} while it floats"),
            ChipEvent::Overrun(number) => {
                write!(formatter, "serial overrun: USART{number} lost a byte that was not read in time")
            }
            ChipEvent::EdgeInSleep(number) => {
                write!(
                    formatter,
                    "an edge on INT{number} does not end this sleep; the datasheet allows only a low level"
                )
            }
            ChipEvent::LockedFlash => {
                formatter.write_str("the board's lock bits keep SPM from changing the boot section")
            }
            ChipEvent::SpmOutsideBootSection => formatter.write_str("SPM does nothing outside the boot section"),
            ChipEvent::TransmitterOff(number) => {
                write!(formatter, "the firmware writes to USART{number} while it is off; is `Serial.begin()` missing?")
            }
        }
    }
}
