//! The SPI, master and slave (section 19). Every clock edge appears on the pins.

use super::shifter::{Shifter, SpiMode};
use super::{Context, Reading, Register, Unit, UnitSpec};
use crate::clock::NEVER;
use crate::pins::{Override, Owner, Pin};

// SPCR.
const SPIE: u8 = 1 << 7;
const SPE: u8 = 1 << 6;
const DORD: u8 = 1 << 5;
const MSTR: u8 = 1 << 4;
const CPOL: u8 = 1 << 3;
const CPHA: u8 = 1 << 2;
// SPSR.
const SPIF: u8 = 1 << 7;
const WCOL: u8 = 1 << 6;
const SPI2X: u8 = 1 << 0;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SpiSpec {
    pub vector: u8,
    pub ss: Pin,
    pub sck: Pin,
    pub mosi: Pin,
    pub miso: Pin,
}

impl UnitSpec for SpiSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        let shifter = Shifter::default();
        Box::new(Spi {
            spec: self,
            control: 0,
            status: 0,
            seen: 0,
            received: 0,
            shifter,
            next_edge: NEVER,
            ended: None,
        })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        vec![(0x4c, Register::Spcr), (0x4d, Register::Spsr), (0x4e, Register::Spdr)]
    }

    fn power_bit(&self) -> Option<u8> {
        Some(2)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Spi {
    spec: &'static SpiSpec,
    control: u8,
    status: u8,
    /// The flags that a read of SPSR has seen, which the next access to SPDR clears.
    seen: u8,
    received: u8,
    shifter: Shifter,
    /// The master's next clock edge.
    next_edge: u64,
    /// When the master's last byte ended.
    ended: Option<u64>,
}

impl Spi {
    fn mode(&self) -> SpiMode {
        SpiMode {
            polarity: self.control & CPOL != 0,
            phase: self.control & CPHA != 0,
            lsb_first: self.control & DORD != 0,
        }
    }

    fn is_master(&self) -> bool {
        self.control & (SPE | MSTR) == SPE | MSTR
    }

    fn is_slave(&self) -> bool {
        self.control & (SPE | MSTR) == SPE
    }

    /// Table 19-5.
    fn half_period(&self) -> u64 {
        [2, 8, 32, 64][usize::from(self.control & 3)] >> (self.status & SPI2X)
    }

    fn abort(&mut self) {
        (self.next_edge, self.shifter.edges) = (NEVER, 0);
    }

    fn complete(&mut self) {
        self.received = self.shifter.data;
        self.status |= SPIF;
    }

    fn access_data(&mut self) {
        self.status &= !std::mem::take(&mut self.seen);
    }

    fn write_data(&mut self, value: u8, now: u64) {
        self.access_data();
        let since_last = self.ended.map(|ended| now - ended);
        if self.next_edge != NEVER || self.shifter.edges != 0 || since_last == Some(0) {
            self.status |= WCOL;
            return;
        }
        // Not in the datasheet: programs that feed SPDR unpolled at clk/2 find that a byte 17 cycles after the
        // last goes out as zero.
        let lost = since_last == Some(1) && self.half_period() == 1;
        self.shifter.load(if lost { 0 } else { value }, self.mode());
        if self.is_master() {
            self.next_edge = now + self.half_period();
        }
    }

    /// Another master that pulls SS low turns this one into a slave (section 19.3.2). A floating SS does not.
    fn check_for_other_master(&mut self, cx: &Context) {
        let (ports, ss) = (&cx.chip.ports, self.spec.ss);
        if self.is_master() && !ports.is_output(ss) && !ports.is_high(ss) && cx.outside.microvolts(ss).is_some() {
            self.control &= !MSTR;
            self.status |= SPIF;
            self.abort();
        }
    }

    fn slave_edge(&mut self, cx: &Context) {
        let mode = self.mode();
        if cx.chip.ports.is_high(self.spec.sck) == self.shifter.clock(mode) {
            return;
        }
        let ended = self.shifter.edge(cx.chip.ports.is_high(self.spec.mosi), mode);
        if ended {
            self.complete();
            self.shifter.load(self.received, mode);
        }
    }

    /// Table 19-1.
    fn publish(&self, cx: &mut Context) {
        cx.request_interrupt(self.spec.vector, self.status & SPIF != 0 && self.control & SPIE != 0);
        let SpiSpec { ss, sck, mosi, miso, .. } = *self.spec;
        let data = Override::level(self.shifter.output);
        let (holds, watched) = if self.is_master() {
            ([Override::NONE, Override::level(self.shifter.clock(self.mode())), data, Override::INPUT], ss.mask())
        } else if self.is_slave() {
            let miso = if cx.chip.ports.is_high(ss) { Override::INPUT } else { data };
            ([Override::INPUT, Override::INPUT, Override::INPUT, miso], ss.mask() | sck.mask())
        } else {
            ([Override::NONE; 4], 0)
        };
        for (pin, hold) in [ss, sck, mosi, miso].into_iter().zip(holds) {
            cx.chip.ports.set_override(pin, Owner::Serial, hold);
        }
        *cx.watched = watched;
    }
}

impl Unit for Spi {
    fn peek(&self, register: Register, _: &Context) -> Reading {
        match register {
            Register::Spcr => Reading::status(self.control),
            Register::Spsr => Reading::setting(self.status).with_side_effect(self.status & (SPIF | WCOL) != self.seen),
            _ => Reading::status(self.received).with_side_effect(self.seen != 0),
        }
    }

    fn read(&mut self, register: Register, cx: &mut Context) -> u8 {
        let value = self.peek(register, cx).value;
        match register {
            Register::Spsr => self.seen = value & (SPIF | WCOL),
            Register::Spdr => {
                self.access_data();
                self.publish(cx);
            }
            _ => {}
        }
        value
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        match register {
            Register::Spcr => {
                if (self.control ^ value) & (SPE | MSTR) != 0 {
                    self.abort();
                }
                self.control = value;
                self.check_for_other_master(cx);
            }
            Register::Spsr => self.status = self.status & !SPI2X | value & SPI2X,
            _ => self.write_data(value, cx.now),
        }
        self.publish(cx);
    }

    fn deadline(&self) -> u64 {
        self.next_edge
    }

    fn on_deadline(&mut self, cx: &mut Context) {
        self.next_edge += self.half_period();
        if self.shifter.edge(cx.chip.ports.is_high(self.spec.miso), self.mode()) {
            (self.next_edge, self.ended) = (NEVER, Some(cx.now));
            self.complete();
        }
        self.publish(cx);
    }

    fn acknowledge(&mut self, _: u8, cx: &mut Context) {
        self.status &= !SPIF;
        self.seen &= !SPIF;
        self.publish(cx);
    }

    fn pins_changed(&mut self, flipped: u128, cx: &mut Context) {
        self.check_for_other_master(cx);
        if self.is_slave() {
            // Deselecting a slave drops a partly received byte (section 19.3.1).
            if cx.chip.ports.is_high(self.spec.ss) {
                self.shifter.load(self.shifter.data, self.mode());
            } else if flipped & self.spec.sck.mask() != 0 && cx.chip.system.runs(self.spec.clock()) {
                self.slave_edge(cx);
            }
        }
        self.publish(cx);
    }
}
