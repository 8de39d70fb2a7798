//! The DS1307's 64 registers and its divider, computed from the time when they are looked at.

use super::calendar::{self, Calendar, SECONDS};
use crate::base::NEVER;

const CONTROL: usize = calendar::REGISTERS;
const RAM: usize = 8;
const ADDRESSES: usize = 64;

/// The bits of the control register ("Control Register" in the datasheet).
const OUT: u8 = 0x80;
const SQWE: u8 = 0x10;
const RATE_SELECT: u8 = 0x03;
const RATES: [u128; 4] = [1, 4096, 8192, 32_768];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Ds1307 {
    /// Cycles in a second.
    hz: u64,
    /// What the counters held in the second that began at `since`.
    calendar: Calendar,
    since: u64,
    /// The copy that the bus reads, so that no carry can fall between two bytes.
    latched: Calendar,
    control: u8,
    ram: [u8; ADDRESSES - RAM],
    pointer: usize,
}

impl Ds1307 {
    pub fn new(calendar: Calendar, hz: u64) -> Self {
        Self { hz, calendar, since: 0, latched: calendar, control: RATE_SELECT, ram: [0; _], pointer: 0 }
    }

    pub fn calendar(&self, now: u64) -> Calendar {
        self.calendar.after(now.saturating_sub(self.since) / self.hz)
    }

    fn catch_up(&mut self, now: u64) {
        self.calendar = self.calendar(now);
        self.since = now - (now - self.since) % self.hz;
    }

    pub fn latch(&mut self, now: u64) {
        self.catch_up(now);
        self.latched = self.calendar;
    }

    pub fn point_at(&mut self, address: u8) {
        self.pointer = usize::from(address) % ADDRESSES;
    }

    fn next_address(&mut self) -> usize {
        let address = self.pointer;
        self.pointer = (address + 1) % ADDRESSES;
        address
    }

    pub fn read(&mut self) -> u8 {
        match self.next_address() {
            register @ ..CONTROL => self.latched.read(register),
            CONTROL => self.control,
            address => self.ram[address - RAM],
        }
    }

    pub fn write(&mut self, byte: u8, now: u64) {
        match self.next_address() {
            register @ ..CONTROL => {
                self.catch_up(now);
                self.calendar.write(register, byte);
                if register == SECONDS {
                    self.since = now;
                }
            }
            CONTROL => self.control = byte & (OUT | SQWE | RATE_SELECT),
            address => self.ram[address - RAM] = byte,
        }
    }

    /// Whether SQW/OUT is released, and when that next changes. The 1 Hz wave falls as the seconds count.
    pub fn square_wave(&self, now: u64) -> (bool, u64) {
        if self.control & SQWE == 0 {
            return (self.control & OUT != 0, NEVER);
        }
        // Halting takes a write to the seconds, which clears the divider.
        if self.calendar.is_halted() {
            return (false, NEVER);
        }
        // Counting edges from `since` keeps the rate exact when a half period is no whole number of cycles.
        let (edges_a_second, hz) = (2 * RATES[usize::from(self.control & RATE_SELECT)], u128::from(self.hz));
        let edges = u128::from(now - self.since) * edges_a_second / hz;
        (edges % 2 == 1, self.since + ((edges + 1) * hz).div_ceil(edges_a_second) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_square_wave_needs_alarms_only_while_it_runs() {
        let mut chip = Ds1307::new(Calendar::new([0, 0, 0, 1, 1, 1, 0]), 1000);
        assert_eq!(chip.square_wave(0), (false, NEVER));
        let mut after_writing = |address, byte, now| {
            chip.point_at(address);
            chip.write(byte, now);
            chip.square_wave(now)
        };
        assert_eq!(after_writing(7, SQWE, 2700), (true, 3000));
        assert_eq!(after_writing(0, 0x80, 2800), (false, NEVER));
        assert_eq!(after_writing(0, 0x00, 2900), (false, 3400));
        assert_eq!(after_writing(7, OUT, 3000), (true, NEVER));
    }
}
