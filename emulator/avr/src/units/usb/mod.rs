//! The USB device controller of the ATmega32U4 (its datasheet, sections 21 and 22), plugged into a host.
//!
//! It works in whole packets: there are no waveforms on D+ and D-. The host never suspends the bus.

mod endpoint;
mod host;

use endpoint::Endpoint;
use host::Host;

use super::{Context, Reading, Register, Signal, Unit, UnitSpec, bit_if};
use crate::clock::{ClockSource, NEVER};
use crate::outside::{Reception, SerialPort};

const UHWCON: u8 = 0xd7;
const USBCON: u8 = 0xd8;
const USBSTA: u8 = 0xd9;
const USBINT: u8 = 0xda;
const UDCON: u8 = 0xe0;
const UDINT: u8 = 0xe1;
const UDIEN: u8 = 0xe2;
const UDADDR: u8 = 0xe3;
const UDFNUML: u8 = 0xe4;
const UDFNUMH: u8 = 0xe5;
const UEINTX: u8 = 0xe8;
const UENUM: u8 = 0xe9;
const UERST: u8 = 0xea;
const UECONX: u8 = 0xeb;
const UECFG0X: u8 = 0xec;
const UECFG1X: u8 = 0xed;
const UESTA0X: u8 = 0xee;
const UESTA1X: u8 = 0xef;
const UEIENX: u8 = 0xf0;
const UEDATX: u8 = 0xf1;
const UEBCLX: u8 = 0xf2;
const UEBCHX: u8 = 0xf3;
const UEINT: u8 = 0xf4;

// USBCON.
const USBE: u8 = 1 << 7;
const FRZCLK: u8 = 1 << 5;
const OTGPADE: u8 = 1 << 4;
// UDCON.
const DETACH: u8 = 1 << 0;
// UDINT.
const WAKEUPI: u8 = 1 << 4;
const EORSTI: u8 = 1 << 3;
const SOFI: u8 = 1 << 2;
// UDADDR.
const ADDEN: u8 = 1 << 7;

const GENERAL_VECTOR: u8 = 10;
const ENDPOINT_VECTOR: u8 = 11;

/// From attaching to the end of the bus reset. It is USB's shortest reset; a real host also waits 100 ms first.
const RESET_MICROS: u64 = 10_000;
const FRAME_MICROS: u64 = 1000;
/// About one packet of 64 bytes at 12 Mbit/s.
const TRANSACTION_MICROS: u64 = 50;

#[derive(Debug)]
pub(crate) struct UsbSpec;

impl UnitSpec for UsbSpec {
    fn build(&'static self) -> Box<dyn Unit> {
        Box::new(Usb { control: FRZCLK, ..Usb::default() })
    }

    fn registers(&self) -> Vec<(u16, Register)> {
        (UHWCON..=USBINT)
            .chain(UDCON..=UDFNUMH)
            .chain(UEINTX..=UEINT)
            .map(|low| (low.into(), Register::Usb(low)))
            .collect()
    }

    /// Without the I/O clock only WAKEUPI is raised, and that ends every sleep (table 7-1).
    fn clock(&self) -> ClockSource {
        ClockSource::Oscillator
    }

    fn power_bit(&self) -> Option<u8> {
        Some(15)
    }
}

/// What clearing USBE resets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Device {
    /// UDCON with DETACH inverted, so that its reset value is zero.
    control: u8,
    flags: u8,
    enables: u8,
    address: u8,
    frame: u16,
    selected: u8,
    held_in_reset: u8,
    /// The eighth stands for the number that selects none, and is never configured.
    endpoints: [Endpoint; 8],
}

/// The cable, while the device is attached to it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Link {
    /// `None` until the bus reset has ended.
    host: Option<Host>,
    next_frame: u64,
    next_transaction: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Usb {
    regulator: u8,
    control: u8,
    /// VBUSTI.
    power_changed: bool,
    pll_locked: bool,
    device: Device,
    link: Option<Link>,
    /// Whether the terminal has been told that the port is open.
    announced: Option<bool>,
}

impl Usb {
    fn endpoint(&self) -> &Endpoint {
        &self.device.endpoints[usize::from(self.device.selected)]
    }

    fn interrupting_endpoints(&self) -> u8 {
        self.device.endpoints.iter().enumerate().map(|(number, it)| bit_if(it.requests_interrupt(), 1 << number)).sum()
    }

    fn write_endpoint(&mut self, register: u8, value: u8) {
        let Some(endpoint) = self.device.endpoints[..7].get_mut(usize::from(self.device.selected)) else { return };
        match register {
            UEINTX => endpoint.set_status(value),
            UECONX => endpoint.set_control(value),
            UECFG0X => endpoint.config[0] = value & 0xc1,
            UECFG1X => {
                endpoint.config[1] = value & 0x7e;
                endpoint.reset();
            }
            UEIENX => endpoint.enables = value & 0xdf,
            UEDATX => endpoint.write_byte(value),
            _ => {}
        }
    }

    /// Section 22.4: only endpoint 0 stays configured.
    fn end_bus_reset(&mut self) {
        let device = &mut self.device;
        device.endpoints[1..].iter_mut().for_each(|endpoint| endpoint.set_control(0));
        device.endpoints[0].reset();
        (device.address, device.flags) = (0, device.flags | EORSTI | WAKEUPI);
    }

    /// One transaction, and whether it went through.
    fn transact(&mut self, frame_starts: bool, cx: &mut Context) -> bool {
        let Some(host) = self.link.as_mut().and_then(|link| link.host.as_mut()) else { return false };
        let device = &mut self.device;
        if host.address() != if device.address & ADDEN != 0 { device.address & !ADDEN } else { 0 } {
            return false;
        }
        if !host.is_done() {
            // Like real hosts, this one starts at most one request a frame, and firmware counts on the pause.
            return (frame_starts || !host.is_between_requests()) && host.transact(&mut device.endpoints[0]);
        }
        for (endpoint, number) in device.endpoints.iter_mut().zip(0..).filter(|(it, _)| it.is_configured()) {
            if endpoint.is_in()
                && let Ok(packet) = endpoint.take()
            {
                if host.port.from_device == Some(number) {
                    packet.iter().for_each(|&byte| cx.outside.serial_output(cx.time, SerialPort::Usb, byte));
                } else if host.port.notifications != Some(number) {
                    cx.not_modelled("a USB function other than the serial port, such as a keyboard");
                }
                return true;
            }
        }
        let endpoint = host.port.to_device.and_then(|number| device.endpoints.get_mut(usize::from(number)));
        let Some(endpoint) = endpoint.filter(|it| it.can_receive() && !it.is_stalled()) else { return false };
        let packet = cx.outside.serial_input(cx.time, SerialPort::Usb, endpoint.size());
        !packet.is_empty() && endpoint.give(&packet).is_ok()
    }

    fn publish(&mut self, cx: &mut Context) {
        let attached = self.control & USBE != 0 && self.device.control & DETACH != 0;
        if attached != self.link.is_some() {
            let link = Link { host: None, next_frame: cx.now + cx.micros(RESET_MICROS), next_transaction: NEVER };
            self.link = attached.then_some(link);
        }
        let power_interrupt = self.power_changed && self.control & 1 != 0;
        cx.request_interrupt(GENERAL_VECTOR, power_interrupt || self.device.flags & self.device.enables != 0);
        cx.request_interrupt(ENDPOINT_VECTOR, self.interrupting_endpoints() != 0);
        let host = self.link.as_ref().and_then(|link| link.host.as_ref());
        let enabled = host.is_some_and(|host| host.is_done() && host.port.to_device.is_some());
        if self.announced.replace(enabled) != Some(enabled) {
            cx.outside.reception(cx.time, SerialPort::Usb, Reception { enabled, ..Reception::default() });
            cx.pins_dirty = true;
        }
    }
}

impl Unit for Usb {
    fn peek(&self, register: Register, _: &Context) -> Reading {
        let Register::Usb(register) = register else { return Reading::setting(0) };
        let (device, endpoint) = (&self.device, self.endpoint());
        let value = match register {
            UENUM => return Reading::setting(device.selected),
            UEDATX => {
                return Reading::status(endpoint.peek_byte().unwrap_or(0))
                    .with_side_effect(endpoint.peek_byte().is_some());
            }
            UHWCON => self.regulator,
            USBCON => self.control,
            // ID always reads as one.
            USBSTA => 2 | u8::from(self.control & OTGPADE != 0),
            USBINT => self.power_changed.into(),
            UDCON => device.control ^ DETACH,
            UDINT => device.flags,
            UDIEN => device.enables,
            UDADDR => device.address,
            UDFNUML => device.frame as u8,
            UDFNUMH => (device.frame >> 8) as u8,
            UEINTX => endpoint.status(),
            UERST => device.held_in_reset,
            UECONX => endpoint.control,
            UECFG0X => endpoint.config[0],
            UECFG1X => endpoint.config[1],
            UESTA0X => {
                bit_if(endpoint.is_configured(), 0x80) | bit_if(endpoint.data_toggle(), 0x04) | endpoint.busy_banks()
            }
            UESTA1X => bit_if(endpoint.reads, 0x04),
            UEIENX => endpoint.enables,
            UEBCLX => endpoint.byte_count() as u8,
            UEBCHX => (endpoint.byte_count() >> 8) as u8,
            _ => self.interrupting_endpoints(),
        };
        Reading::status(value)
    }

    fn read(&mut self, register: Register, cx: &mut Context) -> u8 {
        let reading = self.peek(register, cx);
        if reading.has_side_effect {
            self.device.endpoints[usize::from(self.device.selected)].read_byte();
        }
        reading.value
    }

    fn write(&mut self, register: Register, value: u8, cx: &mut Context) {
        let Register::Usb(register) = register else { return };
        let device = &mut self.device;
        match register {
            UHWCON => self.regulator = value & 1,
            USBCON => {
                self.power_changed |= value & !self.control & OTGPADE != 0;
                self.control = value & (USBE | FRZCLK | OTGPADE | 1);
                if value & USBE == 0 {
                    *device = Device::default();
                }
            }
            USBINT => self.power_changed &= value & 1 != 0,
            _ if self.control & USBE == 0 => {}
            UENUM => return device.selected = value & 7,
            UDCON => device.control = value & 0x0d ^ DETACH,
            UDINT => device.flags &= value,
            UDIEN => device.enables = value & 0x7d,
            UDADDR => device.address = value,
            UERST => {
                device.held_in_reset = value & 0x7f;
                device
                    .endpoints
                    .iter_mut()
                    .enumerate()
                    .filter(|(number, _)| value >> number & 1 != 0)
                    .for_each(|(_, it)| it.reset());
            }
            _ => self.write_endpoint(register, value),
        }
        // The host has been asking all along, and gets its answer with the next transaction.
        if let (UEINTX | UECONX, Some(link)) = (register, &mut self.link) {
            link.next_transaction = link.next_transaction.min(cx.now + cx.micros(TRANSACTION_MICROS));
        }
        self.publish(cx);
    }

    fn deadline(&self) -> u64 {
        self.link.as_ref().map_or(NEVER, |link| link.next_frame.min(link.next_transaction))
    }

    fn on_deadline(&mut self, cx: &mut Context) {
        let clocked = self.pll_locked && self.control & FRZCLK == 0 && cx.chip.system.runs(ClockSource::Io);
        let Some(link) = &mut self.link else { return };
        let (frame_starts, was_reset) = (link.next_frame <= cx.now, link.host.is_some());
        link.next_transaction = NEVER;
        if frame_starts {
            link.next_frame += cx.micros(FRAME_MICROS);
        }
        if !clocked {
            self.device.flags |= WAKEUPI;
        } else if was_reset {
            if frame_starts {
                self.device.frame = (self.device.frame + 1) % 2048;
                self.device.flags |= SOFI | WAKEUPI;
            }
            if let (true, Some(link)) = (self.transact(frame_starts, cx), &mut self.link) {
                link.next_transaction = cx.now + cx.micros(TRANSACTION_MICROS);
            }
        } else if frame_starts {
            link.host = Some(Host::default());
            self.end_bus_reset();
        }
        self.publish(cx);
    }

    fn on_signal(&mut self, signal: Signal, cx: &mut Context) {
        match signal {
            Signal::Pll(output) => self.pll_locked = output.locked,
            Signal::Started => self.publish(cx),
            _ => {}
        }
    }
}
