//! What the LCD and the OLED share: their wiring, their drivers, and ways to look at them.

use crate::support::{Scratch, UNO, fixture, millis};

pub const POWER: &[&str] = &["b:5V s:VCC", "b:GND.1 s:GND"];
pub const I2C: &[&str] = &["b:A4 s:SDA", "b:A5 s:SCL"];

/// An Uno `b` and a screen `s` of the given type and attributes, with each group of wires. It has no firmware yet.
pub fn wired(screen: &str, wire_groups: &[&[&str]]) -> Scratch {
    let scratch = Scratch::new();
    scratch.diagram(&["b arduino-uno", &format!("s {screen}")], &wire_groups.concat());
    scratch
}

/// Builds firmware that initialises the screen with a driver from `firmware/parts/screens`, and then runs `body`.
pub fn with_driver(scratch: Scratch, driver: &str, flags: &[&str], body: &str) -> Scratch {
    let driver = fixture("parts/screens").join(driver);
    scratch.write("main.c", format!("int main(void) {{\nbegin();\ninitialise();\n{body}\nfor (;;) {{}}\n}}\n"));
    scratch.compile("main.c", UNO.mcu, &[flags, &["-include", driver.to_str().unwrap()]].concat());
    scratch
}

/// The screen's text view at a time in ms, without the spaces at the ends of its rows.
#[track_caller]
pub fn rows(scratch: &Scratch, time: u64) -> Vec<String> {
    let view = scratch.view_after(millis(time), "s");
    view.split('\n').map(|row| row.trim_end().to_owned()).collect()
}

/// The PNG file that `take-screenshot` saves of the screen at a time in ms.
#[track_caller]
pub fn screenshot(scratch: &Scratch, time: u64) -> Vec<u8> {
    scratch.play(&[&format!("delay: {time}ms"), "take-screenshot: {part-id: s, save-to: s.png}"]).succeeds();
    scratch.read_bytes("s.png")
}

/// The width and the height in a PNG file's header.
pub fn png_size(png: &[u8]) -> [u32; 2] {
    let number_at = |offset: usize| u32::from_be_bytes(png[offset..offset + 4].try_into().unwrap());
    [number_at(16), number_at(20)]
}

#[test]
fn screens_survive_random_bytes_with_no_supply() {
    let noise = "for (;;) {
        uint8_t a = rand() >> 3;
        uint8_t b = rand() >> 3;
        SEND(ADDRESS, a, b, a ^ b, rand(), 0xaf);
    }";
    let draw_often = "repeat: {times: 60, steps: [{delay: 9ms}, {take-screenshot: {part-id: s, save-to: s.png}}]}";
    for (screen, address) in [("board-ssd1306", "-DADDRESS=0x3c"), ("lcd2004 pins=i2c", "-DADDRESS=0x27")] {
        let scratch = with_driver(wired(screen, &[I2C]), "oled.h", &[address], noise);
        scratch.play(&[draw_often]).succeeds();
    }
}
