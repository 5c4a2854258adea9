//! What seated players ask for: moves, and the take-backs, draws and rematches that need everyone.

use std::time::Instant;

use super::{Phase, Room};
use crate::engine::{Command, Event, Rejected, Seat};
use crate::net::protocol::{
    FromClient, FromServer, Proposal, ProposalKind, Refusal, WAITING, refuse,
};
use crate::session::{Choice, Decision};

/// In plies, after which the next move draws the game, whose `state` must fit in a message. Only one
/// in which marks vanish can last so long.
const LONGEST_GAME: usize = 50_000;

/// What a player's request has done, and so what the room is to be told.
pub(crate) enum Effect {
    Moved(FromServer),
    /// A proposal has been made, joined or declined. There is nothing to store.
    Proposed(FromServer),
    /// A take-back or a rematch has been agreed and carried out, or an opening's choice made.
    Agreed,
}

impl Room {
    pub(crate) fn act(
        &mut self,
        seat: Seat,
        request: FromClient,
        now: Instant,
    ) -> Result<Effect, Refusal> {
        match request {
            FromClient::Move { revision, text } => {
                self.play(seat, revision, &text).map(Effect::Moved)
            }
            FromClient::Choose { revision, choice } => {
                self.check_current(revision).and_then(|()| self.choose(seat, choice))
            }
            FromClient::Resign => self.submit(seat, Command::Resign).map(Effect::Moved),
            FromClient::Takeback { revision } => {
                self.propose(seat, ProposalKind::Takeback, revision)
            }
            FromClient::Rematch => self.propose(seat, ProposalKind::Rematch, self.revision()),
            FromClient::Draw => self.offer_draw(seat),
            FromClient::Claim => self.claim(seat, now).map(Effect::Moved),
            FromClient::Decline if self.proposal.take().is_some() => {
                Ok(Effect::Proposed(self.proposal()))
            }
            FromClient::Decline => refuse!("illegal", "there is nothing to decline"),
            FromClient::Create(_) | FromClient::Join(_) | FromClient::View => {
                refuse!("illegal", "this connection is in a room already")
            }
        }
    }

    fn check_current(&self, revision: u64) -> Result<(), Refusal> {
        match self.phase() {
            Phase::Waiting => refuse!(WAITING, "the game starts when every seat is taken"),
            _ if revision != self.revision() => refuse!("stale", "the game has moved on since"),
            _ => Ok(()),
        }
    }

    fn play(&mut self, seat: Seat, revision: u64, text: &str) -> Result<FromServer, Refusal> {
        self.check_current(revision)?;
        if self.snapshot().actor().is_some_and(|actor| actor != seat) {
            return Err(Rejected::WrongTurn.into());
        }
        self.submit(seat, Command::Play(self.game().parse_move(text)?))
    }

    /// Carries out a decision of the bot that is to act.
    pub(crate) fn act_for_bot(&mut self, decision: Decision) -> Result<Effect, Refusal> {
        let seat = self.snapshot().actor().ok_or(Rejected::GameOver)?;
        match decision {
            Decision::Play(mv) => self.submit(seat, Command::Play(mv)).map(Effect::Moved),
            Decision::Choose(choice) => self.choose(seat, choice),
        }
    }

    /// Does the first thing that is allowed, for a bot that has broken down.
    pub(crate) fn act_anyhow(&mut self) -> Option<Effect> {
        let moves = self.game().legal_moves().into_iter().map(Decision::Play);
        let mut decisions = [Decision::Choose(Choice::X)].into_iter().chain(moves);
        decisions.find_map(|decision| self.act_for_bot(decision).ok())
    }

    pub(crate) fn submit(&mut self, seat: Seat, command: Command) -> Result<FromServer, Refusal> {
        self.check_current(self.revision())?;
        let command = match command {
            Command::Play(_) if self.game().history().len() >= LONGEST_GAME => Command::AgreeDraw,
            command => command,
        };
        let (Event::Done(step) | Event::Undone(step) | Event::Redone(step)) =
            self.session.submit(seat, command)?;
        self.log_moves();
        self.proposal = None;
        Ok(FromServer::Moved {
            revision: self.revision(),
            seat: step.seat().number(),
            text: step.to_string(),
            standing: self.standing(),
        })
    }

    /// The open proposal of this kind, or else a new one, with `seat` in favour.
    fn seconded(&self, kind: ProposalKind, seat: Seat) -> Proposal {
        let open = self.proposal.clone().filter(|open| open.kind == kind);
        let mut proposal = open.unwrap_or(Proposal { kind, agreed: Vec::new() });
        if !proposal.agreed.contains(&seat.number()) {
            proposal.agreed.push(seat.number());
        }
        proposal
    }

    /// A draw needs every seat that is still in the game, a bot's too.
    pub(crate) fn offer_draw(&mut self, seat: Seat) -> Result<Effect, Refusal> {
        self.check_current(self.revision())?;
        self.game().status().turn().ok_or(Rejected::GameOver)?;
        if !self.game().is_playing(seat) {
            return Err(Rejected::NotPlaying(seat).into());
        }
        let offer = self.seconded(ProposalKind::Draw, seat);
        let mut playing = self.game().rules().seats().filter(|&seat| self.game().is_playing(seat));
        if playing.all(|seat| offer.agreed.contains(&seat.number())) {
            return self.submit(seat, Command::AgreeDraw).map(Effect::Moved);
        }
        self.proposal = Some(offer);
        Ok(Effect::Proposed(self.proposal()))
    }

    /// A bot that has yet to answer the offer of a draw.
    pub(crate) fn bot_to_answer(&self) -> Option<Seat> {
        let offer = self.proposal.as_ref().filter(|open| open.kind == ProposalKind::Draw)?;
        self.snapshot()
            .bots_playing()
            .into_iter()
            .find(|seat| !offer.agreed.contains(&seat.number()))
    }

    /// Counts `seat` in favour, and carries the proposal out once everyone has agreed.
    fn propose(
        &mut self,
        seat: Seat,
        kind: ProposalKind,
        revision: u64,
    ) -> Result<Effect, Refusal> {
        self.check_current(revision)?;
        let proposal = self.seconded(kind, seat);
        let history = self.game().history();
        let askers_last =
            history.iter().rposition(|step| step.seat().number() == proposal.agreed[0]);
        let steps = askers_last.map(|index| history.len() - index);
        let is_agreed = self.seats().all(|(seat, player, _)| {
            !player.is_human() || proposal.agreed.contains(&seat.number())
        });
        match (kind, steps) {
            (ProposalKind::Takeback, None) => return Err(Rejected::NothingToUndo.into()),
            (ProposalKind::Rematch, _) if self.phase() == Phase::Playing => {
                refuse!("illegal", "finish or resign this game first")
            }
            (ProposalKind::Takeback, Some(steps))
                if let Err(reason) = self.snapshot().allow_return_to(history.len() - steps) =>
            {
                return Err(reason.into());
            }
            _ if !is_agreed => {}
            (ProposalKind::Takeback, Some(steps)) => {
                (0..steps).try_for_each(|_| self.session.submit(seat, Command::Undo).map(drop))?
            }
            _ => {
                self.holders.rotate_left(self.session.snapshot().match_state().seats_up());
                self.session.next_game();
                self.rematches += 1;
            }
        }
        self.log_moves();
        self.proposal = (!is_agreed).then_some(proposal);
        Ok(if is_agreed { Effect::Agreed } else { Effect::Proposed(self.proposal()) })
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};
    use serde_json::json;

    use super::*;
    use crate::engine::{Cell, Game, Move, Rules};

    #[test]
    fn a_game_that_could_go_on_for_ever_is_drawn() {
        let rules = json!({"size": 30, "win": {"line": 6}, "keep": 6});
        let (mut game, mut rng) =
            (Game::new(Rules::from_json(&rules).unwrap()), StdRng::seed_from_u64(1));
        while game.plies() < LONGEST_GAME - 1 {
            assert!(!game.status().is_over());
            let _ = game.play(Move::at(Cell::new(rng.random_range(1..30), rng.random_range(..30))));
        }
        let moves = Vec::from_iter(game.history().iter().map(ToString::to_string));
        let order = json!({"type": "create", "rules": rules, "moves": moves});
        let Ok(FromClient::Create(order)) = serde_json::from_value(order) else { panic!() };
        let mut room = Room::new(String::new(), &order).unwrap();
        while room.sit_down("").is_ok() {}
        assert!(room.play(Seat::SECOND, room.revision(), "a1").is_ok());
        assert!(!room.game().status().is_over());
        assert!(room.act_for_bot(Decision::Play(Move::at(Cell::new(0, 1)))).is_ok());
        assert!(room.game().status().is_over() && room.game().status().winner().is_none());
    }
}
