//! A book of 7×6: verdicts that take too long to prove while someone waits. It holds one of each
//! mirrored pair of positions, and `tictactoe dev` writes it with this solver.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::bitboard::{Cells, Rack};
use super::position::Position;
use crate::bot::Verdict;

pub(crate) const RACK: Rack = Rack::STANDARD;

/// The positions that `expert` can reach by following it.
pub(super) static EXPERTS: LazyLock<Book> = LazyLock::new(|| Book::of(entries(TEXT)));
pub(super) const TEXT: &str = include_str!("../../../../assets/books/connect-four.txt");

pub(super) struct Book(HashMap<u64, (Verdict, Cells)>);

impl Book {
    pub(super) fn of(entries: impl Iterator<Item = (Position, Verdict, Cells)>) -> Self {
        Self(
            entries
                .map(|(position, verdict, best)| (position.key(RACK), (verdict, best)))
                .collect(),
        )
    }

    /// The position's verdict and a move that keeps it, if the book has them.
    pub(super) fn look_up(&self, rack: Rack, position: &Position) -> Option<(Verdict, Cells)> {
        let key = (rack == RACK).then(|| position.key(RACK))?;
        let mirrored = || {
            self.0.get(&RACK.mirrored(key)).map(|&(verdict, best)| (verdict, RACK.mirrored(best)))
        };
        self.0.get(&key).copied().or_else(mirrored)
    }
}

/// The same for a position and its mirror image.
pub(crate) fn key(position: &Position) -> u64 {
    let key = position.key(RACK);
    key.min(RACK.mirrored(key))
}

pub(crate) fn sign(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Win => b'+',
        Verdict::Draw => b'=',
        Verdict::Loss => b'-',
    }
}

/// A line is the columns played, and then what was found: `44+4`.
pub(super) fn entries(text: &str) -> impl Iterator<Item = (Position, Verdict, Cells)> {
    text.lines().filter_map(|line| {
        let (played, &finding) = line.as_bytes().split_last_chunk()?;
        let position = played.iter().try_fold(Position::new(RACK, 0, 0), |position, &digit| {
            Some(position.after(RACK, landing(&position, digit)?))
        })?;
        entry(position, finding)
    })
}

/// What was found is `+`, `=` or `-`, and then the column to play.
fn entry(position: Position, [mark, best]: [u8; 2]) -> Option<(Position, Verdict, Cells)> {
    let verdict =
        [Verdict::Win, Verdict::Draw, Verdict::Loss].into_iter().find(|&it| sign(it) == mark)?;
    Some((position, verdict, landing(&position, best)?))
}

fn landing(position: &Position, digit: u8) -> Option<Cells> {
    let column = (b'1'..=b'7').contains(&digit).then(|| u32::from(digit - b'1'))?;
    Some(position.playable(RACK) & RACK.column(column))
}
