//! The coach, in line mode. Each answer takes about as long as a bot's move.

use std::collections::HashMap;

use anyhow::Result;

use super::Output;
use crate::bot::{Budget, Coach};
use crate::engine::Game;
use crate::text::{coaching, words};

/// Prints each side's threats, and what is proven of each move.
pub(super) fn survey(game: &Game, budget: &Budget, out: Output) -> Result<()> {
    let mut values = HashMap::new();
    Coach::new().survey(game, budget, |mv, value| values.extend([(mv, value)]));
    let unproven = game.legal_moves().len() - values.len();
    let mut lines = [coaching::threats(game), coaching::values(&Vec::from_iter(values))].concat();
    lines
        .extend((unproven > 0).then(|| format!("Not proven: {}.", words::count(unproven, "move"))));
    lines.iter().try_for_each(|line| out.say(line))
}

/// Prints a review. Returns the game as it stood before its turning point, if it has one.
pub(super) fn review(game: &Game, budget: &Budget, out: Output) -> Result<Option<Game>> {
    let Some(review) = Coach::new().review(game, budget, |_| {}) else {
        return out.say(coaching::NO_REVIEW).map(|()| None);
    };
    out.say(coaching::review(&review, game))?;
    Ok(review.mistake.map(|mistake| game.cut_to(mistake.after)))
}
