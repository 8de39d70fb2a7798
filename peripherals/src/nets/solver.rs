//! The voltages of an island's nets, by nodal analysis, cached for each state of the island's drivers and switches.

use rustc_hash::FxHashMap;

use super::wiring::{BranchEnd, Island, IslandDriver};
use crate::base::Drive;

/// The resistance of a closed switch, and the least that any resistor or driver has.
const CONTACT_OHMS: f64 = 0.01;
/// The cache is emptied when it holds this many numbers, so that it cannot grow with simulated time.
const CACHE_LIMIT: usize = 1 << 18;

/// The microvolts of each net of an island, or `None` where a net floats.
type Solution = Box<[Option<u32>]>;

/// Solves islands, and remembers the solutions.
#[derive(Debug, Default)]
pub(crate) struct Solver {
    /// The index in `solutions` for each key that has been solved.
    indices: FxHashMap<Box<[u64]>, usize>,
    solutions: Vec<Solution>,
    /// How many numbers the cached keys and solutions hold in all.
    cached_numbers: usize,
    /// The current cache key: an island's number, its drives and its closed switches. Reusing it saves an allocation.
    key: Vec<u64>,
}

/// A cache is not state, so a saved circuit starts with an empty one.
impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Solver {
    /// The voltages of the island with this number. `drives` and `closed` cover the whole circuit.
    pub fn solve(&mut self, number: usize, island: &Island, drives: &[Drive], closed: &[bool]) -> &[Option<u32>] {
        self.key.clear();
        self.key.push(number as u64);
        self.key.extend(island.drivers.iter().map(|driver| packed(drives[driver.terminal])));
        for branch in &island.branches {
            if closed[branch.number] {
                self.key.push(branch.number as u64);
            }
        }
        let index = match self.indices.get(self.key.as_slice()) {
            Some(&index) => index,
            None => {
                let solution = Network::new(island, drives, closed).solve();
                self.remember(solution)
            }
        };
        &self.solutions[index]
    }

    /// Caches the solution for the current key, and returns its index.
    fn remember(&mut self, solution: Solution) -> usize {
        if self.cached_numbers > CACHE_LIMIT {
            self.indices.clear();
            self.solutions.clear();
            self.cached_numbers = 0;
        }
        let index = self.solutions.len();
        self.cached_numbers += self.key.len() + solution.len();
        self.indices.insert(self.key.as_slice().into(), index);
        self.solutions.push(solution);
        index
    }
}

/// A drive as one number of a cache key.
#[inline]
fn packed(drive: Drive) -> u64 {
    u64::from(drive.microvolts) << 32 | u64::from(drive.ohms)
}

/// An island as conductances, in siemens. Each net's sources are summed into one, their Norton equivalent.
struct Network {
    /// The conductance between each pair of nets.
    between: Vec<Vec<f64>>,
    /// The conductance from each net to its sources.
    to_sources: Vec<f64>,
    /// The current that each net's sources would deliver into 0 V.
    microamps: Vec<f64>,
}

impl Network {
    fn new(island: &Island, drives: &[Drive], closed: &[bool]) -> Self {
        let count = island.nets.len();
        let mut network =
            Self { between: vec![vec![0.0; count]; count], to_sources: vec![0.0; count], microamps: vec![0.0; count] };
        for &IslandDriver { terminal, place } in &island.drivers {
            let drive = drives[terminal];
            if let Some(microvolts) = drive.unloaded() {
                network.add_resistor([BranchEnd::Net(place), BranchEnd::Rail(microvolts)], drive.ohms.into());
            }
        }
        for branch in &island.branches {
            match branch.ohms {
                Some(ohms) => network.add_resistor(branch.ends, ohms),
                None if closed[branch.number] => network.add_resistor(branch.ends, CONTACT_OHMS),
                None => {}
            }
        }
        network
    }

    /// Adds a resistor between two nets, or between a net and a fixed voltage.
    fn add_resistor(&mut self, ends: [BranchEnd; 2], ohms: f64) {
        let siemens = 1.0 / ohms.max(CONTACT_OHMS);
        match ends {
            [BranchEnd::Net(a), BranchEnd::Net(b)] => {
                self.between[a][b] += siemens;
                self.between[b][a] += siemens;
            }
            [BranchEnd::Net(net), BranchEnd::Rail(microvolts)] | [BranchEnd::Rail(microvolts), BranchEnd::Net(net)] => {
                self.to_sources[net] += siemens;
                self.microamps[net] += siemens * f64::from(microvolts);
            }
            [BranchEnd::Rail(_), BranchEnd::Rail(_)] => {}
        }
    }

    /// Eliminates the nets from the last to the first, and then finds their voltages from the first to the last.
    fn solve(mut self) -> Solution {
        let count = self.between.len();
        let mut totals = vec![0.0; count];
        for net in (0..count).rev() {
            totals[net] = self.eliminate(net);
        }
        let mut voltages: Vec<Option<f64>> = Vec::with_capacity(count);
        for (net, &total) in totals.iter().enumerate() {
            voltages.push(self.voltage(net, total, &voltages));
        }
        voltages.into_iter().map(|voltage| voltage.map(|microvolts| microvolts.round() as u32)).collect()
    }

    /// Removes the last remaining net with the star-mesh transform, and returns that net's total conductance.
    ///
    /// The transform only ever adds, so it loses no precision, and a group of nets with no source ends in a net whose
    /// total is exactly zero.
    fn eliminate(&mut self, net: usize) -> f64 {
        let (earlier_rows, later_rows) = self.between.split_at_mut(net);
        let star = &later_rows[0][..net];
        let total = self.to_sources[net] + star.iter().sum::<f64>();
        for (neighbour, &siemens) in star.iter().enumerate() {
            if siemens > 0.0 {
                let share = siemens / total;
                self.to_sources[neighbour] += share * self.to_sources[net];
                self.microamps[neighbour] += share * self.microamps[net];
                for (mesh, other) in earlier_rows[neighbour].iter_mut().zip(&star[..neighbour]) {
                    *mesh += share * other;
                }
            }
        }
        total
    }

    /// The microvolts of an eliminated net, from its total conductance and the voltages of the nets before it.
    fn voltage(&self, net: usize, total: f64, earlier_voltages: &[Option<f64>]) -> Option<f64> {
        if total == 0.0 {
            return None;
        }
        let mut inflow = 0.0;
        for (&siemens, &voltage) in self.between[net].iter().zip(earlier_voltages) {
            if siemens > 0.0 {
                // A net that is joined to a floating net floats too.
                inflow += siemens * voltage?;
            }
        }
        Some((inflow + self.microamps[net]) / total)
    }
}
