//! Estimates who stands better in a gomoku position, for analysis and for choosing fair openings.

use super::Variant;
use super::root::Root;
use super::search::Replies;
use crate::bot::specialists::pace::{RootSearch, deepen};
use crate::bot::specialists::shared_table::SharedTable;
use crate::bot::specialists::short_score::{Assessment, is_forced};
use crate::bot::{Budget, StopCheck};
use crate::engine::{Game, Move};

const TABLE_BYTES: usize = 1 << 20;
/// No assessment searches deeper than this many plies.
const MAX_DEPTH: u32 = 40;

/// How well the mover stands and its best move, if this specialist supports the rules. The game
/// must not be over.
///
/// The score is the mean of the last two iterations, since a search favours the side that moves
/// last in it (the odd-even effect).
pub(crate) fn assess(game: &Game, budget: &Budget) -> Option<Assessment> {
    let stop = StopCheck::new(budget);
    let variant = Variant::of(game.rules())?;
    let table = SharedTable::new(TABLE_BYTES.min(budget.memory() / 4));
    let mut root = Root::new(variant.search(game, &table, Replies::Nearby, &stop));
    let (score_before_search, mut scores) = (root.score(), Vec::new());
    deepen(&mut root, 1..=budget.depth().unwrap_or(MAX_DEPTH).min(MAX_DEPTH), |root| {
        scores.push(root.score());
        true
    });
    let score = match scores[..] {
        [.., previous, last] if !is_forced(last) => previous.midpoint(last),
        [.., last] => last,
        [] => score_before_search,
    };
    Some(Assessment { score, best: Move::at(root.search.board.cell(root.best_move())) })
}
