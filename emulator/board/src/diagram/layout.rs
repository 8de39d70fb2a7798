//! The fixed facts of an assembled diagram: which parts it has, by name, and where they and their wires lie.

use std::collections::BTreeMap;

use breadbox_peripherals::art::{Color, Point};
use breadbox_peripherals::{Blueprint, Control, Gesture, LoosePin, Terminal, Timebase};

use super::probes::Channel;
use crate::boards::Board;
use crate::diagnostic::{Diagnostic, Result, Severity, suggest};

pub(crate) struct Placed {
    pub id: String,
    pub blueprint: Blueprint,
    pub controls: &'static [Control],
    pub origin: Point,
    /// Degrees clockwise about the centre of the part's box.
    pub rotation: f32,
    pub hidden: bool,
}

impl Placed {
    /// Where a point of the part lies in the diagram.
    pub fn locate(&self, (x, y): Point) -> Point {
        let (half_width, half_height) = (self.blueprint.size.0 / 2.0, self.blueprint.size.1 / 2.0);
        let (dx, dy) = turn((x - half_width, y - half_height), self.rotation);
        (self.origin.0 + half_width + dx, self.origin.1 + half_height + dy)
    }

    pub fn quarter_turns(&self) -> u8 {
        (self.rotation / 90.0).round() as u8 % 4
    }

    pub fn no_such_pin(&self, pin: &str) -> Diagnostic {
        let help = format!("its pins are {}", self.blueprint.describe_pins());
        Diagnostic::new(Severity::BadInput, format!("`{}` has no pin `{pin}`", self.id)).help(help)
    }
}

fn turn((x, y): Point, degrees: f32) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    (x * cos - y * sin, x * sin + y * cos)
}

/// A wire that is drawn.
pub(crate) struct Wire {
    pub points: Vec<Point>,
    pub color: Color,
    /// Its two ends, and one of them as a terminal.
    pub name: String,
    pub terminal: Terminal,
}

impl Wire {
    /// Follows Wokwi's `route`: moves from the start, then after `*` moves from the end, last first.
    pub fn route(from: Point, to: Point, route: &[String]) -> Vec<Point> {
        let (outward, inward) =
            route.iter().position(|step| step == "*").map_or((route, &[][..]), |star| route.split_at(star));
        let mut points = walk(from, outward.iter());
        let back = walk(to, inward.iter().rev());
        if let (Some(&(x, y)), Some(&(end_x, end_y))) = (points.last(), back.last()) {
            // With no `*`, the last move gives only a direction: it ends level with the second pin.
            let stretches = inward.is_empty() && points.len() > 1;
            if stretches {
                points.pop();
            }
            // Otherwise the gap is closed with a turn, so that it does not run back over that move.
            let across_first = outward.last().is_none_or(|step| step.starts_with('h') == stretches);
            points.push(if across_first { (end_x, y) } else { (x, end_y) });
        }
        points.extend(back.into_iter().rev());
        points
    }
}

fn walk<'a>(start: Point, steps: impl Iterator<Item = &'a String>) -> Vec<Point> {
    let moves = steps.filter_map(|step| {
        let length = step.get(1..)?.parse::<f32>().ok().filter(|length| length.abs() < 1e6)?;
        [('h', (length, 0.0)), ('v', (0.0, length))]
            .into_iter()
            .find(|&(axis, _)| step.starts_with(axis))
            .map(|(_, by)| by)
    });
    let moved = moves.scan(start, |at: &mut Point, (dx, dy)| {
        *at = (at.0 + dx, at.1 + dy);
        Some(*at)
    });
    [start].into_iter().chain(moved).collect()
}

/// A part's number here is its number in the circuit.
pub(crate) struct Layout {
    pub board: &'static Board,
    pub board_part: usize,
    pub timebase: Timebase,
    pub parts: Vec<Placed>,
    pub by_id: BTreeMap<String, usize>,
    pub wires: Vec<Wire>,
    pub loose_pins: Vec<LoosePin>,
    /// In the order of their terminals.
    pub channels: Vec<(Terminal, Channel)>,
}

impl Layout {
    pub fn find(&self, id: &str) -> Result<usize> {
        self.by_id.get(id).copied().ok_or_else(|| {
            let ids = self.parts.iter().filter(|part| !part.hidden).map(|part| part.id.as_str());
            Diagnostic::new(Severity::BadInput, format!("the diagram has no part `{id}`"))
                .help(suggest(id, "parts", ids))
        })
    }

    pub fn find_pin(&self, id: &str, pin: &str) -> Result<Terminal> {
        let part = self.find(id)?;
        let spot = self.parts[part].blueprint.find_pin(pin).ok_or_else(|| self.parts[part].no_such_pin(pin))?;
        Ok(Terminal { part, index: spot.terminal })
    }

    /// A part's control, by its name or by the label of its hotspot. An `id` such as `keypad:5` names both.
    pub fn control(&self, id: &str, name: &str) -> Result<(usize, &'static Control)> {
        let (id, name) =
            id.split_once(':').filter(|_| name == "pressed" && !self.by_id.contains_key(id)).unwrap_or((id, name));
        let part = self.find(id)?;
        let Placed { controls, blueprint, .. } = &self.parts[part];
        let named = |name: &str| controls.iter().find(|control| control.name == name);
        let labels = || blueprint.hotspots.iter().filter(|it| it.gesture == Gesture::Hold(1.0) && !it.label.is_empty());
        match named(name).or_else(|| named(labels().find(|hotspot| hotspot.label == name)?.control)) {
            Some(control) => Ok((part, control)),
            None => {
                let names = labels().map(|it| it.label.as_str()).chain(controls.iter().map(|control| control.name));
                let help = match labels().next().filter(|_| name == "pressed") {
                    Some(first) => format!("name one of its keys, as in `{id}:{}`", first.label),
                    None => suggest(name, "controls", names),
                };
                Err(Diagnostic::new(Severity::BadInput, format!("`{id}` has no control `{name}`")).help(help))
            }
        }
    }

    /// Checks that the part has the control and that the control takes the value.
    pub fn find_control(&self, id: &str, name: &str, value: f64) -> Result<(usize, &'static Control)> {
        let (part, control) = self.control(id, name)?;
        let (least, most) = control.range;
        if !(least..=most).contains(&value) {
            return Err(Diagnostic::new(
                Severity::BadInput,
                format!("`{name}` of `{id}` goes from {least} to {most}, not to {value}"),
            ));
        }
        Ok((part, control))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(steps: &[&str]) -> Vec<Point> {
        Wire::route((0.0, 0.0), (100.0, 50.0), &steps.iter().map(ToString::to_string).collect::<Vec<_>>())
    }

    /// As Wokwi draws such routes.
    #[test]
    fn the_last_move_ends_level_with_the_second_pin() {
        assert_eq!(route(&["v0"]), [(0.0, 0.0), (0.0, 50.0), (100.0, 50.0)]);
        assert_eq!(route(&["h0"]), [(0.0, 0.0), (100.0, 0.0), (100.0, 50.0)]);
        assert_eq!(route(&["v-20", "h130"]), [(0.0, 0.0), (0.0, -20.0), (100.0, -20.0), (100.0, 50.0)]);
    }

    #[test]
    fn moves_around_a_star_keep_their_lengths() {
        let points = [(0.0, 0.0), (0.0, 10.0), (110.0, 10.0), (110.0, 35.0), (110.0, 50.0), (100.0, 50.0)];
        assert_eq!(route(&["v10", "*", "v-15", "h10"]), points);
    }
}
