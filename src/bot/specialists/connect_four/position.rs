//! A position on a [`Rack`], and the scale on which it is scored.

use super::bitboard::{Cells, Rack};
use crate::engine::Game;

/// A result for the side to move. A draw is 0. A win is 1, and 1 more for every two cells that it
/// leaves free, so that a quicker win scores more. A loss is the opponent's win, negated.
pub(super) type Score = i32;

/// The stones, seen from the side to move, with each side's threats: the free cells, playable yet
/// or not, that would win for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    pub(super) mine: Cells,
    pub(super) filled: Cells,
    pub(crate) my_threats: Cells,
    pub(super) their_threats: Cells,
    /// The number of free cells.
    pub(crate) free: i32,
}

impl Position {
    pub(super) fn new(rack: Rack, mine: Cells, theirs: Cells) -> Self {
        let filled = mine | theirs;
        Self {
            mine,
            filled,
            my_threats: rack.completions(mine) & !filled,
            their_threats: rack.completions(theirs) & !filled,
            free: (rack.all ^ filled).count_ones() as i32,
        }
    }

    /// The position of a game on `rack`, unless the game is over.
    pub(crate) fn of(rack: Rack, game: &Game) -> Option<Self> {
        let (mover, mut mine, mut theirs) = (game.status().turn()?, 0, 0);
        for cell in game.rules().size().cells() {
            if let Some(mark) = game.mark(cell) {
                let stones = if mark.seat() == mover { &mut mine } else { &mut theirs };
                *stones |= rack.cell(cell.column().into(), cell.row().into());
            }
        }
        Some(Self::new(rack, mine, theirs))
    }

    pub(super) fn theirs(&self) -> Cells {
        self.mine ^ self.filled
    }

    /// The position after a move to `cell`, seen from the other side.
    #[inline(always)]
    pub(crate) fn after(&self, rack: Rack, cell: Cells) -> Self {
        let filled = self.filled | cell;
        Self {
            mine: self.theirs(),
            filled,
            my_threats: self.their_threats & !cell,
            their_threats: rack.completions(self.mine | cell) & !filled,
            free: self.free - 1,
        }
    }

    /// The lowest free cell of each column.
    #[inline(always)]
    pub(crate) fn playable(&self, rack: Rack) -> Cells {
        (self.filled + rack.bottom) & rack.all
    }

    /// The moves after which the opponent can't win at once.
    #[inline(always)]
    pub(super) fn safe_moves(&self, rack: Rack) -> Cells {
        let playable = self.playable(rack);
        let blocks = playable & self.their_threats;
        let candidates = match blocks {
            0 => playable,
            _ if blocks & (blocks - 1) == 0 => blocks,
            _ => 0,
        };
        candidates & !(self.their_threats >> 1)
    }

    /// A number that no other position has: the mover's stones, and a bit on top of each column.
    #[inline(always)]
    pub(super) fn key(&self, rack: Rack) -> u64 {
        self.mine | (self.filled + rack.bottom)
    }

    /// What the winner scores if the game is won `plies` from now, or 0 if it can't last so long.
    #[inline(always)]
    pub(super) fn win_in(&self, plies: i32) -> Score {
        ((self.free - plies + 2) >> 1).max(0)
    }

    /// The plies to the end of a game that is won or lost with `score`.
    pub(super) fn plies_to(&self, score: Score) -> u32 {
        let at_most = (self.free + 2 - 2 * score.abs()) as u32;
        // The mover wins on an odd ply, and the opponent on an even one.
        at_most - u32::from((at_most % 2 == 1) != (score > 0))
    }
}
