//! How a bot shares out the time on its clock.

use std::time::Duration;

use crate::bot::interface::Budget;
use crate::engine::Game;
use crate::session::{Clocks, MatchState, TimeControl};

/// The time that a move may take beyond its budget: to set up the search, to stop it, and to hand
/// the move to the game.
const OVERHEAD: Duration = Duration::from_millis(25);
/// A bot always keeps time for this many more turns, unless the board will be full before that.
const TURNS_TO_PLAN_FOR: u32 = 25;

impl Budget {
    /// Adapts this budget to the next move of `game`. The result has a share of the time on the
    /// mover's clock, and the match's rung, which is the strength of the `adaptive` level.
    pub(crate) fn in_match(self, state: &MatchState, game: &Game) -> Self {
        let budget = self.with_rung(state.rung);
        match state.clocks.as_ref().map(|clocks| time_for_a_move(clocks, game)) {
            None => budget,
            // There is no time to spare. A cap on depth keeps the solvers from even setting up
            // their tables.
            Some([Duration::ZERO, _]) => budget.at_most(Duration::ZERO).with_depth(2),
            Some([usual, most]) => budget.paced(usual, most),
        }
    }
}

/// The mover's time for an ordinary move, and the most for a critical one.
fn time_for_a_move(clocks: &Clocks, game: &Game) -> [Duration; 2] {
    let seat = game.status().turn();
    let left = seat.map_or(Duration::ZERO, |seat| clocks.left()[seat.index()]);
    let usual_and_most = match clocks.control {
        // Time that is left over from a move is lost, so every move gets the same.
        TimeControl::Move(_) => [left * 3 / 4; 2],
        TimeControl::Game { increment, .. } => {
            // An even share of the clock, and most of the increment that the move will earn.
            let usual = (left / moves_to_come(game).max(2) + increment * 3 / 4).min(left / 2);
            let most = (usual * Budget::CRITICAL_TIME_FACTOR).min(left / 4).max(usual);
            [usual, most]
        }
    };
    usual_and_most.map(|time| time.saturating_sub(OVERHEAD))
}

/// The number of moves that the mover must keep time for. Each mark of a turn is a move, as it is
/// for the clock.
fn moves_to_come(game: &Game) -> u32 {
    let rules = game.rules();
    let variations = rules.as_grid().map(|grid| &grid.variations);
    let per_turn = variations.map_or(1, |variations| u32::from(variations.turns.each));
    let marks_vanish = variations.is_some_and(|variations| variations.keep.is_some());
    let board_never_fills = marks_vanish || rules.is_chess();
    if board_never_fills {
        return TURNS_TO_PLAN_FOR * per_turn;
    }
    let blocked = variations.map_or(0, |variations| variations.blocked.len());
    let free = rules.size().area().saturating_sub(blocked + game.placements().count());
    let turns_until_full = (free as u32).div_ceil(per_turn * u32::from(rules.players()));
    turns_until_full.min(TURNS_TO_PLAN_FOR) * per_turn
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Rules, Seat};

    /// The game after `moves`, under the rule file that has these `keys`.
    fn game_after(keys: &str, moves: &str) -> Game {
        let mut game = Game::new(Rules::parse(format!("{{{keys}}}")).unwrap());
        game.play_list(moves).unwrap();
        game
    }

    #[test]
    fn where_marks_vanish_a_bot_keeps_time_however_long_the_game_has_been() {
        let keys = "size: 3, keep: 3, win: {line: 3}";
        let clocks = Clocks::new("1+0".parse().unwrap(), 2);
        for moves in ["", "a1 b1 c1 b2 b3 a2 c2 c3 a3"] {
            let [time, _] = time_for_a_move(&clocks, &game_after(keys, moves));
            assert_eq!(time, Duration::from_secs(60) / TURNS_TO_PLAN_FOR - OVERHEAD, "{moves}");
        }
    }

    #[test]
    fn a_bot_keeps_time_for_each_mark_of_its_turns() {
        // The rules, the moves played, and the number of moves that the mover keeps time for.
        let cases = [
            ("size: 19, win: {line: 6}", "", TURNS_TO_PLAN_FOR),
            ("size: 19, per_turn: 2, first_turn: 1, win: {line: 6}", "j10", 2 * TURNS_TO_PLAN_FOR),
            ("size: 4, per_turn: 3, win: {line: 4}", "", 9),
            ("size: 4, per_turn: 3, win: {line: 4}", "a1 b2 c1 a2 b1 d4", 6),
            ("size: 4, players: 3, per_turn: 2, win: {line: 4}", "", 6),
            ("size: 4, per_turn: 2, keep: 4, win: {line: 4}", "", 2 * TURNS_TO_PLAN_FOR),
            ("size: 3, blocked: [a1, b2], win: {line: 3}", "", 4),
        ];
        for (keys, moves, expected) in cases {
            assert_eq!(moves_to_come(&game_after(keys, moves)), expected, "{keys} after {moves}");
        }
    }

    #[test]
    fn a_bot_that_overruns_every_budget_still_never_runs_out() {
        for control in ["0.2+0", "0.02+0.1", "3+2", "0.2s"] {
            for is_critical in [false, true] {
                overrun_a_hundred_moves(control, is_critical);
            }
        }
    }

    /// Charges X's clock for one move a hundred times, each time for longer than its budget.
    fn overrun_a_hundred_moves(control: &str, is_critical: bool) {
        let mut game = Game::new(Rules::preset("gomoku").unwrap());
        game.play_list("h8 h9").unwrap();
        let mut after = game.clone();
        let event = after.play(game.legal_moves()[0]).unwrap();
        let mut clocks = Clocks::new(control.parse().unwrap(), 2);
        let (at_first, mut used) = (clocks.left()[0], Duration::ZERO);
        for _ in 0..100 {
            let [usual, most] = time_for_a_move(&clocks, &game);
            let time = if is_critical { most } else { usual };
            // Even a move with no time takes a moment. Any other overruns its budget by a tenth,
            // and by most of the overhead.
            let taken = if usual.is_zero() {
                Duration::from_millis(2)
            } else {
                time * 11 / 10 + OVERHEAD * 4 / 5
            };
            clocks.spend(Seat::FIRST, taken);
            assert!(!clocks.left()[0].is_zero(), "{control}");
            clocks.update(event, &after);
            used += taken;
        }
        assert!(used > at_first * 3 / 4, "{control}: the time is there to be used");
    }
}
