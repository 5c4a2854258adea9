//! Makes puzzles: weak bots play games, and the best puzzle in those is taken.

use std::collections::HashSet;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::Puzzle;
use super::effort::{Costs, Work};
use super::ply_limit::per_turn;
use super::prover::Prover;
use super::selector::Hunt;
use crate::bot::search::model::model_of;
use crate::bot::{BotRng, Budget, StopSignal, seeded_rng};
use crate::engine::{BoardKind, Game, Rules};
use crate::session::Level;

/// It gives up after so many games.
const MOST_GAMES: u32 = 5_000;
/// A game in which positions can repeat is given up after so many plies.
const LONGEST_GAME: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Win,
    Defend,
}

/// How long the win is, or the win that must be stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    /// So many moves of the winner's, and no fewer.
    Exactly(u32),
    /// Whatever suits a player of this rating, as far as the game has such puzzles.
    Rated(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wish {
    pub(crate) kind: Kind,
    pub(crate) length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoPuzzle {
    NotForTwo,
    /// There may be some, but none came up that has not been given already.
    NoneFound,
    Stopped,
}

/// Gives no position twice. With a seed, the same wishes give the same puzzles.
pub(crate) struct Generator {
    rules: Rules,
    rng: BotRng,
    /// The hashes of the positions that it has given.
    given: HashSet<u64>,
    /// There is none until the first puzzle is asked for, which may be on another thread.
    prover: Option<Prover>,
    /// The most moves in a win that the last hunt could afford to look for.
    reach: u32,
}

impl Generator {
    pub(crate) fn new(rules: Rules, seed: Option<u64>) -> Self {
        Self { rules, rng: seeded_rng(seed), given: HashSet::new(), prover: None, reach: u32::MAX }
    }

    /// Lets the positions come again. Returns whether it had given any.
    pub(crate) fn start_over(&mut self) -> bool {
        !std::mem::take(&mut self.given).is_empty()
    }

    pub(crate) fn next(&mut self, wish: Wish, stop: &StopSignal) -> Result<Puzzle, NoPuzzle> {
        if self.rules.players() != 2 {
            return Err(NoPuzzle::NotForTwo);
        }
        if matches!(wish.length, Length::Exactly(moves) if moves > most_moves(&self.rules)) {
            return Err(NoPuzzle::NoneFound);
        }
        let prover = self.prover.get_or_insert_with(|| Prover::new(&self.rules, stop));
        prover.work = Work::new(stop);
        let mut hunt = Hunt::new(prover, &self.rules, wish, self.reach, self.given.clone());
        for _ in 0..MOST_GAMES {
            if hunt.is_over() {
                break;
            }
            hunt.look_through(|work| play_a_game(&self.rules, &mut self.rng, work));
        }
        self.reach = hunt.reach();
        if stop.is_raised() {
            return Err(NoPuzzle::Stopped);
        }
        let puzzle = hunt.best().ok_or(NoPuzzle::NoneFound)?;
        self.given.insert(puzzle.game.position_hash());
        Ok(puzzle)
    }
}

/// A game can't last longer than this, unless its positions can repeat.
fn most_plies(game: &Game) -> Option<usize> {
    model_of(game)?.0.most_plies_left()
}

/// No seat makes more moves than this, once the game's first has been made.
fn most_moves(rules: &Rules) -> u32 {
    let start = Game::new(rules.clone());
    most_plies(&start).map_or(u32::MAX, |plies| (plies as u32 + per_turn(&start) - 1) / 2)
}

/// It ends early if the work runs out.
fn play_a_game(rules: &Rules, rng: &mut BotRng, work: &mut Work) -> Game {
    let mut game = Game::new(rules.clone());
    let longest = most_plies(&game).unwrap_or(LONGEST_GAME);
    // Between two careful bots, a game of chess takes long and seldom comes to a mate.
    let is_uneven = rules.board_kind() == BoardKind::Pieces || rng.random_bool(0.5);
    let mut levels = [Level::Medium, if is_uneven { Level::Easy } else { Level::Medium }];
    levels.shuffle(rng);
    let mut bot = |level: Level| level.strategy(Some(rng.random()));
    let (mut bots, mut opener) = (levels.map(&mut bot), bot(Level::Beginner));
    // A beginner makes the first few moves, so that the games differ.
    let (opening, budget) = (rng.random_range(1..=4), Budget::unlimited().with_depth(1));
    while let Some(seat) = game.status().turn()
        && game.history().len() < longest
        && work.spend(Costs::of(rules).choice).is_ok()
    {
        let bot =
            if game.history().len() < opening { &mut opener } else { &mut bots[seat.index()] };
        if !bot.choose(&game, &budget).is_ok_and(|mv| game.play(mv).is_ok()) {
            break;
        }
    }
    game
}
