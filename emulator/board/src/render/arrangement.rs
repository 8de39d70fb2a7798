//! Where each part goes in a picture: as the diagram has it, or with only what a player needs.

use breadbox_peripherals::View;
use breadbox_peripherals::art::{Area, Point};
use tiny_skia::Transform;

use crate::diagram::{Layout, Placed};
use crate::simulation::Simulation;

/// Room around the diagram, which also holds the captions of parts at its edge.
const MARGIN: f32 = 36.0;
const MAX_ZOOM: f32 = 4.0;
/// In the play view: the share of the height that is for the controls, and the widest gaps that are kept.
const CONTROLS_SHARE: f32 = 0.24;
const DISPLAY_GAP: f32 = 14.0;
const CONTROL_GAP: f32 = 44.0;

/// From a part's own coordinates to pixels, for each part that is shown.
pub(super) type Placements = Vec<Option<Transform>>;

pub(super) fn around(mut points: impl Iterator<Item = Point>) -> Area {
    let first = points.next().unwrap_or_default();
    let (low, high) = points
        .fold((first, first), |(low, high), (x, y)| ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))));
    Area::new(low.0, low.1, high.0 - low.0, high.1 - low.1)
}

pub(super) fn corners((width, height): (f32, f32)) -> impl Iterator<Item = Point> {
    [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)].into_iter()
}

fn outline(placed: &Placed) -> impl Iterator<Item = Point> {
    // A sensor's sliders may lie beside its body.
    let hotspots = placed.blueprint.hotspots.iter().map(|hotspot| hotspot.area).filter(|area| area.width > 0.0);
    let around =
        hotspots.flat_map(|area| corners((area.width, area.height)).map(move |(x, y)| (area.x + x, area.y + y)));
    corners(placed.blueprint.size).chain(around).map(|corner| placed.locate(corner))
}

pub(super) fn bounds(layout: &Layout) -> Area {
    let parts = layout.parts.iter().filter(|part| !part.hidden).flat_map(outline);
    let tight = around(parts.chain(layout.wires.iter().flat_map(|wire| wire.points.iter().copied())));
    Area::around(tight.centre(), tight.width + 2.0 * MARGIN, tight.height + 2.0 * MARGIN)
}

pub(super) fn zoom_to_fit(content: Area, frame: Area) -> f32 {
    (frame.width / content.width).min(frame.height / content.height).min(MAX_ZOOM)
}

fn centred(content: Area, frame: Area, zoom: f32) -> Transform {
    let ((x, y), (to_x, to_y)) = (content.centre(), frame.centre());
    Transform::from_row(zoom, 0.0, 0.0, zoom, to_x - zoom * x, to_y - zoom * y)
}

fn placement(view: Transform, placed: &Placed) -> Transform {
    let (width, height) = placed.blueprint.size;
    view.pre_translate(placed.origin.0, placed.origin.1).pre_concat(Transform::from_rotate_at(
        placed.rotation,
        width / 2.0,
        height / 2.0,
    ))
}

/// The whole diagram, and the transform from its coordinates, which wires need.
pub(super) fn whole(layout: &Layout, frame: Area) -> (Placements, Transform) {
    let view = centred(bounds(layout), frame, zoom_to_fit(bounds(layout), frame));
    (layout.parts.iter().map(|placed| (!placed.hidden).then(|| placement(view, placed))).collect(), view)
}

/// The displays, large, above the controls. Each group keeps its order, without the space that wires took.
pub(super) fn for_play(simulation: &Simulation, frame: Area) -> Placements {
    let layout = simulation.layout();
    let shown = || (0..layout.parts.len()).filter(|&part| !layout.parts[part].hidden);
    let gives_light = |&part: &usize| {
        part != layout.board_part && simulation.view_of(part).is_some_and(|view| !matches!(view, View::Notes(_)))
    };
    let controls: Vec<usize> = shown().filter(|&part| !layout.parts[part].controls.is_empty()).collect();
    let mut displays: Vec<usize> = shown().filter(gives_light).collect();
    if displays.is_empty() {
        displays.push(layout.board_part);
    }
    let split = frame.height * if controls.is_empty() { 1.0 } else { 1.0 - CONTROLS_SHARE };
    let (above, below) = (Area { height: split, ..frame }, Area { y: split, height: frame.height - split, ..frame });

    let mut placements = vec![None; layout.parts.len()];
    for (group, frame, gap) in [(displays, above, DISPLAY_GAP), (controls, below, CONTROL_GAP)] {
        let areas: Vec<Area> = group.iter().map(|&part| around(outline(&layout.parts[part]))).collect();
        let left = closing(areas.iter().map(|area| (area.x, area.width)), gap);
        let up = closing(areas.iter().map(|area| (area.y, area.height)), gap);
        let moved = areas.iter().enumerate().flat_map(|(index, area)| {
            let (x, y) = (area.x - left[index], area.y - up[index]);
            [(x - gap / 2.0, y - gap / 2.0), (x + area.width + gap / 2.0, y + area.height + gap * 0.7)]
        });
        let content = around(moved);
        let view = centred(
            content,
            frame,
            (frame.width / content.width).min(frame.height / content.height).min(3.0 * MAX_ZOOM),
        );
        for (index, &part) in group.iter().enumerate() {
            placements[part] = Some(placement(view.pre_translate(-left[index], -up[index]), &layout.parts[part]));
        }
    }
    placements
}

/// How far back each span, given by its start and length, moves when no gap may be wider than `widest`.
fn closing(spans: impl Iterator<Item = (f32, f32)>, widest: f32) -> Vec<f32> {
    let mut spans: Vec<(usize, (f32, f32))> = spans.enumerate().collect();
    spans.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
    let (mut shifts, mut shift, mut reached) = (vec![0.0; spans.len()], 0.0, None::<f32>);
    for (index, (start, length)) in spans {
        shift += reached.map_or(0.0, |reached| (start - reached - widest).max(0.0));
        reached = Some(reached.unwrap_or(start).max(start + length));
        shifts[index] = shift;
    }
    shifts
}
