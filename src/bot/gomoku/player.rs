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

const MEMORY: u128 = 64 << 20;
/// About how fast a search fills the table.
const BYTES_PER_MILLI: u128 = 24 << 10;
/// How long a search with no time limit is taken to last.
const UNTIMED_MILLIS: u128 = 400;
/// No search goes deeper than this many plies, however long it may take.
const DEEPEST: u32 = 200;
/// How many more stones are tried, once a win is found, in the hope of a shorter one.
const SHORTENING_NODES: u64 = 60_000;

pub(in crate::bot) fn player(rules: &Rules, seed: u64) -> Option<Box<dyn Strategy>> {
    let (variant, rng) = (Variant::of(rules)?, seeded_rng(Some(seed)));
    Some(Box::new(GomokuPlayer { variant, table: GomokuTable::new(0), memory: 0, rng }))
}

struct GomokuPlayer {
    variant: Variant,
    table: GomokuTable,
    /// The cap on `table`.
    memory: usize,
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
        if memory_for(budget) > self.memory || self.memory > budget.memory() {
            self.memory = memory_for(budget);
            self.table = GomokuTable::new(self.memory);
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

/// As much as one move can use. A larger table would only fill up with the rest of the game.
fn memory_for(budget: &Budget) -> usize {
    let millis = budget.time().map_or(UNTIMED_MILLIS, |time| time.as_millis());
    budget.memory().min(1 << (millis.max(10) * BYTES_PER_MILLI).min(MEMORY).ilog2())
}

/// A shorter win if a brief search finds one, no more than `deepest` plies ahead, or else `win`.
fn shorten(search: &mut GomokuSearch, win: Win, deepest: u32) -> Win {
    [Attack::Threats, Attack::Everything].into_iter().fold(win, |win, attack| {
        let sooner = deepest.min(win.plies.saturating_sub(2));
        let found = ThreatSearch::new(search, attack, SHORTENING_NODES).shortest_win(sooner);
        found.ok().flatten().unwrap_or(win)
    })
}

#[cfg(all(test, feature = "app"))]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_table_shrinks_to_a_limit_on_memory() {
        let mut game = Game::new(Rules::preset("gomoku").unwrap());
        game.play_list("h8").unwrap();
        let (variant, rng) = (Variant::of(game.rules()).unwrap(), seeded_rng(Some(1)));
        let mut player = GomokuPlayer { variant, table: GomokuTable::new(0), memory: 0, rng };
        let budget = Budget::unlimited().with_time(Duration::from_secs(60)).with_depth(2);
        for (limit, expected) in [(usize::MAX, 64 << 20), (3 << 20, 3 << 20), (0, 0)] {
            player.choose(&game, &budget.clone().with_memory(limit)).unwrap();
            assert_eq!(player.memory, expected);
        }
    }
}
