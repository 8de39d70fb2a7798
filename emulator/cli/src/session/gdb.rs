//! `--gdb`: a socket on the loopback address, for one debugger at a time.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use breadbox::simulation::{Flow, InstructionHook, Listener};
use breadbox::tools::{Debugger, DebuggerCommand};
use breadbox::{Diagnostic, Result, Severity, Simulation};

use crate::console::{self, End, Outcome};

/// While the firmware is stopped, the window and Ctrl-C get their turn this often.
const TURN_TIME: Duration = Duration::from_millis(15);

/// Lets avr-gdb stop, step and examine the firmware.
pub struct GdbServer {
    socket: TcpListener,
    client: Option<Client>,
    /// The firmware waits at its reset for the first debugger.
    awaits_first_client: bool,
    /// Whether the firmware failed while a debugger was there to look at it.
    has_seen_failure: bool,
}

impl GdbServer {
    /// Opens the socket, and tells the user its address.
    pub fn open(port: u16) -> Result<Self> {
        let refusal = |error: io::Error| {
            Diagnostic::new(Severity::BadInput, format!("cannot listen on port {port}: {error}"))
                .help("choose another port; 0 takes any that is free")
        };
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refusal)?;
        socket.set_nonblocking(true).map_err(refusal)?;
        let address = socket.local_addr().map_err(refusal)?;
        console::say(format_args!("Waiting for avr-gdb: target remote {address}"));
        Ok(Self { socket, client: None, awaits_first_client: true, has_seen_failure: false })
    }

    /// Fails the command if the firmware failed under the debugger.
    pub fn check(&self) -> Outcome {
        if self.has_seen_failure { Err(End::Code(1)) } else { Ok(()) }
    }

    /// Lets the debugger go. With an `exit_code`, it is told that the run has ended.
    pub fn finish(&mut self, simulation: &mut Simulation, exit_code: Option<u8>) {
        if let Some(Client { mut stream, debugger }) = self.client.take() {
            let _ = send(&mut stream, &debugger.finish(simulation, exit_code));
        }
    }

    /// Answers the debugger, and gives what it wants. While that is a stop, this takes a turn's time.
    fn serve(&mut self, simulation: &mut Simulation) -> Result<DebuggerCommand> {
        // A second debugger is accepted too, and so is turned away at once.
        let newcomer = self.socket.accept();
        if self.client.is_none()
            && let Ok((stream, _)) = newcomer
        {
            self.client = Some(Client { stream, debugger: Debugger::new(simulation)? });
            self.awaits_first_client = false;
        }
        if self.awaits_first_client {
            thread::sleep(TURN_TIME);
            return Ok(DebuggerCommand::Stop);
        }
        let Some(client) = &mut self.client else { return Ok(DebuggerCommand::Run) };
        // A debugger that breaks off, or talks nonsense, has left.
        let command = client.exchange_packets(simulation).unwrap_or_else(|error| {
            console::say(format_args!("note: the debugger has gone: {error}"));
            DebuggerCommand::Detach
        });
        if matches!(command, DebuggerCommand::Detach | DebuggerCommand::Kill) {
            self.finish(simulation, None);
        }
        Ok(command)
    }
}

impl Listener for GdbServer {
    fn turn(&mut self, simulation: &mut Simulation) -> Result<Flow> {
        Ok(match self.serve(simulation)? {
            DebuggerCommand::Stop => Flow::Hold,
            DebuggerCommand::Kill => Flow::Stop,
            _ => Flow::Continue,
        })
    }

    /// Stops the firmware where it has failed, if a debugger is there to look at it.
    fn handles_failure(&mut self, failure: &Diagnostic, simulation: &mut Simulation) -> bool {
        let Some(client) = &mut self.client else { return false };
        if client.report_crash(simulation).is_err() {
            return false;
        }
        console::say(failure);
        self.has_seen_failure = true;
        true
    }

    fn instruction_hook(&mut self) -> Option<InstructionHook<'_>> {
        self.client.as_mut()?.debugger.instruction_hook()
    }
}

/// The debugger that is connected.
struct Client {
    stream: TcpStream,
    debugger: Debugger,
}

impl Client {
    fn report_crash(&mut self, simulation: &mut Simulation) -> io::Result<()> {
        let report = self.debugger.report_crash(simulation).map_err(as_io_error)?;
        send(&mut self.stream, &report)
    }

    /// Answers packets until the debugger lets the firmware run, has no more to say, or has had its turn's time.
    fn exchange_packets(&mut self, simulation: &mut Simulation) -> io::Result<DebuggerCommand> {
        let began = Instant::now();
        let mut buffer = [0; 4096];
        let mut received = 0;
        loop {
            let replies = self.debugger.serve(simulation, &buffer[..received]).map_err(as_io_error)?;
            if !replies.is_empty() {
                send(&mut self.stream, &replies)?;
            }
            let command = self.debugger.command();
            let is_stopped = command == DebuggerCommand::Stop;
            if began.elapsed() >= TURN_TIME || (!is_stopped && received > 0) {
                return Ok(command);
            }
            self.stream.set_nonblocking(!is_stopped)?;
            self.stream.set_read_timeout(Some(TURN_TIME))?;
            received = match self.stream.read(&mut buffer) {
                Ok(0) => return Ok(DebuggerCommand::Detach),
                Ok(count) => count,
                Err(error) if is_only_silence(&error) => return Ok(command),
                Err(error) => return Err(error),
            };
        }
    }
}

fn is_only_silence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

fn as_io_error(error: Diagnostic) -> io::Error {
    io::Error::other(error.cause().to_owned())
}

fn send(stream: &mut TcpStream, bytes: &[u8]) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.write_all(bytes)
}
