//! Whether a bot accepts a draw.

use std::time::{Duration, Instant};

use crate::bot::interface::{Aim, Budget, Verdict};
use crate::bot::search::alpha_beta::{SearchSettings, analyse};
use crate::bot::search::model::model_of;
use crate::bot::search::score::{DECISIVE, Score};
use crate::bot::solver::Solver;
use crate::engine::{BoardKind, Game, Seat};

const MOST_TIME: Duration = Duration::from_millis(600);
const SETTINGS: SearchSettings = SearchSettings { depth: 4, ..SearchSettings::JUDGING };
/// In hundredths of a pawn: a piece down.
const HOPELESS_IN_CHESS: Score = -280;
/// An estimate up to this is no better than level.
const LEVEL: Score = 40;

/// Whether the bot in `seat` has nothing to play for: it is lost, or nobody can win, or it is late
/// in the game and the bot stands no better than level. Early on it plays on even in a proven draw,
/// since its rival may yet go wrong.
pub(crate) fn accepts_draw(game: &Game, seat: Seat, budget: &Budget) -> bool {
    let (budget, started) = (budget.clone().at_most(MOST_TIME), Instant::now());
    let Some((model, turn)) = model_of(game) else { return true };
    if model.is_dead_draw() || !game.is_playing(seat) {
        return true;
    }
    let own = |verdict: Verdict| if turn.seat == seat { verdict } else { verdict.reversed() };
    let proof = Solver::new().with_memory(16 << 20).solve(game, Aim::Verdict, &budget.share(0.6));
    if let Some(verdict) = proof.map(|proof| own(proof.verdict())) {
        return verdict == Verdict::Loss || (verdict == Verdict::Draw && is_late(game));
    }
    let Some(analysis) = analyse(game, SETTINGS, &budget.left_since(started)) else { return true };
    let score = match turn.standing.playing.len() {
        _ if turn.seat == seat => analysis.score,
        2 => -analysis.score,
        // Among more than two, only a win of the mover's says anything about this seat.
        _ if analysis.score >= DECISIVE => -analysis.score,
        _ => model.estimate(seat, turn),
    };
    let is_chess = game.rules().board_kind() == BoardKind::Pieces;
    score <= if is_chess { HOPELESS_IN_CHESS } else { -DECISIVE }
        || (score <= LEVEL && is_late(game))
}

/// Whether half the cells are taken, or most of the pieces gone.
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
            let accepts = [Seat::FIRST, Seat::SECOND]
                .map(|seat| accepts_draw(&game, seat, &Budget::unlimited()));
            assert_eq!(accepts, answers, "{name} after {moves}");
        }
    }
}
