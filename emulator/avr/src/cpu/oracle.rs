//! avr-emulator's own CPU, which tests use as a second opinion.

use avr_emulator::{DataBus, IoBus, NoHooks, ProgramBus, StepError};

use super::errata;

pub(crate) const RAM_END: u16 = 0x8ff;

/// avr-emulator's CPU with flat memory.
pub(crate) struct Oracle {
    pub cpu: avr_emulator::Cpu,
    pub memory: Vec<u8>,
    pub io_writes: Vec<(u8, u8)>,
}

struct Program<'a>(&'a [u16]);
struct Data<'a>(&'a mut [u8]);
struct OracleIo<'a>(&'a mut [u8], &'a mut Vec<(u8, u8)>);

impl ProgramBus for Program<'_> {
    fn read_word(&mut self, address: u32) -> u16 {
        self.0[address as usize % self.0.len()]
    }
}

impl DataBus for Data<'_> {
    fn read(&mut self, address: u32) -> u8 {
        self.0[address as usize - 0x60]
    }
    fn write(&mut self, address: u32, value: u8) {
        self.0[address as usize - 0x60] = value;
    }
}

impl IoBus for OracleIo<'_> {
    fn read_io(&mut self, address: u8) -> u8 {
        self.0[usize::from(address) + 0x20]
    }
    fn write_io(&mut self, address: u8, value: u8) {
        self.0[usize::from(address) + 0x20] = value;
        self.1.push((address, value));
    }
}

impl Oracle {
    pub fn new(wide_pc: bool) -> Self {
        let cpu = avr_emulator::Cpu::new(errata::profile(wide_pc));
        Self { cpu, memory: vec![0; usize::from(RAM_END) + 1], io_writes: Vec::new() }
    }

    pub fn step(&mut self, program: &[u16]) -> Result<u64, StepError> {
        let (io, data) = self.memory.split_at_mut(0x60);
        let mut io = OracleIo(io, &mut self.io_writes);
        Ok(self.cpu.step(&mut Program(program), &mut Data(data), &mut io, &mut NoHooks)?.cycles.min.into())
    }

    pub fn interrupt(&mut self) -> u64 {
        let (io, data) = self.memory.split_at_mut(0x60);
        self.cpu.interrupt_entry(&mut Data(data), &mut OracleIo(io, &mut self.io_writes), 2).cycles.into()
    }
}
