//! The marks on a small board as bitboards, and conversions from and to the engine's types.

use super::layout::Cells;
use super::symmetry::image;
use crate::bot::search::model::Turn;
use crate::engine::{Game, Mark, Move, Seat};

/// The board as the seat to move sees it. A cell that is in none of the three fields is blocked, or
/// holds the mark of a third seat that is out of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Occupancy {
    pub(crate) own: Cells,
    pub(crate) theirs: Cells,
    pub(crate) free: Cells,
}

impl Occupancy {
    /// The board of `game`, unless the game is over.
    pub(super) fn of(game: &Game) -> Option<Self> {
        let turn = Turn::of(game.standing())?;
        let [own, theirs] = [turn.seat, turn.next_seat()].map(|seat| cells_of(game, seat));
        Some(Self { own, theirs, free: free_cells(game) })
    }

    /// The position after a move on `cell`, as the other side sees it.
    pub(crate) fn after(self, cell: usize) -> Self {
        Self { own: self.theirs, theirs: self.own | 1 << cell, free: self.free & !(1 << cell) }
    }

    /// The position's image under the symmetry `map`.
    pub(super) fn mapped_by(self, map: &[usize]) -> Self {
        let [own, theirs, free] = [self.own, self.theirs, self.free].map(|cells| image(map, cells));
        Self { own, theirs, free }
    }
}

/// The cells that hold `owner`'s mark.
pub(super) fn cells_of(game: &Game, owner: Seat) -> Cells {
    let size = game.rules().size();
    let cells = size.cells().filter(|&cell| game.mark(cell).map(Mark::seat) == Some(owner));
    cells.map(|cell| 1 << size.index(cell)).sum()
}

/// The cells on which a move is legal, which leaves out the blocked ones.
pub(super) fn free_cells(game: &Game) -> Cells {
    let size = game.rules().size();
    game.legal_moves().iter().fold(0, |free, mv| free | 1 << size.index(mv.cell()))
}

/// The engine's move to the cell with index `cell`.
pub(super) fn move_to(game: &Game, cell: usize) -> Option<Move> {
    game.rules().size().cells().nth(cell).map(Move::at)
}
