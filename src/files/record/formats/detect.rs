//! Tells the formats apart by how a file begins. People often put a title above their games, so
//! this file also tells moves from prose.

use super::{Format, fen, sgf};
use crate::rulebook::encoding::without_comments_and_fences;

/// How many bytes at the start of a file are looked at.
pub(super) const DETECTION_BYTES: usize = 1 << 16;

impl Format {
    /// The format of a file that begins with `start`. Returns `None` for anything else, which is
    /// then read as move lists.
    pub(super) fn of(start: &str) -> Option<Self> {
        let text =
            without_comments_and_fences(start[..start.floor_char_boundary(DETECTION_BYTES)].into());
        if opens_json(&text) {
            return Some(Self::Json);
        }
        // A comment in PGN or PSQ may quote SGF. So the file is SGF only if no PGN tag and no PSQ
        // header comes before the first SGF game.
        let opens_pgn_or_psq = |line: &str| opens_tag(line.trim()) || opens_psq(line.trim());
        if sgf::find_game(&text).is_some_and(|at| !text[..at].lines().any(opens_pgn_or_psq)) {
            return Some(Self::Sgf);
        }
        let first_line = first_line_after_titles(&text);
        if opens_psq(first_line) {
            Some(Self::Psq)
        } else if is_pgn(&text, first_line) {
            Some(Self::Pgn)
        } else {
            // JSON that is damaged near its start is still reported as a damaged save.
            first_line.starts_with('{').then_some(Self::Json)
        }
    }
}

/// The trimmed lines of `text` that are neither blank nor comments.
fn content_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !is_blank_or_comment(line))
}

/// The first line that is neither a title nor a PGN tag without quotes. Returns an empty string if
/// there is no such line.
fn first_line_after_titles(text: &str) -> &str {
    let is_title = |line: &str| {
        let opens_record = opens_psq(line) || line.starts_with('{') || opens_moves(line);
        is_prose(line) && !opens_record && fen::split_off(line).is_none()
    };
    content_lines(text).find(|line| !is_unquoted_tag(line) && !is_title(line)).unwrap_or("")
}

/// Whether `text` has a tag, begins with numbered moves, or is a single line that ends in a result.
/// A chess position may stand before numbered moves.
fn is_pgn(text: &str, first_line: &str) -> bool {
    // A tag may go on in the next line, so each check gets all the text from a line's start.
    let line_starts = text.match_indices('\n').map(|(at, _)| &text[at + 1..]);
    let starts_with_tag = |rest: &str| opens_tag(rest.trim_start_matches([' ', '\t']));
    if line_starts.chain([text]).any(starts_with_tag) {
        return true;
    }
    if fen::split_off(first_line).is_some() {
        let from_position = text.find(first_line).map(|at| &text[at..]);
        return from_position.and_then(fen::split_before_numbered_moves).is_some();
    }
    let mut lines = content_lines(text);
    let is_one_line_with_result =
        lines.next().is_some_and(ends_in_result) && lines.next().is_none();
    first_line.starts_with("1.")
        || opens_with_bare_number(first_line)
        || (first_line.starts_with('{') && opens_with_pgn_comments(text))
        || is_one_line_with_result
}

/// Whether `line` begins like `1 e4 e5` or `1) e4 e5`, as books number their moves.
fn opens_with_bare_number(line: &str) -> bool {
    let mut words = line.split_whitespace();
    matches!(words.next(), Some("1" | "1)"))
        && words.next().is_some_and(names_a_cell)
        && words.next().is_some_and(names_a_cell)
}

pub(super) fn is_blank_or_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with(['#', ';', '%'])
}

/// Whether `text` begins like `{"key":`.
fn opens_json(text: &str) -> bool {
    let after_key = || {
        let key = text.trim_start().strip_prefix('{')?.trim_start().strip_prefix('"')?;
        Some(key.split_once('"')?.1.trim_start())
    };
    after_key().is_some_and(|rest| rest.starts_with(':'))
}

/// Whether `text` begins like `{A comment} 1.`, with one comment or more.
fn opens_with_pgn_comments(text: &str) -> bool {
    let mut after_each_comment = text.split('}').skip(1).map(str::trim_start);
    after_each_comment
        .find(|rest| !rest.starts_with('{'))
        .is_some_and(|rest| rest.starts_with("1."))
}

/// The first word of a PSQ file.
pub(super) const PSQ_WORD: &str = "Piskvorky";

/// Whether `line` begins like PSQ's header, `Piskvorky 15x15`.
pub(super) fn opens_psq(line: &str) -> bool {
    line.split_at_checked(PSQ_WORD.len()).is_some_and(|(word, rest)| {
        word.eq_ignore_ascii_case(PSQ_WORD) && !rest.trim_start().starts_with(char::is_alphabetic)
    })
}

/// Whether `text` begins like a PGN tag, `[Name "`.
pub(super) fn opens_tag(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('[').map(str::trim_start) else { return false };
    let in_name = |next: char| next.is_alphanumeric() || "_+#=:-.".contains(next);
    inside.starts_with(char::is_alphanumeric)
        && inside.trim_start_matches(in_name).trim_start().starts_with(['"', '“'])
}

/// Whether `line` is a PGN tag that lacks its quotes, such as `[ECO A00]`.
fn is_unquoted_tag(line: &str) -> bool {
    let inside = line.strip_prefix('[').and_then(|line| line.strip_suffix(']'));
    let name = inside.and_then(|inside| inside.split_once(' '));
    name.is_some_and(|(name, _)| name.chars().all(char::is_alphabetic))
}

/// Whether `line` is moves and then a PGN result, as in `e4 e5 1-0`. The title `* Games *` is not,
/// and neither is a move list with the comment `# 1-0`.
pub(super) fn ends_in_result(line: &str) -> bool {
    const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];
    line.trim().rsplit_once(char::is_whitespace).is_some_and(|(moves, last)| {
        RESULTS.contains(&last) && !moves.starts_with('*') && !moves.contains(" #")
    })
}

/// Whether the first line of `text` holds moves, and is not a title like `1. Round` or `A1 league`.
pub(super) fn opens_moves(text: &str) -> bool {
    /// How many bytes of the line are looked at.
    const LOOKAHEAD: usize = 200;
    let line = text[..text.floor_char_boundary(LOOKAHEAD)].lines().next().unwrap_or_default();
    let before_comment = line.split(['{', ';', '(']).next().unwrap_or_default();
    let after_number = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let is_numbered =
        after_number.len() < line.len() && after_number.trim_start().starts_with(['.', '…']);
    match is_numbered {
        true => names_a_cell(line) || !is_prose(before_comment),
        false => names_a_cell(before_comment) && !is_prose(before_comment),
    }
}

/// Whether `line` has a letter followed by a digit, as in `e4`.
fn names_a_cell(line: &str) -> bool {
    line.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit())
}

/// Whether `line` has a word that no move list has, or consists only of punctuation.
fn is_prose(line: &str) -> bool {
    const MOVE_LIST_WORDS: [&str; 4] = ["start", "agreed", "resign", "timeout"];
    /// A run of this many letters or more, with no digit in it, is a word and can't be a move.
    const SHORTEST_WORD: usize = 4;
    let is_word = |word: &str| {
        word.chars().count() >= SHORTEST_WORD
            && word.chars().all(char::is_alphabetic)
            && !MOVE_LIST_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
    };
    !line.contains(char::is_alphanumeric)
        || line.split(|next: char| !next.is_alphanumeric()).any(is_word)
}
