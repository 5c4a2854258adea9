//! How a bot shares out the time on its clock.

use std::time::Duration;

use super::Budget;
use crate::engine::{BoardKind, Game};
use crate::session::{Clocks, MatchState, TimeControl};

/// What a move may take beyond its budget: to set up, to stop, and to reach the table.
const OVERHEAD: Duration = Duration::from_millis(25);
/// A bot always keeps time for this many more moves, unless the board is full before that.
const HORIZON: usize = 25;

impl Budget {
    /// This budget, for the next move of a game that stands so.
    pub(crate) fn in_match(self, state: &MatchState, game: &Game) -> Self {
        let budget = self.with_rung(state.rung);
        match state.clocks.as_ref().map(|clocks| time_for_a_move(clocks, game)) {
            None => budget,
            // A cap on depth keeps the solvers, and their tables, out of it.
            Some(Duration::ZERO) => budget.at_most(Duration::ZERO).with_depth(2),
            Some(time) => budget.at_most(time),
        }
    }
}

fn time_for_a_move(clocks: &Clocks, game: &Game) -> Duration {
    let (rules, seat) = (game.rules(), game.status().turn());
    let left = seat.map_or(Duration::ZERO, |seat| clocks.left()[seat.index()]);
    let moves_left = match rules.board_kind() {
        BoardKind::Pieces => HORIZON,
        _ => rules.size().area().saturating_sub(game.plies()).div_ceil(rules.players().into()),
    };
    let share = match clocks.control {
        TimeControl::Move(_) => left * 3 / 4,
        TimeControl::Game { increment, .. } => {
            (left / moves_left.clamp(2, HORIZON) as u32 + increment * 3 / 4).min(left / 2)
        }
    };
    share.saturating_sub(OVERHEAD)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Rules, Seat};

    #[test]
    fn a_bot_that_overruns_every_budget_still_never_runs_out() {
        for control in ["0.2+0", "0.02+0.1", "3+2", "0.2s"] {
            let mut game = Game::new(Rules::preset("gomoku").unwrap());
            let (mut clocks, mut used) = (Clocks::new(control.parse().unwrap(), 2), Duration::ZERO);
            game.play_list("h8 h9").unwrap();
            let (at_first, event) =
                (clocks.left()[0], game.clone().play(game.legal_moves()[0]).unwrap());
            let mut after = game.clone();
            after.play(game.legal_moves()[0]).unwrap();
            for _ in 0..100 {
                let time = time_for_a_move(&clocks, &game);
                let taken = if time.is_zero() {
                    Duration::from_millis(2)
                } else {
                    time * 11 / 10 + OVERHEAD * 4 / 5
                };
                clocks.spend(Seat::FIRST, taken);
                assert!(!clocks.left()[0].is_zero(), "{control}");
                clocks.follow(event, &after);
                used += taken;
            }
            assert!(used > at_first * 3 / 4, "{control}: the time is there to be used");
        }
    }
}
