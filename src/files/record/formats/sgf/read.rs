//! Plays each game of an SGF file: first its main line, and then its variations.

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::game_text::{Script, find_game};
use super::header;
use super::nodes::Node;
use super::tokens::{Token, Tokens};
use crate::engine::{FiveRule, Game, ListError, Rejected, Seat};
use crate::files::record::formats::detect::SAMPLE;
use crate::files::record::variations::{MOST_NODES, VariationBuilder};
use crate::files::record::{GameResult, Record, RuleFlags};
use crate::rulebook::encoding::normalize_lines;

/// Decodes a file by the character set that its first game names in the `CA` property. Returns
/// `None` if there is no such property to go by.
///
/// An editor that converts a file leaves `CA` as it was. So `CA` is ignored in a file that is valid
/// UTF-8, and if it says UTF-8 in a file that is not.
pub(crate) fn decode_by_charset(content: &[u8]) -> Option<String> {
    if str::from_utf8(content).is_ok() {
        return None;
    }
    // This is a plain search, and not a parse: until the file is decoded, half of a two-byte
    // character may look like a bracket, and hide the property.
    let start = String::from_utf8_lossy(&content[..content.len().min(SAMPLE)]);
    let (name, _) = start.split_once("CA[")?.1.split_once(']')?;
    let charset = Encoding::for_label(name.as_bytes())?;
    let is_usable = charset != UTF_8 && charset.is_ascii_compatible();
    is_usable.then(|| normalize_lines(charset.decode(content).0.into_owned()))
}

/// The games are replayed one at a time, as they are asked for.
pub(crate) fn read(text: String, flags: RuleFlags) -> Result<impl Iterator<Item = Result<Record>>> {
    let (mut next, mut counted, mut line) = (find_game(&text), 0, 1);
    ensure!(next.is_some(), "there is no game in this file");
    Ok(std::iter::from_fn(move || {
        let start = next?;
        line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
        let (script, rest) = Script::split_off(&text[start..]);
        let gap = find_game(rest);
        next = gap.map(|gap| start + script.text.len() + gap);
        Some(match record(&script, &rest[..gap.unwrap_or(rest.len())], &flags) {
            Ok(record) => Ok(Record { line: Some(line), ..record }),
            Err(error) => Err(error.context(format!("the game at line {line}"))),
        })
    }))
}

/// `trailer` is the text between this game and the next.
fn record(script: &Script, trailer: &str, flags: &RuleFlags) -> Result<Record> {
    ensure!(script.nesting <= MOST_NODES, "its brackets nest over {MOST_NODES} deep");
    let rules = header::rules(script, flags)?;
    let players = header::players(script, &rules)?;
    let mut record = Record::new(Game::new(rules), players, header::date(script));
    let (branches, mut walk) = play_main_line(&mut record, Walk::new(script.text));

    let has_strays = [";B[", ";W["].iter().any(|stray| trailer.contains(stray));
    let stray =
        has_strays.then(|| Rejected::Illegal("a \")\" ends the game before its moves".into()));
    let unclosed = (!script.is_closed).then(|| Rejected::syntax("(", "it a closing bracket"));
    let has_variations = walk.clone().any(|part| matches!(part, Part::Node(_)));
    let damage = stray.or(unclosed);
    if let Some(reason) = damage.clone().filter(|_| !has_variations) {
        record.flaw.get_or_insert(ListError { ply: record.game.history().len() + 1, reason });
    }
    if record.flaw.is_none() && record.game.rules().players() == 2 {
        finish(&mut record, script);
    }
    if has_variations {
        let mut builder = VariationBuilder::new(&record.game);
        play_variations(&mut builder, branches, &mut walk);
        if damage.is_some() {
            builder.note_loss(
                "the brackets of the variations don't match, so some may be lost".into(),
            );
        }
        builder.finish(&mut record);
    }
    Ok(record)
}

/// For each bracket that is open, the number of steps before it. There is none if its line has
/// stopped at a bad move by then.
type Branches = Vec<Option<usize>>;

/// The main line takes the first branch each time, and so ends at the first closing bracket.
/// Returns the rest of the game from there.
fn play_main_line<'a>(record: &mut Record, mut walk: Walk<'a>) -> (Branches, Walk<'a>) {
    let (mut branches, size) = (Branches::new(), record.game.rules().size());
    // The node that could not be played, until a move follows it.
    let mut bad_end = None;
    let rest = loop {
        let before = walk.clone();
        match walk.next() {
            None | Some(Part::Close) => break before,
            Some(Part::Open) => {
                branches.push(record.flaw.is_none().then_some(record.game.history().len()));
            }
            Some(Part::Node(node)) if record.flaw.is_none() => {
                record.flaw = node.play(&mut record.game).err();
                bad_end = record.flaw.as_ref().and(Some(node));
            }
            Some(Part::Node(node)) => bad_end = bad_end.filter(|_| !node.acts(size)),
        }
    };
    match bad_end {
        // Passes at the end of a game change nothing.
        Some(node) if !node.acts(size) => record.flaw = None,
        Some(node) => settle_foul(record, node),
        None => {}
    }
    (branches, rest)
}

fn settle_foul(record: &mut Record, last: Node) {
    let (game, rules) = (&record.game, record.game.rules());
    let is_foul = |mv: &_| matches!(game.clone().play(*mv), Err(Rejected::Illegal(_)));
    if rules.five_rule() == Some(FiveRule::Renju)
        && game.status().turn() == Some(Seat::FIRST)
        && let Some(mv) = last.black_move(rules.size()).filter(is_foul)
    {
        record.end_on_foul(mv);
    }
}

/// Ends the game as the file says, where its moves have not.
fn finish(record: &mut Record, script: &Script) {
    let shown = GameResult::of(&record.game);
    if let Some((result, on_time)) = header::result(script).filter(|it| Some(it.0) != shown) {
        record.stated_result = Some(result);
        result.end(&mut record.game, on_time);
    }
}

fn play_variations(builder: &mut VariationBuilder, mut branches: Branches, walk: &mut Walk) {
    let mut goes_on = false;
    for part in walk {
        match part {
            _ if builder.is_full() => break,
            Part::Open => branches.push(goes_on.then_some(builder.depth())),
            Part::Close => {
                let depth = branches.pop().flatten();
                goes_on = depth.map(|depth| builder.back_to(depth)).is_some();
            }
            Part::Node(node) => goes_on = goes_on && builder.play(|game| node.play(game)),
        }
    }
}

enum Part<'a> {
    Open,
    Close,
    /// A node with at least one property.
    Node(Node<'a>),
}

/// A game's brackets and nodes, in the order of the file.
#[derive(Clone)]
struct Walk<'a> {
    tokens: Tokens<'a>,
    is_in_node: bool,
}

impl<'a> Walk<'a> {
    fn new(text: &'a str) -> Self {
        Self { tokens: Tokens { rest: text }, is_in_node: false }
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Part<'a>;

    fn next(&mut self) -> Option<Part<'a>> {
        loop {
            let before = self.tokens;
            let token = self.tokens.next()?;
            let is_property = matches!(token, Token::Property(_));
            match (token, std::mem::replace(&mut self.is_in_node, is_property)) {
                (Token::Open, _) => return Some(Part::Open),
                (Token::Close, _) => return Some(Part::Close),
                (Token::Property(_), false) => return Some(Part::Node(Node(before))),
                (Token::Property(_) | Token::Node, _) => {}
            }
        }
    }
}
