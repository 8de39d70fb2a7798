//! The computer at the other end of the cable. It enumerates the device as chapter 9 of USB 2.0 says, and opens its
//! CDC serial port as a terminal program would.

use super::endpoint::{Endpoint, Refusal};

const ADDRESS: u8 = 1;
/// 115200 baud, one stop bit, no parity, eight data bits.
const LINE_CODING: [u8; 7] = [0x00, 0xc2, 0x01, 0x00, 0, 0, 8];
const DTR_AND_RTS: u16 = 3;
// Descriptor types and interface classes.
const INTERFACE: u8 = 4;
const ENDPOINT: u8 = 5;
const CDC_CONTROL: u8 = 0x02;
const CDC_DATA: u8 = 0x0a;

/// The requests of an enumeration, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Request {
    #[default]
    DeviceDescriptor,
    SetAddress,
    ConfigurationHead,
    Configuration,
    SetConfiguration,
    SetLineCoding,
    SetControlLineState,
    Done,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Setup,
    Data,
    Status,
}

/// The numbers of a CDC port's control interface and of its bulk endpoints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct CdcPort {
    interface: Option<u8>,
    pub from_device: Option<u8>,
    pub to_device: Option<u8>,
    pub notifications: Option<u8>,
}

impl CdcPort {
    fn find(mut descriptors: &[u8]) -> Self {
        let (mut port, mut class) = (Self::default(), 0);
        while let Some((descriptor, rest)) =
            descriptors.first().and_then(|&length| descriptors.split_at_checked(length.max(1).into()))
        {
            let (slot, number) = match (descriptor, class) {
                (&[_, INTERFACE, number, _, _, own_class, ..], _) => {
                    class = own_class;
                    ((class == CDC_CONTROL).then_some(&mut port.interface), number)
                }
                (&[_, ENDPOINT, address @ 0x80..=0xff, ..], CDC_DATA) => (Some(&mut port.from_device), address & 0x0f),
                (&[_, ENDPOINT, address, ..], CDC_DATA) => (Some(&mut port.to_device), address),
                (&[_, ENDPOINT, address, ..], CDC_CONTROL) => (Some(&mut port.notifications), address & 0x0f),
                _ => (None, 0),
            };
            slot.into_iter().for_each(|slot| *slot = slot.or(Some(number)));
            descriptors = rest;
        }
        port
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Host {
    request: Request,
    stage: Stage,
    /// The answer to the request under way, and to the last one that had an answer.
    answer: Vec<u8>,
    descriptors: Vec<u8>,
    pub port: CdcPort,
}

impl Host {
    /// The device's address, as the host has it.
    pub fn address(&self) -> u8 {
        if matches!(self.request, Request::DeviceDescriptor | Request::SetAddress) { 0 } else { ADDRESS }
    }

    pub fn is_done(&self) -> bool {
        self.request == Request::Done
    }

    /// bmRequestType, bRequest, wValue, wIndex and wLength.
    fn fields(&self) -> (u8, u8, u16, u16, u16) {
        let byte = |index: usize| self.descriptors.get(index).copied().unwrap_or(0);
        let interface = self.port.interface.unwrap_or(0).into();
        match self.request {
            Request::DeviceDescriptor => (0x80, 6, 0x0100, 0, 18),
            Request::SetAddress => (0x00, 5, ADDRESS.into(), 0, 0),
            Request::ConfigurationHead => (0x80, 6, 0x0200, 0, 9),
            Request::Configuration => (0x80, 6, 0x0200, 0, u16::from_le_bytes([byte(2), byte(3)]).max(9)),
            Request::SetConfiguration => (0x00, 9, byte(5).into(), 0, 0),
            Request::SetLineCoding => (0x21, 0x20, 0, interface, LINE_CODING.len() as u16),
            Request::SetControlLineState | Request::Done => (0x21, 0x22, DTR_AND_RTS, interface, 0),
        }
    }

    /// Tries the next transaction of the enumeration, and tells whether it went through.
    pub fn transact(&mut self, endpoint: &mut Endpoint) -> bool {
        let (kind, request, value, index, length) = self.fields();
        let reads = kind & 0x80 != 0;
        let next = match self.stage {
            Stage::Setup => {
                let [[a, b], [c, d], [e, f]] = [value, index, length].map(u16::to_le_bytes);
                endpoint
                    .setup([kind, request, a, b, c, d, e, f])
                    .map(|()| if length > 0 { Stage::Data } else { Stage::Status })
            }
            Stage::Data if reads => endpoint.take().map(|packet| {
                self.answer.extend(&packet);
                if packet.len() < endpoint.size() || self.answer.len() >= length.into() {
                    Stage::Status
                } else {
                    Stage::Data
                }
            }),
            Stage::Data => endpoint.give(&LINE_CODING).map(|()| Stage::Status),
            Stage::Status if reads => endpoint.give(&[]).map(|()| Stage::Setup),
            Stage::Status => endpoint.take().map(|_| Stage::Setup),
        };
        match next {
            Err(Refusal::NotNow) => return false,
            Ok(Stage::Setup) | Err(Refusal::Stall) => self.finish_request(),
            Ok(stage) => self.stage = stage,
        }
        true
    }

    /// Whether the next transaction starts a request.
    pub fn is_between_requests(&self) -> bool {
        self.stage == Stage::Setup
    }

    fn finish_request(&mut self) {
        self.stage = Stage::Setup;
        if !self.answer.is_empty() {
            self.descriptors = std::mem::take(&mut self.answer);
        }
        self.request = match self.request {
            Request::DeviceDescriptor => Request::SetAddress,
            Request::SetAddress => Request::ConfigurationHead,
            Request::ConfigurationHead => Request::Configuration,
            Request::Configuration => {
                self.port = CdcPort::find(&self.descriptors);
                Request::SetConfiguration
            }
            Request::SetConfiguration if self.port.interface.is_some() => Request::SetLineCoding,
            Request::SetLineCoding => Request::SetControlLineState,
            _ => Request::Done,
        };
    }
}
