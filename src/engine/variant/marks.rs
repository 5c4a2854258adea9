//! The rules `marks` and `breaker`, for games in which the marks on the board belong to nobody.
//!
//! A mark's letter is given as a [`Seat`]: the first for X, and the second for O.

use alloc::format;

use crate::engine::{Cell, Move, Rejected, Seat};

pub(super) const EXPLANATION: &str =
    "No mark is anybody's own: the players are only called X and O.";

/// Which letter a seat places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Marks {
    /// Each seat places its own letter.
    #[default]
    Own,
    /// The mover chooses X or O.
    Any,
    /// Both seats place X.
    Shared,
}

impl Marks {
    pub(crate) const ALL: [Self; 3] = [Self::Own, Self::Any, Self::Shared];

    /// The value of `marks` in a rule file.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Own => "own",
            Self::Any => "any",
            Self::Shared => "shared",
        }
    }

    /// The letters X and O.
    pub(crate) const LETTERS: [Seat; 2] = [Seat::FIRST, Seat::SECOND];

    /// The letter that `seat`'s move places.
    pub(crate) fn letter(self, seat: Seat, mv: Move) -> Seat {
        match self {
            Self::Own => seat,
            Self::Any => mv.mark().unwrap_or(seat),
            Self::Shared => Seat::FIRST,
        }
    }

    /// The moves that place a mark on `cell`: two if the mover chooses the letter, and otherwise
    /// one.
    pub(crate) fn moves_on(self, cell: Cell) -> impl Iterator<Item = Move> {
        // Both cases are arrays of two, so that they give the same type of iterator.
        let both_letters = Self::LETTERS.map(|letter| Move::at(cell).with_mark(letter));
        let (moves, count) =
            if self == Self::Any { (both_letters, 2) } else { ([Move::at(cell); 2], 1) };
        moves.into_iter().take(count)
    }

    /// The cell of a move. The move must name a letter if the mover chooses it, and must not
    /// otherwise.
    pub(super) fn placement(self, mv: Move) -> Result<Cell, Rejected> {
        match (self, mv.mark(), mv.cell()) {
            (Self::Any, Some(_), cell) => Ok(cell),
            (Self::Any, None, _) => {
                let cell = mv.placement()?;
                Err(Rejected::Illegal(format!("say which mark to place: {cell}=X or {cell}=O")))
            }
            _ => mv.placement(),
        }
    }

    /// Reads a move such as `b2` or `b2=O`. `parse_cell` reads the part before any `=`.
    pub(super) fn parse(
        self,
        text: &str,
        parse_cell: impl Fn(&str) -> Result<Cell, Rejected>,
    ) -> Result<Move, Rejected> {
        let (place, letter) = text.split_once('=').unwrap_or((text, ""));
        let placing = |mark| Ok(Move::at(parse_cell(place.trim())?).with_mark(mark));
        match (self, letter.trim()) {
            (Self::Any, "X" | "x") => placing(Seat::FIRST),
            (Self::Any, "O" | "o") => placing(Seat::SECOND),
            (Self::Any, _) => {
                Err(Rejected::syntax(text, "a place and a mark, such as b2=X or b2=O"))
            }
            (Self::Shared, "X" | "x") => parse_cell(place.trim()).map(Move::at),
            _ => parse_cell(text).map(Move::at),
        }
    }

    /// What the mover places, in words that follow "Take turns to put".
    pub(crate) fn what_is_placed(self) -> &'static str {
        match self {
            Self::Own => "your mark",
            Self::Any => "an X or an O, as you like,",
            Self::Shared => "an X",
        }
    }
}

/// What a seat plays for under `breaker`, in words that follow "X to move". The first seat
/// plays for "order", and wants a win condition to be met. The second plays for "chaos", and wants
/// to prevent that.
pub(crate) fn role(seat: Seat) -> Option<&'static str> {
    ["for order", "for chaos"].get(seat.index()).copied()
}
