//! The specialist for Connect Four, on any board that fits in a 64-bit [`bitboard`].
//!
//! The [`mod@prover`] and the [`mod@player`] look in the opening books ([`book`], [`openings`]),
//! and then ask [`score_search`] for the position's score. That narrows the score down with
//! [`null_window`] searches, each of which answers "is the score at least this much?". The
//! [`transposition`] table, [`move_order`], [`claimeven`] and [`three_rows`] make those searches
//! shorter.

pub(crate) mod bitboard;
pub(crate) mod book;
mod claimeven;
mod move_order;
mod null_window;
pub(crate) mod openings;
mod player;
pub(crate) mod position;
mod prover;
pub(crate) mod score_search;
#[cfg(test)]
mod tests;
mod three_rows;
mod transposition;

use bitboard::Geometry;
pub(crate) use player::player;
pub(crate) use prover::prover;

use super::only_line;
use crate::engine::{GridRules, Line, Rules};

/// The board's geometry, if `rules` are exactly Connect Four's and the board fits in a bitboard.
fn geometry_for(rules: &Rules) -> Option<Geometry> {
    let GridRules { size, players: 2, gravity: true, misere: false, win, variations: _ } =
        rules.as_plain_grid()?
    else {
        return None;
    };
    let line @ Line { length: _, exact: false } = only_line(win)? else { return None };
    if line.length_on(*size) != 4 {
        return None;
    }
    Geometry::new(size.width().into(), size.height().into())
}

/// Whether this specialist proves positions under `rules`.
pub(crate) fn takes(rules: &Rules) -> bool {
    geometry_for(rules).is_some()
}
