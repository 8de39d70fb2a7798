//! The DS1307's seven registers of time and date, and how they count ("Clock and Calendar" in the datasheet).
//!
//! The datasheet leaves counting from an impossible value undefined. Here such a register reads back as written until
//! a carry reaches it, and one that is too large then rolls over as its greatest value would.

use std::fmt;

// The registers' addresses.
pub(super) const SECONDS: usize = 0;
const MINUTES: usize = 1;
const HOURS: usize = 2;
const WEEKDAY: usize = 3;
const DATE: usize = 4;
const MONTH: usize = 5;
const YEAR: usize = 6;
pub(super) const REGISTERS: usize = 7;

/// The bits that each register has. The other bits always read 0.
const WRITABLE: [u8; REGISTERS] = [0xff, 0x7f, 0x7f, 0x07, 0x3f, 0x1f, 0xff];
/// The bit of the seconds that stops the clock.
const CLOCK_HALT: u8 = 0x80;
/// The bit of the hours that selects 12-hour mode.
const TWELVE_HOUR: u8 = 0x40;
/// The bit of the hours that, in 12-hour mode, is set from noon.
const PM: u8 = 0x20;
/// The bits of the hours that hold the hour in 12-hour mode.
const HOUR_OF_HALF_DAY: u8 = 0x1f;

fn from_bcd(bcd: u8) -> u8 {
    (bcd >> 4) * 10 + (bcd & 0x0f)
}

fn to_bcd(value: u8) -> u8 {
    ((value / 10) << 4) | (value % 10)
}

/// The number of days in a month, from 1 for January.
pub(super) fn days_in(month: u8, is_leap_year: bool) -> u8 {
    match month {
        2 => 28 + u8::from(is_leap_year),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// The result of adding to a counter that wraps.
struct Sum {
    value: u8,
    /// How many times the counter wrapped.
    carry: u64,
}

/// Adds `steps` to a counter that wraps at `modulus`. A value that is too large counts as the greatest.
fn add_wrapping(value: u8, modulus: u8, steps: u64) -> Sum {
    let total = u64::from(value.min(modulus - 1)) + steps;
    Sum { value: (total % u64::from(modulus)) as u8, carry: total / u64::from(modulus) }
}

/// The hour of the day, from 0 at midnight, that the hours register holds in either mode.
fn decode_hours(register: u8) -> u8 {
    if register & TWELVE_HOUR == 0 {
        return from_bcd(register);
    }
    let hour = from_bcd(register & HOUR_OF_HALF_DAY) % 12;
    if register & PM == 0 { hour } else { hour + 12 }
}

/// The hours register in 12-hour mode, for an hour from 0 to 23.
fn encode_twelve_hour(hour: u8) -> u8 {
    let pm = if hour < 12 { 0 } else { PM };
    let on_clock_face = if hour.is_multiple_of(12) { 12 } else { hour % 12 };
    TWELVE_HOUR | pm | to_bcd(on_clock_face)
}

/// The registers of the date and the time, in binary-coded decimal (BCD).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Calendar {
    registers: [u8; REGISTERS],
}

impl Calendar {
    /// Makes a running calendar in 24-hour mode, from plain numbers below 100 in the order of the registers.
    pub fn new(values: [u8; REGISTERS]) -> Self {
        Self { registers: values.map(to_bcd) }
    }

    pub fn read(&self, register: usize) -> u8 {
        self.registers[register]
    }

    pub fn write(&mut self, register: usize, byte: u8) {
        self.registers[register] = byte & WRITABLE[register];
    }

    pub fn is_halted(&self) -> bool {
        self.registers[SECONDS] & CLOCK_HALT != 0
    }

    /// The calendar as it will be `seconds` later.
    pub fn after(mut self, seconds: u64) -> Self {
        if self.is_halted() {
            return self;
        }
        let minutes = self.add_modulo_60(SECONDS, seconds);
        let hours = self.add_modulo_60(MINUTES, minutes);
        let days = self.add_hours(hours);
        for _ in 0..days {
            self.next_day();
        }
        self
    }

    /// Adds to the seconds or the minutes, and returns the carry.
    fn add_modulo_60(&mut self, register: usize, steps: u64) -> u64 {
        if steps == 0 {
            return 0;
        }
        let sum = add_wrapping(from_bcd(self.registers[register]), 60, steps);
        self.registers[register] = to_bcd(sum.value);
        sum.carry
    }

    /// Adds to the hours, and returns the number of days that pass.
    fn add_hours(&mut self, hours: u64) -> u64 {
        if hours == 0 {
            return 0;
        }
        let is_twelve_hour = self.registers[HOURS] & TWELVE_HOUR != 0;
        let sum = add_wrapping(decode_hours(self.registers[HOURS]), 24, hours);
        self.registers[HOURS] = if is_twelve_hour { encode_twelve_hour(sum.value) } else { to_bcd(sum.value) };
        sum.carry
    }

    fn next_day(&mut self) {
        self.increment(WEEKDAY, 1, 7);
        // The chip has no century, so every fourth year is a leap year.
        let is_leap_year = from_bcd(self.registers[YEAR]).is_multiple_of(4);
        let last_date = days_in(from_bcd(self.registers[MONTH]), is_leap_year);
        let month_ended = self.increment(DATE, 1, last_date);
        if month_ended {
            let year_ended = self.increment(MONTH, 1, 12);
            if year_ended {
                self.increment(YEAR, 0, 99);
            }
        }
    }

    /// Adds one to a register, and returns whether it went from `last` back to `first`.
    fn increment(&mut self, register: usize, first: u8, last: u8) -> bool {
        let value = from_bcd(self.registers[register]);
        let wraps = value >= last;
        self.registers[register] = to_bcd(if wraps { first } else { value + 1 });
        wraps
    }
}

/// Writes the date and the time, on a line each.
///
/// BCD that is printed in hexadecimal reads as decimal, and an invalid value shows as it is stored.
impl fmt::Display for Calendar {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [seconds, minutes, mut hours, _, date, month, year] = self.registers;
        let seconds = seconds & !CLOCK_HALT;
        let mut suffix = "";
        if hours & TWELVE_HOUR != 0 {
            suffix = if hours & PM == 0 { " am" } else { " pm" };
            hours &= HOUR_OF_HALF_DAY;
        }
        writeln!(formatter, "20{year:02x}-{month:02x}-{date:02x}")?;
        write!(formatter, "{hours:02x}:{minutes:02x}:{seconds:02x}{suffix}")
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    const DAY: u64 = 86_400;

    /// A time of up to 400 days, which is as likely to be seconds long as months.
    fn random_seconds(rng: &mut Pcg64Mcg) -> u64 {
        let seconds = rng.random_range(0..400 * DAY);
        let halvings = rng.random_range(0..26);
        seconds >> halvings
    }

    #[test]
    fn a_century_has_36525_days() {
        let saturday = Calendar::new([0, 0, 0, 7, 1, 1, 0]);
        // 31 December 2099 is a Thursday.
        assert_eq!(saturday.after(36_525 * DAY - 1).registers, [0x59, 0x59, 0x23, 5, 0x31, 0x12, 0x99]);
        assert_eq!(saturday.after(36_525 * DAY).registers, [0, 0, 0, 6, 1, 1, 0]);
    }

    #[test]
    fn twelve_hour_mode_turns_to_pm_at_noon_and_to_the_next_day_at_midnight() {
        let eleven_am = Calendar { registers: [0, 0, TWELVE_HOUR | 0x11, 1, 0x28, 0x02, 0x23] };
        let after_hours = |hours: u64| eleven_am.after(hours * 3600).to_string();
        assert_eq!(after_hours(1), "2023-02-28\n12:00:00 pm");
        assert_eq!(after_hours(2), "2023-02-28\n01:00:00 pm");
        assert_eq!(after_hours(12), "2023-02-28\n11:00:00 pm");
        assert_eq!(after_hours(13), "2023-03-01\n12:00:00 am");
        assert_eq!(after_hours(14), "2023-03-01\n01:00:00 am");
    }

    #[test]
    fn any_contents_count_the_same_however_often_they_are_read() {
        let mut rng = Pcg64Mcg::seed_from_u64(0);
        for _ in 0..20_000 {
            let mut calendar = Calendar::new([0; REGISTERS]);
            for register in 0..REGISTERS {
                calendar.write(register, rng.random());
            }
            let first = random_seconds(&mut rng);
            let second = random_seconds(&mut rng);
            assert_eq!(calendar.after(first).after(second), calendar.after(first + second), "{calendar:x?}");
        }
    }
}
