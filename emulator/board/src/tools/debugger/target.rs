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

use super::arch::{Avr, Packet};
use super::breakpoints::{self, Watchpoint};
use crate::formats::seconds;
use crate::simulation::{Input, Simulation, memory_at};

/// The board as gdbstub's target.
pub(super) struct Debuggee {
    pub simulation: Simulation,
    pub breakpoints: breakpoints::Breakpoints,
}

impl Debuggee {
    fn apply(&mut self, input: Input) -> TargetResult<(), Self> {
        self.simulation.apply(input).map_err(|_| TargetError::NonFatal)
    }

    fn go(&mut self, single_steps: bool) -> Result<(), Infallible> {
        self.breakpoints.resume(self.simulation.mcu().pc(), single_steps);
        Ok(())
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
    fn read_registers(&mut self, packet: &mut Packet) -> TargetResult<(), Self> {
        packet.0 = self.simulation.mcu().registers();
        Ok(())
    }

    fn write_registers(&mut self, packet: &Packet) -> TargetResult<(), Self> {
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
        self.go(false)
    }

    fn support_single_step(&mut self) -> Option<SingleThreadSingleStepOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadSingleStep for Debuggee {
    fn step(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.go(true)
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

/// avr-gdb takes the number in `break *0x100` for a data address.
impl SwBreakpoint for Debuggee {
    fn add_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.breakpoints.addresses.insert(address % DATA_BASE);
        Ok(true)
    }

    fn remove_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.breakpoints.addresses.remove(&(address % DATA_BASE));
        Ok(true)
    }
}

impl HwBreakpoint for Debuggee {
    fn add_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.add_sw_breakpoint(address, kind)
    }

    fn remove_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.remove_sw_breakpoint(address, kind)
    }
}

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
            b"time" => outputln!(output, "{}, cycle {}", seconds(self.simulation.elapsed()), self.simulation.cycle()),
            _ => outputln!(output, "The commands are `monitor reset` and `monitor time`."),
        }
        Ok(())
    }
}
