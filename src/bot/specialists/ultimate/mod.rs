//! `expert` in ultimate: a [`search`] of small [`position`]s, which an [`evaluator`] estimates.
//!
//! It plays and gives opinions. Proofs are left to the general prover.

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

/// About how fast a search fills the table.
const BYTES_PER_MILLI: u32 = 48 << 10;
const ASSESSING_MEMORY: usize = 1 << 20;

pub(crate) fn player(rules: &Rules, seed: u64) -> Option<Box<dyn Strategy>> {
    let (table, rng) = (PlayerTable::new(), seeded_rng(Some(seed)));
    let player = UltimatePlayer { table, rng, symmetry: Symmetry::default() };
    rules.is_ultimate().then(|| Box::new(player) as _)
}

struct UltimatePlayer {
    table: PlayerTable,
    rng: BotRng,
    /// How it looks at the board. The network sees each way a little differently, so games vary.
    symmetry: Symmetry,
}

impl Strategy for UltimatePlayer {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        /// After this many plies the way of looking stays, so that the table keeps its use.
        const OPENING: usize = 8;
        let time = TimeManager::start(budget);
        let moves = game.legal_moves();
        if moves.len() < 2 {
            return moves.first().copied().ok_or(NoMove::GameOver);
        } else if game.plies() < OPENING {
            self.symmetry = Symmetry(self.rng.random_range(0..Symmetry::COUNT));
        }
        let (root, table) =
            (Position::of(game, self.symmetry), self.table.ready_for(budget, BYTES_PER_MILLI));
        let new_search = |stop: &StopCheck| UltimateSearch::new(root, &NETWORK, table, stop);
        let best = think(time, max_depth(&root, budget), new_search, |_| {}).best_move();
        let is_best = |&mv: &Move| Square::of(mv).under(self.symmetry) == best;
        Ok(moves.into_iter().find(is_best).expect("the search plays by the rules"))
    }
}

/// Who stands better in a game that is not over, if it is one of ultimate.
pub(crate) fn assess(game: &Game, budget: &Budget) -> Option<Assessment> {
    let root = game.rules().is_ultimate().then(|| Position::of(game, Symmetry::default()))?;
    let table = SharedTable::new(ASSESSING_MEMORY.min(budget.memory() / 4));
    let mut search = UltimateSearch::new(root, &NETWORK, &table, &StopCheck::new(budget));
    deepen(&mut search, 1..=max_depth(&root, budget), |_| true);
    Some(Assessment { score: search.score(), best: search.best_move().to_move() })
}

/// The greatest depth worth searching, in plies: the budget's cap, or the end of the game.
fn max_depth(root: &Position, budget: &Budget) -> u32 {
    budget.depth().unwrap_or(u32::MAX).min(root.free_cells.into())
}
