//! Finds where each game of a PGN file begins and ends, and what its main line is.

use super::tokens::{Token, Tokens, unescape};
use crate::engine::Seat;
use crate::files::record::formats::detect::{ends_in_result, opens_moves, opens_tag};
use crate::files::record::formats::fen;
use crate::files::record::{GameResult, Tags};

/// One game as it is written, not yet played.
#[derive(Default)]
pub(super) struct GameText<'a> {
    pub(super) tags: Tags,
    /// All of the game's text, which is cut into tokens again when it is played.
    pub(super) text: &'a str,
    /// The result that follows the moves.
    pub(super) result: Option<GameResult>,
    /// Who resigned, if a comment after the last move says so.
    pub(super) resigner: Option<Seat>,
    /// The comments that stand directly before the game.
    pub(super) preface: &'a str,
    /// Whether it has a variation, a comment or a sign.
    pub(super) has_analysis: bool,
    /// The bracket, `(` or `{`, if one was opened and never closed. It hides the rest of the game.
    pub(super) unclosed: Option<&'static str>,
}

impl<'a> GameText<'a> {
    /// Cuts the first game off `text`, and returns it with the rest. A game ends with its result,
    /// or where another clearly begins.
    pub(super) fn split_off(text: &'a str) -> Option<(Self, &'a str)> {
        let (preface, mut tokens) = start_of_game(Tokens::new(text))?;
        let mut game_text = Self { preface, has_analysis: !preface.is_empty(), ..Self::default() };
        if let Some((position, moves)) = fen::split_before_numbered_moves(tokens.rest) {
            game_text.tags.push("FEN", position);
            tokens = Tokens::new(moves);
        }
        let start = tokens.rest;
        let (mut move_count, mut open_variations) = (0_usize, 0_usize);
        let rest = loop {
            let before = tokens;
            match tokens.next() {
                _ if move_count > 0 && opens_with_position(before) => break before.rest,
                Some(Token::Tag { name, value })
                    if move_count == 0 && !game_text.is_second_event(name) =>
                {
                    game_text.tags.push(name, &unescape(value));
                }
                // Among the moves, a bracket such as `[sic]` is a remark.
                Some(Token::Tag { .. }) if move_count > 0 && !opens_tag(before.rest) => {
                    game_text.has_analysis = true
                }
                // Any other tag belongs to the next game.
                Some(Token::Tag { .. }) | None => {
                    if open_variations > 0 {
                        game_text.unclosed.get_or_insert("(");
                    }
                    break before.rest;
                }
                Some(Token::UnclosedComment) => game_text.unclosed = Some("{"),
                Some(Token::OpenVariation) => {
                    open_variations += 1;
                    game_text.has_analysis = true;
                }
                Some(Token::CloseVariation) => open_variations = open_variations.saturating_sub(1),
                Some(_) if open_variations > 0 => {}
                Some(Token::End(result)) => {
                    game_text.result = result;
                    // A star says that the game is unfinished, whatever a comment has said.
                    game_text.resigner = game_text.resigner.filter(|_| result.is_some());
                    let rest = after_closing_comments(start, tokens);
                    game_text.has_analysis |= rest.len() < tokens.rest.len();
                    break rest;
                }
                Some(Token::Number { digits: "1", stops: 1 }) if before.is_at_line_start => {
                    // A `1.` at the start of a line begins the next game, once this game has a
                    // move. A game with tags must have two moves, because some files number the
                    // second player's first move `1.` as well.
                    let moves_needed = if game_text.tags.is_empty() { 1 } else { 2 };
                    if move_count >= moves_needed {
                        break before.rest;
                    }
                }
                // A number without a full stop may be a move, such as a column of Connect Four.
                Some(Token::Move(_) | Token::Number { stops: 0, .. }) => {
                    move_count += 1;
                    // A comment about resigning counts only if no move follows it.
                    game_text.resigner = None;
                }
                Some(comment @ (Token::Comment(_) | Token::LineComment(_))) => {
                    game_text.resigner =
                        comment.words().as_deref().and_then(resigner).or(game_text.resigner);
                    game_text.has_analysis = true;
                }
                Some(signs @ Token::Annotation(_)) => {
                    game_text.has_analysis |=
                        signs.glyph().is_some() || signs.stray_remark().is_some()
                }
                Some(Token::Number { .. }) => {}
            }
        };
        game_text.text = &start[..start.len() - rest.len()];
        Some((game_text, rest))
    }

    /// Whether `name` is `Event`, and the game has that tag already. A second `Event` tag begins
    /// the next game, even if this one has no moves.
    fn is_second_event(&self, name: &str) -> bool {
        let is_event = |name: &str| name.eq_ignore_ascii_case("Event");
        is_event(name) && self.tags.iter().any(|(known, _)| is_event(known))
    }

    /// The moves outside all variations.
    ///
    /// A number without a full stop is usually the number of the move after it. It counts as a move
    /// if no move follows it, or if `numbers_are_moves`, as the columns of Connect Four are.
    pub(super) fn main_line(&self, numbers_are_moves: bool) -> impl Iterator<Item = &'a str> {
        let mut open_variations = 0_usize;
        let is_in_main_line = move |token: &Token| {
            match token {
                Token::OpenVariation => open_variations += 1,
                Token::CloseVariation => open_variations = open_variations.saturating_sub(1),
                _ => {}
            }
            open_variations == 0 && matches!(token, Token::Move(_) | Token::Number { .. })
        };
        let mut tokens = Tokens::new(self.text).filter(is_in_main_line).peekable();
        std::iter::from_fn(move || {
            loop {
                match (tokens.next()?, tokens.peek()) {
                    (Token::Move(word), _) => return Some(word),
                    (_, Some(Token::Move(_))) if !numbers_are_moves => {}
                    (Token::Number { digits, stops: 0 }, _) => return Some(digits),
                    _ => {}
                }
            }
        })
    }
}

/// Skips the comments that follow a result without a blank line, since they are the last word on
/// its game. `tokens` stands just after the result, in the game that begins `text`.
fn after_closing_comments<'a>(text: &str, mut tokens: Tokens<'a>) -> &'a str {
    let follows_closely = |tokens: Tokens| {
        let before = &text[..text.len() - tokens.rest.len()];
        before[before.trim_end().len()..].matches('\n').count() <= 1
    };
    while follows_closely(tokens) && matches!({ tokens }.next(), Some(Token::Comment(_))) {
        tokens.next();
    }
    tokens.rest
}

/// Skips what people put before and between games: titles, ruled lines and comments. Returns the
/// comments in braces that come last among those, and the game. Returns `None` if no game follows.
fn start_of_game<'a>(mut tokens: Tokens<'a>) -> Option<(&'a str, Tokens<'a>)> {
    let mut from_preface = tokens.rest;
    loop {
        let mut after = tokens;
        match after.next()? {
            _ if opens_with_position(tokens) => break,
            Token::Comment(_) => {
                tokens = after;
                continue;
            }
            Token::LineComment(_) => tokens = after,
            Token::UnclosedComment => break,
            _ if opens_tag(tokens.rest) => break,
            // A tag without quotes can't be told from a title such as `[The end]`. So it is taken
            // for a tag only if a game follows it.
            Token::Tag { value, .. } if tokens.is_at_line_start && !value.is_empty() => {
                let after = past_unquoted_tags(after);
                if opens_tag(after.rest) || opens_game(after.rest) {
                    break;
                }
                tokens = after;
            }
            _ if opens_game(tokens.rest) => break,
            _ => tokens.skip_line(),
        }
        from_preface = tokens.rest;
    }
    Some((&from_preface[..from_preface.len() - tokens.rest.len()], tokens))
}

/// Whether a line begins here with a chess position and then its moves, as people post them. Such a
/// position stands for a `FEN` tag.
fn opens_with_position(tokens: Tokens) -> bool {
    tokens.is_at_line_start && fen::split_before_numbered_moves(tokens.rest).is_some()
}

/// Skips comments, and tags that lack their quotes.
fn past_unquoted_tags(mut tokens: Tokens) -> Tokens {
    loop {
        let mut after = tokens;
        match after.next() {
            Some(Token::Tag { .. } | Token::Comment(_) | Token::LineComment(_))
                if !opens_tag(tokens.rest) =>
            {
                tokens = after
            }
            _ => return tokens,
        }
    }
}

fn opens_game(text: &str) -> bool {
    opens_moves(text) || is_numbered_or_ended(text)
}

/// Whether the first line of `text` has a numbered move, or a result after other words. Such a line
/// is never a title, however bad its moves are. A date such as `24.12.2025` doesn't count as a
/// numbered move.
pub(super) fn is_numbered_or_ended(text: &str) -> bool {
    /// How many bytes are looked at. A whole file may be one line, and searching all of it for each
    /// game would take quadratic time.
    const LOOKAHEAD: usize = 1 << 10;
    let line = text[..text.floor_char_boundary(LOOKAHEAD)].lines().next().unwrap_or_default();
    let mut pairs = Tokens::new(line).zip(Tokens::new(line).skip(1));
    ends_in_result(line)
        || pairs.any(|pair| {
            matches!(
                pair,
                (Token::Number { stops: 1.., .. }, Token::Move(_)) | (_, Token::End(Some(_)))
            )
        })
}

/// The seat that resigned, if `comment` is `White resigns` or `Black resigns`.
fn resigner(comment: &str) -> Option<Seat> {
    let mut words = comment.trim().trim_end_matches('.').split_whitespace();
    match [words.next(), words.next(), words.next()] {
        [Some("White"), Some("resigns"), None] => Some(Seat::FIRST),
        [Some("Black"), Some("resigns"), None] => Some(Seat::SECOND),
        _ => None,
    }
}
