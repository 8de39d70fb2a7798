//! One endpoint: its banks, as firmware and the host each see them (ATmega32U4 datasheet, sections 22.12 to 22.14).

use std::collections::VecDeque;

use crate::units::bit_if;

// UEINTX. The enables of UEIENX are in the places of their flags.
const FIFOCON: u8 = 1 << 7;
const NAKINI: u8 = 1 << 6;
const RWAL: u8 = 1 << 5;
const NAKOUTI: u8 = 1 << 4;
const RXSTPI: u8 = 1 << 3;
const RXOUTI: u8 = 1 << 2;
const STALLEDI: u8 = 1 << 1;
const TXINI: u8 = 1 << 0;
// UECONX.
const STALLRQ: u8 = 1 << 5;
const STALLRQC: u8 = 1 << 4;
const RSTDT: u8 = 1 << 3;
const EPEN: u8 = 1 << 0;
// UECFG0X.
const EPTYPE: u8 = 3 << 6;
const EPDIR: u8 = 1 << 0;
// UECFG1X.
const EPSIZE: u8 = 7 << 4;
const EPBK: u8 = 3 << 2;
const ALLOC: u8 = 1 << 1;

/// The size of the memory that holds the banks, in bytes.
const DPRAM_SIZE: usize = 832;

/// Why a transaction did not go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TransactionError {
    /// The endpoint is not ready: it answered NAK, or not at all.
    Nak,
    /// The endpoint refuses the request.
    Stall,
}

/// One endpoint. Each of its one or two banks holds a packet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Endpoint {
    /// UECONX.
    pub control: u8,
    /// UECFG0X and UECFG1X.
    pub config: [u8; 2],
    /// UEIENX.
    pub enables: u8,
    /// The interrupt flags of UEINTX.
    flags: u8,
    /// The packets from the host, of which firmware reads the first.
    received: VecDeque<VecDeque<u8>>,
    /// The bank that firmware is filling.
    filling: Vec<u8>,
    /// The banks that firmware has handed to the host.
    filled: VecDeque<Vec<u8>>,
    /// CTRLDIR: whether the last SETUP asked for data.
    pub host_reads: bool,
    /// Whether the next packet on the bus is DATA1.
    toggle: bool,
}

impl Endpoint {
    /// CFGOK: whether the endpoint is enabled, and has memory for its banks.
    pub fn is_configured(&self) -> bool {
        self.control & EPEN != 0 && self.config[1] & ALLOC != 0 && self.size() * self.banks() <= DPRAM_SIZE
    }

    fn is_control(&self) -> bool {
        self.config[0] & EPTYPE == 0
    }

    /// Whether the endpoint only sends to the host.
    pub fn is_in(&self) -> bool {
        !self.is_control() && self.config[0] & EPDIR != 0
    }

    /// The size of a bank, in bytes.
    pub fn size(&self) -> usize {
        8 << ((self.config[1] & EPSIZE) >> 4)
    }

    fn banks(&self) -> usize {
        if self.config[1] & EPBK != 0 && !self.is_control() { 2 } else { 1 }
    }

    /// Writes UECFG0X.
    pub fn set_type(&mut self, value: u8) {
        self.config[0] = value & (EPTYPE | EPDIR);
    }

    /// Writes UECFG1X, which empties the banks.
    pub fn set_banks(&mut self, value: u8) {
        self.config[1] = value & (EPSIZE | EPBK | ALLOC);
        self.reset();
    }

    /// NBUSYBK: how many banks hold a packet.
    pub fn busy_banks(&self) -> u8 {
        (self.received.len() + self.filled.len()) as u8
    }

    /// DTSEQ: the toggle of the packet that firmware is reading, or else of the next one.
    pub fn data_toggle(&self) -> bool {
        self.toggle ^ (self.received.len() % 2 == 1)
    }

    /// Whether firmware has a free bank to fill for the host.
    fn can_fill(&self) -> bool {
        self.is_configured() && (self.is_in() || self.is_control()) && self.filled.len() < self.banks()
    }

    /// Whether a bank is free for a packet from the host.
    pub fn can_receive(&self) -> bool {
        self.is_configured() && !self.is_in() && self.received.len() < self.banks()
    }

    /// Empties the banks, and keeps the configuration and the data toggle.
    pub fn reset(&mut self) {
        let Self { control, config, enables, toggle, .. } = *self;
        *self = Self { control: control & EPEN, config, enables, toggle, ..Self::default() };
        self.flags = bit_if(self.can_fill(), TXINI);
    }

    /// Writes UECONX.
    pub fn set_control(&mut self, value: u8) {
        let is_switched_on_or_off = (self.control ^ value) & EPEN != 0;
        let stall_request = if value & STALLRQC != 0 { 0 } else { (self.control | value) & STALLRQ };
        self.control = value & EPEN | stall_request;
        if is_switched_on_or_off || value & RSTDT != 0 {
            self.toggle = false;
        }
        if is_switched_on_or_off {
            self.reset();
        }
    }

    /// Whether any flag is set whose interrupt is enabled.
    pub fn requests_interrupt(&self) -> bool {
        self.flags & self.enables != 0
    }

    /// The value of UEINTX. FIFOCON and RWAL mean nothing on a control endpoint.
    pub fn status(&self) -> u8 {
        if self.is_control() {
            self.flags
        } else if let Some(packet) = self.received.front() {
            self.flags | FIFOCON | bit_if(!packet.is_empty(), RWAL)
        } else if self.can_fill() {
            self.flags | FIFOCON | bit_if(self.filling.len() < self.size(), RWAL)
        } else {
            self.flags
        }
    }

    /// Writes UEINTX, where a zero clears a flag. Clearing FIFOCON hands a bank over; on a control endpoint, clearing
    /// its flag does.
    pub fn set_status(&mut self, value: u8) {
        let cleared = self.status() & !value;
        self.flags &= value;
        let sends_bank = cleared & if self.is_control() { TXINI } else { FIFOCON } != 0;
        let frees_bank = cleared & if self.is_control() { RXSTPI | RXOUTI } else { FIFOCON } != 0;
        if sends_bank && self.can_fill() {
            self.filled.push_back(std::mem::take(&mut self.filling));
            self.flags |= bit_if(self.can_fill(), TXINI);
        }
        if frees_bank && !self.received.is_empty() {
            self.received.pop_front();
            self.flags |= bit_if(!self.received.is_empty(), RXOUTI);
            self.flags |= bit_if(cleared & RXSTPI != 0, TXINI);
        }
    }

    /// The value of UEBCHX:UEBCLX: the bytes in the bank that firmware is reading or filling.
    pub fn byte_count(&self) -> u16 {
        self.received.front().map_or(self.filling.len(), VecDeque::len) as u16
    }

    /// The byte that UEDATX reads, if there is one.
    pub fn peek_byte(&self) -> Option<u8> {
        self.received.front()?.front().copied()
    }

    /// Removes the byte that UEDATX reads.
    pub fn consume_byte(&mut self) {
        if let Some(packet) = self.received.front_mut() {
            packet.pop_front();
        }
    }

    /// Writes UEDATX. A byte for which there is no room is dropped.
    pub fn write_byte(&mut self, byte: u8) {
        if self.can_fill() && self.filling.len() < self.size() {
            self.filling.push(byte);
        }
    }

    /// Takes a SETUP transaction. A control endpoint always accepts that, and it ends whatever went before.
    pub fn setup(&mut self, request: [u8; 8]) -> Result<(), TransactionError> {
        if !self.is_configured() || !self.is_control() {
            return Err(TransactionError::Nak);
        }
        self.reset();
        self.flags = RXSTPI;
        self.host_reads = request[0] & 0x80 != 0;
        self.toggle = true;
        self.received.push_back(request.into());
        Ok(())
    }

    /// Whether firmware has asked for transactions to be refused.
    pub fn is_stalled(&self) -> bool {
        self.control & STALLRQ != 0
    }

    /// Answers a transaction with STALL if firmware has asked for that.
    fn refuse_if_stalled(&mut self) -> Result<(), TransactionError> {
        if self.is_stalled() {
            self.flags |= STALLEDI;
            return Err(TransactionError::Stall);
        }
        Ok(())
    }

    /// Takes an OUT transaction, which brings a packet from the host.
    pub fn receive_out(&mut self, packet: &[u8]) -> Result<(), TransactionError> {
        self.refuse_if_stalled()?;
        if !self.can_receive() {
            self.flags |= NAKOUTI;
            return Err(TransactionError::Nak);
        }
        self.flags |= bit_if(self.received.is_empty(), RXOUTI);
        self.received.push_back(packet.iter().copied().collect());
        self.toggle = !self.toggle;
        Ok(())
    }

    /// Takes an IN transaction, and gives the packet for the host.
    pub fn send_in(&mut self) -> Result<Vec<u8>, TransactionError> {
        self.refuse_if_stalled()?;
        let was_full = !self.can_fill();
        let Some(packet) = self.filled.pop_front() else {
            self.flags |= NAKINI;
            return Err(TransactionError::Nak);
        };
        self.flags |= bit_if(was_full, TXINI);
        self.toggle = !self.toggle;
        Ok(packet)
    }
}
