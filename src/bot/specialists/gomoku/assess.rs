//! Who stands better in a position, for a choice between the sides.

use super::Variant;
use super::root::Root;
use super::search::Replies;
use crate::bot::specialists::pace::{RootSearch, deepen};
use crate::bot::specialists::shared_table::SharedTable;
use crate::bot::specialists::short_score::{Assessment, is_forced};
use crate::bot::{Budget, StopCheck};
use crate::engine::{Game, Move};

const MEMORY: usize = 1 << 20;
const DEEPEST: u32 = 40;

/// How well the mover stands in a game that is not over, and its best move, if this specialist takes
/// the rules. The score is the mean of the last two depths, since a search favours whoever moves last in it.
pub(crate) fn assess(game: &Game, budget: &Budget) -> Option<Assessment> {
    let stop = StopCheck::new(budget);
    let variant = Variant::of(game.rules())?;
    let table = SharedTable::new(MEMORY.min(budget.memory() / 4));
    let mut root = Root::new(variant.search(game, &table, Replies::Nearby, &stop));
    let (first_score, mut scores) = (root.score(), Vec::new());
    deepen(&mut root, 1..=budget.depth().unwrap_or(DEEPEST).min(DEEPEST), |root| {
        scores.push(root.score());
        true
    });
    let score = match scores[..] {
        [.., previous, last] if !is_forced(last) => previous.midpoint(last),
        [.., last] => last,
        [] => first_score,
    };
    Some(Assessment { score, best: Move::at(root.search.board.cell(root.best_move())) })
}
