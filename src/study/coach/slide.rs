//! How a game slid away from a seat that made no one move which lost it. This needs estimates that
//! are chances of winning, and so works only in games with a neural network.

use std::time::Instant;

use super::judgement::Judgement;
use super::mistake::{SuspectedMistake, compare_with_best, estimated_refutation, is_nearly_lost};
use super::{Mistake, reasons};
use crate::bot::Budget;
use crate::bot::estimate::{self, Lead};
use crate::engine::Game;

/// How many of the loser's moves are looked at again, and how many of those may be listed.
const MOST_EXAMINED: usize = 5;
const MOST_LISTED: usize = 3;
/// A move is listed only if the best move would have kept odds that are this many times as high.
const LEAST_ODDS_RATIO: f32 = 1.3;

/// The moves that cost the loser of `game` the most, if none of the `mistakes` that are known lost it
/// the game. `moves` are all the moves that have been judged.
pub(super) fn steps(
    game: &Game,
    moves: &[SuspectedMistake],
    mistakes: &[Mistake],
    budget: &Budget,
) -> Vec<Mistake> {
    let (started, is_lost) = (Instant::now(), |judgement| is_nearly_lost(game, judgement));
    let seat_of = |step: &SuspectedMistake| game.history()[step.moves_before].seat();
    let is_listed = |step: &SuspectedMistake| {
        mistakes.iter().any(|mistake| mistake.moves_before == step.moves_before)
    };
    // The loser is nearly lost after its last move, which is one of the game's last two.
    let Some(loser) = moves.iter().rev().take(2).find(|step| is_lost(step.judgement_after)) else {
        return Vec::new();
    };
    let with_a_chance = moves
        .iter()
        .filter(|step| seat_of(step) == seat_of(loser) && !is_lost(step.judgement_before));
    let (listed, mut others): (Vec<&SuspectedMistake>, Vec<_>) =
        with_a_chance.partition(|step| is_listed(step));
    if listed.iter().any(|step| is_lost(step.judgement_after)) {
        return Vec::new();
    }
    let cost = |step: &SuspectedMistake| {
        let leads = [step.judgement_before, step.judgement_after].map(Judgement::lead);
        odds_ratio(game, leads).unwrap_or_default()
    };
    others.sort_by(|one, other| cost(other).total_cmp(&cost(one)));
    let examine = |step| examine(game, step, &budget.left_since(started).share(0.4));
    others.into_iter().take(MOST_EXAMINED).filter_map(examine).take(MOST_LISTED).collect()
}

/// Explains a move, if a deeper search agrees that another was better.
fn examine(game: &Game, step: &SuspectedMistake, budget: &Budget) -> Option<Mistake> {
    let (started, SuspectedMistake { moves_before, played, .. }) = (Instant::now(), *step);
    let game = &game.cut_to(moves_before);
    let (better, leads) = compare_with_best(game, played, &budget.share(0.7))?;
    let [before, after] = leads.map(|lead| estimate::chance_of_winning(game, lead));
    if odds_ratio(game, leads)? < LEAST_ODDS_RATIO {
        return None;
    }
    Some(Mistake {
        moves_before,
        seat: game.status().turn()?,
        played,
        better,
        verdict_before: None,
        verdict_after: None,
        reason: reasons::chance_cut(before?, after?),
        line: estimated_refutation(game, played, &budget.left_since(started)),
        insight: None,
        is_explained: true,
    })
}

/// How many times as high the odds of winning are with the first lead as with the second.
fn odds_ratio(game: &Game, leads: [Lead; 2]) -> Option<f32> {
    let odds = |lead| estimate::chance_of_winning(game, lead).map(|chance| chance / (1.0 - chance));
    Some(odds(leads[0])? / odds(leads[1])?)
}
