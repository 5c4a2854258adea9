//! The moves that can matter to a win within a few plies. They keep proofs on large boards short.
//!
//! In so few plies a seat can fill only the sets that it has already begun. All the cells that
//! touch no such set are alike, so one of them stands for the rest.

use std::cmp::Reverse;

use super::Turn;
use super::grid::GridModel;
use crate::engine::{Cell, Move, Position, Seat};

impl GridModel {
    /// See [`Model::moves_within`](super::Model::moves_within).
    pub(super) fn relevant_moves(
        &self,
        turn: Turn,
        attacker: Seat,
        plies: usize,
        moves: &mut Vec<Move>,
    ) {
        let attacks = turn.seat == attacker;
        let attacker_turns = (plies + usize::from(attacks)) / 2;
        if attacker_turns >= self.sets.smallest() {
            return;
        }
        // Only the defender's turns before the attacker's last one count.
        let defender_turns = attacker_turns - usize::from(attacks);
        let defender = if attacks { turn.next_seat() } else { turn.seat };
        let mut cells = Vec::new();
        let threat = self.add_cells(attacker, attacker_turns, &mut cells);
        let counter = if cells.is_empty() {
            None
        } else {
            self.add_cells(defender, defender_turns, &mut cells)
        };

        // A win comes first, then a block.
        if let Some(forced) = if attacks { threat.or(counter) } else { counter.or(threat) } {
            return moves.push(Move::at(forced));
        }
        cells.sort_unstable_by_key(|&(cell, _)| cell);
        cells.dedup_by(|(cell, weight), (kept, sum)| {
            *sum += if cell == kept { *weight } else { 0 };
            cell == kept
        });
        let is_unlisted =
            |cell: &Cell| cells.binary_search_by_key(cell, |&(cell, _)| cell).is_err();
        let idle = self.grid.size().cells().find(|cell| self.is_free(*cell) && is_unlisted(cell));
        cells.sort_by_key(|&(_, weight)| Reverse(weight));
        moves.extend(cells.into_iter().map(|(cell, _)| cell).chain(idle).map(Move::at));
    }

    /// For each set that `seat` could complete in `turns`, adds the free cells that fill or spoil
    /// it, with a weight. Returns a cell that completes a set at once, if there is one.
    fn add_cells(&self, seat: Seat, turns: usize, cells: &mut Vec<(Cell, u32)>) -> Option<Cell> {
        let mut win = None;
        for &(mark, _) in self.marks.iter().filter(|&&(_, owner)| owner == seat) {
            for set in
                self.sets.starting_near(mark, seat, turns + 1).filter(|set| set.missing <= turns)
            {
                let (pattern, origin) = (set.pattern, set.pattern.cells[set.place]);
                let free = |&(right, up): &(i16, i16)| {
                    let cell = self.grid.size().shift(mark, (right - origin.0, up - origin.1));
                    cell.filter(|&cell| self.is_free(cell))
                };
                // Each set counts once, at its first mark.
                if pattern.cells[..set.place].iter().any(|offset| free(offset).is_none()) {
                    continue;
                }
                if set.missing == 1 {
                    win = pattern.cells.iter().find_map(free);
                }
                let weight = 1 + (1024 >> (2 * set.missing).min(16));
                cells.extend(pattern.cells.iter().filter_map(free).map(|cell| (cell, weight)));
                cells.extend(pattern.spoilers.iter().filter_map(free).map(|cell| (cell, 1)));
            }
        }
        win
    }

    fn is_free(&self, cell: Cell) -> bool {
        self.grid.mark(cell).is_none()
    }
}
