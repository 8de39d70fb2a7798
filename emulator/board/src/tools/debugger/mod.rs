//! GDB's remote protocol, over whatever carries its bytes.

mod arch;
mod breakpoints;
mod target;

use std::convert::Infallible;

use breakpoints::{Breakpoints, StopReason};
use gdbstub::common::Signal;
use gdbstub::conn::Connection;
use gdbstub::stub::state_machine::GdbStubStateMachine as Machine;
use gdbstub::stub::{DisconnectReason, GdbStub, GdbStubError};
use target::Debuggee;

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::simulation::{InstructionHook, Simulation};

/// The bytes that gdbstub wants to send to the debugger.
#[derive(Default)]
struct Replies(Vec<u8>);

impl Connection for Replies {
    type Error = Infallible;

    fn write(&mut self, byte: u8) -> std::result::Result<(), Infallible> {
        self.0.push(byte);
        Ok(())
    }

    fn flush(&mut self) -> std::result::Result<(), Infallible> {
        Ok(())
    }
}

type Stub = Machine<'static, Debuggee, Replies>;
type StubResult = std::result::Result<Stub, GdbStubError<Infallible, Infallible>>;

/// What a debugger wants of the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebuggerCommand {
    /// No time is to pass.
    Stop,
    /// The firmware is to run. It ends a run early at a breakpoint, after which the debugger must be served again.
    Run,
    /// The debugger has left, and the firmware runs on.
    Detach,
    /// The run is to end.
    Kill,
}

/// One session with avr-gdb. The firmware is stopped when it begins.
pub struct Debugger {
    stub: Option<Stub>,
    /// gdbstub must own its target, so a simulation is swapped in here while it is served.
    debuggee: Debuggee,
}

impl Debugger {
    /// Begins a session.
    pub fn new(simulation: &mut Simulation) -> Result<Self> {
        // This powers the chip on, if it is not yet.
        simulation.run_for(std::time::Duration::ZERO)?;
        let mut debuggee = Debuggee { simulation: simulation.clone(), breakpoints: Breakpoints::default() };
        let stub = GdbStub::new(Replies::default()).run_state_machine(&mut debuggee).map_err(protocol_error)?;
        Ok(Self { stub: Some(stub), debuggee })
    }

    /// Takes the bytes that have come from the debugger, which may be none, and gives those to send to it.
    pub fn serve(&mut self, simulation: &mut Simulation, received: &[u8]) -> Result<Vec<u8>> {
        let stop = self.debuggee.breakpoints.stop.take();
        self.exchange(simulation, stop, received)
    }

    /// Stops the firmware where it has crashed, and gives the bytes to send to the debugger.
    pub fn report_crash(&mut self, simulation: &mut Simulation) -> Result<Vec<u8>> {
        self.exchange(simulation, Some(StopReason::Signal(Signal::SIGABRT)), &[])
    }

    /// What the debugger wants to happen now.
    pub fn command(&self) -> DebuggerCommand {
        match &self.stub {
            Some(Machine::Idle(_) | Machine::CtrlCInterrupt(_)) => DebuggerCommand::Stop,
            Some(Machine::Running(_)) => DebuggerCommand::Run,
            Some(Machine::Disconnected(stub)) if stub.get_reason() == DisconnectReason::Kill => DebuggerCommand::Kill,
            Some(Machine::Disconnected(_)) | None => DebuggerCommand::Detach,
        }
    }

    /// The hook that stops a run at the breakpoints, if there are any. The [`Listener`](crate::simulation::Listener)
    /// that owns the debugger passes it on.
    pub fn instruction_hook(&mut self) -> Option<InstructionHook<'_>> {
        let breakpoints = &mut self.debuggee.breakpoints;
        if breakpoints.is_empty() { None } else { Some(InstructionHook(breakpoints)) }
    }

    /// Ends the session, and gives the bytes that tell the debugger of the end of the run with `exit_code`, if it has
    /// one.
    pub fn finish(mut self, simulation: &mut Simulation, exit_code: Option<u8>) -> Vec<u8> {
        self.exchange(simulation, exit_code.map(StopReason::Exited), &[]).unwrap_or_default()
    }

    fn exchange(&mut self, simulation: &mut Simulation, stop: Option<StopReason>, received: &[u8]) -> Result<Vec<u8>> {
        let Some(stub) = self.stub.take() else { return Ok(Vec::new()) };
        std::mem::swap(&mut self.debuggee.simulation, simulation);
        let target = &mut self.debuggee;
        let reported = match (stub, stop) {
            (Machine::Running(stub), Some(stop)) => stub.report_stop(target, stop),
            (stub, _) => Ok(stub),
        };
        let outcome =
            reported.and_then(|stub| received.iter().try_fold(stub, |stub, &byte| receive(stub, target, byte)));
        std::mem::swap(&mut self.debuggee.simulation, simulation);
        let replies = match self.stub.insert(outcome.map_err(protocol_error)?) {
            Machine::Idle(stub) => stub.borrow_conn(),
            Machine::Running(stub) => stub.borrow_conn(),
            Machine::CtrlCInterrupt(stub) => stub.borrow_conn(),
            Machine::Disconnected(stub) => stub.borrow_conn(),
        };
        let mut replies = std::mem::take(&mut replies.0);
        // gdbstub leaves a kill unanswered, which GDB reports as a lost connection.
        if self.command() == DebuggerCommand::Kill && !received.is_empty() {
            replies.extend(b"$OK#9a");
        }
        Ok(replies)
    }
}

/// Gives gdbstub one byte from the debugger.
fn receive(stub: Stub, target: &mut Debuggee, byte: u8) -> StubResult {
    let stub = match stub {
        Machine::Idle(stub) => stub.incoming_data(target, byte)?,
        Machine::Running(stub) => stub.incoming_data(target, byte)?,
        ended => ended,
    };
    match stub {
        Machine::CtrlCInterrupt(stub) => stub.interrupt_handled(target, Some(StopReason::Signal(Signal::SIGINT))),
        stub => Ok(stub),
    }
}

fn protocol_error(error: GdbStubError<Infallible, Infallible>) -> Diagnostic {
    Diagnostic::new(Severity::BadInput, format!("the debugger sent what cannot be understood: {error}"))
}
