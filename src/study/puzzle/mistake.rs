//! Puzzles from a player's own mistakes. The end of such a game may be far off, so these are judged
//! by the coach and the solver, against a clock, and not by a search of limited depth.

use std::time::{Duration, Instant};

use super::effort::UNITS_PER_MS;
use super::prover::PuzzleProver;
use super::{Fault, Goal, Puzzle, Ruling, candidate};
use crate::bot::ideas::{self, Insight, PLIES_IN_SIGHT};
use crate::bot::{Aim, Budget, Solver, StopSignal, Verdict};
use crate::engine::{Game, Move};
use crate::study::coach::{self, Coach, Mistake};

/// The time allowed for judging one move that the player tries.
const JUDGING_TIME: Duration = Duration::from_secs(5);
/// The time allowed for proving all the moves of a position.
const ALL_MOVES_TIME: Duration = Duration::from_secs(10);
/// The time allowed for finding the best play after a solution.
const LINE_TIME: Duration = Duration::from_millis(500);
pub(super) const SOLVER_BYTES: usize = 64 << 20;

/// A deeper mistake is moved along its line, until the win takes no more plies than this.
const PLIES_LEFT_TO_FIND: usize = 5;
/// The effort allowed for finding the moves that don't lose within sight.
const SIGHT_EFFORT: u64 = 200 * UNITS_PER_MS;
/// The time allowed for proving that none of those loses later.
const SIGHT_TIME: Duration = Duration::from_millis(500);

/// A position in which a person can see what was wrong with their move.
pub(crate) struct VisibleMistake {
    pub(crate) game: Game,
    /// A move that keeps `verdict`.
    pub(crate) better: Move,
    pub(crate) verdict: Verdict,
}

/// The position to set for a proven `mistake` of `game`. That is the one in which it was made, if
/// every wrong move there can be seen to be wrong. Otherwise the player gets the winning side, further
/// along the line in which its idea shows. With no such line there is none.
pub(crate) fn within_sight(mistake: &Mistake, game: &Game) -> Option<VisibleMistake> {
    let (game, verdict) = (game.cut_to(mistake.moves_before), mistake.verdict_before?);
    let is_visible = match verdict {
        Verdict::Win => has_a_win_in_sight(&game),
        _ => every_loss_is_in_sight(&game, mistake.better) == Some(true),
    };
    if is_visible {
        return Some(VisibleMistake { game, better: mistake.better, verdict });
    }
    near_the_win(mistake.insight.as_ref().filter(|insight| !insight.is_a_slip())?, game)
}

/// Follows the insight's line from `game`, until the attacker is to move and has a win in sight.
fn near_the_win(insight: &Insight, mut game: Game) -> Option<VisibleMistake> {
    for (played, &mv) in insight.line.iter().enumerate() {
        // Where time ran short, the line's defence is not the longest, and the win may be far off.
        if insight.line.len() - played <= PLIES_LEFT_TO_FIND
            && game.status().turn() == Some(insight.attacker)
            && has_a_win_in_sight(&game)
        {
            return Some(VisibleMistake { game, better: mv, verdict: Verdict::Win });
        }
        game.play(mv).ok()?;
    }
    None
}

/// Whether the seat to move can force a win within [`PLIES_IN_SIGHT`].
fn has_a_win_in_sight(game: &Game) -> bool {
    candidate::quickest_win(game).is_some_and(
        |win| matches!(win.goal, Goal::Win { plies, .. } if plies as usize <= PLIES_IN_SIGHT),
    )
}

/// Whether each move in a drawn position either holds the draw, or loses within [`PLIES_IN_SIGHT`].
/// `better` is known to hold it.
fn every_loss_is_in_sight(game: &Game, better: Move) -> Option<bool> {
    let mut prover = PuzzleProver::new(game.rules(), &StopSignal::default());
    prover.effort.allow(SIGHT_EFFORT);
    let mut attack = prover.attack(game, game.rival_of(game.status().turn()?)).ok()?;
    let holding =
        attack.holding_among(&game.legal_moves(), PLIES_IN_SIGHT as u32, usize::MAX).ok()?;
    let (started, budget) = (Instant::now(), Budget::unlimited().with_time(SIGHT_TIME));
    let mut solver = Solver::new().with_memory(SOLVER_BYTES);
    let holds = |mv| {
        let proof = solver.solve_move(game, mv, Aim::Verdict, &budget.left_since(started));
        proof.is_some_and(|proof| proof.verdict != Verdict::Loss)
    };
    Some(holding.into_iter().filter(|&mv| mv != better).all(holds))
}

impl Puzzle {
    /// A puzzle that asks for a move that keeps `verdict`. `better` is proven to be one.
    pub(crate) fn of_mistake(game: Game, verdict: Verdict, better: Move) -> Option<Self> {
        let (player_seat, goal) = (game.status().turn()?, Goal::Keep(verdict));
        Some(Self {
            insight: ideas::of_defence(&game, better),
            game,
            player_seat,
            goal,
            solutions: vec![better],
            rating: candidate::LOWEST_RATING,
        })
    }

    /// This puzzle with a complete list of solutions, if every move can be proven in time. A won
    /// position becomes a "win in N", whose solutions are only the quickest wins.
    pub(crate) fn with_every_solution(&self) -> Option<Self> {
        let Goal::Keep(verdict) = self.goal else { return Some(self.clone()) };
        let is_won = verdict == Verdict::Win;
        if is_won && let Some(short_win) = candidate::quickest_win(&self.game) {
            return Some(short_win);
        }
        let (started, budget) = (Instant::now(), Budget::unlimited().with_time(ALL_MOVES_TIME));
        let mut solver = Solver::new().with_memory(SOLVER_BYTES);
        // The moves that keep the verdict, each with the plies to the win. Draws all count as 0.
        let mut good_moves = Vec::new();
        for mv in self.game.legal_moves() {
            let mut prove =
                |aim| solver.solve_move(&self.game, mv, aim, &budget.left_since(started));
            if prove(Aim::Verdict)?.verdict() >= verdict {
                good_moves.push((mv, if is_won { prove(Aim::Distance)?.plies()? } else { 0 }));
            }
        }
        // Of the wins, only those that take the player the fewest moves are solutions.
        let plies = good_moves.iter().map(|&(_, plies)| plies).min()?;
        let moves = self.game.own_moves_among(plies);
        good_moves.retain(|&(_, plies)| self.game.own_moves_among(plies) == moves);
        let goal = if is_won { Goal::Win { moves, plies } } else { self.goal.clone() };
        let solutions = good_moves.into_iter().map(|(mv, _)| mv).collect();
        Some(Self { goal, solutions, ..self.clone() })
    }
}

/// Rules on whether playing `mv` in `game` keeps `verdict`.
pub(super) fn judge(game: &Game, mv: Move, verdict: Verdict, stop: &StopSignal) -> Ruling {
    let budget = Budget::unlimited().with_time(JUDGING_TIME).with_stop(stop.clone());
    match Coach::new().judge(game, mv, verdict, &budget) {
        coach::Ruling::Good => Ruling::Right { replies: Vec::new(), is_solved: true },
        coach::Ruling::Bad { reason, line } => {
            Ruling::Wrong { fault: Fault::Explained(reason), line }
        }
        coach::Ruling::Unproven => Ruling::Unproven,
    }
}

/// `first`, followed by as much of the best play as can be proven in [`LINE_TIME`].
pub(super) fn line_starting_with(game: &Game, first: Move, stop: &StopSignal) -> Option<Vec<Move>> {
    let mut after = game.clone();
    after.play(first).ok()?;
    let budget = Budget::unlimited().with_time(LINE_TIME).with_stop(stop.clone());
    let rest = Coach::new().proven_line(&after, &budget);
    Some([first].into_iter().chain(rest).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Rules, Seat};

    #[test]
    fn a_line_with_a_weak_defence_is_followed_until_the_win_is_really_near() {
        let start = Game::new(Rules::preset("connect-four").unwrap());
        // After d6, X needs 35 plies against the best defence. O's a1 lets it win in three.
        let mut end = start.clone();
        end.play_list("d1 d2 d3 d4 d5 d6 c1 a1 e1 b1 f1").unwrap();
        let line = Vec::from_iter(end.history().iter().filter_map(|step| step.played()));
        let insight = ideas::of_win(&start, Seat::FIRST, &line).unwrap();
        let puzzle = near_the_win(&insight, start).unwrap();
        assert_eq!(puzzle.game.move_list(), "d1 d2 d3 d4 d5 d6 c1 a1");
    }
}
