//! Helpers that several parts share.

pub(crate) mod contact;
pub(crate) mod i2c;
pub(crate) mod lcd_cells;
mod on_time;
pub(crate) mod segments;
mod slider;

pub(crate) use on_time::LIT_FLOOR;
pub use on_time::OnTime;
pub(crate) use slider::Slider;
