//! Five in a row on large boards, by patterns and threats.
//!
//! From the bottom up: [`shape`] says what a stone makes on one line, [`cross`] merges the four
//! lines, and [`board`] keeps both up to date. [`tactics`] reads forced play off the board,
//! and [`forbidden`] the points that renju forbids. [`evaluator`] asks a network about the [`pattern`]s.
//! [`root`], [`search`] and [`threat_search`] search it, for the [`mod@player`] and the
//! [`mod@prover`].

mod assess;
pub(crate) mod board;
pub(crate) mod evaluator;
mod forbidden;
mod lines;
mod margins;
pub(crate) mod moves;
pub(crate) mod pattern;
mod player;
pub(crate) mod points;
mod prover;
pub(crate) mod root;
pub(crate) mod search;
mod shape;
pub(crate) mod tactics;
#[cfg(test)]
mod tests;
mod threat_search;
mod threats;

pub(crate) use assess::assess;
use board::Board;
pub(crate) use player::player;
pub(crate) use prover::prover;
use search::{GomokuSearch, Replies};

use super::only_line;
use super::shared_table::SharedTable;
use crate::bot::StopCheck;
use crate::engine::variant::{Marks, Turns, Variations};
use crate::engine::{FiveRule, Game, GridRules, Line, Rules, Seat, Size, Step};

/// A board of at most this many cells is left to the small-board prover, which is faster there.
const SMALL: usize = 64;

pub(crate) fn takes(rules: &Rules) -> bool {
    Variant::of(rules).is_some()
}

/// What may differ between the games that this specialist takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Variant {
    size: Size,
    rule: FiveRule,
}

impl Variant {
    /// The variant, if `rules` are exactly five in a row on a large board.
    fn of(rules: &Rules) -> Option<Self> {
        let GridRules { size, players: 2, gravity: false, misere: false, win, variations } =
            rules.as_grid()?
        else {
            return None;
        };
        let Variations {
            wrap: false,
            blocked,
            marks: Marks::Own,
            breaker: false,
            keep: None,
            turns: Turns { first: 1, each: 1 },
            renju,
        } = variations
        else {
            return None;
        };
        let line @ Line { length: _, exact } = only_line(win)?;
        let rule = match (exact, renju) {
            (false, false) => FiveRule::Freestyle,
            (true, false) => FiveRule::Exact,
            (false, true) => FiveRule::Renju,
            (true, true) => return None,
        };
        let suits = blocked.is_empty() && !size.is_layered() && size.area() > SMALL;
        (suits && line.length_on(*size) == 5).then_some(Self { size: *size, rule })
    }

    /// The position of a game of this variant that is not over. The seats need not alternate in
    /// its history: another program may have handed over the stones in any order.
    fn board(self, game: &Game) -> Board {
        let stone = |step: &Step| Some((step.seat().index(), step.played()?.cell()));
        let mover = game.status().turn().map_or(0, Seat::index);
        Board::new(self.size, self.rule).with_stones(game.history().iter().filter_map(stone), mover)
    }

    /// A search of that position.
    fn search<'a>(
        self,
        game: &Game,
        table: &'a SharedTable,
        replies: Replies,
        stop: &StopCheck,
    ) -> GomokuSearch<'a> {
        GomokuSearch::new(self.board(game), evaluator::network_for(self.rule), table, replies, stop)
    }
}
