//! avr-emulator's own CPU, which tests use as a second opinion.

use avr_emulator::{DataBus, IoBus, NoHooks, ProgramBus, StepError};

use super::errata;

/// The last data address of the oracle's memory.
pub(crate) const RAM_END: u16 = 0x8ff;
/// The data addresses from `IO_START` up to `IO_END` are those that IN and OUT reach.
const IO_START: usize = 0x20;
const IO_END: usize = 0x60;

/// avr-emulator's CPU with flat memory.
pub(crate) struct Oracle {
    pub cpu: avr_emulator::Cpu,
    /// All of data space, by data address.
    pub memory: Vec<u8>,
    /// Every write to an I/O address so far.
    pub io_writes: Vec<IoWrite>,
}

/// A write to an I/O address, as OUT numbers them.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct IoWrite {
    pub address: u8,
    pub value: u8,
}

/// The oracle's flash, in words.
struct OracleFlash<'a>(&'a [u16]);

impl ProgramBus for OracleFlash<'_> {
    fn read_word(&mut self, address: u32) -> u16 {
        self.0[address as usize % self.0.len()]
    }
}

/// The oracle's data space from [`IO_END`] up.
struct OracleRam<'a>(&'a mut [u8]);

impl DataBus for OracleRam<'_> {
    fn read(&mut self, address: u32) -> u8 {
        self.0[address as usize - IO_END]
    }

    fn write(&mut self, address: u32, value: u8) {
        self.0[address as usize - IO_END] = value;
    }
}

/// The oracle's data space below [`IO_END`], with a log of the writes to it.
struct OracleIo<'a> {
    memory: &'a mut [u8],
    writes: &'a mut Vec<IoWrite>,
}

impl IoBus for OracleIo<'_> {
    fn read_io(&mut self, address: u8) -> u8 {
        self.memory[IO_START + usize::from(address)]
    }

    fn write_io(&mut self, address: u8, value: u8) {
        self.memory[IO_START + usize::from(address)] = value;
        self.writes.push(IoWrite { address, value });
    }
}

impl Oracle {
    /// An oracle whose memory is all zeros, with a program counter of 22 bits or of 16.
    pub fn new(wide_pc: bool) -> Self {
        let cpu = avr_emulator::Cpu::new(errata::profile(wide_pc));
        Self { cpu, memory: vec![0; usize::from(RAM_END) + 1], io_writes: Vec::new() }
    }

    /// Runs one instruction of `program`, and gives the cycles that it took.
    pub fn step(&mut self, program: &[u16]) -> Result<u64, StepError> {
        let (low_memory, ram) = self.memory.split_at_mut(IO_END);
        let mut io = OracleIo { memory: low_memory, writes: &mut self.io_writes };
        let step = self.cpu.step(&mut OracleFlash(program), &mut OracleRam(ram), &mut io, &mut NoHooks)?;
        Ok(step.cycles.min.into())
    }

    /// Enters an interrupt, and gives the cycles that this took.
    pub fn interrupt(&mut self) -> u64 {
        let (low_memory, ram) = self.memory.split_at_mut(IO_END);
        let mut io = OracleIo { memory: low_memory, writes: &mut self.io_writes };
        let entry = self.cpu.interrupt_entry(&mut OracleRam(ram), &mut io, 2);
        entry.cycles.into()
    }
}
