//! Which of the firmware's lines have run.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::Profile;
use crate::firmware::{LineRange, is_user_file};
use crate::simulation::Simulation;

/// How often each line of the firmware's own source has run. Its `Display` is an lcov tracefile.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// For each source file, how often each line has run, by line number.
    files: BTreeMap<Arc<Path>, BTreeMap<u32, u64>>,
}

impl Coverage {
    /// The coverage of one run, from the profile that listened to it. It is empty if the firmware has no source lines.
    ///
    /// A line's count is that of its most often run instruction.
    pub fn of(simulation: &Simulation, profile: &Profile) -> Self {
        let mut coverage = Self::default();
        for LineRange { addresses, line } in simulation.debug_info().source_map().lines() {
            let counts = coverage.files.entry(line.file).or_default();
            let count = counts.entry(line.number).or_default();
            *count = profile.most_runs(addresses).max(*count);
        }
        coverage.files.retain(|file, _| is_user_file(file));
        coverage
    }

    /// Adds the counts of another run to these, line by line.
    pub fn add(&mut self, other: &Self) {
        for (file, lines) in &other.files {
            let own_lines = self.files.entry(Arc::clone(file)).or_default();
            for (&number, count) in lines {
                *own_lines.entry(number).or_default() += count;
            }
        }
    }

    /// The number of lines that have run, and the number of lines that have any code, over all files.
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
            // A line break in a file's name would break the format.
            let name = file.display().to_string().replace(char::is_control, "?");
            writeln!(formatter, "TN:")?;
            writeln!(formatter, "SF:{name}")?;
            for (number, count) in lines {
                writeln!(formatter, "DA:{number},{count}")?;
            }
            writeln!(formatter, "LF:{}", lines.len())?;
            writeln!(formatter, "LH:{}", lines_run(lines))?;
            writeln!(formatter, "end_of_record")?;
        }
        Ok(())
    }
}
