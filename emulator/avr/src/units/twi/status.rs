//! The status codes in TWSR (tables 22-2 to 22-5), named as in avr-libc's `util/twi.h` without its `TW_`.
//!
//! MT is master transmitter, MR master receiver, SR slave receiver and ST slave transmitter. SLA is a slave's
//! address, and GCALL the general call.

pub(super) const BUS_ERROR: u8 = 0x00;
pub(super) const START: u8 = 0x08;
pub(super) const REP_START: u8 = 0x10;
pub(super) const MT_SLA_ACK: u8 = 0x18;
pub(super) const MT_DATA_ACK: u8 = 0x28;
pub(super) const MT_ARB_LOST: u8 = 0x38;
pub(super) const MR_SLA_ACK: u8 = 0x40;
pub(super) const MR_DATA_ACK: u8 = 0x50;
pub(super) const SR_SLA_ACK: u8 = 0x60;
pub(super) const SR_GCALL_ACK: u8 = 0x70;
pub(super) const SR_DATA_ACK: u8 = 0x80;
pub(super) const SR_GCALL_DATA_ACK: u8 = 0x90;
pub(super) const SR_STOP: u8 = 0xa0;
pub(super) const ST_SLA_ACK: u8 = 0xa8;
pub(super) const ST_DATA_ACK: u8 = 0xb8;
pub(super) const ST_LAST_DATA: u8 = 0xc8;
pub(super) const NO_INFO: u8 = 0xf8;

/// `status` if its byte was acknowledged, and otherwise the status for a refused byte, which is 8 above.
pub(super) fn ack_or_nack(status: u8, acknowledged: bool) -> u8 {
    if acknowledged { status } else { status + 8 }
}

/// A slave's `status` for its own address, or the one 8 above if the chip lost arbitration during that address.
pub(super) fn addressed(status: u8, lost_arbitration: bool) -> u8 {
    if lost_arbitration { status + 8 } else { status }
}
