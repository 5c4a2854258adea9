//! Reads chess moves in standard algebraic notation (SAN: `Nf3`) and in the notation of the
//! Universal Chess Interface (UCI: `g1f3`).
//!
//! The parsers of cozy-chess can't tell a typing mistake from an illegal or an ambiguous move, and
//! a player needs to be told which it is.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Chess, PIECES, cell};
use crate::engine::position::Position;
use crate::engine::{Cell, Mark, Move, Piece, Rejected};

/// Completes the message "… is not a move; give …".
const EXPECTED: &str = "one such as e4, Nf3, O-O or g1f3";

/// The most bytes in the text of a move, annotations included.
const LONGEST_MOVE_TEXT: usize = 32;

// The columns, counted from 0, on which the king starts and ends when it castles.
const FILE_C: u8 = 2;
const FILE_E: u8 = 4;
const FILE_G: u8 = 6;

/// The result of trying one notation: `None` if the text isn't in that notation, and an error if it
/// is, but names a square off the board or no single legal move.
type Attempt<T> = Option<Result<T, Rejected>>;

/// Strips the suffix of an en passant capture: `exd6e.p.` and `exd6ep` become `exd6`, and a lone
/// `e.p.` becomes empty.
pub(super) fn without_en_passant(word: &str) -> &str {
    let bare = without_annotations(word);
    ["e.p.", "e.p", "ep"].into_iter().find_map(|suffix| bare.strip_suffix(suffix)).unwrap_or(word)
}

/// Strips the signs for check, mate and good or bad moves from the end.
fn without_annotations(text: &str) -> &str {
    text.trim_end_matches(['+', '#', '!', '?', ' '])
}

/// Rewrites a move as books and word processors print it, such as `♘×f3+` or `e8(Q)`, in plain
/// letters and without annotations.
fn to_plain_letters(text: &str) -> String {
    let letter = |symbol| match symbol {
        // Unicode has the six white pieces in this order, and then the six black ones.
        '♔'..='♟' => ['K', 'Q', 'R', 'B', 'N', 'P'][(symbol as usize - '♔' as usize) % 6],
        '–' | '—' => '-',
        '×' | ':' => 'x',
        '(' | '/' => '=',
        _ => symbol,
    };
    without_annotations(without_en_passant(text))
        .trim_end_matches(')')
        .chars()
        .map(letter)
        .collect()
}

pub(super) fn parse(chess: &Chess, text: &str) -> Result<Move, Rejected> {
    let not_a_move = || Err(Rejected::syntax(text, EXPECTED));
    if text.len() > LONGEST_MOVE_TEXT {
        return not_a_move();
    }
    let bare = to_plain_letters(text);
    let king = cell(chess.board().king(chess.board().side_to_move()));
    let castle_to = |column| {
        let mv = Move::between(king, Cell::new(column, king.row()));
        let is_legal = king.column() == FILE_E && chess.check(mv).is_ok();
        is_legal.then_some(mv).ok_or(Rejected::Illegal("you can't castle on that side now".into()))
    };
    // Castling is written with zeros or with the letter O.
    match bare.to_ascii_uppercase().replace('0', "O").as_str() {
        "O-O" => castle_to(FILE_G),
        "O-O-O" => castle_to(FILE_C),
        // These are the null moves `--`, `Z0` and `0000`, which some programs write for a pass.
        "--" | "ZO" | "OOOO" => Err(Rejected::Illegal("a player can't pass".into())),
        _ if !bare.is_ascii() => not_a_move(),
        _ => parse_in_any_case(chess, &bare).unwrap_or_else(not_a_move),
    }
}

/// Reads the move as it is written. If that fails, tries it in other letter cases, and accepts it
/// if only one move can be meant. The text can mean two moves only where `b` may be a file or a
/// bishop.
fn parse_in_any_case(chess: &Chess, text: &str) -> Attempt<Move> {
    let written = parse_as_written(chess, text);
    // Someone who writes `Bxc3` is using capitals with care, so don't try it as a pawn's move.
    let names_a_piece = text.starts_with(|first| piece_of_letter(first).is_some())
        && text.contains(char::is_lowercase)
        && written.is_some();
    if names_a_piece || matches!(written, Some(Ok(_))) {
        return written;
    }
    let lower_case = text.to_ascii_lowercase();
    let mut capitalised = lower_case.clone();
    capitalised.get_mut(..1)?.make_ascii_uppercase();
    match (parse_san(chess, &lower_case), parse_san(chess, &capitalised)) {
        (Some(Ok(pawn_move)), Some(Ok(bishop_move))) if pawn_move != bishop_move => {
            let why = format!("{text} is ambiguous; give {lower_case} or {capitalised}");
            Some(Err(Rejected::Illegal(why)))
        }
        (Some(Ok(mv)), _) | (_, Some(Ok(mv))) => Some(Ok(mv)),
        // No reading gives a move. Report the first error that there is, in this order.
        (as_pawn_move, as_piece_move) => written.or(as_piece_move).or(as_pawn_move),
    }
}

/// Reads the move as SAN or as UCI, without changing its letter case.
fn parse_as_written(chess: &Chess, text: &str) -> Attempt<Move> {
    // `B2b4` is SAN if a bishop on the second rank can go to b4, and UCI otherwise.
    match (parse_san(chess, text), parse_uci(text)) {
        (Some(Ok(mv)), _) if text.starts_with(char::is_uppercase) => Some(Ok(mv)),
        // No file is called N, R, Q or K, so such a text is SAN even if it has the shape of UCI.
        (_, Some(result)) if !text.starts_with(['N', 'R', 'Q', 'K']) => Some(result),
        (san, _) => san,
    }
}

fn piece_of_letter(letter: char) -> Option<Piece> {
    PIECES.into_iter().find(|piece| piece.letter() == letter)
}

/// Cuts a promotion, with or without its `=`, off the end.
fn split_promotion(text: &str) -> (&str, Option<Piece>) {
    match text.chars().next_back().and_then(|last| piece_of_letter(last.to_ascii_uppercase())) {
        Some(piece) => (text[..text.len() - 1].trim_end_matches('='), Some(piece)),
        None => (text, None),
    }
}

/// Reads a square, which is a letter and a digit.
fn parse_square(text: &str) -> Attempt<Cell> {
    let [file, rank] = text.as_bytes() else { return None };
    let looks_like_a_square = file.is_ascii_alphabetic() && rank.is_ascii_digit();
    looks_like_a_square.then(|| Chess::SIZE.parse_cell(text))
}

/// Reads a move in UCI. Whether it is legal is not checked.
fn parse_uci(text: &str) -> Attempt<Move> {
    let (squares, promotion) = split_promotion(text);
    let (from, to) = squares.split_at_checked(2)?;
    let (from, to) = (parse_square(from)?, parse_square(to.strip_prefix('-').unwrap_or(to))?);
    Some(from.and_then(|from| Ok(Move::between(from, to?).promoting(promotion))))
}

/// Reads a move in SAN, and finds the legal move that it describes.
fn parse_san(chess: &Chess, text: &str) -> Attempt<Move> {
    let (rest, promotion) = split_promotion(text);
    let named_piece = rest.chars().next().and_then(piece_of_letter);
    let rest = if named_piece.is_some() { &rest[1..] } else { rest };
    // The last two characters are the destination.
    let (origin, to) = rest.split_at_checked(rest.len().checked_sub(2)?)?;
    let (file, rank) = parse_origin(origin)?;
    if !to.starts_with(char::is_lowercase) {
        return None;
    }
    let to = match parse_square(to)? {
        Ok(to) => to,
        Err(off_the_board) => return Some(Err(off_the_board)),
    };
    // A pawn's move never names the same file twice, so `bb5` must be a bishop's move.
    if named_piece.is_none() && rank.is_none() && file == Some(to.column()) {
        return None;
    }
    // A pawn that names no file goes straight ahead.
    let file = if named_piece.is_none() && file.is_none() { Some(to.column()) } else { file };
    let piece = named_piece.unwrap_or(Piece::Pawn);
    let is_the_origin = |from: Cell| {
        chess.mark(from).and_then(Mark::piece) == Some(piece)
            && file.is_none_or(|file| file == from.column())
            && rank.is_none_or(|rank| rank == from.row())
    };

    let mut moves = Vec::new();
    chess.moves(&mut moves);
    moves.retain(|mv| {
        mv.to == to
            && mv.from.is_some_and(is_the_origin)
            && (promotion.is_none() || mv.promotion() == promotion)
    });
    Some(only_move(chess, text, &moves))
}

/// Reads what stands between the piece and its destination in SAN: the file and the rank that the
/// piece comes from, each counted from 0, and each of which may be left out.
fn parse_origin(text: &str) -> Option<(Option<u8>, Option<u8>)> {
    match *text.trim_end_matches(['x', '-']).as_bytes() {
        [] => Some((None, None)),
        [file @ b'a'..=b'h'] => Some((Some(file - b'a'), None)),
        [rank @ b'1'..=b'8'] => Some((None, Some(rank - b'1'))),
        [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some((Some(file - b'a'), Some(rank - b'1'))),
        _ => None,
    }
}

/// The one move among the legal `moves` that match `text`, or an error if there are none or
/// several.
fn only_move(chess: &Chess, text: &str, moves: &[Move]) -> Result<Move, Rejected> {
    let refuse = |why| Err(Rejected::Illegal(why));
    match *moves {
        [mv] => Ok(mv),
        [] if chess.endangered().is_some() => {
            refuse(format!("{text} is not a legal way out of check"))
        }
        [] => refuse(format!("{text} is not a legal move")),
        [first, ..] if first.promotion().is_some() => {
            refuse(format!("say what the pawn becomes, as in {text}=Q"))
        }
        [first, second, ..] => refuse(format!("{text} is ambiguous; give {first} or {second}")),
    }
}
