//! What drives a net, and what is seen on it.

/// The supply of every board.
pub const SUPPLY_MICROVOLTS: u32 = 5_000_000;

/// An input switches at these, and keeps its level in between. They are an AVR's typical thresholds at 5 V.
const HIGH_FROM: u32 = 2_600_000;
const LOW_BELOW: u32 = 2_200_000;

/// A voltage behind a resistance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Drive {
    /// The voltage with no load.
    pub microvolts: u32,
    /// The resistance, or `u32::MAX` for none at all.
    pub ohms: u32,
}

impl Drive {
    /// An input, or an output that is switched off.
    pub const FLOATING: Self = Self { microvolts: 0, ohms: u32::MAX };
    /// The pull-up inside a chip.
    pub const PULL_UP: Self = Self { microvolts: SUPPLY_MICROVOLTS, ohms: 35_000 };
    const OUTPUT_OHMS: u32 = 25;

    /// A push-pull logic output.
    pub const fn output(high: bool) -> Self {
        Self { microvolts: if high { SUPPLY_MICROVOLTS } else { 0 }, ohms: Self::OUTPUT_OHMS }
    }

    /// The voltage that this gives a net which nothing else loads.
    pub(crate) fn unloaded(self) -> Option<u32> {
        (self.ohms != u32::MAX).then_some(self.microvolts)
    }

    /// Whether this is an output that something holds far from its own voltage, so that it carries a short.
    pub(crate) fn is_overpowered(self, net_microvolts: u32) -> bool {
        self.ohms <= Self::OUTPUT_OHMS && self.microvolts.abs_diff(net_microvolts) > 2_000_000
    }
}

/// The state of a net.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signal {
    /// `None` if the net floats.
    pub microvolts: Option<u32>,
    /// What a logic input reads. A floating net reads low.
    pub high: bool,
}

impl Signal {
    /// The logic level, or `None` if the net floats.
    pub(crate) fn level(self) -> Option<bool> {
        self.microvolts.is_some().then_some(self.high)
    }

    /// For an input that counts as high while it floats.
    pub(crate) fn is_driven_low(self) -> bool {
        self.microvolts.is_some() && !self.high
    }

    /// The state after the voltage has moved to `microvolts`.
    #[inline]
    pub(crate) fn moved_to(self, microvolts: Option<u32>) -> Self {
        let threshold = if self.high { LOW_BELOW } else { HIGH_FROM };
        Self { microvolts, high: microvolts.is_some_and(|microvolts| microvolts >= threshold) }
    }
}
