//! Each flag reaches the library, and what the library says comes out with the right exit code.

use crate::support::{BOOTLOADERS, Scratch, UNO, fixture};

#[test]
fn bad_flags() {
    let scratch = Scratch::idle_project();
    scratch.breadbox("run --for 5").exits(2, &["not a duration"]);
    scratch.breadbox("run --board pico").exits(2, &["uno", "nano"]);
    scratch.breadbox("run --headless --print umo").exits(2, &["no part `umo`", "did you mean `uno`?"]);
    scratch.breadbox("run --fail-on watchdg").exits(2, &["watchdog"]);
    scratch.breadbox("demo chess").exits(2, &["tetris"]);
}

#[test]
fn bad_input_gives_exit_2_and_names_files_as_they_were_given() {
    let scratch = Scratch::idle_project();
    scratch.breadbox("run absent.hex").exits(2, &["cannot read absent.hex: no such file"]);
    scratch.breadbox("run app.hex --diagram absent.json").exits(2, &["cannot read absent.json"]);
    scratch.write("wokwi.toml", "[wokwi]\nfirmware = 'gone.hex'");
    scratch.breadbox("check").exits(2, &["cannot read gone.hex", "wokwi.toml:2:12"]);
    scratch.diagram(&["uno arduino-uno", "knob potentiometer value=2000"], &[]);
    scratch.breadbox("check diagram.json").exits(2, &["diagram.json:3", "`value` of `knob`"]);
}

#[test]
fn a_warning_about_the_diagram_leaves_exit_0() {
    let scratch = Scratch::idle_project();
    scratch.diagram(&["uno arduino-uno", "l LED"], &[]);
    for command in ["check", "check diagram.json", "run --headless --for 1ms"] {
        scratch.breadbox(command).exits(0, &["warning: ", "did you mean `wokwi-led`?"]);
    }
}

#[test]
fn a_hazard_is_a_warning_unless_fail_on_names_it() {
    let scratch = Scratch::new();
    scratch.compile(fixture("hazards/watchdog.c"), UNO.mcu, &["-DFAULTY=1", "-gdwarf-4"]);
    scratch.diagram(&["uno arduino-uno"], &[]);
    scratch.write("test.yaml", "steps: [delay: 100ms]");
    let warning = ["warning: at 0.016", "[watchdog]"];
    let error = ["error: at 0.016", "[watchdog]"];

    let warned = scratch.breadbox("run --headless --for 100ms").exits(0, &warning);
    assert_eq!(warned.stderr.matches("warning: at ").count(), 1, "{}", warned.stderr);
    assert_eq!(scratch.breadbox("run --headless --for 100ms --engine step"), warned);
    scratch.breadbox("run --headless --for 100ms --fail-on short").exits(0, &warning);
    scratch.breadbox("run --headless --for 100ms --fail-on watchdog").exits(1, &error);
    scratch.breadbox("run --headless --for 100ms --fail-on all").exits(1, &error);
    scratch.breadbox("test test.yaml").exits(0, &warning);
    scratch.breadbox("test test.yaml --fail-on all").exits(1, &error);
}

#[test]
fn board_diagram_and_bootloader_choose_what_the_firmware_runs_on() {
    let scratch = Scratch::new();
    scratch.compile_main("begin(); put('a');");
    scratch.diagram(&["own arduino-nano"], &[]);
    let bootloader = format!("{BOOTLOADERS}/atmega/ATmegaBOOT_168_atmega328.hex");
    let run = |flags: &str| {
        scratch.breadbox(&format!("run firmware.elf --headless --for 3s --bootloader {bootloader} {flags}"))
    };
    // The bootloader fits the Nano, and not the Uno that a lone file gets.
    assert_eq!(run("--board nano").clean(), "a");
    assert_eq!(run("--diagram diagram.json --print own").clean(), "a\n[own]\noff\n");
    run("").exits(2, &["below this board's boot section"]);
}

#[test]
fn seed_chooses_the_noise_of_a_run() {
    let scratch = Scratch::new();
    scratch.compile_main(
        "begin();
        ADMUX = _BV(REFS0);
        ADCSRA = 0xc7;
        while (ADCSRA & _BV(ADSC)) {}
        put_number(ADC);",
    );
    let reading = |seed: u32| scratch.breadbox(&format!("run firmware.elf --headless --for 9ms --seed {seed}")).clean();
    assert_eq!(reading(1), reading(1));
    assert_ne!(reading(1), reading(2));
}
