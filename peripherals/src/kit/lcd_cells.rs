//! The geometry of a character LCD's cells and dots, which its drawing and its screenshot share.

/// The number of dots across a character's cell.
pub(crate) const DOT_COLUMNS: usize = 5;
/// The number of dots down a character's cell.
pub(crate) const DOT_ROWS: usize = 8;
/// The row of dots that the underline cursor lights.
pub(crate) const UNDERLINE_ROW: usize = 7;

/// The layout of a character LCD in one direction, in millimetres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    /// The size of a dot.
    pub dot: f64,
    /// The distance from one dot to the next.
    pub dot_pitch: f64,
    /// The size of a character's cell.
    pub cell: f64,
    /// The distance from one cell to the next.
    pub cell_pitch: f64,
    /// The size of the whole picture, divided by the number of cells.
    pub size_per_cell: f64,
}

/// A character LCD's layout from left to right.
pub(crate) const ACROSS: Axis = Axis { dot: 0.55, dot_pitch: 0.6, cell: 2.95, cell_pitch: 3.55, size_per_cell: 3.5125 };
/// A character LCD's layout from top to bottom.
pub(crate) const DOWN: Axis = Axis { dot: 0.65, dot_pitch: 0.7, cell: 5.55, cell_pitch: 5.95, size_per_cell: 5.75 };
