//! The serial monitor: Wokwi's implicit part `$serialMonitor`, with pins `RX` and `TX`.
//!
//! On a USART it follows whatever format the firmware sets, and sends only while the receiver is on and has room.
//! On plain pins, for software serial, it runs at a fixed rate, 8N1. It sends real waveforms either way.
//! A USB port fetches its bytes itself.

use std::collections::VecDeque;

use breadbox_avr::{FrameFormat, Reception, RxHandler, SerialPort};
use breadbox_peripherals::art::Art;
use breadbox_peripherals::{Blueprint, Drive, Io, NEVER, Part, PartEventKind, Role, Timebase};

pub(crate) const ID: &str = "$serialMonitor";
pub(crate) const RX: usize = 0;
pub(crate) const TX: usize = 1;

/// An Arduino's USB bridge drives the receive pin through this, so that a circuit can override it.
const SERIES_OHMS: u32 = 1000;
/// Firmware sets up its port in several writes, so sending starts this long after the last.
const SETTLING_MICROS: u64 = 1000;
/// Nothing tells when software serial is ready, so it is given this long from power-on.
const SOFTWARE_START_MICROS: u64 = 100_000;
/// After a line or this many bytes, the monitor lets the firmware finish answering. Firmware that says more than
/// it hears would otherwise fall behind, until its own buffer overflowed.
const BURST_BYTES: u8 = 16;
/// Firmware that never stops talking is interrupted after this many frames.
const PATIENCE_FRAMES: u64 = 1024;
/// A byte that the receive interrupt drops is offered again, this often and for this long. That is done only
/// after this many bytes in a row were kept: a handler that drops earlier is being choosy, and is not out of room.
const RETRY_MICROS: u64 = 2000;
const RETRY_SECONDS: u64 = 10;
const SMALLEST_BUFFER: u32 = 15;

/// The ports that the monitor is wired to. `None` is a plain pin, or no pin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachment {
    /// The monitor's number in the circuit.
    pub part: usize,
    pub listens_to: Option<SerialPort>,
    pub sends_to: Option<SerialPort>,
}

/// The levels of a frame that are still to be sent, first in bit 0.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Sending {
    bits: u16,
    remaining: u8,
    bit_time: u64,
}

/// A frame that is arriving on a plain pin.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Hearing {
    start: u64,
    bits: u16,
    count: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Monitor {
    timebase: Timebase,
    software_baud: u64,
    queue: VecDeque<u8>,
    reception: Reception,
    sending: Option<Sending>,
    /// When the next bit is due, or the earliest start of the next frame.
    send_at: u64,
    /// The last byte sent, and whether the receive interrupt is dealing with it.
    last_sent: Option<u8>,
    in_handler: bool,
    kept_in_a_row: u32,
    refused_since: Option<u64>,
    gave_up: bool,
    burst: u8,
    burst_ended: u64,
    last_heard: Option<u64>,
    decodes: bool,
    line_high: bool,
    hearing: Option<Hearing>,
    /// Bytes decoded from a plain pin, until they are collected.
    pub decoded: Vec<u8>,
}

impl Monitor {
    pub fn build(timebase: Timebase, software_baud: u64, blueprint: &mut Blueprint) -> Box<dyn Part> {
        blueprint.pin("RX", (0.0, 0.0), Role::Input);
        blueprint.pin("TX", (0.0, 0.0), Role::Output);
        Box::new(Self {
            timebase,
            software_baud,
            queue: VecDeque::new(),
            reception: Reception::default(),
            sending: None,
            send_at: 0,
            last_sent: None,
            in_handler: false,
            kept_in_a_row: 0,
            refused_since: None,
            gave_up: false,
            burst: 0,
            burst_ended: 0,
            last_heard: None,
            decodes: false,
            line_high: false,
            hearing: None,
            decoded: Vec::new(),
        })
    }

    pub fn attach(&mut self, attachment: Attachment, io: &mut Io) {
        self.decodes = attachment.listens_to.is_none();
        if attachment.sends_to.is_none() {
            let bit_time = (self.timebase.hz + self.software_baud / 2) / self.software_baud;
            // The second stop bit gives software the time that it needs between bytes.
            let format = FrameFormat { bit_time: bit_time.max(1), data_bits: 8, parity: None, stop_bits: 2 };
            self.set_reception(Reception { enabled: true, format: Some(format), has_room: true }, io);
            self.send_at = self.timebase.micros(SOFTWARE_START_MICROS);
        }
    }

    /// How many bytes wait to be sent.
    pub fn backlog(&self) -> usize {
        self.queue.len()
    }

    pub fn is_receiver_on(&self) -> bool {
        self.reception.enabled
    }

    /// Hands queued bytes to a port that has no receive pin.
    pub fn take(&mut self, most: usize) -> Vec<u8> {
        self.queue.drain(..most.min(self.queue.len())).collect()
    }

    pub fn send(&mut self, bytes: &[u8], io: &mut Io) {
        self.queue.extend(bytes);
        self.set_alarm(io);
    }

    pub fn set_reception(&mut self, reception: Reception, io: &mut Io) {
        let reformatted = std::mem::replace(&mut self.reception, reception).format != reception.format;
        if reformatted && self.sending.is_none() {
            self.send_at = io.now + self.timebase.micros(SETTLING_MICROS);
            self.drive(true, io);
        }
        self.set_alarm(io);
    }

    /// Follows the receive interrupt's handler, to learn what became of the last byte sent.
    pub fn rx_handler(&mut self, progress: RxHandler, io: &mut Io) {
        self.in_handler = progress == RxHandler::Entered;
        if !self.in_handler
            && let Some(byte) = self.last_sent.take()
        {
            if progress == RxHandler::KeptByte {
                self.kept_in_a_row = self.kept_in_a_row.saturating_add(1);
                self.refused_since = None;
            } else if self.kept_in_a_row >= SMALLEST_BUFFER && !self.gave_up {
                self.offer_again(byte, io);
            } else {
                self.kept_in_a_row = 0;
            }
        }
        self.set_alarm(io);
    }

    /// Queues a byte again that the firmware had no room for.
    fn offer_again(&mut self, byte: u8, io: &mut Io) {
        let refused_since = *self.refused_since.get_or_insert(io.now);
        self.gave_up = io.now - refused_since > RETRY_SECONDS * self.timebase.hz;
        if self.gave_up {
            io.warn(PartEventKind::SerialOverrun, || {
                format!("has had no input taken for {RETRY_SECONDS} s, so from now on unread input is lost")
            });
        }
        self.queue.push_front(byte);
        self.send_at = self.send_at.max(io.now + self.timebase.micros(RETRY_MICROS));
    }

    /// The firmware has sent a byte.
    pub fn heard(&mut self, now: u64) {
        self.last_heard = Some(now);
    }

    /// While the receiver is off the pin is left alone, so that it can be used as any other.
    fn drive(&self, level: bool, io: &mut Io) {
        let driven = self.reception.format.is_some() || self.sending.is_some();
        io.drive(TX, if driven { Drive { ohms: SERIES_OHMS, ..Drive::output(level) } } else { Drive::FLOATING });
    }

    fn next_send(&self) -> u64 {
        match self.reception.format {
            _ if self.sending.is_some() => self.send_at,
            Some(_) if self.queue.is_empty() || !self.reception.has_room || self.in_handler => NEVER,
            Some(format) if self.burst == 0 => {
                let frame = format.bit_time * u64::from(format.frame(0).1);
                let quiet = self.last_heard.map_or(0, |heard| heard + 2 * frame);
                self.send_at.max(quiet.min(self.burst_ended + PATIENCE_FRAMES * frame))
            }
            Some(_) => self.send_at,
            None => NEVER,
        }
    }

    /// The middle of the next bit.
    fn next_sample(&self) -> u64 {
        self.hearing.map_or(NEVER, |it| it.start + (2 * it.count + 1) * self.timebase.hz / (2 * self.software_baud))
    }

    fn set_alarm(&self, io: &mut Io) {
        io.wake_at(self.next_send().min(self.next_sample()));
    }

    fn send_bit(&mut self, io: &mut Io) {
        if let (None, Some(format), Some(&byte)) = (self.sending, self.reception.format, self.queue.front()) {
            self.last_sent = self.queue.pop_front();
            self.burst = if byte == b'\n' { 0 } else { (self.burst + 1) % BURST_BYTES };
            let (bits, remaining) = format.frame(byte.into());
            self.sending = Some(Sending { bits, remaining, bit_time: format.bit_time });
        }
        let Some(Sending { bits, remaining, bit_time }) = self.sending else { return };
        self.drive(bits & 1 != 0, io);
        self.sending = (remaining > 1).then_some(Sending { bits: bits >> 1, remaining: remaining - 1, bit_time });
        (self.send_at, self.burst_ended) = (io.now + bit_time, io.now);
    }

    fn sample(&mut self, now: u64) {
        let Some(Hearing { start, bits, count }) = self.hearing.take() else { return };
        match (count, self.line_high) {
            (0, true) | (9, false) => {}
            (9, true) => {
                self.decoded.push((bits >> 1) as u8);
                self.heard(now);
            }
            (_, high) => {
                self.hearing = Some(Hearing { start, bits: bits | u16::from(high) << count, count: count + 1 })
            }
        }
    }
}

impl Part for Monitor {
    /// After a power cycle, any wait before the first byte counts from now.
    fn start(&mut self, io: &mut Io) {
        self.send_at += io.now;
        self.inputs_changed(io);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        let was_high = std::mem::replace(&mut self.line_high, io.high(RX));
        if self.decodes && was_high && !self.line_high && self.hearing.is_none() {
            self.hearing = Some(Hearing { start: io.now, bits: 0, count: 0 });
            self.set_alarm(io);
        }
    }

    fn wake(&mut self, io: &mut Io) {
        if self.next_sample() <= io.now {
            self.sample(io.now);
        }
        if self.next_send() <= io.now {
            self.send_bit(io);
        }
        self.set_alarm(io);
    }

    fn draw_body(&self, _: &mut Art) {}
}
