//! A position of a game like Order and Chaos, in which both sides place either letter. The maker
//! wants to meet a *goal*, which is to fill a winning set with one letter, and the breaker wants to
//! prevent that.

use super::board::{Board, Goal, Goals, MAX_SET_CELLS, Placement};
use crate::bot::specialists::small_board::layout::{Cells, each_cell};
use crate::bot::specialists::small_board::symmetry::image;
use crate::engine::mix;

#[derive(Clone, Copy)]
pub(super) struct Position<'a> {
    board: &'a Board,
    pub(super) free: Cells,
    /// The cells that hold each letter.
    marks: [Cells; 2],
    /// The goals that may still be met. `lacking[n]` is the goals that lack `n + 1` cells.
    pub(super) lacking: [Goals; MAX_SET_CELLS],
    pub(super) is_makers_turn: bool,
}

impl<'a> Position<'a> {
    pub(super) fn new(
        board: &'a Board,
        free: Cells,
        marks: [Cells; 2],
        is_makers_turn: bool,
    ) -> Self {
        let mut lacking = [0; MAX_SET_CELLS];
        for (index, goal) in board.goals.iter().enumerate() {
            let lacks = goal.cells & !marks[goal.letter];
            if lacks != 0 && lacks & !free == 0 && goal.spoilers & marks[goal.letter] == 0 {
                lacking[lacks.count_ones() as usize - 1] |= 1 << index;
            }
        }
        Self { board, free, marks, lacking, is_makers_turn }
    }

    /// The position after a move that meets no goal.
    pub(super) fn place(mut self, placement: Placement) -> Self {
        let helped = self.board.helped_by[placement.number()];
        let untouched = !helped & !self.board.ended_by[placement.number()];
        // Each goal that the move helps lacks one cell fewer, and so moves down one index.
        for index in 0..MAX_SET_CELLS {
            let moved_down = self.lacking.get(index + 1).map_or(0, |goals| goals & helped);
            self.lacking[index] = self.lacking[index] & untouched | moved_down;
        }
        self.free &= !(1 << placement.cell);
        self.marks[placement.letter] |= 1 << placement.cell;
        self.passed()
    }

    /// The position as if the mover had passed: the same board, with the other side to move.
    pub(super) fn passed(self) -> Self {
        Self { is_makers_turn: !self.is_makers_turn, ..self }
    }

    /// The goals that may still be met.
    pub(super) fn live(&self) -> Goals {
        self.lacking.iter().fold(0, |live, goals| live | goals)
    }

    /// For each goal that may still be met, the cells that it lacks.
    pub(super) fn missing_cells(&self) -> impl Iterator<Item = Cells> {
        self.board.each(self.live()).map(|goal| goal.cells & self.free)
    }

    /// Whether some goal lacks only one cell.
    pub(super) fn has_threat(&self) -> bool {
        self.lacking[0] != 0
    }

    /// For each letter, the free cells of its goals that lack exactly `count` cells.
    pub(super) fn cells_lacking(&self, count: usize) -> [Cells; 2] {
        let mut cells = [0; 2];
        for goal in self.board.each(self.lacking[count - 1]) {
            cells[goal.letter] |= goal.cells & self.free;
        }
        cells
    }

    /// For each letter, the cells on which the breaker can place it without meeting a goal or
    /// leaving one that the maker can meet at once.
    pub(super) fn safe_moves(&self) -> [Cells; 2] {
        let mut safe = self.cells_lacking(2).map(|cells| self.free & !cells);
        // A goal that lacks one cell must be ended: by its own letter on a spoiler, which makes an
        // exact line too long, or by the other letter on that cell.
        for goal in self.board.each(self.lacking[0]) {
            safe[goal.letter] &= goal.spoilers;
            safe[1 - goal.letter] &= goal.cells;
        }
        safe
    }

    /// Removes from `moves`, which is the cells for each letter, those that are equivalent to
    /// another. Of moves that are symmetrical it keeps only one. Of the *idle* moves, whose cells
    /// affect no live goal, it also keeps one, since either side may gain by waiting.
    pub(super) fn distinct(&self, moves: [Cells; 2]) -> [Cells; 2] {
        let useful = self
            .board
            .each(self.live())
            .fold(0, |useful, goal| useful | goal.cells | goal.spoilers);
        let idle = moves[0] & !useful;
        // `x & x.wrapping_neg()` is the lowest set bit of `x`.
        let one_idle = idle & idle.wrapping_neg();
        let mut moves = [(moves[0] & useful) | one_idle, moves[1] & useful];
        // On an empty board the two letters are interchangeable.
        if self.marks == [0, 0] {
            moves[1] = 0;
        }
        for map in &self.board.symmetries {
            if self.marks.iter().all(|&marks| image(map, marks) == marks) {
                // This symmetry leaves the position as it is, so a cell that it maps to a lower
                // cell only repeats that one.
                let repeats = each_cell(useful).filter(|&cell| map[cell] < cell);
                let repeats = repeats.fold(0, |repeats, cell| repeats | 1 << cell);
                moves = moves.map(|cells| cells & !repeats);
            }
        }
        moves
    }

    /// A hash of whose turn it is, the number of free cells, and each live goal's free cells and
    /// free [spoilers](Goal::spoilers). Swapping the two letters doesn't change it. The hashes of
    /// the goals are summed, so that their order doesn't matter.
    pub(super) fn key(&self) -> u64 {
        let mut sums = [0u64; 2];
        for &Goal { letter, cells, spoilers } in self.board.each(self.live()) {
            let hash = mix(mix(cells & self.free) ^ spoilers & self.free);
            sums[letter] = sums[letter].wrapping_add(hash);
        }
        let turn = u64::from(2 * self.free.count_ones()) + u64::from(self.is_makers_turn);
        mix(mix(sums[0]).wrapping_add(mix(sums[1])) ^ turn)
    }
}
