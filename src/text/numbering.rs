//! The number of a move, which is the same on the board, in the list of moves and in a review.

use crate::engine::{Game, Rules, Seat};

/// How a game's moves are numbered. Each mark has a number of its own, as on a diagram of gomoku.
/// In chess, White's move and Black's reply share one.
#[derive(Clone, Copy)]
pub(crate) struct Numbering {
    first_number: usize,
    steps_per_number: usize,
    /// 1 in a chess position with Black to move, whose first number lacks White's move.
    missing_steps: usize,
}

impl Numbering {
    pub(crate) fn of(rules: &Rules) -> Self {
        let is_chess = rules.is_chess();
        let does_black_open =
            is_chess && Game::new(rules.clone()).status().turn() == Some(Seat::SECOND);
        Self {
            first_number: rules.first_move_number(),
            steps_per_number: if is_chess { 2 } else { 1 },
            missing_steps: does_black_open.into(),
        }
    }

    /// The number of the last move after this many `steps`. Before the first move, it is one less
    /// than that move's.
    pub(crate) fn after(self, steps: usize) -> usize {
        let Some(index) = steps.checked_sub(1) else { return self.first_number - 1 };
        self.first_number + (index + self.missing_steps) / self.steps_per_number
    }

    /// How many steps have been played once the first move with this `number` has.
    pub(crate) fn steps_to(self, number: usize) -> usize {
        let Some(earlier) = number.checked_sub(self.first_number) else { return 0 };
        earlier
            .saturating_mul(self.steps_per_number)
            .saturating_sub(self.missing_steps)
            .saturating_add(1)
    }

    /// Whether the step at `index` in the history has the same number as White's move before it.
    pub(crate) fn is_blacks_reply(self, index: usize) -> bool {
        !(index + self.missing_steps).is_multiple_of(self.steps_per_number)
    }
}

#[cfg(all(test, feature = "chess"))]
mod tests {
    use super::*;

    #[test]
    fn chess_counts_pairs_from_its_position_and_other_games_count_marks() {
        let numbers =
            |rules: &Rules| [0, 1, 2, 3, 4].map(|steps| Numbering::of(rules).after(steps));
        assert_eq!(numbers(&Rules::default()), [0, 1, 2, 3, 4]);
        assert_eq!(numbers(&Rules::preset("chess").unwrap()), [0, 1, 1, 2, 2]);
        let black_opens =
            Rules::parse("{family: chess, fen: '4k3/8/8/8/8/8/8/R3K3 b - - 0 30'}").unwrap();
        assert_eq!(numbers(&black_opens), [29, 30, 31, 31, 32]);
        assert_eq!(
            [3, 30, 31, 32].map(|number| Numbering::of(&black_opens).steps_to(number)),
            [0, 1, 2, 4]
        );
    }
}
