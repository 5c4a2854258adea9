//! One room: a session, who holds each seat, and what the players may ask of it.
//!
//! A room does no I/O, and reads no clock: the time is passed in. [`wire`] and [`view`] describe a
//! room to its clients, and [`stored`] to the store.
//!
//! A *step* is an entry in a game's history: a move, a resignation, a time-out or an agreed draw.
//! The *actor* is the seat whose player must act next, which differs from the seat to move only in
//! a swap2 opening. A room's *host* is the player who made it.

mod board_view;
mod claims;
mod move_log;
mod seats;
mod stored;
pub(super) mod view;
pub(super) mod wire;

use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthChar;

use crate::engine::{Command, Event, Game, Rejected, Rules, Seat, Step, excerpt};
use crate::net::protocol::{Create, ErrorCode, FromClient, Refusal, new_token, refuse};
use crate::session::{
    Choice, Decision, EndedOffer, LONGEST_NAME, Level, MatchState, Offer, OfferId, OfferKind,
    OfferOutcome, Player, PlayerKind, Session, Snapshot, Swap2, TimeControl, distinct_name,
};
use crate::table::{SeatChoice, Stopwatch, name_players};
use crate::text::words;
use board_view::BoardCache;
use claims::Claims;
use move_log::MoveLog;
pub(super) use move_log::STEPS_PER_PAGE;
use seats::Seats;
pub(super) use seats::hash;
pub(super) use stored::{Header, StoredRoom};

/// After this many steps, the next move draws the game, because the `state` message lists
/// every step, and has a limit on its size. Only a game in which marks vanish can last so long.
const LONGEST_GAME: usize = 50_000;
/// How long a token that a client makes may be. The shortest holds 128 bits in hexadecimal.
const TOKEN_LENGTHS: RangeInclusive<usize> = 32..=128;

pub(crate) struct Room {
    /// The letters by which clients name the room. A new room has none until it is stored.
    pub(super) code: String,
    session: Session,
    pub(super) seats: Seats,
    /// The session's history as text. [`Self::log_moves`] must follow each change to the history.
    pub(super) moves: MoveLog,
    /// The number of games before this one.
    rematches: u32,
    stopwatch: Stopwatch,
    boards: BoardCache,
    claims: Claims,
    /// How long a player may keep the others waiting, before they can claim the game.
    pub(super) claim_after: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// A seat is still free.
    Waiting,
    Playing,
    /// A game has ended, and its series goes on.
    BetweenGames,
    Finished,
}

/// How a room has changed, which decides what its clients are told.
pub(super) enum Change {
    /// A step has been added to the game: a move, a resignation, a time-out or an agreed draw.
    Stepped(Step),
    /// An offer has been made, agreed to by one more seat, declined or withdrawn. The game is as it
    /// was.
    Offer,
    /// Moves have been taken back, a seat has been released, or the players may have new seats after
    /// a rematch or a swap2 choice. Clients need the whole state again.
    Rearranged,
}

pub(super) fn room_full() -> Refusal {
    Refusal::new(ErrorCode::RoomFull, "every seat in that room is taken")
}

impl Room {
    /// The room that a `create` asks for, with every person's seat free. This plays through the
    /// request's moves, which takes too long for the hub's thread.
    pub(super) fn create(request: &Create) -> Result<Self, Refusal> {
        let rules = requested_rules(request)?;
        let players = requested_players(request, &rules)?;
        let mut game = Game::new(rules);
        for item in &request.moves {
            game.play_item(item).map_err(|error| Refusal::new((&error.reason).into(), error))?;
        }
        let match_state = requested_match(request, &game)?;
        // Nobody has sat down yet, so no seat has a token's hash.
        let seats = Seats::new(players.iter().map(|player| (player.kind(), None)));
        let mut session = Session::new(game, players);
        *session.match_state_mut() = match_state;
        let mut room = Self::new(String::new(), session, seats);
        room.log_moves();
        Ok(room)
    }

    /// A room whose log of moves has yet to be filled.
    fn new(code: String, session: Session, seats: Seats) -> Self {
        Self {
            code,
            session,
            seats,
            moves: MoveLog::default(),
            rematches: 0,
            stopwatch: Stopwatch::default(),
            boards: BoardCache::default(),
            claims: Claims::default(),
            claim_after: Duration::ZERO,
        }
    }

    pub(super) fn snapshot(&self) -> &Snapshot {
        self.session.snapshot()
    }

    pub(super) fn game(&self) -> &Game {
        self.session.snapshot().game()
    }

    fn revision(&self) -> u64 {
        self.session.snapshot().revision().0
    }

    pub(super) fn phase(&self) -> Phase {
        if self.seats.first_free().is_some() {
            Phase::Waiting
        } else if self.snapshot().is_finished() {
            Phase::Finished
        } else if self.game().status().is_over() {
            Phase::BetweenGames
        } else {
            Phase::Playing
        }
    }

    /// Whether anything has happened in a game here since the room was made.
    pub(super) fn has_been_played_in(&self) -> bool {
        self.revision() > 1
    }

    /// The level of the bot whose turn it is, if it is a bot's turn.
    pub(super) fn bot_to_move(&self) -> Option<Level> {
        if self.phase() != Phase::Playing {
            return None;
        }
        let seat = self.snapshot().actor()?;
        self.snapshot().players()[seat.index()].kind().level()
    }

    /// The seat of a bot that has yet to answer the open offer. Bots are asked only about draws.
    pub(super) fn bot_to_answer(&self) -> Option<Seat> {
        let is_bot = |seat: &Seat| !self.snapshot().players()[seat.index()].is_human();
        self.session.seats_to_answer().into_iter().find(is_bot)
    }
}

/// Who has the seats.
impl Room {
    /// Gives the first free seat to a person called `name`. Returns the seat with its token, which is
    /// `own_token` if their client has made one.
    pub(super) fn sit_down(
        &mut self,
        name: &str,
        own_token: Option<String>,
    ) -> Result<(Seat, String), Refusal> {
        if name.chars().count() > LONGEST_NAME {
            refuse!(Limit, "a name may have at most {LONGEST_NAME} characters");
        }
        let token = own_token.unwrap_or_else(new_token);
        if !TOKEN_LENGTHS.contains(&token.len())
            || !token.chars().all(|c| c.is_ascii_alphanumeric())
        {
            refuse!(Syntax, "a new token has 32 to 128 letters and digits, picked at random");
        }
        let seat = self.seats.first_free().ok_or_else(room_full)?;
        let name_of = |seat: Seat| self.snapshot().players()[seat.index()].name();
        let seated = self.game().rules().seats().filter(|&other| !self.seats.is_free(other));
        let is_invisible =
            name.chars().all(|symbol| symbol.is_whitespace() || symbol.width() == Some(0));
        let wanted = if is_invisible { name_of(seat) } else { name };
        let name = distinct_name(wanted, &Vec::from_iter(seated.map(name_of)));
        self.seats.take(seat, &token);
        self.session.reseat(seat, Player::new(&name, PlayerKind::Human));
        Ok((seat, token))
    }

    /// The seat of the player who made the room, and so took its first human seat. Since then the
    /// players have moved up one seat for each earlier game, and one more if they have swapped in this.
    fn host(&self) -> Option<Seat> {
        let players = self.snapshot().players();
        let moved_up = self.rematches as usize + usize::from(self.snapshot().is_swapped());
        let mut in_first_order: Vec<_> = self.game().rules().seats().collect();
        in_first_order.rotate_right(moved_up % players.len());
        in_first_order.into_iter().find(|seat| players[seat.index()].is_human())
    }

    /// Whether the host may give `seat` away: its player is away, and there is still something to play.
    fn can_release(&self, seat: Seat) -> bool {
        let has_play_left = self.game().is_playing(seat) || self.game().status().is_over();
        self.seats.away_since(seat).is_some()
            && has_play_left
            && !self.snapshot().is_finished()
            && self.host() != Some(seat)
    }

    /// Frees the seat with this `number`, at the wish of the player in `by`. The game waits, as it
    /// stands, for whoever takes the seat next.
    fn release(&mut self, by: Seat, number: u8) -> Result<Change, Refusal> {
        if self.host() != Some(by) {
            refuse!(Illegal, "only the player who made the room can give a seat away");
        }
        let seat = self.game().rules().seats().find(|seat| seat.number() == number);
        let Some(seat) = seat.filter(|&seat| self.can_release(seat)) else {
            refuse!(Illegal, "a seat can be given away only while its player is away from a game");
        };
        self.session.let_offer_lapse();
        self.seats.free(seat);
        self.session.reseat(seat, Player::new(&format!("Player {number}"), PlayerKind::Human));
        Ok(Change::Rearranged)
    }
}

/// What the players ask for.
impl Room {
    /// Carries out a request of the player in `seat`.
    pub(super) fn act(
        &mut self,
        seat: Seat,
        request: FromClient,
        now: Instant,
    ) -> Result<Change, Refusal> {
        match request {
            FromClient::Move { revision, text } => {
                self.check_revision(revision)?;
                if self.snapshot().actor().is_some_and(|actor| actor != seat) {
                    return Err(Rejected::WrongTurn.into());
                }
                self.submit(seat, Command::Play(self.game().parse_move(&text)?))
            }
            FromClient::Choose { revision, choice } => {
                self.check_revision(revision)?;
                self.choose(seat, choice)
            }
            FromClient::Resign => self.submit(seat, Command::Resign),
            FromClient::Takeback { revision, new } => {
                self.check_revision(revision)?;
                let is_rivals =
                    |open: &Offer| open.kind == OfferKind::Takeback && open.asker != seat;
                if new && self.session.open_offer().is_some_and(is_rivals) {
                    refuse!(Stale, "another player has just asked for a take-back");
                }
                self.agree(seat, OfferKind::Takeback)
            }
            FromClient::Rematch => self.agree(seat, OfferKind::Rematch),
            FromClient::Draw => self.agree(seat, OfferKind::Draw),
            FromClient::Answer { id, accept } => {
                let outcome = self.session.answer(seat, OfferId(id), accept)?;
                Ok(self.follow_offer(outcome))
            }
            FromClient::Withdraw => Ok(self.session.withdraw(seat).map(|_| Change::Offer)?),
            FromClient::Decline => Ok(self.session.decline(seat).map(|_| Change::Offer)?),
            FromClient::Claim => self.claim(seat, now),
            FromClient::Release { seat: number } => self.release(seat, number),
            // The hub deals with these itself, and never passes them on.
            FromClient::Create(_) | FromClient::Join(_) | FromClient::View | FromClient::Ping => {
                refuse!(Illegal, "this connection is in a room already")
            }
        }
    }

    /// Carries out a decision of the bot that is to act.
    pub(super) fn act_for_bot(&mut self, decision: Decision) -> Result<Change, Refusal> {
        let seat = self.snapshot().actor().ok_or(Rejected::GameOver)?;
        match decision {
            Decision::Play(mv) => self.submit(seat, Command::Play(mv)),
            Decision::Choose(choice) => self.choose(seat, choice),
        }
    }

    fn check_started(&self) -> Result<(), Refusal> {
        if self.phase() == Phase::Waiting {
            refuse!(Waiting, "the game starts when every seat is taken");
        }
        Ok(())
    }

    /// Checks that the game has started, and that a request's sender has seen its latest change.
    fn check_revision(&self, revision: u64) -> Result<(), Refusal> {
        self.check_started()?;
        if revision != self.revision() {
            refuse!(Stale, "the game has moved on since");
        }
        Ok(())
    }

    /// Applies a command that adds a step to the game.
    fn submit(&mut self, seat: Seat, command: Command) -> Result<Change, Refusal> {
        self.check_started()?;
        let command = match command {
            Command::Play(_) if self.game().history().len() >= LONGEST_GAME => Command::AgreeDraw,
            command => command,
        };
        let event = self.session.submit(seat, command).map_err(|reason| {
            Refusal::new((&reason).into(), words::refusal(&reason, self.game().rules()))
        })?;
        self.log_moves();
        Ok(stepped(event))
    }

    /// Makes the choice of a swap2 opening.
    fn choose(&mut self, seat: Seat, choice: Choice) -> Result<Change, Refusal> {
        self.session.choose(seat, choice)?;
        if self.snapshot().is_swapped() {
            // Swap2 is for two players, so moving up by one seat exchanges them.
            self.seats.move_up(1);
        }
        Ok(Change::Rearranged)
    }

    /// Makes an offer for `seat`, or agrees to the one that is open.
    fn agree(&mut self, seat: Seat, kind: OfferKind) -> Result<Change, Refusal> {
        self.check_started()?;
        let outcome = self.session.agree(seat, kind)?;
        Ok(self.follow_offer(outcome))
    }

    /// Brings the seats and the log of moves into line with what has come of an offer.
    fn follow_offer(&mut self, outcome: OfferOutcome) -> Change {
        let change = match outcome {
            OfferOutcome::StillOpen | OfferOutcome::Dropped => return Change::Offer,
            OfferOutcome::Drawn(event) => stepped(event),
            OfferOutcome::TakenBack => Change::Rearranged,
            OfferOutcome::Rematched { seats_up } => {
                self.seats.move_up(seats_up);
                self.rematches += 1;
                Change::Rearranged
            }
        };
        self.log_moves();
        change
    }

    /// The offers that have ended since the last call, of which the clients have yet to be told.
    pub(super) fn take_ended_offers(&mut self) -> Vec<EndedOffer> {
        self.session.take_ended_offers()
    }

    fn log_moves(&mut self) {
        self.moves.update(self.session.snapshot().game().history());
    }
}

/// The clocks.
impl Room {
    /// Restarts the room's timing after a load or a suspension. No clock is charged for the gap, and
    /// absent players count as having just left.
    pub(super) fn resume(&mut self, now: Instant) {
        self.stopwatch = Stopwatch::default();
        self.seats.await_the_absent(now);
    }

    /// Whether the clock waits for the player to move, who has not been back since [`Self::resume`].
    /// They can't know when a server is back, so the wait has no end but a claim.
    fn is_clock_held(&self) -> bool {
        self.game().status().turn().is_some_and(|seat| self.seats.is_awaited(seat))
    }

    /// Brings the clocks up to `now`, and returns the time-out if one has run out. This is called
    /// before each change to the room, so that the time goes to the seat that used it.
    pub(super) fn update_clocks(&mut self, now: Instant) -> Option<Change> {
        let seat = self.stopwatch.charge(&mut self.session, now)?;
        self.submit(seat, Command::TimeOut).ok()
    }

    /// Starts or stops the clock after a change to the room. Returns the time at which it will run
    /// out, or at which the player to act will have stalled for too long.
    pub(super) fn run_clock(&mut self, now: Instant) -> Option<Instant> {
        let may_run = self.phase() == Phase::Playing && !self.is_clock_held();
        self.stopwatch.start_or_stop(may_run, self.session.snapshot(), now);
        self.time_turn(now);
        self.stopwatch.runs_out(self.session.snapshot()).or(self.next_claim())
    }

    pub(super) fn is_clock_running(&self) -> bool {
        self.stopwatch.is_running()
    }
}

fn stepped(event: Event) -> Change {
    let (Event::Done(step) | Event::Undone(step) | Event::Redone(step)) = event;
    Change::Stepped(step)
}

fn bad_rules(why: impl ToString) -> Refusal {
    Refusal::new(ErrorCode::BadRules, why)
}

fn requested_rules(request: &Create) -> Result<Rules, Refusal> {
    if let Some(file) = &request.rules {
        return Rules::from_json(file).map_err(|error| bad_rules(error.message()));
    }
    let name = request.game.as_deref().unwrap_or("classic");
    Rules::preset(name).ok_or_else(|| bad_rules(format!("there is no game \"{}\"", excerpt(name))))
}

fn requested_players(request: &Create, rules: &Rules) -> Result<Vec<Player>, Refusal> {
    let seat_count = usize::from(rules.players());
    // A client may not name a program for the server to run.
    let parse =
        |text: &String| text.parse::<SeatChoice>().ok().filter(|seat| seat.program.is_none());
    let seats = if request.seats.is_empty() {
        Some(vec![SeatChoice::HUMAN; seat_count])
    } else {
        request.seats.iter().map(parse).collect()
    };
    match seats {
        Some(seats)
            if seats.len() == seat_count
                && seats.iter().any(|seat| seat.kind == PlayerKind::Human) =>
        {
            Ok(name_players(&seats))
        }
        _ => Err(bad_rules("give human or bot:LEVEL for each seat, with at least one human")),
    }
}

fn requested_match(request: &Create, game: &Game) -> Result<MatchState, Refusal> {
    let clock = request.clock.as_deref().map(str::parse::<TimeControl>).transpose();
    if request.first_to == Some(0) {
        refuse!(BadRules, "first_to must be 1 or more");
    }
    let first_to = request.first_to.and_then(NonZeroU32::new);
    let swap2 = match request.opening.as_deref() {
        None => None,
        Some(Swap2::NAME) => Some(Swap2::new(game).map_err(bad_rules)?),
        Some(other) => refuse!(BadRules, "there is no opening \"{}\"; use swap2", excerpt(other)),
    };
    Ok(MatchState { swap2, ..MatchState::new(clock.map_err(bad_rules)?, first_to, game) })
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::engine::{Cell, Move};
    use crate::net::protocol::encode;
    use crate::net::server::clients::ClientId;

    const X: Seat = Seat::FIRST;
    const O: Seat = Seat::SECOND;

    /// The room that `request` asks for, with every seat taken.
    fn full_room(request: &Create) -> Room {
        let mut room = Room::create(request).unwrap();
        while room.sit_down("", None).is_ok() {}
        room
    }

    fn timed_room(clock: &str, moves: &str) -> Room {
        let moves = moves.split_whitespace().map(String::from).collect();
        full_room(&Create { moves, clock: Some(clock.into()), ..Create::default() })
    }

    /// Plays a move at the made-up time `now`, and keeps the clocks as the hub does.
    fn play(room: &mut Room, seat: Seat, cell: &str, now: Instant) {
        room.update_clocks(now);
        let request = FromClient::Move { revision: room.revision(), text: cell.into() };
        assert!(room.act(seat, request, now).is_ok());
        room.run_clock(now);
    }

    fn millis_left(room: &Room) -> Vec<u128> {
        room.snapshot().time_left().iter().map(Duration::as_millis).collect()
    }

    #[test]
    fn a_clock_runs_once_all_have_moved_and_only_on_its_seats_turn() {
        let (mut room, start) = (timed_room("1+2", ""), Instant::now());
        let at = |millis| start + Duration::from_millis(millis);
        room.run_clock(at(0));
        play(&mut room, X, "a1", at(500));
        play(&mut room, O, "b1", at(1_000));
        assert_eq!(millis_left(&room), [60_000, 60_000]);
        play(&mut room, X, "a2", at(1_300));
        // X has used 300 ms and gained 2 s. O's minute began at 1,300 ms.
        assert_eq!(millis_left(&room), [61_700, 60_000]);
        assert!(
            room.update_clocks(at(61_299)).is_none() && room.update_clocks(at(61_300)).is_some()
        );
        assert_eq!(room.game().status().winner(), Some(X));
    }

    #[test]
    fn after_a_restart_a_clock_waits_until_its_player_is_back() {
        // X is to move, and 8 s pass.
        for (is_x_back, x_millis_left) in [(true, 52_000), (false, 60_000)] {
            let before = timed_room("1+0", "a1 b1");
            let stored = StoredRoom {
                header: Header::of(&before),
                rules: encode(&before.game().rules().to_json()),
                pages: before.moves.pages().to_vec(),
            };
            let mut room = stored.replay("ROOM").unwrap();
            let restart = Instant::now() + Duration::from_hours(1);
            room.resume(restart);
            room.seats.connect(ClientId(1), Some(if is_x_back { X } else { O }));
            room.run_clock(restart);
            room.update_clocks(restart + Duration::from_secs(8));
            assert_eq!(millis_left(&room), [x_millis_left, 60_000]);
        }
    }

    #[test]
    fn a_game_with_clocks_can_be_claimed_until_they_start() {
        for (moves, can_be_claimed) in [("", true), ("a1", true), ("a1 b1", false)] {
            let mut room = timed_room("3+2", moves);
            let (left_at, wait) = (Instant::now(), Duration::from_secs(120));
            room.claim_after = wait;
            room.seats.connect(ClientId(1), Some(O));
            room.seats.disconnect(ClientId(1), left_at);
            assert!(room.claim(X, left_at + wait / 2).is_err());
            assert_eq!(room.claim(X, left_at + wait).is_ok(), can_be_claimed);
        }
    }

    #[test]
    fn a_game_that_could_go_on_for_ever_is_drawn() {
        let rules = serde_json::from_str(r#"{"size": 30, "win": {"line": 6}, "keep": 6}"#).unwrap();
        let mut game = Game::new(Rules::from_json(&rules).unwrap());
        let mut rng = StdRng::seed_from_u64(1);
        // Column a stays free, for the two moves below.
        while game.plies() < LONGEST_GAME - 1 {
            assert!(!game.status().is_over());
            let _ = game.play(Move::at(Cell::new(rng.random_range(1..30), rng.random_range(..30))));
        }
        let moves = game.history().iter().map(ToString::to_string).collect();
        let mut room = full_room(&Create { rules: Some(rules), moves, ..Create::default() });
        play(&mut room, O, "a1", Instant::now());
        assert!(!room.game().status().is_over());
        assert!(room.act_for_bot(Decision::Play(Move::at(Cell::new(0, 1)))).is_ok());
        assert!(room.game().status().is_over() && room.game().status().winner().is_none());
    }
}
