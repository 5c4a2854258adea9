//! The coach: a move with a true reason, the value of every move, and a game's review.

#[cfg(feature = "app")]
pub(super) mod review;
#[cfg(feature = "app")]
mod survey;
mod values;

use std::time::Instant;

pub(crate) use values::{Coach, Value};

use super::model::{Remark, model_of};
use super::{Aim, Budget, NoMove, Verdict};
use crate::engine::{Game, Move};
use crate::player::Level;

/// Of a hint's time, this much at most goes into the move, and the rest into proving its reason.
const SHARE_FOR_THE_MOVE: f64 = 0.85;

/// A suggested move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    suggestion: Move,
    reason: String,
}

impl Advice {
    /// The move.
    pub fn suggestion(&self) -> Move {
        self.suggestion
    }

    /// Why, in words that follow the move's name: "blocks X's diagonal". A reason speaks of
    /// winning, drawing or losing only where that is proven.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// The move that a bot of `level` would make, and a reason for it.
///
/// ```
/// use tictactoe::{Budget, Game, Level, advise};
///
/// let mut game = Game::default();
/// game.play_list("a1 b1 b2")?;
/// let advice = advise(&game, Level::Expert, &Budget::default(), None)?;
/// assert_eq!(format!("{} {}", advice.suggestion(), advice.reason()), "c3 blocks X's diagonal");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn advise(
    game: &Game,
    level: Level,
    budget: &Budget,
    seed: Option<u64>,
) -> Result<Advice, NoMove> {
    let started = Instant::now();
    let suggestion = level.strategy(seed).choose(game, &budget.share(SHARE_FOR_THE_MOVE))?;
    let prove = || {
        (level == Level::Expert)
            .then(|| proven_reason(game, suggestion, &budget.left_since(started)))?
    };

    // An obvious reason comes first, then a proven result, then a description of the move.
    let (mut model, turn) = model_of(game).ok_or(NoMove::GameOver)?;
    let mut after = game.clone();
    let has_won = after.play(suggestion).is_ok() && after.status().winner() == Some(turn.seat);
    let reason = match model.remark(turn, suggestion) {
        _ if has_won => "wins the game".to_string(),
        Remark::Urgent(words) => words,
        _ if game.legal_moves().len() == 1 => "is the only legal move".to_string(),
        Remark::Strong(words) => match prove() {
            Some((Verdict::Win, proven)) => format!("{words} and {proven}"),
            proof => proof.map_or(words, |(_, proven)| proven),
        },
        Remark::Quiet(words) => prove().map_or(words, |(_, proven)| proven),
    };
    Ok(Advice { suggestion, reason })
}

fn proven_reason(game: &Game, mv: Move, budget: &Budget) -> Option<(Verdict, String)> {
    let (mut coach, started) = (Coach::new(), Instant::now());
    let value = Value::from(coach.prove_move(game, mv, Aim::Distance, budget)?);
    let mut others_all_lose = || {
        let mut others = game.legal_moves().into_iter().filter(|&other| other != mv);
        others.all(|other| {
            let proof = coach.prove_move(game, other, Aim::Verdict, &budget.left_since(started));
            proof.is_some_and(|proof| proof.verdict == Verdict::Loss)
        })
    };
    let words = match value.verdict {
        Verdict::Win => value.to_string(),
        Verdict::Draw if others_all_lose() => "is the only move that holds the draw".to_string(),
        Verdict::Draw => "holds the draw".to_string(),
        Verdict::Loss if others_all_lose() => "fights on in a lost position".to_string(),
        Verdict::Loss => return None,
    };
    Some((value.verdict, words))
}
