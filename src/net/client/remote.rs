//! The [`Table`] that is on a server: requests go out as messages, and what comes back is played
//! on a session of our own.

use std::time::Instant;

use anyhow::Result;

use super::connection::{Connection, ConnectionEvent};
use super::{JoinedRoom, Ticket, mirror};
use crate::engine::{Game, Seat};
use crate::net::Server;
use crate::net::protocol::{
    FromClient, FromServer, Proposal, ProposalKind, State, WAITING, WireSeat,
};
use crate::player::printable;
use crate::record::{Autosave, Origin};
use crate::session::{Observer, Session};
use crate::table::{
    COACH_IS_OFF, EventSender, OnlineStatus, Request, Services, Table, TableEvent, TableSender,
    TableStatus,
};

enum ConnectionState {
    Up,
    Lost,
    /// For good, and why.
    Ended(String),
}

pub(crate) struct RemoteTable {
    connection: Connection,
    /// Our own, if we are the host. It is dropped after the connection.
    _server: Option<Server>,
    session: Session,
    sender: TableSender,
    /// A watcher has neither a ticket nor a seat.
    ticket: Option<Ticket>,
    seat: Option<Seat>,
    /// What a friend must type to take a free seat.
    how_to_join: String,
    /// The server's revision, which differs from our session's.
    revision: u64,
    rematches: u32,
    is_waiting: bool,
    seats: Vec<WireSeat>,
    watchers: usize,
    proposal: Option<Proposal>,
    state: ConnectionState,
    awaits_answer: bool,
}

impl RemoteTable {
    /// Opens a table for the room. Returns it with its sender.
    pub(crate) fn open(
        JoinedRoom { connection, welcome, game, server, ticket, how_to_join }: JoinedRoom,
        services: &Services,
        events: &EventSender,
    ) -> (Self, TableSender) {
        let origin = if game.status().is_over() { Origin::New } else { Origin::Copied };
        let session = Session::new(game, welcome.state.seats.iter().map(mirror::player_of));
        let sender = TableSender::new(events, session.snapshot());
        let mut table = Self {
            connection,
            _server: server,
            session,
            sender: sender.clone(),
            ticket,
            seat: welcome.seat.and_then(Seat::new),
            how_to_join,
            revision: welcome.state.revision,
            rematches: welcome.state.rematches,
            is_waiting: true,
            seats: Vec::new(),
            watchers: 0,
            proposal: None,
            state: ConnectionState::Up,
            awaits_answer: false,
        };
        table.on_event(ConnectionEvent::Message(FromServer::State(welcome.state)));
        let autosave = table.seat.and(services.autosave(origin, &sender));
        let autosave = autosave.map(Autosave::only_finished_games);
        services.subscribe(&mut table.session, autosave, &sender);
        table.send_status();
        (table, sender)
    }

    fn game(&self) -> &Game {
        self.session.snapshot().game()
    }

    fn message_for(&self, request: Request) -> Result<FromClient, String> {
        let (revision, open) =
            (self.revision, self.proposal.as_ref().map(|proposal| proposal.kind));
        match (&self.state, request) {
            (ConnectionState::Lost, _) => Err("there is no connection just now".into()),
            (ConnectionState::Ended(why), _) => Err(why.clone()),
            (_, Request::Hint) => Err(COACH_IS_OFF.into()),
            _ if self.seat.is_none() => Err("you are watching".into()),
            _ if self.is_waiting => Err("the game starts when every seat is taken".into()),
            (_, Request::Play(_))
                if self.game().status().turn().is_some_and(|turn| self.seat != Some(turn)) =>
            {
                Err("it is not your turn".into())
            }
            (_, Request::Play(mv)) => Ok(FromClient::Move { revision, text: mv.to_string() }),
            (_, Request::Resign) => Ok(FromClient::Resign),
            (_, Request::Accept) if open.is_none() => Err("there is nothing to accept".into()),
            (_, Request::NextGame) => Ok(FromClient::Rematch),
            (_, Request::Accept) if open == Some(ProposalKind::Rematch) => Ok(FromClient::Rematch),
            (_, Request::Undo | Request::Accept) => Ok(FromClient::Takeback { revision }),
            (_, Request::Decline) => Ok(FromClient::Decline),
            (_, Request::Redo | Request::Pause | Request::MoveNow) => {
                Err("that is only for a game on this computer".into())
            }
        }
    }

    fn on_event(&mut self, event: ConnectionEvent) {
        match event {
            ConnectionEvent::Message(message) => {
                if let Err(error) = self.on_message(message) {
                    self.end(format!("the server broke the rules: {error:#}"));
                }
            }
            ConnectionEvent::Lost => {
                (self.state, self.awaits_answer) = (ConnectionState::Lost, false)
            }
            ConnectionEvent::Ended(refusal) => self.end(refusal.message),
        }
    }

    fn on_message(&mut self, message: FromServer) -> Result<()> {
        match message {
            FromServer::State(state) => self.apply_state(*state)?,
            FromServer::Moved { revision, seat, text, .. } => {
                mirror::follow(&mut self.session, seat, &text)?;
                (self.revision, self.proposal) = (revision, None);
            }
            FromServer::Presence { seats, watchers } => {
                self.watchers = watchers;
                self.apply_seats(seats);
                return Ok(());
            }
            FromServer::Proposal { proposal } => {
                if proposal.is_none() {
                    self.sender.send(TableEvent::Notice("The request was declined".into()));
                }
                self.proposal = proposal;
            }
            FromServer::Error(refusal) => {
                self.sender.send(TableEvent::Refused(printable(&refusal.message)))
            }
            FromServer::Joined { .. } | FromServer::Unknown => return Ok(()),
        }
        self.awaits_answer = false;
        self.keep_ticket();
        Ok(())
    }

    fn apply_state(&mut self, state: State) -> Result<()> {
        let goal = mirror::game_of(&state)?;
        if state.rematches != self.rematches {
            self.session.next_game();
        }
        (self.revision, self.rematches, self.watchers) =
            (state.revision, state.rematches, state.watchers);
        (self.is_waiting, self.proposal) = (state.standing.status == WAITING, state.proposal);
        self.seat = state
            .seat
            .and_then(Seat::new)
            .or(self.seat)
            .filter(|seat| seat.number() <= goal.rules().players());
        self.session.set_earlier_score((state.wins, state.draws));
        if matches!(std::mem::replace(&mut self.state, ConnectionState::Up), ConnectionState::Lost)
        {
            self.sender.send(TableEvent::Notice("Connected again".into()));
        }
        self.apply_seats(state.seats);
        mirror::catch_up(&mut self.session, &goal)
    }

    fn apply_seats(&mut self, seats: Vec<WireSeat>) {
        for (seat, described) in self.game().rules().seats().zip(&seats) {
            let player = mirror::player_of(described);
            if self
                .seats
                .get(seat.index())
                .is_some_and(|before| before.connected != described.connected)
            {
                let change = if described.connected { "is here" } else { "has gone" };
                self.sender.send(TableEvent::Notice(format!("{} {change}", player.name())));
            }
            self.session.reseat(seat, player);
        }
        self.seats = seats;
    }

    /// A ticket is kept for as long as there is a game to come back to.
    fn keep_ticket(&self) {
        match &self.ticket {
            Some(ticket) if self.game().status().is_over() => ticket.discard(),
            Some(ticket) if let Err(error) = ticket.keep() => self
                .sender
                .send(TableEvent::Warning(format!("this seat can't be resumed: {error}"))),
            _ => {}
        }
    }

    fn end(&mut self, why: String) {
        (self.state, self.awaits_answer) = (ConnectionState::Ended(printable(&why)), false);
    }

    fn headline(&self) -> Option<String> {
        let name = |kind| if kind == ProposalKind::Rematch { "a rematch" } else { "a take-back" };
        Some(match (&self.state, &self.proposal) {
            (ConnectionState::Lost, _) => {
                "The connection is lost, or the host has left; trying again…".to_string()
            }
            (ConnectionState::Ended(why), _) => format!("Disconnected: {why}"),
            _ if self.is_waiting => self.how_to_join.clone(),
            (_, Some(Proposal { kind, agreed })) if self.needs_answer() || self.seat.is_none() => {
                let asker = self
                    .session
                    .snapshot()
                    .players()
                    .get(usize::from(agreed.first()?.checked_sub(1)?))?;
                let last = self
                    .game()
                    .history()
                    .iter()
                    .rfind(|step| Some(&step.seat().number()) == agreed.first());
                let reach = last
                    .filter(|_| *kind == ProposalKind::Takeback)
                    .map(|step| format!(", to before {step}"))
                    .unwrap_or_default();
                format!("{} asks for {}{reach}", asker.name(), name(*kind))
            }
            (_, Some(Proposal { kind, .. })) => {
                format!("Waiting for the others to accept {}", name(*kind))
            }
            (_, None) => return None,
        })
    }

    fn needs_answer(&self) -> bool {
        self.proposal
            .as_ref()
            .zip(self.seat)
            .is_some_and(|(proposal, seat)| !proposal.agreed.contains(&seat.number()))
    }

    fn send_status(&self) {
        let online = OnlineStatus {
            connected: self.seats.iter().map(|seat| seat.connected).collect(),
            watchers: self.watchers,
            headline: self.headline(),
            has_free_seat: self.is_waiting,
            accepts_moves: matches!(self.state, ConnectionState::Up) && !self.is_waiting,
            needs_answer: self.needs_answer(),
            has_ended: matches!(self.state, ConnectionState::Ended(_)),
        };
        self.sender.send_status(TableStatus {
            own_seats: self.seat.into_iter().collect(),
            is_busy: self.awaits_answer,
            online: Some(online),
            ..TableStatus::default()
        });
    }
}

impl Table for RemoteTable {
    fn subscribe(&mut self, observer: impl Observer + 'static) {
        self.session.subscribe(observer);
    }

    fn submit(&mut self, request: Request, _: Instant) {
        match self.message_for(request) {
            Ok(message) => {
                self.connection.send(message);
                self.awaits_answer = true;
            }
            Err(reason) => self.sender.send(TableEvent::Refused(reason)),
        }
        self.send_status();
    }

    fn poll(&mut self, _: Instant) {
        while let (Ok(event), ConnectionState::Up | ConnectionState::Lost) =
            (self.connection.events.try_recv(), &self.state)
        {
            self.on_event(event);
        }
        self.send_status();
    }
}
