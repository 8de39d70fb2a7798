//! Circuits worked through their host pins, with no microcontroller. The clock is 1 GHz, so times are nanoseconds.

use std::collections::BTreeMap;

use breadbox_peripherals::art::Art;
use breadbox_peripherals::{
    Blueprint, Circuit, Drive, Netlist, Part, Role, Settings, Terminal, Timebase, Value, View, WiringFault, catalogue,
};

#[derive(Clone, Debug, PartialEq)]
struct Host;

impl Part for Host {
    fn draw_body(&self, _: &mut Art) {}
}

struct Bench {
    circuit: Circuit,
    ids: Vec<String>,
    faults: Vec<WiringFault>,
    now: u64,
}

impl Bench {
    /// A part is `id type attribute=value…`, and a wire is `id:pin id:pin`. The host `h` has `0` to `7`, `5V` and `GND`.
    fn new(parts: &[&str], wires: &[&str]) -> Self {
        Self::seeded(parts, wires, 0)
    }

    fn seeded(parts: &[&str], wires: &[&str], seed: u64) -> Self {
        let mut host = Blueprint::default();
        for pin in 0..8 {
            host.pin(pin.to_string(), (0.0, 0.0), Role::Host(pin));
        }
        host.pin("5V", (0.0, 0.0), Role::Rail(5_000_000));
        host.pin("GND", (0.0, 0.0), Role::Rail(0));
        let mut netlist = Netlist::default();
        netlist.add(&host, Box::new(Host));
        let (mut ids, mut blueprints) = (vec!["h".to_owned()], vec![host]);
        for part in parts {
            let words: Vec<&str> = part.split(' ').collect();
            let kind = catalogue::find(words[1]).or(catalogue::find(&format!("wokwi-{}", words[1]))).unwrap();
            let pairs = words[2..].iter().map(|pair| pair.split_once('=').unwrap());
            let given: BTreeMap<_, _> = pairs.map(|(name, value)| (name.into(), Value::Text(value.into()))).collect();
            let (settings, refused) =
                Settings::new(kind.attributes, &given, words[0], Timebase { hz: 1_000_000_000 }, seed);
            assert_eq!(refused, []);
            let mut blueprint = Blueprint::default();
            let state = (kind.build)(&settings, &mut blueprint).unwrap();
            netlist.add(&blueprint, state);
            ids.push(words[0].into());
            blueprints.push(blueprint);
        }
        let terminal = |end: &str| {
            let (id, pin) = end.split_once(':').unwrap();
            let part = ids.iter().position(|own| own == id).unwrap();
            Terminal { part, index: blueprints[part].find_pin(pin).unwrap().terminal }
        };
        for (a, b) in wires.iter().map(|wire| wire.split_once(' ').unwrap()) {
            netlist.connect(terminal(a), terminal(b));
        }
        Self { faults: netlist.faults(), circuit: Circuit::new(netlist).unwrap(), ids, now: 0 }
    }

    fn part(&self, id: &str) -> usize {
        self.ids.iter().position(|own| own == id).unwrap()
    }

    fn drive(&mut self, pin: usize, drive: Drive) {
        self.circuit.drive_host(pin, drive);
        self.circuit.advance(self.now);
    }

    fn set(&mut self, pin: usize, high: bool) {
        self.drive(pin, Drive::output(high));
    }

    fn wait(&mut self, nanos: u64) {
        self.now += nanos;
        self.circuit.advance(self.now);
    }

    fn push(&mut self, id: &str, down: bool) {
        self.circuit.set_control(self.part(id), "pressed", u8::from(down).into(), self.now);
    }

    fn millivolts(&self, pin: usize) -> Option<u32> {
        self.circuit.host_signal(pin).microvolts.map(|microvolts| (microvolts + 500) / 1000)
    }

    fn high(&self, pin: usize) -> bool {
        self.circuit.host_levels() >> pin & 1 != 0
    }

    fn view(&self, id: &str) -> View {
        self.circuit.part(self.part(id)).view(self.now).unwrap()
    }

    fn text(&self, id: &str) -> String {
        self.view(id).to_string()
    }

    fn warnings(&mut self) -> Vec<String> {
        self.circuit.take_events().into_iter().map(|event| event.message).collect()
    }
}

mod nets {
    use super::*;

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
        let wires = [
            "h:5V up:1",
            "up:2 h:0",
            "h:0 r1:1",
            "r1:2 r2:1",
            "r1:2 a:1.l",
            "r2:2 b:1.r",
            "a:2.l h:GND",
            "b:2.r h:GND",
        ];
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
        assert_eq!([bench.millivolts(0), bench.millivolts(1)], [Some(3750); 2]);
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
        assert_eq!(bench.warnings().len(), 1);
    }

    #[test]
    fn breadboard_strips_and_rails_conduct_and_the_trench_does_not() {
        for size in ["breadboard", "breadboard-half", "breadboard-mini"] {
            let wires =
                ["h:5V bb:tp.1", "bb:tp.25 bb:5t.a", "bb:5t.e h:0", "bb:5b.f h:1", "bb:6t.a h:2", "bb:bp.1 h:3"];
            let bench = Bench::new(&[&format!("bb {size}")], &wires);
            assert_eq!([0, 1, 2, 3].map(|pin| bench.millivolts(pin)), [Some(5000), None, None, None]);
        }
    }

    #[test]
    fn symbols_are_rails() {
        let bench = Bench::new(&["v vcc voltage=3.3", "g gnd"], &["v:VCC h:0", "g:GND h:1"]);
        assert_eq!([bench.millivolts(0), bench.millivolts(1)], [Some(3300), Some(0)]);
    }

    #[test]
    fn sloppy_wiring_is_reported_once_for_each_kind_of_fault() {
        let parts = ["a led", "b led", "c led", "r resistor", "p neopixel", "v vcc"];
        let wires = [
            "h:0 a:A",
            "a:C h:GND",
            "h:1 b:A",
            "b:C h:2",
            "h:3 c:A",
            "c:C r:1",
            "r:2 h:GND",
            "p:VSS h:GND",
            "v:VCC h:GND",
        ];
        let expected =
            [WiringFault::NoResistor(vec![1, 2]), WiringFault::NoSupply(vec![5]), WiringFault::ShortedRail(vec![6])];
        assert_eq!(Bench::new(&parts, &wires).faults, expected);
    }
}

mod buttons {
    use super::*;

    /// The times at which the pin changes after a press.
    fn edges(attributes: &str, seed: u64) -> Vec<u64> {
        let mut bench = Bench::seeded(&[&format!("b pushbutton {attributes}")], &["h:0 b:1.l", "b:2.l h:GND"], seed);
        bench.drive(0, Drive::PULL_UP);
        bench.push("b", true);
        let mut edges = vec![0];
        while bench.circuit.next_alarm() != breadbox_peripherals::NEVER {
            let before = bench.high(0);
            bench.wait(bench.circuit.next_alarm() - bench.now);
            assert_ne!(bench.high(0), before);
            edges.push(bench.now);
        }
        assert!(!bench.high(0), "it comes to rest closed");
        edges
    }

    #[test]
    fn a_press_makes_10_to_100_contacts_within_a_millisecond() {
        for seed in 0..200 {
            let edges = edges("color=red", seed);
            assert!((10..=100).contains(&edges.len().div_ceil(2)));
            assert!((500_000..=1_000_000).contains(edges.last().unwrap()));
        }
    }

    #[test]
    fn the_seed_decides_the_bounce() {
        assert_eq!(edges("bounce=1", 7), edges("bounce=1", 7));
        assert_ne!(edges("bounce=1", 7), edges("bounce=1", 8));
    }

    #[test]
    fn bounce_can_be_turned_off_or_lengthened() {
        assert_eq!(edges("bounce=0", 1), [0]);
        assert!(*edges("bounceTime=20", 1).last().unwrap() >= 10_000_000);
    }
}

mod leds {
    use super::*;

    #[test]
    fn an_led_needs_a_source_and_a_sink() {
        let mut bench = Bench::new(&["led led", "r resistor value=220"], &["h:0 r:1", "r:2 led:A", "led:C h:1"]);
        let (high, low, open) = (Drive::output(true), Drive::output(false), Drive::FLOATING);
        for (anode, cathode, shown) in
            [(high, low, "on"), (low, high, "off"), (high, high, "off"), (high, open, "off"), (open, low, "off")]
        {
            bench.drive(0, anode);
            bench.drive(1, cathode);
            bench.wait(60_000_000);
            assert_eq!(bench.text("led"), shown);
        }
    }

    #[test]
    fn a_scanned_matrix_shows_one_picture_at_every_phase_and_no_ghosts() {
        let picture = [[true, false, true], [false, true, true]];
        for (common, row_on) in [("anode", true), ("cathode", false)] {
            let part = format!("m breadbox-led-matrix rows=2 cols=3 common={common}");
            let mut bench = Bench::new(&[&part], &["h:0 m:R1", "h:1 m:R2", "h:2 m:C1", "h:3 m:C2", "h:4 m:C3"]);
            for scan in 0..60 {
                let row = scan % 2;
                // The row goes on too early, so for a moment it shows the columns of the last one.
                bench.set(1 - row, !row_on);
                bench.set(row, row_on);
                bench.wait(200_000);
                (0..3).for_each(|column| bench.set(2 + column, picture[row][column] != row_on));
                for _ in 0..7 {
                    bench.wait(1_000_000);
                    assert!(scan < 2 || bench.text("m") == "#.#\n.##", "{}", bench.text("m"));
                }
            }
        }
    }

    #[test]
    fn brightness_is_the_share_of_on_time() {
        let mut bench = Bench::new(&["led led"], &["h:0 led:A", "led:C h:GND"]);
        for _ in 0..100 {
            bench.set(0, true);
            bench.wait(300_000);
            bench.set(0, false);
            bench.wait(700_000);
        }
        assert!(
            matches!(bench.view("led"), View::Lamp(lamp) if lamp.on && lamp.brightness == 0.3 && lamp.flashes == 100)
        );
    }
}

mod max7219 {
    use super::*;

    const DIN: usize = 0;
    const CS: usize = 1;
    const CLK: usize = 2;
    const WIRES: [&str; 3] = ["h:0 m:DIN", "h:1 m:CS", "h:2 m:CLK"];

    fn shift(bench: &mut Bench, words: &[u16]) {
        for bit in words.iter().flat_map(|word| (0..16).rev().map(move |bit| word >> bit & 1 != 0)) {
            bench.set(CLK, false);
            bench.set(DIN, bit);
            bench.set(CLK, true);
        }
    }

    /// Raises CS while CLK is still high, as real drivers do.
    fn frame(bench: &mut Bench, words: &[u16]) {
        bench.set(CS, false);
        shift(bench, words);
        bench.set(CS, true);
    }

    fn awake(parts: &[&str], more_wires: &[&str], chips: usize) -> Bench {
        let mut bench = Bench::new(parts, &[&WIRES, more_wires].concat());
        frame(&mut bench, &vec![0x0c01; chips]);
        frame(&mut bench, &vec![0x0b07; chips]);
        bench
    }

    fn row(bench: &Bench, id: &str, row: usize) -> String {
        bench.text(id).lines().nth(row).unwrap().to_owned()
    }

    #[test]
    fn the_first_word_ends_on_the_left_and_the_layout_decides_the_columns() {
        for (layout, top) in [("parola", "##.........#...."), ("fc16", "......##....#...")] {
            let mut bench = awake(&[&format!("m max7219-matrix chain=2 layout={layout}")], &[], 2);
            frame(&mut bench, &[0x0103, 0x0108]);
            frame(&mut bench, &[0x0000, 0x08ff]);
            assert_eq!([row(&bench, "m", 0), row(&bench, "m", 7)], [top, "........########"]);
        }
    }

    #[test]
    fn bits_shift_while_cs_is_high_and_a_short_frame_pushes_old_words_on() {
        let mut bench = awake(&["m max7219-matrix chain=2"], &[], 2);
        shift(&mut bench, &[0x01ff]);
        assert_eq!(row(&bench, "m", 0), "................");
        frame(&mut bench, &[0x0101]);
        assert_eq!(row(&bench, "m", 0), "#########.......");
    }

    #[test]
    fn modules_chain_through_dout_as_within_one_part() {
        let wires = ["m:DOUT n:DIN", "m:CS.2 n:CS", "m:CLK.2 n:CLK"];
        let mut bench = awake(&["m max7219-matrix", "n max7219-matrix chain=2"], &wires, 3);
        frame(&mut bench, &[0x0101, 0x0103, 0x0107]);
        assert_eq!([row(&bench, "n", 0), row(&bench, "m", 0)], ["#.......##......", "###....."]);
    }

    #[test]
    fn a_bit_leaves_dout_on_the_fall_after_its_sixteenth_rise() {
        let mut bench = Bench::new(&["m max7219-matrix"], &[&WIRES[..], &["m:DOUT h:3"]].concat());
        shift(&mut bench, &[0x8000]);
        assert!(!bench.high(3));
        bench.set(CLK, false);
        assert!(bench.high(3));
    }
}

mod ws2812 {
    use super::*;

    /// Sends words of green, red and blue with these high times for a 0 and a 1, and this low time.
    fn send(bench: &mut Bench, words: &[u32], (zero, one, low): (u64, u64, u64)) {
        for bit in words.iter().flat_map(|word| (0..24).rev().map(move |bit| word >> bit & 1 != 0)) {
            bench.set(0, true);
            bench.wait(if bit { one } else { zero });
            bench.set(0, false);
            bench.wait(low);
        }
    }

    fn show(bench: &mut Bench, words: &[u32]) {
        send(bench, words, (400, 800, 600));
        bench.wait(50_000);
    }

    #[test]
    fn the_timings_of_real_drivers_decode_with_no_warning() {
        for timing in [(250, 812, 1000), (500, 1250, 2000), (375, 875, 1400), (250, 14_600, 14_700)] {
            let mut bench = Bench::new(&["p neopixel"], &["h:0 p:DIN"]);
            send(&mut bench, &[0x12_a5_f0], timing);
            bench.wait(50_000);
            assert_eq!((bench.text("p"), bench.warnings()), ("a512f0".into(), vec![]));
        }
    }

    #[test]
    fn a_one_starts_at_560_ns_and_a_doubtful_pulse_is_reported_once() {
        let mut bench = Bench::new(&["p neopixel"], &["h:0 p:DIN"]);
        send(&mut bench, &[0x00_ff_0f], (559, 560, 600));
        bench.wait(50_000);
        assert_eq!(bench.text("p"), "ff000f");
        assert!(matches!(&bench.warnings()[..], [only] if only.contains("559 ns")));
    }

    #[test]
    fn colours_show_after_50_us_and_a_short_frame_leaves_the_rest() {
        let mut bench = Bench::new(&["s led-strip pixels=2"], &["h:0 s:DIN"]);
        send(&mut bench, &[1, 2], (400, 800, 600));
        bench.wait(50_000 - 601);
        assert_eq!(bench.text("s"), "000000 000000");
        bench.wait(1);
        assert_eq!(bench.text("s"), "000001 000002");
        show(&mut bench, &[3]);
        assert_eq!(bench.text("s"), "000003 000002");
    }

    #[test]
    fn every_product_chains_alike_whether_or_not_the_line_is_watched() {
        let parts = [
            "a neopixel",
            "b led-strip pixels=2",
            "c led-ring pixels=2",
            "d led-matrix rows=2 cols=2 layout=serpentine",
            "e neopixel-matrix rows=2 cols=1",
            "f neopixel-canvas rows=1 cols=2",
        ];
        let chain = ["h:0 a:DIN", "a:DOUT b:DIN", "b:DOUT c:DIN", "c:DOUT d:DIN", "d:DOUT e:DIN", "e:DOUT f:DIN"];
        for taps in [
            &[][..],
            &["a:DOUT h:1", "b:DOUT h:2", "c:DOUT h:3", "d:DOUT h:4", "e:DOUT h:5"],
            &["c:DOUT h:1"],
            &["f:DOUT h:1"],
        ] {
            let mut bench = Bench::new(&parts, &[&chain, taps].concat());
            show(&mut bench, &(1..=14).collect::<Vec<_>>());
            let texts = ["a", "b", "c", "d", "e", "f"].map(|id| bench.text(id).replace("0000", ""));
            assert_eq!(texts, ["01", "02 03", "04 05", "06 07\n09 08", "0a\n0b", "0c 0d"]);
        }
    }

    #[test]
    fn a_pin_at_the_end_of_a_chain_sees_the_forwarded_bits() {
        let mut bench = Bench::new(&["a neopixel", "b neopixel"], &["h:0 a:DIN", "a:DOUT b:DIN", "b:DOUT h:1"]);
        bench.circuit.take_host_touched();
        send(&mut bench, &[1, 2], (400, 800, 600));
        assert_eq!(bench.circuit.take_host_touched() & 2, 0);
        bench.set(0, true);
        assert!(bench.high(1));
    }
}

mod differences {
    use super::*;

    fn differences(ours: &Bench, theirs: &Bench) -> Vec<String> {
        ours.circuit.differences(&theirs.circuit, |part| ours.ids[part].clone())
    }

    fn button(attributes: &str, seed: u64) -> Bench {
        Bench::seeded(&[&format!("b pushbutton {attributes}")], &["h:0 b:1.l", "b:2.l h:GND"], seed)
    }

    #[test]
    fn circuits_that_did_the_same_are_the_same_whatever_was_taken_from_them() {
        let run = || {
            let mut bench = button("bounce=1", 3);
            bench.set(0, true);
            bench.push("b", true);
            bench.wait(300_000);
            bench
        };
        let mut ours = run();
        assert_eq!(ours.warnings().len(), 1);
        ours.circuit.take_sound();
        assert_eq!(differences(&ours, &run()), [""; 0]);
    }

    #[test]
    fn a_part_is_named_with_its_differing_fields_and_its_switch() {
        let mut pressed = Bench::new(&["k membrane-keypad"], &[]);
        let released = Bench::new(&["k membrane-keypad"], &[]);
        pressed.circuit.set_control(pressed.part("k"), "r1c3", 1.0, 0);
        let expected = ["part k: keys[2].down: true vs false", "switch 2 of k: closed vs open"];
        assert_eq!(differences(&pressed, &released), expected);
    }

    #[test]
    fn a_net_is_named_with_its_drive() {
        let mut driven = Bench::new(&[], &[]);
        driven.set(2, true);
        let expected = [
            "the net at terminal 2 of h: \
                Signal { microvolts: Some(5000000), high: true } vs Signal { microvolts: None, high: false }",
            "the drive of terminal 2 of h: \
                Drive { microvolts: 5000000, ohms: 25 } vs Drive { microvolts: 0, ohms: 4294967295 }",
            "the host's high pins: 0x4 vs 0x0",
            "the host's touched pins: 0x4 vs 0x0",
        ];
        assert_eq!(differences(&driven, &Bench::new(&[], &[])), expected);
    }

    #[test]
    fn an_alarm_is_named_by_its_part() {
        let mut turned = Bench::new(&["e ky-040"], &[]);
        turned.circuit.set_control(turned.part("e"), "turn", 1.0, 0);
        let lines = differences(&turned, &Bench::new(&["e ky-040"], &[]));
        assert!(lines.contains(&"the alarm of e: cycle 5000000 vs not set".to_owned()), "{lines:?}");
    }

    #[test]
    fn random_generators_differ_although_they_print_alike() {
        let expected = ["part b: differs in state that does not print, such as a random generator"];
        assert_eq!(differences(&button("bounce=1", 1), &button("bounce=1", 2)), expected);
    }

    #[test]
    fn other_wiring_is_one_difference() {
        assert_eq!(differences(&button("bounce=1", 0), &Bench::new(&[], &[])), ["the circuits are wired differently"]);
    }

    #[test]
    fn a_long_list_is_cut_short() {
        let captions = |text: &str| Bench::new(&[format!("t text text={text}").as_str(); 25], &[]);
        let lines = differences(&captions("a"), &captions("b"));
        assert_eq!(lines[0], r#"part t: text: "a" vs "b""#);
        assert_eq!(lines[20..], ["and 5 more in the circuit"]);
    }
}
