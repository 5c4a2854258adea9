//! Generates the whole turns that are worth searching. Each is listed once, in whatever order its
//! marks could be placed. A *threat* is a winning set that one turn can fill.

use std::cmp::Reverse;

use super::board::{Board, CellIndex, Side};
use super::threat_map;
use crate::bot::search::score::Score;

/// The marks that one side places in a turn, or in what is left of one.
#[derive(Clone, Default)]
pub(super) struct Turn {
    /// The cells, in the order in which the turn was built. They must be played in this order: the
    /// rest of the turn is planned anew after each mark, and only then finds the same later cells.
    pub(super) points: Vec<CellIndex>,
    /// The sum of the marks' [gains](Board::gain).
    pub(super) gain: Score,
    /// The hash of the position after the turn, by which duplicates are found.
    hash: u64,
}

impl Turn {
    pub(super) fn push(&mut self, point: CellIndex, gain: Score) {
        self.points.push(point);
        self.gain += gain;
    }

    /// Takes off the last mark, which had this `gain`.
    pub(super) fn pop(&mut self, gain: Score) {
        self.points.pop();
        self.gain -= gain;
    }
}

/// Turns of `marks` marks that leave the opponent no win at once, best first. They need not be
/// forcing. Marks that aren't needed to block go on a shortlist of the cells that gain the most.
/// The shortlist is long enough to give about `effort` turns.
pub(super) fn quiet(board: &mut Board, side: Side, marks: usize, effort: usize) -> Vec<Turn> {
    let mut ranked: Vec<_> =
        board.free_points().map(|point| (Reverse(board.gain(side, point)), point)).collect();
    // `cells_per_mark` counts sequences, and a turn of two marks is two sequences.
    let width = cells_per_mark(2 * effort, marks).max(marks + 1);
    if ranked.len() > width {
        ranked.select_nth_unstable(width);
        ranked.truncate(width);
    }
    let shortlist: Vec<_> = ranked.into_iter().map(|(_, point)| point).collect();
    let mut builder = TurnBuilder { board, side, turn: Turn::default(), found: Vec::new() };
    builder.add_quiet(marks, &shortlist);
    builder.best_first()
}

/// Turns that leave the opponent no win at once, and whose threats take all of the opponent's marks
/// to block. The best come first.
pub(super) fn forcing(board: &mut Board, side: Side, marks: usize) -> Vec<Turn> {
    let mut builder = TurnBuilder { board, side, turn: Turn::default(), found: Vec::new() };
    builder.add_forcing(marks);
    builder.found.sort_by_key(|turn| Reverse(turn.gain));
    builder.found
}

/// Every way to block all of `attacker`'s threats with one turn. The threats must take the whole
/// turn to block.
pub(super) fn blocks(board: &Board, attacker: Side) -> Vec<Vec<CellIndex>> {
    let mut found = Vec::new();
    find_blocks(board, attacker, board.per_turn, &mut Vec::new(), &mut |points| {
        let mut points = points.to_vec();
        points.sort_unstable();
        found.push(points);
        // Every block is wanted, so the search goes on.
        false
    });
    found.sort_unstable();
    found.dedup();
    found
}

/// Whether `marks` marks are enough to block all of `attacker`'s threats.
pub(super) fn can_block(board: &Board, attacker: Side, marks: usize) -> bool {
    find_blocks(board, attacker, marks, &mut Vec::new(), &mut |_| true)
}

/// Searches for ways to block all of `attacker`'s threats by adding at most `marks` cells to
/// `chosen`, and calls `should_stop` with each way that it finds. Returns true as soon as
/// `should_stop` does, and otherwise false.
fn find_blocks(
    board: &Board,
    attacker: Side,
    marks: usize,
    chosen: &mut Vec<CellIndex>,
    should_stop: &mut impl FnMut(&[CellIndex]) -> bool,
) -> bool {
    let is_unblocked = |&set: &usize| !board.gaps(set).any(|gap| chosen.contains(&gap));
    let Some(threat) = board.threats(attacker).find(is_unblocked) else {
        return should_stop(chosen);
    };
    marks > 0
        && board.gaps(threat).any(|gap| {
            chosen.push(gap);
            let is_done = find_blocks(board, attacker, marks - 1, chosen, should_stop);
            chosen.pop();
            is_done
        })
}

/// How many cells to try for each of `marks` marks, to make at most `effort` sequences. This is the
/// `marks`-th root of `effort`, and at most its square root.
pub(super) fn cells_per_mark(effort: usize, marks: usize) -> usize {
    // This uses integers, since each system rounds a floating-point root in its own way.
    let fits = |width: &usize| width.saturating_pow(marks.max(2) as u32) <= effort;
    (0..=effort.isqrt()).take_while(fits).last().unwrap_or(0)
}

/// Builds turns by placing their marks on the board one by one, and taking them back.
struct TurnBuilder<'a> {
    board: &'a mut Board,
    side: Side,
    /// The marks placed so far.
    turn: Turn,
    found: Vec<Turn>,
}

impl TurnBuilder<'_> {
    /// Completes the turn with `marks` more marks, in every way: first blocks, then cells of
    /// `shortlist`.
    fn add_quiet(&mut self, marks: usize, shortlist: &[CellIndex]) {
        if let Some(gaps) = self.gaps_to_block(marks) {
            for gap in gaps {
                self.with_mark(gap, |builder| builder.add_quiet(marks - 1, shortlist));
            }
        } else if marks == 0 {
            self.record_turn();
        } else {
            for (place, &point) in shortlist.iter().enumerate() {
                if self.board.is_free(point) {
                    self.with_mark(point, |builder| {
                        builder.add_quiet(marks - 1, &shortlist[place + 1..])
                    });
                }
            }
        }
    }

    /// Completes the turn with `marks` more marks, in every way that is forcing: first blocks, then
    /// threats.
    fn add_forcing(&mut self, marks: usize) {
        let Some(gaps) = self.gaps_to_block(marks) else {
            return threat_map::finish(self.board, self.side, &self.turn, marks, &mut self.found);
        };
        for gap in gaps {
            self.with_mark(gap, |builder| builder.add_forcing(marks - 1));
        }
    }

    /// If the opponent has a threat: the free cells of one threat, of which the turn must take one.
    /// The list is empty if `marks` marks are too few to block every threat.
    fn gaps_to_block(&self, marks: usize) -> Option<Vec<CellIndex>> {
        let opponent = 1 - self.side;
        let gaps = self.board.gaps(self.board.threats(opponent).next()?);
        Some(if can_block(self.board, opponent, marks) { gaps.collect() } else { Vec::new() })
    }

    /// Runs `go_on` with a mark on `point` added to the turn, and then takes the mark back.
    fn with_mark(&mut self, point: CellIndex, go_on: impl FnOnce(&mut Self)) {
        let gain = self.board.gain(self.side, point);
        self.board.place(self.side, point);
        self.turn.push(point, gain);
        go_on(self);
        self.turn.pop(gain);
        self.board.take_back(self.side, point);
    }

    fn record_turn(&mut self) {
        self.found.push(Turn { hash: self.board.hash(), ..self.turn.clone() });
    }

    fn best_first(mut self) -> Vec<Turn> {
        self.found.sort_by_key(|turn| (Reverse(turn.gain), turn.hash));
        self.found.dedup_by_key(|turn| turn.hash);
        self.found
    }
}
