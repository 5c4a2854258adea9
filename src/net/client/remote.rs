//! The [`Table`] that is on a server: requests go out as messages, and what comes back is played
//! on a session of our own.

use anyhow::Result;

use super::link::{Heard, Link, Welcome};
use super::{Ticket, mirror};
use crate::engine::{Game, Seat};
use crate::net::Server;
use crate::net::protocol::{FromClient, FromServer, Proposal, State, WAITING, WireSeat, Wish};
use crate::session::{Session, Snapshot};
use crate::table::{COACH_IS_OFF, Company, News, Post, Request, Table, Venue};

enum Connection {
    Up,
    Lost,
    /// For good, and why.
    Ended(String),
}

pub(crate) struct RemoteTable {
    link: Link,
    /// Our own, if we are the host. It stops after the link has gone.
    _server: Option<Server>,
    session: Session,
    post: Post,
    /// None for a watcher.
    ticket: Option<Ticket>,
    /// What a friend is to do, to take a free seat.
    call: String,
    seat: Option<Seat>,
    /// The server's, which our session doesn't share.
    revision: u64,
    rematches: u32,
    is_waiting: bool,
    seats: Vec<WireSeat>,
    watchers: usize,
    proposal: Option<Proposal>,
    connection: Connection,
    awaits_answer: bool,
}

/// All that it took to get to a table.
pub(super) struct Arrival {
    pub(super) link: Link,
    pub(super) welcome: Welcome,
    pub(super) server: Option<Server>,
    pub(super) ticket: Option<Ticket>,
    pub(super) call: String,
}

impl RemoteTable {
    pub(super) fn new(
        Arrival { link, welcome, server, ticket, call }: Arrival,
        venue: &Venue,
        post: Post,
    ) -> Result<Self> {
        let state = &welcome.state;
        let session =
            Session::new(mirror::game_of(state)?, state.seats.iter().map(mirror::player_of));
        let mut table = Self {
            link,
            _server: server,
            session,
            post,
            ticket,
            call,
            seat: welcome.seat.and_then(Seat::new),
            revision: state.revision,
            rematches: state.rematches,
            is_waiting: true,
            seats: Vec::new(),
            watchers: 0,
            proposal: None,
            connection: Connection::Up,
            awaits_answer: false,
        };
        table.take_state(*welcome.state)?;
        venue.observe_remote(&mut table.session, table.seat.is_some(), &table.post);
        table.keep_ticket();
        Ok(table)
    }

    fn game(&self) -> &Game {
        self.snapshot().game()
    }

    fn message_for(&self, request: Request) -> Result<FromClient, String> {
        let (revision, open) =
            (self.revision, self.proposal.as_ref().map(|proposal| proposal.kind));
        match (&self.connection, request) {
            (Connection::Lost, _) => Err("there is no connection just now".into()),
            (Connection::Ended(why), _) => Err(why.clone()),
            (_, Request::Hint) => Err(COACH_IS_OFF.into()),
            _ if self.seat.is_none() => Err("you are watching".into()),
            _ if self.is_waiting => Err("the game starts when every seat is taken".into()),
            (_, Request::Play(_))
                if self.game().status().turn().is_some_and(|turn| !self.controls(turn)) =>
            {
                Err("it is not your turn".into())
            }
            (_, Request::Play(mv)) => Ok(FromClient::Move { revision, text: mv.to_string() }),
            (_, Request::Resign) => Ok(FromClient::Resign),
            (_, Request::Accept) if open.is_none() => Err("there is nothing to accept".into()),
            (_, Request::NextGame) => Ok(FromClient::Rematch),
            (_, Request::Accept) if open == Some(Wish::Rematch) => Ok(FromClient::Rematch),
            (_, Request::Undo | Request::Accept) => Ok(FromClient::Takeback { revision }),
            (_, Request::Decline) => Ok(FromClient::Decline),
            (_, Request::Redo | Request::Pause | Request::MoveNow) => {
                Err("that is only for a game on this computer".into())
            }
        }
    }

    fn hear(&mut self, message: FromServer) -> Result<()> {
        match message {
            FromServer::State(state) => self.take_state(*state)?,
            FromServer::Moved { revision, seat, text, .. } => {
                mirror::follow(&mut self.session, seat, &text)?;
                (self.revision, self.proposal) = (revision, None);
            }
            FromServer::Presence { seats, watchers } => {
                self.watchers = watchers;
                self.take_seats(seats);
                return Ok(());
            }
            FromServer::Proposal { proposal } => {
                if proposal.is_none() {
                    (self.post)(News::Notice("The request was declined".into()));
                }
                self.proposal = proposal;
            }
            FromServer::Error(refusal) => {
                (self.post)(News::Refused(crate::player::printable(&refusal.message)))
            }
            FromServer::Joined { .. } | FromServer::Unknown => return Ok(()),
        }
        self.awaits_answer = false;
        self.keep_ticket();
        Ok(())
    }

    fn take_state(&mut self, state: State) -> Result<()> {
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
        if matches!(std::mem::replace(&mut self.connection, Connection::Up), Connection::Lost) {
            (self.post)(News::Notice("Connected again".into()));
        }
        self.take_seats(state.seats);
        mirror::catch_up(&mut self.session, &goal)
    }

    fn take_seats(&mut self, seats: Vec<WireSeat>) {
        for (seat, described) in self.game().rules().seats().zip(&seats) {
            let player = mirror::player_of(described);
            if self
                .seats
                .get(seat.index())
                .is_some_and(|before| before.connected != described.connected)
            {
                let deed = if described.connected { "is here" } else { "has gone" };
                (self.post)(News::Notice(format!("{} {deed}", player.name())));
            }
            self.session.reseat(seat, player);
        }
        self.seats = seats;
    }

    /// A ticket is kept for as long as there is a game to come back to.
    fn keep_ticket(&self) {
        match &self.ticket {
            Some(ticket) if self.game().status().is_over() => ticket.discard(),
            Some(ticket) if let Err(error) = ticket.keep() => {
                (self.post)(News::Warning(format!("this seat can't be resumed: {error}")))
            }
            _ => {}
        }
    }

    fn end(&mut self, why: String) {
        (self.connection, self.awaits_answer) =
            (Connection::Ended(crate::player::printable(&why)), false);
    }

    fn headline(&self) -> Option<String> {
        let wish = |kind| if kind == Wish::Rematch { "a rematch" } else { "a take-back" };
        Some(match (&self.connection, &self.proposal) {
            (Connection::Lost, _) => {
                "The connection is lost, or the host has left; trying again…".to_string()
            }
            (Connection::Ended(why), _) => format!("Disconnected: {why}"),
            _ if self.is_waiting => self.call.clone(),
            (_, Some(Proposal { kind, agreed })) if self.is_asked() || self.seat.is_none() => {
                let asker =
                    self.snapshot().players().get(usize::from(agreed.first()?.checked_sub(1)?))?;
                let last = self
                    .game()
                    .history()
                    .iter()
                    .rfind(|step| Some(&step.seat().number()) == agreed.first());
                let reach = last
                    .filter(|_| *kind == Wish::Takeback)
                    .map(|step| format!(", to before {step}"))
                    .unwrap_or_default();
                format!("{} asks for {}{reach}", asker.name(), wish(*kind))
            }
            (_, Some(Proposal { kind, .. })) => {
                format!("Waiting for the others to accept {}", wish(*kind))
            }
            (_, None) => return None,
        })
    }

    fn is_asked(&self) -> bool {
        self.proposal
            .as_ref()
            .zip(self.seat)
            .is_some_and(|(proposal, seat)| !proposal.agreed.contains(&seat.number()))
    }
}

impl Table for RemoteTable {
    fn snapshot(&self) -> &Snapshot {
        self.session.snapshot()
    }

    fn controls(&self, seat: Seat) -> bool {
        self.seat == Some(seat)
    }

    fn is_busy(&self) -> bool {
        self.awaits_answer
    }

    fn submit(&mut self, request: Request) {
        match self.message_for(request) {
            Ok(message) => {
                self.link.send(message);
                self.awaits_answer = true;
            }
            Err(refusal) => (self.post)(News::Refused(refusal)),
        }
    }

    fn poll(&mut self) {
        while let (Ok(heard), Connection::Up | Connection::Lost) =
            (self.link.heard.try_recv(), &self.connection)
        {
            match heard {
                Heard::Message(message) => self.hear(message).unwrap_or_else(|error| {
                    self.end(format!("the server broke the rules: {error:#}"))
                }),
                Heard::Lost => (self.connection, self.awaits_answer) = (Connection::Lost, false),
                Heard::Ended(refusal) => self.end(refusal.message),
            }
        }
    }

    fn company(&self) -> Option<Company> {
        Some(Company {
            connected: self.seats.iter().map(|seat| seat.connected).collect(),
            watchers: self.watchers,
            headline: self.headline(),
            is_waiting: self.is_waiting,
            is_open: matches!(self.connection, Connection::Up) && !self.is_waiting,
            is_asked: self.is_asked(),
            has_ended: matches!(self.connection, Connection::Ended(_)),
        })
    }
}
