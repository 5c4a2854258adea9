//! A move, with a true reason for it in plain words.

use std::cmp::Ordering;

use super::levels::dice;
use super::model::{Model, Remark, Task, Turn, with_model};
use super::score::plies_to_end;
use super::search::{Analysis, Sight, analyse};
use super::{Budget, NoMove};
use crate::engine::{Game, Move};
use crate::player::Level;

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
    let (suggestion, proof) = if level == Level::Expert {
        let analysis = analyse(game, Sight::FULL, budget).ok_or(NoMove::GameOver)?;
        (analysis.pick(&mut dice(seed)), Some(analysis).filter(|analysis| analysis.proven))
    } else {
        (level.strategy(seed).choose(game, budget)?, None)
    };
    Ok(Advice { suggestion, reason: reason(game, suggestion, proof.as_ref()) })
}

/// What is plain to see comes first, then what is proven, then what is merely useful.
fn reason(game: &Game, mv: Move, proof: Option<&Analysis>) -> String {
    let mut after = game.clone();
    if after.play(mv).is_ok() && after.status().winner() == game.status().turn() {
        return "wins the game".to_string();
    }
    let Some(remark) = with_model(game, Describe(mv)) else { return String::new() };
    match (remark, proof) {
        (Remark::Urgent(words), _) => words,
        _ if game.legal_moves().len() == 1 => "is the only legal move".to_string(),
        (Remark::Strong(words), Some(proof)) if proof.score > 0 => {
            format!("{words} and {}", proven_reason(proof))
        }
        (_, Some(proof)) => proven_reason(proof),
        (Remark::Strong(words) | Remark::Quiet(words), None) => words,
    }
}

fn proven_reason(proof: &Analysis) -> String {
    let own_moves = plies_to_end(proof.score).unwrap_or(0).div_ceil(2);
    match proof.score.cmp(&0) {
        Ordering::Greater if own_moves == 1 => "wins whatever the reply".to_string(),
        Ordering::Greater => format!("wins in {own_moves} moves"),
        Ordering::Equal if proof.best.len() == 1 => {
            "is the only move that holds the draw".to_string()
        }
        Ordering::Equal => "holds the draw".to_string(),
        Ordering::Less => "holds out longest in a lost position".to_string(),
    }
}

struct Describe(Move);

impl Task for Describe {
    type Output = Remark;

    fn run(self, mut model: impl Model, turn: Turn) -> Remark {
        model.remark(turn, self.0)
    }
}
