//! Seven-segment displays, the RGB LED, the bar graph and the MAX7219 matrix.

use crate::support::{MATRIX_WIRES, Scratch, TWO_DOTS, borrowed, millis};

/// The pins of a seven-segment display, in the order of their bits.
pub const SEGMENTS: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "DP"];

/// An Uno with `parts`, whose C `main` is `body`.
pub fn project(body: &str, parts: &[&str], wires: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch.compile_main(body);
    scratch.diagram(&[&["uno arduino-uno"], parts].concat(), wires);
    scratch
}

/// A part's text view at each of some times in ms, with its lines joined.
pub fn views(scratch: &Scratch, part: &str, times: impl IntoIterator<Item = u64>) -> Vec<String> {
    let mut simulation = scratch.start();
    let mut views = Vec::new();
    for time in times {
        simulation.run_for(millis(time) - simulation.elapsed()).unwrap();
        views.push(simulation.view(part).unwrap().to_string().replace('\n', ""));
    }
    views
}

/// A seven-segment display `d` with its segments on port D. `wires` are for its other pins.
fn seven_segment(body: &str, attributes: &str, wires: &[&str]) -> Scratch {
    let segment_wires: Vec<String> =
        SEGMENTS.iter().enumerate().map(|(pin, segment)| format!("uno:{pin} d:{segment}")).collect();
    project(body, &[&format!("d 7segment {attributes}")], &[&borrowed(&segment_wires), wires].concat())
}

#[test]
fn one_digit_lights_each_segment_by_its_own_pin_with_either_common() {
    let each_segment = |attributes: &str, common_wire: &str, port_value: &str| {
        let body = format!(
            "DDRD = 255;
            for (uint8_t bit = 1; bit; bit <<= 1) {{
                PORTD = {port_value};
                _delay_ms(60);
            }}"
        );
        let scratch = seven_segment(&body, attributes, &[common_wire]);
        views(&scratch, "d", (1..=8).map(|step| 60 * step - 1))
    };
    let expected = ["[A]", "[B]", "[C]", "_", "[E]", "[F]", "-", " ."];
    assert_eq!(each_segment("common=anode", "uno:5V d:COM.2", "~bit"), expected);
    assert_eq!(each_segment("common=cathode", "uno:GND d:COM", "bit"), expected);
}

/// Scans `123.4`. Each digit is switched on 100 µs before its segments are, which leaves a ghost of the one before.
const SLOPPY_SCAN: &str = "DDRD = 255;
    DDRB = 0x3f;
    const uint8_t digits[] = {0x06, 0x5b, 0xcf, 0x66};
    for (uint8_t turn = 0;; turn = (turn + 1) & 3) {
        PORTB = 0x20 | 1 << turn;
        _delay_us(100);
        PORTD = ~digits[turn];
        _delay_ms(4);
    }";
const DIGIT_WIRES: [&str; 4] = ["uno:8 d:DIG1", "uno:9 d:DIG2", "uno:10 d:DIG3", "uno:11 d:DIG4"];

#[test]
fn a_scan_reads_the_same_at_every_phase_and_its_ghosts_stay_dark() {
    for (digits, expected) in [(2, "12"), (3, "123."), (4, "123.4")] {
        let scratch = seven_segment(SLOPPY_SCAN, &format!("digits={digits}"), &DIGIT_WIRES[..digits]);
        assert_eq!(views(&scratch, "d", 50..90), [expected; 40]);
    }
}

#[test]
fn a_steady_colon_does_not_outshine_scanned_digits() {
    let with_colon = |colon_wires: &[&str]| {
        let scratch = seven_segment(SLOPPY_SCAN, "digits=4 colon=1", &[&DIGIT_WIRES, colon_wires].concat());
        views(&scratch, "d", 50..70)
    };
    assert_eq!(with_colon(&["uno:12 d:CLN", "uno:13 d:COM"]), ["12:3.4"; 20]);
    assert_eq!(with_colon(&["uno:12 d:CLN"]), ["12:3.4"; 20]);
    assert_eq!(with_colon(&["uno:13 d:CLN"]), ["123.4"; 20]);
    assert_eq!(with_colon(&["uno:12 d:CLN", "uno:GND d:COM"]), ["123.4"; 20]);
}

#[test]
fn a_display_of_five_digits_is_refused() {
    let scratch = Scratch::new();
    scratch.diagram(&["uno arduino-uno", "d 7segment digits=5"], &[]);
    scratch.check_diagram().is_refused(&["digits", "from 1 to 4"]);
}

#[test]
fn an_rgb_led_is_steady_under_pwm_and_dark_after_it() {
    // Phase-correct PWM at 490 Hz is high for OCR counts in 255.
    let body = "DDRB = 14;
        OCR1A = 0x20;
        OCR1B = 0x80;
        OCR2A = 0xfe;
        TCCR1A = 0xa1;
        TCCR2A = 0x81;
        TCCR1B = 3;
        TCCR2B = 4;
        _delay_ms(100);
        DDRB = 0;";
    let assert_colour = |part: &str, common_wire: &str, colour: &str| {
        let scratch = project(body, &[part], &["uno:9 l:R", "uno:10 l:G", "uno:11 l:B", common_wire]);
        let colours = views(&scratch, "l", (60..100).chain([160]));
        assert_eq!(colours[..40], [colour; 40]);
        assert_eq!(colours[40], "000000");
    };
    assert_colour("l rgb-led common=cathode", "uno:GND l:COM", "2080fe");
    assert_colour("l rgb-led common=anode", "uno:5V l:COM", "df7f01");
}

#[test]
fn an_rgb_led_averages_pulses_of_unequal_widths() {
    let body = "DDRB = 1;
        for (;;) {
            PORTB = 1;
            _delay_us(100);
            PORTB = 0;
            _delay_us(400);
            PORTB = 1;
            _delay_us(300);
            PORTB = 0;
            _delay_us(200);
        }";
    let scratch = project(body, &["l rgb-led common=cathode"], &["uno:8 l:G", "uno:GND l:COM"]);
    assert_eq!(views(&scratch, "l", [60, 75]), ["006600"; 2]);
}

#[test]
fn a_bar_graph_has_led_1_on_top_and_each_led_conducts_one_way() {
    let mut wires = Vec::new();
    for led in 1..=9 {
        wires.push(format!("uno:{} bar:A{led}", led - 1));
        wires.push(format!("uno:GND bar:C{led}"));
    }
    // The tenth LED is the wrong way round.
    wires.push("uno:9 bar:C10".to_owned());
    wires.push("uno:GND bar:A10".to_owned());
    let body = "DDRD = 255; DDRB = 3; PORTD = 0x0b; PORTB = 3;";
    let scratch = project(body, &["bar led-bar-graph color=GYR"], &borrowed(&wires));
    assert_eq!(views(&scratch, "bar", [10]), ["##.#....#."]);
}

#[test]
fn a_matrix_turns_with_its_part() {
    let assert_lit = |degrees: i32, lit: [(usize, usize); 2]| {
        let scratch = project(TWO_DOTS, &[&format!("m max7219-matrix rotate={degrees}")], &MATRIX_WIRES);
        let mut rows = vec![".".repeat(8); 8];
        for (x, y) in lit {
            rows[y].replace_range(x..=x, "#");
        }
        assert_eq!(scratch.view_after(millis(10), "m"), rows.join("\n"), "{degrees}°");
    };
    assert_lit(0, [(0, 0), (1, 0)]);
    assert_lit(90, [(7, 0), (7, 1)]);
    assert_lit(-185, [(6, 7), (7, 7)]);
    assert_lit(270, [(0, 6), (0, 7)]);
}
