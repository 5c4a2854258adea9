//! The opening book for Qubic, the 4×4×4 cube: the first player's wins that take too long to prove
//! during a game.
//!
//! The book holds only the positions that `expert` can reach by playing its moves. Each is in
//! canonical form: the least of its images under the cube's 192 symmetries. `tictactoe dev
//! cube-book` writes the book. The solver never reads it.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::bot::specialists::small_board::layout::Cells;
use crate::bot::specialists::small_board::occupancy::Occupancy;
use crate::engine::{Game, Rules};

const TEXT: &str = include_str!("../../../../../assets/books/qubic.txt");

/// A position that is proven with empty tables in this many nodes is quick enough to prove in play,
/// so the book leaves it out.
pub(super) const EASY_NODES: u64 = 40_000;
/// The size in bytes of the transposition table that is used to make the book. The same size is
/// used to test whether a position is proven within [`EASY_NODES`].
pub(crate) const MAKER_MEMORY: usize = 256 << 20;

/// Maps a position to the index of the cell that wins.
pub(super) static BOOK: LazyLock<HashMap<Occupancy, usize>> = LazyLock::new(|| {
    let start = Game::new(rules());
    TEXT.lines().filter_map(|line| entry(&start, line)).collect()
});

/// The rules that the book is for.
pub(crate) fn rules() -> Rules {
    Rules::preset("qubic").expect("it is a preset")
}

/// The cell that wins, if the book has the position, which must be in canonical form.
pub(super) fn look_up(marks: Occupancy) -> Option<usize> {
    BOOK.get(&marks).copied()
}

/// Parses a line, which is X's cells, O's cells and the cell to play: `a1/1 d1/1; b1/1 c1/1; a4/1`.
fn entry(start: &Game, line: &str) -> Option<(Occupancy, usize)> {
    let index = |name: &str| Some(start.rules().size().index(start.parse_move(name).ok()?.cell()));
    let cells = |names: &str| -> Option<Cells> {
        names.split_whitespace().try_fold(0, |cells, name| Some(cells | 1 << index(name)?))
    };
    let mut parts = line.split(';');
    let (own, theirs) = (cells(parts.next()?)?, cells(parts.next()?)?);
    Some((Occupancy { own, theirs, free: !(own | theirs) }, index(parts.next()?.trim())?))
}
