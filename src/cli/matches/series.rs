//! Plays the games of a match, and keeps its score.

use std::time::{Duration, Instant};

use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::{Command, Game, Seat};
use crate::rung::Rung;
use crate::session::{Clocks, MatchState, TimeControl};

pub(super) struct Contestant {
    pub(super) strategy: Box<dyn Strategy>,
    pub(super) budget: Budget,
    /// Only an adaptive bot has one.
    pub(super) rung: Option<Rung>,
}

/// Results are the first contestant's.
pub(super) struct Series {
    contestants: [Contestant; 2],
    clock: Option<TimeControl>,
    pub(super) wins: u32,
    pub(super) draws: u32,
    pub(super) losses: u32,
    pub(super) slowest: [Duration; 2],
    pub(super) lost_on_time: [u32; 2],
}

impl Series {
    pub(super) fn new(clock: Option<TimeControl>, contestants: [Contestant; 2]) -> Self {
        let (slowest, lost_on_time) = Default::default();
        Self { contestants, clock, wins: 0, draws: 0, losses: 0, slowest, lost_on_time }
    }

    pub(super) fn rungs(&self) -> [Option<Rung>; 2] {
        self.contestants.each_ref().map(|contestant| contestant.rung)
    }

    fn games(&self) -> u32 {
        self.wins + self.draws + self.losses
    }

    /// Plays a game out. A contestant with no legal move to give loses it, and is returned.
    pub(super) fn play(&mut self, mut game: Game) -> Result<(), (Seat, NoMove)> {
        let is_swapped = self.games() % 2 == 1;
        let side =
            |seat| if (seat == Seat::FIRST) == is_swapped { Seat::SECOND } else { Seat::FIRST };
        let mut state = MatchState::new(self.clock, None, &game);
        let mut failure = None;
        while let Some(seat) = game.status().turn().filter(|_| failure.is_none()) {
            failure = self
                .take_turn(&mut game, &mut state, seat, side(seat))
                .err()
                .map(|why| (side(seat), why));
        }
        let winner = match &failure {
            Some((loser, _)) => [Seat::FIRST, Seat::SECOND].into_iter().find(|side| side != loser),
            None => game.status().winner().map(side),
        };
        match winner {
            Some(Seat::FIRST) => self.wins += 1,
            Some(_) => self.losses += 1,
            None => self.draws += 1,
        }
        for (side, contestant) in Seat::all().zip(&mut self.contestants) {
            contestant.rung =
                contestant.rung.map(|rung| rung.after(winner.is_some_and(|winner| winner != side)));
        }
        failure.map_or(Ok(()), Err)
    }

    /// The contestant that is `side` moves for `seat`, or runs out of time.
    fn take_turn(
        &mut self,
        game: &mut Game,
        state: &mut MatchState,
        seat: Seat,
        side: Seat,
    ) -> Result<(), NoMove> {
        let Contestant { strategy, budget, rung } = &mut self.contestants[side.index()];
        state.rung = rung.unwrap_or_default();
        let (budget, started) = (budget.clone().in_match(state, game), Instant::now());
        let (choice, taken) = (strategy.choose(game, &budget), started.elapsed());
        self.slowest[side.index()] = self.slowest[side.index()].max(taken);
        let mut command = Command::Play(choice?);
        if let Some(clocks) = state.clocks.as_mut().filter(|_| Clocks::running(game).is_some()) {
            clocks.spend(seat, taken);
            if clocks.left()[seat.index()].is_zero() {
                command = Command::TimeOut;
                self.lost_on_time[side.index()] += 1;
            }
        }
        let event =
            game.apply(seat, command).map_err(|reason| NoMove::Failed(reason.to_string()))?;
        state.clocks.iter_mut().for_each(|clocks| clocks.follow(event, game));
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
