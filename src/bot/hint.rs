//! A hint: a move, with a reason that is true.

use std::time::{Duration, Instant};

use crate::bot::search::model::{Remark, model_of};
use crate::bot::{Aim, Budget, NoMove, Solver, Value, Verdict};
use crate::engine::{Game, Move};
use crate::session::Level;

/// Of a hint's time, this much at most goes into the move, and the rest into proving its reason.
const SHARE_FOR_THE_MOVE: f64 = 0.85;
/// A forced move comes at once, so the proof that it loses all the same gets no longer than this.
const BRIEF_PROOF: Duration = Duration::from_millis(250);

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
/// game.play_list("a1 b2 a2")?;
/// let advice = advise(&game, Level::Expert, &Budget::default(), None)?;
/// assert_eq!(format!("{} {}", advice.suggestion(), advice.reason()), "a3 blocks X's column");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn advise(
    game: &Game,
    level: Level,
    budget: &Budget,
    seed: Option<u64>,
) -> Result<Advice, NoMove> {
    // The model is made first, so that the time which that takes comes out of the search's.
    let started = Instant::now();
    let (mut model, turn) = model_of(game).ok_or(NoMove::GameOver)?;
    let setting_up = started.elapsed();
    let for_the_move = budget.share(SHARE_FOR_THE_MOVE).left_since(started);
    let suggestion = level.strategy(seed).choose(game, &for_the_move)?;

    let mut after = game.clone();
    let has_won = after.play(suggestion).is_ok() && after.status().winner() == Some(turn.seat);
    let remark = model.remark(turn, suggestion);
    // The solver makes a model of its own, which can't be interrupted.
    let left = Some(budget.left_since(started))
        .filter(|left| !budget.is_spent(started) && left.time().is_none_or(|it| it > setting_up));
    let prove =
        || proven_reason(game, suggestion, left.as_ref().filter(|_| level == Level::Expert)?);
    let forced = |words: String| match &left {
        Some(left) if is_plainly_lost(game, level, left) => {
            format!("{words}, but the game is lost")
        }
        _ => words,
    };

    // An obvious reason comes first, then a proven result, then a description of the move.
    let reason = match remark {
        _ if has_won => "wins the game".to_string(),
        Remark::Urgent(words) => forced(words),
        _ if game.legal_moves().len() == 1 => forced("is the only legal move".to_string()),
        Remark::Strong(words) => match prove() {
            Some((Verdict::Win, proven)) => format!("{words} and {proven}"),
            proof => proof.map_or(words, |(_, proven)| proven),
        },
        Remark::Quiet(words) => prove().map_or(words, |(_, proven)| proven),
    };
    Ok(Advice { suggestion, reason })
}

fn small_solver() -> Solver {
    Solver::new().with_memory(64 << 20)
}

/// Every level sees a loss on the very next move, and `expert` whatever it can prove quickly.
fn is_plainly_lost(game: &Game, level: Level, budget: &Budget) -> bool {
    let brief = budget.share(0.5).at_most(BRIEF_PROOF);
    let brief = if level == Level::Expert { brief } else { brief.with_depth(2) };
    is_lost(&mut small_solver(), game, &brief)
}

fn is_lost(solver: &mut Solver, game: &Game, budget: &Budget) -> bool {
    solver.solve(game, Aim::Verdict, budget).is_some_and(|proof| proof.verdict == Verdict::Loss)
}

fn proven_reason(game: &Game, mv: Move, budget: &Budget) -> Option<(Verdict, String)> {
    let (mut solver, started) = (small_solver(), Instant::now());
    let left = || budget.left_since(started);
    // The verdict comes first, since a distance can take all the time that there is.
    let proof = solver.solve_move(game, mv, Aim::Verdict, budget)?;
    let words = match proof.verdict {
        Verdict::Win => {
            let exact = solver.solve_move(game, mv, Aim::Distance, &left());
            Value::new(exact.unwrap_or(proof), game).to_string()
        }
        Verdict::Draw => {
            let loses = |other| {
                let proof = solver.solve_move(game, other, Aim::Verdict, &left());
                proof.is_some_and(|proof| proof.verdict == Verdict::Loss)
            };
            match game.legal_moves().into_iter().filter(|&other| other != mv).all(loses) {
                true => "is the only move that holds the draw".to_string(),
                false => "holds the draw".to_string(),
            }
        }
        Verdict::Loss if is_lost(&mut solver, game, &left()) => {
            "fights on in a lost position".to_string()
        }
        Verdict::Loss => return None,
    };
    Some((proof.verdict, words))
}
