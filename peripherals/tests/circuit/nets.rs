//! Voltages on nets: dividers, switches, rails, breadboards and wiring faults.

use breadbox_peripherals::{Drive, WiringFault};

use crate::bench::Bench;

#[test]
fn a_divider_gives_its_ratio_and_a_pull_up_loads_it() {
    let parts = ["a resistor value=10k", "b resistor value=4k7"];
    let mut bench = Bench::new(&parts, &["h:5V a:1", "a:2 h:0", "h:0 b:1", "b:2 h:GND"]);
    assert_eq!(bench.millivolts(0), Some(1599), "5 V × 4.7 / 14.7");
    bench.drive(0, Drive::PULL_UP);
    assert_eq!(bench.millivolts(0), Some(1883), "35 kΩ beside 10 kΩ is 7.78 kΩ");
}

#[test]
fn a_button_ladder_gives_each_button_its_voltage() {
    let parts = ["up resistor", "r1 resistor", "r2 resistor", "a pushbutton bounce=0", "b pushbutton bounce=0"];
    let wires =
        ["h:5V up:1", "up:2 h:0", "h:0 r1:1", "r1:2 r2:1", "r1:2 a:1.l", "r2:2 b:1.r", "a:2.l h:GND", "b:2.r h:GND"];
    let mut bench = Bench::new(&parts, &wires);
    assert_eq!(bench.millivolts(0), Some(5000));
    bench.push("b", true);
    assert_eq!(bench.millivolts(0), Some(3333));
    bench.push("a", true);
    assert_eq!(bench.millivolts(0), Some(2500));
}

#[test]
fn a_balanced_bridge_is_solved() {
    let parts =
        ["a resistor", "b resistor value=3k", "c resistor value=2k", "d resistor value=6k", "e resistor value=50"];
    let wires = [
        "h:5V a:1",
        "h:5V c:1",
        "a:2 h:0",
        "b:1 h:0",
        "c:2 h:1",
        "d:1 h:1",
        "b:2 h:GND",
        "d:2 h:GND",
        "e:1 h:0",
        "e:2 h:1",
    ];
    let bench = Bench::new(&parts, &wires);
    assert_eq!(bench.millivolts(0), Some(3750));
    assert_eq!(bench.millivolts(1), Some(3750));
}

#[test]
fn a_key_between_two_pins_scans_from_either_side() {
    let mut bench = Bench::new(&["key pushbutton bounce=0"], &["h:0 key:1.l", "h:1 key:2.r"]);
    assert_eq!(bench.millivolts(0), None);
    for (driven, sensed) in [(0, 1), (1, 0)] {
        bench.drive(sensed, Drive::PULL_UP);
        bench.set(driven, false);
        assert!(bench.high(sensed));
        bench.push("key", true);
        assert!(!bench.high(sensed));
        bench.push("key", false);
    }
}

#[test]
fn a_rail_wins_over_an_output_with_one_warning() {
    let mut bench = Bench::new(&["b pushbutton"], &["h:0 b:1.l", "b:2.l h:5V"]);
    bench.set(0, false);
    for down in [true, false, true] {
        bench.push("b", down);
        bench.wait(2_000_000);
        assert_eq!(bench.high(0), down);
    }
    assert_eq!(bench.take_warnings().len(), 1);
}

#[test]
fn breadboard_strips_and_rails_conduct_and_the_groove_does_not() {
    for size in ["breadboard", "breadboard-half", "breadboard-mini"] {
        let wires = ["h:5V bb:tp.1", "bb:tp.25 bb:5t.a", "bb:5t.e h:0", "bb:5b.f h:1", "bb:6t.a h:2", "bb:bp.1 h:3"];
        let bench = Bench::new(&[&format!("bb {size}")], &wires);
        assert_eq!(bench.millivolts(0), Some(5000), "through a rail and a strip");
        assert_eq!(bench.millivolts(1), None, "across the groove");
        assert_eq!(bench.millivolts(2), None, "in the next column");
        assert_eq!(bench.millivolts(3), None, "on another rail");
    }
}

#[test]
fn symbols_are_rails() {
    let bench = Bench::new(&["v vcc voltage=3.3", "g gnd"], &["v:VCC h:0", "g:GND h:1"]);
    assert_eq!(bench.millivolts(0), Some(3300));
    assert_eq!(bench.millivolts(1), Some(0));
}

#[test]
fn sloppy_wiring_is_reported_once_for_each_kind_of_fault() {
    let parts = ["a led", "b led", "c led", "r resistor", "p neopixel", "v vcc"];
    let wires =
        ["h:0 a:A", "a:C h:GND", "h:1 b:A", "b:C h:2", "h:3 c:A", "c:C r:1", "r:2 h:GND", "p:VSS h:GND", "v:VCC h:GND"];
    let expected =
        [WiringFault::NoResistor(vec![1, 2]), WiringFault::NoSupply(vec![5]), WiringFault::ShortedRail(vec![6])];
    assert_eq!(Bench::new(&parts, &wires).faults, expected);
}
