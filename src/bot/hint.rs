//! Gives a hint: a suggested move, and a reason for it that claims nothing unproven.

use std::time::{Duration, Instant};

use crate::bot::ideas::{self, Insight};
use crate::bot::interface::{Aim, Budget, NoMove, Verdict};
use crate::bot::search::model::{Remark, model_of};
use crate::bot::solver::{Solver, Value};
use crate::engine::{Game, Move};
use crate::session::Level;

/// The most of a hint's time that goes into choosing the move. The rest is for proving its reason.
const SHARE_FOR_THE_MOVE: f64 = 0.85;
/// The most time for proving that a forced move loses anyway. Such a hint should come at once.
const TIME_TO_PROVE_A_LOSS: Duration = Duration::from_millis(250);
/// The most bytes for the tables of the solver that proves a reason.
const SOLVER_MEMORY: usize = 64 << 20;
/// To find an idea, every win condition is checked on every cell, several times over. With more
/// checks than this in one such scan, that would overrun a hint's time, so it gets no idea.
const MOST_CHECKS_FOR_AN_IDEA: usize = 10_000;

/// A suggested move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    suggestion: Move,
    reason: String,
    /// The idea behind the move, if one can be named.
    pub(crate) insight: Option<Insight>,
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
    // The model is made first, so that the time for making it comes out of the search's time.
    let started = Instant::now();
    let (mut model, turn) = model_of(game).ok_or(NoMove::GameOver)?;
    let time_to_make_a_model = started.elapsed();
    let for_the_move = budget.share(SHARE_FOR_THE_MOVE).left_since(started);
    let suggestion = level.strategy(seed).choose(game, &for_the_move)?;

    let mut after = game.clone();
    if after.play(suggestion).is_ok() && after.status().winner() == Some(turn.seat) {
        let insight = ideas::of_win(game, turn.seat, &[suggestion]);
        return Ok(Advice { suggestion, reason: "wins the game".to_string(), insight });
    }
    let remark = model.remark(turn, suggestion);
    // The solver begins by making a model of its own, and can't be interrupted meanwhile. So it is
    // asked only if there is time for that.
    let left = budget.left_since(started);
    let has_time =
        !budget.is_spent(started) && left.time().is_none_or(|time| time > time_to_make_a_model);
    let solver = &mut Solver::new().with_memory(SOLVER_MEMORY);
    let (reason, verdict) =
        reason_for(solver, game, suggestion, remark, level, has_time.then_some(&left));
    let checks_in_a_scan =
        game.rules().as_grid().map_or(0, |grid| grid.size.area() * grid.win.len());
    if checks_in_a_scan > MOST_CHECKS_FOR_AN_IDEA {
        return Ok(Advice { suggestion, reason, insight: None });
    }
    let mut line = vec![suggestion];
    if verdict == Some(Verdict::Win) {
        line.extend(solver.best_play(&after, Aim::Verdict, &budget.left_since(started)).moves);
    }
    // Of a move that isn't proven to win, this finds only a trap that the move itself springs.
    let attack = ideas::of_win(game, turn.seat, &line);
    Ok(Advice {
        suggestion,
        reason,
        insight: attack.or_else(|| ideas::of_defence(game, suggestion)),
    })
}

/// The reason for a move that doesn't win at once. If the move is forced, the reason says so.
/// Otherwise it gives the move's proven result or, failing that, the `remark` that describes the
/// move. Without a `budget`, the solver isn't asked. A verdict that the reason states comes with it.
fn reason_for(
    solver: &mut Solver,
    game: &Game,
    mv: Move,
    remark: Remark,
    level: Level,
    budget: Option<&Budget>,
) -> (String, Option<Verdict>) {
    let forced = match &remark {
        Remark::Urgent(words) => Some(words.as_str()),
        _ if game.legal_moves().len() == 1 => Some("is the only legal move"),
        _ => None,
    };
    if let Some(words) = forced {
        let is_lost = budget.is_some_and(|budget| is_plainly_lost(solver, game, level, budget));
        return match is_lost {
            true => (format!("{words}, but the game is lost"), Some(Verdict::Loss)),
            false => (words.to_string(), None),
        };
    }
    let proven = match budget {
        Some(budget) if level == Level::Expert => proven_reason(solver, game, mv, budget),
        _ => None,
    };
    let verdict = proven.as_ref().map(|&(verdict, _)| verdict);
    let reason = match (remark, proven) {
        (Remark::Strong(words), Some((Verdict::Win, result))) => format!("{words} and {result}"),
        (_, Some((_, result))) => result,
        (Remark::Urgent(words) | Remark::Strong(words) | Remark::Quiet(words), None) => words,
    };
    (reason, verdict)
}

/// Whether a bot of `level` sees that the mover is lost. Every level sees a loss on the very next
/// move, and `expert` sees whatever it can prove quickly.
fn is_plainly_lost(solver: &mut Solver, game: &Game, level: Level, budget: &Budget) -> bool {
    let brief = budget.share(0.5).at_most(TIME_TO_PROVE_A_LOSS);
    let brief = if level == Level::Expert { brief } else { brief.with_depth(2) };
    is_lost(solver, game, &brief)
}

fn is_lost(solver: &mut Solver, game: &Game, budget: &Budget) -> bool {
    solver.solve(game, Aim::Verdict, budget).is_some_and(|proof| proof.verdict == Verdict::Loss)
}

/// What `mv` is proven to lead to, as a verdict and in words. A move that loses gets no reason
/// unless every move loses.
fn proven_reason(
    solver: &mut Solver,
    game: &Game,
    mv: Move,
    budget: &Budget,
) -> Option<(Verdict, String)> {
    let started = Instant::now();
    let left = || budget.left_since(started);
    // The verdict is proven first, since finding the distance to the end can use up all the time.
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
        Verdict::Loss if is_lost(solver, game, &left()) => {
            "fights on in a lost position".to_string()
        }
        Verdict::Loss => return None,
    };
    Some((proof.verdict, words))
}
