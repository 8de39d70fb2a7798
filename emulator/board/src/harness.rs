//! Joins a chip's pins to the circuit.

use breadbox_avr::{Call, ChipEvent, Outside, Pin, PortDrive, Reception, RxHandler, Sensed, SerialPort};
use breadbox_peripherals::{Circuit, Drive, Io};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::boards::{BoardPart, Traffic};
use crate::hazard::Hazard;
use crate::incident::{Event, Incident, Whereabouts};
use crate::monitor::{Attachment, Monitor};

#[derive(Clone, Debug)]
pub(crate) struct Harness {
    pub circuit: Circuit,
    board_part: usize,
    monitor: Attachment,
    stray: Pcg64Mcg,
    /// What the firmware has sent to the monitor, until it is collected.
    pub serial_output: Vec<u8>,
    /// Whether a run ends as soon as there is serial output to collect.
    pub stop_on_serial: bool,
    /// Each notice that has come.
    noticed: Vec<ChipEvent>,
    /// What is still to be told, and whether the chip has yet to hear of some of it.
    pub incidents: Vec<Incident>,
    is_curious: bool,
    /// Whether the chip has changed a pin since the circuit last settled.
    was_driven: bool,
    /// A run ends at any of these.
    pub fatal: Vec<Hazard>,
}

impl Harness {
    pub fn new(circuit: Circuit, board_part: usize, monitor: Attachment, seed: u64) -> Self {
        let stray = Pcg64Mcg::seed_from_u64(seed);
        Self {
            circuit,
            board_part,
            monitor,
            stray,
            serial_output: Vec::new(),
            stop_on_serial: false,
            noticed: Vec::new(),
            incidents: Vec::new(),
            is_curious: false,
            was_driven: false,
            fatal: Vec::new(),
        }
    }

    /// Keeps a notice, unless one like it has come before.
    pub fn note(&mut self, time: u64, notice: ChipEvent, whereabouts: Whereabouts) {
        if !self.noticed.contains(&notice) {
            self.noticed.push(notice);
            self.incidents.push(Incident { time, event: Event::Chip(notice), whereabouts });
            self.is_curious = true;
        }
    }

    /// Turns the circuit's warnings into incidents.
    pub fn collect_warnings(&mut self) {
        for warning in self.circuit.take_events() {
            let whereabouts = if self.was_driven { Whereabouts::Asked } else { Whereabouts::Irrelevant };
            self.incidents.push(Incident { time: warning.time, event: Event::Part(warning), whereabouts });
            self.is_curious = true;
        }
    }

    /// The place in `incidents` of the first that ends a run.
    pub fn fatal_incident(&self) -> Option<usize> {
        self.incidents.iter().position(|incident| incident.hazard().is_some_and(|hazard| self.fatal.contains(&hazard)))
    }

    /// Lights the board's TX or RX LED.
    pub fn blink(&mut self, now: u64, traffic: Traffic) {
        self.circuit.with_part(self.board_part, now, |board: &mut BoardPart, _| board.blink(traffic, now));
    }

    pub fn with_monitor<T: Default>(&mut self, now: u64, work: impl FnOnce(&mut Monitor, &mut Io) -> T) -> T {
        self.circuit.with_part(self.monitor.part, now, work).unwrap_or_default()
    }
}

impl Outside for Harness {
    fn drive(&mut self, port: usize, mut changed: u8, drive: PortDrive) {
        self.was_driven = true;
        while changed != 0 {
            let bit = changed.trailing_zeros() as usize;
            changed &= changed - 1;
            let drive = match (drive.output >> bit & 1 != 0, drive.high >> bit & 1 != 0) {
                (true, high) => Drive::output(high),
                (false, true) => Drive::PULL_UP,
                (false, false) => Drive::FLOATING,
            };
            self.circuit.drive_host(8 * port + bit, drive);
        }
    }

    fn flip(&mut self, pin: Pin, drive: PortDrive, time: u64) -> bool {
        let is_all = self.circuit.flip_host(pin.index(), drive.high >> (pin.index() % 8) & 1 != 0, time);
        self.was_driven = !is_all;
        is_all
    }

    fn sense(&mut self, time: u64) -> Sensed {
        self.circuit.advance(time);
        if self.monitor.listens_to.is_none() {
            let decoded = self.with_monitor(time, |monitor, _| std::mem::take(&mut monitor.decoded));
            self.serial_output.extend(decoded);
        }
        if self.circuit.has_events() {
            self.collect_warnings();
        }
        self.was_driven = false;
        let (touched, is_curious) = (self.circuit.take_host_touched(), self.is_curious);
        Sensed {
            levels: self.circuit.host_levels(),
            touched,
            next_event: self.circuit.next_alarm(),
            needs_backtrace: is_curious,
        }
    }

    fn microvolts(&self, pin: Pin) -> Option<u32> {
        self.circuit.host_signal(pin.index()).microvolts
    }

    /// Clear of both rails, as on a real board.
    fn stray_microvolts(&mut self) -> u32 {
        500_000 + self.stray.next_u32() % 4_000_000
    }

    fn serial_output(&mut self, time: u64, port: SerialPort, byte: u8) {
        if self.monitor.listens_to == Some(port) {
            self.serial_output.push(byte);
            self.blink(time, Traffic::FromBoard);
            self.with_monitor(time, |monitor, _| monitor.heard(time));
        }
    }

    fn serial_input(&mut self, time: u64, port: SerialPort, room: usize) -> Vec<u8> {
        let room = if self.monitor.sends_to == Some(port) { room } else { 0 };
        self.with_monitor(time, |monitor, _| monitor.take(room))
    }

    fn reception(&mut self, time: u64, port: SerialPort, reception: Reception) {
        if self.monitor.sends_to == Some(port) {
            self.with_monitor(time, |monitor, io| monitor.set_reception(reception, io));
        }
    }

    fn rx_handler(&mut self, time: u64, port: SerialPort, handler: RxHandler) {
        let kept = (handler != RxHandler::Entered).then_some(handler == RxHandler::KeptByte);
        if self.monitor.sends_to == Some(port) {
            self.with_monitor(time, |monitor, io| monitor.receipt(kept, io));
        }
    }

    fn report(&mut self, time: u64, notice: ChipEvent) {
        self.note(time, notice, Whereabouts::Asked);
    }

    fn needs_backtrace(&self) -> bool {
        self.is_curious
    }

    fn backtrace(&mut self, address: Option<u32>, calls: &[Call]) {
        self.is_curious = false;
        for incident in self.incidents.iter_mut().filter(|it| matches!(it.whereabouts, Whereabouts::Asked)) {
            incident.whereabouts = Whereabouts::Known(address, calls.to_vec());
        }
    }

    fn wants_stop(&self) -> bool {
        (self.stop_on_serial && !self.serial_output.is_empty())
            || (!self.fatal.is_empty() && self.fatal_incident().is_some())
    }
}
