//! From `medium` up, a bot finishes a chess game that is plainly won.

use tictactoe::{Budget, Game, Level, Rules, Seat};

use crate::bots::winner;

fn from_fen(fen: &str) -> Game {
    Game::new(Rules::parse(format!("family: chess\nfen: {fen}")).unwrap())
}

#[test]
fn medium_and_up_mate_a_lone_king() {
    for fen in [
        "8/8/2k5/8/8/8/8/5KQ1 w - -",
        "8/8/8/3k4/8/8/8/R6K w - -",
        "8/8/8/2k5/8/8/8/R3K2R w - -",
        "2k5/8/8/2K5/2P5/2P5/8/8 w - -",
    ] {
        for (seed, level) in (0..).zip([Level::Medium, Level::Hard, Level::Expert]) {
            let depth = if level == Level::Expert { 6 } else { 30 };
            let result = winner(from_fen(fen), [level, Level::Hard], seed, depth);
            assert_eq!(result, Some(Seat::FIRST), "{level} from {fen}");
        }
    }
}

#[test]
fn a_pawn_that_can_safely_queen_does_so_at_once() {
    for (fen, promotion) in [
        ("8/K6P/8/8/3k4/8/8/8 w - -", "h7h8q"),
        ("k7/8/8/8/5K2/8/1p6/8 b - -", "b2b1q"),
        ("8/P4ppk/7p/8/8/7P/5PP1/6K1 w - -", "a7a8q"),
    ] {
        for level in [Level::Medium, Level::Hard, Level::Expert] {
            for seed in 0..4 {
                let budget = Budget::unlimited().with_depth(6);
                let mv = level.strategy(Some(seed)).choose(&from_fen(fen), &budget).unwrap();
                assert_eq!(mv.to_string(), promotion, "{level} in {fen}");
            }
        }
    }
}
