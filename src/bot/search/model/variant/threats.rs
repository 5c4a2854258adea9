//! The moves that win in this turn, and those that stop a win in the next. Proofs rest on both lists:
//! where either is not empty, no move outside it is better.

use super::{Goal, VariantModel};
use crate::bot::search::model::Turn;
use crate::engine::variant::WinningSet;
use crate::engine::{Cell, Move, Outcome, Position, Seat};

impl VariantModel {
    /// Whether `seat` gains by filling a set.
    fn wants_a_set(&self, seat: Seat) -> bool {
        matches!(self.goal, Goal::Race | Goal::Finish)
            || (self.goal == Goal::MakeOrBreak && seat == Seat::FIRST)
    }

    /// The sets that `seat` is sure to fill with so many `marks`, unless it is stopped. Under gravity
    /// or with ages one mark changes what the next can do, so there only the first is counted.
    pub(super) fn threats(
        &self,
        seat: Seat,
        marks: u8,
    ) -> impl Iterator<Item = (Seat, &WinningSet, u8)> {
        let marks = if self.has_gravity || self.has_ages { 1 } else { marks };
        let letters = self.letters_of(seat).filter(move |_| self.wants_a_set(seat));
        let near = letters.flat_map(move |letter| {
            self.counts.near(letter, marks).map(move |(set, missing)| (letter, set, missing))
        });
        near.filter(move |(_, set, _)| {
            let loses_a_mark =
                self.board.next_to_go(seat).is_some_and(|oldest| set.cells.contains(&oldest));
            !loses_a_mark && self.gaps(set).all(|cell| self.board.is_open(cell))
        })
    }

    pub(super) fn gaps(&self, set: &WinningSet) -> impl Iterator<Item = Cell> {
        set.cells.iter().copied().filter(|&cell| self.board.is_free(cell))
    }

    /// Adds a move that begins the mover's quickest win in this turn, if there is one. A win by one
    /// mark may be made in several ways, and all are added.
    pub(super) fn add_wins(&mut self, turn: Turn, moves: &mut Vec<Move>) {
        let threats = || self.threats(turn.seat, self.board.marks_left(turn.seat));
        let Some(fewest) = threats().map(|(.., missing)| missing).min() else { return };
        for (letter, set, _) in threats().filter(|&(.., missing)| missing == fewest) {
            let on_a_gap = self.gaps(set).flat_map(|cell| self.marks.moves_on(cell));
            add_new(moves, on_a_gap.filter(|&mv| self.marks.letter(turn.seat, mv) == letter));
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
        let (rival, each) = (turn.next_seat(), self.board.rules().variations.turns.each);
        for (letter, set, _) in self.threats(rival, each) {
            let moves_on = |cell| {
                self.marks.moves_on(cell).map(move |mv| (mv, self.marks.letter(turn.seat, mv)))
            };
            let taking = self.gaps(set).flat_map(moves_on).filter(|&(_, placed)| placed != letter);
            let spoiling = set
                .spoilers
                .iter()
                .copied()
                .flat_map(moves_on)
                .filter(|&(_, placed)| placed == letter);
            // The breaker loses at once by a block that fills another set.
            let is_safe = |&(mv, placed): &(Move, Seat)| {
                let mut sets = self.counts.through(mv.cell(), placed);
                self.wants_a_set(turn.seat) || sets.all(|(_, missing)| missing > 1)
            };
            let blocks = taking.chain(spoiling).filter(is_safe).map(|(mv, _)| mv);
            add_new(moves, blocks.filter(|mv| self.board.is_playable(mv.cell())));
        }
    }
}

fn add_new(moves: &mut Vec<Move>, more: impl Iterator<Item = Move>) {
    for mv in more {
        if !moves.contains(&mv) {
            moves.push(mv);
        }
    }
}

fn wins(board: &mut impl Position, seat: Seat, mv: Move) -> bool {
    let outcome = board.play(seat, mv);
    board.undo(seat, mv);
    matches!(outcome, Outcome::Wins(_))
}
