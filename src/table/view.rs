//! Everything that a front end shows of a table, as one value.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::engine::{Game, Seat};
use crate::session::{Level, Offer, Snapshot, Stage};
use crate::text::{Commentary, Phrase, offers};

/// Tells one table from the others that this run of the program has opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableId(pub(super) u64);

/// A table at one moment. A front end draws from this alone.
#[derive(Clone, Debug)]
pub(crate) struct TableView {
    pub(crate) table: TableId,
    /// The game, the players and the score, from the session.
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) status: TableStatus,
}

/// What a table knows beyond its session.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TableStatus {
    /// The seats that the people at this front end play.
    pub(crate) own_seats: Vec<Seat>,
    /// Whether a bot's move, a hint or a server's answer is on its way.
    pub(crate) is_busy: bool,
    pub(crate) pause: Option<Pause>,
    /// The time that each seat has left. The list is empty if the game has no clocks.
    pub(crate) clocks: Vec<Duration>,
    pub(crate) is_clock_running: bool,
    /// The bots' level from the next game on, if that is to change.
    pub(crate) next_level: Option<Level>,
    pub(crate) headline: Option<Headline>,
    /// When the table must be polled, even if nothing else happens.
    pub(crate) deadline: Option<Instant>,
    /// The offer that is waiting for answers, whoever has made it.
    pub(crate) offer: Option<Offer>,
    /// `None` at a local table.
    pub(crate) online: Option<OnlineStatus>,
}

/// One line that says what the game is waiting for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Headline {
    /// The online room is waiting for a player, and this invitation says how to join it.
    Invitation(Invite),
    /// The open offer, in words.
    Offer(Phrase),
    /// News of the connection, or of the other players.
    Words(String),
}

impl Headline {
    /// What the people in `own_seats` are told of an open offer. Watchers have no seats.
    pub(crate) fn of_offer(offer: &Offer, own_seats: &[Seat], snapshot: &Snapshot) -> Self {
        let is_in_favour = own_seats.iter().any(|seat| offer.agreed.contains(seat));
        let is_asked = own_seats.iter().any(|&seat| offer.awaits(seat, snapshot));
        Self::Offer(if is_in_favour && !is_asked {
            offers::waiting(offer, snapshot)
        } else {
            offers::question(offer, snapshot)
        })
    }
}

impl fmt::Display for Headline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invitation(invite) => invite.fmt(f),
            Self::Offer(phrase) => phrase.fmt(f),
            Self::Words(words) => f.write_str(words),
        }
    }
}

/// Why the bots and the clocks stand still.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    /// A person has paused the table.
    Asked,
    /// An outside engine has failed to give a move.
    BotFailed,
}

/// The connection to a server, and the other people in the room.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct OnlineStatus {
    /// Whether each seat's player is connected.
    pub(crate) connected: Vec<bool>,
    pub(crate) watchers: usize,
    /// Whether a player has been away for so long that we can claim the game.
    pub(crate) can_claim: bool,
    /// The seats that we may give away, since their players are away.
    pub(crate) releasable: Vec<Seat>,
    pub(crate) has_free_seat: bool,
    /// Whether we are connected and every seat is taken.
    pub(crate) accepts_moves: bool,
    /// Whether something that we have sent is overdue for its answer.
    pub(crate) is_answer_late: bool,
    /// Whether the server runs in this program, and so stops when the table is left.
    pub(crate) is_host: bool,
    /// Whether the connection is gone for good.
    pub(crate) has_ended: bool,
    /// The ways in which a friend can join the room, beginning with the likeliest to work.
    pub(crate) invites: Vec<Invite>,
}

/// One way for a friend to reach a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Invite {
    /// Where the friend must be for it to work, such as "On your local network".
    pub(crate) reach: String,
    /// The `tictactoe join` command, for a friend who has the program.
    pub(crate) command: String,
    /// The address of the room's page, for a friend who has only a browser.
    pub(crate) link: String,
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.reach, self.command)
    }
}

impl TableView {
    pub(crate) fn game(&self) -> &Game {
        self.snapshot.game()
    }

    pub(crate) fn has_own_seat(&self) -> bool {
        !self.status.own_seats.is_empty()
    }

    /// Whether this front end may give an absent player's seat away.
    pub(crate) fn can_release(&self) -> bool {
        self.status.online.as_ref().is_some_and(|online| !online.releasable.is_empty())
    }

    pub(crate) fn commentary(&self) -> Commentary<'_> {
        // Without the clocks, no time-out is taken for a claim, which only an online game has.
        match self.status.online {
            Some(_) => Commentary::of(&self.snapshot),
            None => Commentary::among(self.game(), self.snapshot.players()),
        }
    }

    /// The seat for which a person at this front end may act now.
    pub(crate) fn own_turn(&self) -> Option<Seat> {
        let accepts_moves = self.status.online.as_ref().is_none_or(|online| online.accepts_moves);
        let turn = self.snapshot.actor();
        turn.filter(|seat| accepts_moves && self.status.own_seats.contains(seat))
    }

    /// The stage of the swap2 opening, if the opening is waiting for a person at this front end.
    pub(crate) fn own_stage(&self) -> Option<Stage> {
        if self.own_turn().is_some() { self.snapshot.stage() } else { None }
    }

    /// The open offer, if it is waiting for the answer of a person at this front end.
    pub(crate) fn question(&self) -> Option<&Offer> {
        let offer = self.status.offer.as_ref()?;
        let is_asked = self.status.own_seats.iter().any(|&seat| offer.awaits(seat, &self.snapshot));
        is_asked.then_some(offer)
    }

    /// The open offer, if it was made at this front end and is waiting only for people elsewhere.
    pub(crate) fn own_offer(&self) -> Option<&Offer> {
        let offer = self.status.offer.as_ref()?;
        (self.status.own_seats.contains(&offer.asker) && self.question().is_none()).then_some(offer)
    }

    /// Whether hints and analysis are allowed. Online they would be cheating until the game ends.
    pub(crate) fn allows_coach(&self) -> bool {
        self.status.online.is_none() || self.game().status().is_over()
    }
}
