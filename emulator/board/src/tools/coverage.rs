//! Which of the firmware's lines have run.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::Profile;
use crate::firmware::Line;
use crate::simulation::Simulation;

/// How often each line of the firmware's own source has run. Its `Display` is an lcov tracefile.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// For each file, the count of each line by its number.
    files: BTreeMap<Arc<Path>, BTreeMap<u32, u64>>,
}

impl Coverage {
    /// The coverage of one run, from the profile that listened to it. It is empty if the firmware has no source lines.
    ///
    /// A line counts as often as the instruction of it that ran most.
    pub fn of(simulation: &Simulation, profile: &Profile) -> Self {
        let mut coverage = Self::default();
        for (addresses, Line { file, number }) in simulation.debug_info().source_map().lines() {
            let count = coverage.files.entry(file).or_default().entry(number).or_default();
            *count = profile.most_runs(addresses).max(*count);
        }
        coverage.files.retain(|file, _| Line { file: Arc::clone(file), number: 0 }.is_own());
        coverage
    }

    /// Adds the counts of another run.
    pub fn add(&mut self, other: &Self) {
        for (file, lines) in &other.files {
            let own_lines = self.files.entry(Arc::clone(file)).or_default();
            for (&number, count) in lines {
                *own_lines.entry(number).or_default() += count;
            }
        }
    }

    /// How many lines have run, and how many have any code.
    pub fn totals(&self) -> (usize, usize) {
        let run = self.files.values().map(lines_run).sum();
        let all = self.files.values().map(BTreeMap::len).sum();
        (run, all)
    }
}

fn lines_run(lines: &BTreeMap<u32, u64>) -> usize {
    lines.values().filter(|&&count| count > 0).count()
}

impl fmt::Display for Coverage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (file, lines) in &self.files {
            let name = file.display().to_string().replace(char::is_control, "?");
            writeln!(formatter, "TN:\nSF:{name}")?;
            for (number, count) in lines {
                writeln!(formatter, "DA:{number},{count}")?;
            }
            writeln!(formatter, "LF:{}\nLH:{}\nend_of_record", lines.len(), lines_run(lines))?;
        }
        Ok(())
    }
}
