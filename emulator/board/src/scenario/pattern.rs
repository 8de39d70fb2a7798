//! Pictures as scenarios write them, with `?` for any pixel, and how two texts are shown side by side.

use breadbox_peripherals::{Grid, View};

use crate::diagnostic::Place;
use crate::diagnostic::Result;
use crate::formats::Node;

/// Wider pictures are shown one above the other.
const MAX_SIDE_BY_SIDE: usize = 40;

/// Rows of what is wanted, with `None` for anything.
type Cells<T> = Vec<Vec<Option<T>>>;

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    place: Place,
    rows: Vec<String>,
    /// How far each of red, green and blue may be off.
    tolerance: u8,
}

impl Pattern {
    pub fn read(picture: &Node, tolerance: u8) -> Result<Self> {
        let texts = picture.one_or_more().iter().map(Node::text).collect::<Result<Vec<&str>>>()?;
        let rows = texts.iter().flat_map(|text| text.lines().chain(text.is_empty().then_some("")));
        Ok(Self { place: picture.place.clone(), rows: rows.map(str::to_owned).collect(), tolerance })
    }

    /// `None` if the view matches, and otherwise both, with the differences marked.
    /// A pattern that this view could never match is an error.
    pub fn mismatch(&self, view: &View) -> Result<Option<String>> {
        let resolved = match view {
            View::Dots(grid) => self.resolve(grid, self.cells(dots)?, |want, have| want == have)?.map(View::Dots),
            View::Pixels(grid) => {
                let close = |want: u32, have: u32| {
                    want.to_le_bytes().into_iter().zip(have.to_le_bytes()).all(|(a, b)| a.abs_diff(b) <= self.tolerance)
                };
                self.resolve(grid, self.cells(pixels)?, close)?.map(View::Pixels)
            }
            View::Text(grid) => self.resolve(grid, self.characters(grid), |want, have| want == have)?.map(View::Text),
            _ => {
                return Err(self
                    .place
                    .error("this part shows no picture")
                    .help("`expect-text` looks at any text view"));
            }
        };
        Ok(resolved.map(|expected| side_by_side(&expected.to_string(), &view.to_string())))
    }

    /// The rows that are not blank, each as `read` takes it.
    fn cells<T>(&self, read: fn(&str) -> std::result::Result<Vec<Option<T>>, String>) -> Result<Cells<T>> {
        let rows = self.rows.iter().filter(|row| !row.trim().is_empty());
        rows.map(|row| read(row).map_err(|cause| self.place.error(cause))).collect()
    }

    /// Spaces count here, and what is left out at the end of a row or below the last is blank.
    fn characters(&self, actual: &Grid<char>) -> Cells<char> {
        let row = |y: usize| format!("{:1$}", self.rows.get(y).map_or("", |row| row.trim_end()), actual.width());
        let cells = |row: String| row.chars().map(|character| Some(character).filter(|&it| it != '?')).collect();
        (0..actual.height().max(self.rows.len())).map(row).map(cells).collect()
    }

    /// The actual picture with each wrong cell replaced by the expected one, if any is wrong.
    fn resolve<T: Copy + PartialEq>(
        &self,
        actual: &Grid<T>,
        rows: Cells<T>,
        matches: impl Fn(T, T) -> bool,
    ) -> Result<Option<Grid<T>>> {
        let (width, height) = (actual.width(), actual.height());
        if rows.len() != height || rows.iter().any(|row| row.len() != width) {
            return Err(self
                .place
                .error(format!("this picture must have {height} rows of {width} cells, as the part has")));
        }
        let have: Vec<&[T]> = actual.rows().collect();
        let cell = |x: usize, y: usize| rows[y][x].filter(|&want| !matches(want, have[y][x])).unwrap_or(have[y][x]);
        Ok(Some(Grid::from_fn(width, height, cell)).filter(|expected| expected != actual))
    }
}

fn dots(row: &str) -> std::result::Result<Vec<Option<bool>>, String> {
    let dot = |dot: char| match dot {
        '#' | '.' => Ok(Some(dot == '#')),
        '?' => Ok(None),
        other => Err(format!("{other:?} is not `#` for lit, `.` for dark or `?` for either")),
    };
    row.chars().filter(|dot| !dot.is_whitespace()).map(dot).collect()
}

fn pixels(row: &str) -> std::result::Result<Vec<Option<u32>>, String> {
    let pixel = |word: &str| match u32::from_str_radix(word, 16) {
        Ok(rgb) if word.len() == 6 => Ok(Some(rgb)),
        _ if word.chars().all(|c| c == '?') => Ok(None),
        _ => Err(format!("`{word}` is not a colour such as `ff8000`, or `?` for any")),
    };
    row.split_whitespace().map(pixel).collect()
}

/// Shows two texts, and a `^` for each character in which they differ.
pub(super) fn side_by_side(expected: &str, actual: &str) -> String {
    let count = expected.lines().count().max(actual.lines().count());
    let pairs =
        || expected.lines().chain(std::iter::repeat("")).zip(actual.lines().chain(std::iter::repeat(""))).take(count);
    let marks = |want: &str, have: &str| -> String {
        let (want, have): (Vec<char>, Vec<char>) = (want.chars().collect(), have.chars().collect());
        (0..want.len().max(have.len()))
            .map(|index| if want.get(index) == have.get(index) { ' ' } else { '^' })
            .collect()
    };
    let width =
        expected.lines().chain(actual.lines()).map(|line| line.chars().count()).fold("expected".len(), usize::max);
    let lines: Vec<String> = if width <= MAX_SIDE_BY_SIDE {
        let row = |want: &str, have: &str, marks: &str| format!("{want:width$} | {have:width$} | {marks}");
        let rows = pairs().map(|(want, have)| row(want, have, &marks(want, have)));
        [row("expected", "actual", "differences")].into_iter().chain(rows).collect()
    } else {
        let row = |(want, have): (&str, &str)| {
            if want == have {
                return vec![format!("         {have}")];
            }
            vec![format!("expected {want}"), format!("  actual {have}"), format!("         {}", marks(want, have))]
        };
        pairs().flat_map(row).collect()
    };
    lines.iter().map(|line| format!("    {}", line.trim_end())).collect::<Vec<_>>().join("\n")
}
