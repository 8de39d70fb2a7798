//! A linear resistive track between two supply pins, as its wiper sees it.

use crate::base::Drive;
use crate::part::Io;

/// The usual value in hobby kits.
const TRACK_OHMS: f64 = 10_000.0;

/// The terminals at the track's ends, which are [sensed](crate::Blueprint::sensed_supply) and carry no current. A
/// real resistor between them would pull an unwired end to the other, and such a part has to work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Divider {
    pub ground: usize,
    pub supply: usize,
}

impl Divider {
    /// The Thévenin equivalent of a wiper that is `share` of the way from the ground end.
    pub fn wiper(self, share: f64, io: &Io) -> Drive {
        let from = f64::from(io.signal(self.ground).microvolts.unwrap_or(0));
        let to = f64::from(io.supply(self.supply));
        // Rounding up keeps a share of exactly n / 1024 from reading n - 1.
        let microvolts = (from + (to - from) * share).ceil() as u32;
        Drive { microvolts, ohms: (TRACK_OHMS * share * (1.0 - share)).round() as u32 }
    }
}
