//! Finds a chess position in a line of text. Positions are written in FEN (Forsyth–Edwards
//! Notation), or in EPD, which has FEN's first four fields and then notes such as `bm Nf3;`.

/// Words that people and programs put before a position, as in `FEN:` and `position fen`.
const LABELS: [&str; 3] = ["position", "fen", "epd"];

const QUOTES: &str = "\"'`“”";

/// Cuts a position off the start of `text`, and returns it with the rest. Only its shape is checked
/// here, so that the engine can say what is wrong with a damaged one.
pub(super) fn split_off(text: &str) -> Option<(&str, &str)> {
    let from_board = LABELS.into_iter().fold(text, without_label);
    let from_board = from_board.trim_start_matches(is_padding);
    if !opens_with_board(from_board) {
        return None;
    }
    let mut rest = split_field(from_board).1;
    // The side to move, castling and en passant come first. The two counters may be left out.
    for index in 0..5 {
        let (field, after) = split_field(rest);
        let is_counter = field.bytes().all(|byte| byte.is_ascii_digit());
        if field.is_empty() || (index >= 3 && !is_counter) {
            break;
        }
        rest = after;
    }
    Some((&from_board[..from_board.len() - rest.len()], rest))
}

/// Splits a text that begins with a position and then numbered moves, on the same line or below it.
pub(super) fn split_before_numbered_moves(text: &str) -> Option<(&str, &str)> {
    let (position, rest) = split_off(text)?;
    let moves = rest.trim_start_matches(|next: char| next.is_whitespace() || QUOTES.contains(next));
    let after_number = moves.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let after_stops = after_number.strip_prefix(['.', '…'])?;
    // A digit after the full stop makes it a score, such as `0.35`.
    (!after_stops.starts_with(|next: char| next.is_ascii_digit())).then_some((position, moves))
}

/// The moves in `rest`, the text that follows a position on its line. EPD's notes and a
/// spreadsheet's further cells are not moves, though they may name one as the best.
#[cfg(feature = "chess")]
pub(super) fn moves_in(rest: &str) -> &str {
    let is_note = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    // The Universal Chess Interface writes `position fen … moves e2e4`.
    if let Some(moves) = rest.trim_start().strip_prefix("moves") {
        return moves;
    }
    if rest.contains(';') || rest.split_whitespace().next().is_some_and(is_note) {
        return "";
    }
    rest.split(|next| ",|\t".contains(next) || QUOTES.contains(next)).next().unwrap_or_default()
}

fn is_padding(symbol: char) -> bool {
    " \t\u{a0}:".contains(symbol) || QUOTES.contains(symbol)
}

fn without_label<'a>(text: &'a str, label: &str) -> &'a str {
    match text.trim_start_matches(is_padding).split_at_checked(label.len()) {
        Some((word, rest)) if word.eq_ignore_ascii_case(label) => rest,
        _ => text,
    }
}

/// Cuts the next field off `text`. The field is empty at the end of a line or of a cell.
fn split_field(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches([' ', '\u{a0}']);
    let ends_field =
        |next: char| next.is_whitespace() || ",;|".contains(next) || QUOTES.contains(next);
    text.split_at(text.find(ends_field).unwrap_or(text.len()))
}

/// Whether `text` begins like FEN's ranks, even with a few of them missing. No move or date has as
/// many slashes.
fn opens_with_board(text: &str) -> bool {
    const FEWEST_SLASHES: usize = 4;
    /// The length of a board with a piece on every square.
    const LONGEST_BOARD: usize = 8 * 8 + 7;
    let is_in_board = |byte: &u8| b"pnbrqkPNBRQK12345678/".contains(byte);
    let board = text.bytes().take(LONGEST_BOARD).take_while(is_in_board);
    board.filter(|&byte| byte == b'/').count() >= FEWEST_SLASHES
}
