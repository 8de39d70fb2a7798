//! The USARTs.

use crate::support::{LEONARDO, MEGA, Probe, Scratch, UNO, millis, run, seconds};

#[test]
fn usart_frames_buffers_and_errors() {
    let probe = |board| Probe::new("usart", board).within(seconds(10)).provokes("serial-overrun");
    probe(UNO).wire("A0", "0").wire("1", "A1").passes(40);
    probe(MEGA)
        .wire_to_each("A0", &["0", "19", "17", "15"])
        .wire("1", "A1")
        .wire("18", "A2")
        .wire("16", "A3")
        .wire("14", "A4")
        .passes(145);
    probe(LEONARDO).wire("A0", "0").wire("1", "A1").passes(40);
}

#[test]
fn a_usart_as_an_spi_master() {
    Probe::new("usart_spi", UNO).wire("1", "0").passes(7);
    Probe::new("usart_spi", MEGA).wire("1", "0").wire("18", "19").wire("16", "17").wire("14", "15").passes(28);
    Probe::new("usart_spi", LEONARDO).wire("1", "0").passes(7);
}

#[test]
fn a_synchronous_usart_gets_a_warning() {
    let scratch = Scratch::new();
    scratch.compile_main("UCSR0C = _BV(UMSEL00);");
    run(&mut scratch.start_file("firmware.elf"), millis(1)).warns(&["synchronous mode", "not modelled"]);
}
