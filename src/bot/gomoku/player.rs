//! The `expert` level: it searches for as long as there is a choice to make.

use super::Variant;
use super::root::Root;
use super::score::{GomokuTable, MAX_ESTIMATE, plies_to};
use super::search::{GomokuSearch, Replies};
use super::tactics::Win;
use super::threat_search::{Attack, ThreatSearch};
use crate::bot::levels::{BotRng, seeded_rng};
use crate::bot::stop_check::StopCheck;
use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::{Game, Move, Rules};

const MEMORY: usize = 64 << 20;
/// No search goes deeper than this many plies, however long it may take.
const DEEPEST: u32 = 200;
/// How many more stones are tried, once a win is found, in the hope of a shorter one.
const SHORTENING_NODES: u64 = 60_000;

pub(in crate::bot) fn player(rules: &Rules, seed: u64) -> Option<Box<dyn Strategy>> {
    let variant = Variant::of(rules)?;
    Some(Box::new(GomokuPlayer {
        variant,
        table: GomokuTable::new(MEMORY),
        rng: seeded_rng(Some(seed)),
    }))
}

struct GomokuPlayer {
    variant: Variant,
    table: GomokuTable,
    rng: BotRng,
}

impl Strategy for GomokuPlayer {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        let stop = StopCheck::new(budget);
        if game.status().is_over() {
            return Err(NoMove::GameOver);
        } else if game.plies() == 0 {
            return Ok(Move::at(self.variant.size.centre()));
        }
        let board = self.variant.board(game);
        let deepest = budget.depth().unwrap_or(DEEPEST).min(DEEPEST).min(board.free_cells() as u32);
        let search = &mut GomokuSearch::new(board, &mut self.table, Replies::Nearby, &stop);
        let mut root = Root::new(search);
        root.shuffle_ties(&search.board, &mut self.rng);
        for plies in 1..=deepest {
            if root.choices() <= 1 || root.deepen(search, plies).is_err() {
                break;
            }
            root.follow_threats(search, deepest, search.board.nodes() / 8);
        }
        let mut best = root.best();
        if root.score() > MAX_ESTIMATE {
            best =
                shorten(search, Win { first: best, plies: plies_to(root.score()) }, deepest).first;
        }
        Ok(Move::at(search.board.cell(best)))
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
