//! The resistive track of a potentiometer, as a voltage divider between two supply pins.

use crate::base::Drive;
use crate::part::Io;

/// The resistance of the whole track, which is the usual value in hobby kits.
const TRACK_OHMS: f64 = 10_000.0;

/// The terminals at the ends of a linear track.
///
/// The ends are only [sensed](crate::Blueprint::sensed_supply), and carry no current. A real resistor between them
/// would pull an unwired end to the voltage of the other, and a part with an unwired supply has to work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Divider {
    pub ground: usize,
    pub supply: usize,
}

impl Divider {
    /// The drive of a wiper that is `share` of the way from the ground end: the divider's Thévenin equivalent.
    pub fn wiper_drive(self, share: f64, io: &Io) -> Drive {
        let ground = f64::from(io.signal(self.ground).microvolts.unwrap_or(0));
        let supply = f64::from(io.supply(self.supply));
        // Rounding up keeps a share of exactly n / 1024 from reading n - 1.
        let microvolts = (ground + (supply - ground) * share).ceil() as u32;
        let ohms = (TRACK_OHMS * share * (1.0 - share)).round() as u32;
        Drive { microvolts, ohms }
    }
}
