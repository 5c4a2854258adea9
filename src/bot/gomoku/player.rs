//! The `expert` level: it searches for as long as there is a choice to make.

use std::time::Instant;

use super::Variant;
use super::board::Board;
use super::distance;
use super::root::Root;
use super::search::{Rigour, Search};
use super::table::{OPEN, Table, plies_to};
use super::tactics::Win;
use crate::bot::levels::{Dice, dice};
use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::{Cell, Game, Move};

const MEMORY: usize = 64 << 20;
/// No search goes deeper than this many plies, however long it may take.
const DEEPEST: u32 = 200;
/// How many more stones are tried, once a win is found, in the hope of a shorter one.
const HASTE: u64 = 60_000;

/// `expert` for this game, if it is of this kind.
pub(in crate::bot) fn expert(game: &Game, seed: u64) -> Option<Box<dyn Strategy>> {
    let variant = Variant::of(game.rules())?;
    Some(Box::new(Player { variant, table: Table::default(), dice: dice(Some(seed)) }))
}

struct Player {
    variant: Variant,
    table: Table,
    dice: Dice,
}

impl Player {
    fn think(&mut self, board: Board, budget: &Budget, started: Instant) -> Cell {
        self.table.prepare(budget, MEMORY);
        let deepest = budget.depth().unwrap_or(DEEPEST).min(DEEPEST).min(board.room() as u32);
        let mut search = Search::new(board, &mut self.table, Rigour::Nearby, budget, started);
        let mut root = Root::new(&mut search);
        root.shuffle_ties(&search.board, &mut self.dice);
        for plies in 1..=deepest {
            if root.choices() <= 1 || root.deepen(&mut search, plies).is_err() {
                break;
            }
            let effort = search.board.nodes() / 8;
            root.follow_threats(&mut search, deepest, effort);
        }
        let best = match root.score() {
            score if score > OPEN => {
                let win = Win { first: root.best(), plies: plies_to(score) };
                hasten(&mut search, win, deepest).first
            }
            _ => root.best(),
        };
        search.board.cell(best)
    }
}

/// The shortest win that a brief look finds, no more than `deepest` plies ahead, or else `win`.
fn hasten(search: &mut Search, win: Win, deepest: u32) -> Win {
    let sooner = |win: Win| deepest.min(win.plies.saturating_sub(2));
    let win = distance::win_by_threats(search, sooner(win), HASTE).ok().flatten().unwrap_or(win);
    distance::quickest_win(search, sooner(win), HASTE).unwrap_or(win)
}

impl Strategy for Player {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        let started = Instant::now();
        if game.status().is_over() {
            return Err(NoMove::GameOver);
        }
        if game.plies() == 0 {
            return Ok(Move::at(self.variant.size.centre()));
        }
        let board = self.variant.board(game);
        Ok(Move::at(self.think(board, budget, started)))
    }
}
