//! Plays the games of a match, and keeps its score.

use std::time::{Duration, Instant};

use crate::bot::{Budget, NoMove, Strategy, decide};
use crate::engine::{Command, Game, Rejected, Seat};
use crate::rung::Rung;
use crate::session::{Clocks, MatchState, Session, Swap2, TimeControl};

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
    swap2: Option<Swap2>,
    pub(super) wins: u32,
    pub(super) draws: u32,
    pub(super) losses: u32,
    pub(super) slowest: [Duration; 2],
    pub(super) lost_on_time: [u32; 2],
    /// The games that X won, and O, whoever played them. A forfeit counts for neither.
    pub(super) seat_wins: [u32; 2],
}

impl Series {
    pub(super) fn new(
        clock: Option<TimeControl>,
        swap2: Option<Swap2>,
        contestants: [Contestant; 2],
    ) -> Self {
        let (slowest, lost_on_time, seat_wins) = Default::default();
        Self {
            contestants,
            clock,
            swap2,
            wins: 0,
            draws: 0,
            losses: 0,
            slowest,
            lost_on_time,
            seat_wins,
        }
    }

    pub(super) fn rungs(&self) -> [Option<Rung>; 2] {
        self.contestants.each_ref().map(|contestant| contestant.rung)
    }

    fn games(&self) -> u32 {
        self.wins + self.draws + self.losses
    }

    /// Plays a game out. A contestant with no legal move to give loses it, and is returned.
    pub(super) fn play(&mut self, game: Game) -> Result<(), (Seat, NoMove)> {
        let second_opens = self.games() % 2 == 1;
        let side = |seat, session: &Session| {
            let second_is_x = second_opens != session.snapshot().is_swapped();
            if (seat == Seat::FIRST) == second_is_x { Seat::SECOND } else { Seat::FIRST }
        };
        let state = MatchState { swap2: self.swap2, ..MatchState::new(self.clock, None, &game) };
        let (mut session, mut failure) = (Session::new(game, []), None);
        *session.match_state_mut() = state;
        while let Some(seat) = session.snapshot().actor().filter(|_| failure.is_none()) {
            let side = side(seat, &session);
            failure = self.take_turn(&mut session, seat, side).err().map(|why| (side, why));
        }
        let winning_seat = session.snapshot().game().status().winner();
        winning_seat.into_iter().for_each(|seat| self.seat_wins[seat.index()] += 1);
        let winner = match &failure {
            Some((loser, _)) => [Seat::FIRST, Seat::SECOND].into_iter().find(|side| side != loser),
            None => winning_seat.map(|seat| side(seat, &session)),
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

    /// The contestant that is `side` acts for `seat`, or runs out of time.
    fn take_turn(&mut self, session: &mut Session, seat: Seat, side: Seat) -> Result<(), NoMove> {
        let Contestant { strategy, budget, rung } = &mut self.contestants[side.index()];
        session.match_state_mut().rung = rung.unwrap_or_default();
        let (game, stage) = (session.snapshot().game(), session.snapshot().stage());
        let budget = budget.clone().in_match(session.snapshot().match_state(), game);
        let started = Instant::now();
        let (decisions, taken) =
            (decide(strategy.as_mut(), game, stage, &budget), started.elapsed());
        self.slowest[side.index()] = self.slowest[side.index()].max(taken);
        let (decisions, is_timed) =
            (decisions?, stage.is_none() && Clocks::running(game).is_some());
        let failed = |reason: Rejected| NoMove::Failed(reason.to_string());
        if let Some(clocks) = session.match_state_mut().clocks.as_mut().filter(|_| is_timed) {
            clocks.spend(seat, taken);
            if clocks.left()[seat.index()].is_zero() {
                self.lost_on_time[side.index()] += 1;
                return session.submit(seat, Command::TimeOut).map(drop).map_err(failed);
            }
        }
        decisions.into_iter().try_for_each(|decision| session.act(decision).map_err(failed))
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
