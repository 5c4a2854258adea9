//! A session: one game after another among the same players, with their score and observers.

use alloc::boxed::Box;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use crate::engine::{Command, Event, Game, Rejected, Seat, Status};
use crate::player::{Player, PlayerKind};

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
    /// By seat, in the games before this one. The current result is added on reading, so
    /// undoing a win takes the point back.
    earlier_wins: Vec<u32>,
    earlier_draws: u32,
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
        let earlier = self.earlier_wins.get(seat.index()).copied().unwrap_or(0);
        earlier.saturating_add((self.game.status().winner() == Some(seat)).into())
    }

    /// The wins by seat, and the draws, before this game.
    #[cfg_attr(not(feature = "app"), expect(dead_code))]
    pub(crate) fn earlier_score(&self) -> (Vec<u32>, u32) {
        (self.earlier_wins.clone(), self.earlier_draws)
    }

    /// How many of the session's games were drawn.
    pub fn draws(&self) -> u32 {
        self.earlier_draws.saturating_add(matches!(self.game.status(), Status::Drawn(_)).into())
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
        let earlier_wins = vec![0; players.len()];
        let snapshot =
            Snapshot { game, revision: Revision(1), players, earlier_wins, earlier_draws: 0 };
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
        let result = self.snapshot.game.apply(by, command);
        match &result {
            Ok(event) => self.changed(&Update::Applied(*event)),
            Err(reason) => self.notify(&Update::Rejected(by, reason.clone())),
        }
        result
    }

    /// Starts a new game by the same rules. The players move up a seat, so the next one opens,
    /// and each takes their score along.
    pub fn next_game(&mut self) {
        let snapshot = &mut self.snapshot;
        snapshot.earlier_wins =
            snapshot.game.rules().seats().map(|seat| snapshot.wins(seat)).collect();
        snapshot.earlier_draws = snapshot.draws();
        snapshot.earlier_wins.rotate_left(1);
        snapshot.players.rotate_left(1);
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
#[cfg_attr(not(feature = "app"), expect(dead_code))]
impl Session {
    /// The same session, counting on from where an earlier run left off.
    pub(crate) fn at_revision(mut self, revision: Revision) -> Self {
        self.snapshot.revision = revision;
        self
    }

    /// Takes over the score of the games before this one, from [`Snapshot::earlier_score`].
    pub(crate) fn set_earlier_score(&mut self, (mut wins, draws): (Vec<u32>, u32)) {
        wins.resize(self.snapshot.players.len(), 0);
        (self.snapshot.earlier_wins, self.snapshot.earlier_draws) = (wins, draws);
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
