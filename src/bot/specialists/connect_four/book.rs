//! The `expert` level's opening book for 7×6: verdicts that take too long to prove during a game.
//!
//! A book holds only one of each mirrored pair of positions. `tictactoe dev book` writes this one.
//! The larger book in [`openings`](super::openings) uses the same [`Book`] type.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::bitboard::{Cells, Geometry};
use super::position::Position;
use crate::bot::Verdict;

/// The only board that has opening books.
pub(crate) const GEOMETRY: Geometry = Geometry::STANDARD;

/// The positions that `expert` can reach by playing this book's moves.
pub(super) static EXPERT_BOOK: LazyLock<Book> = LazyLock::new(|| Book::of(entries(TEXT)));
pub(super) const TEXT: &str = include_str!("../../../../assets/books/connect-four.txt");

/// Maps a position's key to its verdict and to a move that keeps the verdict.
pub(super) struct Book(HashMap<u64, (Verdict, Cells)>);

impl Book {
    pub(super) fn of(entries: impl Iterator<Item = (Position, Verdict, Cells)>) -> Self {
        Self(
            entries
                .map(|(position, verdict, best)| (position.key(GEOMETRY), (verdict, best)))
                .collect(),
        )
    }

    /// The position's verdict and a move that keeps it, if the book has them.
    pub(super) fn look_up(
        &self,
        geometry: Geometry,
        position: &Position,
    ) -> Option<(Verdict, Cells)> {
        if geometry != GEOMETRY {
            return None;
        }
        let key = position.key(GEOMETRY);
        let mirrored = || {
            self.0
                .get(&GEOMETRY.mirrored(key))
                .map(|&(verdict, best)| (verdict, GEOMETRY.mirrored(best)))
        };
        self.0.get(&key).copied().or_else(mirrored)
    }
}

/// A key that a position shares with its mirror image.
pub(crate) fn key(position: &Position) -> u64 {
    let key = position.key(GEOMETRY);
    key.min(GEOMETRY.mirrored(key))
}

/// The character that stands for `verdict` in the book's file.
pub(crate) fn verdict_symbol(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Win => b'+',
        Verdict::Draw => b'=',
        Verdict::Loss => b'-',
    }
}

/// Parses the book's file. A line is the columns played, a [`verdict_symbol`] and the column to
/// play: `44+4` says that after two stones in column 4, the mover wins by playing there again.
pub(super) fn entries(text: &str) -> impl Iterator<Item = (Position, Verdict, Cells)> {
    text.lines().filter_map(|line| {
        let (played, &verdict_and_column) = line.as_bytes().split_last_chunk()?;
        let position = played.iter().try_fold(Position::empty(GEOMETRY), |position, &digit| {
            Some(position.after(GEOMETRY, landing_cell(&position, digit)?))
        })?;
        entry(position, verdict_and_column)
    })
}

/// Parses the last two characters of a line: the verdict's symbol, and the column to play.
fn entry(position: Position, [symbol, best]: [u8; 2]) -> Option<(Position, Verdict, Cells)> {
    let verdict = [Verdict::Win, Verdict::Draw, Verdict::Loss]
        .into_iter()
        .find(|&verdict| verdict_symbol(verdict) == symbol)?;
    Some((position, verdict, landing_cell(&position, best)?))
}

/// The cell in which a stone lands in the column with this ASCII digit, counted from 1.
fn landing_cell(position: &Position, digit: u8) -> Option<Cells> {
    if !(b'1'..=b'7').contains(&digit) {
        return None;
    }
    let column = u32::from(digit - b'1');
    Some(position.playable(GEOMETRY) & GEOMETRY.column(column))
}
