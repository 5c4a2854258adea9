//! A session: one game after another among the same players, with their score and observers.

mod clock;
#[cfg(feature = "std")]
mod match_data;
mod match_state;
mod opening;
mod player;
mod rung;
mod swap2;

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use crate::engine::{Command, Event, Game, Rejected, Seat};
pub(crate) use clock::{ClockError, Clocks, TimeControl};
#[cfg(feature = "std")]
pub(crate) use match_data::{MatchData, MatchDataError};
pub(crate) use match_state::MatchState;
pub(crate) use player::{LONGEST_NAME, printable};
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
    /// Time has passed on a clock. The game and its revision are as they were.
    #[doc(hidden)]
    TimePassed,
    /// A player has made a choice in the program's swap2 opening, and may have changed seats by it.
    #[doc(hidden)]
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

/// What only the program uses.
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

    /// The seat whose clock runs while play goes on, with its time. None does during an opening.
    pub(crate) fn running_clock(&self) -> Option<(Seat, Duration)> {
        let clocks = self.match_state.clocks.as_ref().filter(|_| self.stage().is_none())?;
        clock::Clocks::running(&self.game).map(|seat| (seat, clocks.left()[seat.index()]))
    }

    /// The rung of the adaptive bots, which moves as soon as the game ends.
    pub(crate) fn next_rung(&self) -> Option<Rung> {
        self.match_state.next_rung(&self.game, &self.players)
    }

    /// By seat. It is empty if there are no clocks.
    pub(crate) fn time_left(&self) -> Vec<Duration> {
        self.match_state.clocks.iter().flat_map(|clocks| clocks.left()).copied().collect()
    }

    /// That of the first of our bots, if any plays.
    pub(crate) fn bot_level(&self) -> Option<Level> {
        self.players.iter().find_map(|player| player.kind().level())
    }

    /// The seats still in the game that are people's.
    pub(crate) fn humans_playing(&self) -> Vec<Seat> {
        self.seats_playing(Player::is_human)
    }

    /// The others that are still in it.
    pub(crate) fn bots_playing(&self) -> Vec<Seat> {
        self.seats_playing(|player| !player.is_human())
    }

    fn seats_playing(&self, is_one: fn(&Player) -> bool) -> Vec<Seat> {
        let is_wanted = |seat: &Seat| is_one(&self.players[seat.index()]);
        self.game
            .rules()
            .seats()
            .filter(|&seat| self.game.is_playing(seat))
            .filter(is_wanted)
            .collect()
    }
}

/// A game with its players and its observers.
///
/// ```
/// use std::sync::mpsc;
/// use tictactoe::{Command, Game, Seat, Session, Snapshot, Update};
///
/// let (heard, inbox) = mpsc::channel();
/// let mut session = Session::new(Game::default(), []);
/// session.subscribe(move |_: &Update, snapshot: &Snapshot| drop(heard.send(snapshot.game().status())));
/// session.submit(Seat::FIRST, Command::Resign)?;
///
/// assert_eq!(inbox.try_iter().last().and_then(|status| status.winner()), Some(Seat::SECOND));
/// # Ok::<(), tictactoe::Rejected>(())
/// ```
pub struct Session {
    snapshot: Snapshot,
    observers: Vec<Box<dyn Observer>>,
}

impl Session {
    /// Seats `players` in turn order. Seats left over get people called "Player 2" and so on.
    pub fn new(game: Game, players: impl IntoIterator<Item = Player>) -> Self {
        let mut given = players.into_iter();
        let stand_in =
            |seat: Seat| Player::new(&format!("Player {}", seat.number()), PlayerKind::Human);
        let seats = game.rules().seats();
        let players: Vec<_> =
            seats.map(|seat| given.next().unwrap_or_else(|| stand_in(seat))).collect();
        let snapshot =
            Snapshot { game, revision: Revision(1), players, match_state: MatchState::default() };
        Self { snapshot, observers: Vec::new() }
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
        let result = self.snapshot.admit(by, command).and_then(|seat| self.apply(seat, command));
        result.inspect_err(|reason| self.notify(&Update::Rejected(by, reason.clone())))
    }

    /// The same for a command that an opening has admitted, here or on a server.
    pub(crate) fn apply(&mut self, seat: Seat, command: Command) -> Result<Event, Rejected> {
        let event = self.snapshot.game.apply(seat, command)?;
        self.snapshot.match_state.follow(event, &self.snapshot.game);
        self.changed(&Update::Applied(event));
        Ok(event)
    }

    /// Starts a new game by the same rules. The players move up a seat, so the next one opens,
    /// and each takes their score along.
    pub fn next_game(&mut self) {
        self.next_game_among(self.snapshot.players.clone(), None);
    }

    /// The same, with `players` in the places of this game's. A `rung` replaces the one that this
    /// game leads to.
    pub(crate) fn next_game_among(&mut self, players: Vec<Player>, rung: Option<Rung>) {
        let snapshot = &mut self.snapshot;
        let seats_up = snapshot.match_state.seats_up();
        snapshot.match_state = snapshot.match_state.next(&snapshot.game, &snapshot.players);
        snapshot.match_state.rung = rung.unwrap_or(snapshot.match_state.rung);
        snapshot.players = players;
        snapshot.players.rotate_left(seats_up);
        snapshot.game = Game::new(snapshot.game.rules().clone());
        self.changed(&Update::Started);
    }

    fn changed(&mut self, update: &Update) {
        self.snapshot.revision.0 += 1;
        self.notify(update);
    }

    fn notify(&mut self, update: &Update) {
        for observer in &mut self.observers {
            observer.notify(update, &self.snapshot);
        }
    }
}

/// What only the program uses.
impl Session {
    /// The same session, counting on from where an earlier run left off.
    pub(crate) fn at_revision(mut self, revision: Revision) -> Self {
        self.snapshot.revision = revision;
        self
    }

    /// The observers hear of a change to it with the next update.
    pub(crate) fn match_state_mut(&mut self) -> &mut MatchState {
        &mut self.snapshot.match_state
    }

    pub(crate) fn note_clocks(&mut self) {
        self.notify(&Update::TimePassed);
    }

    pub(crate) fn reseat(&mut self, seat: Seat, player: Player) {
        let seated = &mut self.snapshot.players[seat.index()];
        if *seated != player {
            *seated = player;
            self.notify(&Update::Reseated);
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("now", &self.snapshot).finish_non_exhaustive()
    }
}
