//! The turns that are worth a look. Each is listed once, in whatever order its marks could be placed.

use std::cmp::Reverse;

use super::board::{Board, Point, Side};
use crate::bot::search::score::Score;

/// The most sequences of marks that are tried for the forcing turns of one position.
const FORCING_EFFORT: usize = 1024;

#[derive(Clone, Default)]
pub(super) struct Turn {
    /// In an order in which they are found again, if the rest of the turn is planned anew.
    pub(super) points: Vec<Point>,
    /// The sum of their [gains](Board::gain).
    pub(super) gain: Score,
    /// Of the position after it.
    hash: u64,
}

/// Turns of `marks` marks that leave the rival no win at once, best first. Beside the blocks, they
/// take their marks from the cells that gain the most, in about `effort` ways.
pub(super) fn quiet(board: &mut Board, side: Side, marks: usize, effort: usize) -> Vec<Turn> {
    let mut ranked: Vec<_> =
        board.free_points().map(|point| (Reverse(board.gain(side, point)), point)).collect();
    let width = width(2 * effort, marks).max(marks + 1);
    if ranked.len() > width {
        ranked.select_nth_unstable(width);
        ranked.truncate(width);
    }
    let shortlist: Vec<_> = ranked.into_iter().map(|(_, point)| point).collect();
    let mut builder = Builder { board, side, turn: Turn::default(), found: Vec::new() };
    builder.add_quiet(marks, &shortlist);
    builder.best_first()
}

/// Turns that leave the rival no win at once, and whose threats take all its marks to block. Best first.
pub(super) fn forcing(board: &mut Board, side: Side, marks: usize) -> Vec<Turn> {
    let mut builder = Builder { board, side, turn: Turn::default(), found: Vec::new() };
    builder.add_forcing(marks, width(FORCING_EFFORT, marks));
    builder.best_first()
}

/// Every way to block all of `attacker`'s threats with one turn, if each needs the whole turn.
pub(super) fn blocks(board: &Board, attacker: Side) -> Vec<Vec<Point>> {
    let mut found = Vec::new();
    find_blocks(board, attacker, board.per_turn, &mut Vec::new(), &mut |points| {
        let mut points = points.to_vec();
        points.sort_unstable();
        found.push(points);
        false
    });
    found.sort_unstable();
    found.dedup();
    found
}

pub(super) fn can_block(board: &Board, attacker: Side, marks: usize) -> bool {
    find_blocks(board, attacker, marks, &mut Vec::new(), &mut |_| true)
}

/// Adds at most `marks` to `chosen`, each in a threat that the others miss. Shows `is_enough` each
/// choice that blocks them all, until it says yes.
fn find_blocks(
    board: &Board,
    attacker: Side,
    marks: usize,
    chosen: &mut Vec<Point>,
    is_enough: &mut impl FnMut(&[Point]) -> bool,
) -> bool {
    let is_open = |&set: &usize| !board.gaps(set).any(|gap| chosen.contains(&gap));
    let Some(threat) = board.threats(attacker).find(is_open) else { return is_enough(chosen) };
    marks > 0
        && board.gaps(threat).any(|gap| {
            chosen.push(gap);
            let is_done = find_blocks(board, attacker, marks - 1, chosen, is_enough);
            chosen.pop();
            is_done
        })
}

/// How many cells to try for each of so many marks, to make at most `effort` sequences.
fn width(effort: usize, marks: usize) -> usize {
    // In integers, since each system rounds a root in its own way.
    let fits = |width: &usize| width.saturating_pow(marks.max(2) as u32) <= effort;
    (0..=effort.isqrt()).take_while(fits).last().unwrap_or(0)
}

/// Builds turns mark by mark, on the board.
struct Builder<'a> {
    board: &'a mut Board,
    side: Side,
    turn: Turn,
    found: Vec<Turn>,
}

impl Builder<'_> {
    fn add_quiet(&mut self, marks: usize, shortlist: &[Point]) {
        if let Some(gaps) = self.gaps_to_block(marks) {
            for gap in gaps {
                self.with(gap, |builder| builder.add_quiet(marks - 1, shortlist));
            }
        } else if marks == 0 {
            self.keep();
        } else {
            for (place, &point) in shortlist.iter().enumerate() {
                if self.board.is_free(point) {
                    self.with(point, |builder| {
                        builder.add_quiet(marks - 1, &shortlist[place + 1..])
                    });
                }
            }
        }
    }

    fn add_forcing(&mut self, marks: usize, width: usize) {
        let points = match self.gaps_to_block(marks) {
            Some(gaps) => gaps,
            None if marks > 0 => self.threatening_points(marks, width),
            None if can_block(self.board, self.side, self.board.per_turn - 1) => return,
            None => return self.keep(),
        };
        for point in points {
            self.with(point, |builder| builder.add_forcing(marks - 1, width));
        }
    }

    /// If the rival threatens to win: the cells of one threat, of which the turn must take one. There
    /// are none if it has too few marks to block every threat.
    fn gaps_to_block(&self, marks: usize) -> Option<Vec<Point>> {
        let rival = 1 - self.side;
        let gaps = self.board.gaps(self.board.threats(rival).next()?);
        Some(if can_block(self.board, rival, marks) { gaps.collect() } else { Vec::new() })
    }

    /// The best `width` cells of the sets that so many `marks` can make into threats.
    fn threatening_points(&self, marks: usize, width: usize) -> Vec<Point> {
        let sets =
            self.board.within(self.side, self.board.per_turn + marks.min(self.board.per_turn));
        let mut points: Vec<_> = sets.flat_map(|set| self.board.gaps(set)).collect();
        points.sort_unstable();
        points.dedup();
        if points.len() > width {
            points.sort_by_cached_key(|&point| Reverse(self.board.gain(self.side, point)));
            points.truncate(width);
        }
        points
    }

    fn with(&mut self, point: Point, go_on: impl FnOnce(&mut Self)) {
        let gain = self.board.gain(self.side, point);
        self.board.place(self.side, point);
        self.turn.points.push(point);
        self.turn.gain += gain;
        go_on(self);
        self.turn.gain -= gain;
        self.turn.points.pop();
        self.board.take_back(self.side, point);
    }

    fn keep(&mut self) {
        self.found.push(Turn { hash: self.board.hash(), ..self.turn.clone() });
    }

    fn best_first(mut self) -> Vec<Turn> {
        self.found.sort_by_key(|turn| (Reverse(turn.gain), turn.hash));
        self.found.dedup_by_key(|turn| turn.hash);
        self.found
    }
}
