//! The MAX7219's serial interface and cascade.

use crate::bench::Bench;

const DIN: usize = 0;
const CS: usize = 1;
const CLK: usize = 2;
const WIRES: [&str; 3] = ["h:0 m:DIN", "h:1 m:CS", "h:2 m:CLK"];

/// The word that takes a chip out of shutdown.
const NORMAL_OPERATION: u16 = 0x0c01;
/// The word that makes a chip scan all eight digits.
const SCAN_ALL_DIGITS: u16 = 0x0b07;

/// Clocks words in, the most significant bit first.
fn shift(bench: &mut Bench, words: &[u16]) {
    for word in words {
        for bit in (0..16).rev() {
            bench.set(CLK, false);
            bench.set(DIN, word >> bit & 1 != 0);
            bench.set(CLK, true);
        }
    }
}

/// Clocks words in and latches them. It raises CS while CLK is still high, as real drivers do.
fn frame(bench: &mut Bench, words: &[u16]) {
    bench.set(CS, false);
    shift(bench, words);
    bench.set(CS, true);
}

/// A bench whose cascade of `chips` chips has been set up to show all its rows.
fn running_bench(parts: &[&str], more_wires: &[&str], chips: usize) -> Bench {
    let mut bench = Bench::new(parts, &[&WIRES, more_wires].concat());
    frame(&mut bench, &vec![NORMAL_OPERATION; chips]);
    frame(&mut bench, &vec![SCAN_ALL_DIGITS; chips]);
    bench
}

/// One line of a part's text view.
fn row(bench: &Bench, id: &str, row: usize) -> String {
    bench.text(id).lines().nth(row).unwrap().to_owned()
}

#[test]
fn the_first_word_ends_on_the_left_and_the_layout_decides_the_columns() {
    for (layout, top) in [("parola", "##.........#...."), ("fc16", "......##....#...")] {
        let mut bench = running_bench(&[&format!("m max7219-matrix chain=2 layout={layout}")], &[], 2);
        frame(&mut bench, &[0x0103, 0x0108]);
        frame(&mut bench, &[0x0000, 0x08ff]);
        assert_eq!(row(&bench, "m", 0), top);
        assert_eq!(row(&bench, "m", 7), "........########");
    }
}

#[test]
fn bits_shift_while_cs_is_high_and_a_short_frame_pushes_old_words_on() {
    let mut bench = running_bench(&["m max7219-matrix chain=2"], &[], 2);
    shift(&mut bench, &[0x01ff]);
    assert_eq!(row(&bench, "m", 0), "................");
    frame(&mut bench, &[0x0101]);
    assert_eq!(row(&bench, "m", 0), "#########.......");
}

#[test]
fn modules_chain_through_dout_as_within_one_part() {
    let wires = ["m:DOUT n:DIN", "m:CS.2 n:CS", "m:CLK.2 n:CLK"];
    let mut bench = running_bench(&["m max7219-matrix", "n max7219-matrix chain=2"], &wires, 3);
    frame(&mut bench, &[0x0101, 0x0103, 0x0107]);
    assert_eq!(row(&bench, "n", 0), "#.......##......");
    assert_eq!(row(&bench, "m", 0), "###.....");
}

#[test]
fn a_bit_leaves_dout_on_the_fall_after_its_sixteenth_rise() {
    let mut bench = Bench::new(&["m max7219-matrix"], &[&WIRES[..], &["m:DOUT h:3"]].concat());
    shift(&mut bench, &[0x8000]);
    assert!(!bench.high(3));
    bench.set(CLK, false);
    assert!(bench.high(3));
}
