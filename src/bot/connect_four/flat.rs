//! Short cuts for boards three cells high, where only rows count.
//!
//! Such a board has few threats to force the play, so that a search meets every order of moves.
//! But most of its stones soon cease to matter.

use super::position::Position;
use super::rack::{Cells, Rack, fours, lowest};

const STRIDE: u32 = 4;
/// Times a column's bottom cell, this is the column.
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

/// A key that is blind to the colour of dead stones. Positions that share it play alike.
pub(super) fn key(rack: Rack, position: &Position) -> u64 {
    let live = live_cells(rack, position) & position.filled;
    let layers = [position.filled, live, live & position.mine];
    // A cell is a digit from 0 to 3. As free cells are all on top, base 3 tells columns apart.
    const VALUE: [u64; 8] = [0, 1, 3, 4, 9, 10, 12, 13];
    (0..rack.width).fold(0, |key, column| {
        let digits = layers.map(|cells| VALUE[(cells >> (column * STRIDE) & COLUMN) as usize]);
        key * STATES + digits.iter().sum::<u64>()
    })
}

pub(super) fn key_bits(rack: Rack) -> u32 {
    STATES.pow(rack.width).ilog2() + 1
}

/// The moves that need no trying: in a column with no live cell left, one is as good as another.
pub(super) fn redundant_moves(rack: Rack, position: &Position) -> Cells {
    let live = live_cells(rack, position) & !position.filled;
    let passes = position.playable(rack) & !columns_of(rack, live);
    passes ^ lowest(passes)
}

/// Whether the mover can't win against an opponent who pairs neighbouring columns of equal height,
/// and answers a move in one with the same in the other. The cells outside such twins must be even
/// in number, so that a move there can be answered there.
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
