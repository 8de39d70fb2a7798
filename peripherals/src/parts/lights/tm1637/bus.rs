//! The TM1637's two-wire bus ("Interface interpretation" in the datasheet).
//!
//! `DIO` falling while `CLK` is high starts a transfer, and rising ends it. Bits are taken as `CLK` rises, the least
//! significant first. The chip holds `DIO` low from the fall of a byte's eighth clock to the fall of the ninth.

use crate::kit::{Edge, EdgeDetector};

/// A byte that the chip has received.
#[derive(Clone, Copy, Debug)]
pub(super) enum ReceivedByte {
    /// The first byte of a transfer.
    Command(u8),
    /// Any later byte of a transfer.
    Data(u8),
}

/// The stage that a transfer has reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum TwoWirePhase {
    /// The chip waits for a start condition.
    #[default]
    Idle,
    /// A byte is arriving, and this many of its bits have been clocked in.
    Receiving(u8),
    /// The chip holds `DIO` low to acknowledge a byte.
    Acknowledging,
}

/// The chip's side of the bus.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct TwoWireBus {
    phase: TwoWirePhase,
    /// The byte that is arriving. Bits come in at the top.
    shift_register: u8,
    /// Whether the byte that is arriving is the first of its transfer.
    is_first_byte: bool,
    clk: EdgeDetector,
    dio: EdgeDetector,
}

impl TwoWireBus {
    /// Makes an idle bus whose lines are at these levels.
    pub fn new(clk_high: bool, dio_high: bool) -> Self {
        Self { clk: EdgeDetector::new(clk_high), dio: EdgeDetector::new(dio_high), ..Self::default() }
    }

    /// Whether the chip must hold `DIO` low.
    pub fn is_acknowledging(&self) -> bool {
        self.phase == TwoWirePhase::Acknowledging
    }

    /// Follows the lines to their new levels, and returns the byte that this completes, if any.
    pub fn update(&mut self, clk_high: bool, dio_high: bool) -> Option<ReceivedByte> {
        let clk_edge = self.clk.update(clk_high);
        let dio_edge = self.dio.update(dio_high);
        match (self.phase, clk_edge) {
            (TwoWirePhase::Acknowledging, Some(Edge::Falling)) => self.phase = TwoWirePhase::Receiving(0),
            // Some drivers push `DIO` high until the ninth clock has risen. Its fall when they let go is not a start.
            (TwoWirePhase::Acknowledging, _) => {}
            (_, None) if clk_high => self.start_or_stop(dio_edge?),
            (TwoWirePhase::Receiving(count), Some(Edge::Rising)) => {
                self.shift_register = self.shift_register >> 1 | u8::from(dio_high) << 7;
                self.phase = TwoWirePhase::Receiving(count + 1);
            }
            (TwoWirePhase::Receiving(8), Some(Edge::Falling)) => return Some(self.finish_byte()),
            _ => {}
        }
        None
    }

    /// Handles an edge of `DIO` while `CLK` is high.
    fn start_or_stop(&mut self, dio_edge: Edge) {
        match dio_edge {
            Edge::Falling => {
                self.phase = TwoWirePhase::Receiving(0);
                self.is_first_byte = true;
            }
            Edge::Rising => self.phase = TwoWirePhase::Idle,
        }
    }

    /// Starts to acknowledge the byte that has arrived, and returns it.
    fn finish_byte(&mut self) -> ReceivedByte {
        self.phase = TwoWirePhase::Acknowledging;
        if self.is_first_byte {
            self.is_first_byte = false;
            ReceivedByte::Command(self.shift_register)
        } else {
            ReceivedByte::Data(self.shift_register)
        }
    }
}
