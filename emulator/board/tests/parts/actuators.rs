//! The servo and the buzzer.

use crate::support::{Scratch, borrowed, millis, run, seconds};

/// A servo `s` on pin 9, which is PB1 and OC1A. In `body`, `PULSE(micros)` is one frame of 20 ms.
fn servo(body: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.compile_main(&format!(
        "#define PULSE(micros) (PORTB = 2, _delay_us(micros), PORTB = 0, _delay_us(20000 - (micros)))
        DDRB = 2;
        {body}"
    ));
    scratch.diagram(&["uno arduino-uno", "s servo"], &["uno:9 s:PWM", "uno:5V s:V+", "uno:GND s:GND"]);
    scratch
}

/// Asserts the servo's angle at the end of each 20 ms frame in turn.
#[track_caller]
fn assert_frames(scratch: &Scratch, angles: &[f64]) {
    let mut steps = Vec::new();
    for degrees in angles {
        steps.push("delay: 19.9ms".to_owned());
        steps.push(format!("expect-angle: {{part-id: s, degrees: {degrees}, tolerance: 0.1}}"));
    }
    scratch.play(&borrowed(&steps)).clean();
}

#[test]
fn a_servo_follows_the_pulse_width_between_its_end_stops() {
    let scratch = servo("PULSE(1472); PULSE(544); PULSE(2400); PULSE(1008); PULSE(2700); PULSE(400);");
    assert_frames(&scratch, &[90.0, 0.0, 180.0, 45.0, 180.0, 0.0]);
}

#[test]
fn a_servo_ignores_glitches_and_absurd_pulses_and_then_holds_still() {
    let scratch = servo(
        "PULSE(1472); PULSE(2); PULSE(200); PULSE(5000);
        PORTB = 2;
        _delay_us(934);
        PORTB = 0;
        _delay_us(2);
        PULSE(1000);",
    );
    assert_frames(&scratch, &[90.0, 90.0, 90.0, 90.0, 135.0, 135.0, 135.0]);
}

#[test]
fn a_servo_takes_a_timers_pulses_and_stays_put_through_a_power_cycle() {
    // Fast PWM in steps of 0.5 µs: 1936 µs in every 20 ms.
    let scratch = servo(
        "_delay_ms(30);
        TCCR1A = 0x82;
        TCCR1B = 0x18;
        ICR1 = 39999;
        OCR1A = 3871;
        TCCR1B |= 2;",
    );
    let steps = [
        "expect-text: {part-id: s, text: 0°}",
        "wait-angle: {part-id: s, degrees: 135, tolerance: 0.01}",
        "power-cycle:",
        "delay: 10ms",
        "expect-angle: {part-id: s, degrees: 135}",
    ];
    scratch.play(&steps).clean();
    assert_eq!(scratch.view_after(millis(100), "s"), "135°");

    for step in ["expect-angle: {part-id: s, degrees: 133}", "wait-angle: {part-id: s, degrees: 140, tolerance: 4}"] {
        scratch.play(&["delay: 100ms", step]).fails(&["`s` is at 135.0°"]);
    }
}

#[test]
fn a_buzzer_prints_its_notes() {
    let scratch = Scratch::new();
    // Timer 1 toggles pin 9 at 16 MHz / (2 × (OCR1A + 1)).
    scratch.compile_main(
        "DDRB = 2;
        TCCR1A = _BV(COM1A0);
        OCR1A = 15999;
        TCCR1B = _BV(WGM12) | 1;
        _delay_ms(200);
        TCCR1B = 0;
        TCNT1 = 0;
        _delay_ms(100);
        OCR1A = 7999;
        TCCR1B = _BV(WGM12) | 1;
        _delay_ms(50.2);
        TCCR1B = 0;",
    );
    scratch.diagram(&["uno arduino-uno", "bz buzzer"], &["uno:9 bz:2", "uno:GND.1 bz:1"]);
    let mut simulation = scratch.start();
    run(&mut simulation, seconds(1)).clean();
    assert_eq!(simulation.snapshot(&["bz"]).unwrap(), "[bz]\nB4 500 Hz 200 ms\nrest 100 ms\nB5 1000 Hz 50 ms");
}
