//! Turns an arrangement of chess pieces into a starting position, or says why it can't be one.

use anyhow::{Context, Result, bail, ensure};

use super::Arrangement;
use crate::engine::{Cell, Mark, Piece, Rules, Seat};
use crate::rulebook::Tweaks;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ChessState {
    /// The rights to castle that were lost although the king and the rook stand at home.
    lost_rights: String,
    /// The square on which a pawn can be taken en passant, or `-`.
    en_passant: String,
    move_number: String,
}

impl Arrangement {
    /// What `fen`, which has this arrangement's pieces, says besides them.
    pub(super) fn chess_state_in(&self, fen: &str) -> Option<ChessState> {
        let [_, _, rights, en_passant, _, move_number] = Vec::from_iter(fen.split(' '))[..] else {
            return None;
        };
        let lost_rights =
            self.castling_by_position().filter(|&right| !rights.contains(right)).collect();
        Some(ChessState {
            lost_rights,
            en_passant: en_passant.into(),
            move_number: move_number.into(),
        })
    }

    /// The rules of a game that starts from these pieces.
    pub(super) fn chess_rules(&self) -> Result<Rules> {
        let from_fen = |fen| Tweaks { fen: Some(fen), ..Tweaks::default() }.apply(&self.rules);
        // A change may have ended the chance to take en passant.
        let en_passant = self.chess_state.as_ref().map_or("-", |state| &state.en_passant);
        let rules = from_fen(self.fen(en_passant)?).or(from_fen(self.fen("-")?));
        // Checks are all that can still be wrong with a position that has a FEN.
        let waiting = if self.mover == Seat::FIRST { Seat::SECOND } else { Seat::FIRST };
        let side = self.rules.side_name(waiting);
        rules.ok().with_context(|| {
            format!("{side} is in check but isn't to move, or a king is attacked three times")
        })
    }

    fn letter_on(&self, column: u8, row: u8) -> Option<char> {
        self.marks.get(&Cell::new(column, row)).map(|mark| mark.letter())
    }

    /// The letters of the rights to castle whose king and rook stand on their first squares.
    fn castling_by_position(&self) -> impl Iterator<Item = char> {
        // Each right with its rook's square, and the letters of that side's king and rook.
        let rights = [
            ('K', 7, 0, ['K', 'R']),
            ('Q', 0, 0, ['K', 'R']),
            ('k', 7, 7, ['k', 'r']),
            ('q', 0, 7, ['k', 'r']),
        ];
        rights.into_iter().filter_map(|(right, column, row, pieces)| {
            ([self.letter_on(4, row), self.letter_on(column, row)] == pieces.map(Some))
                .then_some(right)
        })
    }

    /// Refuses pieces that no game of chess can have.
    fn check_pieces(&self) -> Result<()> {
        for seat in self.rules.seats() {
            let own = Vec::from_iter(self.marks.values().filter(|mark| mark.seat() == seat));
            let count = |piece| own.iter().filter(|mark| mark.piece() == Some(piece)).count();
            let side = self.rules.side_name(seat);
            ensure!(count(Piece::King) > 0, "{side} has no king");
            ensure!(count(Piece::King) == 1, "{side} has more than one king");
            ensure!(count(Piece::Pawn) <= 8, "{side} has more than 8 pawns");
            ensure!(own.len() <= 16, "{side} has more than 16 pieces");
        }
        let is_stranded_pawn = |(cell, mark): &(&Cell, &Mark)| {
            mark.piece() == Some(Piece::Pawn) && [0, 7].contains(&cell.row())
        };
        if let Some((cell, _)) = self.marks.iter().find(is_stranded_pawn) {
            bail!("a pawn can't stand on {cell}");
        }
        let kings = self.marks.iter().filter(|(_, mark)| mark.piece() == Some(Piece::King));
        if let [(one, _), (other, _)] = Vec::from_iter(kings)[..] {
            let distance =
                one.column().abs_diff(other.column()).max(one.row().abs_diff(other.row()));
            ensure!(distance > 1, "the kings touch");
        }
        Ok(())
    }

    /// The position in chess's Forsyth–Edwards Notation.
    fn fen(&self, en_passant: &str) -> Result<String> {
        self.check_pieces()?;
        let letter = |column, row| self.letter_on(column, row).unwrap_or('1');
        let ranks = Vec::from_iter(
            (0..8).rev().map(|row| String::from_iter((0..8).map(|column| letter(column, row)))),
        );
        // Each empty square is a 1 so far, and a run of them becomes its length.
        let board = (2..=8)
            .rev()
            .fold(ranks.join("/"), |board, run| board.replace(&"1".repeat(run), &run.to_string()));
        let (lost_rights, move_number) = self
            .chess_state
            .as_ref()
            .map_or(("", "1"), |state| (&state.lost_rights, &state.move_number));
        let rights = String::from_iter(
            self.castling_by_position().filter(|&right| !lost_rights.contains(right)),
        );
        let castling = if rights.is_empty() { "-" } else { &rights };
        let mover = if self.mover == Seat::FIRST { 'w' } else { 'b' };
        Ok(format!("{board} {mover} {castling} {en_passant} 0 {move_number}"))
    }
}
