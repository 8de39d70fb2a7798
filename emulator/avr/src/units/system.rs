//! The registers that govern the whole chip: clock, power, sleep and reset (sections 9 to 12).

use crate::clock::ClockSource;
use crate::units::{Reading, with_byte};

const SE: u8 = 1 << 0;
const PUD: u8 = 1 << 4;
const IVSEL: u8 = 1 << 1;
const IVCE: u8 = 1 << 0;
const CLKPCE: u8 = 1 << 7;

/// A change-enable bit opens its register for this many CPU cycles.
pub(crate) const UNLOCK_CYCLES: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SleepMode {
    Idle,
    NoiseReduction,
    PowerDown,
    PowerSave,
    Standby,
    ExtendedStandby,
}

impl SleepMode {
    /// Table 10-1.
    pub fn runs(self, clock: ClockSource) -> bool {
        match clock {
            ClockSource::Io => self == Self::Idle,
            ClockSource::Adc => matches!(self, Self::Idle | Self::NoiseReduction),
            ClockSource::Timer2 => matches!(self, Self::Idle | Self::PowerSave | Self::ExtendedStandby),
            ClockSource::Always | ClockSource::Oscillator => true,
        }
    }

    /// Oscillator cycles until the clock is back. Arduino fuses give a crystal 16K cycles (table 9-4).
    pub fn start_up_time(self) -> u64 {
        match self {
            Self::Idle | Self::NoiseReduction => 0,
            Self::Standby | Self::ExtendedStandby => 6,
            Self::PowerDown | Self::PowerSave => 16 * 1024,
        }
    }
}

/// Why the chip was reset. The value is its flag in MCUSR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reset {
    PowerOn = 1 << 0,
    External = 1 << 1,
    Watchdog = 1 << 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SystemRegister {
    Smcr,
    Mcusr,
    Mcucr,
    Clkpr,
    Prr(u8),
    /// A register that only stores a byte, such as GPIOR0.
    Storage(u8),
}

/// The system registers that every chip has.
pub(crate) const REGISTERS: [(u16, SystemRegister); 9] = [
    (0x3e, SystemRegister::Storage(0)),
    (0x4a, SystemRegister::Storage(1)),
    (0x4b, SystemRegister::Storage(2)),
    (0x53, SystemRegister::Smcr),
    (0x54, SystemRegister::Mcusr),
    (0x55, SystemRegister::Mcucr),
    (0x61, SystemRegister::Clkpr),
    (0x64, SystemRegister::Prr(0)),
    // OSCCAL trims the RC oscillator, which a board with a crystal does not use.
    (0x66, SystemRegister::Storage(3)),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct System {
    pub sleeping: Option<SleepMode>,
    /// MCUSR.
    pub reset_flags: u8,
    /// The system clock is the oscillator divided by `1 << clock_shift`.
    pub clock_shift: u8,
    /// The EEPROM is being written, which bars SPM (section 27.8.8).
    pub eeprom_busy: bool,
    /// An EEPROM write has begun since the last SPM, so the page buffer is lost (section 27.8.2).
    pub page_buffer_lost: bool,
    /// The bits of PRR1:PRR0 that exist.
    power_bits: u16,
    power_reduction: u16,
    sleep_control: u8,
    control: u8,
    storage: [u8; 4],
    clock_unlocked_until: u64,
    vectors_unlocked_until: u64,
}

impl System {
    pub fn after_reset(reset_flags: u8, power_bits: u16) -> Self {
        Self { reset_flags, power_bits, ..Self::default() }
    }

    /// Oscillator cycles to one CPU cycle.
    pub fn period(&self) -> u64 {
        1 << self.clock_shift
    }

    pub fn runs(&self, clock: ClockSource) -> bool {
        self.sleeping.is_none_or(|mode| mode.runs(clock))
    }

    pub fn is_powered(&self, power_bit: u8) -> bool {
        self.power_reduction >> power_bit & 1 == 0
    }

    pub fn pull_ups_disabled(&self) -> bool {
        self.control & PUD != 0
    }

    pub fn vectors_in_boot_section(&self) -> bool {
        self.control & IVSEL != 0
    }

    /// No interrupt starts before this, while the vectors are being moved (section 12.5.1).
    pub fn interrupts_barred_until(&self) -> u64 {
        self.vectors_unlocked_until
    }

    /// The mode that SLEEP would enter. The two reserved settings act as idle.
    pub fn selected_sleep(&self) -> Option<SleepMode> {
        use SleepMode::*;
        let modes = [Idle, NoiseReduction, PowerDown, PowerSave, Idle, Idle, Standby, ExtendedStandby];
        (self.sleep_control & SE != 0).then_some(modes[usize::from(self.sleep_control >> 1)])
    }

    pub fn peek(&self, register: SystemRegister, time: u64) -> Reading {
        let timed = |value: u8, bit: u8, until: u64| {
            if time < until { Reading::status(value | bit).until(until) } else { Reading::status(value) }
        };
        match register {
            SystemRegister::Smcr => Reading::setting(self.sleep_control),
            SystemRegister::Mcusr => Reading::setting(self.reset_flags),
            SystemRegister::Mcucr => timed(self.control, IVCE, self.vectors_unlocked_until),
            SystemRegister::Clkpr => timed(self.clock_shift, CLKPCE, self.clock_unlocked_until),
            SystemRegister::Prr(index) => Reading::setting(self.power_reduction.to_le_bytes()[usize::from(index)]),
            SystemRegister::Storage(index) => Reading::setting(self.storage[usize::from(index)]),
        }
    }

    pub fn write(&mut self, register: SystemRegister, value: u8, time: u64) {
        let unlock = time + UNLOCK_CYCLES * self.period();
        match register {
            SystemRegister::Smcr => self.sleep_control = value & 0x0f,
            SystemRegister::Mcusr => self.reset_flags &= value,
            SystemRegister::Mcucr => {
                let moves = value & IVCE == 0 && time <= self.vectors_unlocked_until;
                self.control = value & PUD | IVSEL & if moves { value } else { self.control };
                // Interrupts stay barred for the instruction after the one that moves the vectors.
                self.vectors_unlocked_until = match (value & IVCE != 0, moves) {
                    (true, _) => unlock,
                    (false, true) => time + 1,
                    (false, false) => 0,
                };
            }
            SystemRegister::Clkpr if value == CLKPCE && time > self.clock_unlocked_until => {
                self.clock_unlocked_until = unlock;
            }
            SystemRegister::Clkpr if value & CLKPCE == 0 && time <= self.clock_unlocked_until => {
                (self.clock_shift, self.clock_unlocked_until) = ((value & 0x0f).min(8), 0);
            }
            SystemRegister::Clkpr => {}
            SystemRegister::Prr(index) => {
                self.power_reduction = with_byte(self.power_reduction, index, value) & self.power_bits;
            }
            SystemRegister::Storage(index) => self.storage[usize::from(index)] = value,
        }
    }
}
