//! `breadbox monkey`.

use crate::support::Scratch;

/// An Uno with three buttons. Pressing c, then a, then b, with nothing between, runs the C statements `fault`.
fn trap(fault: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.compile_main(&format!(
        "MCUSR = 0;
        WDTCSR = 0x18;
        WDTCSR = 0;
        begin();
        PORTD = 0x1c;
        for (uint16_t history = 0;;) {{
            while ((PIND & 0x1c) == 0x1c) {{}}
            _delay_ms(3);
            history = (history << 3 | (~PIND >> 2 & 7)) & 0777;
            if (history == 0412) {{ {fault}; }}
            while ((PIND & 0x1c) != 0x1c) {{}}
            _delay_ms(3);
        }}"
    ));
    let wires = ["uno:2 a:1.l", "uno:3 b:1.l", "uno:4 c:1.l", "a:2.l uno:GND", "b:2.l uno:GND", "c:2.l uno:GND"];
    scratch.diagram(&["uno arduino-uno", "a pushbutton", "b pushbutton", "c pushbutton"], &wires);
    scratch
}

#[test]
fn it_finds_each_kind_of_failure_and_shrinks_it_to_the_three_presses() {
    for (fault, cause) in [
        (r#"__asm__(".word 0x0001")"#, "invalid opcode 0x0001"),
        (r#"__asm__("jmp 0")"#, "the firmware restarted"),
        ("WDTCSR = _BV(WDE); for (;;) {}", "the firmware restarted"),
        (r#"put_text(PSTR("say \"ouch\"\n"))"#, "the firmware printed"),
    ] {
        let scratch = trap(fault);
        let found = scratch.breadbox("monkey --fail-text \"ouch\" --save found/it.yaml");
        found.exits(1, &[cause, "3 presses", "breadbox test found/it.yaml"]);
        let scenario = scratch.read("found/it.yaml");
        let pressed: Vec<&str> = scenario.split("part-id: ").skip(1).map(|rest| &rest[..1]).collect();
        assert_eq!(pressed, ["c", "a", "b"], "{scenario}");
        scratch.breadbox("test found").exits(1, &[cause]);
    }
}

#[test]
fn one_seed_gives_one_finding_and_an_earlier_one_is_kept() {
    let scratch = trap(r#"__asm__("jmp 0")"#);
    for _ in 0..2 {
        scratch.breadbox("monkey --seed 9 --runs 1 --for 2min").exits(1, &["Seed 9"]);
    }
    assert_eq!(scratch.read("monkey-9.yaml"), scratch.read("monkey-9-2.yaml"));
}

#[test]
fn sound_firmware_passes_and_a_board_with_no_button_is_bad_use() {
    let scratch = trap("put('k')");
    assert_eq!(scratch.breadbox("monkey --runs 2 --for 10s").clean(), "no failure in 2 runs of 10s\n");
    scratch.breadbox("monkey firmware.elf").exits(2, &["no button"]);
}
