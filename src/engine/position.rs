//! [`Position`]: what a `Game` asks of the board, which each family of games implements.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::status::{Outcome, Standing};
use super::{Cell, DrawReason, Mark, Move, Region, Rejected, Seat, SetUp, Size, notation};

/// Something that a player must know about a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    /// Nobody may ever play on the cell.
    Blocked,
    /// The cell's mark vanishes when its seat places another, under the rule `keep`.
    NextToGo,
    /// The seat to move may not play on the cell, for this reason.
    Forbidden(&'static str),
}

impl Sign {
    /// What the sign says about `cell`, as a sentence with no capital letter and no full stop.
    pub(crate) fn of(self, cell: Cell) -> String {
        match self {
            Self::Blocked => format!("{cell} is blocked"),
            Self::NextToGo => format!("the mark on {cell} goes next"),
            Self::Forbidden(why) => format!("{cell} is forbidden: {why}"),
        }
    }
}

/// A board in play. It knows what is legal and what a move does, but not whose turn it is.
///
/// The provided methods suit a game in which marks are placed and never move.
pub(crate) trait Position {
    fn size(&self) -> Size;

    /// What stands on `cell`. The cell must be on the board.
    fn mark(&self, cell: Cell) -> Option<Mark>;

    /// Appends every legal move.
    fn moves(&self, moves: &mut Vec<Move>);

    /// Refuses exactly the moves that [`Self::moves`] leaves out.
    fn check(&self, mv: Move) -> Result<(), Rejected>;

    /// Makes a move, which must be legal.
    fn play(&mut self, seat: Seat, mv: Move) -> Outcome;

    /// Takes back the latest move, which must be `seat`'s move `mv`.
    fn undo(&mut self, seat: Seat, mv: Move);

    /// A hash that is equal for equal positions, and almost never equal for different ones.
    fn hash(&self) -> u64;

    /// The cells to highlight when the latest move, `seat`'s move `mv`, has decided the game.
    fn deciding_cells(&self, seat: Seat, mv: Move) -> Vec<Cell>;

    /// The win condition that the latest move met, in words: "4 in a row".
    fn goal_met(&self, _seat: Seat, _mv: Move) -> Option<String> {
        None
    }

    /// The standing of a game that starts from this position.
    fn initial_standing(&self, players: u8) -> Standing {
        Standing::at_start(players)
    }

    /// Puts the marks of `set_up` on the empty board. Only the rules of a grid game can have any.
    fn set_up(&mut self, _set_up: &SetUp) {}

    /// Why the game is drawn if the last rival of `survivor` runs out of time. `None` if `survivor`
    /// then wins.
    fn draw_on_time(&self, _survivor: Seat) -> Option<DrawReason> {
        None
    }

    /// The parts of the board that are won on their own.
    fn regions(&self) -> Vec<Region> {
        Vec::new()
    }

    /// The free cells on which a mark of `seat` would complete a line or a shape, if it were put
    /// there now.
    fn threats(&self, _seat: Seat) -> Vec<Cell> {
        Vec::new()
    }

    /// The cell of a king in check.
    fn endangered(&self) -> Option<Cell> {
        None
    }

    /// Every cell that has a [`Sign`], whichever seat it concerns.
    fn signs(&self) -> Vec<(Cell, Sign)> {
        Vec::new()
    }

    /// The cells that share a line with `cell`. Only a variant gives any, because its lines can be
    /// hard to see.
    fn in_line_with(&self, _cell: Cell) -> Vec<Cell> {
        Vec::new()
    }

    /// Tells the position whose turn it is. Renju needs this in a position that was set up, because
    /// only its first seat has forbidden moves.
    fn give_turn_to(&mut self, _seat: Seat) {}

    /// What `seat`, which is to move, must know about its turn, in words that follow "X to move":
    /// "in check", or "2 to place".
    fn constraint(&self, _seat: Seat) -> Option<String> {
        None
    }

    /// Cuts the first move off a word such as `h8i9j7`, and returns it and the rest.
    fn split_first_move<'a>(&self, word: &'a str) -> (&'a str, &'a str) {
        notation::split_cell(word)
    }

    /// Reads one move, which may still be illegal.
    fn parse(&self, text: &str) -> Result<Move, Rejected> {
        self.size().parse_cell(text).map(Move::at)
    }

    /// How players write `mv`, which was played after `ply` other moves. Chess needs `ply`, because
    /// a move's name depends on the position in which it was made.
    fn label(&self, _ply: usize, mv: Move) -> String {
        mv.to_string()
    }
}

/// Scatters small numbers over 64 bits. This gives the keys for Zobrist hashing, in which a
/// position's hash is the XOR of a random-looking key for each thing on the board.
pub(crate) const fn mix(value: u64) -> u64 {
    // Each round folds a full 128-bit product by an odd constant back into 64 bits.
    const fn fold(value: u64, factor: u64) -> u64 {
        let product = value as u128 * factor as u128;
        (product >> 64) as u64 ^ product as u64
    }
    // The constants are arbitrary: the fractional digits of pi, the golden ratio and e. They must
    // not change, because a player's progress file identifies reviewed games by hashes that are
    // made with them.
    fold(fold(value ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15), 0xb7e1_5162_8aed_2a6b)
}

/// A hash of `text`, which starts from `seed`. Such hashes are stored, so this must not change.
pub(crate) fn mix_text(seed: u64, text: &str) -> u64 {
    text.bytes().fold(seed, |hash, byte| mix(hash ^ u64::from(byte)))
}
