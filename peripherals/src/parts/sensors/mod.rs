//! Parts that measure their surroundings, or the time.

mod dht22;
mod ds1307;
mod hc_sr04;
mod photoresistor;
mod pir;

use crate::part::Kind;

pub(super) static KINDS: &[&Kind] = &[&photoresistor::KIND, &hc_sr04::KIND, &dht22::KIND, &pir::KIND, &ds1307::KIND];
