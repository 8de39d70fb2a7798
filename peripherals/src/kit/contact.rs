//! A mechanical contact, which bounces when it opens or closes.

use rand::Rng;
use rand_pcg::Pcg64Mcg;

use crate::base::NEVER;
use crate::part::{Accepts, Attribute, Io, Settings};

/// The attribute `bounce`, which [`Contact::new`] reads.
pub(crate) const BOUNCE: Attribute = Attribute::new("bounce", Accepts::Flag, "1", "whether the contact bounces");
/// The attribute `bounceTime`, which [`Contact::new`] reads.
pub(crate) const BOUNCE_TIME: Attribute = Attribute::new(
    "bounceTime",
    Accepts::Number(0.01, 1000.0),
    "1",
    "the longest time that the contact bounces for, in ms; Wokwi lacks this attribute",
);

/// The fewest times that a contact bounces back. With the first touch, that makes 10 touches.
const MIN_BOUNCES: u32 = 9;
/// The most times that a contact bounces back. With the first touch, that makes 100 touches.
const MAX_BOUNCES: u32 = 99;

/// A switch that bounces. It uses its part's alarm, so the part must pass `wake` on to it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contact {
    /// The switch's number in the part's blueprint.
    switch: usize,
    /// Whether the contact is closed once it has stopped bouncing.
    closed: bool,
    /// How many more times the contact will open or close. While this is odd, it is opposite to `closed`.
    flips_left: u32,
    /// The most cycles between two flips of the current bounce.
    longest_gap: u64,
    /// The most cycles that a bounce lasts, or 0 if the contact does not bounce.
    bounce_time: u64,
    random: Pcg64Mcg,
}

impl Contact {
    /// Makes an open contact. The part's kind must declare [`BOUNCE`] and [`BOUNCE_TIME`].
    pub fn new(switch: usize, settings: &Settings) -> Self {
        let micros = if settings.flag("bounce") { settings.number("bounceTime") * 1000.0 } else { 0.0 };
        let bounce_time = settings.timebase.micros(micros as u64);
        Self { switch, closed: false, flips_left: 0, longest_gap: 1, bounce_time, random: settings.random() }
    }

    /// Whether the contact is closed, or will be once it has stopped bouncing.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Opens or closes the contact, which starts it bouncing.
    pub fn set(&mut self, closed: bool, io: &mut Io) {
        if closed == self.closed {
            return;
        }
        self.closed = closed;
        if self.bounce_time > 0 {
            let bounces = MIN_BOUNCES + self.random.next_u32() % (MAX_BOUNCES - MIN_BOUNCES + 1);
            self.flips_left = 2 * bounces;
            self.longest_gap = (self.bounce_time / u64::from(self.flips_left)).max(1);
        }
        self.apply(io);
    }

    /// Opens or closes the contact at once, and ends any bounce that is under way.
    pub fn set_without_bounce(&mut self, closed: bool, io: &mut Io) {
        self.closed = closed;
        self.flips_left = 0;
        self.apply(io);
    }

    /// Makes the next flip of a bounce. The part calls this from its own `wake`.
    pub fn wake(&mut self, io: &mut Io) {
        self.flips_left -= 1;
        self.apply(io);
    }

    /// Sets the switch, and the alarm for the next flip, which comes after half to all of the longest gap.
    fn apply(&mut self, io: &mut Io) {
        let closed = if self.flips_left.is_multiple_of(2) { self.closed } else { !self.closed };
        io.set_switch(self.switch, closed);
        // A number is drawn even after the last flip. Skipping it would change the bounces that a seed gives.
        let jitter = u64::from(self.random.next_u32()) % self.longest_gap.div_ceil(2);
        let gap = self.longest_gap - jitter;
        io.wake_at(if self.flips_left > 0 { io.now + gap } else { NEVER });
    }
}
