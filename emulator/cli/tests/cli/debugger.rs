//! `--gdb`, with the real avr-gdb.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;

use crate::support::{Board, LEONARDO, MEGA, Running, Scratch, UNO, fixture, test_file};

const WAITING: &str = "Waiting for avr-gdb: target remote ";

fn project(board: Board) -> Scratch {
    let scratch = Scratch::new();
    scratch.compile(test_file("firmware/debugged/debugged.c"), board.mcu, &["-gdwarf-4", "-Og"]);
    scratch.diagram(&[&format!("b {}", board.part)], &[]);
    scratch
}

/// A finished session of avr-gdb.
struct Session {
    /// All that avr-gdb printed.
    output: String,
    /// The exit code of the run that was debugged.
    code: i32,
}

impl Session {
    /// Asserts that avr-gdb printed these pieces of text in this order.
    #[track_caller]
    fn assert_shows(&self, pieces: &[&str]) {
        let mut rest = self.output.as_str();
        for piece in pieces {
            let Some((_, after)) = rest.split_once(piece) else { panic!("no {piece:?} in:\n{}", self.output) };
            rest = after;
        }
    }
}

/// Starts a run with `flags`, and gives `commands` to an avr-gdb that is connected to it.
fn debug(scratch: &Scratch, flags: &str, commands: &[&str]) -> Session {
    let mut running = Running::start(&mut scratch.command(&format!("run --headless --gdb 0 {flags}")));
    let address = running.wait_for_message(WAITING);
    assert!(address.starts_with("127.0.0.1:"));
    let mut gdb = Command::new("avr-gdb");
    gdb.args(["-batch", "-nx", "-ex", &format!("target remote {address}")]);
    for command in commands {
        gdb.args(["-ex", command]);
    }
    let printed = gdb.arg(scratch.path("firmware.elf")).output().unwrap();
    let output = String::from_utf8([printed.stdout, printed.stderr].concat()).unwrap();
    Session { output, code: running.exit_code() }
}

#[test]
fn it_breaks_in_a_function_prints_a_variable_and_shows_a_backtrace_on_each_chip() {
    for board in [UNO, MEGA, LEONARDO] {
        let commands = ["break add if amount == 4", "continue", "print total", "backtrace", "print/x stored", "kill"];
        let session = debug(&project(board), "", &commands);
        session.assert_shows(&["0x00000000 in __vectors", "Breakpoint 1, add (", "$1 = 6", "#0  add"]);
        session.assert_shows(&["#0  add", "#1  ", "add_up_to (", "#2  ", "main ()", "$2 = 0x5a", "killed]"]);
        assert_eq!(session.code, 0);
    }
}

#[test]
fn watchpoints_stop_at_writes_and_reads() {
    let commands =
        ["break main", "continue", "watch total", "continue", "continue", "delete", "rwatch ticks", "continue", "kill"];
    let session = debug(&project(UNO), "", &commands);
    session.assert_shows(&[
        "Old value = 0\nNew value = 1",
        "Old value = 1\nNew value = 3",
        "read watchpoint",
        "__vector_16",
    ]);
}

#[test]
fn stepping_passes_over_interrupts() {
    // The timer overflows every 256 cycles, so 400 instructions meet it at least twice.
    let commands = [
        "break debugged.c:26",
        "continue",
        "set $before = ticks",
        "stepi 400",
        "print ticks - $before >= 2",
        "backtrace",
        "kill",
    ];
    let session = debug(&project(UNO), "", &commands);
    session.assert_shows(&["$1 = 1", "#0  0x", " in main ()"]);
    assert!(!session.output.contains("__vector_16"), "{}", session.output);
}

#[test]
fn registers_and_all_three_memories_can_be_changed() {
    let commands = [
        "break add",
        "continue",
        "set var total = 1000",
        "set $r24 = 101",
        "delete",
        "set var stored = 7",
        "break debugged.c:26",
        "continue",
        "print total",
        "print stored",
        "set {short}(void (*)())0x3000 = 0x1234",
        "x/hx (void (*)())0x3000",
        "monitor reset",
        "flushregs",
        "print $pc",
        "detach",
    ];
    let scratch = project(UNO);
    let session = debug(&scratch, "--for 1ms --eeprom kept.bin", &commands);
    // The total is 1000, plus 101 in place of 1, plus 2 to 10.
    session.assert_shows(&["$1 = 1155", "$2 = 7", "0x1234", "0x0 <__vectors>", "detached"]);
    assert_eq!(session.code, 0);
    assert_eq!(scratch.read_bytes("kept.bin")[0], 7);
}

#[test]
fn the_end_of_the_run_and_a_failure_both_reach_the_debugger() {
    let session = debug(&project(UNO), "--for 5ms", &["continue"]);
    session.assert_shows(&["exited normally"]);
    assert_eq!(session.code, 0);

    let scratch = Scratch::new();
    scratch.compile(fixture("hazards/outside.c"), UNO.mcu, &["-gdwarf-4", "-DFAULTY"]);
    scratch.diagram(&["b arduino-uno"], &[]);
    let session = debug(&scratch, "--fail-on all", &["continue", "print place", "kill"]);
    session.assert_shows(&["SIGABRT", "main ()", "$1 = 3000"]);
    assert_eq!(session.code, 1);
}

/// Sends bytes of GDB's remote protocol, and reads until the answer has `wanted`.
fn exchange(stream: &mut TcpStream, sent: &[u8], wanted: &str) {
    stream.write_all(sent).unwrap();
    let mut answer = String::new();
    while !answer.contains(wanted) {
        let mut byte = [0];
        stream.read_exact(&mut byte).unwrap_or_else(|error| panic!("{error} after {answer}"));
        answer.push(byte[0].into());
    }
}

#[test]
fn an_interrupt_stops_running_firmware_and_nonsense_only_ends_the_session() {
    let scratch = project(UNO);
    let mut running = Running::start(&mut scratch.command("run --headless --gdb 0"));
    let address = running.wait_for_message(WAITING);
    let mut first = TcpStream::connect(&address).unwrap();
    exchange(&mut first, b"$c#63", "+");
    // Signal 2 is SIGINT.
    exchange(&mut first, b"\x03", "02");
    // This packet has a wrong checksum.
    first.write_all(b"$?#00").unwrap();
    running.wait_for_message("note: the debugger has gone");
    exchange(&mut TcpStream::connect(&address).unwrap(), b"$k#6b", "+");
    assert_eq!(running.exit_code(), 0);
}

#[test]
fn a_port_that_is_taken_is_refused() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    project(UNO)
        .breadbox(&format!("run --headless --gdb {port}"))
        .exits(2, &[&format!("cannot listen on port {port}")]);
}
