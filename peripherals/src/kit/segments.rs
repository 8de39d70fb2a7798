//! The geometry of a seven-segment digit, which its drawing and its screenshot share.

use crate::art::Point;

/// The number of segments in a digit, without its decimal point.
pub(crate) const SEGMENTS: usize = 7;

/// The ends of segments `A` to `G`, in segment lengths from the top left corner of an upright digit.
pub(crate) const SEGMENT_ENDS: [[(u8, u8); 2]; SEGMENTS] = [
    [(0, 0), (1, 0)],
    [(1, 0), (1, 1)],
    [(1, 1), (1, 2)],
    [(0, 2), (1, 2)],
    [(0, 1), (0, 2)],
    [(0, 0), (0, 1)],
    [(0, 1), (1, 1)],
];

/// The corners of a segment, clockwise: a pointed bar that runs right or down, and stops `gap` short of both ends.
pub(crate) fn segment_outline([from, to]: [Point; 2], gap: f32, half_thickness: f32) -> [Point; 6] {
    let (_, from_y) = from;
    let (_, to_y) = to;
    let is_horizontal = from_y == to_y;
    let corner = |(x, y): Point, along: f32, across: f32| {
        if is_horizontal { (x + along, y + across) } else { (x - across, y + along) }
    };
    let shoulder = gap + half_thickness;
    [
        corner(from, gap, 0.0),
        corner(from, shoulder, -half_thickness),
        corner(to, -shoulder, -half_thickness),
        corner(to, -gap, 0.0),
        corner(to, -shoulder, half_thickness),
        corner(from, shoulder, half_thickness),
    ]
}
