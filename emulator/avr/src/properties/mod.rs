//! Seeded property tests of the engines, and of the units worked through the I/O bus with no CPU.

mod declarations;
mod differences;
mod engines;
mod programs;
mod ticking_timer;
mod timers;

use crate::bus::{AddressMap, IoBus, Scheduler};
use crate::cpu::Bus;
use crate::units::Reading;
use crate::{Chip, Fuses, Image, Mcu, NEVER, Outside, Pin, PortDrive, Sensed, Setup};

const HZ: u64 = 16_000_000;
const FUSES: Fuses = Fuses { low: 0xff, high: 0xde, extended: 0xfd, lock: 0xff };

/// A chip with these words at the start of its flash.
fn mcu_with(chip: &'static Chip, program: &[u16]) -> Mcu {
    let bytes: Vec<u8> = program.iter().flat_map(|word| word.to_le_bytes()).collect();
    Mcu::new(Setup { chip, fuses: FUSES, hz: HZ }, &Image::from_flash(&bytes)).unwrap()
}

/// Pins that follow the chip's drive, unless the test holds them high.
#[derive(Clone, Debug, Default, PartialEq)]
struct Pins {
    driven: u128,
    held: u128,
    sensed: u128,
    /// The driven levels at each time that they changed.
    history: Vec<(u64, u128)>,
}

impl Outside for Pins {
    fn drive(&mut self, port: usize, _: u8, drive: PortDrive) {
        self.driven = self.driven & !(0xff << (8 * port)) | u128::from(drive.high) << (8 * port);
    }

    fn sense(&mut self, time: u64) -> Sensed {
        self.history.pop_if(|&mut (then, _)| then == time);
        if self.history.last().map_or(0, |&(_, levels)| levels) != self.driven {
            self.history.push((time, self.driven));
        }
        let levels = self.driven | self.held | Pin::RESET.mask();
        Sensed {
            levels,
            touched: std::mem::replace(&mut self.sensed, levels) ^ levels,
            next_event: NEVER,
            needs_backtrace: false,
        }
    }

    fn microvolts(&self, pin: Pin) -> Option<u32> {
        Some(if self.sensed & pin.mask() != 0 { 5_000_000 } else { 0 })
    }

    fn stray_microvolts(&mut self) -> u32 {
        0
    }
}

#[derive(Clone)]
struct Rig {
    map: std::sync::Arc<AddressMap>,
    scheduler: Scheduler,
    pins: Pins,
    now: u64,
}

impl Rig {
    fn new(chip: &Chip) -> Self {
        let (mut scheduler, mut pins) = (Scheduler::empty(16_000_000, vec![0xff; chip.eeprom_size]), Pins::default());
        scheduler.reset(chip, 1, 0, &mut pins);
        Self { map: AddressMap::of(chip).into(), scheduler, pins, now: 0 }
    }

    fn io(&mut self) -> IoBus<'_> {
        IoBus { map: &self.map, scheduler: &mut self.scheduler, outside: &mut self.pins }
    }

    fn wait(&mut self, cycles: u64) {
        self.now += cycles;
        self.scheduler.catch_up(self.now, &mut self.pins);
    }

    fn read(&mut self, address: u16) -> u8 {
        let now = self.now;
        self.io().read(address, now)
    }

    fn peek(&mut self, address: u16) -> Reading {
        let now = self.now;
        self.io().peek(address, now)
    }

    fn write(&mut self, address: u16, value: u8) {
        let now = self.now;
        self.io().write(address, value, 0xff, now);
    }

    fn flip(&mut self, pin: Pin) {
        self.pins.held ^= pin.mask();
        self.scheduler.resume(self.now, &mut self.pins);
    }
}
