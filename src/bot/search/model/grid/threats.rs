//! The moves that win in this turn, and those that stop a win in the next. Proofs rest on both
//! lists: if either is not empty, no move outside it is better.

use super::counts::LiveSet;
use super::{Goal, GridModel};
use crate::bot::search::model::{Model, Turn};
use crate::engine::{Cell, Move, Outcome, Position, Seat};

impl GridModel {
    /// Whether `seat` gains by filling a set.
    fn wants_a_set(&self, seat: Seat) -> bool {
        matches!(self.goal, Goal::Race | Goal::Complete)
            || (self.goal == Goal::MakeOrBreak && seat == Seat::FIRST)
    }

    /// The sets that `seat` can fill with `marks` more marks unless it is stopped, each with its
    /// letter. Under gravity, or where marks vanish, one mark changes what the next can do, so there
    /// only sets that lack a single mark count.
    pub(super) fn threats(
        &self,
        seat: Seat,
        marks: u8,
    ) -> impl Iterator<Item = (Seat, LiveSet<'_>)> {
        let marks = if self.has_gravity || self.marks_vanish { 1 } else { marks };
        // A seat that gains nothing by filling a set has no threats, so it gets no letters here.
        let letters = self.letters_of(seat).filter(move |_| self.wants_a_set(seat));
        let sets = letters
            .flat_map(|letter| self.counts.nearly_complete(letter).map(move |set| (letter, set)));
        sets.filter(move |&(_, set)| {
            set.missing() <= marks
                && !self.loses_a_mark(seat, set)
                && self.empty_cells(set).all(|cell| self.board.is_open(cell))
        })
    }

    /// Whether `seat`'s next mark makes one in `set` vanish.
    pub(super) fn loses_a_mark(&self, seat: Seat, set: LiveSet) -> bool {
        self.board.next_to_go(seat).is_some_and(|oldest| set.cells().any(|cell| cell == oldest))
    }

    pub(super) fn empty_cells(&self, set: LiveSet) -> impl Iterator<Item = Cell> {
        set.cells().filter(|&cell| self.board.is_free(cell))
    }

    /// Under gravity, drops the moves that let the next seat win on top of them, unless all do.
    pub(super) fn drop_moves_under_threat(&self, turn: Turn, moves: &mut Vec<Move>) {
        if !self.has_gravity || !self.is_a_race_of_single_marks(turn) {
            return;
        }
        let is_safe = |mv: &Move| {
            let above = self.board.size().shift(mv.cell(), (0, 1));
            let mut threats =
                self.counts.nearly_complete(turn.next_seat()).filter(|set| set.missing() == 1);
            !threats.any(|set| self.empty_cells(set).next() == above)
        };
        if moves.iter().any(is_safe) {
            moves.retain(is_safe);
        }
    }

    /// Adds each move that begins one of the mover's quickest wins within this turn.
    pub(super) fn add_wins(&mut self, turn: Turn, moves: &mut Vec<Move>) {
        let threats = || self.threats(turn.seat, self.board.marks_left(turn.seat));
        let Some(fewest) = threats().map(|(_, set)| set.missing()).min() else { return };
        for (letter, set) in threats().filter(|(_, set)| set.missing() == fewest) {
            let in_the_set = self.empty_cells(set).flat_map(|cell| self.marks.moves_on(cell));
            add_new(moves, in_the_set.filter(|&mv| self.marks.letter(turn.seat, mv) == letter));
        }
        debug_assert!(fewest > 1 || moves.iter().all(|&mv| wins(&mut self.board, turn.seat, mv)));
    }

    /// Adds the legal moves that take a cell which the next seat needs to win in its turn, or that
    /// make its line too long.
    pub(super) fn add_blocks(&self, turn: Turn, moves: &mut Vec<Move>) {
        // Under gravity, the order of a turn's marks matters, so a block need not come first.
        if self.has_gravity && self.board.marks_left(turn.seat) > 1 {
            return;
        }
        let (rival, per_turn) = (turn.next_seat(), self.plies_in_a_turn());
        for (letter, set) in self.threats(rival, per_turn) {
            let moves_on = |cell| {
                self.marks.moves_on(cell).map(move |mv| (mv, self.marks.letter(turn.seat, mv)))
            };
            // A set is blocked by another letter inside it, or by its own letter just beyond the
            // end of an exact line.
            let taking =
                self.empty_cells(set).flat_map(moves_on).filter(|&(_, placed)| placed != letter);
            let spoiling =
                set.spoilers().flat_map(moves_on).filter(|&(_, placed)| placed == letter);
            // The breaker loses at once by a block that fills another set.
            let is_safe = |&(mv, placed): &(Move, Seat)| {
                let mut sets = self.counts.through(mv.cell(), placed);
                self.wants_a_set(turn.seat) || sets.all(|set| set.missing() > 1)
            };
            let blocks = taking.chain(spoiling).filter(is_safe).map(|(mv, _)| mv);
            add_new(moves, blocks.filter(|mv| self.board.is_playable(mv.cell())));
        }
    }
}

/// Appends those of `more` that `moves` doesn't have yet.
fn add_new(moves: &mut Vec<Move>, more: impl Iterator<Item = Move>) {
    for mv in more {
        if !moves.contains(&mv) {
            moves.push(mv);
        }
    }
}

/// Whether the engine agrees that `mv` wins.
fn wins(board: &mut impl Position, seat: Seat, mv: Move) -> bool {
    let outcome = board.play(seat, mv);
    board.undo(seat, mv);
    matches!(outcome, Outcome::Wins(_))
}
