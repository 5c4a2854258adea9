//! The [`Model`] trait, and the types that its methods take and return.

use crate::bot::search::score::Score;
use crate::engine::{Move, Outcome, Position, Seat, Standing};

pub(crate) trait Model {
    /// The referee's position, on which the moves are played.
    fn position(&mut self) -> &mut dyn Position;

    fn play(&mut self, seat: Seat, mv: Move) -> Outcome {
        self.position().play(seat, mv)
    }

    fn undo(&mut self, seat: Seat, mv: Move) {
        self.position().undo(seat, mv);
    }

    /// Fills `moves`, most promising first. Only an [`Choice::Optional`] list may be empty.
    fn options(&mut self, turn: Turn, scope: Scope, moves: &mut Vec<Move>) -> Choice;

    /// Fills `moves`, best first, with enough to prove whether `attacker` wins within `plies`. It
    /// leaves them empty if it knows no shorter list than [`Scope::Proof`] gives.
    fn moves_within(&self, _turn: Turn, _attacker: Seat, _plies: usize, _moves: &mut Vec<Move>) {}

    /// How well `me` stands against all the others.
    fn estimate(&self, me: Seat, turn: Turn) -> Score;

    /// Says what `mv` does. It must be true, whether or not the move is good.
    fn remark(&mut self, turn: Turn, mv: Move) -> Remark;

    /// Whether even a weak bot must search the reply and play out captures, to avoid blunders.
    fn is_tactical(&self) -> bool {
        false
    }

    /// Whether `seat` is so far ahead that all it has left to do is to finish.
    fn is_won_ending(&self, _seat: Seat) -> bool {
        false
    }

    /// A bonus for making `mv` now. A gain that can't be prevented scores the same at any ply of a
    /// search, so without this a bot may put it off from move to move.
    fn urgency(&self, _mv: Move) -> Score {
        0
    }

    /// The moves that a seat makes running.
    fn plies_in_a_turn(&self) -> u8 {
        1
    }

    /// The game can't last longer than this.
    fn most_plies_left(&self) -> Option<usize> {
        None
    }

    /// Whether nobody can win any more, however badly the others play.
    fn is_dead_draw(&self) -> bool {
        false
    }
}

/// Whose turn it is, and who is still playing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    pub(crate) seat: Seat,
    pub(crate) standing: Standing,
}

impl Turn {
    pub(crate) fn of(standing: Standing) -> Option<Self> {
        standing.status.turn().map(|seat| Self { seat, standing })
    }

    pub(crate) fn next_seat(self) -> Seat {
        self.standing.playing.after(self.seat)
    }

    pub(crate) fn rivals_of(self, me: Seat) -> impl Iterator<Item = Seat> {
        Seat::all().filter(move |&seat| seat != me && self.standing.playing.contains(seat))
    }
}

/// Which moves a search asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The candidates for the bot's own move.
    Root,
    /// The same, for a bot that hasn't noticed the others' threats.
    Careless,
    /// The moves worth searching below the root.
    Inner,
    /// At the horizon: only wins, forced replies and captures.
    Quiescence,
    /// Every move that might be best, however many that is.
    Proof,
}

/// Whether the mover must choose from a list of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Required,
    /// The mover may make some quiet move instead, and keep the estimate.
    Optional,
}

/// What a move does, in words that follow its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    /// It stops a win on the next move.
    Urgent(String),
    /// It attacks: a fork, a capture or a check.
    Strong(String),
    Quiet(String),
}
