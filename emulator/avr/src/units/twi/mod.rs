//! The two-wire interface, master and slave, with arbitration and clock stretching (section 22).
//!
//! It works at its pins alone. A line with no pull-up at all counts as high, because Wokwi needs none.

mod master;
mod transfer;

use master::{Figure, Generator, Move};
use transfer::{Role, Transfer};

use super::{Context, Reading, Register, Unit, UnitSpec, bit_if};
use crate::clock::NEVER;
use crate::pins::{Override, Owner, Pin};
use crate::units::system::SleepMode;

// TWCR.
const TWINT: u8 = 1 << 7;
const TWEA: u8 = 1 << 6;
const TWSTA: u8 = 1 << 5;
const TWSTO: u8 = 1 << 4;
const TWWC: u8 = 1 << 3;
const TWEN: u8 = 1 << 2;
const TWIE: u8 = 1 << 0;
// Statuses.
const BUS_ERROR: u8 = 0x00;
const STARTED: u8 = 0x08;
const RESTARTED: u8 = 0x10;
const SLAVE_STOPPED: u8 = 0xa0;
const NO_STATUS: u8 = 0xf8;

const POWER_BIT: u8 = 7;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TwiSpec {
    pub vector: u8,
    pub scl: Pin,
    pub sda: Pin,
}

impl UnitSpec for TwiSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        Box::new(Twi {
            spec: self,
            control: 0,
            status: NO_STATUS,
            bit_rate: 0,
            prescaler: 0,
            address: 0xfe,
            address_mask: 0,
            data: 0xff,
            bus: BusState::default(),
        })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        use Register::*;
        (0xb8..).zip([Twbr, Twsr, Twar, Twdr, Twcr, Twamr]).collect()
    }

    fn power_bit(&self) -> Option<u8> {
        Some(POWER_BIT)
    }

    /// A slave hears its address on the bus's own clock.
    fn wakes_from(&self, _: SleepMode) -> bool {
        true
    }
}

/// Everything that disabling the TWI forgets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct BusState {
    scl_low: bool,
    sda_low: bool,
    /// Between a START and a STOP.
    busy: bool,
    pulls_clock: bool,
    pulls_data: bool,
    transfer: Transfer,
    generator: Option<Generator>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Twi {
    spec: &'static TwiSpec,
    control: u8,
    status: u8,
    bit_rate: u8,
    prescaler: u8,
    address: u8,
    address_mask: u8,
    /// TWDR, which is also the shift register.
    data: u8,
    bus: BusState,
}

impl Twi {
    fn half_period(&self) -> u64 {
        8 + (u64::from(self.bit_rate) << (2 * self.prescaler))
    }

    fn begin(&mut self, figure: Figure, now: u64) {
        self.bus.generator = Some(Generator::begin(figure, now + self.half_period()));
    }

    fn report(&mut self, status: u8) {
        (self.status, self.control) = (status, self.control | TWINT);
    }

    fn is_low(pin: Pin, cx: &Context) -> bool {
        !cx.chip.ports.is_high(pin) && cx.outside.microvolts(pin).is_some()
    }

    fn present_bit(&mut self) {
        self.bus.pulls_data = self.bus.transfer.sending && self.data & 0x80 == 0;
    }

    /// Firmware has cleared TWINT, or written TWCR while it was clear.
    fn proceed(&mut self, resumed: bool, now: u64) {
        match self.bus.transfer.role {
            Role::Master if !resumed => {}
            Role::Master if self.control & TWSTO != 0 => {
                self.bus.pulls_data = true;
                self.begin(Figure::Stop, now);
            }
            Role::Master if self.control & TWSTA != 0 => self.begin(Figure::RepeatedStart, now),
            Role::Master => {
                self.present_bit();
                self.begin(Figure::Bit, now);
            }
            // For a slave, TWSTO only lets go of the bus (section 22.9.2).
            _ if self.control & TWSTO != 0 => {
                self.control &= !TWSTO;
                self.bus = BusState { scl_low: self.bus.scl_low, sda_low: self.bus.sda_low, ..BusState::default() };
            }
            _ if resumed => self.present_bit(),
            _ => {}
        }
    }

    fn start_or_stop(&mut self, is_start: bool) {
        let Transfer { role, addressing, clocks, .. } = self.bus.transfer;
        self.bus.busy = is_start;
        if self.bus.generator.is_some_and(|it| it.figure != Figure::Bit) && role == Role::Master {
            return;
        }
        self.bus.generator = None;
        // The clock pulse that carries a START or a STOP looks like the first of a byte.
        match role {
            Role::Bystander => {}
            Role::Slave if addressing => {}
            Role::Slave if clocks <= 1 => self.report(SLAVE_STOPPED),
            _ => self.report(BUS_ERROR),
        }
        self.bus.transfer = if is_start { Transfer::started(Role::Slave) } else { Transfer::default() };
        (self.bus.pulls_clock, self.bus.pulls_data) = (false, false);
    }

    fn clock_rose(&mut self, now: u64) {
        let (next, bus) = (now + self.half_period(), &mut self.bus);
        bus.generator.iter_mut().for_each(|generator| generator.clock_rose(next));
        let transfer = &mut bus.transfer;
        if transfer.role == Role::Bystander || bus.generator.is_some_and(|it| it.figure != Figure::Bit) {
            return;
        }
        // A master that lets SDA go and finds it low has lost (section 22.4).
        let speaks = transfer.sending == (transfer.clocks < 8);
        if transfer.role == Role::Master && speaks && bus.sda_low && !bus.pulls_data {
            (transfer.role, transfer.sending, transfer.lost, bus.generator) = (Role::Slave, false, true, None);
        }
        if transfer.clocks < 8 {
            self.data = self.data << 1 | u8::from(!bus.sda_low);
        }
        transfer.acknowledged = bus.sda_low;
        transfer.clocks += 1;
    }

    fn clock_fell(&mut self) {
        let (transfer, enabled) = (&mut self.bus.transfer, self.control & TWEA != 0);
        match transfer.clocks {
            0 => {}
            1..8 => self.present_bit(),
            8 => {
                let wanted = if transfer.addressing && transfer.role == Role::Slave {
                    transfer.general_call = self.data == 0 && self.address & 1 != 0;
                    transfer.general_call || (self.data ^ self.address) & !self.address_mask & 0xfe == 0
                } else {
                    !transfer.sending && !transfer.lost
                };
                transfer.acknowledges = wanted && enabled;
                self.bus.pulls_data = transfer.acknowledges;
            }
            _ => {
                self.bus.pulls_data = false;
                if let Some(status) = transfer.finish_byte(self.data, enabled) {
                    self.bus.generator = None;
                    self.report(status);
                }
            }
        }
    }

    fn publish(&mut self, cx: &mut Context) {
        let (enabled, waiting) = (self.control & TWEN != 0, self.control & TWINT != 0);
        let idle = !self.bus.busy && self.bus.generator.is_none() && !self.bus.scl_low && !self.bus.sda_low;
        if enabled && !waiting && idle && self.control & TWSTA != 0 {
            self.begin(Figure::Start, cx.now);
        }
        cx.request_interrupt(self.spec.vector, waiting && self.control & TWIE != 0);
        // While TWINT is set, a low SCL is held low, unless the chip has just lost the bus.
        let stretches = waiting && self.bus.scl_low && ![0x38, BUS_ERROR].contains(&self.status);
        for (pin, low) in [(self.spec.scl, self.bus.pulls_clock || stretches), (self.spec.sda, self.bus.pulls_data)] {
            cx.chip.ports.set_override(
                pin,
                Owner::Serial,
                if enabled { Override::open_drain(low) } else { Override::NONE },
            );
        }
        *cx.watched = if enabled { self.spec.scl.mask() | self.spec.sda.mask() } else { 0 };
    }

    fn write_control(&mut self, value: u8, cx: &Context) {
        let before = self.control;
        self.control = value & (TWEA | TWSTA | TWSTO | TWEN | TWIE) | before & (TWWC | TWINT & !value);
        if (before ^ value) & TWEN != 0 {
            self.bus = BusState {
                scl_low: Self::is_low(self.spec.scl, cx),
                sda_low: Self::is_low(self.spec.sda, cx),
                ..BusState::default()
            };
        }
        // A STOP that is under way goes on, whatever is written.
        self.control |= bit_if(self.bus.generator.is_some_and(|it| it.figure == Figure::Stop), TWSTO);
        if self.control & (TWEN | TWINT) == TWEN {
            self.proceed(before & TWINT != 0, cx.now);
        }
    }
}

impl Unit for Twi {
    fn peek(&self, register: Register, _: &Context) -> Reading {
        match register {
            Register::Twbr => Reading::setting(self.bit_rate),
            Register::Twsr => {
                Reading::setting(if self.control & TWINT != 0 { self.status } else { NO_STATUS } | self.prescaler)
            }
            Register::Twar => Reading::setting(self.address),
            Register::Twamr => Reading::setting(self.address_mask),
            Register::Twdr => Reading::status(self.data),
            _ => Reading::status(self.control),
        }
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        match register {
            Register::Twbr => self.bit_rate = value,
            Register::Twsr => self.prescaler = value & 3,
            Register::Twar => self.address = value,
            Register::Twamr => self.address_mask = value & 0xfe,
            Register::Twdr if self.control & TWINT == 0 => self.control |= TWWC,
            Register::Twdr => (self.data, self.control) = (value, self.control & !TWWC),
            _ => self.write_control(value, cx),
        }
        self.publish(cx);
    }

    fn deadline(&self) -> u64 {
        self.bus.generator.map_or(NEVER, |generator| generator.next)
    }

    fn on_deadline(&mut self, cx: &mut Context) {
        let half_period = self.half_period();
        let Some(generator) = &mut self.bus.generator else { return };
        let (figure, (due, last)) = (generator.figure, generator.step(half_period));
        match due {
            Move::ReleaseClock | Move::PullClock => self.bus.pulls_clock = due == Move::PullClock,
            Move::ReleaseData => self.bus.pulls_data = false,
            Move::PullData => (self.bus.pulls_data, self.bus.transfer) = (true, Transfer::started(Role::Master)),
        }
        if last {
            self.bus.generator = None;
            match figure {
                Figure::Start => self.report(STARTED),
                Figure::RepeatedStart => self.report(RESTARTED),
                Figure::Bit => self.begin(Figure::Bit, cx.now),
                Figure::Stop => (self.control, self.bus.transfer) = (self.control & !TWSTO, Transfer::default()),
            }
        }
        self.publish(cx);
    }

    fn pins_changed(&mut self, _: u128, cx: &mut Context) {
        let (scl_low, sda_low) = (Self::is_low(self.spec.scl, cx), Self::is_low(self.spec.sda, cx));
        let before = self.bus;
        (self.bus.scl_low, self.bus.sda_low) = (scl_low, sda_low);
        match (before.scl_low, scl_low) {
            _ if !cx.chip.system.is_powered(POWER_BIT) => {}
            (true, false) => self.clock_rose(cx.now),
            (false, true) => self.clock_fell(),
            (false, false) if sda_low != before.sda_low => self.start_or_stop(sda_low),
            _ => {}
        }
        self.publish(cx);
    }
}
