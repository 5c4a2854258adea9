//! Reads SAN (`Nf3`) and UCI (`g1f3`). The crate's readers can't tell a typing mistake from an
//! illegal or an ambiguous move, and a player needs to be told which it is.

use alloc::format;
use alloc::vec::Vec;

use super::{Chess, PIECES, cell};
use crate::engine::position::Position;
use crate::engine::{Cell, Mark, Move, Piece, Rejected, notation};

const EXPECTED: &str = "one such as e4, Nf3, O-O or g1f3";

/// `e4` of `1.e4`, and nothing of `12...` or `e.p.`.
pub(super) fn without_move_number(word: &str) -> &str {
    let word = word.trim_end_matches("e.p.");
    let rest = word.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches('.') } else { word }
}

pub(super) fn parse(chess: &Chess, text: &str) -> Result<Move, Rejected> {
    let bare = text.trim_end_matches(['+', '#', '!', '?']);
    let king = cell(chess.board().king(chess.board().side_to_move()));
    let castling = |column| {
        let mv = Move::between(king, Cell::new(column, king.row()));
        let is_legal = king.column() == 4 && chess.check(mv).is_ok();
        is_legal.then_some(mv).ok_or(Rejected::Illegal("you can't castle on that side now".into()))
    };
    match bare.to_ascii_uppercase().replace('0', "O").as_str() {
        "O-O" => castling(6),
        "O-O-O" => castling(2),
        "--" | "ZO" => Err(Rejected::Illegal("a player can't pass".into())),
        _ if !bare.is_ascii() => Err(Rejected::syntax(text, EXPECTED)),
        // B2b4 may be a bishop's move from the second rank, and otherwise is UCI.
        _ => match (san(chess, bare), uci(bare)) {
            (Some(Ok(mv)), _) if bare.starts_with(char::is_uppercase) => Ok(mv),
            (_, Some(result)) if !bare.starts_with(['N', 'R', 'Q', 'K']) => result,
            (san, _) => san.unwrap_or_else(|| Err(Rejected::syntax(text, EXPECTED))),
        },
    }
}

fn piece(letter: char) -> Option<Piece> {
    PIECES.into_iter().find(|piece| piece.letter() == letter)
}

/// Cuts a promotion, with or without its `=`, off the end.
fn split_promotion(text: &str) -> (&str, Option<Piece>) {
    match text.chars().next_back().and_then(|last| piece(last.to_ascii_uppercase())) {
        Some(piece) => (text[..text.len() - 1].trim_end_matches('='), Some(piece)),
        None => (text, None),
    }
}

/// A letter and a digit, which may be off the board.
fn square(text: &str) -> Option<Result<Cell, Rejected>> {
    let is_shaped = matches!(text.as_bytes(), [file, rank] if file.is_ascii_alphabetic() && rank.is_ascii_digit());
    is_shaped.then(|| notation::cell(text, Chess::SIZE))
}

/// The move, if the text is shaped like UCI.
fn uci(text: &str) -> Option<Result<Move, Rejected>> {
    let (squares, promotion) = split_promotion(text);
    let (from, to) = squares.split_at_checked(2)?;
    let (from, to) = (square(from)?, square(to.strip_prefix('-').unwrap_or(to))?);
    Some(from.and_then(|from| Ok(Move { promotion, ..Move::between(from, to?) })))
}

/// The move, if the text is shaped like SAN.
fn san(chess: &Chess, text: &str) -> Option<Result<Move, Rejected>> {
    let (rest, promotion) = split_promotion(text);
    let named = rest.chars().next().and_then(piece);
    let rest = &rest[usize::from(named.is_some())..];
    let (origin, to) = rest.split_at_checked(rest.len().checked_sub(2)?)?;
    let (file, rank) = match *origin.trim_end_matches(['x', '-']).as_bytes() {
        [] => (None, None),
        [file @ b'a'..=b'h'] => (Some(file - b'a'), None),
        [rank @ b'1'..=b'8'] => (None, Some(rank - b'1')),
        [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => (Some(file - b'a'), Some(rank - b'1')),
        _ => return None,
    };
    let to = match square(to).filter(|_| to.starts_with(char::is_lowercase))? {
        Ok(to) => to,
        Err(off_the_board) => return Some(Err(off_the_board)),
    };
    // A pawn that names no file goes straight ahead.
    let file = file.or(named.is_none().then_some(to.column()));
    let fits = |from: Cell| {
        chess.mark(from).and_then(Mark::piece) == named.or(Some(Piece::Pawn))
            && file.is_none_or(|file| file == from.column())
            && rank.is_none_or(|rank| rank == from.row())
    };

    let mut moves = Vec::new();
    chess.moves(&mut moves);
    moves.retain(|mv| {
        mv.to == to
            && mv.from.is_some_and(fits)
            && (promotion.is_none() || mv.promotion == promotion)
    });
    let refuse = |why| Err(Rejected::Illegal(why));
    Some(match moves[..] {
        [mv] => Ok(mv),
        [] if chess.endangered().is_some() => {
            refuse(format!("{text} is not a legal way out of check"))
        }
        [] => refuse(format!("{text} is not a legal move")),
        [first, ..] if first.promotion.is_some() => {
            refuse(format!("say what the pawn becomes, as in {text}=Q"))
        }
        [first, second, ..] => refuse(format!("{text} is ambiguous; give {first} or {second}")),
    })
}
