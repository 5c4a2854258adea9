//! The rule `renju`: the points on which X may not play, by rule 9 of the Renju International
//! Federation. X may not make an overline, two fours or two threes, unless the move also makes
//! five.
//!
//! Renju calls a cell a *point*, a mark a *stone*, and a forbidden move a *foul*.
//!
//! - An *overline* is six or more stones in a row.
//! - A *four* is a line that one more stone would make exactly five.
//! - A *straight four* is four stones in a row that make five at either end.
//! - A *three* is a line that one more stone would make a straight four.

use alloc::vec::Vec;

use super::Variant;
use crate::engine::cell::Offset;
use crate::engine::{Cell, Seat};

pub(super) const EXPLANATION: &str = "Black needs exactly five. Short of that it may not make \
    six or more, two fours or two open threes at once. White may.";

const DIRECTIONS: [Offset; 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
/// How many cells matter on either side of a point: four to complete a five, and one more to tell a
/// five from an overline.
const REACH: usize = 5;

/// Why a move is forbidden to X.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Foul {
    Overline,
    TwoFours,
    TwoThrees,
}

impl Foul {
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::Overline => "Black would make more than five in a row",
            Self::TwoFours => "Black would make two fours at once",
            Self::TwoThrees => "Black would make two open threes at once",
        }
    }
}

/// The foul that X would commit by playing on the free cell `cell`, if any.
pub(super) fn foul(board: &Variant, cell: Cell) -> Option<Foul> {
    foul_supposing(board, &mut Vec::new(), cell)
}

/// Like [`foul`], but as if X also had stones on the `supposed` cells.
fn foul_supposing(board: &Variant, supposed: &mut Vec<Cell>, cell: Cell) -> Option<Foul> {
    let lines = DIRECTIONS.map(|direction| LineWindow::through(board, supposed, cell, direction));
    if lines.iter().any(|line| line.run_length() == 5) {
        return None;
    } else if lines.iter().any(|line| line.run_length() > 5) {
        return Some(Foul::Overline);
    } else if lines.iter().map(|line| line.fours()).sum::<usize>() > 1 {
        return Some(Foul::TwoFours);
    }
    // The lines that look like threes. Each has yet to pass the test below.
    let apparent_threes = || {
        lines
            .iter()
            .zip(DIRECTIONS)
            .filter(|(line, _)| line.fours() == 0 && line.straight_four_places().next().is_some())
    };
    if apparent_threes().count() < 2 {
        return None;
    }
    // A three counts only if the stone that makes it a straight four would itself be allowed, and
    // would not make five, which ends the game before there is any four.
    supposed.push(cell);
    let is_true_three = |&(line, direction): &(&LineWindow, Offset)| {
        line.straight_four_places().any(|place| {
            cell_at(board, cell, direction, place).is_some_and(|next| {
                !makes_five(board, supposed, next)
                    && foul_supposing(board, supposed, next).is_none()
            })
        })
    };
    let threes = apparent_threes().filter(is_true_three).take(2).count();
    supposed.pop();
    (threes > 1).then_some(Foul::TwoThrees)
}

fn makes_five(board: &Variant, supposed: &[Cell], cell: Cell) -> bool {
    DIRECTIONS
        .into_iter()
        .any(|direction| LineWindow::through(board, supposed, cell, direction).run_length() == 5)
}

/// The cell at bit `place` of the [`LineWindow`] through `centre`, if that cell is on the board.
fn cell_at(board: &Variant, centre: Cell, (right, up): Offset, place: usize) -> Option<Cell> {
    let steps = place as i16 - REACH as i16;
    board.rules.size.shift(centre, (right * steps, up * steps))
}

/// The eleven places of a line that are centred on X's new stone, one bit each. The stone itself is
/// bit [`REACH`]. A place that holds an O, or is off the board, is in neither set.
#[derive(Clone, Copy)]
struct LineWindow {
    /// The places that hold X's stones.
    own: u16,
    /// The places that are empty.
    free: u16,
}

impl LineWindow {
    fn through(board: &Variant, supposed: &[Cell], cell: Cell, direction: Offset) -> Self {
        let mut line = Self { own: 1 << REACH, free: 0 };
        for place in (0..=2 * REACH).filter(|&place| place != REACH) {
            let Some(other) = cell_at(board, cell, direction, place) else { continue };
            match board.letter(other) {
                None if !supposed.contains(&other) => line.free |= 1 << place,
                // A supposed stone counts as a real one.
                None | Some(Seat::FIRST) => line.own |= 1 << place,
                Some(_) => {}
            }
        }
        line
    }

    /// The length of X's unbroken line through the centre.
    fn run_length(self) -> u32 {
        // Each shift brings one side of the centre to an end of the `u16`, where its bits are
        // counted.
        let centre_and_ahead = (self.own >> REACH).trailing_ones();
        let behind_centre = (self.own << (16 - REACH)).leading_ones();
        centre_and_ahead + behind_centre
    }

    /// Each free place within four of the centre, with the line that a stone there would give.
    fn with_one_more_stone(self) -> impl Iterator<Item = (usize, Self)> {
        // With fewer than three stones, one more can't make a four or a five.
        let places = (1..2 * REACH)
            .filter(move |place| self.own.count_ones() > 2 && self.free & 1 << place != 0);
        places.map(move |place| {
            (place, Self { own: self.own | 1 << place, free: self.free & !(1 << place) })
        })
    }

    /// The number of places on which one more stone makes exactly five.
    fn ways_to_five(self) -> usize {
        self.with_one_more_stone().filter(|(_, grown)| grown.run_length() == 5).count()
    }

    /// Whether the centre is one of four stones in a row that make five at either end.
    fn is_straight_four(self) -> bool {
        self.run_length() == 4 && self.ways_to_five() == 2
    }

    /// The number of fours in this line. A straight four counts as one. Otherwise each place that
    /// makes five counts as a four, so `X.XXX.X` holds two fours.
    fn fours(self) -> usize {
        if self.is_straight_four() { 1 } else { self.ways_to_five() }
    }

    /// The places on which one more stone makes a straight four.
    fn straight_four_places(self) -> impl Iterator<Item = usize> {
        self.with_one_more_stone()
            .filter_map(|(place, grown)| grown.is_straight_four().then_some(place))
    }
}
