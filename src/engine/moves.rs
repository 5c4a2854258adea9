//! Moves, and the marks and pieces that they put on the board.

use core::fmt;

use super::{Cell, Rejected, Seat};

/// One move: a mark put on a cell, or a piece taken from one cell to another.
///
/// It displays as its cell (`b2`), followed by the mark in games where the mover chooses one
/// (`b2=O`). A chess move displays in UCI notation (`e7e8q`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(super) from: Option<Cell>,
    pub(super) to: Cell,
    pub(super) choice: Option<Choice>,
}

/// What a move chooses besides its cells. It takes one byte, since searches store many moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Choice {
    /// The piece that a pawn becomes.
    Promotion(Piece),
    /// The mover places an X, in a game where either mark may be placed.
    X,
    /// The mover places an O, in a game where either mark may be placed.
    O,
}

impl Move {
    /// The move that puts a mark on `cell`. Chess moves come from
    /// [`Game::legal_moves`](super::Game::legal_moves) or
    /// [`Game::parse_move`](super::Game::parse_move).
    pub const fn at(cell: Cell) -> Self {
        Self { from: None, to: cell, choice: None }
    }

    /// The move of a piece from one cell to another.
    pub(crate) const fn between(from: Cell, to: Cell) -> Self {
        Self { from: Some(from), to, choice: None }
    }

    /// The cell that a piece leaves, in games where pieces move.
    pub const fn origin(self) -> Option<Cell> {
        self.from
    }

    /// The cell on which the mark or piece ends up.
    pub const fn cell(self) -> Cell {
        self.to
    }

    /// What a pawn becomes.
    pub const fn promotion(self) -> Option<Piece> {
        if let Some(Choice::Promotion(piece)) = self.choice { Some(piece) } else { None }
    }

    /// The mark that is placed, in games where the mover chooses it: the first seat's X, or the
    /// second's O.
    pub const fn mark(self) -> Option<Seat> {
        match self.choice {
            Some(Choice::X) => Some(Seat::FIRST),
            Some(Choice::O) => Some(Seat::SECOND),
            _ => None,
        }
    }

    /// This move, with the pawn promoted to `piece`, or with no promotion.
    pub(super) fn promoting(self, piece: Option<Piece>) -> Self {
        Self { choice: piece.map(Choice::Promotion), ..self }
    }

    /// This move, placing X if `letter` is the first seat, and O otherwise.
    pub(crate) fn with_mark(self, letter: Seat) -> Self {
        Self { choice: Some(if letter == Seat::FIRST { Choice::X } else { Choice::O }), ..self }
    }

    /// The cell of a move that only places a mark. A move that has an origin or a choice is
    /// refused.
    pub(super) fn placement(self) -> Result<Cell, Rejected> {
        match (self.from, self.choice) {
            (None, None) => Ok(self.to),
            (None, Some(_)) => {
                Err(Rejected::Illegal("the mark can't be chosen in this game".into()))
            }
            (Some(_), _) => Err(Rejected::Illegal("marks don't move in this game".into())),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(from) = self.from {
            from.fmt(f)?;
        }
        self.to.fmt(f)?;
        if let Some(letter) = self.mark() {
            write!(f, "={letter}")?;
        }
        if let Some(piece) = self.promotion() {
            piece.letter().to_ascii_lowercase().fmt(f)?;
        }
        Ok(())
    }
}

/// What stands on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark {
    pub(crate) seat: Seat,
    pub(crate) piece: Option<Piece>,
}

impl Mark {
    /// A seat's mark in a game that has no kinds of piece.
    pub(crate) const fn plain(seat: Seat) -> Self {
        Self { seat, piece: None }
    }

    /// The seat that owns the mark. In games where nobody owns a mark, this tells its letter: the
    /// first seat for an X, and the second for an O.
    pub const fn seat(self) -> Seat {
        self.seat
    }

    /// The kind of piece, in games that have pieces.
    pub const fn piece(self) -> Option<Piece> {
        self.piece
    }

    /// The letter that shows the mark: that of its seat, or that of its piece if it is one. A
    /// piece's letter is in upper case for the first seat, and in lower case for the second.
    pub const fn letter(self) -> char {
        match self.piece {
            None => self.seat.letter(),
            Some(piece) if self.seat.index() == 0 => piece.letter(),
            Some(piece) => piece.letter().to_ascii_lowercase(),
        }
    }
}

/// A kind of chess piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Piece {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Piece {
    pub(crate) const fn name(self) -> &'static str {
        ["pawn", "knight", "bishop", "rook", "queen", "king"][self as usize]
    }

    pub(crate) const fn letter(self) -> char {
        ['P', 'N', 'B', 'R', 'Q', 'K'][self as usize]
    }
}
