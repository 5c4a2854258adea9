//! How `expert` plays Connect Four: from the opening book, then by a proof, and by
//! playouts only if no proof comes in time.

use std::time::Duration;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::bitboard::{Cells, Geometry};
use super::position::{Position, Score};
use super::score_search::{ProvenSoFar, ScoreSearch};
use super::transposition::Bounds;
use super::{book, geometry_for, openings};
use crate::bot::search::alpha_beta::{SearchSettings, analyse};
use crate::bot::search::monte_carlo::{self, Sampler};
use crate::bot::{Aim, BotRng, Budget, NoMove, StopCheck, Strategy, Verdict, seeded_rng};
use crate::engine::{Game, Move, Rules};

/// The score of a draw. A win scores more, and a loss less.
const DRAW: Score = 0;
/// The most bytes that the transposition table may take.
const MEMORY: usize = 96 << 20;
/// The search for the verdict ends when this share of the time has passed.
const VERDICT_SHARE: f64 = 0.7;
/// The search for a draw ends when this share of the time has passed. Playouts get the rest.
const DRAW_SHARE: f64 = 0.75;
/// Once the verdict is known, this many nodes are spent on looking for a quicker win or a slower
/// loss, and as many again on finding other moves that are as good. The limit is in nodes and not
/// in time, so that the same seed always gives the same game.
const REFINEMENT_NODES: u64 = 400_000;
/// If a loss is more plies away than this, `expert` may choose to lose one move sooner, for
/// variety.
const DISTANT_LOSS_PLIES: u32 = 8;

/// With less time than this for a move, `expert` keeps to its own small book. The solver's book
/// takes a while to read, and its moves lead to positions that take longer to prove.
const TIME_FOR_VARIETY: Duration = Duration::from_millis(500);
/// In a lost opening, `expert` chooses among this many moves, other than those that lose within
/// [`QUICK_LOSS_PLIES`].
const DEFENCES: usize = 3;
const QUICK_LOSS_PLIES: i32 = 12;
/// In a drawn opening, `expert` chooses among this many of the most promising moves that draw. The
/// quieter ones give the rival fewer chances to go wrong.
const DRAWING_MOVES: usize = 2;

/// The strategy for `rules`, if they are Connect Four's. Its playouts take at most `memory` bytes.
pub(crate) fn player(rules: &Rules, memory: usize, seed: u64) -> Option<Box<dyn Strategy>> {
    let (geometry, rng) = (geometry_for(rules)?, seeded_rng(Some(seed)));
    Some(Box::new(ConnectFourPlayer {
        geometry,
        score_search: ScoreSearch::new(geometry, MEMORY)?,
        sampler: monte_carlo::sampler(rules, memory)?,
        rng,
    }))
}

struct ConnectFourPlayer {
    geometry: Geometry,
    score_search: ScoreSearch,
    sampler: Box<dyn Sampler>,
    rng: BotRng,
}

impl Strategy for ConnectFourPlayer {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        let (stop, geometry) = (StopCheck::new(budget), self.geometry);
        let position = Position::of(geometry, game).ok_or(NoMove::GameOver)?;
        let mut proven = ProvenSoFar::new(geometry, position);
        if proven.moves.len() <= 1 {
            return Ok(geometry.move_to(proven.best));
        }
        // The book and the proofs look to the end of the game, which a cap on depth rules out.
        if budget.depth().is_none() {
            if let Some(cell) = self.opening_move(&position, &proven, budget) {
                return Ok(self.maybe_mirrored(&position, cell));
            }
            self.prove(&mut proven, &stop.budget_left());

            // Either a move is proven not to lose, or every move is proven to lose.
            if proven.bounds.is_at_least(DRAW).is_some() {
                let cell = self.pick_among_equals(&position, &proven, &stop.budget_left());
                return Ok(self.maybe_mirrored(&position, cell));
            }
        }
        // Playouts, or under a cap on depth alpha-beta, choose among the moves that are not proven to
        // lose.
        let candidates = proven.moves.iter().filter(|&&(_, upper_bound)| upper_bound >= DRAW);
        let candidates: Vec<_> = candidates.map(|&(cell, _)| geometry.move_to(cell)).collect();
        if budget.depth().is_none()
            && let Some(mv) = self.sampled_move(game, &candidates, &stop)
        {
            return Ok(mv);
        }
        let analysis =
            analyse(game, SearchSettings::FULL, &stop.budget_left()).ok_or(NoMove::GameOver)?;
        let favourites: Vec<_> =
            analysis.best.iter().filter(|mv| candidates.contains(mv)).collect();
        let choice = favourites.choose(&mut self.rng).copied().or(candidates.first());
        Ok(choice.copied().unwrap_or_else(|| analysis.pick(&mut self.rng)))
    }
}

impl ConnectFourPlayer {
    /// The best move by playouts, `among` some moves unless those are none.
    fn sampled_move(&mut self, game: &Game, among: &[Move], stop: &StopCheck) -> Option<Move> {
        let stop = &mut stop.fork(monte_carlo::PLAYOUTS_PER_CHECK);
        Some(self.sampler.sample(game, among, stop, &mut self.rng)?.best)
    }

    /// A move that keeps the verdict which a book has for the position, if one has. It is chosen at
    /// random where possible, so that nobody can beat `expert` by remembering a game.
    fn opening_move(
        &mut self,
        position: &Position,
        proven: &ProvenSoFar,
        budget: &Budget,
    ) -> Option<Cells> {
        let geometry = self.geometry;
        let has_time = budget.time().is_none_or(|time| time >= TIME_FOR_VARIETY);
        let in_large_book =
            |position: &Position| has_time.then(|| openings::look_up(geometry, position)).flatten();
        let (verdict, best) =
            book::EXPERT_BOOK.look_up(geometry, position).or_else(|| in_large_book(position))?;
        let mut cells = Vec::from_iter(proven.moves.iter().map(|&(cell, _)| cell));
        if verdict == Verdict::Loss {
            // Every move loses, so any of the most promising will do that doesn't lose soon.
            let slow_loss = 1 - position.score_of_win_in(QUICK_LOSS_PLIES);
            let stop = StopCheck::new(&budget.share(0.5)).until_total(REFINEMENT_NODES);
            cells.truncate(DEFENCES);
            cells.retain(|&cell| {
                self.score_search.move_reaches(position, cell, slow_loss, &stop).unwrap_or(false)
            });
        } else {
            let rivals_verdict =
                |cell| in_large_book(&position.after(geometry, cell)).map(|(verdict, _)| verdict);
            cells.retain(|&cell| rivals_verdict(cell) == Some(verdict.reversed()));
            if verdict == Verdict::Draw {
                cells.truncate(DRAWING_MOVES);
            }
        }
        Some(cells.choose(&mut self.rng).copied().unwrap_or(best))
    }

    /// Searches for the verdict, and then for the distance to the end. If the verdict takes too
    /// long, this settles for finding out whether some move at least draws.
    fn prove(&mut self, proven: &mut ProvenSoFar, budget: &Budget) {
        let [for_verdict, for_draw] =
            [VERDICT_SHARE, DRAW_SHARE].map(|share| StopCheck::new(&budget.share(share)));
        self.score_search.narrow(proven, Aim::Verdict, &for_verdict);
        let for_distance = StopCheck::new(&for_draw.budget_left()).until_total(REFINEMENT_NODES);
        match proven.verdict() {
            Some(Verdict::Draw) => {}
            Some(_) => self.score_search.narrow(proven, Aim::Distance, &for_distance),
            // It is already known whether the mover can avoid losing.
            None if proven.bounds.is_at_least(DRAW).is_some() => {}
            // If this is interrupted, `proven` still keeps whatever it found.
            None => _ = self.score_search.test_target(proven, DRAW, &for_draw),
        }
    }

    /// A random one of the moves that are proven to keep the result, and to take about as long.
    fn pick_among_equals(
        &mut self,
        position: &Position,
        proven: &ProvenSoFar,
        budget: &Budget,
    ) -> Cells {
        let Bounds { lower, upper } = proven.bounds;
        // The score that a move must reach to be chosen.
        let target = if upper >= DRAW {
            lower
        } else if position.plies_to(upper) > DISTANT_LOSS_PLIES {
            upper - 1
        } else {
            upper
        };
        let mut moves = proven.moves.clone();
        moves.shuffle(&mut self.rng);
        let stop = StopCheck::new(budget).until_total(REFINEMENT_NODES);
        // None of these moves loses in fewer than four plies, so all reach so low a target.
        let any_move_will_do = target <= -position.score_of_win_in(4);
        let is_good = |&(cell, upper_bound): &(Cells, Score)| {
            if cell == proven.best || any_move_will_do {
                return true;
            }
            // A move whose search is interrupted is passed over.
            upper_bound >= target
                && self.score_search.move_reaches(position, cell, target, &stop).unwrap_or(false)
        };
        moves.into_iter().find(is_good).map_or(proven.best, |(cell, _)| cell)
    }

    /// The move to `cell` or, at random if the position is symmetrical, its mirror image.
    fn maybe_mirrored(&mut self, position: &Position, cell: Cells) -> Move {
        let (geometry, key) = (self.geometry, position.key(self.geometry));
        let is_mirrored = geometry.mirrored(key) == key && self.rng.random();
        geometry.move_to(if is_mirrored { geometry.mirrored(cell) } else { cell })
    }
}
