//! Short cuts for boards three cells high, where only rows count.
//!
//! Such a board has few threats to force the play, so a plain search would try every order of
//! moves. But most of its stones are soon *dead*: in no four that can still be made.

use super::bitboard::{Cells, Rack, fours, lowest};
use super::position::Position;

const STRIDE: u32 = 4;
/// Multiplied by a column's bottom cell, this gives the whole column.
const COLUMN: Cells = 0b111;

/// The states of a column in a [`key`].
const STATES: u64 = 1 + 3 + 9 + 27;

/// No wider board's [`key`] fits in a word.
pub(super) fn applies_to(rack: Rack) -> bool {
    rack.height == 3 && rack.width <= 12
}

/// The first cells of the fours that the side with `stones` could still make.
fn open_lines(rack: Rack, position: &Position, stones: Cells) -> Cells {
    fours(stones | (rack.all ^ position.filled), STRIDE)
}

/// The cells in a four that either side could still make.
fn live_cells(rack: Rack, position: &Position) -> Cells {
    let firsts =
        open_lines(rack, position, position.mine) | open_lines(rack, position, position.theirs());
    let pairs = firsts | firsts << STRIDE;
    pairs | pairs << (2 * STRIDE)
}

/// The whole of each column that has one of `cells`.
fn columns_of(rack: Rack, cells: Cells) -> Cells {
    ((cells | cells >> 1 | cells >> 2) & rack.bottom) * COLUMN
}

/// A key that ignores the colour of dead stones. Positions that share it have the same score.
pub(super) fn key(rack: Rack, position: &Position) -> u64 {
    let live = live_cells(rack, position) & position.filled;
    let layers = [position.filled, live, live & position.mine];
    // A cell is 0 if free, 1 if dead, 2 if theirs and 3 if mine. Free cells are always on top, so
    // these digits in base 3 are different for every column.
    const VALUE: [u64; 8] = [0, 1, 3, 4, 9, 10, 12, 13];
    (0..rack.width).fold(0, |key, column| {
        let digits = layers.map(|cells| VALUE[(cells >> (column * STRIDE) & COLUMN) as usize]);
        key * STATES + digits.iter().sum::<u64>()
    })
}

pub(super) fn key_bits(rack: Rack) -> u32 {
    STATES.pow(rack.width).ilog2() + 1
}

/// The moves that need not be tried. A move in a column with no live cell left is a pass, and one
/// pass is as good as another.
pub(super) fn redundant_moves(rack: Rack, position: &Position) -> Cells {
    let live = live_cells(rack, position) & !position.filled;
    let passes = position.playable(rack) & !columns_of(rack, live);
    passes ^ lowest(passes)
}

/// Whether the opponent can stop every win by pairing neighbouring columns of equal height, and
/// answering a move in one with a move in the other. The unpaired cells must be even in number, so
/// that a move among them can be answered among them.
pub(super) fn column_pairs_hold(rack: Rack, position: &Position) -> bool {
    const EVEN_COLUMNS: Cells = 0x0707_0707_0707_0707;
    let free = rack.all ^ position.filled;
    let level = free & !columns_of(rack, free ^ free >> STRIDE);
    let lines = open_lines(rack, position, position.mine);
    position.free % 2 == 0
        && [level & EVEN_COLUMNS, level & !EVEN_COLUMNS]
            .into_iter()
            .any(|left| lines & !(left | left >> STRIDE | left >> (2 * STRIDE)) == 0)
}
