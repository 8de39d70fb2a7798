//! The counter with its compare units, as a function of timer clocks alone.
//!
//! Everything happens on the clock that leaves a count: the timing diagrams (section 16.10) show OCFnx rising
//! as TCNTn goes from OCRnx to the next value.

use super::mode::{Shape, Top, WaveformMode};

pub(super) const TOV: u8 = 1 << 0;
pub(super) const OCFA: u8 = 1 << 1;
pub(super) const ICF: u8 = 1 << 5;

/// What a compare match does to its pin: the COMnx bits.
pub(super) const TOGGLE: u8 = 1;
const INVERTING: u8 = 3;

/// Enough stops to go round twice, past TOP, BOTTOM and four compare values on both slopes.
const STOPS_IN_TWO_PERIODS: usize = 28;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Channel {
    /// The value compared with the count.
    pub compare: u16,
    /// The value that the CPU sees, which PWM modes hold back (section 16.7).
    pub buffer: u16,
    /// The COMnx bits, or 0 if they leave the pin to the port in this mode.
    pub action: u8,
    /// Whether it makes PWM, or acts on matches alone.
    pub pwm: bool,
    /// The OCnx register.
    pub output: bool,
}

impl Channel {
    fn set(&mut self, value: u16) {
        self.buffer = value;
        if !self.pwm {
            self.compare = value;
        }
    }

    /// A match on the way up, or one on the way down, which BOTTOM equals in fast PWM.
    fn act(&mut self, up: bool) {
        match self.action {
            0 => {}
            TOGGLE => self.output = !self.output,
            action => self.output = (action == INVERTING) == (up || !self.pwm),
        }
    }

    /// Sets or clears the pin as a match would, but never toggles it.
    fn settle(&mut self, up: bool) {
        if self.action != TOGGLE && self.pwm {
            self.act(up);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Counter {
    pub count: u16,
    pub capture: u16,
    pub flags: u8,
    /// The CPU wrote the count, so the next clock makes no match (section 16.7.2).
    pub blocked: bool,
    pub mode: WaveformMode,
    pub down: bool,
    max: u16,
    channels: [Channel; 4],
    channel_count: u8,
}

impl Counter {
    pub fn new(max: u16, channel_count: usize) -> Self {
        Self {
            count: 0,
            capture: 0,
            flags: 0,
            blocked: false,
            mode: WaveformMode { shape: Shape::Plain, top: Top::Fixed(max), toggles_a: false },
            down: false,
            max,
            channels: Default::default(),
            channel_count: channel_count as u8,
        }
    }

    pub fn channels(&self) -> &[Channel] {
        &self.channels[..self.channel_count.into()]
    }

    fn channels_mut(&mut self) -> &mut [Channel] {
        &mut self.channels[..self.channel_count.into()]
    }

    /// Takes the mode, and for each channel its action and whether it makes PWM.
    pub fn configure(&mut self, mode: WaveformMode, setting: impl Fn(usize) -> (u8, bool)) {
        self.mode = mode;
        self.down &= mode.is_dual_slope();
        for (index, channel) in self.channels_mut().iter_mut().enumerate() {
            (channel.action, channel.pwm) = setting(index);
            channel.set(channel.buffer);
        }
    }

    pub fn set_compare(&mut self, channel: u8, value: u16) {
        let resolution = if let Top::Fixed(top) = self.mode.top { top } else { self.max };
        self.channels[usize::from(channel)].set(value & resolution);
    }

    /// FOCnx: a match that only the pin sees (section 16.7.1).
    pub fn force(&mut self, strobed: impl Fn(usize) -> bool) {
        for (_, channel) in self.channels_mut().iter_mut().enumerate().filter(|(index, it)| !it.pwm && strobed(*index))
        {
            channel.act(true);
        }
    }

    fn load_buffers(&mut self) {
        self.channels.iter_mut().for_each(|channel| channel.compare = channel.buffer);
    }

    fn top(&self) -> u16 {
        match self.mode.top {
            Top::Fixed(top) => top,
            Top::Compare(channel) => self.channels[usize::from(channel)].compare,
            Top::Capture => self.capture,
        }
    }

    /// One timer clock.
    fn tick(&mut self) {
        let (count, top) = (self.count, self.top());
        let matches = !std::mem::take(&mut self.blocked);
        let at_top = count == top && !self.down && (matches || matches!(self.mode.top, Top::Fixed(_)));
        let at_bottom = self.mode.is_dual_slope() && count == 0 && (self.down || at_top);
        self.down = self.mode.is_dual_slope() && !at_bottom && (self.down || at_top);
        for index in 0..self.channel_count {
            let channel = &mut self.channels[usize::from(index)];
            if matches && channel.compare == count {
                self.flags |= OCFA << index;
                channel.act(!self.down);
            }
        }
        if at_top && self.mode.top == Top::Capture {
            self.flags |= ICF;
        }
        if self.mode.is_dual_slope() {
            self.turn(at_top, at_bottom);
        } else {
            self.wrap(at_top);
        }
    }

    fn wrap(&mut self, at_top: bool) {
        let at_max = self.count == self.max;
        self.count = if at_top || at_max { 0 } else { self.count + 1 };
        if if self.mode.is_pwm() { at_top } else { at_max } {
            self.flags |= TOV;
        }
        if self.mode.is_pwm() && self.count == 0 {
            self.load_buffers();
            self.channels.iter_mut().for_each(|channel| channel.settle(false));
        }
    }

    fn turn(&mut self, at_top: bool, at_bottom: bool) {
        let turning_point = self.count;
        // Each pulse is symmetric, so a pin may change where a new compare value starts, with no match (15.7.4).
        if at_top && self.mode.shape == Shape::PhaseCorrect {
            self.load_buffers();
            for channel in self.channels.iter_mut().filter(|channel| channel.compare <= turning_point) {
                channel.settle(channel.compare < turning_point);
            }
        }
        if at_bottom && self.mode.shape == Shape::PhaseAndFrequencyCorrect {
            for channel in self.channels.iter_mut().filter(|channel| (channel.compare == 0) != (channel.buffer == 0)) {
                channel.settle(channel.buffer == 0);
            }
            self.load_buffers();
        }
        if at_bottom {
            self.flags |= TOV;
        }
        self.count = match (self.down, at_bottom) {
            (true, _) => self.count - 1,
            (false, true) => self.top().min(1),
            (false, false) => self.count.wrapping_add(1) & self.max,
        };
    }

    /// How many clocks can pass that do nothing but count.
    #[inline]
    pub fn calm_ticks(&self) -> u16 {
        if self.blocked {
            return 0;
        }
        let compares = self.channels().iter().map(|channel| channel.compare);
        if self.down {
            compares.map(|stop| self.count.wrapping_sub(stop)).fold(self.count, u16::min)
        } else {
            let to_top = self.top().wrapping_sub(self.count).min(self.max - self.count);
            compares.map(|stop| stop.wrapping_sub(self.count)).fold(to_top, u16::min)
        }
    }

    fn coast(&mut self, ticks: u16) {
        self.count = if self.down { self.count - ticks } else { self.count + ticks };
    }

    /// Any number of clocks, in bounded time.
    #[inline]
    pub fn advance(&mut self, ticks: u64) {
        if ticks <= self.calm_ticks().into() { self.coast(ticks as u16) } else { self.advance_far(ticks) }
    }

    fn advance_far(&mut self, mut ticks: u64) {
        // A state that recurs at count 0 gives a period, and whole periods change nothing. Toggling pins double
        // the period, so each state is held against the last two.
        let mut seen: [Option<(Counter, u64)>; 2] = [None; 2];
        while ticks > self.calm_ticks().into() {
            ticks -= u64::from(self.calm_ticks()) + 1;
            self.coast(self.calm_ticks());
            let from_zero = self.count == 0;
            self.tick();
            if from_zero || (self.count == 0 && !self.down) {
                if let Some((_, then)) = seen.iter().flatten().find(|(state, _)| state == self) {
                    ticks %= then - ticks;
                }
                if self.count == 0 || self.mode.is_dual_slope() {
                    seen = [Some((*self, ticks)), seen[0]];
                }
            }
        }
        self.coast(ticks as u16);
    }

    /// How many clocks pass until a pin changes or one of `flags` rises, if that ever happens.
    pub fn ticks_to_event(&self, flags: u8) -> Option<u64> {
        let flags = flags & !self.flags;
        if flags == 0 && self.channels().iter().all(|channel| channel.action == 0) {
            return None;
        }
        let outputs = |counter: &Counter| counter.channels.map(|channel| channel.output);
        let (mut ahead, mut ticks) = (*self, 0);
        (0..STOPS_IN_TWO_PERIODS).find_map(|_| {
            let calm = ahead.calm_ticks();
            ticks += u64::from(calm) + 1;
            ahead.coast(calm);
            ahead.tick();
            (ahead.flags & flags != 0 || outputs(&ahead) != outputs(self)).then_some(ticks)
        })
    }
}
