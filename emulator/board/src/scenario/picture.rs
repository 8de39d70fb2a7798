//! Pictures as scenarios write them, with `?` for any pixel.

use breadbox_peripherals::{Grid, View};

use super::diff::side_by_side;
use crate::diagnostic::{Place, Result};
use crate::formats::Node;

/// The cells that are wanted in one row, with `None` for any.
type Row<T> = Vec<Option<T>>;

/// A picture that a part is to show. What its characters mean depends on the part.
#[derive(Clone, Debug)]
pub(super) struct PicturePattern {
    place: Place,
    lines: Vec<String>,
    /// How far each of red, green and blue may be off.
    tolerance: u8,
}

impl PicturePattern {
    /// Reads one text of several lines, or a list of texts.
    pub fn read(picture: &Node, tolerance: u8) -> Result<Self> {
        let mut lines = Vec::new();
        for item in picture.one_or_more() {
            match item.text()? {
                "" => lines.push(String::new()),
                text => lines.extend(text.lines().map(str::to_owned)),
            }
        }
        Ok(Self { place: picture.place.clone(), lines, tolerance })
    }

    /// The pattern beside the view, with the differences marked, or `None` if they match. A pattern that this view
    /// could never match is an error.
    pub fn mismatch(&self, view: &View) -> Result<Option<String>> {
        let expected = match view {
            View::Dots(grid) => View::Dots(self.nearest_match(grid, &self.rows(Self::dots)?, |a, b| a == b)?),
            View::Pixels(grid) => {
                let rows = self.rows(Self::pixels)?;
                View::Pixels(self.nearest_match(grid, &rows, |a, b| self.are_close_colors(a, b))?)
            }
            View::Text(grid) => View::Text(self.nearest_match(grid, &self.characters(grid), |a, b| a == b)?),
            _ => {
                let help = "`expect-text` looks at any text view";
                return Err(self.place.error("this part shows no picture").help(help));
            }
        };
        Ok((expected != *view).then(|| side_by_side(&expected.to_string(), &view.to_string())))
    }

    fn are_close_colors(&self, first: u32, second: u32) -> bool {
        let mut channels = first.to_le_bytes().into_iter().zip(second.to_le_bytes());
        channels.all(|(first, second)| first.abs_diff(second) <= self.tolerance)
    }

    /// The lines that are not blank, each as `read_row` takes it.
    fn rows<T>(&self, read_row: fn(&Self, &str) -> Result<Row<T>>) -> Result<Vec<Row<T>>> {
        self.lines.iter().filter(|line| !line.trim().is_empty()).map(|line| read_row(self, line)).collect()
    }

    fn dots(&self, line: &str) -> Result<Row<bool>> {
        let dot = |character: char| match character {
            '#' => Ok(Some(true)),
            '.' => Ok(Some(false)),
            '?' => Ok(None),
            other => Err(self.place.error(format!("{other:?} is not `#` for lit, `.` for dark or `?` for either"))),
        };
        line.chars().filter(|character| !character.is_whitespace()).map(dot).collect()
    }

    fn pixels(&self, line: &str) -> Result<Row<u32>> {
        let pixel = |word: &str| match u32::from_str_radix(word, 16) {
            Ok(color) if word.len() == 6 => Ok(Some(color)),
            _ if word.chars().all(|character| character == '?') => Ok(None),
            _ => Err(self.place.error(format!("`{word}` is not a colour such as `ff8000`, or `?` for any"))),
        };
        line.split_whitespace().map(pixel).collect()
    }

    /// The rows of a character display. Spaces count, and what is left out at the right or at the bottom is blank.
    fn characters(&self, actual: &Grid<char>) -> Vec<Row<char>> {
        let width = actual.width();
        let mut rows = Vec::new();
        for y in 0..actual.height().max(self.lines.len()) {
            let line = self.lines.get(y).map_or("", |line| line.trim_end());
            let padded = format!("{line:width$}");
            rows.push(padded.chars().map(|character| (character != '?').then_some(character)).collect());
        }
        rows
    }

    /// The actual picture, with each wrong cell replaced by the wanted one.
    fn nearest_match<T: Copy>(
        &self,
        actual: &Grid<T>,
        wanted: &[Row<T>],
        matches: impl Fn(T, T) -> bool,
    ) -> Result<Grid<T>> {
        let width = actual.width();
        let height = actual.height();
        if wanted.len() != height || wanted.iter().any(|row| row.len() != width) {
            let cause = format!("this picture must have {height} rows of {width} cells, as the part has");
            return Err(self.place.error(cause));
        }
        let actual: Vec<&[T]> = actual.rows().collect();
        Ok(Grid::from_fn(width, height, |x, y| match wanted[y][x] {
            Some(cell) if !matches(cell, actual[y][x]) => cell,
            _ => actual[y][x],
        }))
    }
}
