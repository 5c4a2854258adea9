//! Asks a bot for what it does next: a move, or its part in an opening.

use super::swap2::level_stones;
use crate::bot::interface::{Budget, NoMove, Strategy, seeded_rng};
use crate::engine::Game;
use crate::session::{Choice, Decision, Stage};

/// What `bot` does, in order. Outside an opening, which has a `stage`, that is one move.
pub(crate) fn decide(
    bot: &mut dyn Strategy,
    game: &Game,
    stage: Option<Stage>,
    budget: &Budget,
) -> Result<Vec<Decision>, NoMove> {
    let Some(stage) = stage else { return Ok(vec![Decision::Play(bot.choose(game, budget)?)]) };
    let stones = match stage {
        // The program was killed between a bot's stones, and the protocol has no question for that.
        Stage::Place { left: left @ ..3 } => {
            level_stones(game, left, budget, &mut seeded_rng(None))
        }
        _ => bot.swap2(game, budget)?,
    };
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
