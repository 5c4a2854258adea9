//! Plays the games of a match, and keeps its score.

use std::time::{Duration, Instant};

use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::{Game, Seat};

pub(super) struct Contestant {
    pub(super) strategy: Box<dyn Strategy>,
    pub(super) budget: Budget,
}

/// Results are the first contestant's.
pub(super) struct Series {
    contestants: [Contestant; 2],
    pub(super) wins: u32,
    pub(super) draws: u32,
    pub(super) losses: u32,
    pub(super) slowest: [Duration; 2],
}

impl Series {
    pub(super) fn new(contestants: [Contestant; 2]) -> Self {
        Self { contestants, wins: 0, draws: 0, losses: 0, slowest: [Duration::ZERO; 2] }
    }

    fn games(&self) -> u32 {
        self.wins + self.draws + self.losses
    }

    /// Plays a game out. A contestant with no legal move to give loses it, and is returned.
    pub(super) fn play(&mut self, mut game: Game) -> Result<(), (Seat, NoMove)> {
        let is_swapped = self.games() % 2 == 1;
        let side =
            |seat| if (seat == Seat::FIRST) == is_swapped { Seat::SECOND } else { Seat::FIRST };
        while let Some(mover) = game.status().turn().map(side) {
            let (Contestant { strategy, budget }, started) =
                (&mut self.contestants[mover.index()], Instant::now());
            let choice = strategy.choose(&game, budget);
            self.slowest[mover.index()] = self.slowest[mover.index()].max(started.elapsed());
            if let Err(failure) = choice
                .and_then(|mv| game.play(mv).map_err(|reason| NoMove::Failed(reason.to_string())))
            {
                *(if mover == Seat::FIRST { &mut self.losses } else { &mut self.wins }) += 1;
                return Err((mover, failure));
            }
        }
        match game.status().winner().map(side) {
            Some(Seat::FIRST) => self.wins += 1,
            Some(_) => self.losses += 1,
            None => self.draws += 1,
        }
        Ok(())
    }

    /// The share of the points, and its margin at 95% confidence. The margin counts two more wins
    /// and two more losses (after Agresti and Coull), or a clean sweep would claim certainty.
    pub(super) fn score(&self) -> (f64, f64) {
        let [wins, draws, games] = [self.wins, self.draws, self.games()].map(f64::from);
        let mean = (wins + 2.0 + draws / 2.0) / (games + 4.0);
        let variance = (wins + 2.0 + draws / 4.0) / (games + 4.0) - mean * mean;
        ((wins + draws / 2.0) / games, 1.96 * (variance / (games + 4.0)).sqrt())
    }
}
