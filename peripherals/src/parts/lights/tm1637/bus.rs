//! The TM1637's two-wire bus ("Interface interpretation" in the datasheet).
//!
//! `DIO` falling while `CLK` is high starts a transfer, and rising ends it. Bits are taken as `CLK` rises, the least
//! significant first. The chip holds `DIO` low from the fall of a byte's eighth clock to the fall of the ninth.

/// A byte that has come in.
#[derive(Clone, Copy, Debug)]
pub(super) enum Byte {
    /// The first of a transfer.
    Command(u8),
    Data(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum TwoWirePhase {
    #[default]
    Idle,
    /// With the number of bits so far.
    Receiving(u8),
    Acknowledging,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct TwoWireBus {
    phase: TwoWirePhase,
    bits: u8,
    is_first: bool,
    clock: bool,
    data: bool,
}

impl TwoWireBus {
    /// An idle bus with its lines at these levels.
    pub fn new(clock: bool, data: bool) -> Self {
        Self { clock, data, ..Self::default() }
    }

    pub fn is_acknowledging(&self) -> bool {
        self.phase == TwoWirePhase::Acknowledging
    }

    /// Follows the lines to their new levels.
    pub fn update(&mut self, clock: bool, data: bool) -> Option<Byte> {
        let (was_clock, was_data) =
            (std::mem::replace(&mut self.clock, clock), std::mem::replace(&mut self.data, data));
        match (was_clock, clock, self.phase) {
            (true, false, TwoWirePhase::Acknowledging) => self.phase = TwoWirePhase::Receiving(0),
            // Some drivers push `DIO` high until the ninth clock is up. Its fall when they let go is no start.
            (_, _, TwoWirePhase::Acknowledging) => {}
            (true, true, _) if was_data && !data => (self.phase, self.is_first) = (TwoWirePhase::Receiving(0), true),
            (true, true, _) if !was_data && data => self.phase = TwoWirePhase::Idle,
            (false, true, TwoWirePhase::Receiving(count)) => {
                self.bits = self.bits >> 1 | u8::from(data) << 7;
                self.phase = TwoWirePhase::Receiving(count + 1);
            }
            (true, false, TwoWirePhase::Receiving(8)) => {
                self.phase = TwoWirePhase::Acknowledging;
                let is_first = std::mem::take(&mut self.is_first);
                return Some(if is_first { Byte::Command(self.bits) } else { Byte::Data(self.bits) });
            }
            _ => {}
        }
        None
    }
}
