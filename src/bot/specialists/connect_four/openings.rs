//! The solver's book of 7×6: every position of up to eight discs.
//!
//! There are 129,498 of them, so its file doesn't name them. It holds one of the [`SIGNS`] for each, in
//! the order in which [`positions`] lists them.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::bitboard::{Cells, Rack, each};
use super::book;
use super::book::{Book, RACK};
use super::position::Position;
use crate::bot::Verdict;

pub(super) const TEXT: &str = include_str!("../../../../assets/books/connect-four-openings.txt");
const MOST_DISCS: usize = 8;
/// For each verdict, the sign for each column as the move that keeps it.
const SIGNS: [(Verdict, &str); 3] =
    [(Verdict::Win, "ABCDEFG"), (Verdict::Draw, "1234567"), (Verdict::Loss, "abcdefg")];

static BOOK: LazyLock<Book> = LazyLock::new(|| Book::of(entries()));

/// The position's verdict and a move that keeps it, if the book has them.
pub(super) fn look_up(rack: Rack, position: &Position) -> Option<(Verdict, Cells)> {
    // The book takes a moment to read, which a later position needn't wait for.
    (rack == RACK && discs(position) <= MOST_DISCS).then(|| BOOK.look_up(rack, position))?
}

pub(super) fn entries() -> impl Iterator<Item = (Position, Verdict, Cells)> {
    let entry = |(position, sign): (Position, char)| {
        let (verdict, column) = SIGNS.iter().find_map(|it| Some((it.0, it.1.find(sign)?)))?;
        Some((position, verdict, position.playable(RACK) & RACK.column(column as u32)))
    };
    let positions = positions(Position::new(RACK, 0, 0), MOST_DISCS).into_iter();
    positions.zip(TEXT.lines().flat_map(str::chars)).filter_map(entry)
}

pub(crate) fn sign(verdict: Verdict, best: Cells) -> Option<char> {
    let (_, signs) = SIGNS.iter().find(|it| it.0 == verdict)?;
    signs.chars().nth(RACK.move_to(best).cell().column().into())
}

/// The positions from `start` on that have at most `most_discs`, and are not over. Of each mirrored
/// pair it lists the first that it meets, going from left to right, and after all that follow from it.
pub(crate) fn positions(start: Position, most_discs: usize) -> Vec<Position> {
    fn visit(position: Position, most: usize, seen: &mut HashSet<u64>, list: &mut Vec<Position>) {
        if position.free > 0 && seen.insert(book::key(&position)) {
            let goes_on = position.playable(RACK) & !position.my_threats;
            for cell in each(goes_on).filter(|_| discs(&position) < most) {
                visit(position.after(RACK, cell), most, seen, list);
            }
            list.push(position);
        }
    }
    let mut list = Vec::new();
    visit(start, most_discs, &mut HashSet::new(), &mut list);
    list
}

pub(crate) fn discs(position: &Position) -> usize {
    position.filled.count_ones() as usize
}
