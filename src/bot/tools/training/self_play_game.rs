//! A game that a network played against itself, and what it teaches about each position's chances.

use std::io::{self, Write};

use crate::bot::specialists::network::ODDS;

/// How much of a position's chance comes from what followed, and not from its own search.
const HINDSIGHT: f32 = 0.75;

/// Moves are numbered as their game likes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    pub(super) played: u16,
    pub(super) best: u16,
    /// The search's score for the mover.
    pub(super) score: i16,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Played {
    /// Anything that varies between games, such as the size of the board.
    pub(super) setting: u8,
    pub(super) opening: Vec<u16>,
    pub(super) turns: Vec<Turn>,
}

pub(super) fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl Played {
    /// The mover's chance at each turn, with a draw as half a win. It blends the scores of that turn
    /// and the later ones, as in TD(λ), up to the first move that was not the best.
    pub(super) fn chances(&self) -> Vec<f32> {
        let mut chances = Vec::<f32>::new();
        for turn in self.turns.iter().rev() {
            let own = sigmoid(f32::from(turn.score) / ODDS as f32);
            let is_open = turn.played == turn.best && own > 0.0 && own < 1.0;
            let later = chances.last().filter(|_| is_open).map_or(own, |next| 1.0 - next);
            chances.push(own + HINDSIGHT * (later - own));
        }
        chances.reverse();
        chances
    }

    /// Writes one line: the setting and the opening, then `|` and three numbers for each turn.
    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{}", self.setting)?;
        self.opening.iter().try_for_each(|played| write!(out, " {played}"))?;
        for Turn { played, best, score } in &self.turns {
            write!(out, "|{played} {best} {score}")?;
        }
        writeln!(out)
    }

    pub(super) fn read(line: &str) -> Option<Self> {
        let mut parts = line.split('|').map(str::split_whitespace);
        let mut head = parts.next()?;
        let setting = head.next()?.parse().ok()?;
        let opening = head.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let turns = parts.map(|mut words| {
            let [played, best] = [(); 2].map(|()| words.next()?.parse().ok());
            Some(Turn { played: played?, best: best?, score: words.next()?.parse().ok()? })
        });
        Some(Self { setting, opening, turns: turns.collect::<Option<_>>()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_win_counts_for_the_earlier_turns_back_to_a_move_that_was_not_the_best() {
        let played = Played::read("15 3 4|7 7 0|8 9 0|5 5 0|6 6 0|1 1 29990").unwrap();
        assert_eq!(played.chances(), [0.5, 0.5, 0.78125, 0.125, 1.0]);
        let mut text = Vec::new();
        played.write(&mut text).unwrap();
        assert_eq!(Played::read(str::from_utf8(&text).unwrap()), Some(played));
    }
}
