//! Tells the formats apart by how a file begins, and a game from a title above it.

use super::{Format, sgf};
use crate::rulebook::encoding::without_noise;

/// In bytes: how much of a file is looked at.
pub(super) const SAMPLE: usize = 1 << 16;

impl Format {
    /// The format of a file that begins with these bytes. A file of move lists has none.
    pub(super) fn of(start: &str) -> Option<Self> {
        let text = without_noise(start[..start.floor_char_boundary(SAMPLE)].into());
        if opens_json(&text) {
            return Some(Self::Json);
        }
        // Only a title may come first. A comment in another format may quote SGF.
        let opens_another = |line: &str| opens_tag(line.trim()) || opens_psq(line.trim());
        if sgf::find_game(&text).is_some_and(|at| !text[..at].lines().any(opens_another)) {
            return Some(Self::Sgf);
        }
        let lines = text.lines().map(str::trim).filter(|line| !is_blank_or_comment(line));
        let only_line = lines.clone().next().filter(|_| lines.clone().nth(1).is_none());
        let is_title = |line: &&str| is_prose(line) && !opens_psq(line) && !line.starts_with('{');
        let mut lines = lines.filter(|line| !is_unquoted_tag(line));
        let first = lines.find(|line| !is_title(line) || opens_moves(line)).unwrap_or("");
        let line_starts = text.match_indices('\n').map(|(at, _)| &text[at + 1..]);
        let mut line_starts = line_starts.chain([text.as_str()]);
        if opens_psq(first) {
            Some(Self::Psq)
        } else if line_starts.any(|rest| opens_tag(rest.trim_start_matches([' ', '\t'])))
            || first.starts_with("1.")
            || only_line.is_some_and(ends_in_result)
            || (first.starts_with('{') && opens_with_pgn_comments(&text))
        {
            Some(Self::Pgn)
        } else {
            first.starts_with('{').then_some(Self::Json)
        }
    }
}

pub(super) fn is_blank_or_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with(['#', ';', '%'])
}

/// `{"key":`
fn opens_json(text: &str) -> bool {
    let after_key = || {
        let key = text.trim_start().strip_prefix('{')?.trim_start().strip_prefix('"')?;
        Some(key.split_once('"')?.1.trim_start())
    };
    after_key().is_some_and(|rest| rest.starts_with(':'))
}

/// `{A comment} 1.`
fn opens_with_pgn_comments(text: &str) -> bool {
    let mut between = text.split('}').skip(1).map(str::trim_start);
    between.find(|rest| !rest.starts_with('{')).is_some_and(|rest| rest.starts_with("1."))
}

pub(super) const PSQ_WORD: &str = "Piskvorky";

/// `Piskvorky 15`
pub(super) fn opens_psq(line: &str) -> bool {
    line.split_at_checked(PSQ_WORD.len()).is_some_and(|(word, rest)| {
        word.eq_ignore_ascii_case(PSQ_WORD) && !rest.trim_start().starts_with(char::is_alphabetic)
    })
}

/// `[Name "`
pub(super) fn opens_tag(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('[').map(str::trim_start) else { return false };
    let in_name = |next: char| next.is_alphanumeric() || "_+#=:-.".contains(next);
    inside.starts_with(char::is_alphanumeric)
        && inside.trim_start_matches(in_name).trim_start().starts_with(['"', '“'])
}

/// `[ECO A00]`
fn is_unquoted_tag(line: &str) -> bool {
    let inside = line.strip_prefix('[').and_then(|line| line.strip_suffix(']'));
    let name = inside.and_then(|inside| inside.split_once(' '));
    name.is_some_and(|(name, _)| name.chars().all(char::is_alphabetic))
}

/// `e4 e5 1-0`, but neither `* Games *` nor a move list with the comment `# 1-0`.
pub(super) fn ends_in_result(line: &str) -> bool {
    const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];
    line.trim().rsplit_once(char::is_whitespace).is_some_and(|(moves, last)| {
        RESULTS.contains(&last) && !moves.starts_with('*') && !moves.contains(" #")
    })
}

/// Whether the first line of `text` is moves, and no title such as `1. Round` or `A1 league`.
pub(super) fn opens_moves(text: &str) -> bool {
    const GLANCE: usize = 200;
    let line = text[..text.floor_char_boundary(GLANCE)].lines().next().unwrap_or_default();
    let before_comment = line.split(['{', ';', '(']).next().unwrap_or_default();
    let after_number = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    match after_number.len() < line.len() && after_number.trim_start().starts_with(['.', '…']) {
        true => names_a_cell(line) || !is_prose(before_comment),
        false => names_a_cell(before_comment) && !is_prose(before_comment),
    }
}

/// A letter, and then a digit.
fn names_a_cell(line: &str) -> bool {
    line.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit())
}

/// Whether a line has a word that no move list has, or only signs.
fn is_prose(line: &str) -> bool {
    const IN_LISTS: [&str; 4] = ["start", "agreed", "resign", "timeout"];
    const LONGEST_IN_A_MOVE: usize = 4;
    let is_word = |word: &str| {
        word.chars().count() >= LONGEST_IN_A_MOVE
            && word.chars().all(char::is_alphabetic)
            && !IN_LISTS.iter().any(|known| known.eq_ignore_ascii_case(word))
    };
    !line.contains(char::is_alphanumeric)
        || line.split(|next: char| !next.is_alphanumeric()).any(is_word)
}
