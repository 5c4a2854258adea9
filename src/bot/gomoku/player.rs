//! The `expert` level: it searches for as long as there is a choice to make.

use super::Variant;
use super::board::Board;
use super::root::Root;
use super::score::{GomokuTable, MAX_ESTIMATE, plies_to};
use super::search::{GomokuSearch, Replies};
use super::tactics::Win;
use super::threat_search;
use crate::bot::levels::{BotRng, seeded_rng};
use crate::bot::stop_check::StopCheck;
use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::{Cell, Game, Move, Rules};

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

impl GomokuPlayer {
    fn think(&mut self, board: Board, stop: &StopCheck) -> Cell {
        let deepest =
            stop.budget().depth().unwrap_or(DEEPEST).min(DEEPEST).min(board.free_cells() as u32);
        let mut search = GomokuSearch::new(board, &mut self.table, Replies::Nearby, stop);
        let mut root = Root::new(&mut search);
        root.shuffle_ties(&search.board, &mut self.rng);
        for plies in 1..=deepest {
            if root.choices() <= 1 || root.deepen(&mut search, plies).is_err() {
                break;
            }
            let effort = search.board.nodes() / 8;
            root.follow_threats(&mut search, deepest, effort);
        }
        let best = match root.score() {
            score if score > MAX_ESTIMATE => {
                let win = Win { first: root.best(), plies: plies_to(score) };
                shorten(&mut search, win, deepest).first
            }
            _ => root.best(),
        };
        search.board.cell(best)
    }
}

/// The shortest win that a brief look finds, no more than `deepest` plies ahead, or else `win`.
fn shorten(search: &mut GomokuSearch, win: Win, deepest: u32) -> Win {
    let sooner = |win: Win| deepest.min(win.plies.saturating_sub(2));
    let win = threat_search::win_by_threats(search, sooner(win), SHORTENING_NODES)
        .ok()
        .flatten()
        .unwrap_or(win);
    threat_search::quickest_win(search, sooner(win), SHORTENING_NODES).unwrap_or(win)
}

impl Strategy for GomokuPlayer {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        let stop = StopCheck::new(budget);
        if game.status().is_over() {
            return Err(NoMove::GameOver);
        }
        if game.plies() == 0 {
            return Ok(Move::at(self.variant.size.centre()));
        }
        Ok(Move::at(self.think(self.variant.board(game), &stop)))
    }
}
