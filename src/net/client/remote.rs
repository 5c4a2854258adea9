//! The [`Table`] whose game is on a server. Requests go out as messages, and what comes back is
//! replayed on a session of our own, so that the same observers follow it as at a local table.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::connection::ConnectionEvent;
use super::ticket::{LastSeen, Ticket};
use super::{JoinedRoom, mirror};
use crate::engine::{Game, Move, Seat};
use crate::files::record::Origin;
use crate::net::protocol::{
    FromClient, FromServer, Proposal, ProposalKind, State, WireSeat, WireStatus,
};
use crate::session::{Observer, OfferKind, Session, Stage, printable};
use crate::table::{
    COACH_IS_OFF, EventSender, Headline, OnlineStatus, Request, Services, Stopwatch, Table,
    TableEvent, TableSender, TableStatus, TableView,
};

pub(crate) struct RemoteTable {
    joined: JoinedRoom,
    session: Session,
    sender: TableSender,
    /// Our seat. A watcher has none.
    seat: Option<Seat>,
    /// The room as the server last described it. Messages carry its revision, and not our session's.
    room: Box<State>,
    connection_state: ConnectionState,
    /// Whether we have sent a request that the server has yet to answer.
    awaits_answer: bool,
    /// Moves that the player made while we awaited the answer to their previous move. That happens
    /// when a turn has several marks, and in a swap2 opening. A queued move can't be sent yet,
    /// because its message must carry the revision that comes with that answer.
    queued_moves: VecDeque<Move>,
    /// Moves the clocks on between messages. Only the server says when a clock has run out.
    stopwatch: Stopwatch,
    /// When a disconnected player will have been away for so long that the others may *claim* the
    /// game, which makes that player lose it.
    claim_allowed_at: Option<Instant>,
    /// The time of the latest poll.
    now: Instant,
}

enum ConnectionState {
    Up,
    /// The connection has dropped, and we are trying again.
    Lost,
    /// The host has said goodbye. We keep trying, since they may resume.
    HostLeft,
    /// The connection is gone for good, for this reason.
    Ended(String),
}

impl Table for RemoteTable {
    fn submit(&mut self, request: Request, _: Instant) {
        match (self.message_for(request), request) {
            (Err(reason), _) => self.sender.send(TableEvent::Refused(reason)),
            (Ok(_), Request::Play(mv)) if self.awaits_answer && self.may_move_again() => {
                self.queued_moves.push_back(mv)
            }
            (Ok(message), _) => {
                self.joined.connection.send(message);
                self.awaits_answer = true;
            }
        }
        self.send_status();
    }

    fn poll(&mut self, now: Instant) {
        self.now = now;
        self.stopwatch.charge(&mut self.session, now);
        while !self.is_disconnected_for_good()
            && let Ok(event) = self.joined.connection.events.try_recv()
        {
            self.on_event(event);
        }
        while !self.awaits_answer
            && let Some(mv) = self.queued_moves.pop_front()
        {
            // If the move before it was refused or has ended the turn, a queued move is dropped.
            let last_mover = self.game().history().last().map(|step| step.seat());
            let turn_goes_on = last_mover == self.game().status().turn();
            if self.is_placing_opening() || turn_goes_on {
                self.submit(Request::Play(mv), now);
            }
        }
        self.stopwatch.start_or_stop(self.accepts_moves(), self.session.snapshot(), now);
        self.send_status();
    }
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
        let room = joined.welcome.state.clone();
        let session = Session::new(joined.game.clone(), room.seats.iter().map(mirror::player_of));
        let sender = TableSender::new(events, session.snapshot());
        // A game whose end we saw on an earlier visit is among the saved games already.
        let is_saved = joined.ticket.as_ref().is_some_and(|ticket| {
            matches!(ticket.last_seen, LastSeen::Finished | LastSeen::BetweenGames)
        });
        let mut table = Self {
            seat: joined.welcome.joined.seat.and_then(Seat::new),
            joined,
            session,
            sender: sender.clone(),
            room: room.clone(),
            connection_state: ConnectionState::Up,
            awaits_answer: false,
            queued_moves: VecDeque::new(),
            stopwatch: Stopwatch::default(),
            claim_allowed_at: None,
            now,
        };
        table.on_event(ConnectionEvent::Message(FromServer::State(room)));
        table.send_status();
        // A watcher's games aren't saved.
        let origin = table.seat.map(|_| Origin::Online { is_saved });
        services.subscribe(&mut table.session, new_renderer(sender.clone()), origin, &sender);
        if table.game().status().is_over() {
            // Subscribing may have saved the game. `resume` ignores a ticket that is older than the
            // latest saved game, so the ticket is saved again after it.
            table.save_ticket();
        }
        (table, sender.latest_view())
    }

    fn game(&self) -> &Game {
        self.session.snapshot().game()
    }

    fn is_connected(&self) -> bool {
        matches!(self.connection_state, ConnectionState::Up)
    }

    fn is_disconnected_for_good(&self) -> bool {
        matches!(self.connection_state, ConnectionState::Ended(_))
    }

    fn has_free_seat(&self) -> bool {
        self.room.progress.status == WireStatus::Waiting
    }

    fn accepts_moves(&self) -> bool {
        self.is_connected() && !self.has_free_seat()
    }

    fn is_placing_opening(&self) -> bool {
        matches!(self.session.snapshot().stage(), Some(Stage::Place { .. }))
    }

    /// Whether the player to act may still be to act after their next move.
    fn may_move_again(&self) -> bool {
        let has_next_two_plies = self.game().own_moves_among(2) == 2;
        self.is_placing_opening() || has_next_two_plies
    }

    /// When we can claim the game, if someone is away from it and no clock is running.
    fn claim_time(&self) -> Option<Instant> {
        let is_untimed = self.session.snapshot().running_clock().is_none();
        let is_in_play = |seat| self.game().is_playing(seat) && !self.game().status().is_over();
        let may_claim = self.is_connected() && is_untimed && self.seat.is_some_and(is_in_play);
        if may_claim { self.claim_allowed_at } else { None }
    }

    fn can_claim(&self) -> bool {
        self.claim_time().is_some_and(|time| time <= self.now)
    }
}

/// From the player to the server.
impl RemoteTable {
    /// The message for a request, or the reason why there is none to send.
    fn message_for(&self, request: Request) -> Result<FromClient, String> {
        self.check_can_send(request)?;
        let revision = self.room.revision;
        let is_rivals_turn =
            self.session.snapshot().actor().is_some_and(|actor| self.seat != Some(actor));
        Ok(match request {
            Request::Play(_) | Request::Choose(_) if is_rivals_turn => {
                return Err("it is not your turn".into());
            }
            Request::Play(mv) => FromClient::Move { revision, text: mv.to_string() },
            Request::Choose(choice) => FromClient::Choose { revision, choice },
            Request::Resign => FromClient::Resign,
            Request::Undo => FromClient::Takeback { revision },
            Request::NextGame => FromClient::Rematch,
            Request::OfferDraw => FromClient::Draw,
            Request::Claim => FromClient::Claim,
            Request::Decline => FromClient::Decline,
            // To accept a proposal is to ask for the same thing.
            Request::Accept => match self.room.proposal.as_ref().map(|proposal| proposal.kind) {
                Some(ProposalKind::Takeback) => FromClient::Takeback { revision },
                Some(ProposalKind::Rematch) => FromClient::Rematch,
                Some(ProposalKind::Draw) => FromClient::Draw,
                Some(ProposalKind::Unknown) => {
                    return Err("this program doesn't know that request".into());
                }
                None => return Err("there is nothing to accept".into()),
            },
            Request::Hint
            | Request::Redo
            | Request::Pause
            | Request::MoveNow
            | Request::SetLevel(_) => {
                return Err("that is only for a game on this computer".into());
            }
        })
    }

    fn check_can_send(&self, request: Request) -> Result<(), String> {
        let reason = match &self.connection_state {
            ConnectionState::Lost => "there is no connection just now",
            ConnectionState::HostLeft => "the host has left",
            ConnectionState::Ended(why) => why,
            ConnectionState::Up if request == Request::Hint => COACH_IS_OFF,
            ConnectionState::Up if self.seat.is_none() => "you are watching",
            ConnectionState::Up if self.has_free_seat() => {
                "the game starts when every seat is taken"
            }
            ConnectionState::Up => return Ok(()),
        };
        Err(reason.into())
    }
}

/// From the server to our session.
impl RemoteTable {
    fn on_event(&mut self, event: ConnectionEvent) {
        match event {
            ConnectionEvent::Message(message) => {
                if let Err(error) = self.on_message(message) {
                    self.end(&format!("the server broke the rules: {error:#}"));
                }
            }
            // If the host has said goodbye, we go on showing that, and not "the connection is
            // lost".
            ConnectionEvent::Lost if !self.is_connected() => {}
            ConnectionEvent::Lost => {
                self.connection_state = ConnectionState::Lost;
                self.awaits_answer = false;
            }
            ConnectionEvent::Ended(refusal) => self.end(&refusal.message),
        }
    }

    /// Fails if the message describes a game that our own engine refuses.
    fn on_message(&mut self, message: FromServer) -> Result<()> {
        match message {
            FromServer::State(state) => self.apply_state(state)?,
            FromServer::Moved { revision, seat, text, clocks, .. } => {
                mirror::play_step(&mut self.session, seat, &text)?;
                mirror::set_clocks(&mut self.session, clocks.as_deref());
                (self.room.revision, self.room.proposal) = (revision, None);
            }
            FromServer::Presence { seats, watchers, clocks } => {
                mirror::set_clocks(&mut self.session, clocks.as_deref());
                self.room.watchers = watchers;
                self.apply_seats(seats);
                // This message is never the answer to a request.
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
            FromServer::HostLeft => self.connection_state = ConnectionState::HostLeft,
            FromServer::Joined(_) | FromServer::Unknown => return Ok(()),
        }
        self.awaits_answer = false;
        self.save_ticket();
        Ok(())
    }

    /// Brings our session to the server's whole state, so that its observers hear of each change.
    fn apply_state(&mut self, room: Box<State>) -> Result<()> {
        let game = mirror::game_of(&room)?;
        let match_state = mirror::match_state_of(&room, &game)?;
        if room.rematches != self.room.rematches {
            self.session.next_game();
        }
        let seat = room.seat.and_then(Seat::new).or(self.seat);
        self.seat = seat.filter(|seat| seat.number() <= game.rules().players());
        let opening_before = self.session.snapshot().swap2();
        self.session.match_state_mut().clone_from(&match_state);
        if !self.is_connected() {
            self.connection_state = ConnectionState::Up;
            self.sender.send(TableEvent::Notice("Connected again".into()));
        }
        self.apply_seats(room.seats.clone());
        if opening_before.is_some() && opening_before != match_state.swap2 {
            self.session.announce_choice();
        }
        mirror::catch_up(&mut self.session, &game)?;
        // Replaying the moves has added each move's time increment to our clocks. The server's
        // times include those already, so they are set again.
        self.session.match_state_mut().clocks = match_state.clocks;
        self.room = room;
        Ok(())
    }

    fn apply_seats(&mut self, seats: Vec<WireSeat>) {
        let changes = self.room.seats.iter().zip(&seats);
        for (seat, (before, after)) in self.game().rules().seats().zip(changes) {
            let player = mirror::player_of(after);
            if before.connected != after.connected {
                let change = if after.connected { "is here" } else { "has gone" };
                self.sender.send(TableEvent::Notice(format!("{} {change}", player.name())));
            }
            self.session.reseat(seat, player);
        }
        let wait = seats.iter().filter_map(|seat| seat.claim_in).min();
        self.claim_allowed_at =
            wait.and_then(|millis| self.now.checked_add(Duration::from_millis(millis)));
        self.room.seats = seats;
    }

    /// Notes in our ticket how the game stands, which decides whether `resume` leads back to it.
    fn save_ticket(&mut self) {
        let Some(ticket) = &mut self.joined.ticket else { return };
        let snapshot = self.session.snapshot();
        ticket.last_seen = if snapshot.is_finished() {
            LastSeen::Finished
        } else if snapshot.game().status().is_over() {
            LastSeen::BetweenGames
        } else {
            LastSeen::Open
        };
        if let Err(error) = ticket.save() {
            self.sender.send(TableEvent::Warning(format!("this seat can't be resumed: {error}")));
        }
    }

    fn end(&mut self, why: &str) {
        self.connection_state = ConnectionState::Ended(printable(why));
        self.awaits_answer = false;
    }
}

/// What the front end is told of the room and the connection, besides the game.
impl RemoteTable {
    fn send_status(&self) {
        // Without a connection of our own, we can't know who else has one.
        let is_connected = self.is_connected();
        let online = OnlineStatus {
            connected: self.room.seats.iter().map(|seat| is_connected && seat.connected).collect(),
            watchers: if is_connected { self.room.watchers } else { 0 },
            can_claim: self.can_claim(),
            has_free_seat: self.has_free_seat(),
            invites: self.joined.invites.clone(),
            accepts_moves: self.accepts_moves(),
            is_host: self.joined.server.is_some(),
            has_ended: self.is_disconnected_for_good(),
        };
        // The front end must wake up when a claim becomes possible, so that it can say so.
        let coming_claim = if self.can_claim() { None } else { self.claim_time() };
        self.sender.send_status(TableStatus {
            own_seats: self.seat.into_iter().collect(),
            is_busy: self.awaits_answer,
            question: self.proposal_to_answer().map(|proposal| match proposal.kind {
                ProposalKind::Rematch => OfferKind::Rematch,
                ProposalKind::Draw => OfferKind::Draw,
                // An unknown proposal can still be declined, by the same keys as a take-back.
                ProposalKind::Takeback | ProposalKind::Unknown => OfferKind::Takeback,
            }),
            headline: self.headline(),
            clocks: self.session.snapshot().time_left(),
            is_clock_running: self.stopwatch.is_running(),
            deadline: self.stopwatch.next_tick(self.session.snapshot()).or(coming_claim),
            online: Some(online),
            ..TableStatus::default()
        });
    }

    /// The open proposal, if it is waiting for our answer.
    fn proposal_to_answer(&self) -> Option<&Proposal> {
        let (proposal, seat) = (self.room.proposal.as_ref()?, self.seat?);
        (self.is_connected() && !proposal.agreed.contains(&seat.number())).then_some(proposal)
    }

    fn headline(&self) -> Option<Headline> {
        let words = match (&self.connection_state, &self.room.proposal) {
            (ConnectionState::Lost, _) => "The connection is lost; trying again…".into(),
            (ConnectionState::HostLeft, _) if self.session.snapshot().is_finished() => {
                "The host has left".into()
            }
            (ConnectionState::HostLeft, _) => {
                "The host has left; the game goes on if they resume it".into()
            }
            (ConnectionState::Ended(why), _) => format!("Disconnected: {why}"),
            (_, Some(proposal)) => self.describe(proposal)?,
            (_, None) if self.can_claim() => {
                "A player has stayed away; you can claim the game".into()
            }
            (_, None) if self.needs_invitation() => {
                return Some(Headline::Invitation(self.joined.invites[0].clone()));
            }
            (_, None) => return None,
        };
        Some(Headline::Words(words))
    }

    /// An open proposal in words. It is `None` if the server names no asker who is at the table.
    fn describe(&self, proposal: &Proposal) -> Option<String> {
        let (verb, object) = match proposal.kind {
            ProposalKind::Takeback => ("asks for", "a take-back"),
            ProposalKind::Rematch => ("asks for", "a rematch"),
            ProposalKind::Draw => ("offers", "a draw"),
            ProposalKind::Unknown => ("asks for", "something new"),
        };
        if self.seat.is_some() && self.proposal_to_answer().is_none() {
            return Some(format!("Waiting for the others to accept {object}"));
        }
        let (snapshot, asker) = (self.session.snapshot(), Seat::new(*proposal.agreed.first()?)?);
        let mut words =
            format!("{} {verb} {object}", snapshot.players().get(asker.index())?.name());
        if proposal.kind == ProposalKind::Takeback
            && let Ok(start) = snapshot.takeback_start(|seat| seat == asker)
        {
            words += &format!(", to before {}", self.game().history()[start]);
        }
        Some(words)
    }

    /// Whether someone who is missing may need the invitation: a seat is free, or a player is away
    /// and our server has moved to another port since they were invited.
    fn needs_invitation(&self) -> bool {
        let has_changed_port = self.joined.ticket.as_ref().is_some_and(Ticket::has_changed_port);
        self.has_free_seat()
            || (has_changed_port && self.room.seats.iter().any(|seat| !seat.connected))
    }
}
