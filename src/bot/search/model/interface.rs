//! The [`Model`] trait, and the types that its methods take and return.

use crate::bot::search::score::Score;
use crate::engine::{Move, Outcome, Position, Seat, Standing};

/// A position, with what the general search and the general prover need to know about its game.
pub(crate) trait Model {
    /// The engine's position, on which the moves are played.
    fn position(&mut self) -> &mut dyn Position;

    /// Makes a legal move. A model that keeps counts of its own overrides this and [`Self::undo`].
    fn play(&mut self, seat: Seat, mv: Move) -> Outcome {
        self.position().play(seat, mv)
    }

    /// Takes back the latest move, which was `mv`.
    fn undo(&mut self, seat: Seat, mv: Move) {
        self.position().undo(seat, mv);
    }

    /// Fills the empty list `moves` with the moves that `scope` asks for, most promising first. The
    /// list stays empty only if the result is [`MoveChoice::Optional`].
    fn list_moves(&mut self, turn: Turn, scope: Scope, moves: &mut Vec<Move>) -> MoveChoice;

    /// Fills `moves`, best first, with enough moves to prove whether `attacker` wins within
    /// `plies`. If the model can't do that with fewer moves than it lists for [`Scope::Proof`], it
    /// leaves `moves` empty.
    fn moves_within(&self, _turn: Turn, _attacker: Seat, _plies: usize, _moves: &mut Vec<Move>) {}

    /// How well `me` stands against all the others.
    fn estimate(&self, me: Seat, turn: Turn) -> Score;

    /// Describes what `mv` does. The description must be true, whether or not the move is good.
    fn remark(&mut self, turn: Turn, mv: Move) -> Remark;

    /// Whether the game is so sharp that even a weak bot must search the opponent's reply and play
    /// out captures, since the estimate alone would lead it into blunders.
    fn is_tactical(&self) -> bool {
        false
    }

    /// Whether `seat` is so far ahead that it only has to finish the game, as with a queen against
    /// a bare king.
    fn is_won_ending(&self, _seat: Seat) -> bool {
        false
    }

    /// A bonus for making `mv` now. A gain that can't be prevented scores the same at any ply of a
    /// search, so without this a bot may put it off from move to move.
    fn bonus_for_playing_now(&self, _mv: Move) -> Score {
        0
    }

    /// The number of moves that a seat makes in one turn.
    fn plies_in_a_turn(&self) -> u8 {
        1
    }

    /// The most plies that the game can still last. `None` if positions can repeat.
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
    /// `None` if the game is over.
    pub(crate) fn of(standing: Standing) -> Option<Self> {
        standing.status.turn().map(|seat| Self { seat, standing })
    }

    pub(crate) fn next_seat(self) -> Seat {
        self.standing.playing.after(self.seat)
    }

    /// The seats other than `me` that are still playing.
    pub(crate) fn rivals_of(self, me: Seat) -> impl Iterator<Item = Seat> {
        Seat::all().filter(move |&seat| seat != me && self.standing.playing.contains(seat))
    }
}

/// Which moves a search asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The candidates for the move that the bot is about to make.
    Root,
    /// Like `Root`, but for a bot that hasn't noticed the others' threats, so blocks are left out.
    Careless,
    /// The moves worth searching below the root.
    Inner,
    /// Only wins, forced replies and captures, which are followed beyond the search's depth.
    Quiescence,
    /// Every move that might be best, however many that is.
    Proof,
}

/// Whether the mover must choose from a list of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveChoice {
    /// The mover must make one of the listed moves.
    Required,
    /// The mover may instead make some quiet move, which leaves the estimate as it is ("stand
    /// pat").
    Optional,
}

/// What a move does, in words that follow its name: "blocks X's row".
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    /// The move can't wait: it stops a win on the next move, or begins a win within this turn.
    Urgent(String),
    /// The move attacks: it is a fork, a capture or a check.
    Strong(String),
    /// Any other move.
    Quiet(String),
}
