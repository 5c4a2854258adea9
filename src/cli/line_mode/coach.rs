//! Prints what the coach says of a position or a game in line mode. The player waits while the
//! coach thinks, which takes about as long as a bot's move.

use anyhow::Result;

use crate::bot::Budget;
use crate::cli::output::Output;
use crate::engine::Game;
use crate::study::coach::{Analysis, Coach, Review};
use crate::study::{analysis_words, review_words};
use crate::text::readout;

/// Prints each side's threats, and what is proven of each move.
pub(super) fn print_threats_and_values(game: &Game, budget: &Budget, out: Output) -> Result<()> {
    let listed = Analysis::worth_listing(game.legal_moves().len());
    let analysis = Coach::new().analyse(game, listed, budget);
    let mut lines = readout::threats(game).into_iter().chain(analysis_words::values(&analysis));
    lines.try_for_each(|line| out.say(line))
}

/// Reviews `game`, prints the review, and returns it. A game for more than two has none.
pub(super) fn review(
    coach: &mut Coach,
    game: &Game,
    budget: &Budget,
    out: Output,
) -> Result<Option<Review>> {
    let review = coach.review(game, budget);
    let words = review.as_ref().map(|review| review_words::in_full(review, game));
    out.say(words.as_deref().unwrap_or(review_words::NO_REVIEW))?;
    Ok(review)
}
