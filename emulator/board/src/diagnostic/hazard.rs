//! The edit_distance that a real board hides, by name.

use breadbox_avr::ChipEvent;
use breadbox_peripherals::PartEventKind;

/// Something that correct firmware in a correct circuit never does. Each gives a warning, or
/// [a failure](crate::Simulation::fail_on).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hazard {
    /// The stack ran into the variables or the heap.
    StackOverflow,
    /// The firmware read or wrote past the end of the RAM.
    OutsideRam,
    /// It ran into flash that was never programmed.
    EmptyFlash,
    /// It came back to address 0 with no reset.
    JumpToZero,
    /// An interrupt had no handler.
    NoHandler,
    /// The watchdog reset the chip.
    Watchdog,
    /// A button's pin floats while it is released.
    FloatingInput,
    /// Two drivers fight over a net.
    Short,
    /// A WS2812 got a pulse or a pause that a real one might misread.
    Ws2812Timing,
    /// Serial input was lost.
    SerialOverrun,
}

/// Each with its name and what to do about it, in the order of the variants.
const TABLE: [(Hazard, &str, &str); 10] = [
    (
        Hazard::StackOverflow,
        "stack-overflow",
        "look for deep recursion and large arrays; `F()` keeps strings out of the RAM",
    ),
    (
        Hazard::OutsideRam,
        "outside-ram",
        "look for a stray pointer or index, and check that the firmware was built for this board",
    ),
    (Hazard::EmptyFlash, "empty-flash", "look for a bad function pointer, or a local array that overflows"),
    (Hazard::JumpToZero, "jump-to-zero", "look for a null function pointer, or a local array that overflows"),
    (Hazard::NoHandler, "no-handler", "add an `ISR` for it, or do not enable it"),
    (Hazard::Watchdog, "watchdog", "call `wdt_reset()` more often, or find what hangs here"),
    (Hazard::FloatingInput, "floating-input", "a real pin would read at random; use `INPUT_PULLUP`, or add a resistor"),
    (Hazard::Short, "short", "make one side an input, or put a resistor between them"),
    (Hazard::Ws2812Timing, "ws2812-timing", "keep interrupts off during a frame, and check the clock's frequency"),
    (Hazard::SerialOverrun, "serial-overrun", "read the port more often, and keep interrupts off only briefly"),
];

impl Hazard {
    /// Every one.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|&(hazard, ..)| hazard)
    }

    /// Those that a word of `--fail-on` or `fail-on` stands for: one by its name, or `all`.
    pub fn chosen_by(word: &str) -> impl Iterator<Item = Self> {
        Self::all().filter(move |hazard| word == "all" || word == hazard.name())
    }

    /// Its name in flags and scenarios, such as `stack-overflow`.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub(crate) fn help(self) -> &'static str {
        TABLE[self as usize].2
    }

    pub(crate) fn of_part_event(kind: PartEventKind) -> Option<Self> {
        match kind {
            PartEventKind::Short => Some(Self::Short),
            PartEventKind::Ws2812Timing => Some(Self::Ws2812Timing),
            PartEventKind::SerialOverrun => Some(Self::SerialOverrun),
            PartEventKind::Other(_) => None,
        }
    }

    pub(crate) fn of_chip_event(event: ChipEvent) -> Option<Self> {
        match event {
            ChipEvent::StackOverflow { .. } => Some(Self::StackOverflow),
            ChipEvent::OutsideRam { .. } => Some(Self::OutsideRam),
            ChipEvent::ErasedFlash => Some(Self::EmptyFlash),
            ChipEvent::JumpToZero => Some(Self::JumpToZero),
            ChipEvent::NoHandler(_) => Some(Self::NoHandler),
            ChipEvent::WatchdogReset => Some(Self::Watchdog),
            ChipEvent::FloatingPinRead(_) => Some(Self::FloatingInput),
            ChipEvent::Overrun(_) => Some(Self::SerialOverrun),
            _ => None,
        }
    }
}
