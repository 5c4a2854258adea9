//! A session: one game after another among the same players, with their score and observers.
//!
//! Words used throughout:
//!
//! - A *match* is all the games of a session. It is a *series* if a set number of wins takes it.
//! - *Swap2* is an opening in which one player places the first stones, and the other picks a side.
//! - A *rung* is the strength at which the `adaptive` bot plays, from 1 to 11.
//! - Between games the players *move up*: each goes one seat earlier, and the first goes last.

mod clock;
#[cfg(feature = "std")]
mod match_data;
mod match_state;
mod offer;
mod player;
mod rung;
mod swap2;

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use crate::engine::{Command, Event, Game, Move, Rejected, Seat};
use clock::ClockHistory;
pub(crate) use clock::{ClockError, Clocks, TimeControl};
#[cfg(feature = "std")]
pub(crate) use match_data::{MatchData, MatchDataError};
pub(crate) use match_state::MatchState;
use offer::Offers;
pub(crate) use offer::{
    EndedOffer, Offer, OfferEnding, OfferError, OfferId, OfferKind, OfferOutcome, OfferRecord,
};
pub(crate) use player::{LONGEST_NAME, distinct_name, is_same_name, printable};
pub use player::{Level, Player, PlayerKind, UnknownLevel};
pub(crate) use rung::Rung;
pub(crate) use swap2::{Choice, Decision, Stage, Swap2};

/// Counts a session's changes. It only grows, also across undo and the next game, so a move
/// that was chosen for an older revision is known to be stale even where it is still legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(pub(crate) u64);

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What an [`Observer`] is told.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Update {
    /// This game is new to the observer: it has just subscribed, or the next game has begun.
    Started,
    /// A command was accepted.
    Applied(Event),
    /// A command of this seat was refused, and nothing changed.
    Rejected(Seat, Rejected),
    /// A seat has a new player, as happens online. The game and its revision are as they were.
    Reseated,
    /// Time has passed on a player's clock. The game and its revision are as they were.
    TimePassed,
    /// A player has made a choice in gomoku's swap2 opening, by which the players may have changed
    /// seats. The game is as it was, but its revision has grown.
    Chosen,
}

/// Hears of everything that happens in a [`Session`]. A closure is an observer too.
pub trait Observer: Send {
    /// Called after each update, with the state that it left.
    fn notify(&mut self, update: &Update, snapshot: &Snapshot);
}

impl<F: FnMut(&Update, &Snapshot) + Send> Observer for F {
    fn notify(&mut self, update: &Update, snapshot: &Snapshot) {
        self(update, snapshot);
    }
}

/// A session at one moment: all that a screen, a log or a save needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    game: Game,
    revision: Revision,
    players: Vec<Player>,
    match_state: MatchState,
}

impl Snapshot {
    /// The current game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How many changes the session has seen.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The players, one to a seat, in turn order.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// How many of the session's games the player now in `seat` has won.
    pub fn wins(&self, seat: Seat) -> u32 {
        self.match_state.wins(seat, &self.game)
    }

    /// How many of the session's games were drawn.
    pub fn draws(&self) -> u32 {
        self.match_state.draws(&self.game)
    }
}

/// These methods are for the program, and no part of the library's API.
impl Snapshot {
    pub(crate) fn match_state(&self) -> &MatchState {
        &self.match_state
    }

    pub(crate) fn series_winner(&self) -> Option<Seat> {
        self.match_state.series_winner(&self.game)
    }

    /// Whether the game has ended, and its series too if there is one.
    pub(crate) fn is_finished(&self) -> bool {
        self.game.status().is_over() && !self.match_state.has_open_series(&self.game)
    }

    /// The seat whose clock runs unless play is paused, with the time that it has left. No clock
    /// runs during a swap2 opening.
    pub(crate) fn running_clock(&self) -> Option<(Seat, Duration)> {
        if self.stage().is_some() {
            return None;
        }
        let clocks = self.match_state.clocks.as_ref()?;
        Clocks::running(&self.game).map(|seat| (seat, clocks.left()[seat.index()]))
    }

    /// The time that each seat has left. The list is empty if the game has no clocks.
    pub(crate) fn time_left(&self) -> Vec<Duration> {
        self.match_state.clocks.iter().flat_map(|clocks| clocks.left()).copied().collect()
    }

    /// The rung at which the adaptive bots play the next game, if any is seated. Until this game
    /// ends, that is the rung of this game.
    pub(crate) fn next_rung(&self) -> Option<Rung> {
        self.match_state.next_rung(&self.game, &self.players)
    }

    /// The level of the first built-in bot at the table, if there is one.
    pub(crate) fn bot_level(&self) -> Option<Level> {
        self.players.iter().find_map(|player| player.kind().level())
    }

    /// The seats of the people who are still in the game.
    pub(crate) fn humans_playing(&self) -> Vec<Seat> {
        self.seats_playing(Player::is_human)
    }

    /// The seats of the bots and the outside engines that are still in the game.
    pub(crate) fn bots_playing(&self) -> Vec<Seat> {
        self.seats_playing(|player| !player.is_human())
    }

    fn seats_playing(&self, is_wanted: fn(&Player) -> bool) -> Vec<Seat> {
        let seats = self.game.rules().seats();
        seats
            .filter(|&seat| self.game.is_playing(seat) && is_wanted(&self.players[seat.index()]))
            .collect()
    }

    /// The game's [`Swap2`] opening, if it has one.
    pub(crate) fn swap2(&self) -> Option<Swap2> {
        self.match_state.swap2
    }

    /// What the swap2 opening is waiting for. It is `None` if no opening is in progress.
    pub(crate) fn stage(&self) -> Option<Stage> {
        self.swap2()?.stage(&self.game)
    }

    /// The seat whose player is to act. That is the seat to move, except in a swap2 opening, where
    /// one player places the stones of both seats.
    pub(crate) fn actor(&self) -> Option<Seat> {
        match self.swap2() {
            Some(swap2) => swap2.actor(&self.game),
            None => self.game.status().turn(),
        }
    }

    /// Whether the players have changed seats in this game's swap2 opening.
    pub(crate) fn is_swapped(&self) -> bool {
        self.match_state.is_swapped()
    }

    /// The first thing that the player to act is allowed to do, however bad. A table plays it for a
    /// bot that has failed, so that the game goes on.
    pub(crate) fn fallback_decision(&self) -> Option<Decision> {
        if let Some(Stage::Choose { .. }) = self.stage() {
            return Some(Decision::Choose(Choice::X));
        }
        let actor = self.actor()?;
        let is_allowed = |&mv: &Move| self.check_against_opening(actor, Command::Play(mv)).is_ok();
        self.game.legal_moves().into_iter().find(is_allowed).map(Decision::Play)
    }

    /// Checks a command of the player in `by` against the swap2 opening, if there is one. Returns
    /// the seat for which the game is to carry the command out.
    fn check_against_opening(&self, by: Seat, command: Command) -> Result<Seat, Rejected> {
        match self.swap2() {
            Some(swap2) => swap2.check_command(by, command, &self.game),
            None => Ok(by),
        }
    }
}

/// A game with its players and its observers.
///
/// ```
/// use std::sync::mpsc;
/// use tictactoe::{Command, Game, Seat, Session, Snapshot, Update};
///
/// let (sender, inbox) = mpsc::channel();
/// let mut session = Session::new(Game::default(), []);
/// session.subscribe(move |_: &Update, snapshot: &Snapshot| {
///     let _ = sender.send(snapshot.game().status());
/// });
/// session.submit(Seat::FIRST, Command::Resign)?;
///
/// assert_eq!(inbox.try_iter().last().and_then(|status| status.winner()), Some(Seat::SECOND));
/// # Ok::<(), tictactoe::Rejected>(())
/// ```
pub struct Session {
    snapshot: Snapshot,
    observers: Vec<Box<dyn Observer>>,
    /// The draws, take-backs and rematches that players ask for. Their rules are in [`offer`].
    offers: Offers,
    clock_history: ClockHistory,
}

impl Session {
    /// Seats `players` in turn order. If there are too few, the other seats get people called
    /// "Player 2" and so on.
    pub fn new(game: Game, players: impl IntoIterator<Item = Player>) -> Self {
        let mut given = players.into_iter();
        let unnamed_player =
            |seat: Seat| Player::new(&format!("Player {}", seat.number()), PlayerKind::Human);
        let seats = game.rules().seats();
        let players: Vec<_> =
            seats.map(|seat| given.next().unwrap_or_else(|| unnamed_player(seat))).collect();
        let snapshot =
            Snapshot { game, revision: Revision(1), players, match_state: MatchState::default() };
        Self {
            snapshot,
            observers: Vec::new(),
            offers: Offers::default(),
            clock_history: ClockHistory::default(),
        }
    }

    /// Adds an observer, which at once hears [`Update::Started`]. Observers are notified in the
    /// order in which they subscribed.
    pub fn subscribe(&mut self, mut observer: impl Observer + 'static) {
        observer.notify(&Update::Started, &self.snapshot);
        self.observers.push(Box::new(observer));
    }

    /// The session as it stands.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Applies a command to the game, and tells the observers what came of it.
    pub fn submit(&mut self, by: Seat, command: Command) -> Result<Event, Rejected> {
        let result = self
            .snapshot
            .check_against_opening(by, command)
            .and_then(|seat| self.apply(seat, command));
        result.inspect_err(|reason| self.notify(&Update::Rejected(by, reason.clone())))
    }

    /// Starts a new game by the same rules. The players move up a seat, so the next one opens,
    /// and each takes their score along.
    pub fn next_game(&mut self) {
        let rung_override = None;
        self.next_game_among(self.snapshot.players.clone(), rung_override);
    }
}

/// These methods are for the program, and no part of the library's API.
impl Session {
    /// Sets the revision of a new session, so that it goes on counting from where an earlier
    /// session stopped.
    pub(crate) fn at_revision(mut self, revision: Revision) -> Self {
        self.snapshot.revision = revision;
        self
    }

    /// The observers aren't told of a change made through this. They see it with the next update.
    pub(crate) fn match_state_mut(&mut self) -> &mut MatchState {
        &mut self.snapshot.match_state
    }

    /// Applies a command without checking it against the swap2 opening. That check must have been
    /// made already, by [`Self::submit`] or by a server.
    pub(crate) fn apply(&mut self, seat: Seat, command: Command) -> Result<Event, Rejected> {
        let mover = self.snapshot.actor().filter(|_| matches!(command, Command::Play(_)));
        let Snapshot { game, match_state, .. } = &mut self.snapshot;
        let event = game.apply(seat, command)?;
        match_state.update_clocks(event, game);
        self.clock_history.forget_after(game.history().len());
        let mover = mover.filter(|&seat| game.is_playing(seat) && !game.status().is_over());
        self.advance_revision(&Update::Applied(event), mover);
        Ok(event)
    }

    /// Takes `time` off the clock of `seat`. The observers see that with the next update.
    pub(crate) fn spend_time(&mut self, seat: Seat, time: Duration) {
        if let Some(clocks) = &mut self.snapshot.match_state.clocks {
            self.clock_history.note(self.snapshot.game.history().len(), clocks);
            clocks.spend(seat, time);
        }
    }

    /// Carries out a decision of the player who is to act.
    pub(crate) fn act(&mut self, decision: Decision) -> Result<(), Rejected> {
        let seat = self.snapshot.actor().ok_or(Rejected::GameOver)?;
        match decision {
            Decision::Play(mv) => self.submit(seat, Command::Play(mv)).map(drop),
            Decision::Choose(choice) => self.choose(seat, choice),
        }
    }

    /// Carries out the swap2 choice of the player in `by`. If [`Snapshot::is_swapped`] is true
    /// afterwards, the caller must swap whatever it keeps by seat.
    pub(crate) fn choose(&mut self, by: Seat, choice: Choice) -> Result<(), Rejected> {
        let Snapshot { game, players, match_state, .. } = &mut self.snapshot;
        let opening = match_state.swap2.ok_or_else(swap2::nothing_to_choose)?;
        let opening = opening.after_choice(by, choice, game)?;
        if opening.is_swapped() {
            // The clocks need no swap: none has run yet, so both show the same time.
            players.reverse();
            // The list of wins may be shorter than the two seats, so it is filled up first.
            match_state.earlier_wins.resize(2, 0);
            match_state.earlier_wins.reverse();
            match_state.first_place = 1 - match_state.first_place;
        }
        match_state.swap2 = Some(opening);
        // A resignation that was undone must not be redone for the seat's new player.
        *game = game.without_undone();
        self.announce_choice();
        Ok(())
    }

    /// Starts the next game as [`Self::next_game`] does, but with `players`. They are given in this
    /// game's seat order, and then move up. If there is a `rung_override`, the adaptive bots play
    /// at that rung, whatever this game's result was.
    pub(crate) fn next_game_among(&mut self, players: Vec<Player>, rung_override: Option<Rung>) {
        let snapshot = &mut self.snapshot;
        let seats_up = snapshot.match_state.seats_up(snapshot.game.rules());
        snapshot.match_state =
            snapshot.match_state.for_next_game(&snapshot.game, &snapshot.players);
        if let Some(rung) = rung_override {
            snapshot.match_state.rung = rung;
        }
        snapshot.players = players;
        snapshot.players.rotate_left(seats_up);
        snapshot.game = Game::new(snapshot.game.rules().clone());
        self.clock_history = ClockHistory::default();
        self.advance_revision(&Update::Started, None);
    }

    /// Puts `player` in `seat`, and tells the observers if that is a change.
    pub(crate) fn reseat(&mut self, seat: Seat, player: Player) {
        let seated = &mut self.snapshot.players[seat.index()];
        if *seated != player {
            *seated = player;
            self.let_offer_lapse();
            self.notify(&Update::Reseated);
        }
    }

    /// Tells the observers that time has been taken off a clock.
    pub(crate) fn announce_clocks(&mut self) {
        self.notify(&Update::TimePassed);
    }

    /// Tells the observers that a swap2 choice has been made, here or on a server.
    pub(crate) fn announce_choice(&mut self) {
        self.advance_revision(&Update::Chosen, None);
    }

    /// Counts a change to the game, and tells the observers of it. `mover` is the seat whose player
    /// has moved, if the change was a move after which that player plays on.
    fn advance_revision(&mut self, update: &Update, mover: Option<Seat>) {
        self.snapshot.revision.0 += 1;
        self.offers.follow_change(mover);
        self.notify(update);
    }

    fn notify(&mut self, update: &Update) {
        for observer in &mut self.observers {
            observer.notify(update, &self.snapshot);
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("now", &self.snapshot).finish_non_exhaustive()
    }
}
