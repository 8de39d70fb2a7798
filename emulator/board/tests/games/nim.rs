//! Plays the game of matches as a person would, by its buttons, its display and its LEDs.

use std::collections::BTreeSet;
use std::time::Duration;

use breadbox::{Project, Simulation, View};

use crate::support::{millis, repository};

const MATCHES: usize = 21;
/// The matches stand in the columns to the left of this one. Their number is written to the right.
const TABLE_WIDTH: usize = 23;
/// The time from the end of a press until the matches have burnt and the LEDs have changed over.
const BURN: Duration = millis(330);

/// How many presses of the mode button choose each opponent.
const EASY: usize = 1;
const HARD: usize = 2;

/// The numbers of matches that a player may take.
fn moves(left: usize) -> impl Iterator<Item = usize> {
    1..=left.min(3)
}

/// Whether the side to move can force a win, by trying every move. With none left, the other side took the last.
fn is_winning(left: usize) -> bool {
    left == 0 || moves(left).any(|count| !is_winning(left - count))
}

/// A game between a human and the computer.
#[derive(Clone)]
struct Table(Simulation);

impl Table {
    fn new(opponent: usize, seed: u64) -> Self {
        let project = Project::open(repository().join("firmware/nim")).unwrap();
        let mut board = project.start(seed).unwrap();
        board.run_for(millis(50)).unwrap();
        for _ in 0..opponent {
            board.press("mode").unwrap();
        }
        board.press("start").unwrap();
        let table = Self(board);
        assert_eq!(table.matches(), MATCHES);
        table
    }

    /// Counts the upright strokes in both rows. None may be half burnt.
    fn matches(&self) -> usize {
        let Ok(View::Dots(dots)) = self.0.view("matrix") else { panic!("the matrix shows no dots") };
        let mut count = 0;
        for top in [0, 5] {
            for x in 0..TABLE_WIDTH {
                let length = (top..top + 3).filter(|&y| dots.get(x, y).unwrap()).count();
                match length {
                    0 => {}
                    3 => count += 1,
                    _ => panic!("these are not matches:\n{}", View::Dots(dots)),
                }
            }
        }
        count
    }

    fn is_lit(&self, led: &str) -> bool {
        self.0.view(led).unwrap().to_string() == "on"
    }

    fn is_computers_turn(&self) -> bool {
        let human = self.is_lit("led1");
        let computer = self.is_lit("led2");
        assert_ne!(human, computer, "one LED should be lit");
        computer
    }

    /// Presses a button that makes a move. Gives the number of matches that are left after it.
    fn play(&mut self, button: &str) -> usize {
        let before = self.matches();
        let by_computer = self.is_computers_turn();
        self.0.press(button).unwrap();
        self.0.run_for(BURN).unwrap();
        assert_ne!(self.is_computers_turn(), by_computer, "the turn did not pass, with {before} left");

        // At the end the winner's name replaces the table.
        let printed = String::from_utf8(self.0.take_serial()).unwrap();
        let left = if printed.contains(" wins") { 0 } else { self.matches() };
        assert!(moves(before).any(|count| before - count == left), "{before} matches became {left}");
        if left == 0 {
            assert!(printed.contains(if by_computer { "Player wins" } else { "Computer wins" }), "{printed}");
        }
        left
    }

    /// Takes matches as the human. Gives the number that are left.
    fn take(&mut self, count: usize) -> usize {
        let before = self.matches();
        assert_eq!(self.play(&format!("take{count}")), before - count);
        before - count
    }

    /// Makes the computer move at once. Gives the number of matches that are left.
    fn hurry_computer(&mut self) -> usize {
        self.play("start")
    }
}

/// How many lines of play each side won.
#[derive(Debug, Default, PartialEq)]
struct Wins {
    human: usize,
    computer: usize,
}

/// Plays out every move that the human has, to the end of every game. `line` is each number of matches so far, and
/// `must_win` is whether the computer has had a winning position in it.
fn explore(mut table: Table, line: &[usize], must_win: bool, wins: &mut Wins) {
    let left = *line.last().unwrap();
    let then = |left| [line, &[left]].concat();
    match (left, table.is_computers_turn()) {
        // The winner's LED is lit.
        (0, true) => wins.computer += 1,
        (0, false) => {
            assert!(!must_win, "the computer threw away a win: {line:?}");
            wins.human += 1;
        }
        (_, true) => {
            let line = then(table.hurry_computer());
            explore(table, &line, must_win || is_winning(left), wins);
        }
        (_, false) => {
            for count in moves(left) {
                let mut branch = table.clone();
                let line = then(branch.take(count));
                explore(branch, &line, must_win, wins);
            }
        }
    }
}

#[test]
fn the_hard_computer_wins_every_line_when_the_human_opens() {
    assert!(!is_winning(MATCHES));
    let mut wins = Wins::default();
    explore(Table::new(HARD, 0), &[MATCHES], false, &mut wins);
    // The human has three choices five times, and then the last match.
    assert_eq!(wins, Wins { human: 0, computer: 3_usize.pow(5) });
}

#[test]
fn the_hard_computer_punishes_every_slip_when_it_opens() {
    let mut table = Table::new(HARD, 0);
    table.0.press("start").unwrap();
    assert!(table.is_computers_turn());
    let mut wins = Wins::default();
    explore(table, &[MATCHES], false, &mut wins);
    // One line is perfect. Each of its five moves has two slips, after which the human has 4, 3, 2, 1 or 0 choices.
    assert_eq!(wins, Wins { human: 1, computer: 2 * (81 + 27 + 9 + 3 + 1) });
}

/// A move of the computer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Reply {
    before: usize,
    taken: usize,
}

/// The easy computer's moves in a game in which the human always takes one match.
fn easy_replies(seed: u64) -> Vec<Reply> {
    let mut table = Table::new(EASY, seed);
    let mut replies = Vec::new();
    loop {
        let before = table.take(1);
        if before == 0 {
            return replies;
        }
        let left = table.hurry_computer();
        replies.push(Reply { before, taken: before - left });
        if left == 0 {
            return replies;
        }
    }
}

#[test]
fn the_easy_computer_plays_at_random_and_then_leaves_one() {
    let games: Vec<Vec<Reply>> = (0..12).map(easy_replies).collect();
    assert_eq!(easy_replies(0), games[0], "one seed should give one game");
    assert!(BTreeSet::from_iter(&games).len() > games.len() / 2, "seeds should give different games");

    let mut endings = BTreeSet::new();
    let mut taken_earlier = BTreeSet::new();
    for reply in games.concat() {
        if reply.before <= 3 {
            endings.insert(reply);
        } else {
            taken_earlier.insert(reply.taken);
        }
    }
    let best_endings = [Reply { before: 1, taken: 1 }, Reply { before: 2, taken: 1 }, Reply { before: 3, taken: 2 }];
    assert_eq!(endings, BTreeSet::from(best_endings));
    assert_eq!(taken_earlier, BTreeSet::from([1, 2, 3]));
}
