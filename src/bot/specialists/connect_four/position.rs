//! A position as bitboards, and the scale on which it is scored.

use super::bitboard::{Cells, Geometry};
use crate::engine::Game;

/// A result for the side to move. A draw is 0. A win is 1, and 1 more for every two cells that it
/// leaves free, so that a quicker win scores more. A loss is the opponent's win, negated.
pub(super) type Score = i32;

/// A position, seen from the side to move (the *mover*). A *threat* is a free cell that would
/// complete a four, whether or not a stone can be dropped there yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    /// The mover's stones.
    pub(super) mine: Cells,
    /// The stones of both sides.
    pub(super) filled: Cells,
    pub(crate) my_threats: Cells,
    pub(super) their_threats: Cells,
    /// The number of free cells.
    pub(crate) free: i32,
}

impl Position {
    pub(super) fn new(geometry: Geometry, mine: Cells, theirs: Cells) -> Self {
        let filled = mine | theirs;
        Self {
            mine,
            filled,
            my_threats: geometry.winning_cells(mine) & !filled,
            their_threats: geometry.winning_cells(theirs) & !filled,
            free: (geometry.all ^ filled).count_ones() as i32,
        }
    }

    /// The board before the first move.
    pub(super) fn empty(geometry: Geometry) -> Self {
        Self::new(geometry, 0, 0)
    }

    /// The position of `game`, unless the game is over.
    pub(crate) fn of(geometry: Geometry, game: &Game) -> Option<Self> {
        let (mover, mut mine, mut theirs) = (game.status().turn()?, 0, 0);
        for cell in game.rules().size().cells() {
            if let Some(mark) = game.mark(cell) {
                let stones = if mark.seat() == mover { &mut mine } else { &mut theirs };
                *stones |= geometry.cell(cell.column().into(), cell.row().into());
            }
        }
        Some(Self::new(geometry, mine, theirs))
    }

    pub(super) fn theirs(&self) -> Cells {
        self.mine ^ self.filled
    }

    /// The position after a move to `cell`, seen from the other side.
    #[inline(always)]
    pub(crate) fn after(&self, geometry: Geometry, cell: Cells) -> Self {
        let filled = self.filled | cell;
        Self {
            mine: self.theirs(),
            filled,
            my_threats: self.their_threats & !cell,
            their_threats: geometry.winning_cells(self.mine | cell) & !filled,
            free: self.free - 1,
        }
    }

    /// The lowest free cell of each column. Adding 1 at the bottom of a column carries past its
    /// stones and into that cell, or into the spare bit if the column is full.
    #[inline(always)]
    pub(crate) fn playable(&self, geometry: Geometry) -> Cells {
        (self.filled + geometry.bottom) & geometry.all
    }

    /// The moves after which the opponent can't win at once.
    #[inline(always)]
    pub(super) fn safe_moves(&self, geometry: Geometry) -> Cells {
        let playable = self.playable(geometry);
        let blocks = playable & self.their_threats;
        let candidates = match blocks {
            0 => playable,
            // Clearing the lowest bit leaves nothing, so there is one threat, which must be
            // blocked.
            _ if blocks & (blocks - 1) == 0 => blocks,
            // Two threats can't both be blocked.
            _ => 0,
        };
        // A stone right below an opponent's threat would make that threat playable.
        candidates & !(self.their_threats >> 1)
    }

    /// A number that no other position has. In each column, one bit above the top stone gives the
    /// height, and the bits below it say which stones are the mover's.
    #[inline(always)]
    pub(super) fn key(&self, geometry: Geometry) -> u64 {
        self.mine | (self.filled + geometry.bottom)
    }

    /// What the winner scores if the game is won `plies` moves from now, counting the moves of both
    /// sides. The score is 0 if the board is full before then.
    #[inline(always)]
    pub(super) fn score_of_win_in(&self, plies: i32) -> Score {
        ((self.free - plies + 2) >> 1).max(0)
    }

    /// The plies to the end of a game that is won or lost with `score`: the inverse of
    /// [`Self::score_of_win_in`].
    pub(super) fn plies_to(&self, score: Score) -> u32 {
        let at_most = (self.free + 2 - 2 * score.abs()) as u32;
        // The mover wins on an odd ply, and the opponent on an even one.
        at_most - u32::from((at_most % 2 == 1) != (score > 0))
    }
}
