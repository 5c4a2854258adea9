//! Short cuts for boards three cells high, where a four can only lie along a row.
//!
//! Such a board has few threats to force the play, so a plain search would try every order of
//! moves. But most of its cells are soon *dead*: in no four that can still be made. The other cells
//! are *live*.

use super::bitboard::{Cells, Geometry, fours, lowest};
use super::position::Position;

/// The bits to a column: three cells and the spare bit.
const STRIDE: u32 = 4;
/// Multiplied by a column's bottom cell, this gives the whole column.
const COLUMN: Cells = 0b111;

/// How many states a column can have in a [`key`]. It holds up to three stones, each of which is
/// dead, the mover's or the opponent's.
const STATES: u64 = 1 + 3 + 9 + 27;

/// Whether the board is three cells high, and narrow enough for its [`key`] to fit in 64 bits.
pub(super) fn applies_to(geometry: Geometry) -> bool {
    geometry.height == 3 && geometry.width <= 12
}

/// The leftmost cells of the fours that the side with `stones` could still make.
fn possible_four_starts(geometry: Geometry, position: &Position, stones: Cells) -> Cells {
    fours(stones | (geometry.all ^ position.filled), STRIDE)
}

/// The cells in a four that either side could still make.
fn live_cells(geometry: Geometry, position: &Position) -> Cells {
    let firsts = possible_four_starts(geometry, position, position.mine)
        | possible_four_starts(geometry, position, position.theirs());
    // Each leftmost cell is widened to two cells, and then to four.
    let pairs = firsts | firsts << STRIDE;
    pairs | pairs << (2 * STRIDE)
}

/// The whole of each column that has one of `cells`.
fn columns_of(geometry: Geometry, cells: Cells) -> Cells {
    ((cells | cells >> 1 | cells >> 2) & geometry.bottom) * COLUMN
}

/// A key for the transposition table that ignores the colour of dead stones. Positions that share a
/// key have the same score.
pub(super) fn key(geometry: Geometry, position: &Position) -> u64 {
    let live = live_cells(geometry, position) & position.filled;
    let layers = [position.filled, live, live & position.mine];
    // A cell counts as the number of layers that hold it: 0 if free, 1 if dead, 2 if the opponent's
    // and 3 if the mover's. `IN_BASE_3` gives a column's three bits the weights 1, 3 and 9. Free
    // cells are always on top, so each state of a column has a different sum, which is below
    // `STATES`.
    const IN_BASE_3: [u64; 8] = [0, 1, 3, 4, 9, 10, 12, 13];
    (0..geometry.width).fold(0, |key, column| {
        let digits = layers.map(|cells| IN_BASE_3[(cells >> (column * STRIDE) & COLUMN) as usize]);
        key * STATES + digits.iter().sum::<u64>()
    })
}

/// How many bits a [`key`] can have.
pub(super) fn key_bits(geometry: Geometry) -> u32 {
    STATES.pow(geometry.width).ilog2() + 1
}

/// The moves that need not be tried. A move in a column with no live cell left is a pass, and one
/// pass is as good as another.
pub(super) fn redundant_moves(geometry: Geometry, position: &Position) -> Cells {
    let live = live_cells(geometry, position) & !position.filled;
    let passes = position.playable(geometry) & !columns_of(geometry, live);
    // One pass is still tried, and the rest are redundant.
    passes ^ lowest(passes)
}

/// Whether the opponent has a pairing strategy that stops every win of the mover's. It pairs
/// neighbouring columns of equal height, and answers a move in one with a move in the other. The
/// unpaired cells must be even in number, so that a move among them can be answered among them.
pub(super) fn column_pairs_hold(geometry: Geometry, position: &Position) -> bool {
    const EVEN_COLUMNS: Cells = 0x0707_0707_0707_0707;
    let free = geometry.all ^ position.filled;
    // The free cells of each column that is filled as high as its right-hand neighbour.
    let level_with_next = free & !columns_of(geometry, free ^ free >> STRIDE);
    let lines = possible_four_starts(geometry, position, position.mine);
    // The left column of each pair is either always even or always odd. A four is stopped if it
    // includes both cells of a pair, so one of its first three cells must be in such a column.
    position.free % 2 == 0
        && [level_with_next & EVEN_COLUMNS, level_with_next & !EVEN_COLUMNS]
            .into_iter()
            .any(|left| lines & !(left | left >> STRIDE | left >> (2 * STRIDE)) == 0)
}
