//! The book of the 4×4×4 cube: the first player's wins that take too long to prove during a game.
//!
//! It holds only positions that `expert` can reach by following it, each as the least of its 192
//! images. `tictactoe dev cube-book` writes it. The solver never reads it.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::bot::specialists::small_board::layout::Cells;
use crate::bot::specialists::small_board::occupancy::Occupancy;
use crate::engine::{Game, Rules};

const TEXT: &str = include_str!("../../../../../assets/books/qubic.txt");

/// A position that is proven from nothing in this many nodes is quick enough to prove in play.
pub(super) const EASY_NODES: u64 = 40_000;
pub(crate) const MEMORY: usize = 256 << 20;

pub(super) static BOOK: LazyLock<HashMap<Occupancy, usize>> = LazyLock::new(|| {
    let start = Game::new(rules());
    TEXT.lines().filter_map(|line| entry(&start, line)).collect()
});

pub(crate) fn rules() -> Rules {
    Rules::preset("qubic").expect("it is a preset")
}

/// The cell that wins, if the book has the position.
pub(super) fn look_up(marks: Occupancy) -> Option<usize> {
    BOOK.get(&marks).copied()
}

/// A line is X's cells, O's cells and the cell to play: `a1/1 d1/1; b1/1 c1/1; a4/1`.
fn entry(start: &Game, line: &str) -> Option<(Occupancy, usize)> {
    let index = |name: &str| Some(start.rules().size().index(start.parse_move(name).ok()?.cell()));
    let cells = |names: &str| -> Option<Cells> {
        names.split_whitespace().try_fold(0, |cells, name| Some(cells | 1 << index(name)?))
    };
    let mut parts = line.split(';');
    let (own, theirs) = (cells(parts.next()?)?, cells(parts.next()?)?);
    Some((Occupancy { own, theirs, free: !(own | theirs) }, index(parts.next()?.trim())?))
}
