//! What a debugger or a profiler needs: each instruction as it runs, and the registers and memories.

use std::ops::Range;
use std::sync::Arc;

use super::{Activity, Mcu};
use crate::bus::IoBus;
use crate::cpu::{Bus, Op};
use crate::outside::Outside;

/// Follows a run one instruction at a time, and may stop it. Addresses of instructions are in bytes.
pub trait Observer {
    /// Whether the run stops before the instruction at `address`, for which the stack pointer is `sp`.
    fn stops_before(&mut self, address: u32, sp: u16) -> bool;

    /// An instruction has taken some oscillator cycles, and may have reached into data space.
    /// The answer is whether the run stops.
    fn ran(&mut self, address: u32, cycles: u64, access: Option<Access>) -> bool;

    /// An interrupt is being entered, with the stack pointer at `sp` before it.
    fn interrupted(&mut self, sp: u16);
}

/// What an instruction did in data space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    /// Their data addresses.
    pub bytes: Range<u32>,
    /// Whether it wrote them, or read them.
    pub writes: bool,
}

/// The CPU's own state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    /// r0 to r31.
    pub general: [u8; 32],
    /// The status register.
    pub sreg: u8,
    /// The stack pointer.
    pub sp: u16,
    /// The byte address of the next instruction.
    pub pc: u32,
}

/// One of the chip's address spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// The program.
    Flash,
    /// The registers, the I/O registers and the SRAM.
    Data,
    /// The EEPROM.
    Eeprom,
}

impl Mcu {
    /// What the next instruction will do in data space.
    pub(super) fn next_access(&self) -> Option<Access> {
        let (cpu, frame) = (&self.cpu, 2 + u16::from(self.cpu.layout.wide_pc));
        let (start, length, writes) = match self.flash.code()[cpu.pc as usize] {
            Op::In { address, .. } | Op::Sbis { address, .. } | Op::Sbic { address, .. } => (address.into(), 1, false),
            Op::Out { address, .. } | Op::Sbi { address, .. } | Op::Cbi { address, .. } => (address.into(), 1, true),
            Op::Lds { address, .. } => (address, 1, false),
            Op::Sts { address, .. } => (address, 1, true),
            Op::Ldd { pointer, offset, .. } => (cpu.pair(pointer).wrapping_add(offset.into()), 1, false),
            Op::Std { pointer, offset, .. } => (cpu.pair(pointer).wrapping_add(offset.into()), 1, true),
            Op::LdIncrement { pointer, .. } => (cpu.pair(pointer), 1, false),
            Op::StIncrement { pointer, .. } => (cpu.pair(pointer), 1, true),
            Op::LdDecrement { pointer, .. } => (cpu.pair(pointer).wrapping_sub(1), 1, false),
            Op::StDecrement { pointer, .. } => (cpu.pair(pointer).wrapping_sub(1), 1, true),
            Op::Pop { .. } => (cpu.sp.wrapping_add(1), 1, false),
            Op::Push { .. } => (cpu.sp, 1, true),
            Op::Ret | Op::Reti => (cpu.sp.wrapping_add(1), frame, false),
            Op::Rcall { .. } | Op::Call { .. } | Op::Icall { .. } => (cpu.sp.wrapping_sub(frame - 1), frame, true),
            _ => return None,
        };
        Some(Access { bytes: start.into()..u32::from(start) + u32::from(length), writes })
    }

    /// The CPU's own state.
    pub fn registers(&self) -> Registers {
        let general = std::array::from_fn(|register| self.cpu.data[register]);
        Registers { general, sreg: self.cpu.sreg, sp: self.cpu.sp, pc: self.pc() }
    }

    /// Changes that.
    pub fn set_registers(&mut self, Registers { general, sreg, sp, pc }: Registers) {
        self.cpu.data[..32].copy_from_slice(&general);
        (self.cpu.sreg, self.cpu.sp, self.cpu.pc) = (sreg, sp, pc / 2 % self.flash.code().len() as u32);
    }

    /// The whole EEPROM.
    pub fn eeprom(&self) -> &[u8] {
        &self.scheduler.shared.eeprom
    }

    /// A byte, if the memory has it. Reading an I/O register in this way has no side effect.
    pub fn peek(&mut self, memory: Memory, address: u32, outside: &mut dyn Outside) -> Option<u8> {
        let in_data = u16::try_from(address).ok().filter(|&address| address <= self.cpu.layout.ram_end);
        match memory {
            Memory::Flash => self.flash.bytes().get(address as usize).copied(),
            Memory::Eeprom => self.eeprom().get(address as usize).copied(),
            Memory::Data if self.cpu.layout.has_ram_at(in_data?) => Some(self.cpu.data[address as usize]),
            Memory::Data => self.cpu.own_register(in_data?).or_else(|| {
                let mut io = IoBus { map: &self.map, scheduler: &mut self.scheduler, outside };
                Some(if self.activity == Activity::Off { 0 } else { io.peek(in_data?, self.cpu.now).value })
            }),
        }
    }

    /// Changes a byte, if the memory has it. Writing an I/O register acts as when the firmware does.
    pub fn poke(&mut self, memory: Memory, address: u32, value: u8, outside: &mut dyn Outside) -> Option<()> {
        self.peek(memory, address, outside)?;
        self.skipper.forget();
        match memory {
            Memory::Flash => Arc::make_mut(&mut self.flash).program(address as usize, &[value]),
            Memory::Eeprom => self.scheduler.shared.eeprom[address as usize] = value,
            Memory::Data if self.cpu.layout.has_ram_at(address as u16) => self.cpu.data[address as usize] = value,
            Memory::Data if self.cpu.set_own_register(address as u16, value) || self.activity == Activity::Off => {}
            Memory::Data => {
                IoBus { map: &self.map, scheduler: &mut self.scheduler, outside }.write(
                    address as u16,
                    value,
                    0xff,
                    self.cpu.now,
                );
            }
        }
        Some(())
    }
}
