//! Steps that follow a part through time: until it stands still, or to count its blinks.

use std::time::Duration;

use breadbox_peripherals::{Digit, View};

use super::step::Named;
use crate::diagnostic::Result;
use crate::formats::Node;
use crate::simulation::Simulation;

const STABLE_TIME: Duration = Duration::from_millis(200);
/// A shorter darkness is PWM or a scan, not the gap between two blinks.
const SHORTEST_GAP: Duration = Duration::from_millis(10);

#[derive(Clone, Debug)]
pub(super) struct Watch {
    part: Named,
    goal: Goal,
}

#[derive(Clone, Copy, Debug)]
enum Goal {
    Stable(Duration),
    /// Exactly that many in the time, or with no time, the wait for that many.
    Blinks(u64, Option<Duration>),
}

impl Watch {
    pub fn read_stable(value: &Node) -> Result<Self> {
        if !value.is_map() {
            return Ok(Self { part: Named::read(value)?, goal: Goal::Stable(STABLE_TIME) });
        }
        let fields = value.fields()?.only(&["part-id", "for"])?;
        let time = fields.read("for", Node::duration)?.unwrap_or(STABLE_TIME);
        Ok(Self { part: Named::read(fields.require("part-id")?)?, goal: Goal::Stable(time) })
    }

    pub fn read_blinks(value: &Node, waits: bool) -> Result<Self> {
        let fields =
            value.fields()?.only(if waits { &["part-id", "count"] } else { &["part-id", "count", "within"] })?;
        let within = if waits { None } else { Some(fields.require("within")?.duration()?) };
        Ok(Self {
            part: Named::read(fields.require("part-id")?)?,
            goal: Goal::Blinks(fields.require("count")?.count(u64::MAX)?, within),
        })
    }

    /// How long it watches, if it does not wait for its goal.
    pub fn fixed_time(&self) -> Option<Duration> {
        if let Goal::Blinks(_, within) = self.goal { within } else { None }
    }

    pub fn begin(&self, simulation: &Simulation) -> Result<Watcher<'_>> {
        let (view, now) = (self.part.blame(simulation.view(&self.part.id))?, simulation.elapsed());
        if matches!((&view, self.goal), (View::Notes(_) | View::Angle(_), Goal::Blinks(..))) {
            return Err(self.part.place.error(format!("`{}` gives no light", self.part.id)));
        }
        Ok(Watcher { watch: self, changed_at: now, lit_at: is_lit(&view, &view).then_some(now), blinks: 0, view })
    }
}

/// Whether a part has given light at any time since it showed `before`.
fn is_lit(view: &View, before: &View) -> bool {
    match (view, before) {
        (View::Lamp(lamp), View::Lamp(before)) => lamp.lit || lamp.flashes != before.flashes,
        (View::Dots(grid), _) => grid.rows().flatten().any(|&lit| lit),
        (View::Pixels(grid), _) => grid.rows().flatten().any(|&color| color != 0),
        (View::Text(grid), _) => grid.rows().flatten().any(|&character| character != ' '),
        (View::Digits(digits), _) => digits.iter().any(|&digit| digit != Digit::default()),
        _ => false,
    }
}

pub(super) struct Watcher<'a> {
    watch: &'a Watch,
    view: View,
    changed_at: Duration,
    lit_at: Option<Duration>,
    blinks: u64,
}

impl Watcher<'_> {
    /// Takes another look, and says why the goal is not met, if it is not.
    pub fn look(&mut self, simulation: &Simulation) -> Result<Option<String>> {
        let (id, now) = (&self.watch.part.id, simulation.elapsed());
        let view = simulation.view(id)?;
        if is_lit(&view, &self.view) {
            self.blinks += u64::from(self.lit_at.replace(now).is_none_or(|then| now - then > SHORTEST_GAP));
        }
        if view != self.view && view.to_string() != self.view.to_string() {
            self.changed_at = now;
        }
        self.view = view;
        Ok(match self.watch.goal {
            Goal::Stable(time) => {
                (now - self.changed_at < time).then(|| format!("`{id}` has not stood still for {time:?}"))
            }
            Goal::Blinks(count, _) => {
                (self.blinks != count).then(|| format!("`{id}` has blinked {} times, not {count}", self.blinks))
            }
        })
    }
}
