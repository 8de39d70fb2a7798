//! Plays the matchstick firmware as a person would, by its display and buttons. The rules are written afresh here.

use std::collections::BTreeSet;

use breadbox::{Project, Simulation, View};

use crate::support::{millis, repository};

const SEEDS: u64 = 200;
/// The matches of each digit from 0 to 9, a bit a segment.
const DIGITS: [u8; 10] = [63, 6, 91, 79, 102, 109, 125, 7, 127, 111];
/// One dot of each segment of a digit, from the digit's top left.
const SEGMENT_DOTS: &[(usize, usize)] = &[(2, 0), (4, 1), (4, 4), (2, 6), (0, 4), (0, 1), (2, 3)];

/// A digit or the sign of the equation: its button, its left edge on the display, and a dot of each of its segments.
struct Column {
    button: &'static str,
    left: usize,
    dots: &'static [(usize, usize)],
}

const COLUMNS: [Column; 4] = [
    Column { button: "a", left: 0, dots: SEGMENT_DOTS },
    Column { button: "b", left: 6, dots: &[(2, 2)] },
    Column { button: "c", left: 12, dots: SEGMENT_DOTS },
    Column { button: "d", left: 24, dots: SEGMENT_DOTS },
];

/// A place for a match. Both numbers count from 0.
#[derive(Clone, Copy, Debug)]
struct Place {
    column: usize,
    segment: usize,
}

fn places() -> Vec<Place> {
    let mut places = Vec::new();
    for (column, Column { dots, .. }) in COLUMNS.iter().enumerate() {
        for segment in 0..dots.len() {
            places.push(Place { column, segment });
        }
    }
    places
}

#[derive(Clone, Copy, Debug)]
struct Move {
    from: Place,
    to: Place,
}

/// The matches of each column, a bit a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Equation([u8; 4]);

impl Equation {
    /// Reads the equation off the display.
    fn shown(board: &Simulation) -> Self {
        let View::Dots(grid) = board.view("matrix").unwrap() else { panic!("the matrix shows no dots") };
        let mut equation = Self([0; 4]);
        for place in places() {
            let column = &COLUMNS[place.column];
            let (x, y) = column.dots[place.segment];
            if grid.get(column.left + x, y).unwrap() {
                equation = equation.toggled(place);
            }
        }
        equation
    }

    fn has_match(self, place: Place) -> bool {
        self.0[place.column] & (1 << place.segment) != 0
    }

    fn toggled(mut self, place: Place) -> Self {
        self.0[place.column] ^= 1 << place.segment;
        self
    }

    fn after(self, Move { from, to }: Move) -> Self {
        self.toggled(from).toggled(to)
    }

    /// Whether the equation is true, or `None` if the matches of some digit form no digit.
    fn truth(self) -> Option<bool> {
        let digit = |column: usize| DIGITS.iter().position(|&matches| matches == self.0[column]);
        let first = digit(0)?;
        let is_plus = self.0[1] == 1;
        let second = digit(2)?;
        let result = digit(3)?;
        Some(if is_plus { first + second == result } else { first == result + second })
    }

    /// Every move of one match that makes the equation true.
    fn mending_moves(self) -> Vec<Move> {
        let (full, free): (Vec<Place>, Vec<Place>) = places().into_iter().partition(|&place| self.has_match(place));
        let mut moves = Vec::new();
        for &from in &full {
            for &to in &free {
                let candidate = Move { from, to };
                if self.after(candidate).truth() == Some(true) {
                    moves.push(candidate);
                }
            }
        }
        moves
    }
}

/// Steps to a place and confirms it.
///
/// A column's button steps through its full places while a match is to be taken, and through its free ones after that.
fn choose(board: &mut Simulation, place: Place) {
    let equation = Equation::shown(board);
    for segment in 0..=place.segment {
        if equation.has_match(Place { segment, ..place }) == equation.has_match(place) {
            board.press(COLUMNS[place.column].button).unwrap();
        }
    }
    board.press("confirm").unwrap();
}

fn led(board: &Simulation, id: &str) -> String {
    board.view(id).unwrap().to_string()
}

#[test]
fn every_equation_is_false_and_every_move_that_mends_it_wins() {
    let project = Project::open(repository().join("firmware/matchstick")).unwrap();
    let mut puzzles = BTreeSet::new();
    let mut saw_several_answers = false;
    for seed in 0..SEEDS {
        let mut dealt = project.start(seed).unwrap();
        dealt.run_for(millis(100)).unwrap();
        let puzzle = Equation::shown(&dealt);
        assert_eq!(puzzle.truth(), Some(false), "seed {seed} deals {puzzle:?}");
        let answers = puzzle.mending_moves();
        assert!(!answers.is_empty(), "seed {seed} deals {puzzle:?}, which no move mends");
        puzzles.insert(puzzle);
        saw_several_answers |= answers.len() > 1;

        for answer in answers {
            let context = format!("seed {seed}, {puzzle:?}, {answer:?}");
            let mut board = dealt.clone();
            choose(&mut board, answer.from);
            choose(&mut board, answer.to);
            assert_eq!(Equation::shown(&board), puzzle.after(answer), "{context}");
            assert_eq!(led(&board, "green"), "off", "{context}");
            assert_eq!(led(&board, "red"), "off", "{context}");
            board.press("confirm").unwrap();
            assert_eq!(led(&board, "green"), "on", "{context}");
            assert_eq!(led(&board, "red"), "off", "{context}");
            assert!(board.take_warnings().is_empty(), "{context}");
        }
    }
    assert!(puzzles.len() > 100, "{SEEDS} seeds deal only {} different equations", puzzles.len());
    assert!(saw_several_answers, "no equation shows that any true equation wins");
}
