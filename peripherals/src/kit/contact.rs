//! A mechanical contact, which bounces when it moves.

use rand::Rng;
use rand_pcg::Pcg64Mcg;

use crate::base::NEVER;
use crate::part::{Accepts, Attribute, Io, Settings};

pub(crate) const BOUNCE: Attribute = Attribute::new("bounce", Accepts::Flag, "1", "whether the contact bounces");
pub(crate) const BOUNCE_TIME: Attribute =
    Attribute::new("bounceTime", Accepts::Number(0.01, 1000.0), "1", "the longest bounce, in ms (not in Wokwi)");

/// It owns its part's alarm.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contact {
    switch: usize,
    /// Where it comes to rest.
    closed: bool,
    /// Flips still to come. While their number is odd, the contact is away from where it will rest.
    flips: u32,
    longest_gap: u64,
    /// In cycles, or 0 for a clean contact.
    bounce_time: u64,
    random: Pcg64Mcg,
}

impl Contact {
    /// The part's kind must declare [`BOUNCE`] and [`BOUNCE_TIME`].
    pub fn new(switch: usize, settings: &Settings) -> Self {
        let micros = if settings.flag("bounce") { settings.number("bounceTime") * 1000.0 } else { 0.0 };
        let bounce_time = settings.timebase.micros(micros as u64);
        Self { switch, closed: false, flips: 0, longest_gap: 1, bounce_time, random: settings.random() }
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn set(&mut self, closed: bool, io: &mut Io) {
        if closed == self.closed {
            return;
        }
        self.closed = closed;
        if self.bounce_time > 0 {
            // From 10 to 100 contacts, counting the first.
            self.flips = 2 * (9 + self.random.next_u32() % 91);
            self.longest_gap = (self.bounce_time / u64::from(self.flips)).max(1);
        }
        self.apply(io);
    }

    /// Puts it in place with no bounce, and ends any that was under way.
    pub fn rest(&mut self, closed: bool, io: &mut Io) {
        (self.closed, self.flips) = (closed, 0);
        self.apply(io);
    }

    pub fn wake(&mut self, io: &mut Io) {
        self.flips -= 1;
        self.apply(io);
    }

    fn apply(&mut self, io: &mut Io) {
        io.set_switch(self.switch, self.closed == self.flips.is_multiple_of(2));
        let gap = self.longest_gap - u64::from(self.random.next_u32()) % self.longest_gap.div_ceil(2);
        io.wake_at(if self.flips > 0 { io.now + gap } else { NEVER });
    }
}
