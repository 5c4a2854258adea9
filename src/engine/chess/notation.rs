//! Reads SAN (`Nf3`) and UCI (`g1f3`). The crate's readers can't tell a typing mistake from an
//! illegal or an ambiguous move, and a player needs to be told which it is.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Chess, PIECES, cell};
use crate::engine::position::Position;
use crate::engine::{Cell, Mark, Move, Piece, Rejected, notation};

const EXPECTED: &str = "one such as e4, Nf3, O-O or g1f3";

/// In bytes. No move is longer, however it is adorned.
const LONGEST: usize = 32;

/// `exd6` of `exd6e.p.` or `exd6ep`, and nothing of `e.p.`.
pub(super) fn without_en_passant(word: &str) -> &str {
    let bare = without_signs(word);
    ["e.p.", "e.p", "ep"].into_iter().find_map(|mark| bare.strip_suffix(mark)).unwrap_or(word)
}

fn without_signs(text: &str) -> &str {
    text.trim_end_matches(['+', '#', '!', '?', ' '])
}

/// The move in plain letters, as books and word processors don't write it.
fn plain(text: &str) -> String {
    let letter = |symbol| match symbol {
        '♔'..='♟' => ['K', 'Q', 'R', 'B', 'N', 'P'][(symbol as usize - '♔' as usize) % 6],
        '–' | '—' => '-',
        '×' | ':' => 'x',
        '(' | '/' => '=',
        _ => symbol,
    };
    without_signs(without_en_passant(text)).trim_end_matches(')').chars().map(letter).collect()
}

pub(super) fn parse(chess: &Chess, text: &str) -> Result<Move, Rejected> {
    let not_a_move = || Err(Rejected::syntax(text, EXPECTED));
    if text.len() > LONGEST {
        return not_a_move();
    }
    let bare = plain(text);
    let king = cell(chess.board().king(chess.board().side_to_move()));
    let castling = |column| {
        let mv = Move::between(king, Cell::new(column, king.row()));
        let is_legal = king.column() == 4 && chess.check(mv).is_ok();
        is_legal.then_some(mv).ok_or(Rejected::Illegal("you can't castle on that side now".into()))
    };
    match bare.to_ascii_uppercase().replace('0', "O").as_str() {
        "O-O" => castling(6),
        "O-O-O" => castling(2),
        "--" | "ZO" | "OOOO" => Err(Rejected::Illegal("a player can't pass".into())),
        _ if !bare.is_ascii() => not_a_move(),
        _ => in_any_case(chess, &bare).unwrap_or_else(not_a_move),
    }
}

/// The move as it is written, or else the only one that it can mean in another letter case. Case
/// matters just where `b` may be a file or a bishop.
fn in_any_case(chess: &Chess, text: &str) -> Option<Result<Move, Rejected>> {
    let written = as_written(chess, text);
    // Someone who writes Bxc3 tells capitals from small letters, and means no pawn.
    let names_a_piece = text.starts_with(|first| piece(first).is_some())
        && text.contains(char::is_lowercase)
        && written.is_some();
    if names_a_piece || matches!(written, Some(Ok(_))) {
        return written;
    }
    let small = text.to_ascii_lowercase();
    let mut capital = small.clone();
    capital.get_mut(..1)?.make_ascii_uppercase();
    match (san(chess, &small), san(chess, &capital)) {
        (Some(Ok(pawn)), Some(Ok(bishop))) if pawn != bishop => {
            Some(Err(Rejected::Illegal(format!("{text} is ambiguous; give {small} or {capital}"))))
        }
        (Some(Ok(mv)), _) | (_, Some(Ok(mv))) => Some(Ok(mv)),
        (pawn, other) => written.or(other).or(pawn),
    }
}

fn as_written(chess: &Chess, text: &str) -> Option<Result<Move, Rejected>> {
    // B2b4 may be a bishop's move from the second rank, and otherwise is UCI.
    match (san(chess, text), uci(text)) {
        (Some(Ok(mv)), _) if text.starts_with(char::is_uppercase) => Some(Ok(mv)),
        (_, Some(result)) if !text.starts_with(['N', 'R', 'Q', 'K']) => Some(result),
        (san, _) => san,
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
    Some(from.and_then(|from| Ok(Move::between(from, to?).promoting(promotion))))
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
    // No pawn's move names its own file twice: bb5 is a bishop's.
    if named.is_none() && rank.is_none() && file == Some(to.column()) {
        return None;
    }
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
            && (promotion.is_none() || mv.promotion() == promotion)
    });
    let refuse = |why| Err(Rejected::Illegal(why));
    Some(match moves[..] {
        [mv] => Ok(mv),
        [] if chess.endangered().is_some() => {
            refuse(format!("{text} is not a legal way out of check"))
        }
        [] => refuse(format!("{text} is not a legal move")),
        [first, ..] if first.promotion().is_some() => {
            refuse(format!("say what the pawn becomes, as in {text}=Q"))
        }
        [first, second, ..] => refuse(format!("{text} is ambiguous; give {first} or {second}")),
    })
}
