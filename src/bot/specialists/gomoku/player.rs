//! The `expert` level in gomoku and renju.

use super::Variant;
use super::root::Root;
use super::search::{GomokuSearch, Replies};
use super::tactics::Win;
use super::threat_search::{AttackerMoves, ThreatSearch};
use crate::bot::specialists::pace::{RootSearch, TimeManager, think};
use crate::bot::specialists::shared_table::PlayerTable;
use crate::bot::specialists::short_score::{MAX_ESTIMATE, plies_to};
use crate::bot::{BotRng, Budget, NoMove, StopCheck, Strategy, seeded_rng};
use crate::engine::{Game, Move, Rules};

/// About how many bytes of the transposition table one thread fills in a millisecond.
const TABLE_BYTES_PER_MILLI: u32 = 24 << 10;
/// No search goes deeper than this many plies, however much time it has.
const MAX_DEPTH: u32 = 200;
/// Once a win is found, each search for a shorter one may use this many nodes.
const SHORTENING_NODES: u64 = 60_000;

/// The `expert` player, if this specialist supports `rules`.
pub(crate) fn player(rules: &Rules, seed: u64) -> Option<Box<dyn Strategy>> {
    let (variant, rng) = (Variant::of(rules)?, seeded_rng(Some(seed)));
    Some(Box::new(GomokuPlayer { variant, table: PlayerTable::new(), rng }))
}

struct GomokuPlayer {
    variant: Variant,
    table: PlayerTable,
    rng: BotRng,
}

impl Strategy for GomokuPlayer {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        let time = TimeManager::start(budget);
        if game.status().is_over() {
            return Err(NoMove::GameOver);
        }
        let stones = game.placements().count();
        if stones == 0 {
            return Ok(Move::at(self.variant.size.centre()));
        }
        let (variant, table) = (self.variant, self.table.prepare(budget, TABLE_BYTES_PER_MILLI));
        let free_cells = variant.size.area() - stones;
        let max_depth = budget.depth().unwrap_or(MAX_DEPTH).min(MAX_DEPTH).min(free_cells as u32);
        let new_root =
            |stop: &StopCheck| Root::new(variant.search(game, table, Replies::Nearby, stop));
        let mut root = think(time, max_depth, new_root, |root| root.shuffle_ties(&mut self.rng));
        let mut best = root.best_move();
        let wins_by_force = root.score() > MAX_ESTIMATE;
        if wins_by_force {
            let win = Win { first: best, plies: plies_to(root.score()) };
            best = shorten_win(&mut root.search, win, max_depth).first;
        }
        Ok(Move::at(root.search.board.cell(best)))
    }
}

/// Searches briefly for a quicker win than `win`, of at most `max_depth` plies. Returns the
/// quickest that is then known.
fn shorten_win(search: &mut GomokuSearch, mut win: Win, max_depth: u32) -> Win {
    for attacker_moves in [AttackerMoves::ThreatsOnly, AttackerMoves::All] {
        // The mover wins on its own move, so a quicker win is at least two plies shorter.
        let plies = max_depth.min(win.plies.saturating_sub(2));
        let threat_search = ThreatSearch::new(search, attacker_moves, SHORTENING_NODES);
        if let Ok(Some(shorter)) = threat_search.shortest_win(plies) {
            win = shorter;
        }
    }
    win
}
