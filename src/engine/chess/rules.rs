//! What can differ between games of chess: the starting position, and when a draw is automatic.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use cozy_chess::{Board, CastleRights, Color, FenParseError, File, get_king_moves};

use super::{BoardState, LONGEST_GAME};
use crate::engine::RulesError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ChessRules {
    pub(super) start: BoardState,
    /// The game is drawn when a position has arisen this many times.
    pub(crate) repetitions: u8,
    /// The game is drawn after this many moves by each side with no capture and no pawn move.
    pub(crate) quiet_moves: u8,
    /// If this is false, the game isn't drawn by `repetitions`, `quiet_moves` or insufficient
    /// material.
    pub(crate) automatic_draws: bool,
}

impl ChessRules {
    /// Threefold repetition.
    const STANDARD_REPETITIONS: u8 = 3;
    /// The fifty-move rule.
    const STANDARD_QUIET_MOVES: u8 = 50;

    pub(crate) fn standard() -> Self {
        let quiet_plies = 0;
        Self {
            start: BoardState::new(Board::startpos(), quiet_plies),
            repetitions: Self::STANDARD_REPETITIONS,
            quiet_moves: Self::STANDARD_QUIET_MOVES,
            automatic_draws: true,
        }
    }

    pub(crate) fn has_standard_draws(&self) -> bool {
        self.repetitions == Self::STANDARD_REPETITIONS
            && self.quiet_moves == Self::STANDARD_QUIET_MOVES
            && self.automatic_draws
    }

    /// Sets the starting position from FEN (Forsyth–Edwards Notation). Its last two fields, the
    /// half-move clock and the move number, may be left out.
    pub(crate) fn set_fen(&mut self, fen: &str) -> Result<(), RulesError> {
        // Some reasons come from cozy-chess as whole sentences, and have to fit inside ours.
        let refuse = |why: &str| RulesError::Fen(why.trim_end_matches('.').to_lowercase());
        let fields: Vec<&str> = fen.split_whitespace().collect();
        if !(4..=6).contains(&fields.len()) {
            return Err(refuse(
                "it needs the pieces, the side to move, castling and en passant, \
                 and then two numbers or none",
            ));
        }
        if fields[0].split('/').count() != 8 {
            return Err(refuse("it needs eight ranks, with / between them"));
        }
        let number_in_field = |field: usize| match fields.get(field) {
            Some(text) => {
                text.parse::<u16>().map_err(|_| refuse("its last two fields must be numbers"))
            }
            None => Ok(0),
        };
        let (quiet_plies, move_number) = (number_in_field(4)?, number_in_field(5)?.max(1));
        // The half-move clock of cozy-chess stops at 100, so it is given 0, and `BoardState` keeps
        // the true count.
        let fen_with_zero_clock = format!("{} 0 {move_number}", fields[..4].join(" "));
        let is_shredder_fen = false;
        let board = Board::from_fen(&fen_with_zero_clock, is_shredder_fen);
        let board = board.map_err(|error| match error {
            FenParseError::InvalidBoard => refuse(
                "it needs eight squares to a rank, one king and at most 16 pieces a side, \
                 at most 8 pawns a side and none on an end rank, \
                 and no check on the side that has just moved",
            ),
            other => refuse(&other.to_string()),
        })?;

        // cozy-chess doesn't check for the following two faults.
        if get_king_moves(board.king(Color::White)).has(board.king(Color::Black)) {
            return Err(refuse("the kings touch"));
        }
        let castles_from_elsewhere = |side| {
            *board.castle_rights(side) != CastleRights::EMPTY && board.king(side).file() != File::E
        };
        if Color::ALL.into_iter().any(castles_from_elsewhere) {
            return Err(refuse("a king that has left its square can't castle"));
        }
        self.start = BoardState::new(board, quiet_plies);
        Ok(())
    }

    /// The starting position in FEN, unless it is the usual one.
    pub(crate) fn fen(&self) -> Option<String> {
        (self.start != Self::standard().start).then(|| self.start.fen())
    }

    pub(crate) fn first_move_number(&self) -> u16 {
        self.start.board.fullmove_number()
    }

    pub(crate) fn explain(&self) -> Vec<String> {
        let draws = match self.automatic_draws {
            true => format!(
                "The game is drawn by stalemate, by insufficient material, \
                 when a position arises {} times, \
                 and after {} moves each with no capture and no pawn move.",
                self.repetitions, self.quiet_moves
            ),
            false => format!(
                "The game is drawn only by stalemate, or after {} moves each.",
                LONGEST_GAME / 2
            ),
        };
        vec![
            "Checkmate the other king: attack it so that no move can save it.".to_string(),
            "To castle, move the king two squares.".to_string(),
            draws,
        ]
    }
}
