//! WS2812 pixels, alone or on a strip, a ring or a matrix.
//!
//! Pins: `DIN` and `DOUT`, and either `VSS` and `VDD` or `GND` and `VCC`.
//!
//! Each pixel keeps the first 24 bits that reach `DIN`, as green, red and blue, and forwards the rest on `DOUT`. All
//! show their new colours after the line has been low for 50 µs.
//!
//! Left out: the reshaping and the delay of forwarded pulses.

mod decoder;
mod layout;
mod pixels;
mod products;

pub(crate) use products::{CANVAS, MATRIX, OLD_MATRIX, PIXEL, RING, STRIP};
