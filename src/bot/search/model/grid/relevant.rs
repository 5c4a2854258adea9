//! The moves that can matter to a win within a few plies. They keep proofs on large boards short.
//!
//! In a few plies, a seat can fill only the sets that it has already begun. Moves on the cells
//! outside those sets all have the same result, so only one of them needs to be searched.

use std::cmp::Reverse;

use super::GridModel;
use crate::bot::search::model::Turn;
use crate::engine::{Cell, Move, Position, Seat};

impl GridModel {
    /// Implements [`Model::moves_within`](super::Model::moves_within), for a plain race.
    pub(super) fn relevant_moves(
        &self,
        turn: Turn,
        attacker: Seat,
        plies: usize,
        moves: &mut Vec<Move>,
    ) {
        let attacks = turn.seat == attacker;
        let attacker_turns = (plies + usize::from(attacks)) / 2;
        // With that many turns the attacker could fill an empty set, so any cell may matter.
        if attacker_turns >= self.counts.smallest_set() {
            return;
        }
        // Only the defender's turns before the attacker's last one count.
        let defender_turns = attacker_turns - usize::from(attacks);
        let defender = if attacks { turn.next_seat() } else { turn.seat };
        // The relevant cells, each with a weight. The heaviest will be tried first.
        let mut cells = Vec::new();
        let attacker_win = self.add_relevant_cells(attacker, attacker_turns, &mut cells);
        // If the attacker has no set that it can fill in time, the defender's sets don't matter.
        let defender_win = if cells.is_empty() {
            None
        } else {
            self.add_relevant_cells(defender, defender_turns, &mut cells)
        };
        // The mover takes its own winning cell if it has one, and otherwise blocks its opponent's.
        let forced =
            if attacks { attacker_win.or(defender_win) } else { defender_win.or(attacker_win) };
        if let Some(forced) = forced {
            return moves.push(Move::at(forced));
        }
        // Merge the entries for each cell, and add up their weights.
        cells.sort_unstable_by_key(|&(cell, _)| cell);
        cells.dedup_by(|(cell, weight), (kept, sum)| {
            *sum += if cell == kept { *weight } else { 0 };
            cell == kept
        });
        let is_unlisted =
            |cell: &Cell| cells.binary_search_by_key(cell, |&(cell, _)| cell).is_err();
        let irrelevant =
            self.board.size().cells().find(|cell| self.board.is_free(*cell) && is_unlisted(cell));
        cells.sort_by_key(|&(_, weight)| Reverse(weight));
        moves.extend(cells.into_iter().map(|(cell, _)| cell).chain(irrelevant).map(Move::at));
    }

    /// For each set that `seat` could complete in `turns` moves, adds its free cells to `cells`,
    /// and the free cells that would make an exact line too long. Returns a cell that completes a
    /// set at once, if there is one.
    fn add_relevant_cells(
        &self,
        seat: Seat,
        turns: usize,
        cells: &mut Vec<(Cell, u32)>,
    ) -> Option<Cell> {
        let (mut win, is_free) = (None, |cell: &Cell| self.board.is_free(*cell));
        for &(mark, _) in self.placed.iter().filter(|&&(_, letter)| letter == seat) {
            // A set that lacks at most `turns` marks has a mark among its first `turns + 1` cells.
            let sets = self.counts.through_among_first(mark, seat, turns + 1);
            for set in sets.filter(|set| usize::from(set.missing()) <= turns) {
                // A set is found once for each of its marks, but counted only at the first of them.
                if set.cells().find(|cell| !is_free(cell)) != Some(mark) {
                    continue;
                }
                if set.missing() == 1 {
                    win = set.cells().find(is_free);
                }
                // Each mark that a set lacks divides its weight by four.
                let weight = 1 + (1024 >> (2 * set.missing()).min(16));
                cells.extend(set.cells().filter(is_free).map(|cell| (cell, weight)));
                cells.extend(set.spoilers().filter(is_free).map(|cell| (cell, 1)));
            }
        }
        win
    }
}
