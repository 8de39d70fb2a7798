//! One alarm for each part. Alarms that are due at the same time ring in the order of the parts.

use std::collections::BTreeSet;

use crate::base::NEVER;

/// The time at which a part wants to be woken. The order of the fields is the order in which alarms ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Alarm {
    pub time: u64,
    pub part: usize,
}

/// The alarms of all the parts of a circuit.
#[derive(Clone, Debug)]
pub(crate) struct Alarms {
    /// The time of each part's alarm, or [`NEVER`] if it is not set.
    times: Vec<u64>,
    /// The alarms that are set, earliest first.
    queue: BTreeSet<Alarm>,
    /// The time of the earliest alarm, or [`NEVER`].
    next: u64,
}

impl Alarms {
    pub fn new(parts: usize) -> Self {
        Self { times: vec![NEVER; parts], queue: BTreeSet::new(), next: NEVER }
    }

    /// The time of the earliest alarm, or [`NEVER`].
    #[inline]
    pub fn next(&self) -> u64 {
        self.next
    }

    /// The time of each part's alarm, which is the whole state of the alarms.
    pub fn times(&self) -> &[u64] {
        // The queue and the earliest time are caches, worked out from `times`.
        let Self { times, queue: _, next: _ } = self;
        times
    }

    /// Replaces a part's alarm. A time of [`NEVER`] cancels it.
    pub fn set(&mut self, part: usize, time: u64) {
        self.queue.remove(&Alarm { time: self.times[part], part });
        self.times[part] = time;
        if time != NEVER {
            self.queue.insert(Alarm { time, part });
        }
        self.next = self.queue.first().map_or(NEVER, |alarm| alarm.time);
    }

    /// Removes and returns the earliest alarm, if it is due by `now`.
    #[inline]
    pub fn take_due(&mut self, now: u64) -> Option<Alarm> {
        if self.next > now {
            return None;
        }
        let alarm = *self.queue.first()?;
        self.set(alarm.part, NEVER);
        Some(alarm)
    }
}
