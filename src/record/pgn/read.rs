//! Reads PGN as real programs write it.

use anyhow::{Result, bail};

use super::LIMITS_TAG;
use crate::engine::chess::ChessRules;
use crate::engine::{Command, Family, Game, ListError, Rejected, Rules, Seat, excerpt};
use crate::player::{PlayerKind, printable};
use crate::record::{Record, named};

/// Real games go on past a threefold repetition and 50 quiet moves, which only allow a claim.
const AUTOMATIC_LIMITS: (u8, u8) = (5, 75);

#[derive(Debug, PartialEq, Eq)]
enum Token<'a> {
    Tag(&'a str, String),
    Comment(&'a str),
    /// A comment that runs into the next game, or to the end of the file.
    Unclosed,
    Open,
    Close,
    Word(&'a str),
}

/// Cuts the first token off `text`.
fn token<'a>(text: &mut &'a str) -> Option<Token<'a>> {
    let rest = text.trim_start();
    let until = |end: char| rest[1..].split_once(end).unwrap_or((&rest[1..], ""));
    let (token, after) = match rest.chars().next()? {
        '{' => comment(&rest[1..]),
        ';' | '%' => (Token::Comment(until('\n').0), until('\n').1),
        '(' => (Token::Open, &rest[1..]),
        ')' => (Token::Close, &rest[1..]),
        '[' => tag(&rest[1..]),
        _ => {
            let ends_word = |(at, symbol): &(usize, char)| {
                *at > 0 && (symbol.is_whitespace() || "{;()[$*".contains(*symbol))
            };
            let (word, after) =
                rest.split_at(rest.char_indices().find(ends_word).map_or(rest.len(), |(at, _)| at));
            (Token::Word(word), after)
        }
    };
    *text = after;
    Some(token)
}

fn comment(text: &str) -> (Token<'_>, &str) {
    let is_end =
        |&(at, found): &(usize, &str)| found == "}" || text[at..].starts_with("\n[Event \"");
    match text.match_indices(['}', '\n']).find(is_end) {
        Some((at, "}")) => (Token::Comment(&text[..at]), &text[at + 1..]),
        Some((at, _)) => (Token::Unclosed, &text[at..]),
        None => (Token::Unclosed, ""),
    }
}

/// Reads `Name "value"]`. The value ends at a quote before a bracket, since not every program
/// escapes the quotes within it, and at the latest with its line.
fn tag(text: &str) -> (Token<'_>, &str) {
    let (name, rest) = text.split_at(text.find(['"', ']', '\n']).unwrap_or(text.len()));
    let Some(mut rest) = rest.strip_prefix('"') else {
        return (Token::Tag(name.trim(), String::new()), rest.get(1..).unwrap_or_default());
    };
    let mut value = String::new();
    while let Some(symbol) = rest.chars().next().filter(|&symbol| symbol != '\n') {
        rest = &rest[symbol.len_utf8()..];
        match symbol {
            '"' if let Some(after) = rest.trim_start_matches(' ').strip_prefix(']') => {
                return (Token::Tag(name.trim(), value), after);
            }
            '\\' if rest.starts_with(['"', '\\']) => {
                value.push_str(&rest[..1]);
                rest = &rest[1..];
            }
            _ => value.push(symbol),
        }
    }
    (Token::Tag(name.trim(), value), rest)
}

/// One game as it is written, not yet played.
#[derive(Default)]
struct Script {
    tags: Vec<(String, String)>,
    moves: Vec<String>,
    resigner: Option<Seat>,
    /// The bracket that was never closed, and so hides the rest of the game.
    unclosed: Option<&'static str>,
}

/// The games are replayed one at a time, as they are asked for.
pub(crate) fn read(text: String) -> impl Iterator<Item = Result<Record>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let mut rest = &text[done..];
        let script = script(&mut rest)?;
        done = text.len() - rest.len();
        Some(play(script))
    })
}

/// Cuts the first game off `text`. It ends with its result, or where another plainly begins.
fn script(text: &mut &str) -> Option<Script> {
    let (mut script, mut variations) = (Script::default(), 0_usize);
    loop {
        let before = *text;
        match token(text) {
            Some(Token::Tag(name, value))
                if script.moves.is_empty() && !(name == "Event" && script.has_tag(name)) =>
            {
                script.tags.push((printable(name), printable(&value)));
            }
            Some(Token::Tag(..)) | None => {
                *text = before;
                script.unclosed = script.unclosed.or((variations > 0).then_some("("));
                return (!script.tags.is_empty() || !script.moves.is_empty()).then_some(script);
            }
            Some(Token::Unclosed) => script.unclosed = Some("{"),
            Some(Token::Open) => variations += 1,
            Some(Token::Close) => variations = variations.saturating_sub(1),
            Some(_) if variations > 0 => {}
            Some(Token::Comment(words)) => {
                match words.replace('\n', " ").trim().trim_end_matches('.') {
                    "White resigns" => script.resigner = Some(Seat::FIRST),
                    "Black resigns" => script.resigner = Some(Seat::SECOND),
                    _ => {}
                }
            }
            Some(Token::Word(result @ ("1-0" | "0-1" | "1/2-1/2" | "½-½" | "*"))) => {
                if !script.has_tag("Result") {
                    script.tags.push(("Result".into(), result.replace('½', "1/2")));
                }
                return Some(script);
            }
            Some(Token::Word(word))
                if word.starts_with("1.")
                    && !word.starts_with("1..")
                    && !script.moves.is_empty() =>
            {
                *text = before;
                return Some(script);
            }
            Some(Token::Word(word)) if is_a_move(word) => {
                script.moves.push(word.to_string());
                script.resigner = None;
            }
            Some(Token::Word(_)) => {}
        }
    }
}

/// Anything but a move number, a NAG or a sign of evaluation. The engine judges the rest.
fn is_a_move(word: &str) -> bool {
    let bare = word.trim_start_matches(|symbol: char| symbol.is_ascii_digit() || symbol == '.');
    bare == "--" || (bare.contains(char::is_alphanumeric) && !word.starts_with('$') && word != "N")
}

impl Script {
    fn has_tag(&self, name: &str) -> bool {
        self.tags.iter().any(|(known, _)| known == name)
    }
}

fn play(script: Script) -> Result<Record> {
    let mut record = Record { tags: script.tags, ..Record::new(Game::default(), Vec::new(), None) };
    let variant = record.tag("Variant").unwrap_or_default();
    if !["", "standard", "chess", "normal", "from position"]
        .contains(&variant.to_lowercase().as_str())
    {
        bail!("this is a game of {}, and only standard chess can be read", excerpt(variant));
    }

    let mut chess = ChessRules::standard();
    let limits = record.tag(LIMITS_TAG).and_then(|limits| limits.split_once(' '));
    let limits = limits.and_then(|(times, moves)| times.parse().ok().zip(moves.parse().ok()));
    (chess.repetitions, chess.quiet_moves) =
        limits.filter(|&(times, moves)| times > 1 && moves > 0).unwrap_or(AUTOMATIC_LIMITS);
    if let Some(fen) = record.tag("FEN").filter(|fen| !fen.is_empty()) {
        chess.set_fen(fen)?;
    }
    record.game = Game::new(Rules::new("Chess", "", Family::Chess(Box::new(chess)))?);

    let player = |side| {
        let name = record.tag(side).filter(|name| !["", "?"].contains(name));
        named(name.unwrap_or(side), PlayerKind::Human)
    };
    record.players = vec![player("White")?, player("Black")?];
    let noon = record.tag("Date").map(|date| format!("{}T12:00Z", date.replace('.', "-")));
    record.date = noon.and_then(|noon| noon.parse().ok());

    record.flaw = script.moves.iter().try_for_each(|word| record.game.play_list(word)).err();
    if let (Some(bracket), None) = (script.unclosed, &record.flaw) {
        record.flaw = Some(ListError {
            ply: record.game.plies() + 1,
            reason: Rejected::syntax(bracket, "it a closing bracket"),
        });
    }
    if let Some(seat) =
        script.resigner.filter(|_| record.flaw.is_none() && !record.game.status().is_over())
    {
        record.game.apply(seat, Command::Resign)?;
    }
    Ok(record)
}
