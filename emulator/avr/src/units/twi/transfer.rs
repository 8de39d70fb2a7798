//! The TWI's place in a transfer, and the status that each byte ends with (tables 22-2 to 22-5).

use super::status::{self, ack_or_nack};

/// The part that the chip takes in a transfer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// The chip takes no part until the next START.
    #[default]
    NotAddressed,
    Master,
    /// The chip is receiving an address, or has been addressed.
    Slave,
}

/// How far a transfer has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Transfer {
    pub role: Role,
    /// Whether the byte under way is the address.
    pub addressing: bool,
    /// Whether the chip sends the byte under way.
    pub sending: bool,
    /// The rises of SCL in this byte, from 0 to 9.
    pub clocks: u8,
    /// Whether the ninth bit was low on the bus.
    pub ack_on_bus: bool,
    /// Whether the chip itself pulled the ninth bit low.
    pub ack_sent: bool,
    /// Whether the chip was addressed by the general call.
    pub general_call: bool,
    /// Whether the chip lost arbitration during this byte.
    pub lost_arbitration: bool,
}

impl Transfer {
    /// A transfer just after its START.
    pub fn started(role: Role) -> Self {
        Self { role, addressing: true, sending: role == Role::Master, ..Self::default() }
    }

    /// Ends a byte, and gives its status if firmware is to hear of it. `ack_enabled` is TWEA.
    pub fn finish_byte(&mut self, byte: u8, ack_enabled: bool) -> Option<u8> {
        // The low bit of an address says whether the master reads.
        let master_reads = byte & 1 != 0;
        let status = self.status(master_reads, ack_enabled);
        if self.goes_on(ack_enabled) {
            let sending = match self.role {
                _ if !self.addressing => self.sending,
                Role::Master => !master_reads,
                _ => master_reads,
            };
            *self = Self { role: self.role, sending, general_call: self.general_call, ..Self::default() };
        } else {
            *self = Self::default();
        }
        status
    }

    /// The status that the byte under way ends with, if any.
    fn status(&self, master_reads: bool, ack_enabled: bool) -> Option<u8> {
        let status = match self.role {
            Role::Master if self.addressing && master_reads => ack_or_nack(status::MR_SLA_ACK, self.ack_on_bus),
            Role::Master if self.addressing => ack_or_nack(status::MT_SLA_ACK, self.ack_on_bus),
            Role::Master if self.sending => ack_or_nack(status::MT_DATA_ACK, self.ack_on_bus),
            Role::Master => ack_or_nack(status::MR_DATA_ACK, self.ack_on_bus),
            Role::Slave if self.addressing && self.ack_sent => {
                let status = if master_reads {
                    status::ST_SLA_ACK
                } else if self.general_call {
                    status::SR_GCALL_ACK
                } else {
                    status::SR_SLA_ACK
                };
                status::addressed(status, self.lost_arbitration)
            }
            _ if self.lost_arbitration => status::MT_ARB_LOST,
            Role::Slave if self.addressing => return None,
            Role::Slave if self.sending && self.ack_on_bus && !ack_enabled => status::ST_LAST_DATA,
            Role::Slave if self.sending => ack_or_nack(status::ST_DATA_ACK, self.ack_on_bus),
            Role::Slave if self.general_call => ack_or_nack(status::SR_GCALL_DATA_ACK, self.ack_sent),
            Role::Slave => ack_or_nack(status::SR_DATA_ACK, self.ack_sent),
            Role::NotAddressed => return None,
        };
        Some(status)
    }

    /// Whether the chip still takes part after the byte under way.
    fn goes_on(&self, ack_enabled: bool) -> bool {
        match self.role {
            Role::Master => true,
            Role::Slave if self.addressing => self.ack_sent,
            Role::Slave if self.lost_arbitration => false,
            Role::Slave if self.sending => self.ack_on_bus && ack_enabled,
            Role::Slave => self.ack_sent,
            Role::NotAddressed => false,
        }
    }
}
