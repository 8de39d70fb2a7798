//! Plain values that all the other folders use: time, signals, grids and views.

mod grid;
mod signal;
mod time;
mod view;

pub use grid::Grid;
pub use signal::{Drive, SUPPLY_MICROVOLTS, Signal};
pub use time::{NEVER, Timebase};
pub use view::{Digit, Lamp, Note, View};
