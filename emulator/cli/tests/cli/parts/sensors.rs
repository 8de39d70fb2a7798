//! The sensors, worked by firmware.

use std::time::Duration;

use breadbox::Project;
use breadbox::render::Picture;

use crate::support::{Scratch, compare_engines, fixture};

/// An Uno `b`, and parts whose supply pins are wired. Its firmware is still to be built.
fn bench(parts: &[&str], wires: &[&str]) -> Scratch {
    let supply = |part: &&str| {
        let (id, pin) = (part.split(' ').next().unwrap(), if part.contains("ds1307") { "5V" } else { "VCC" });
        [format!("b:5V {id}:{pin}"), format!("b:GND {id}:GND")]
    };
    let supplies: Vec<String> = parts.iter().flat_map(supply).collect();
    let wires: Vec<&str> = supplies.iter().map(String::as_str).chain(wires.iter().copied()).collect();
    let scratch = Scratch::new();
    scratch.diagram(&[&["b arduino-uno"], parts].concat(), &wires);
    scratch
}

fn compile(scratch: &Scratch, name: &str, flags: &[&str]) {
    scratch.compile_with(&fixture(&format!("parts/sensors/{name}.c")), "atmega328p", flags);
}

#[track_caller]
fn passes(scratch: &Scratch, time: &str, checks: usize) {
    let output = scratch.breadbox(&format!("run --headless --for {time}")).clean();
    assert!(output.ends_with(&format!("\n{checks} passed, 0 failed\n")), "{output}");
    compare_engines(&Project::open(scratch.path("")).unwrap(), Duration::from_millis(200));
}

#[track_caller]
fn play(scratch: &Scratch, steps: &[String]) {
    let steps: String = steps.iter().flat_map(|step| step.lines()).map(|line| format!("  - {line}\n")).collect();
    let ran = scratch.write("steps.yaml", format!("timeout: 1s\nsteps:\n{steps}")).breadbox("test steps.yaml");
    assert!(ran.code == 0 && !ran.err.contains("warning"), "{}\n{}", ran.out, ran.err);
}

fn set(control: &str, value: f64) -> String {
    format!("set-control: {{part-id: s, control: {control}, value: {value}}}")
}

fn prints(line: &str) -> String {
    format!("wait-serial: {{pattern: '^{line}$'}}")
}

/// Pin 2 must be at `level` after this time.
fn after(time: &str, level: u8) -> String {
    format!("delay: {time}\nexpect-pin: {{part-id: b, pin: '2', value: {level}}}")
}

/// Prints the reading of A0 and the level of pin 2 every 10 ms.
const LIGHT_METER: &str = "begin(); ADMUX = _BV(REFS0);
    for (;;) {
        _delay_ms(10);
        ADCSRA = _BV(ADEN) | _BV(ADSC) | 7;
        while (ADCSRA & _BV(ADSC)) {}
        put_number(ADC), put(' '), put_number(PIND >> 2 & 1), put('\\n');
    }";
const LIGHT_WIRES: [&str; 2] = ["b:A0 s:AO", "b:2 s:DO"];

#[test]
fn the_photoresistor_divides_the_supply_and_says_when_it_is_dark() {
    let scratch = bench(&["s photoresistor-sensor"], &LIGHT_WIRES);
    scratch.main(LIGHT_METER);
    // 1024 R / (R + 10 kΩ), rounded down, where R is 50 kΩ × (10 / lux) ^ 0.7.
    let table = [(0.1, "1015 1"), (10.0, "853 1"), (99.0, "513 1"), (100.0, "511 0"), (1000.0, "169 0"), (1e5, "8 0")];
    let mut steps = vec![prints("250 0")];
    steps.extend(table.iter().flat_map(|&(lux, line)| [set("lux", lux), prints(line)]));
    steps.extend(["power-cycle".into(), prints("8 0")]);
    play(&scratch, &steps);
}

#[test]
fn the_photoresistor_follows_its_attributes_its_supply_and_its_load() {
    let scratch = Scratch::new();
    scratch.main(LIGHT_METER);
    // 20 kΩ in this light, so two thirds of the supply behind 6.67 kΩ.
    let parts = ["b arduino-uno", "s photoresistor-sensor lux=40 rl10=80 gamma=1 threshold=3", "r resistor value=20k"];
    let reading = |wires: &[&str]| {
        let ran = scratch.diagram(&parts, &[&LIGHT_WIRES, wires].concat()).breadbox("run --headless --for 15ms");
        ran.says(0, &[]).out
    };
    assert_eq!(reading(&[]), "682 1\n");
    assert_eq!(reading(&["b:3.3V s:VCC"]), "450 0\n");
    assert!(["511 1\n", "512 1\n"].contains(&reading(&["b:A0 r:1", "b:GND r:2"]).as_str()));
}

#[test]
fn the_range_finder_echoes_58_microseconds_a_centimetre() {
    let wires = ["b:4 far:TRIG", "b:2 far:ECHO", "b:5 near:TRIG", "b:5 near:ECHO"];
    let scratch = bench(&["far hc-sr04", "near hc-sr04 distance=2"], &wires);
    compile(&scratch, "hc_sr04", &[]);
    passes(&scratch, "300ms", 8);
}

#[test]
fn the_range_finder_follows_its_control_and_warns_once_of_short_triggers() {
    let scratch = bench(&["s hc-sr04 distance=100"], &["b:4 s:TRIG", "b:2 s:ECHO"]);
    let pinging = |cycles: u8| {
        let pulse = format!("PORTD |= _BV(4); __builtin_avr_delay_cycles({cycles} - 2); PORTD &= ~_BV(4);");
        scratch.main(&format!("DDRD = _BV(4); for (;;) {{ {pulse} _delay_ms(60); }}"))
    };
    let near = [set("distance", 10.5), after("54700us", 1), after("100us", 0)];
    play(pinging(160), &[&[after("6200us", 1), after("100us", 0)], &near[..]].concat());
    let ran = pinging(159).breadbox("run --headless --for 1s").says(0, &["9.94 µs on TRIG", "10 µs"]);
    assert_eq!(ran.err.matches("on TRIG").count(), 1);
    // Drivers that write the port around `delayMicroseconds(10)` fall just short, and must still get their echo.
    scratch.write("short.yaml", "steps:\n  - wait-pin: {part-id: b, pin: '2', value: 1}\n    timeout: 5ms");
    scratch.breadbox("test short.yaml").says(0, &[]);
}

/// The manual's example: 65.8% and 26.9 °C.
const MILD: &str = "00000010 10010010 00000001 00001101 10100010";

fn thermometer(flags: &[&str]) -> Scratch {
    let scratch = bench(&["s dht22 humidity=65.8 temperature=26.9"], &["b:2 s:SDA"]);
    compile(&scratch, "dht22", flags);
    scratch
}

#[test]
fn the_dht22_sends_its_values_at_the_timing_of_its_manual() {
    let scratch = thermometer(&["-DSTART_MICROS=800"]);
    let frost = [set("temperature", -10.1), prints("00000010 10010010 10000000 01100101 01111001")];
    let limits = [set("temperature", 80.0), set("humidity", 100.0), "power-cycle".into()];
    play(
        &scratch,
        &[&[prints(MILD)], &frost[..], &limits, &[prints("00000011 11101000 00000011 00100000 00001110")]].concat(),
    );
    compare_engines(&Project::open(scratch.path("")).unwrap(), Duration::from_millis(120));
}

#[test]
fn the_dht22_does_not_answer_a_short_start_pulse() {
    let ran = thermometer(&["-DSTART_MICROS=790"]).breadbox("run --headless --for 250ms");
    assert_eq!(ran.says(0, &["start pulse of 79", "at least 800 µs"]).out, "no answer\nno answer\n");
}

#[test]
fn a_driver_may_hold_the_line_high_into_the_dht22s_answer() {
    let scratch = thermometer(&["-DSTART_MICROS=18000", "-DDRIVE_HIGH"]);
    assert_eq!(scratch.breadbox("run --headless --for 150ms").clean(), format!("{MILD}\n"));
}

fn motion_sensor(attributes: &str) -> Scratch {
    let scratch = bench(&[format!("s pir-motion-sensor {attributes}").trim()], &["b:2 s:OUT"]);
    scratch.main("PORTD = _BV(2);");
    scratch
}

fn wave() -> String {
    format!("{}\n{}", set("motion", 1.0), set("motion", 0.0))
}

#[test]
fn motion_holds_the_output_high_and_then_goes_unseen_for_a_while() {
    let once = [after("1s", 0), wave(), after("4999ms", 1), after("2ms", 0)];
    let blind = [after("1197ms", 0), wave(), after("3ms", 0), wave(), after("1ms", 1)];
    let again = [after("4s", 1), set("motion", 1.0), after("20s", 1), set("motion", 0.0), after("4999ms", 1)];
    let off = [after("2ms", 0), after("2s", 0), wave(), after("1s", 1), "power-cycle".into(), after("1ms", 0)];
    play(&motion_sensor(""), &[&once[..], &blind, &again, &off].concat());
}

#[test]
fn without_retriggering_steady_motion_gives_a_train_of_pulses() {
    let once = [wave(), after("1s", 1), wave(), after("999ms", 1), after("2ms", 0), set("motion", 1.0)];
    let train = [after("498ms", 0), after("2ms", 1), after("1998ms", 1), after("2ms", 0), after("500ms", 1)];
    play(&motion_sensor("retrigger=0 delayTime=2 inhibitTime=0.5"), &[&once[..], &train].concat());
}

const CLOCK: &str = "s ds1307 initTime=2019-11-19T11:41:56Z";
const CLOCK_WIRES: [&str; 3] = ["b:A4 s:SDA", "b:A5 s:SCL", "b:2 s:SQW"];

#[test]
fn the_ds1307_works_through_the_twi() {
    let scratch = bench(&[CLOCK], &CLOCK_WIRES);
    compile(&scratch, "ds1307", &[]);
    passes(&scratch, "13s", 34);
}

#[test]
fn the_ds1307_works_bit_banged_beside_another_target() {
    let scratch = bench(&[CLOCK], &[&CLOCK_WIRES[..], &["b:4 s:SDA", "b:5 s:SCL"]].concat());
    compile(&scratch, "ds1307", &["-DBIT_BANG"]);
    passes(&scratch, "13s", 36);
}

#[test]
fn the_ds1307_keeps_its_time_its_ram_and_its_wave_through_a_power_cycle() {
    let scratch = bench(&["s ds1307"], &CLOCK_WIRES);
    compile(&scratch, "battery", &[]);
    let before = [prints("260101 120000 1"), after("61600ms", 1), "power-cycle".into()];
    play(&scratch, &[&before[..], &[prints("260101 120101 2"), after("300ms", 1), after("100ms", 0)]].concat());
}

#[test]
fn the_mouse_takes_each_slider_to_both_ends_at_the_edge_of_a_picture() {
    let scratch = Scratch::new();
    scratch.main("");
    for (part, control, ends) in [
        ("s photoresistor-sensor", "lux", [0.1, 1e5]),
        ("s hc-sr04", "distance", [2.0, 400.0]),
        ("s dht22", "temperature", [-40.0, 80.0]),
        ("s dht22", "humidity", [0.0, 100.0]),
    ] {
        let mut simulation =
            Project::open(scratch.diagram(&["b arduino-uno", part], &[]).path("")).unwrap().start(0).unwrap();
        let (width, height) = Picture::size_within(&simulation, 200, 200);
        let picture = Picture::new(&simulation, width, height).unwrap();
        let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x as f32, y as f32)));
        let reached = ends.map(|end| {
            pixels.clone().any(|(x, y)| {
                picture.drag_at(x, y).inspect(|drag| picture.drag(drag, x, y, &mut simulation).unwrap());
                simulation.control("s", control) == Some(end)
            })
        });
        assert_eq!(reached, [true; 2], "{control}");
    }
}

#[test]
fn bad_attributes_are_refused_with_their_cause() {
    let refuses = |part, words: &[&str]| bench(&[part], &[]).breadbox("check diagram.json").says(2, words);
    refuses("s ds1307 initTime=2023-02-29", &["initTime", "2023-02-29", "from 1 to 28"]);
    refuses("s ds1307 initTime=yesterday", &["initTime", "`now`, `0` or a date"]);
    refuses("s dht22 humidity=101", &["humidity", "from 0 to 100"]);
    refuses("s pir-motion-sensor delayTime=-1", &["delayTime", "from 0 to"]);
}
