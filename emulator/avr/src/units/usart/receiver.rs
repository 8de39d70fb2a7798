//! The USART's receiver: clock and data recovery (section 20.8) and the buffer behind it (section 20.7).

use std::collections::VecDeque;

use crate::outside::FrameFormat;

/// A frame with the error flags that travel through the buffer beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ReceivedFrame {
    pub data: u16,
    /// FEn: whether the first stop bit was low.
    pub frame_error: bool,
    /// UPEn: whether the parity bit was wrong.
    pub parity_error: bool,
    /// DORn: whether a frame was lost before this one.
    pub overrun: bool,
    /// Whether the frame is an address in multi-processor mode (section 20.9).
    pub is_address: bool,
}

/// Each bit is the majority of this many samples at its centre.
const SAMPLES_PER_BIT: u8 = 3;

/// Recovers one frame from samples of the receive pin. Times are ticks of the USART's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sampler {
    format: FrameFormat,
    /// The time from one sample of a bit to the next.
    sample_time: u64,
    /// The bits so far, with the start bit in bit 0.
    bits: u16,
    /// How many samples have been taken of the whole frame.
    samples: u8,
    /// How many samples of the present bit were high.
    high_samples: u8,
    /// The time of the next sample.
    pub next_sample_at: u64,
}

/// How far a [`Sampler`] has come.
pub(super) enum Progress {
    /// The frame needs more samples.
    Sampling,
    /// The start bit was only a spike.
    FalseStart,
    /// The frame is complete.
    Done(ReceivedFrame),
}

impl Sampler {
    /// Starts at the falling edge of a start bit.
    pub fn start(format: FrameFormat, sample_time: u64, now: u64) -> Self {
        let next_sample_at = now + format.bit_time / 2 - sample_time;
        Self { format, sample_time, bits: 0, samples: 0, high_samples: 0, next_sample_at }
    }

    /// Takes the sample that is due.
    pub fn sample(&mut self, high: bool) -> Progress {
        let bit_index = self.samples / SAMPLES_PER_BIT;
        self.samples += 1;
        self.high_samples += u8::from(high);
        self.next_sample_at += self.sample_time;
        if !self.samples.is_multiple_of(SAMPLES_PER_BIT) {
            return Progress::Sampling;
        }

        let level = self.high_samples > SAMPLES_PER_BIT / 2;
        self.high_samples = 0;
        self.bits |= u16::from(level) << bit_index;
        self.next_sample_at += self.format.bit_time - u64::from(SAMPLES_PER_BIT) * self.sample_time;
        if bit_index == 0 && level {
            Progress::FalseStart
        } else if bit_index < self.stop_bit_index() {
            Progress::Sampling
        } else {
            Progress::Done(self.decode(level))
        }
    }

    /// The place of the first stop bit in the frame. The receiver looks at no other.
    fn stop_bit_index(&self) -> u8 {
        1 + self.format.data_bits + u8::from(self.format.parity.is_some())
    }

    /// The frame that the sampled bits make, given the level of its first stop bit.
    fn decode(&self, stop_bit: bool) -> ReceivedFrame {
        let data = self.bits >> 1 & ((1 << self.format.data_bits) - 1);
        let (correct_bits, _) = self.format.frame(data);
        let before_stop_bit = (1 << self.stop_bit_index()) - 1;
        ReceivedFrame {
            data,
            frame_error: !stop_bit,
            parity_error: (self.bits ^ correct_bits) & before_stop_bit != 0,
            overrun: false,
            is_address: if self.format.data_bits == 9 { data & 0x100 != 0 } else { stop_bit },
        }
    }
}

/// The receive buffer: two frames, and a third that waits in the shift register.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct ReceiveBuffer {
    frames: VecDeque<ReceivedFrame>,
    /// Whether a frame was lost. The next one to be buffered says so.
    lost: bool,
}

impl ReceiveBuffer {
    const DEPTH: usize = 2;

    /// The frame that UDRn reads.
    pub fn front(&self) -> Option<&ReceivedFrame> {
        self.frames.front()
    }

    /// Whether another frame would get into the buffer, and not have to wait in the shift register.
    pub fn has_room(&self) -> bool {
        self.frames.len() < Self::DEPTH
    }

    /// The value of DORn.
    pub fn has_overrun(&self) -> bool {
        self.lost || self.front().is_some_and(|frame| frame.overrun)
    }

    /// Lets a new frame start to overwrite the shift register, and tells whether that loses one.
    pub fn begin_frame(&mut self) -> bool {
        let loses = self.frames.len() > Self::DEPTH;
        self.frames.truncate(Self::DEPTH);
        self.lost |= loses;
        loses
    }

    /// Adds a frame that has been received.
    pub fn push(&mut self, frame: ReceivedFrame) {
        self.begin_frame();
        self.frames.push_back(ReceivedFrame { overrun: self.lost, ..frame });
    }

    /// Removes the first frame, as reading UDRn does.
    pub fn pop(&mut self) -> Option<ReceivedFrame> {
        self.lost = false;
        self.frames.pop_front()
    }
}
