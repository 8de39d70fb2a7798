//! An AVR as avr-gdb sees it: one address space, and one packet of registers.

use breadbox_avr::Registers;

/// The AVR architecture, as a type for gdbstub.
pub(super) enum Avr {}

impl gdbstub::arch::Arch for Avr {
    type Usize = u32;
    type Registers = RegisterPacket;
    type BreakpointKind = usize;
    type RegId = ();
}

/// GDB's packet of registers: r0 to r31, SREG, two bytes of SP and four of the PC, both little-endian.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct RegisterPacket(pub Registers);

impl gdbstub::arch::Registers for RegisterPacket {
    type ProgramCounter = u32;

    fn pc(&self) -> u32 {
        self.0.pc
    }

    fn gdb_serialize(&self, mut write_byte: impl FnMut(Option<u8>)) {
        let Registers { general, sreg, sp, pc } = self.0;
        let mut bytes = general.to_vec();
        bytes.push(sreg);
        bytes.extend(sp.to_le_bytes());
        bytes.extend(pc.to_le_bytes());
        for byte in bytes {
            write_byte(Some(byte));
        }
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        let (&general, rest) = bytes.split_first_chunk().ok_or(())?;
        let (&sreg, rest) = rest.split_first().ok_or(())?;
        let (&sp, rest) = rest.split_first_chunk().ok_or(())?;
        let pc = rest.try_into().map_err(drop)?;
        self.0 = Registers { general, sreg, sp: u16::from_le_bytes(sp), pc: u32::from_le_bytes(pc) };
        Ok(())
    }
}
