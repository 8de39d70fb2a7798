//! The USART (section 20) and its master SPI mode (section 21). Both put their true waveforms on the pins.
//!
//! An idle transmitter starts a frame at once, where silicon may wait up to a bit for its baud clock.

mod receiver;
mod transmitter;

use receiver::{Buffer, Progress, Received, Sampler};
use transmitter::Frame;

use super::shifter::{self, Shifter};
use super::{Context, Reading, Register, Signal, Unit, UnitSpec, bit_if};
use crate::clock::NEVER;
use crate::outside::{ChipEvent, FrameFormat, Reception, SerialPort};
use crate::pins::{Override, Owner, Pin};

// UCSRnA. The three interrupt enables of UCSRnB are in the places of their flags.
const RXC: u8 = 1 << 7;
const TXC: u8 = 1 << 6;
const UDRE: u8 = 1 << 5;
const FE: u8 = 1 << 4;
const DOR: u8 = 1 << 3;
const UPE: u8 = 1 << 2;
const U2X: u8 = 1 << 1;
const MPCM: u8 = 1 << 0;
// UCSRnB.
const RXEN: u8 = 1 << 4;
const TXEN: u8 = 1 << 3;
const UCSZ2: u8 = 1 << 2;
const RXB8: u8 = 1 << 1;
const TXB8: u8 = 1 << 0;
// UMSELn, in UCSRnC.
const SYNCHRONOUS: u8 = 1;
const MASTER_SPI: u8 = 3;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct UsartSpec {
    pub number: u8,
    /// The address of UCSRnA.
    pub base: u16,
    /// The first of its vectors, which go: receive complete, data register empty, transmit complete.
    pub first_vector: u8,
    pub rx: Pin,
    pub tx: Pin,
    pub clock: Pin,
    pub power_bit: u8,
}

impl UnitSpec for UsartSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        Box::new(Usart {
            spec: self,
            control_a: 0,
            control_b: 0,
            control_c: 0x06,
            baud: 0,
            waiting: None,
            sending: Sending::Idle,
            shifter: Shifter { output: true, ..Shifter::default() },
            sampler: None,
            received: Buffer::default(),
            announced: None,
        })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        use Register::*;
        let offsets = [(0, UcsrA), (1, UcsrB), (2, UcsrC), (4, UbrrL), (5, UbrrH), (6, Udr)];
        offsets.map(|(offset, register)| (self.base + offset, register)).into()
    }

    fn power_bit(&self) -> Option<u8> {
        Some(self.power_bit)
    }

    fn receives_on(&self, vector: u8) -> Option<SerialPort> {
        (vector == self.first_vector).then_some(SerialPort::Usart(self.number))
    }

    fn serial_pins(&self) -> Option<(SerialPort, Pin, Pin)> {
        Some((SerialPort::Usart(self.number), self.rx, self.tx))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sending {
    Idle,
    Frame(Frame),
    Spi { next_edge: u64 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Usart {
    spec: &'static UsartSpec,
    /// The bits of UCSRnA that are stored: TXC, U2X and MPCM.
    control_a: u8,
    control_b: u8,
    control_c: u8,
    baud: u16,
    /// The transmit buffer.
    waiting: Option<u16>,
    sending: Sending,
    shifter: Shifter,
    sampler: Option<Sampler>,
    received: Buffer,
    announced: Option<Reception>,
}

impl Usart {
    fn is_spi(&self) -> bool {
        self.control_c >> 6 == MASTER_SPI
    }

    fn spi_mode(&self) -> shifter::SpiMode {
        let bit = |index: u8| self.control_c >> index & 1 != 0;
        shifter::SpiMode { polarity: bit(0), phase: bit(1), lsb_first: bit(2) }
    }

    /// The period of the baud rate generator (table 20-1).
    fn sample_time(&self) -> u64 {
        u64::from(self.baud) + 1
    }

    /// The frame format, timed in ticks of the USART's clock.
    fn format(&self) -> FrameFormat {
        FrameFormat {
            bit_time: self.sample_time() * if self.control_a & U2X != 0 { 8 } else { 16 },
            data_bits: if self.control_b & UCSZ2 != 0 { 9 } else { 5 + (self.control_c >> 1 & 3) },
            parity: (self.control_c & 0x20 != 0).then_some(self.control_c & 0x10 != 0),
            stop_bits: 1 + (self.control_c >> 3 & 1),
        }
    }

    fn status(&self) -> u8 {
        let front = self.received.front();
        let errors = front.map_or(0, |frame| bit_if(frame.frame_error, FE) | bit_if(frame.parity_error, UPE));
        let overrun = bit_if(self.received.has_overrun() && !self.is_spi(), DOR);
        self.control_a | errors | overrun | bit_if(front.is_some(), RXC) | bit_if(self.waiting.is_none(), UDRE)
    }

    /// Moves the buffer into the shift register, which must be free.
    fn start_sending(&mut self, now: u64) {
        self.sending = match self.waiting.take() {
            Some(data) if self.is_spi() => {
                self.shifter.load(data as u8, self.spi_mode());
                Sending::Spi { next_edge: now + self.sample_time() }
            }
            Some(data) => Sending::Frame(Frame::start(data, self.format(), now)),
            None => {
                self.control_a |= TXC;
                Sending::Idle
            }
        };
    }

    fn send(&mut self, cx: &mut Context) {
        let (bit_time, sample_time, mode) = (self.format().bit_time, self.sample_time(), self.spi_mode());
        match &mut self.sending {
            Sending::Frame(frame) if frame.next <= cx.now => {
                let ended = !frame.advance(bit_time);
                if ended {
                    cx.outside.serial_output(cx.time, SerialPort::Usart(self.spec.number), frame.data as u8);
                    self.start_sending(cx.now);
                }
            }
            Sending::Spi { next_edge } if *next_edge <= cx.now => {
                *next_edge += sample_time;
                if self.shifter.edge(cx.chip.ports.is_high(self.spec.rx), mode) {
                    if self.control_b & RXEN != 0 {
                        self.received.push(Received { data: self.shifter.data.into(), ..Received::default() });
                    }
                    self.start_sending(cx.now);
                }
            }
            _ => {}
        }
    }

    fn receive(&mut self, cx: &Context) {
        let Some(sampler) = self.sampler.as_mut().filter(|sampler| sampler.next <= cx.now) else { return };
        match sampler.sample(cx.chip.ports.is_high(self.spec.rx)) {
            Progress::Sampling => return,
            Progress::Done(frame) if frame.is_address || self.control_a & MPCM == 0 => self.received.push(frame),
            Progress::Done(_) | Progress::FalseStart => {}
        }
        self.sampler = None;
    }

    fn publish(&mut self, cx: &mut Context) {
        let due = self.status() & self.control_b;
        for (flag, vector) in [RXC, UDRE, TXC].into_iter().zip(self.spec.first_vector..) {
            cx.request_interrupt(vector, due & flag != 0);
        }

        // A disabled transmitter keeps its pin until it has finished (section 20.6.5).
        let transmitting = self.control_b & TXEN != 0 || self.sending != Sending::Idle;
        let receiving = self.control_b & RXEN != 0;
        let level = match self.sending {
            Sending::Frame(frame) => frame.level,
            _ => !self.is_spi() || self.shifter.output,
        };
        let hold = |held: bool, hold: Override| if held { hold } else { Override::NONE };
        let clock = Override::level(self.shifter.clock(self.spi_mode()));
        cx.chip.ports.set_override(self.spec.tx, Owner::Serial, hold(transmitting, Override::output(level)));
        cx.chip.ports.set_override(self.spec.rx, Owner::Serial, hold(receiving, Override::INPUT));
        cx.chip.ports.set_override(self.spec.clock, Owner::Serial, hold(self.is_spi() && transmitting, clock));

        let listening = receiving && !self.is_spi();
        *cx.watched = if listening { self.spec.rx.mask() } else { 0 };
        let format = FrameFormat { bit_time: self.format().bit_time * cx.chip.system.period(), ..self.format() };
        // An interrupt gets its bytes one at a time, so that the fate of each is known before the next is sent.
        let has_room =
            if self.control_b & RXC != 0 { self.received.front().is_none() } else { self.received.has_room() };
        let clocked = cx.chip.system.runs(self.spec.clock()) && cx.chip.system.is_powered(self.spec.power_bit);
        let reception =
            Reception { enabled: listening, format: listening.then_some(format), has_room: clocked && has_room };
        if self.announced.replace(reception) != Some(reception) {
            cx.outside.reception(cx.time, SerialPort::Usart(self.spec.number), reception);
            cx.pins_dirty = true;
        }
    }
}

impl Unit for Usart {
    fn peek(&self, register: Register, _: &Context) -> Reading {
        let data = self.received.front().map(|frame| frame.data);
        match register {
            Register::UcsrA => Reading::status(self.status()),
            Register::UcsrB => Reading::setting(self.control_b | bit_if(data.is_some_and(|data| data > 0xff), RXB8)),
            Register::UcsrC => Reading::setting(self.control_c),
            Register::UbrrL => Reading::setting(self.baud as u8),
            Register::UbrrH => Reading::setting((self.baud >> 8) as u8),
            _ => Reading::status(data.unwrap_or(0) as u8).with_side_effect(data.is_some()),
        }
    }

    fn read(&mut self, register: Register, cx: &mut Context) -> u8 {
        let reading = self.peek(register, cx);
        if reading.has_side_effect {
            self.received.pop();
            self.publish(cx);
        }
        reading.value
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        match register {
            Register::UcsrA => self.control_a = self.control_a & TXC & !value | value & (U2X | MPCM),
            Register::UcsrB => {
                self.control_b = value & !RXB8;
                if value & RXEN == 0 {
                    (self.sampler, self.received) = (None, Buffer::default());
                }
            }
            Register::UcsrC => {
                self.control_c = value;
                if value >> 6 == SYNCHRONOUS {
                    cx.not_modelled("a USART's synchronous mode");
                }
            }
            Register::UbrrL => self.baud = self.baud & 0xf00 | u16::from(value),
            Register::UbrrH => self.baud = self.baud & 0x0ff | u16::from(value & 0x0f) << 8,
            _ if self.control_b & TXEN == 0 => cx.report(ChipEvent::TransmitterOff(self.spec.number)),
            // A write to a full buffer is ignored (section 20.11.1).
            _ if self.waiting.is_some() => {}
            _ => {
                self.waiting = Some(u16::from_le_bytes([value, self.control_b & TXB8]));
                if self.sending == Sending::Idle {
                    self.start_sending(cx.now);
                }
            }
        }
        self.publish(cx);
    }

    fn deadline(&self) -> u64 {
        let send = match self.sending {
            Sending::Idle => NEVER,
            Sending::Frame(frame) => frame.next,
            Sending::Spi { next_edge } => next_edge,
        };
        send.min(self.sampler.map_or(NEVER, |sampler| sampler.next))
    }

    fn on_deadline(&mut self, cx: &mut Context) {
        self.receive(cx);
        self.send(cx);
        self.publish(cx);
    }

    fn acknowledge(&mut self, vector: u8, cx: &mut Context) {
        if vector == self.spec.first_vector + 2 {
            self.control_a &= !TXC;
            self.publish(cx);
        }
    }

    fn pins_changed(&mut self, flipped: u128, cx: &mut Context) {
        let fell = flipped & self.spec.rx.mask() != 0 && !cx.chip.ports.is_high(self.spec.rx);
        if fell && self.sampler.is_none() && cx.chip.system.runs(self.spec.clock()) {
            self.sampler = Some(Sampler::start(self.format(), self.sample_time(), cx.now));
            if self.received.begin_frame() {
                cx.report(ChipEvent::Overrun(self.spec.number));
            }
        }
    }

    fn on_signal(&mut self, signal: Signal, cx: &mut Context) {
        if signal == Signal::ClocksChanged {
            self.publish(cx);
        }
    }
}
