//! The behaviour that all WS2812 products share: receiving a frame, showing it, and forwarding the rest.
//!
//! Where `DOUT` feeds only more pixels, nothing can see its waveform, so the words are handed over already decoded.
//! That keeps the cost of a chain of many parts linear.

use super::decoder::{Decoder, TimingFault};
use super::layout::PixelLayout;
use crate::art::Art;
use crate::base::{Drive, Grid, Timebase, View};
use crate::part::{Io, Part, PartEventKind, PixelData};

// The terminals, in the order in which every product adds them.
pub(super) const GROUND: usize = 0;
pub(super) const SUPPLY: usize = 1;
const DIN: usize = 2;
const DOUT: usize = 3;

/// The most words in a frame. One that never latches is cut off here, so that memory does not grow with time.
const MAX_FRAME_WORDS: usize = 1 << 20;

/// All the pixels of one part.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pixels {
    layout: PixelLayout,
    timebase: Timebase,
    decoder: Decoder,
    /// The words of the frame that is arriving.
    incoming: Vec<u32>,
    /// The colours as `0xrrggbb`, in the order of the chain, up to the last pixel that has ever been sent one.
    colors: Vec<u32>,
    /// Whether `DOUT` must carry the real waveform.
    forwards_waveform: bool,
    is_alarm_set: bool,
}

/// Converts a word from the order on the wire, `0xggrrbb`, to `0xrrggbb`.
fn grb_to_rgb(grb: u32) -> u32 {
    let [_, green, red, blue] = grb.to_be_bytes();
    u32::from_be_bytes([0, red, green, blue])
}

impl Pixels {
    pub fn new(layout: PixelLayout, timebase: Timebase) -> Self {
        Self {
            layout,
            timebase,
            decoder: Decoder::new(timebase),
            incoming: Vec::new(),
            colors: Vec::new(),
            forwards_waveform: false,
            is_alarm_set: false,
        }
    }

    /// Gives each pixel its word. Pixels that a short frame does not reach keep their colours.
    fn show(&mut self, words: &[u32]) {
        let updated = words.len().min(self.layout.count());
        if self.colors.len() < updated {
            self.colors.resize(updated, 0);
        }
        for (color, &word) in self.colors.iter_mut().zip(words) {
            *color = grb_to_rgb(word);
        }
    }

    /// Sets the alarm for when the frame would latch. One alarm serves many bits: if it rings early, it is set again.
    fn set_latch_alarm(&mut self, io: &mut Io) {
        if let Some(time) = self.decoder.latch_time() {
            self.is_alarm_set = true;
            io.wake_at(time);
        }
    }

    #[cold]
    fn warn_of(&self, timing_fault: TimingFault, io: &mut Io) {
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
        self.forwards_waveform = io.is_observed(DOUT);
        io.drive(DOUT, Drive::output(false));
        self.inputs_changed(io);
    }

    fn inputs_changed(&mut self, io: &mut Io) {
        let high = io.high(DIN);
        if high == self.decoder.is_high() {
            return;
        }
        if self.forwards_waveform && self.incoming.len() >= self.layout.count() {
            io.drive(DOUT, Drive::output(high));
        }
        let completed = self.decoder.edge(io.now);
        if let Some(word) = completed
            && self.incoming.len() < MAX_FRAME_WORDS
        {
            self.incoming.push(word);
        }
        if let Some(timing_fault) = self.decoder.timing_fault.take() {
            self.warn_of(timing_fault, io);
        }
        if !self.is_alarm_set {
            self.set_latch_alarm(io);
        }
    }

    fn wake(&mut self, io: &mut Io) {
        self.is_alarm_set = false;
        if self.decoder.latch_time() != Some(io.now) {
            // More bits have arrived since the alarm was set.
            self.set_latch_alarm(io);
            return;
        }
        self.decoder.end_frame();
        let words = self.incoming.drain(..).collect();
        self.take_pixels(PixelData { words, taken: 0 }, io);
    }

    fn take_pixels(&mut self, data: PixelData, io: &mut Io) {
        self.show(&data.words[data.taken..]);
        let taken = data.taken + self.layout.count();
        if taken < data.words.len() {
            io.pass_pixels(DOUT, PixelData { taken, ..data });
        }
    }

    fn view(&self, _now: u64) -> Option<View> {
        let colors = Grid::from_fn(self.layout.columns, self.layout.rows, |x, y| {
            let index = self.layout.chain_index(x, y);
            self.colors.get(index).copied().unwrap_or(0)
        });
        Some(View::Pixels(colors))
    }

    fn draw_body(&self, art: &mut Art) {
        self.layout.draw_body(art);
    }

    fn draw_state(&self, art: &mut Art, _now: u64) {
        self.layout.draw_lights(art, &self.colors);
    }
}
