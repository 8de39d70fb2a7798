//! The fast engine agrees with the step engine, and no way of cutting up or copying a run changes it.

mod benchmarks;
mod determinism;
mod scenarios;
