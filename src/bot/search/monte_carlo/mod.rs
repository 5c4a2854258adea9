//! Monte Carlo tree search, for any grid game in which marks stay where they are put.
//!
//! The search judges a move by *playouts*: games that are played on to their end at random. Playouts
//! need no idea of what a good position looks like, so they also work where parity and zugzwang
//! decide, and counting marks misleads. Their results are never taken for a proof.
//!
//! | File | Job |
//! |---|---|
//! | [`graph`] | Chooses which moves get the playouts, and keeps their results |
//! | [`board`] | Plays a position out, with only sensible moves |
//! | [`moves`] | Sets of moves, from which the sensible ones are picked |
//! | [`replies`] | Remembers the replies that have won playouts |
//! | [`layout`] | The winning sets of the rules, as bitboards |
//! | [`cell_set`] | Those bitboards |

mod board;
mod cell_set;
mod graph;
mod layout;
mod moves;
mod replies;
#[cfg(test)]
mod tests;

use crate::bot::interface::{BotRng, StopCheck};
use crate::engine::variant::{Marks, Variations};
use crate::engine::{Game, GridRules, Move, Rules};
use cell_set::CellSet;
use graph::Graph;

/// The playouts between two looks at the clock.
pub(crate) const PLAYOUTS_PER_CHECK: u64 = 16;

/// What the playouts say of a position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(crate) best: Move,
    /// The mover's share of the points after that move, from 0 to 1.
    pub(crate) share: f32,
}

/// The search for one set of rules. It keeps what it has learnt from move to move.
pub(crate) trait Sampler: Send {
    /// Searches a game that isn't over, until `stop` ends it or the result is clear. Each playout
    /// counts as a node. Unless `among` is empty, the move is one of those.
    fn sample(
        &mut self,
        game: &Game,
        among: &[Move],
        stop: &mut StopCheck,
        rng: &mut BotRng,
    ) -> Option<Sample>;
}

/// Whether playouts judge a position under `rules` better than a count of marks in sets does.
pub(crate) fn suits(rules: &Rules) -> bool {
    let Some(grid) = rules.as_grid() else { return false };
    // Every field is named, so that a new rule fails to compile until `Board` knows of it.
    let GridRules { size, players, gravity, misere, win: _, variations } = grid;
    let Variations { wrap: _, blocked: _, marks, breaker, keep: None, turns: _, renju: false } =
        variations
    else {
        return false;
    };
    // On an open board, a race between two is decided by threats, which alpha-beta follows further.
    let is_an_open_race =
        *players == 2 && !gravity && !misere && (*marks == Marks::Own || *breaker);
    // On a larger board, the playouts are too long and too few.
    !is_an_open_race && size.area() <= CellSet::<2>::CAPACITY
}

/// The search for `rules`, if it [`suits`] them. It takes at most `memory` bytes.
pub(crate) fn sampler(rules: &Rules, memory: usize) -> Option<Box<dyn Sampler>> {
    let grid = rules.as_grid().filter(|_| suits(rules))?;
    Some(match grid.size.area() <= CellSet::<1>::CAPACITY {
        true => Box::new(Graph::<1>::new(grid, memory)),
        false => Box::new(Graph::<2>::new(grid, memory)),
    })
}
