//! Asks a bot what it does next: a move, or its step in a swap2 opening.

use super::swap2::balanced_stones;
use crate::bot::interface::{Budget, NoMove, Strategy, seeded_rng};
use crate::engine::Game;
use crate::session::{Choice, Decision, Stage};

/// Asks `bot` for its next decisions, in the order in which they are to be submitted. `stage` is
/// the stage of the swap2 opening, if one is in progress. Without one, the answer is a single move.
pub(crate) fn decide(
    bot: &mut dyn Strategy,
    game: &Game,
    stage: Option<Stage>,
    budget: &Budget,
) -> Result<Vec<Decision>, NoMove> {
    let Some(stage) = stage else { return Ok(vec![Decision::Play(bot.choose(game, budget)?)]) };
    let stones = match stage {
        // Some of the three opening stones are already placed, as when a game was saved between a
        // bot's stones. `Strategy::swap2` doesn't handle that case, so the rest are chosen here.
        Stage::Place { left } if left < 3 => {
            balanced_stones(game, left, budget, &mut seeded_rng(None))
        }
        _ => bot.swap2(game, budget)?,
    };
    // The number of stones tells what the bot chose. See the table at `Strategy::swap2`.
    let choice = match (stage, stones.len()) {
        (Stage::Place { left }, count) if count == left => None,
        (Stage::Choose { .. }, 0) => Some(Choice::X),
        (Stage::Choose { .. }, 1) => Some(Choice::O),
        (Stage::Choose { may_add: true }, 2) => Some(Choice::Two),
        _ => return Err(NoMove::Failed("it gave the wrong number of stones for swap2".into())),
    };
    let stones = stones.into_iter().map(Decision::Play);
    Ok(choice.map(Decision::Choose).into_iter().chain(stones).collect())
}
