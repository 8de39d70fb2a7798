//! The TM1637 display of four digits.

use super::lights::views;
use crate::support::{Scratch, UNO, assert_verdict, compare_engines, fixture, millis, run_to_verdict};

/// A TM1637 `d` on pins 8 and 9. `body` is a C `main` that may use the driver in `firmware/parts/lights/tm1637.h`.
fn tm1637(body: &str) -> Scratch {
    let scratch = Scratch::new();
    let head = "#define F_CPU 16000000\n#include <util/delay.h>\n#include \"probe.h\"\n#include \"tm1637.h\"";
    scratch.write("main.c", format!("{head}\nint main(void) {{\n{body}\nfor (;;) {{}}\n}}\n"));
    scratch.compile("main.c", UNO.mcu, &["-I", fixture("parts/lights").to_str().unwrap()]);
    let wires = ["uno:8 d:CLK", "uno:9 d:DIO", "uno:5V d:VCC", "uno:GND d:GND"];
    scratch.diagram(&["uno arduino-uno", "d tm1637-7segment"], &wires);
    scratch
}

#[test]
fn a_tm1637_takes_both_kinds_of_address_and_switches_on_and_off() {
    let scratch = tm1637(
        "SEND(0x40);
        SEND(0xc0, 0x86, 0xdb, 0x4f, 0x66, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13);
        _delay_ms(10);
        SEND(0x88);
        _delay_ms(10);
        SEND(0x44);
        SEND(0xc1, 0x7f, 0x40);
        SEND(0xc3, 0x77);
        SEND(0xc7, 0xff);
        _delay_ms(10);
        SEND(0x87);
        _delay_ms(10);
        SEND(0x40, 0xff);
        SEND(0xc2, 0x39, 0x71);
        SEND(0x8f);",
    );
    assert_eq!(views(&scratch, "d", [8, 18, 28, 38, 48]), ["    ", "12:34", "1-3A", "    ", "1-CF"]);
    compare_engines(&scratch.project(), millis(50));
}

#[test]
fn a_tm1637_acknowledges_within_a_transfer_and_has_no_key_down() {
    let scratch = tm1637(
        r#"begin();
        CHECK("pull-ups", PINB & 3, 3);
        start();
        CHECK("acknowledge", exchange(0x42), 0x042);
        CHECK("release", PINB & DIO, DIO);
        CHECK("no key", exchange(0xff), 0x0ff);
        stop();
        CHECK("no start", exchange(0x42), 0x142);
        finish();"#,
    );
    assert_verdict(&run_to_verdict(&mut scratch.start(), millis(20)).clean(), 5);
}

#[test]
fn a_tm1637_bears_a_driver_that_pushes_dio_high_into_the_acknowledge() {
    let scratch = tm1637(
        "void push(uint8_t byte) {
            for (uint16_t bits = 0x100 | byte; bits; bits >>= 1) {
                PORTB &= ~CLK;
                PORTB = bits & 1 ? DIO : 0;
                PORTB |= CLK;
            }
            DDRB = CLK;
            PORTB = CLK;
            DDRB = CLK | DIO;
        }
        SEND(0x8f);
        PORTB = 3;
        DDRB = 3;
        PORTB = CLK;
        push(0xc0);
        push(0x76);
        push(0x30);",
    );
    assert_eq!(scratch.view_after(millis(5), "d"), "HI  ");
}

#[test]
fn text_steps_follow_a_tm1637_through_a_power_cycle_and_can_fail() {
    let scratch = tm1637(
        "_delay_ms(10);
        SEND(0xc0, 0x06, 0xdb, 0x4f, 0x66);
        SEND(0x8f);",
    );
    let wait_for_time = "wait-text: {part-id: d, text: '12:34'}";
    let expect_blank = "expect-text: {part-id: d, text: '    '}";
    scratch.play(&[expect_blank, wait_for_time, "power-cycle:", expect_blank, wait_for_time]).clean();
    for step in [expect_blank, "wait-text: {part-id: d, text: '1234'}"] {
        scratch.play(&[wait_for_time, step]).fails(&["|12:34|"]);
    }
}
