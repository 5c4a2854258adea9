//! The `expert` level: it searches for as long as there is a choice to make.

use super::Variant;
use super::root::Root;
use super::search::{GomokuSearch, Replies};
use super::tactics::Win;
use super::threat_search::{Attack, ThreatSearch};
use crate::bot::specialists::pace::{RootSearch, TimeManager, think};
use crate::bot::specialists::shared_table::PlayerTable;
use crate::bot::specialists::short_score::{MAX_ESTIMATE, plies_to};
use crate::bot::{BotRng, Budget, NoMove, StopCheck, Strategy, seeded_rng};
use crate::engine::{Game, Move, Rules};

/// About how fast a search fills the table.
const BYTES_PER_MILLI: u32 = 24 << 10;
/// No search goes deeper than this many plies, however long it may take.
const DEEPEST: u32 = 200;
/// How many more stones are tried, once a win is found, in the hope of a shorter one.
const SHORTENING_NODES: u64 = 60_000;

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
        } else if game.plies() == 0 {
            return Ok(Move::at(self.variant.size.centre()));
        }
        let (variant, table) = (self.variant, self.table.ready_for(budget, BYTES_PER_MILLI));
        let free_cells = variant.size.area() - game.plies();
        let deepest = budget.depth().unwrap_or(DEEPEST).min(DEEPEST).min(free_cells as u32);
        let new_root =
            |stop: &StopCheck| Root::new(variant.search(game, table, Replies::Nearby, stop));
        let mut root = think(time, deepest, new_root, |root| root.shuffle_ties(&mut self.rng));
        let mut best = root.best_move();
        if root.score() > MAX_ESTIMATE {
            let win = Win { first: best, plies: plies_to(root.score()) };
            best = shorten(&mut root.search, win, deepest).first;
        }
        Ok(Move::at(root.search.board.cell(best)))
    }
}

/// A shorter win if a brief search finds one, no more than `deepest` plies ahead, or else `win`.
fn shorten(search: &mut GomokuSearch, win: Win, deepest: u32) -> Win {
    [Attack::Threats, Attack::Everything].into_iter().fold(win, |win, attack| {
        let sooner = deepest.min(win.plies.saturating_sub(2));
        let found = ThreatSearch::new(search, attack, SHORTENING_NODES).shortest_win(sooner);
        found.ok().flatten().unwrap_or(win)
    })
}
