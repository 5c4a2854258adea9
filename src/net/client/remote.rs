//! The [`Table`] whose game is on a server. Requests go out as messages, and what comes back is
//! replayed on a session of our own, so that the same observers follow it as at a local table.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::connection::ConnectionEvent;
use super::ticket::{LastSeen, Ticket};
use super::unanswered::Unanswered;
use super::{JoinedRoom, mirror};
use crate::engine::{Game, Move, Seat};
use crate::files::record::{OnlineAutosave, OnlineGame};
use crate::net::protocol::{
    Ended, ErrorCode, FromClient, FromServer, ProposalKind, Refusal, State, WireSeat, WireStatus,
};
use crate::session::{Observer, Offer, OfferError, OfferId, OfferKind, Session, Stage, printable};
use crate::table::{
    COACH_IS_OFF, EventSender, Headline, OnlineStatus, Request, Services, Stopwatch, Table,
    TableEvent, TableSender, TableStatus, TableView,
};

pub(crate) struct RemoteTable {
    joined: JoinedRoom,
    session: Session,
    sender: TableSender,
    autosave: Option<OnlineAutosave>,
    /// Our seat. A watcher has none.
    seat: Option<Seat>,
    /// The room as the server last described it. Messages carry its revision, and not our session's.
    room: Box<State>,
    connection_state: ConnectionState,
    unanswered: Unanswered,
    /// Moves that the player made while we awaited the answer to their previous move. That happens
    /// when a turn has several marks, and in a swap2 opening. A queued move can't be sent yet,
    /// because its message must carry the revision that comes with that answer.
    queued_moves: VecDeque<Move>,
    /// Moves the clocks on between messages. Only the server says when a clock has run out.
    stopwatch: Stopwatch,
    /// When a rival will have kept us waiting for so long that we may *claim* the game, which makes
    /// that rival lose it.
    claim_allowed_at: Option<Instant>,
    /// The time of the latest poll or request.
    now: Instant,
}

enum ConnectionState {
    Up,
    /// The connection has dropped, and we are trying again.
    Lost,
    /// The host has said goodbye. We keep trying, since they may resume.
    HostLeft,
    /// The host is serving another game. We keep trying, since they may come back to ours.
    NotHosted,
    /// The connection is gone for good, for this reason.
    Ended(String),
}

impl Table for RemoteTable {
    fn submit(&mut self, request: Request, now: Instant) {
        self.now = now;
        let sent = match request {
            Request::Play(mv) if self.unanswered.has_move() && self.may_move_again() => {
                self.check_can_send(request).map(|()| self.queued_moves.push_back(mv))
            }
            Request::Play(_) if self.unanswered.has_move() => {
                Err("your last move is still on its way".into())
            }
            _ => self.send(request),
        };
        if let Err(reason) = sent {
            self.sender.send(TableEvent::Refused(reason));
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
        while !self.unanswered.has_move()
            && let Some(mv) = self.queued_moves.pop_front()
        {
            // If the move before it was refused or has ended the turn, a queued move is dropped.
            let last_mover = self.game().history().last().map(|step| step.seat());
            let turn_goes_on = last_mover == self.game().status().turn();
            if self.is_placing_opening() || turn_goes_on {
                self.submit(Request::Play(mv), now);
            }
        }
        let may_run = self.accepts_moves() && !self.is_clock_held();
        self.stopwatch.start_or_stop(may_run, self.session.snapshot(), now);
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
        let has_seen_end = joined.ticket.as_ref().is_some_and(|ticket| {
            matches!(ticket.last_seen, LastSeen::Finished | LastSeen::BetweenGames)
        });
        let mut table = Self {
            seat: joined.welcome.joined.seat.and_then(Seat::new),
            joined,
            session,
            sender: sender.clone(),
            autosave: services.online_autosave(&sender, has_seen_end),
            room: room.clone(),
            connection_state: ConnectionState::Up,
            unanswered: Unanswered::default(),
            queued_moves: VecDeque::new(),
            stopwatch: Stopwatch::default(),
            claim_allowed_at: None,
            now,
        };
        table.on_event(ConnectionEvent::Message(FromServer::State(room)));
        table.send_status();
        services.subscribe(&mut table.session, new_renderer(sender.clone()), None, &sender);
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

    /// The server's word on a seat.
    fn wire_seat(&self, seat: Option<Seat>) -> Option<&WireSeat> {
        self.room.seats.get(seat?.index())
    }

    /// Whether the server is holding the clock of the player to move, from whom the game can be
    /// claimed instead.
    fn is_clock_held(&self) -> bool {
        self.wire_seat(self.game().status().turn()).is_some_and(|seat| seat.claim_in.is_some())
    }

    /// Whether the game goes on, and we are among its players.
    fn is_in_play(&self) -> bool {
        !self.game().status().is_over()
            && self.seat.is_some_and(|seat| self.game().is_playing(seat))
    }

    /// When we can claim the game, if a rival is keeping it waiting.
    fn claim_time(&self) -> Option<Instant> {
        if self.is_connected() && self.is_in_play() { self.claim_allowed_at } else { None }
    }

    fn can_claim(&self) -> bool {
        self.claim_time().is_some_and(|time| time <= self.now)
    }
}

/// From the player to the server.
impl RemoteTable {
    /// Sends a request, or says why it can't be sent.
    fn send(&mut self, request: Request) -> Result<(), String> {
        self.send_as(request, self.message_for(request)?);
        Ok(())
    }

    fn send_as(&mut self, request: Request, message: FromClient) {
        self.joined.connection.send(message.clone());
        self.unanswered.add(request, message, self.room.revision, self.now);
    }

    /// Repeats the requests that were lost with the last connection, in the same words. One that
    /// was made for an earlier position is dropped, and so is the answer to an offer that has ended.
    fn send_again(&mut self) {
        let was_resigning = self.unanswered.has_resignation();
        self.unanswered.forget_before(self.room.revision);
        if was_resigning && !self.unanswered.has_resignation() && self.is_in_play() {
            let reason = "the game went on before your resignation arrived; you are still in it";
            self.sender.send(TableEvent::Refused(reason.into()));
        }
        for (request, message) in self.unanswered.take_all() {
            if self.message_for(request).is_ok() {
                self.send_as(request, message);
            }
        }
    }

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
            Request::Undo => {
                // To ask for the take-back that is in view is to grant it.
                let is_open = self.offer().is_some_and(|offer| offer.kind == OfferKind::Takeback);
                FromClient::Takeback { revision, new: !is_open }
            }
            Request::NextGame => FromClient::Rematch,
            Request::OfferDraw => FromClient::Draw,
            Request::Claim => FromClient::Claim,
            Request::Answer { id, accept } => self.answer_message(id, accept)?,
            Request::Withdraw => {
                match self.offer().filter(|offer| Some(offer.asker) == self.seat) {
                    Some(offer) => self.answer_message(offer.id, false)?,
                    None => return Err("you have no offer to withdraw".into()),
                }
            }
            Request::Release(seat) => FromClient::Release { seat: seat.number() },
            Request::Hint
            | Request::Redo
            | Request::Pause
            | Request::MoveNow
            | Request::SetLevel(_) => {
                return Err("that is only for a game on this computer".into());
            }
        })
    }

    /// The message that answers the offer with this `id`. An asker who declines withdraws.
    fn answer_message(&self, id: OfferId, accept: bool) -> Result<FromClient, String> {
        let is_open = |_: &_| self.offer().is_some_and(|offer| offer.id == id);
        let proposal = self.room.proposal.as_ref().filter(is_open);
        let proposal = proposal.ok_or_else(|| OfferError::Stale.to_string())?;
        Ok(match (proposal.id, proposal.kind) {
            (_, ProposalKind::Unknown) if accept => {
                return Err("this program doesn't know that request".into());
            }
            (Some(id), _) => FromClient::Answer { id, accept },
            (None, ProposalKind::Draw) if accept => FromClient::Draw,
            (None, ProposalKind::Rematch) if accept => FromClient::Rematch,
            (None, ProposalKind::Takeback) if accept => {
                FromClient::Takeback { revision: self.room.revision, new: false }
            }
            (None, _) => FromClient::Decline,
        })
    }

    fn check_can_send(&self, request: Request) -> Result<(), String> {
        let reason = match &self.connection_state {
            ConnectionState::Lost => "there is no connection just now",
            ConnectionState::HostLeft => "the host has left",
            ConnectionState::NotHosted => "this game isn't being hosted now",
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
            ConnectionEvent::Lost => self.connection_state = ConnectionState::Lost,
            ConnectionEvent::NotHosted => self.connection_state = ConnectionState::NotHosted,
            ConnectionEvent::Ended(refusal) => self.on_final_refusal(&refusal),
        }
    }

    fn on_final_refusal(&mut self, refusal: &Refusal) {
        if let (ErrorCode::BadToken, Some(ticket)) = (refusal.code, &self.joined.ticket) {
            ticket.mark_missing();
        }
        self.end(&refusal.message);
    }

    /// Fails if the message describes a game that our own engine refuses.
    fn on_message(&mut self, message: FromServer) -> Result<()> {
        match message {
            FromServer::State(state) if self.is_connected() => {
                self.apply_state(state)?;
                self.unanswered.forget_answered_without_a_step();
            }
            FromServer::State(state) => {
                self.connection_state = ConnectionState::Up;
                self.sender.send(TableEvent::Notice("Connected again".into()));
                let id_of = |room: &State| room.proposal.as_ref().map(|open| open.id);
                if id_of(&self.room).is_some_and(|id| Some(id) != id_of(&state)) {
                    self.sender.send(TableEvent::Notice("The offer has ended meanwhile".into()));
                }
                self.apply_state(state)?;
                self.send_again();
            }
            FromServer::Moved { revision, seat, text, clocks, .. } => {
                mirror::play_step(&mut self.session, seat, &text)?;
                mirror::set_clocks(&mut self.session, clocks.as_deref());
                self.room.revision = revision;
                // A draw may stay on offer through a step. If it doesn't, an `ended` follows.
                self.room
                    .proposal
                    .take_if(|open| open.kind != ProposalKind::Draw || open.id.is_none());
            }
            FromServer::Presence { seats, watchers, clocks } => {
                mirror::set_clocks(&mut self.session, clocks.as_deref());
                self.room.watchers = watchers;
                self.apply_seats(seats);
                // Nothing that we save has changed.
                return Ok(());
            }
            FromServer::Proposal { proposal } => {
                // A server that gives its offers no ids sends no `ended` either.
                if proposal.is_none()
                    && self.room.proposal.as_ref().is_some_and(|open| open.id.is_none())
                {
                    self.sender.send(TableEvent::Notice("The request was declined".into()));
                }
                self.room.proposal = proposal;
                self.unanswered.forget_answered_without_a_step();
            }
            FromServer::Ended(ended) => self.on_offer_ended(&ended),
            FromServer::Error(refusal) => {
                self.unanswered.forget_refused();
                self.sender.send(TableEvent::Refused(printable(&refusal.message)))
            }
            FromServer::HostLeft => self.connection_state = ConnectionState::HostLeft,
            FromServer::Joined(_) | FromServer::Pong | FromServer::Unknown => return Ok(()),
        }
        self.unanswered.forget_before(self.room.revision);
        self.save_game();
        self.save_ticket();
        Ok(())
    }

    fn on_offer_ended(&mut self, ended: &Ended) {
        self.room.proposal.take_if(|open| open.id == Some(ended.id));
        if let Some(ended) = ended.known() {
            self.send_status();
            self.sender.send(TableEvent::OfferEnded(ended));
        }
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
        let rivals = Seat::all().zip(&seats).filter(|&(seat, _)| Some(seat) != self.seat);
        let wait = rivals.filter_map(|(_, rival)| rival.claim_in).min();
        self.claim_allowed_at =
            wait.and_then(|millis| self.now.checked_add(Duration::from_millis(millis)));
        self.room.seats = seats;
    }

    /// A watcher's games aren't saved.
    fn save_game(&mut self) {
        if let (Some(autosave), Some(ticket), Some(seat)) =
            (&mut self.autosave, &self.joined.ticket, self.seat)
        {
            let game = OnlineGame { ticket: ticket.id(), number: self.room.rematches };
            autosave.save(self.session.snapshot(), game, seat);
        }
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
            releasable: self.releasable_seats(),
            has_free_seat: self.has_free_seat(),
            invites: self.joined.invites.clone(),
            accepts_moves: self.accepts_moves(),
            is_answer_late: self.is_answer_late(),
            is_host: self.joined.server.is_some(),
            has_ended: self.is_disconnected_for_good(),
        };
        // The front end must wake up when there is something new to say.
        let changes = [self.claim_time(), self.unanswered.late_at()];
        let coming_changes = changes.into_iter().flatten().filter(|&time| time > self.now);
        let may_be_answered =
            matches!(self.connection_state, ConnectionState::Up | ConnectionState::Lost);
        self.sender.send_status(TableStatus {
            own_seats: self.seat.into_iter().collect(),
            is_busy: may_be_answered && !self.unanswered.is_empty(),
            offer: self.offer(),
            headline: self.headline(),
            clocks: self.session.snapshot().time_left(),
            is_clock_running: self.stopwatch.is_running(),
            deadline: coming_changes.chain(self.stopwatch.next_tick(self.session.snapshot())).min(),
            online: Some(online),
            ..TableStatus::default()
        });
    }

    /// The seats that we may give away, as the room's host.
    fn releasable_seats(&self) -> Vec<Seat> {
        let is_host =
            self.is_connected() && self.wire_seat(self.seat).is_some_and(|own| own.is_host);
        let seats = Seat::all().zip(&self.room.seats);
        seats.filter(|(_, other)| is_host && other.can_release).map(|(seat, _)| seat).collect()
    }

    fn offer(&self) -> Option<Offer> {
        let proposal = self.room.proposal.as_ref().filter(|_| self.is_connected())?;
        mirror::offer_of(proposal, self.session.snapshot())
    }

    fn headline(&self) -> Option<Headline> {
        if let Some(words) = self.trouble_with_connection() {
            return Some(Headline::Words(words));
        }
        if let Some(offer) = self.offer() {
            return Some(Headline::of_offer(&offer, self.seat.as_slice(), self.session.snapshot()));
        }
        if let Some(words) = self.news_of_claim() {
            return Some(Headline::Words(words.into()));
        }
        self.needs_invitation().then(|| Headline::Invitation(self.joined.invites[0].clone()))
    }

    fn is_answer_late(&self) -> bool {
        self.unanswered.late_at().is_some_and(|late| late <= self.now)
    }

    fn trouble_with_connection(&self) -> Option<String> {
        let words = match &self.connection_state {
            ConnectionState::Up if !self.is_answer_late() => return None,
            ConnectionState::Up if self.unanswered.has_move() => "Sending your move…",
            ConnectionState::Up => "Sending…",
            ConnectionState::Lost => "The connection is lost; trying again…",
            ConnectionState::HostLeft if self.session.snapshot().is_finished() => {
                "The host has left"
            }
            ConnectionState::HostLeft => "The host has left; the game goes on if they resume it",
            ConnectionState::NotHosted => {
                "This game isn't being hosted now; it goes on if the host resumes it"
            }
            ConnectionState::Ended(why) => return Some(format!("Disconnected: {why}")),
        };
        Some(words.into())
    }

    /// Says that we can claim the game, or that the others can claim it from us.
    fn news_of_claim(&self) -> Option<&'static str> {
        let is_overdue = |seat: &WireSeat| seat.connected && seat.claim_in.is_some();
        if self.game().status().is_over() {
            None
        } else if self.wire_seat(self.seat).is_some_and(is_overdue) {
            Some("The others are waiting for you to begin, and may claim the game")
        } else if !self.can_claim() {
            None
        } else if self.room.seats.iter().any(is_overdue) {
            Some("A player hasn't begun to play; you can claim the game")
        } else {
            Some("A player has stayed away; you can claim the game")
        }
    }

    /// Whether someone who is missing may need the invitation: a seat is free, or a player is away
    /// and our server has moved to another port since they were invited.
    fn needs_invitation(&self) -> bool {
        let has_changed_port = self.joined.ticket.as_ref().is_some_and(Ticket::has_changed_port);
        self.has_free_seat()
            || (has_changed_port && self.room.seats.iter().any(|seat| !seat.connected))
    }
}
