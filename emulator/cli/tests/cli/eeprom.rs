//! `--eeprom`.

use crate::support::Scratch;

const RUN: &str = "run firmware.elf --headless --eeprom kept.bin";

/// Firmware that counts its starts in the first byte, which is 0xff in a new chip, and prints that as a digit.
fn counter() -> Scratch {
    let scratch = Scratch::new();
    scratch.compile_main(
        "EECR = _BV(EERE);
        EEDR++;
        EECR = _BV(EEMPE);
        EECR |= _BV(EEPE);
        while (EECR & _BV(EEPE)) {}
        UCSR0B = _BV(TXEN0);
        UDR0 = '0' + EEDR;",
    );
    scratch
}

#[test]
fn it_is_kept_between_runs_as_a_plain_image() {
    let scratch = counter();
    for count in ["0", "1", "2"] {
        assert_eq!(scratch.breadbox(&format!("{RUN} --for 10ms")).clean(), count);
    }
    let mut image = [0xff; 1024];
    image[0] = 2;
    assert_eq!(scratch.read_bytes("kept.bin"), image);
}

#[test]
fn a_file_of_the_wrong_size_is_refused_and_left_alone() {
    let scratch = counter();
    for size in [0, 1023, 4096] {
        let image = vec![7; size];
        scratch.write("kept.bin", &image);
        scratch.breadbox(&format!("{RUN} --for 10ms")).exits(2, &["kept.bin", &format!("has {size} bytes"), "1024"]);
        assert_eq!(scratch.read_bytes("kept.bin"), image);
    }
}

#[cfg(unix)]
#[test]
fn it_is_saved_on_ctrl_c_and_sigterm() {
    let scratch = counter();
    for (signal, count) in [("-INT", 0), ("-TERM", 1)] {
        let mut running = crate::support::Running::start(&mut scratch.command(RUN));
        running.wait_for_output();
        running.signal(signal);
        assert_eq!(running.exit_code(), 130);
        assert_eq!(scratch.read_bytes("kept.bin")[0], count);
    }
}
