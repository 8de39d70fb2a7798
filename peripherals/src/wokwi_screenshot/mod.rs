//! Pictures of displays that imitate Wokwi's screenshots, down to their rounding and smoothing.
//!
//! A Wokwi scenario's `take-screenshot` step compares a display with a stored picture, pixel for pixel. Wokwi draws
//! some displays with smoothed edges, so a stored picture matches only if every grey at every edge is the same.
//!
//! The code in this folder exists only for that. It models no hardware: its sizes and roundings were fitted to Wokwi's
//! published reference pictures, so a change that looks harmless can make those pictures fail. It takes plain data,
//! and knows no part.

pub(crate) mod lcd;
mod raster;
pub(crate) mod tm1637;
