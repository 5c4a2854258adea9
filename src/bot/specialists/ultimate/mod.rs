//! The specialist for ultimate tic-tac-toe: an alpha-beta [`search`] over a compact [`position`],
//! guided by a neural network in [`evaluator`].
//!
//! It plays the `expert` level and assesses positions. Proofs are left to the general prover.

pub(crate) mod evaluator;
mod margins;
pub(crate) mod position;
pub(crate) mod search;
#[cfg(test)]
mod tests;

use rand::RngExt;

use super::pace::{RootSearch, TimeManager, deepen, think};
use super::shared_table::{PlayerTable, SharedTable};
use super::short_score::Assessment;
use crate::bot::{BotRng, Budget, NoMove, StopCheck, Strategy, seeded_rng};
use crate::engine::{Game, Move, Rules};
use evaluator::NETWORK;
use position::{Position, Square, Symmetry};
use search::UltimateSearch;

/// About how many bytes of the transposition table one thread fills in a millisecond.
const TABLE_BYTES_PER_MILLI: u32 = 48 << 10;
const ASSESSMENT_TABLE_BYTES: usize = 1 << 20;

/// The `expert` player, if `rules` are those of ultimate.
pub(crate) fn player(rules: &Rules, seed: u64) -> Option<Box<dyn Strategy>> {
    if !rules.is_ultimate() {
        return None;
    }
    let (table, rng) = (PlayerTable::new(), seeded_rng(Some(seed)));
    Some(Box::new(UltimatePlayer { table, rng, symmetry: Symmetry::default() }))
}

struct UltimatePlayer {
    table: PlayerTable,
    rng: BotRng,
    /// The rotation or reflection in which the board is searched. The network scores each one a
    /// little differently, so choosing one at random varies the games.
    symmetry: Symmetry,
}

impl Strategy for UltimatePlayer {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        /// After this many plies the symmetry stays fixed, so that the table's entries stay useful.
        const OPENING_PLIES: usize = 8;
        let time = TimeManager::start(budget);
        let moves = game.legal_moves();
        if moves.len() < 2 {
            return moves.first().copied().ok_or(NoMove::GameOver);
        }
        if game.plies() < OPENING_PLIES {
            self.symmetry = Symmetry(self.rng.random_range(0..Symmetry::COUNT));
        }
        let root = Position::of(game, self.symmetry);
        let table = self.table.prepare(budget, TABLE_BYTES_PER_MILLI);
        let new_search = |stop: &StopCheck| UltimateSearch::new(root, &NETWORK, table, stop);
        let best = think(time, max_depth(&root, budget), new_search, |_| {}).best_move();
        // `best` is a square of the transformed board, so look for the real move that maps to it.
        let is_best = |&mv: &Move| Square::of(mv).transformed(self.symmetry) == best;
        Ok(moves.into_iter().find(is_best).expect("the search plays by the rules"))
    }
}

/// How well the mover stands and its best move, if `game` is ultimate. The game must not be over.
pub(crate) fn assess(game: &Game, budget: &Budget) -> Option<Assessment> {
    if !game.rules().is_ultimate() {
        return None;
    }
    let root = Position::of(game, Symmetry::default());
    let table = SharedTable::new(ASSESSMENT_TABLE_BYTES.min(budget.memory() / 4));
    let mut search = UltimateSearch::new(root, &NETWORK, &table, &StopCheck::new(budget));
    deepen(&mut search, 1..=max_depth(&root, budget), |_| true);
    Some(Assessment { score: search.score(), best: search.best_move().to_move() })
}

/// The greatest depth worth searching, in plies: the budget's cap, or the end of the game.
fn max_depth(root: &Position, budget: &Budget) -> u32 {
    budget.depth().unwrap_or(u32::MAX).min(root.free_cells.into())
}
