//! WS2812 pixels, alone or on a strip, ring or matrix.
//!
//! Each pixel keeps the first 24 bits that reach `DIN`, as green, red and blue, and forwards the rest on `DOUT`.
//! All show their new colours after the line has been low for 50 µs. Forwarded pulses are not reshaped or delayed.
//!
//! Where `DOUT` feeds only more pixels, nothing can see its waveform, so the words are handed over decoded. That
//! keeps a chain of many parts linear in cost.

mod decoder;
mod layout;
mod products;

use decoder::{Decoder, TimingFault};
use layout::PixelLayout;
pub(crate) use products::{CANVAS, MATRIX, OLD_MATRIX, PIXEL, RING, STRIP};

use crate::art::Art;
use crate::base::{Drive, Grid, Timebase, View};
use crate::part::{Io, Part, PartEventKind, PixelData};

const GROUND: usize = 0;
const SUPPLY: usize = 1;
const DIN: usize = 2;
const DOUT: usize = 3;

/// A frame that never latches is cut off here, so that memory does not grow with time.
const MAX_FRAME_WORDS: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
struct Pixels {
    layout: PixelLayout,
    timebase: Timebase,
    decoder: Decoder,
    /// The words of the frame that is arriving.
    incoming: Vec<u32>,
    /// `0xrrggbb` of as many pixels as have ever been sent a colour.
    shown: Vec<u32>,
    /// Whether `DOUT` must carry the real waveform.
    observed: bool,
    alarm_set: bool,
}

impl Pixels {
    fn new(layout: PixelLayout, timebase: Timebase) -> Self {
        let decoder = Decoder::new(timebase);
        Self { layout, timebase, decoder, incoming: Vec::new(), shown: Vec::new(), observed: false, alarm_set: false }
    }

    fn show(&mut self, words: &[u32]) {
        let own = &words[..words.len().min(self.layout.count())];
        self.shown.resize(self.shown.len().max(own.len()), 0);
        for (shown, grb) in self.shown.iter_mut().zip(own) {
            *shown = (grb & 0x00ff00) << 8 | (grb & 0xff0000) >> 8 | grb & 0x0000ff;
        }
    }

    /// One alarm serves many bits: when it rings too early, it is set again.
    fn await_latch(&mut self, io: &mut Io) {
        if let Some(time) = self.decoder.latches_at() {
            self.alarm_set = true;
            io.wake_at(time);
        }
    }

    #[cold]
    fn report(&self, timing_fault: TimingFault, io: &mut Io) {
        io.warn(PartEventKind::Ws2812Timing, || match timing_fault {
            TimingFault::High(cycles) => {
                let nanos = self.timebase.duration(cycles).as_nanos();
                format!("got a pulse of {nanos} ns, which a real WS2812 might misread: a 0 is 400 ns and a 1 is 800 ns")
            }
            TimingFault::Pause(cycles) => {
                let micros = self.timebase.duration(cycles).as_micros();
                format!("got a pause of {micros} µs within a frame, at which a real WS2812 might latch")
            }
        });
    }
}

impl Part for Pixels {
    fn start(&mut self, io: &mut Io) {
        self.observed = io.is_observed(DOUT);
        io.drive(DOUT, Drive::output(false));
        self.inputs_changed(io);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        let high = io.high(DIN);
        if high == self.decoder.is_high() {
            return;
        }
        if self.observed && self.incoming.len() >= self.layout.count() {
            io.drive(DOUT, Drive::output(high));
        }
        if let Some(word) = self.decoder.edge(io.now).filter(|_| self.incoming.len() < MAX_FRAME_WORDS) {
            self.incoming.push(word);
        }
        if let Some(timing_fault) = self.decoder.timing_fault.take() {
            self.report(timing_fault, io);
        }
        if !self.alarm_set {
            self.await_latch(io);
        }
    }

    fn wake(&mut self, io: &mut Io) {
        self.alarm_set = false;
        if self.decoder.latches_at() != Some(io.now) {
            return self.await_latch(io);
        }
        self.decoder.end_frame();
        let words = self.incoming.drain(..).collect();
        self.take_pixels(PixelData { words, taken: 0 }, io);
    }

    fn take_pixels(&mut self, data: PixelData, io: &mut Io) {
        let (words, rest) = (&data.words[data.taken..], data.taken + self.layout.count());
        self.show(words);
        if rest < data.words.len() {
            io.pass_pixels(DOUT, PixelData { taken: rest, ..data });
        }
    }

    fn view(&self, _: u64) -> Option<View> {
        let color = |x: usize, y: usize| self.shown.get(self.layout.index(x, y)).copied().unwrap_or(0);
        Some(View::Pixels(Grid::from_fn(self.layout.columns, self.layout.rows, color)))
    }

    fn draw_body(&self, art: &mut Art) {
        self.layout.draw_body(art);
    }

    fn draw_state(&self, art: &mut Art, _: u64) {
        self.layout.draw_lights(art, &self.shown);
    }
}
