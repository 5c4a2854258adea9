//! Connect Four, and its other sizes, on bitboards.
//!
//! [`bisection`] closes in on the score with yes-or-no [`search`]es, which are cut short by the
//! [`table`] and by the [`follow_up`] bound. The [`mod@prover`] and the [`mod@player`] both use it.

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

use bitboard::Rack;
pub(crate) use player::player;
pub(crate) use prover::prover;

use super::only_line;
use crate::engine::{GridRules, Line, Rules};

/// The rack for `rules`, if they are exactly Connect Four's and the board fits in a word.
fn rack_for(rules: &Rules) -> Option<Rack> {
    let GridRules { size, players: 2, gravity: true, misere: false, win, variations: _ } =
        rules.as_plain_grid()?
    else {
        return None;
    };
    let line @ Line { length: _, exact: false } = only_line(win)? else { return None };
    Rack::new(size.width().into(), size.height().into()).filter(|_| line.length_on(*size) == 4)
}

/// Whether this specialist proves positions under `rules`.
pub(crate) fn takes(rules: &Rules) -> bool {
    rack_for(rules).is_some()
}
