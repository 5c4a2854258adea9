//! The specialist for five in a row on large boards: freestyle gomoku, exact five and renju.
//!
//! # Terms
//!
//! | Term | Meaning |
//! |---|---|
//! | Four | One stone short of five, so the opponent must block it |
//! | Open four | A four that can become five on two cells, so it can't be blocked |
//! | Open three | One stone short of an open four. A closed three can only become a plain four |
//! | Fork | One stone that makes threats on two lines: a four-three or a double three |
//! | VCF | Victory by continuous fours: a win in which every move is a four |
//! | VCT | Victory by continuous threats: a win in which open threes may be used as well |
//! | Black, white | Side 0 and side 1. In renju, some points are forbidden to black |
//! | Mover | The side whose turn it is. The other is the opponent |
//!
//! # Layers, from the bottom up
//!
//! | Modules | Job |
//! |---|---|
//! | [`points`], [`lines`] | Number the cells, and store the stones |
//! | [`shape`], [`pattern`], [`threats`] | Say what a stone would make on each cell |
//! | [`board`] | Keeps all of that up to date as stones are placed and undone |
//! | [`forbidden`], [`tactics`] | Find renju's forbidden points, immediate wins and VCFs |
//! | [`evaluator`], [`moves`] | Estimate positions and order moves, with a neural network |
//! | [`search`], [`margins`], [`threat_search`], [`root`] | Search, by alpha-beta and for VCTs |
//! | [`mod@player`], [`mod@prover`], [`mod@assess`] | Play, prove and assess a [`Game`] |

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
use crate::engine::{FiveRule, Game, GridRules, Line, Rules, Seat, Size};

/// A board of at most this many cells is left to the small-board prover, which is faster there.
const SMALL_BOARD_CELLS: usize = 64;

/// Whether this specialist supports `rules`.
pub(crate) fn takes(rules: &Rules) -> bool {
    Variant::of(rules).is_some()
}

/// What may differ between the games that this specialist supports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Variant {
    size: Size,
    rule: FiveRule,
}

impl Variant {
    /// The variant that `rules` describe, if they are plain five in a row for two on a large board.
    /// The patterns name every field, so that a new rule doesn't compile until it is considered
    /// here.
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
        let is_large_and_plain =
            blocked.is_empty() && !size.is_layered() && size.area() > SMALL_BOARD_CELLS;
        (is_large_and_plain && line.length_on(*size) == 5).then_some(Self { size: *size, rule })
    }

    /// The position of `game`, which must be of this variant and not over. The seats need not
    /// alternate among its stones, which may have been set up or handed over by another program.
    fn board(self, game: &Game) -> Board {
        let stones = game.placements().map(|(seat, cell)| (seat.index(), cell));
        let mover = game.status().turn().map_or(0, Seat::index);
        Board::new(self.size, self.rule).with_stones(stones, mover)
    }

    /// A search that starts from the position of `game`.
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
