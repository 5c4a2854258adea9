//! What a front end is told of the room and the connection, besides the game.

use super::{ConnectionState, RemoteTable};
use crate::engine::Seat;
use crate::net::Ticket;
use crate::net::protocol::{Proposal, ProposalKind};
use crate::table::{Headline, OnlineStatus, Question, TableStatus};

impl RemoteTable {
    /// Whether someone who is missing may need the invitation.
    fn shows_invitation(&self) -> bool {
        let has_moved = self.joined.ticket.as_ref().is_some_and(Ticket::has_moved);
        self.has_free_seat() || (has_moved && self.room.seats.iter().any(|seat| !seat.connected))
    }

    fn headline(&self) -> Option<Headline> {
        let name = |kind| match kind {
            ProposalKind::Takeback => "a take-back",
            ProposalKind::Rematch => "a rematch",
            ProposalKind::Draw => "a draw",
            ProposalKind::Unknown => "something new",
        };
        Some(Headline::Words(match (&self.link, &self.room.proposal) {
            (ConnectionState::Lost, _) => "The connection is lost; trying again…".into(),
            (ConnectionState::HostLeft, _) if self.session.snapshot().is_finished() => {
                "The host has left".into()
            }
            (ConnectionState::HostLeft, _) => {
                "The host has left; the game goes on if they resume it".into()
            }
            (ConnectionState::Ended(why), _) => format!("Disconnected: {why}"),
            (_, None) if self.can_claim() => {
                "A player has stayed away; you can claim the game".into()
            }
            (_, None) if self.shows_invitation() => {
                return Some(Headline::Invitation(self.joined.invites[0].clone()));
            }
            (_, Some(Proposal { kind, agreed })) if self.needs_answer() || self.seat.is_none() => {
                let seat = Seat::new(*agreed.first()?)?;
                let asker = self.session.snapshot().players().get(seat.index())?;
                let last = self.game().history().iter().rfind(|step| step.seat() == seat);
                let undone = last.filter(|_| *kind == ProposalKind::Takeback);
                let reach = undone.map(|step| format!(", to before {step}")).unwrap_or_default();
                let verb = if *kind == ProposalKind::Draw { "offers" } else { "asks for" };
                format!("{} {verb} {}{reach}", asker.name(), name(*kind))
            }
            (_, Some(Proposal { kind, .. })) => {
                format!("Waiting for the others to accept {}", name(*kind))
            }
            (_, None) => return None,
        }))
    }

    fn needs_answer(&self) -> bool {
        let asked = self.room.proposal.as_ref().zip(self.seat).filter(|_| self.is_connected());
        asked.is_some_and(|(proposal, seat)| !proposal.agreed.contains(&seat.number()))
    }

    pub(super) fn send_status(&self) {
        // Without a connection of our own, we can't know who else has one.
        let is_connected = self.is_connected();
        let online = OnlineStatus {
            connected: self.room.seats.iter().map(|seat| is_connected && seat.connected).collect(),
            watchers: if is_connected { self.room.watchers } else { 0 },
            can_claim: self.can_claim(),
            has_free_seat: self.has_free_seat(),
            invites: self.joined.invites.clone(),
            accepts_moves: is_connected && !self.has_free_seat(),
            is_host: self.joined.server.is_some(),
            has_ended: matches!(self.link, ConnectionState::Ended(_)),
        };
        self.sender.send_status(TableStatus {
            own_seats: self.seat.into_iter().collect(),
            is_busy: self.awaits_answer,
            question: self.room.proposal.as_ref().filter(|_| self.needs_answer()).map(|open| {
                match open.kind {
                    ProposalKind::Rematch => Question::Rematch,
                    ProposalKind::Draw => Question::Draw,
                    _ => Question::Takeback,
                }
            }),
            headline: self.headline(),
            clocks: self.session.snapshot().time_left(),
            is_clock_running: self.stopwatch.is_running(),
            deadline: self
                .stopwatch
                .next_tick(self.session.snapshot())
                .or(self.claim_at().filter(|_| !self.can_claim())),
            online: Some(online),
            ..TableStatus::default()
        });
    }
}
