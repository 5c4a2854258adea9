//! The coach, in line mode. Each answer takes about as long as a bot's move.

use std::collections::HashMap;

use anyhow::Result;

use super::Ending;
use crate::bot::{Budget, Coach};
use crate::controller::ReplayController;
use crate::engine::Game;
use crate::output::Output;
use crate::text::coaching;

/// Prints each side's threats, and what is proven of each move.
pub(super) fn survey(game: &Game, budget: &Budget, out: Output) -> Result<()> {
    let mut values = HashMap::new();
    Coach::new().survey(game, budget, |mv, value| values.extend([(mv, value)]));
    let unproven: Vec<_> =
        game.legal_moves().into_iter().filter(|mv| !values.contains_key(mv)).collect();
    let mut lines = [coaching::threats(game), coaching::values(&Vec::from_iter(values))].concat();
    lines.extend(
        (!unproven.is_empty()).then(|| format!("Not proven: {}.", coaching::listed(&unproven))),
    );
    lines.iter().try_for_each(|line| out.say(line))
}

/// Prints a review. If it finds the move that lost the game, returns a new game from before it.
pub(super) fn review(
    replay: &ReplayController,
    budget: &Budget,
    out: Output,
) -> Result<Option<Ending>> {
    let game = &replay.record().game;
    let Some(review) = Coach::new().review(game, budget, |_| {}) else {
        return out.say(coaching::NO_REVIEW).map(|()| None);
    };
    out.say(coaching::review(&review, game))?;
    Ok(review.mistake.map(|mistake| Ending::PlayOn(Box::new(replay.play_from(mistake.after)))))
}
