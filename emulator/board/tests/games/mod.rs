//! The bundled games, played to more ends than a scenario can list. Their scenarios run from `snapshots/scenarios.rs`.

mod matchstick;
mod nim;
