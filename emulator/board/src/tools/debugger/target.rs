//! What the debugger's requests do to a simulation.

use std::convert::Infallible;

use breadbox_avr::{DATA_BASE, Memory, Registers};
use gdbstub::common::Signal;
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::singlethread::{
    SingleThreadBase, SingleThreadResume, SingleThreadResumeOps, SingleThreadSingleStep, SingleThreadSingleStepOps,
};
use gdbstub::target::ext::breakpoints::{
    Breakpoints, BreakpointsOps, HwBreakpoint, HwBreakpointOps, HwWatchpoint, HwWatchpointOps, SwBreakpoint,
    SwBreakpointOps, WatchKind,
};
use gdbstub::target::ext::monitor_cmd::{ConsoleOutput, MonitorCmd, MonitorCmdOps, outputln};
use gdbstub::target::{Target, TargetError, TargetResult};

use super::arch::{Avr, RegisterPacket};
use super::breakpoints::{self, Watchpoint};
use crate::formats::seconds;
use crate::simulation::{Input, Simulation, memory_at};

/// A simulation and its breakpoints, as gdbstub's target.
pub(super) struct Debuggee {
    pub simulation: Simulation,
    pub breakpoints: breakpoints::Breakpoints,
}

impl Debuggee {
    /// Applies an input. If the simulation refuses it, the debugger gets an error and the session goes on.
    fn apply(&mut self, input: Input) -> TargetResult<(), Self> {
        self.simulation.apply(input).map_err(|_| TargetError::NonFatal)
    }

    /// Lets the firmware run on from where it has stopped, for one instruction if `single_steps`.
    fn resume_from_pc(&mut self, single_steps: bool) {
        let pc = self.simulation.mcu().pc();
        self.breakpoints.resume(pc, single_steps);
    }
}

impl Target for Debuggee {
    type Arch = Avr;
    type Error = Infallible;

    fn base_ops(&mut self) -> BaseOps<'_, Avr, Infallible> {
        BaseOps::SingleThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<BreakpointsOps<'_, Self>> {
        Some(self)
    }

    fn support_monitor_cmd(&mut self) -> Option<MonitorCmdOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadBase for Debuggee {
    fn read_registers(&mut self, packet: &mut RegisterPacket) -> TargetResult<(), Self> {
        packet.0 = self.simulation.mcu().registers();
        Ok(())
    }

    fn write_registers(&mut self, packet: &RegisterPacket) -> TargetResult<(), Self> {
        let Registers { general, sreg, sp, pc } = packet.0;
        self.apply(Input::Registers { general, sreg, sp, pc })
    }

    fn read_addrs(&mut self, start: u32, bytes: &mut [u8]) -> TargetResult<usize, Self> {
        let read = self.simulation.read_memory(start, bytes.len());
        if read.is_empty() {
            return Err(TargetError::NonFatal);
        }
        bytes[..read.len()].copy_from_slice(&read);
        Ok(read.len())
    }

    fn write_addrs(&mut self, start: u32, bytes: &[u8]) -> TargetResult<(), Self> {
        self.apply(Input::Memory { address: start, bytes: bytes.to_vec() })
    }

    fn support_resume(&mut self) -> Option<SingleThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadResume for Debuggee {
    fn resume(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.resume_from_pc(false);
        Ok(())
    }

    fn support_single_step(&mut self) -> Option<SingleThreadSingleStepOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadSingleStep for Debuggee {
    fn step(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.resume_from_pc(true);
        Ok(())
    }
}

impl Breakpoints for Debuggee {
    fn support_sw_breakpoint(&mut self) -> Option<SwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_breakpoint(&mut self) -> Option<HwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_watchpoint(&mut self) -> Option<HwWatchpointOps<'_, Self>> {
        Some(self)
    }
}

/// The flash address of a breakpoint. avr-gdb takes the number in `break *0x100` for a data address, and offsets it.
fn flash_address(address: u32) -> u32 {
    address % DATA_BASE
}

impl SwBreakpoint for Debuggee {
    fn add_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.breakpoints.addresses.insert(flash_address(address));
        Ok(true)
    }

    fn remove_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.breakpoints.addresses.remove(&flash_address(address));
        Ok(true)
    }
}

/// A hardware breakpoint is the same as a software one, since neither changes the flash.
impl HwBreakpoint for Debuggee {
    fn add_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.add_sw_breakpoint(address, kind)
    }

    fn remove_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.remove_sw_breakpoint(address, kind)
    }
}

/// Only data memory can be watched.
impl HwWatchpoint for Debuggee {
    fn add_hw_watchpoint(&mut self, address: u32, length: u32, kind: WatchKind) -> TargetResult<bool, Self> {
        let (Memory::Data, start) = memory_at(address) else { return Ok(false) };
        self.breakpoints.watchpoints.push(Watchpoint { bytes: start..start.saturating_add(length), kind });
        Ok(true)
    }

    fn remove_hw_watchpoint(&mut self, address: u32, length: u32, kind: WatchKind) -> TargetResult<bool, Self> {
        let (_, start) = memory_at(address);
        let watchpoint = Watchpoint { bytes: start..start.saturating_add(length), kind };
        self.breakpoints.watchpoints.retain(|other| *other != watchpoint);
        Ok(true)
    }
}

impl MonitorCmd for Debuggee {
    fn handle_monitor_cmd(&mut self, command: &[u8], mut output: ConsoleOutput<'_>) -> Result<(), Infallible> {
        match command.trim_ascii() {
            b"reset" | b"reset halt" => self.simulation.reset(),
            b"time" => {
                let time = seconds(self.simulation.elapsed());
                outputln!(output, "{time}, cycle {}", self.simulation.cycle());
            }
            _ => outputln!(output, "The commands are `monitor reset` and `monitor time`."),
        }
        Ok(())
    }
}
