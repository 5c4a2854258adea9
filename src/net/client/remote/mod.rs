//! The [`Table`] that is on a server: requests go out as messages, and what comes back is played
//! on a session of our own.

mod requests;
mod status;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::connection::ConnectionEvent;
use super::ticket::LastSeen;
use super::{JoinedRoom, mirror};
use crate::engine::{Game, Move, Seat};
use crate::files::record::Origin;
use crate::net::protocol::{FromServer, State, WAITING, WireSeat};
use crate::session::{Observer, Session, Stage, printable};
use crate::table::{
    EventSender, Request, Services, Stopwatch, Table, TableEvent, TableSender, TableView,
};

enum ConnectionState {
    Up,
    Lost,
    /// The host has said goodbye. We keep trying, since they may resume.
    HostLeft,
    /// For good, and why.
    Ended(String),
}

pub(crate) struct RemoteTable {
    joined: JoinedRoom,
    session: Session,
    sender: TableSender,
    /// A watcher has none.
    seat: Option<Seat>,
    /// The room as the server last described it. Its revision differs from our session's.
    room: Box<State>,
    link: ConnectionState,
    awaits_answer: bool,
    /// Further stones of an opening or a turn. Each needs the revision that the answer to the one before it brings.
    next_stones: VecDeque<Move>,
    /// It only moves the clocks on between messages. The server says when one has run out.
    stopwatch: Stopwatch,
    /// When the game can be claimed from a player who is away.
    claim_at: Option<Instant>,
    /// The time of the latest request or poll.
    now: Instant,
}

impl RemoteTable {
    /// Opens a table for the room. Returns it with its first view.
    pub(crate) fn open<R: Observer + 'static>(
        joined: JoinedRoom,
        services: &Services,
        events: &EventSender,
        new_renderer: fn(TableSender) -> R,
        now: Instant,
    ) -> (Self, TableView) {
        let (room, seat) = (joined.welcome.state.clone(), joined.welcome.seat.and_then(Seat::new));
        let session = Session::new(joined.game.clone(), room.seats.iter().map(mirror::player_of));
        let sender = TableSender::new(events, session.snapshot());
        let (link, first) = (ConnectionState::Up, FromServer::State(room.clone()));
        let last_seen = joined.ticket.as_ref().map(|ticket| ticket.last_seen);
        let origin = Origin::Online { is_saved: last_seen == Some(LastSeen::Finished) };
        let mut table = Self {
            joined,
            session,
            sender: sender.clone(),
            seat,
            room,
            link,
            awaits_answer: false,
            next_stones: VecDeque::new(),
            stopwatch: Stopwatch::default(),
            claim_at: None,
            now,
        };
        table.on_event(ConnectionEvent::Message(first));
        table.send_status();
        let origin = table.seat.and(Some(origin));
        services.subscribe(&mut table.session, new_renderer(sender.clone()), origin, &sender);
        if table.game().status().is_over() {
            // The game may just have been saved, and `resume` passes over a ticket that is older.
            table.keep_ticket();
        }
        (table, sender.latest_view())
    }

    fn game(&self) -> &Game {
        self.session.snapshot().game()
    }

    fn on_event(&mut self, event: ConnectionEvent) {
        match event {
            ConnectionEvent::Message(message) => {
                if let Err(error) = self.on_message(message) {
                    self.end(format!("the server broke the rules: {error:#}"));
                }
            }
            ConnectionEvent::Lost if !self.is_connected() => {}
            ConnectionEvent::Lost => {
                (self.link, self.awaits_answer) = (ConnectionState::Lost, false)
            }
            ConnectionEvent::Ended(refusal) => self.end(refusal.message),
        }
    }

    fn on_message(&mut self, message: FromServer) -> Result<()> {
        match message {
            FromServer::State(state) => self.apply_state(state)?,
            FromServer::Moved { revision, seat, text, standing } => {
                mirror::follow(&mut self.session, seat, &text)?;
                mirror::set_clocks(&mut self.session, standing.clocks.as_deref());
                (self.room.revision, self.room.proposal) = (revision, None);
            }
            FromServer::Presence { seats, watchers, clocks } => {
                mirror::set_clocks(&mut self.session, clocks.as_deref());
                self.room.watchers = watchers;
                self.apply_seats(seats);
                return Ok(());
            }
            FromServer::Proposal { proposal } => {
                if proposal.is_none() {
                    self.sender.send(TableEvent::Notice("The request was declined".into()));
                }
                self.room.proposal = proposal;
            }
            FromServer::Error(refusal) => {
                self.sender.send(TableEvent::Refused(printable(&refusal.message)))
            }
            FromServer::HostLeft => self.link = ConnectionState::HostLeft,
            FromServer::Joined { .. } | FromServer::Unknown => return Ok(()),
        }
        self.awaits_answer = false;
        self.keep_ticket();
        Ok(())
    }

    fn apply_state(&mut self, room: Box<State>) -> Result<()> {
        let goal = mirror::game_of(&room)?;
        if room.rematches != self.room.rematches {
            self.session.next_game();
        }
        let seat = room.seat.and_then(Seat::new).or(self.seat);
        self.seat = seat.filter(|seat| seat.number() <= goal.rules().players());
        let opening_before = self.session.snapshot().swap2();
        *self.session.match_state_mut() = mirror::match_state_of(&room, &goal)?;
        if !matches!(std::mem::replace(&mut self.link, ConnectionState::Up), ConnectionState::Up) {
            self.sender.send(TableEvent::Notice("Connected again".into()));
        }
        self.apply_seats(room.seats.clone());
        if opening_before.is_some_and(|before| Some(before) != self.session.snapshot().swap2()) {
            self.session.note_choice();
        }
        mirror::catch_up(&mut self.session, &goal)?;
        mirror::set_clocks(&mut self.session, room.standing.clocks.as_deref());
        self.room = room;
        Ok(())
    }

    /// When we can claim the game, if someone is away from it and no clock is running.
    fn claim_at(&self) -> Option<Instant> {
        let is_untimed = self.session.snapshot().running_clock().is_none();
        let is_in_play = |seat| self.game().is_playing(seat) && !self.game().status().is_over();
        self.claim_at
            .filter(|_| self.is_connected() && is_untimed && self.seat.is_some_and(is_in_play))
    }

    fn can_claim(&self) -> bool {
        self.claim_at().is_some_and(|at| at <= self.now)
    }

    fn apply_seats(&mut self, seats: Vec<WireSeat>) {
        let changes = self.room.seats.iter().zip(&seats);
        for (seat, (before, now)) in self.game().rules().seats().zip(changes) {
            let player = mirror::player_of(now);
            if before.connected != now.connected {
                let change = if now.connected { "is here" } else { "has gone" };
                self.sender.send(TableEvent::Notice(format!("{} {change}", player.name())));
            }
            self.session.reseat(seat, player);
        }
        let wait = seats.iter().filter_map(|seat| seat.claim_in).min();
        self.claim_at = wait.and_then(|millis| self.now.checked_add(Duration::from_millis(millis)));
        self.room.seats = seats;
    }

    fn has_free_seat(&self) -> bool {
        self.room.standing.status == WAITING
    }

    fn is_placing(&self) -> bool {
        matches!(self.session.snapshot().stage(), Some(Stage::Place { .. }))
    }

    fn has_another_mark_in_the_turn(&self) -> bool {
        self.game().own_moves_among(2) == 2
    }

    fn is_connected(&self) -> bool {
        matches!(self.link, ConnectionState::Up)
    }

    fn keep_ticket(&mut self) {
        let is_over = self.game().status().is_over();
        let has_open_series = self.session.snapshot().match_state().has_open_series(self.game());
        let Some(ticket) = &mut self.joined.ticket else { return };
        ticket.last_seen = if is_over { LastSeen::Finished } else { LastSeen::Open };
        ticket.has_open_series = has_open_series;
        if let Err(error) = ticket.keep() {
            self.sender.send(TableEvent::Warning(format!("this seat can't be resumed: {error}")));
        }
    }

    fn end(&mut self, why: String) {
        (self.link, self.awaits_answer) = (ConnectionState::Ended(printable(&why)), false);
    }
}

impl Table for RemoteTable {
    fn submit(&mut self, request: Request, _: Instant) {
        match self.message_for(request) {
            Ok(_)
                if let Request::Play(stone) = request
                    && self.awaits_answer
                    && (self.is_placing() || self.has_another_mark_in_the_turn()) =>
            {
                self.next_stones.push_back(stone)
            }
            Ok(message) => {
                self.joined.connection.send(message);
                self.awaits_answer = true;
            }
            Err(reason) => self.sender.send(TableEvent::Refused(reason)),
        }
        self.send_status();
    }

    fn poll(&mut self, now: Instant) {
        self.now = now;
        self.stopwatch.charge(&mut self.session, now);
        while !matches!(self.link, ConnectionState::Ended(_))
            && let Ok(event) = self.joined.connection.events.try_recv()
        {
            self.on_event(event);
        }
        while !self.awaits_answer
            && let Some(stone) = self.next_stones.pop_front()
        {
            let last = self.game().history().last().map(|step| step.seat());
            if self.is_placing() || last == self.game().status().turn() {
                self.submit(Request::Play(stone), now);
            }
        }
        self.stopwatch.run(
            self.is_connected() && !self.has_free_seat(),
            self.session.snapshot(),
            now,
        );
        self.send_status();
    }
}
