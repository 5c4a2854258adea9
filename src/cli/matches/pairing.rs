//! Plays the games of a match between two contestants, one after another.

use std::time::{Duration, Instant};

use super::side::Side;
use crate::bot::{Budget, NoMove, Strategy, decide};
use crate::engine::{Command, Game, Rejected, Seat};
use crate::session::{Clocks, MatchState, Rung, Session, Swap2, TimeControl};

/// A bot or an outside engine, with its limits for a move.
pub(super) struct Contestant {
    pub(super) strategy: Box<dyn Strategy>,
    pub(super) budget: Budget,
    /// How strongly an adaptive bot plays at present. Other contestants have no rung.
    pub(super) rung: Option<Rung>,
}

/// Two contestants, indexed by [`Side`], and the terms on which they play.
pub(super) struct Pairing {
    pub(super) contestants: [Contestant; 2],
    pub(super) clock: Option<TimeControl>,
    pub(super) swap2: Option<Swap2>,
}

/// How one side has used its time.
#[derive(Clone, Copy, Default)]
pub(super) struct Timing {
    pub(super) moves: u32,
    pub(super) total: Duration,
    pub(super) slowest: Duration,
    pub(super) games_lost_on_time: u32,
}

impl Timing {
    pub(super) fn add(&mut self, other: Self) {
        self.moves += other.moves;
        self.total += other.total;
        self.slowest = self.slowest.max(other.slowest);
        self.games_lost_on_time += other.games_lost_on_time;
    }
}

/// How one game of a match went.
pub(super) struct Outcome {
    pub(super) game: Game,
    /// The side in each seat.
    pub(super) sides: [Side; 2],
    /// The side that failed to give a legal move, and so lost, with the cause.
    pub(super) forfeit: Option<(Side, NoMove)>,
    /// The time that each side used, indexed by [`Side`].
    pub(super) timings: [Timing; 2],
    /// Each adaptive bot's rung after this game, indexed by [`Side`].
    pub(super) rungs: [Option<Rung>; 2],
}

impl Outcome {
    pub(super) fn winning_side(&self) -> Option<Side> {
        match &self.forfeit {
            Some((loser, _)) => self.sides.into_iter().find(|side| side != loser),
            None => self.game.status().winner().map(|seat| self.sides[seat.index()]),
        }
    }
}

impl Pairing {
    /// Plays `game` to its end. With `second_opens`, [`Side::Second`] starts in the first seat.
    pub(super) fn play(&mut self, game: Game, second_opens: bool) -> Outcome {
        // A swap2 opening may exchange the seats during the game.
        let sides = |session: &Session| {
            let is_second_in_first_seat = second_opens != session.snapshot().is_swapped();
            if is_second_in_first_seat { [Side::Second, Side::First] } else { Side::BOTH }
        };
        let first_to = None;
        let state =
            MatchState { swap2: self.swap2, ..MatchState::new(self.clock, first_to, &game) };
        let (mut session, mut forfeit) = (Session::new(game, []), None);
        let mut timings = [Timing::default(); 2];
        *session.match_state_mut() = state;
        while forfeit.is_none()
            && let Some(seat) = session.snapshot().actor()
        {
            let side = sides(&session)[seat.index()];
            let (contestant, timing) =
                (&mut self.contestants[side.index()], &mut timings[side.index()]);
            if let Err(why) = contestant.take_turn(&mut session, seat, timing) {
                forfeit = Some((side, why));
            }
        }
        let (game, sides) = (session.snapshot().game().clone(), sides(&session));
        let mut outcome = Outcome { game, sides, forfeit, timings, rungs: [None; 2] };
        for (side, contestant) in Side::BOTH.into_iter().zip(&mut self.contestants) {
            let has_lost = outcome.winning_side().is_some_and(|winner| winner != side);
            contestant.rung = contestant.rung.map(|rung| rung.after(has_lost));
            outcome.rungs[side.index()] = contestant.rung;
        }
        outcome
    }
}

impl Contestant {
    /// Makes `seat`'s move or its choice in an opening. If thinking used up its clock, it loses on
    /// time.
    fn take_turn(
        &mut self,
        session: &mut Session,
        seat: Seat,
        timing: &mut Timing,
    ) -> Result<(), NoMove> {
        // A session holds one rung, and `in_match` puts it in the budget. Each contestant has its
        // own, so it is set again for every turn.
        session.match_state_mut().rung = self.rung.unwrap_or_default();
        let (game, stage) = (session.snapshot().game(), session.snapshot().stage());
        let budget = self.budget.clone().in_match(session.snapshot().match_state(), game);
        let started = Instant::now();
        let decisions = decide(self.strategy.as_mut(), game, stage, &budget);
        let taken = started.elapsed();
        timing.add(Timing { moves: 1, total: taken, slowest: taken, games_lost_on_time: 0 });
        let decisions = decisions?;
        // No clock runs during a swap2 opening.
        let is_timed = stage.is_none() && Clocks::running(game).is_some();
        let failed = |reason: Rejected| NoMove::Failed(reason.to_string());
        if is_timed && let Some(clocks) = &mut session.match_state_mut().clocks {
            clocks.spend(seat, taken);
            if clocks.left()[seat.index()].is_zero() {
                timing.games_lost_on_time += 1;
                return session.submit(seat, Command::TimeOut).map(drop).map_err(failed);
            }
        }
        decisions.into_iter().try_for_each(|decision| session.act(decision).map_err(failed))
    }
}
