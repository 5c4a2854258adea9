//! Who seems to stand better in a position that is not proven, on one scale for every game.
//!
//! The coach, which reviews a player's moves, gets its estimates from here. They come from a
//! specialist's neural network where the game has one, from playouts where those suit the
//! game, and from the alpha-beta search otherwise.

use std::time::Instant;

use crate::bot::interface::{Budget, StopCheck, seeded_rng};
use crate::bot::search::alpha_beta::{self, SearchSettings};
use crate::bot::search::monte_carlo::{self, Sample};
use crate::bot::search::score::Score;
use crate::bot::specialists;
use crate::engine::{Game, Move, Status};

/// How far ahead a seat is, from −1 (lost) to 1 (won). Only a proof reaches either end.
pub(crate) type Lead = f32;

/// The general search's score that makes a lead of 0.5.
const HALF_LEAD_SCORE: Score = 250;
/// A network's score that makes a lead of 0.5. It is higher than [`HALF_LEAD_SCORE`], because a
/// network turns an advantage into a win more reliably than a person does.
const HALF_LEAD_NETWORK_SCORE: Score = 500;
/// The largest lead that an estimate may have.
const NEARLY_WON: Lead = 0.99;

/// Where playouts suit the game, they stand in for a search of this depth or more.
const LEAST_DEPTH_FOR_PLAYOUTS: u32 = 5;
/// The playouts that stand in for that least depth. Each further ply doubles them.
const LEAST_PLAYOUTS: u64 = 512;
const MEMORY_FOR_PLAYOUTS: usize = 32 << 20;

/// The lead and the best move `among` some, or among all if those are none. `None` unless playouts
/// stand in for a search of `depth` in this game.
fn by_playouts(game: &Game, among: &[Move], depth: u32, budget: &Budget) -> Option<(Lead, Move)> {
    let playouts = LEAST_PLAYOUTS << depth.checked_sub(LEAST_DEPTH_FOR_PLAYOUTS)?.min(32);
    let mut sampler = monte_carlo::sampler(game.rules(), MEMORY_FOR_PLAYOUTS)?;
    let stop =
        &mut StopCheck::new(budget).fork(monte_carlo::PLAYOUTS_PER_CHECK).until_total(playouts);
    // The seed is fixed, so that a position always gets the same estimate.
    let Sample { best, share } = sampler.sample(game, among, stop, &mut seeded_rng(Some(0)))?;
    let even = 1.0 / game.standing().playing.len() as f32;
    let lead = (share - even) / if share > even { 1.0 - even } else { even };
    Some((lead * NEARLY_WON, best))
}

fn lead_from_score(score: Score) -> Lead {
    (score as f32 / (score.abs() + HALF_LEAD_SCORE) as f32).clamp(-NEARLY_WON, NEARLY_WON)
}

fn lead_from_network_score(score: Score) -> Lead {
    lead_from_score(score * HALF_LEAD_SCORE / HALF_LEAD_NETWORK_SCORE)
}

/// The general search's score for `lead`. In chess, a pawn is worth 100.
pub(crate) fn score_from_lead(lead: Lead) -> f32 {
    let lead = lead.clamp(-NEARLY_WON, NEARLY_WON);
    HALF_LEAD_SCORE as f32 * lead / (1.0 - lead.abs())
}

/// Converts a lead to the number that people see. In a game with a network, that is the chance of
/// winning minus the chance of losing. In other games the lead is shown as it is.
///
/// The conversion makes all large leads look alike, so moves must be compared by their unconverted
/// leads. In gomoku, X is so far ahead from the start that none of O's mistakes would show in the
/// converted ones.
pub(crate) fn calibrated(game: &Game, lead: Lead) -> Lead {
    if !is_a_chance(game) {
        return lead;
    }
    // This inverts `lead_from_network_score`.
    let score = score_from_lead(lead) * (HALF_LEAD_NETWORK_SCORE / HALF_LEAD_SCORE) as f32;
    let log_odds = score / specialists::ODDS as f32;
    // With a chance `p` of winning, this hyperbolic tangent equals `p - (1 - p)`.
    (log_odds / 2.0).tanh() * NEARLY_WON
}

/// Whether a [`calibrated`] lead in this game stands for a chance of winning.
pub(crate) fn is_a_chance(game: &Game) -> bool {
    specialists::has_network(game.rules())
}

/// The chance of winning with `lead`, from 0 to 1, in a game with a network. A draw counts as half
/// a win.
pub(crate) fn chance_of_winning(game: &Game, lead: Lead) -> Option<f32> {
    is_a_chance(game).then(|| calibrated(game, lead).midpoint(1.0))
}

/// Runs `search` to `depth`, and discards its result if the time ran out first.
fn if_completed<T>(
    depth: u32,
    budget: &Budget,
    search: impl FnOnce(&Budget) -> Option<T>,
) -> Option<T> {
    let started = Instant::now();
    let result = search(&budget.clone().with_depth(depth));
    if budget.is_spent(started) { None } else { result }
}

/// The mover's lead and its best move, by a search of `depth` plies. `None` if the game is over or
/// the time ran out.
pub(crate) fn of_position(game: &Game, depth: u32, budget: &Budget) -> Option<(Lead, Move)> {
    if game.status().is_over() {
        return None;
    }
    if_completed(depth, budget, |budget| match specialists::assess(game, budget) {
        Some(assessment) => Some((lead_from_network_score(assessment.score), assessment.best)),
        None => by_playouts(game, &[], depth, budget).or_else(|| {
            let result = alpha_beta::analyse(game, SearchSettings::JUDGING, budget)?;
            Some((lead_from_score(result.score), result.best[0]))
        }),
    })
}

/// The mover's lead after `mv`, which counts as the first ply of `depth`. `None` if the move is
/// illegal or the time ran out.
pub(crate) fn of_move(game: &Game, mv: Move, depth: u32, budget: &Budget) -> Option<Lead> {
    let mut after = game.clone();
    after.play(mv).ok()?;
    if_completed(depth, budget, |budget| {
        let reply_depth = depth.max(2) - 1;
        if let Status::Turn(_) = after.status()
            && let Some(reply) =
                specialists::assess(&after, &budget.clone().with_depth(reply_depth))
        {
            return Some(lead_from_network_score(-reply.score));
        }
        let sampled = by_playouts(game, &[mv], depth, budget).map(|(lead, _)| lead);
        sampled.or_else(|| {
            alpha_beta::score_move(game, mv, SearchSettings::JUDGING, budget).map(lead_from_score)
        })
    })
}

/// The principal variation: up to `depth` moves that the search expects to be played from here.
pub(crate) fn line(game: &Game, depth: u32, budget: &Budget) -> Vec<Move> {
    let (started, mut game) = (Instant::now(), game.clone());
    let play_best = |depth| {
        let (_, best) = of_position(&game, depth, &budget.left_since(started))?;
        game.play(best).ok()?;
        Some(best)
    };
    (1..=depth).rev().map_while(play_best).collect()
}
