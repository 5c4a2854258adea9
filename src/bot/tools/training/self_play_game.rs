//! The record of a game that a network played against itself, and the training targets it gives.

use std::io::{self, Write};

use crate::bot::specialists::network::ODDS;

/// The λ of TD(λ): the share of a position's target that comes from the turns that followed. The
/// rest comes from the position's own search.
const LAMBDA: f32 = 0.75;

/// One searched position. Moves are in the numbering of the game's own specialist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    /// The move that was played. It differs from `best` when self-play explores.
    pub(super) played: u16,
    /// The move that the search preferred.
    pub(super) best: u16,
    /// The search's score for the mover.
    pub(super) score: i16,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct SelfPlayGame {
    /// The width and height of the board in gomoku. It is 0 in ultimate, which has only one size.
    pub(super) board_side: u8,
    /// The random moves with which the game began. They were not searched.
    pub(super) opening: Vec<u16>,
    pub(super) turns: Vec<Turn>,
}

/// Turns the natural logarithm of odds into a probability.
pub(super) fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl SelfPlayGame {
    /// The target for each turn: the mover's chance of winning, with a draw as half a win.
    ///
    /// As in TD(λ), it blends the turn's own score with the target of the next turn. The blending
    /// stops at a move that was not the best, since what followed says nothing about best play.
    pub(super) fn win_chances(&self) -> Vec<f32> {
        let mut chances = Vec::<f32>::new();
        for turn in self.turns.iter().rev() {
            let searched = sigmoid(f32::from(turn.score) / ODDS as f32);
            // A forced result, whose chance is 0 or 1, needs no help from later turns.
            let uses_later_turns = turn.played == turn.best && searched > 0.0 && searched < 1.0;
            // The loop runs backwards, so the latest chance is the opponent's on the next turn.
            let later = match chances.last() {
                Some(opponents_chance) if uses_later_turns => 1.0 - opponents_chance,
                _ => searched,
            };
            chances.push(searched + LAMBDA * (later - searched));
        }
        chances.reverse();
        chances
    }

    /// Writes the game as one line: the board's side and the opening moves, and then
    /// `|PLAYED BEST SCORE` for each turn.
    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{}", self.board_side)?;
        self.opening.iter().try_for_each(|played| write!(out, " {played}"))?;
        for Turn { played, best, score } in &self.turns {
            write!(out, "|{played} {best} {score}")?;
        }
        writeln!(out)
    }

    /// Parses a line that [`Self::write`] wrote.
    pub(super) fn read(line: &str) -> Option<Self> {
        let mut parts = line.split('|').map(str::split_whitespace);
        let mut header = parts.next()?;
        let board_side = header.next()?.parse().ok()?;
        let opening = header.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let turns = parts.map(|mut words| {
            let [played, best] = [(); 2].map(|()| words.next()?.parse().ok());
            Some(Turn { played: played?, best: best?, score: words.next()?.parse().ok()? })
        });
        Some(Self { board_side, opening, turns: turns.collect::<Option<_>>()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_win_counts_for_the_earlier_turns_back_to_a_move_that_was_not_the_best() {
        // After the board's side and the opening, each turn is `PLAYED BEST SCORE`. The second turn
        // plays 8 although 9 is best. The last turn's score is that of a forced win.
        let played = SelfPlayGame::read("15 3 4|7 7 0|8 9 0|5 5 0|6 6 0|1 1 29990").unwrap();
        assert_eq!(played.win_chances(), [0.5, 0.5, 0.78125, 0.125, 1.0]);
        let mut text = Vec::new();
        played.write(&mut text).unwrap();
        assert_eq!(SelfPlayGame::read(str::from_utf8(&text).unwrap()), Some(played));
    }
}
