//! The on-chip units. Each takes its addresses, vectors and pins from a chip's table.
//!
//! Section numbers in this crate are those of the ATmega328P datasheet (DS40002061) unless another is named.

pub(crate) mod adc;
pub(crate) mod comparator;
pub(crate) mod eeprom;
pub(crate) mod external;
pub(crate) mod pin_change;
pub(crate) mod pll;
pub(crate) mod prescaler;
mod register;
pub(crate) mod self_programming;
mod shifter;
pub(crate) mod spi;
pub(crate) mod system;
pub(crate) mod timer;
pub(crate) mod twi;
pub(crate) mod usart;
pub(crate) mod usb;
pub(crate) mod watchdog;

use std::any::Any;
use std::fmt::Debug;

use dyn_clone::DynClone;

pub(crate) use register::{Ramp, Reading, Register, with_byte};

use crate::clock::{ClockSource, NEVER};
use crate::outside::{ChipEvent, Outside, SerialPort};
use crate::pins::{Pin, Ports};
use crate::units::system::{Reset, SleepMode, System, UNLOCK_CYCLES};

/// A unit's row in a chip's table.
pub(crate) trait UnitSpec: Sync + Debug {
    /// The unit as a reset leaves it.
    fn build(&'static self) -> Box<dyn Unit>;

    /// Its registers, by data address.
    fn registers(&self) -> Vec<(u16, Register)>;

    fn clock(&self) -> ClockSource {
        ClockSource::Io
    }

    /// Its bit in PRR1:PRR0, which stops its clock and bars writes to its registers.
    fn power_bit(&self) -> Option<u8> {
        None
    }

    /// The serial port that it is, with its receive and transmit pins.
    fn serial_pins(&self) -> Option<(SerialPort, Pin, Pin)> {
        None
    }

    /// The serial port whose receive interrupt has this vector, if the unit is that.
    fn receives_on(&self, _vector: u8) -> Option<SerialPort> {
        None
    }

    /// Whether its interrupts end this sleep (table 10-1).
    fn wakes_from(&self, mode: SleepMode) -> bool {
        mode.runs(self.clock())
    }
}

/// A unit's state and behaviour. It does nothing between calls: whatever it owes, it works out from `cx.now`.
pub(crate) trait Unit: DynClone + DynEq + Debug + Send + Sync {
    /// What a read would give and do, without doing it. The unit has [caught up](Self::catch_up).
    fn peek(&self, register: Register, cx: &Context) -> Reading;

    fn read(&mut self, register: Register, cx: &mut Context) -> u8 {
        self.peek(register, cx).value
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context);

    /// The tick at which something that can be observed next happens.
    fn deadline(&self) -> u64 {
        NEVER
    }

    /// Works out whatever it has put off. That changes nothing which can be observed.
    fn catch_up(&mut self, _now: u64) {}

    /// The deadline has come.
    fn on_deadline(&mut self, _cx: &mut Context) {}

    /// The CPU is entering an interrupt that this unit requested.
    fn acknowledge(&mut self, _vector: u8, _cx: &mut Context) {}

    /// The voltage changed on a pin that the unit watches. `flipped` holds the pins whose level changed too.
    fn pins_changed(&mut self, _flipped: u128, _cx: &mut Context) {}

    fn on_signal(&mut self, _signal: Signal, _cx: &mut Context) {}
}

dyn_clone::clone_trait_object!(Unit);

/// `==` for values behind a trait object. Every type that derives `Eq` has it.
pub(crate) trait DynEq: Any {
    /// Whether `other` has the same type and the same value.
    fn dyn_eq(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Eq> DynEq for T {
    fn dyn_eq(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl PartialEq for dyn Unit {
    fn eq(&self, other: &Self) -> bool {
        self.dyn_eq(other)
    }
}

/// A wire between units. Every unit hears every signal, once the sender has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signal {
    /// A timer prescaler was reset, and stays in reset if `held`.
    PrescalerReset { timer2: bool, held: bool },
    /// The ADC is now triggered by the flag of this interrupt vector, or by none.
    TriggerSelected(Option<u8>),
    /// The level of the flag that triggers the ADC.
    Trigger(bool),
    /// PRR or CLKPR was written, or the chip fell asleep or woke.
    ClocksChanged,
    /// A reset has just ended.
    Started,
    /// The ADC's multiplexer now lends this pin to the analog comparator, or none.
    ComparatorInput(Option<Pin>),
    /// The analog comparator's output, while it stands in for the input capture pin of timer 1.
    ComparatorCapture(Option<bool>),
    /// The PLL locked or stopped, or its output changed.
    Pll(pll::Output),
    /// The CPU executed WDR.
    Wdr,
    /// The CPU executed SPM in the boot section, with these in RAMPZ:Z and r1:r0.
    Spm { address: u32, word: u16 },
}

/// The interrupt requests that are both raised and enabled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InterruptRequests {
    /// A bit for each vector.
    pub pending: u64,
    /// The unit behind each pending vector.
    pub units: [u8; 64],
}

/// What the units have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SharedState {
    pub ports: Ports,
    pub system: System,
    pub interrupts: InterruptRequests,
    pub signals: Vec<Signal>,
    /// The oscillator's frequency.
    pub hz: u64,
    /// The EEPROM's contents, which outlast every reset.
    pub eeprom: Vec<u8>,
    /// The CPU cycles for which the last write halts the CPU.
    pub halt: u64,
    /// Work for the chip to do before the next instruction.
    pub core_requests: Vec<CoreRequest>,
}

/// What a unit needs done to the CPU or the flash, which it cannot reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CoreRequest {
    Reset(Reset),
    /// Erases a page by its byte address, and halts the CPU for `halt` oscillator cycles.
    Erase {
        address: usize,
        length: usize,
        halt: u64,
    },
    Program {
        address: usize,
        bytes: Vec<u8>,
        halt: u64,
    },
    /// Before the oscillator cycle `until`, LPM reads the signature row, or else the fuses and lock bits.
    RedirectLpm {
        signature: bool,
        until: u64,
    },
}

/// A unit's view of the chip during one call.
pub(crate) struct Context<'a> {
    /// Ticks of the unit's own clock.
    pub now: u64,
    /// Oscillator cycles.
    pub time: u64,
    /// The pins that the unit watches.
    pub watched: &'a mut u128,
    pub chip: &'a mut SharedState,
    pub outside: &'a mut dyn Outside,
    /// Set when the outside was told something that it may react to.
    pub pins_dirty: bool,
    pub unit: u8,
}

impl Context<'_> {
    pub fn request_interrupt(&mut self, vector: u8, raised: bool) {
        let requests = &mut self.chip.interrupts;
        requests.pending = requests.pending & !(1 << vector) | u64::from(raised) << vector;
        if raised {
            requests.units[usize::from(vector)] = self.unit;
        }
    }

    pub fn emit(&mut self, signal: Signal) {
        self.chip.signals.push(signal);
    }

    /// The oscillator cycles in some microseconds.
    pub fn micros(&self, micros: u64) -> u64 {
        (micros * self.chip.hz).div_ceil(1_000_000)
    }

    /// For a unit on the oscillator: the last tick at which a timed sequence that starts now may be completed.
    pub fn unlock(&self) -> u64 {
        self.now + UNLOCK_CYCLES * self.chip.system.period()
    }

    pub fn not_modelled(&mut self, feature: &'static str) {
        self.report(ChipEvent::NotModelled(feature));
    }

    pub fn report(&mut self, event: ChipEvent) {
        self.outside.report(self.time, event);
        self.pins_dirty = true;
    }
}

/// `bit` if `set`, for putting registers together.
pub(crate) fn bit_if(set: bool, bit: u8) -> u8 {
    if set { bit } else { 0 }
}

/// Tells the ADC about the flags of one unit, while one of them is its trigger (section 24.3).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TriggerTap {
    /// The flag's bit in the unit's flag register, or 0.
    pub flag: u8,
    told: Option<bool>,
}

impl TriggerTap {
    pub fn on(flag: u8) -> Self {
        Self { flag, told: None }
    }

    pub fn update(&mut self, flags: u8, cx: &mut Context) {
        let level = flags & self.flag != 0;
        if self.flag != 0 && self.told.replace(level) != Some(level) {
            cx.emit(Signal::Trigger(level));
        }
    }
}
