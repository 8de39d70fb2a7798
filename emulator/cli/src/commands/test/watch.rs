//! Runs the tests again whenever one of their inputs changes.

use std::path::PathBuf;
use std::thread;

use breadbox::Scenario;

use crate::changes::{POLL_INTERVAL, versions};
use crate::console::{self, End, Outcome};

/// Calls `run`, and calls it again after each change to the scenarios under `paths` or to their inputs.
pub fn repeat(paths: &[PathBuf], run: impl Fn() -> Outcome) -> Outcome {
    loop {
        // The versions are taken before the run, so that a change during it is not missed.
        let before = versions(scenarios(paths).flat_map(inputs_of));
        match run() {
            Err(End::Error(error)) => console::say(error),
            Err(End::ReaderLeft) => return Ok(()),
            _ => {}
        }
        console::say("Waiting for a change. Ctrl-C ends this.");
        while versions(before.keys().cloned().chain(scenarios(paths))) == before {
            thread::sleep(POLL_INTERVAL);
        }
        // An editor or a compiler may still be writing.
        thread::sleep(POLL_INTERVAL);
    }
}

fn scenarios(paths: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    paths.iter().flat_map(|path| Scenario::find(path).unwrap_or_default())
}

/// The files that decide a scenario's result. For one that cannot be read, that is its own file alone.
fn inputs_of(file: PathBuf) -> Vec<PathBuf> {
    match Scenario::open(&file) {
        Ok(scenario) => scenario.inputs(),
        Err(_) => vec![file],
    }
}
