//! Makes puzzles: weak bots play games, and a [`Selector`] takes the best puzzle in them.

use std::collections::HashSet;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::Puzzle;
use super::effort::{EffortMeter, StepCosts};
use super::ply_limit::moves_per_turn;
use super::prover::PuzzleProver;
use super::selector::Selector;
use crate::bot::ideas::Idea;
use crate::bot::search::model::model_of;
use crate::bot::{BotRng, Budget, StopSignal, seeded_rng};
use crate::engine::{Game, Rules};
use crate::session::Level;

/// The most games that are played for one puzzle.
const MAX_GAMES: u32 = 5_000;
/// A game in which positions can repeat is abandoned after this many plies.
const MAX_GAME_PLIES: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PuzzleKind {
    /// Find a forced win.
    Win,
    /// Find the only move that stops the rival's forced win.
    Defend,
}

impl PuzzleKind {
    /// The kind of the puzzles that are about `idea`.
    pub(crate) fn about(idea: Idea) -> Self {
        if matches!(idea, Idea::Block | Idea::UnderThreat) { Self::Defend } else { Self::Win }
    }
}

/// How hard a puzzle should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Difficulty {
    /// The win to find, or to stop, takes exactly this many of the winner's moves.
    WinIn(u32),
    /// The puzzle suits a player of this rating, as far as the game has such puzzles.
    Rated(u32),
}

/// The puzzle that a [`Generator`] is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PuzzleSpec {
    pub(crate) kind: PuzzleKind,
    pub(crate) difficulty: Difficulty,
    /// The idea that the puzzle must be about.
    pub(crate) idea: Option<Idea>,
}

/// Why a [`Generator`] has no puzzle to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoPuzzle {
    /// Only games for two players have puzzles.
    NotForTwo,
    /// No new puzzle came up in the games that were played. One may still exist.
    NoneFound,
    Stopped,
}

/// Makes puzzles for one game, and never gives a position twice. With a seed, the same series of
/// requests gives the same puzzles.
pub(crate) struct Generator {
    rules: Rules,
    rng: BotRng,
    /// The hashes of the positions that have been given as puzzles.
    given: HashSet<u64>,
    /// Built when the first puzzle is asked for, so that a background thread can bear the cost.
    prover: Option<PuzzleProver>,
    /// Set if long wins took too much effort to prove while the last puzzle was made. It is the
    /// length, in the winner's moves, to which that search cut back.
    affordable_length: Option<u32>,
}

impl Generator {
    pub(crate) fn new(rules: Rules, seed: Option<u64>) -> Self {
        let rng = seeded_rng(seed);
        Self { rules, rng, given: HashSet::new(), prover: None, affordable_length: None }
    }

    /// Allows the positions given so far to come again. Returns whether there were any.
    pub(crate) fn start_over(&mut self) -> bool {
        !std::mem::take(&mut self.given).is_empty()
    }

    pub(crate) fn next(&mut self, spec: PuzzleSpec, stop: &StopSignal) -> Result<Puzzle, NoPuzzle> {
        if self.rules.players() != 2 {
            return Err(NoPuzzle::NotForTwo);
        }
        let is_too_long =
            matches!(spec.difficulty, Difficulty::WinIn(moves) if moves > longest_win(&self.rules));
        if is_too_long || spec.idea.is_some_and(|idea| !idea.occurs_in(&self.rules)) {
            return Err(NoPuzzle::NoneFound);
        }
        let prover = self.prover.get_or_insert_with(|| PuzzleProver::new(&self.rules, stop));
        prover.effort = EffortMeter::new(stop);
        let mut selector =
            Selector::new(prover, &self.rules, spec, self.affordable_length, self.given.clone());
        for _ in 0..MAX_GAMES {
            if selector.is_done() {
                break;
            }
            selector.scan_game(|effort| play_a_game(&self.rules, &mut self.rng, effort));
        }
        self.affordable_length = selector.affordable_length();
        if stop.is_raised() {
            return Err(NoPuzzle::Stopped);
        }
        let puzzle = selector.into_best().ok_or(NoPuzzle::NoneFound)?;
        self.given.insert(puzzle.game.position_hash());
        Ok(puzzle)
    }
}

/// The most plies that `game` can still last. `None` if its positions can repeat.
fn most_plies(game: &Game) -> Option<usize> {
    let (model, _) = model_of(game)?;
    model.most_plies_left()
}

/// The most moves that one seat can have in a puzzle, which starts after the game's first ply.
fn longest_win(rules: &Rules) -> u32 {
    let start = Game::new(rules.clone());
    most_plies(&start).map_or(u32::MAX, |plies| (plies as u32 + moves_per_turn(&start) - 1) / 2)
}

/// Has two weak bots play a game. It is left unfinished if the allowance of effort runs out.
fn play_a_game(rules: &Rules, rng: &mut BotRng, effort: &mut EffortMeter) -> Game {
    let mut game = Game::new(rules.clone());
    let max_plies = most_plies(&game).unwrap_or(MAX_GAME_PLIES);
    // In chess, one bot is always weaker, because a game between two careful bots is long and
    // seldom ends in mate.
    let is_uneven = rules.is_chess() || rng.random_bool(0.5);
    let mut levels = [Level::Medium, if is_uneven { Level::Easy } else { Level::Medium }];
    levels.shuffle(rng);
    let mut bots = levels.map(|level| level.strategy(Some(rng.random())));
    // A beginner makes the first few moves, so that the games differ.
    let mut beginner = Level::Beginner.strategy(Some(rng.random()));
    let opening_plies = rng.random_range(1..=4);
    let budget = Budget::unlimited().with_depth(1);
    while let Some(seat) = game.status().turn()
        && game.history().len() < max_plies
        && effort.spend(StepCosts::of(rules).bot_move).is_ok()
    {
        let is_opening = game.history().len() < opening_plies;
        let bot = if is_opening { &mut beginner } else { &mut bots[seat.index()] };
        let Ok(mv) = bot.choose(&game, &budget) else { break };
        if game.play(mv).is_err() {
            break;
        }
    }
    game
}
