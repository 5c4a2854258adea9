//! The solver's opening book for 7×6: every position of up to eight discs.
//!
//! There are 129,498 such positions, so the file doesn't name them. It holds one of the [`SYMBOLS`]
//! for each, in the order in which [`positions`] lists them. `tictactoe dev openings` writes it.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::bitboard::{Cells, Geometry, each_cell};
use super::book;
use super::book::{Book, GEOMETRY};
use super::position::Position;
use crate::bot::Verdict;

pub(super) const TEXT: &str = include_str!("../../../../assets/books/connect-four-openings.txt");
const MAX_DISCS: usize = 8;
/// One character gives both a verdict and the column that keeps it: `C` is a win by the third
/// column.
const SYMBOLS: [(Verdict, &str); 3] =
    [(Verdict::Win, "ABCDEFG"), (Verdict::Draw, "1234567"), (Verdict::Loss, "abcdefg")];

static BOOK: LazyLock<Book> = LazyLock::new(|| Book::of(entries()));

/// The position's verdict and a move that keeps it, if the book has them.
pub(super) fn look_up(geometry: Geometry, position: &Position) -> Option<(Verdict, Cells)> {
    // The book is parsed on first use, which is slow, so first rule out what it can't contain.
    if geometry != GEOMETRY || discs(position) > MAX_DISCS {
        return None;
    }
    BOOK.look_up(geometry, position)
}

/// Parses the book's file into each position, its verdict and its best move.
pub(super) fn entries() -> impl Iterator<Item = (Position, Verdict, Cells)> {
    let entry = |(position, symbol): (Position, char)| {
        let (verdict, column) = SYMBOLS
            .iter()
            .find_map(|&(verdict, symbols)| Some((verdict, symbols.find(symbol)?)))?;
        Some((position, verdict, position.playable(GEOMETRY) & GEOMETRY.column(column as u32)))
    };
    let positions = positions(Position::empty(GEOMETRY), MAX_DISCS).into_iter();
    positions.zip(TEXT.lines().flat_map(str::chars)).filter_map(entry)
}

/// The character that stands for a verdict and its move in the book's file.
pub(crate) fn symbol(verdict: Verdict, best: Cells) -> Option<char> {
    let (_, symbols) = SYMBOLS.iter().find(|(other, _)| *other == verdict)?;
    symbols.chars().nth(GEOMETRY.move_to(best).cell().column().into())
}

/// The unfinished positions from `start` on that have at most `max_discs` discs.
///
/// This order is the file's format. It is depth first, with columns from left to right, and each
/// position comes after all those that follow from it. Of a mirrored pair, only the first that is
/// met is listed.
pub(crate) fn positions(start: Position, max_discs: usize) -> Vec<Position> {
    fn visit(
        position: Position,
        max_discs: usize,
        seen: &mut HashSet<u64>,
        list: &mut Vec<Position>,
    ) {
        if position.free > 0 && seen.insert(book::key(&position)) {
            if discs(&position) < max_discs {
                let non_winning = position.playable(GEOMETRY) & !position.my_threats;
                for cell in each_cell(non_winning) {
                    visit(position.after(GEOMETRY, cell), max_discs, seen, list);
                }
            }
            list.push(position);
        }
    }
    let mut list = Vec::new();
    visit(start, max_discs, &mut HashSet::new(), &mut list);
    list
}

/// The number of stones on the board, of both sides together.
pub(crate) fn discs(position: &Position) -> usize {
    position.filled.count_ones() as usize
}
