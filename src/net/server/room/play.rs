//! What seated players ask for: moves, and the take-backs and rematches that need everyone.

use super::{Phase, Room};
use crate::engine::{Command, Event, Rejected, Seat};
use crate::net::protocol::{
    FromClient, FromServer, Proposal, ProposalKind, Refusal, WAITING, refuse,
};

/// What a player's request has done, and so what the room is to be told.
pub(crate) enum Effect {
    Moved(FromServer),
    /// A proposal has been made, joined or declined. There is nothing to store.
    Proposed(FromServer),
    /// Everyone has agreed, and the take-back or rematch has been carried out.
    Agreed,
}

impl Room {
    pub(crate) fn act(&mut self, seat: Seat, request: FromClient) -> Result<Effect, Refusal> {
        match request {
            FromClient::Move { revision, text } => {
                self.play(seat, revision, &text).map(Effect::Moved)
            }
            FromClient::Resign => self.submit(seat, Command::Resign).map(Effect::Moved),
            FromClient::Takeback { revision } => {
                self.propose(seat, ProposalKind::Takeback, revision)
            }
            FromClient::Rematch => self.propose(seat, ProposalKind::Rematch, self.revision()),
            FromClient::Decline if self.proposal.take().is_some() => {
                Ok(Effect::Proposed(self.proposal()))
            }
            FromClient::Decline => refuse!("illegal", "there is nothing to decline"),
            FromClient::Create(_) | FromClient::Join(_) => {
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
        if self.game().status().turn().is_some_and(|turn| turn != seat) {
            return Err(Rejected::WrongTurn.into());
        }
        self.submit(seat, Command::Play(self.game().parse_move(text)?))
    }

    pub(crate) fn submit(&mut self, seat: Seat, command: Command) -> Result<FromServer, Refusal> {
        self.check_current(self.revision())?;
        let (Event::Done(step) | Event::Undone(step) | Event::Redone(step)) =
            self.session.submit(seat, command)?;
        self.log_moves();
        self.proposal = None;
        Ok(FromServer::Moved {
            revision: self.revision(),
            seat: seat.number(),
            text: step.to_string(),
            standing: self.standing(),
        })
    }

    /// Counts `seat` in favour, and carries the proposal out once everyone has agreed.
    fn propose(
        &mut self,
        seat: Seat,
        kind: ProposalKind,
        revision: u64,
    ) -> Result<Effect, Refusal> {
        self.check_current(revision)?;
        let open = self.proposal.clone().filter(|open| open.kind == kind);
        let mut proposal = open.unwrap_or(Proposal { kind, agreed: Vec::new() });
        if !proposal.agreed.contains(&seat.number()) {
            proposal.agreed.push(seat.number());
        }
        let history = self.game().history();
        let askers_last =
            history.iter().rposition(|step| step.seat().number() == proposal.agreed[0]);
        let steps = askers_last.map(|index| history.len() - index);
        let is_agreed = self.seats().all(|(seat, player, _)| {
            !player.is_human() || proposal.agreed.contains(&seat.number())
        });
        match (kind, steps) {
            (ProposalKind::Takeback, None) => return Err(Rejected::NothingToUndo.into()),
            (ProposalKind::Rematch, _) if self.phase() != Phase::Finished => {
                refuse!("illegal", "finish or resign this game first")
            }
            _ if !is_agreed => {}
            (ProposalKind::Takeback, Some(steps)) => {
                (0..steps).try_for_each(|_| self.session.submit(seat, Command::Undo).map(drop))?
            }
            _ => {
                self.session.next_game();
                self.holders.rotate_left(1);
                self.rematches += 1;
            }
        }
        self.log_moves();
        self.proposal = (!is_agreed).then_some(proposal);
        Ok(if is_agreed { Effect::Agreed } else { Effect::Proposed(self.proposal()) })
    }
}
