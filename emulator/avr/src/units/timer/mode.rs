//! The waveform generation modes (tables 15-8 and 16-4).

/// The kind of waveform that a timer makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// Normal and CTC modes, which differ only in their TOP.
    NonPwm,
    FastPwm,
    PhaseCorrect,
    PhaseAndFrequencyCorrect,
}

/// Where a timer's TOP, its highest count, comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Top {
    /// A constant.
    Fixed(u16),
    /// The compare register of this channel.
    Compare(u8),
    /// The input capture register, ICRn.
    Capture,
}

/// One row of the datasheet's table of waveform generation modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WaveformMode {
    pub shape: Shape,
    pub top: Top,
    /// Whether COMnA = 1 toggles the pin although this is a PWM mode.
    pub toggles_a: bool,
}

impl WaveformMode {
    /// The mode that the WGM bits select. Reserved values count as the normal mode does.
    pub fn select(wgm: u8, is_16_bit: bool) -> Self {
        let (shape, top) = match (is_16_bit, wgm) {
            (false, 1) => (Shape::PhaseCorrect, Top::Fixed(0xff)),
            (false, 2) | (true, 4) => (Shape::NonPwm, Top::Compare(0)),
            (false, 3) => (Shape::FastPwm, Top::Fixed(0xff)),
            (false, 5) | (true, 11) => (Shape::PhaseCorrect, Top::Compare(0)),
            (false, 7) | (true, 15) => (Shape::FastPwm, Top::Compare(0)),
            (false, _) => (Shape::NonPwm, Top::Fixed(0xff)),
            (true, 1..=3) => (Shape::PhaseCorrect, Top::Fixed((0x80 << wgm) - 1)),
            (true, 5..=7) => (Shape::FastPwm, Top::Fixed((0x08 << wgm) - 1)),
            (true, 8) => (Shape::PhaseAndFrequencyCorrect, Top::Capture),
            (true, 9) => (Shape::PhaseAndFrequencyCorrect, Top::Compare(0)),
            (true, 10) => (Shape::PhaseCorrect, Top::Capture),
            (true, 12) => (Shape::NonPwm, Top::Capture),
            (true, 14) => (Shape::FastPwm, Top::Capture),
            (true, _) => (Shape::NonPwm, Top::Fixed(0xffff)),
        };
        Self { shape, top, toggles_a: top == Top::Compare(0) || wgm == 14 }
    }

    /// Whether the mode makes PWM, and so buffers writes to its compare registers.
    pub fn is_pwm(self) -> bool {
        self.shape != Shape::NonPwm
    }

    /// Whether the counter counts up to TOP and then down again.
    pub fn is_dual_slope(self) -> bool {
        matches!(self.shape, Shape::PhaseCorrect | Shape::PhaseAndFrequencyCorrect)
    }
}
