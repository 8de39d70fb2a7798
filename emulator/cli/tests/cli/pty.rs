//! `--pty`, with the real avrdude.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::support::{BOOTLOADERS, Running, Scratch, succeed};

/// The start of a run with a port. It ends by itself, so that a test which waits in vain does too.
const RUN: &str = "run --headless --for 60s --pty";
const PORT_MESSAGE: &str = "The serial port is ";

/// A folder with `greeter.hex` and `greeter.elf`, which print `uploaded` and then echo their input in capitals.
fn greeter() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "greeter/greeter.ino",
        r#"void setup() {
          Serial.begin(115200);
          Serial.println(F("uploaded"));
        }
        void loop() {
          if (Serial.available()) Serial.write(toupper(Serial.read()));
        }"#,
    );
    scratch.compile_sketch(&scratch.path("greeter/greeter.ino"), "uno");
    scratch
}

/// Opens a port that another program has just closed, and asserts that the greeter starts afresh and answers.
fn assert_greets_on_reopening(port: &str) {
    // A port that is opened again at once cannot be told from one that stayed open.
    sleep(Duration::from_secs(1));
    let port = File::options().read(true).write(true).open(port).unwrap();
    let mut lines = BufReader::new(&port).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "uploaded");
    (&port).write_all(b"both ways\n").unwrap();
    assert_eq!(lines.next().unwrap(), "BOTH WAYS");
}

#[test]
fn avrdude_uploads_a_sketch_through_optiboot_and_it_runs() {
    let scratch = greeter();
    scratch.compile_main("");
    let arguments = format!("{RUN} firmware.elf --bootloader {BOOTLOADERS}/optiboot/optiboot_atmega328.hex");
    let mut running = Running::start(scratch.command(&arguments).stdout(Stdio::null()));
    let port = running.wait_for_message(PORT_MESSAGE);

    let mut avrdude = Command::new("avrdude");
    avrdude.args(["-c", "arduino", "-p", "m328p", "-D", "-U", "flash:w:greeter.hex:i", "-P", &port]);
    succeed(avrdude.current_dir(scratch.folder()));
    assert_greets_on_reopening(&port);
}

#[test]
fn what_one_program_leaves_unread_is_not_given_to_the_next() {
    let scratch = greeter();
    let mut running = Running::start(&mut scratch.command(&format!("{RUN} greeter.elf")));
    let port = running.wait_for_message(PORT_MESSAGE);
    File::open(&port).unwrap().read_exact(&mut [0]).unwrap();
    assert_greets_on_reopening(&port);
}
