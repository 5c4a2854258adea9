//! Whether a bot accepts a draw.

use std::time::{Duration, Instant};

use crate::bot::interface::{Aim, Budget, Verdict};
use crate::bot::search::alpha_beta::{SearchSettings, analyse};
use crate::bot::search::model::model_of;
use crate::bot::search::score::{DECISIVE, Score};
use crate::bot::solver::Solver;
use crate::engine::{BoardKind, Game, Seat};

/// The most time that a bot takes to answer an offer.
const MOST_TIME: Duration = Duration::from_millis(600);
/// The most bytes for the solver's tables.
const SOLVER_MEMORY: usize = 16 << 20;
/// The search that judges a position which the solver can't prove.
const SETTINGS: SearchSettings = SearchSettings { depth: 4, ..SearchSettings::JUDGING };
/// The score of a chess player who is a piece down, in hundredths of a pawn.
const HOPELESS_IN_CHESS: Score = -280;
/// A bot whose estimate is no higher than this doesn't think that it stands better.
const NO_ADVANTAGE: Score = 40;

/// Whether the bot in `seat` accepts the offer of a draw.
pub(crate) fn accepts_draw(game: &Game, seat: Seat, budget: &Budget) -> bool {
    has_nothing_to_play_for(game, seat, &budget.clone().at_most(MOST_TIME))
}

/// Whether `seat` is lost, or nobody can win, or the game is late and `seat` has no advantage.
/// Early in a game, even a proven draw is worth playing on, since the rival may yet go wrong.
fn has_nothing_to_play_for(game: &Game, seat: Seat, budget: &Budget) -> bool {
    let started = Instant::now();
    let Some((model, turn)) = model_of(game) else { return true };
    if model.is_dead_draw() || !game.is_playing(seat) {
        return true;
    }
    let mut solver = Solver::new().with_memory(SOLVER_MEMORY);
    if let Some(proof) = solver.solve(game, Aim::Verdict, &budget.share(0.6)) {
        let verdict = if turn.seat == seat { proof.verdict } else { proof.verdict.reversed() };
        return verdict == Verdict::Loss || (verdict == Verdict::Draw && is_late(game));
    }
    let Some(result) = analyse(game, SETTINGS, &budget.left_since(started)) else { return true };
    // The search scores the position for the mover, who may not be `seat`.
    let has_one_rival = turn.standing.playing.len() == 2;
    let mover_wins = result.score >= DECISIVE;
    let score = if turn.seat == seat {
        result.score
    } else if has_one_rival || mover_wins {
        -result.score
    } else {
        // Among more than two seats, the mover's estimate doesn't tell how `seat` stands.
        model.estimate(seat, turn)
    };
    let is_chess = game.rules().is_chess();
    let hopeless = if is_chess { HOPELESS_IN_CHESS } else { -DECISIVE };
    score <= hopeless || (score <= NO_ADVANTAGE && is_late(game))
}

/// Whether half the cells are taken or, in chess, at most ten pieces are left.
fn is_late(game: &Game) -> bool {
    let size = game.rules().size();
    let marks = size.cells().filter(|&cell| game.mark(cell).is_some()).count();
    match game.rules().board_kind() {
        BoardKind::Pieces => marks <= 10,
        _ => 2 * marks >= size.area(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Rules;

    #[test]
    fn a_bot_accepts_only_when_it_has_nothing_to_play_for() {
        // The preset, the moves played, and whether the first and the second seat accept.
        let cases = [
            ("classic", "b2 a1", [false, false]),
            ("classic", "b2 b1", [false, true]),
            ("classic", "b2 a1 a3 c1 b1 b3", [true, true]),
            ("gomoku", "h8 a1 i8 a3 j8 a5 k8", [false, true]),
            ("three-player", "e5 d4", [false, false]),
            #[cfg(feature = "chess")]
            ("chess", "e4 e5 Nf3 Qh4 Nxh4", [false, true]),
        ];
        for (name, moves, answers) in cases {
            let mut game = Game::new(Rules::preset(name).unwrap());
            game.play_list(moves).unwrap();
            // Nine plies reach the end of any game on 3×3.
            let budget = Budget::unlimited().with_depth(if name == "classic" { 9 } else { 4 });
            let accepts = [Seat::FIRST, Seat::SECOND]
                .map(|seat| has_nothing_to_play_for(&game, seat, &budget));
            assert_eq!(accepts, answers, "{name} after {moves}");
        }
    }
}
