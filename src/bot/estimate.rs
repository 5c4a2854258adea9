//! What a search makes of a position that is not proven, on one scale for every game.

use std::time::Instant;

use crate::bot::search::alpha_beta;
use crate::bot::search::alpha_beta::SearchSettings;
use crate::bot::search::model::{Scope, model_of};
use crate::bot::search::score::Score;
use crate::bot::specialists::network;
use crate::bot::{Budget, specialists};
use crate::engine::{Game, Move, Status};

/// From −1, as good as lost, to 1, as good as won. Only a proof reaches either end.
pub(crate) type Lead = f32;

/// A score of this much is half way to a win.
const CLEAR_LEAD: Score = 250;
/// So is this much of a network's, which is surer of itself than a person has reason to be.
const CLEAR_LEARNED_LEAD: Score = 500;
const NEARLY_WON: Lead = 0.99;

fn lead(score: Score) -> Lead {
    (score as f32 / (score.abs() + CLEAR_LEAD) as f32).clamp(-NEARLY_WON, NEARLY_WON)
}

fn learned_lead(score: Score) -> Lead {
    lead(score * CLEAR_LEAD / CLEAR_LEARNED_LEAD)
}

/// The lead as it is shown. Where a network gave it, that is the chance of winning less that of losing.
///
/// Mistakes are judged before this step. X is so far ahead in gomoku that none of O's would show after it.
pub(crate) fn calibrated(game: &Game, lead: Lead) -> Lead {
    if !specialists::has_network(game.rules()) {
        return lead;
    }
    let log_odds = CLEAR_LEARNED_LEAD as f32 * lead / (1.0 - lead.abs()) / network::ODDS as f32;
    (log_odds / 2.0).tanh() * NEARLY_WON
}

/// The mover's chance of winning, from 0 to 1, if a network gave the lead. A draw counts as half.
pub(crate) fn chance(game: &Game, lead: Lead) -> Option<f32> {
    specialists::has_network(game.rules()).then(|| calibrated(game, lead).midpoint(1.0))
}

/// The moves that deserve a search, most promising first.
pub(crate) fn shortlist(game: &Game) -> Vec<Move> {
    let mut moves = Vec::new();
    if let Some((mut model, turn)) = model_of(game) {
        model.options(turn, Scope::Root, &mut moves);
    }
    moves
}

/// What `search` finds within `depth`, unless the time ran out first.
fn completed<T>(
    depth: u32,
    budget: &Budget,
    search: impl FnOnce(&Budget) -> Option<T>,
) -> Option<T> {
    let started = Instant::now();
    search(&budget.clone().with_depth(depth)).filter(|_| !budget.is_spent(started))
}

/// How well the mover stands, and its best move.
pub(crate) fn of_position(game: &Game, depth: u32, budget: &Budget) -> Option<(Lead, Move)> {
    completed(depth, budget, |budget| {
        game.status().turn()?;
        match specialists::assess(game, budget) {
            Some(found) => Some((learned_lead(found.score), found.best)),
            None => alpha_beta::analyse(game, SearchSettings::JUDGING, budget)
                .map(|it| (lead(it.score), it.best[0])),
        }
    })
}

/// How well the mover stands after `mv`, which counts towards `depth`.
pub(crate) fn of_move(game: &Game, mv: Move, depth: u32, budget: &Budget) -> Option<Lead> {
    let mut after = game.clone();
    after.play(mv).ok()?;
    completed(depth, budget, |budget| {
        let by_specialist = match after.status() {
            Status::Turn(_) => {
                specialists::assess(&after, &budget.clone().with_depth(depth.max(2) - 1))
            }
            _ => None,
        };
        let general =
            || alpha_beta::score_move(game, mv, SearchSettings::JUDGING, budget).map(lead);
        by_specialist.map(|found| learned_lead(-found.score)).or_else(general)
    })
}

/// The play that a search of `depth` expects from here.
pub(crate) fn line(game: &Game, depth: u32, budget: &Budget) -> Vec<Move> {
    let (started, mut game) = (Instant::now(), game.clone());
    let next = |depth| {
        let (_, best) = of_position(&game, depth, &budget.left_since(started))?;
        game.play(best).ok().map(|_| best)
    };
    (1..=depth).rev().map_while(next).collect()
}
