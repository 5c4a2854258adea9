//! Plays each game of an SGF file: first its main line, and then its variations.

use anyhow::{Result, ensure};

use super::ending::end_as_stated;
use super::game_text::{GameText, find_game};
use super::header;
use super::nodes::SgfNode;
use super::tokens::{Token, Tokens};
use crate::engine::{FiveRule, Game, ListError, Rejected, Seat};
use crate::files::record::variations::{MOST_NODES, VariationBuilder};
use crate::files::record::{Record, RuleFlags};

/// Reads the games of a file. Each is replayed only when it is asked for.
pub(crate) fn read(text: String, flags: RuleFlags) -> Result<impl Iterator<Item = Result<Record>>> {
    let (mut next_start, mut previous_start, mut line) = (find_game(&text), 0, 1);
    ensure!(next_start.is_some(), "there is no game in this file");
    Ok(std::iter::from_fn(move || {
        let start = next_start?;
        line += text[previous_start..start].matches('\n').count();
        previous_start = start;
        let (game_text, rest) = GameText::split_off(&text[start..]);
        let gap_length = find_game(rest);
        next_start = gap_length.map(|length| start + game_text.text.len() + length);
        let trailer = &rest[..gap_length.unwrap_or(rest.len())];
        Some(match read_game(&game_text, trailer, &flags) {
            Ok(record) => Ok(Record { line: Some(line), ..record }),
            Err(error) => Err(error.context(format!("the game at line {line}"))),
        })
    }))
}

/// Plays one game. `trailer` is the text between this game and the next.
fn read_game(game_text: &GameText, trailer: &str, flags: &RuleFlags) -> Result<Record> {
    ensure!(game_text.nesting <= MOST_NODES, "its brackets nest over {MOST_NODES} deep");
    let rules = header::rules(game_text, flags)?;
    let players = header::players(game_text, &rules)?;
    let mut record = Record::new(Game::new(rules), players, header::date(game_text));
    record.stated_clock = header::clock(game_text);
    let (branches, mut parts) = play_main_line(&mut record, TreeParts::new(game_text.text));

    let has_variations = parts.clone().any(|part| matches!(part, TreePart::Node(_)));
    let bracket_error = bracket_error(game_text, trailer);
    // In a game with variations, a wrong bracket is reported as damage to those, further down.
    if !has_variations && let Some(reason) = bracket_error.clone() {
        record.flaw.get_or_insert(ListError { ply: record.game.history().len() + 1, reason });
    }
    if record.flaw.is_none() && record.game.rules().players() == 2 {
        end_as_stated(&mut record, game_text);
    }
    if has_variations {
        let mut builder = VariationBuilder::new(&record.game);
        play_variations(&mut builder, branches, &mut parts);
        if bracket_error.is_some() {
            builder.note_loss(
                "the brackets of the variations don't match, so some may be lost".into(),
            );
        }
        builder.finish(&mut record);
    }
    Ok(record)
}

/// Says what is wrong with the game's round brackets, if anything is. Moves in the `trailer`, which
/// is the text after the game, show that a stray `)` has ended the game too early.
fn bracket_error(game_text: &GameText, trailer: &str) -> Option<Rejected> {
    if [";B[", ";W["].iter().any(|move_start| trailer.contains(move_start)) {
        Some(Rejected::Illegal("a \")\" ends the game before its moves".into()))
    } else if !game_text.is_closed {
        // The message puts "give" before these words.
        Some(Rejected::syntax("(", "it a closing bracket"))
    } else {
        None
    }
}

/// For each bracket that is open, the number of steps that were played before it. An entry is
/// `None` if an illegal move had stopped the line before that bracket.
type Branches = Vec<Option<usize>>;

/// Plays the main line, which takes the first branch each time, and so ends at the first closing
/// bracket. Returns the brackets that are open there, and the rest of the game.
fn play_main_line<'a>(record: &mut Record, mut parts: TreeParts<'a>) -> (Branches, TreeParts<'a>) {
    let (mut branches, size) = (Branches::new(), record.game.rules().size());
    // The node that could not be played, provided that no move follows it.
    let mut unplayable_last_node = None;
    let rest = loop {
        let before = parts.clone();
        match parts.next() {
            None | Some(TreePart::Close) => break before,
            Some(TreePart::Open) => {
                branches.push(record.flaw.is_none().then_some(record.game.history().len()));
            }
            Some(TreePart::Node(node)) if record.flaw.is_none() => {
                record.flaw = node.play(&mut record.game).err();
                if record.flaw.is_some() {
                    unplayable_last_node = Some(node);
                }
            }
            Some(TreePart::Node(node)) if node.changes_board(size) => unplayable_last_node = None,
            Some(TreePart::Node(_)) => {}
        }
    };
    match unplayable_last_node {
        // Our games have no passes, but those at the end of a game change nothing, and are no flaw.
        Some(node) if !node.changes_board(size) => record.flaw = None,
        Some(node) => end_if_foul(record, node),
        None => {}
    }
    (branches, rest)
}

/// Ends a game of renju as lost by Black, if its `last` node could not be played because it holds a
/// forbidden move.
fn end_if_foul(record: &mut Record, last: SgfNode) {
    let (game, rules) = (&record.game, record.game.rules());
    let is_foul = |mv: &_| matches!(game.clone().play(*mv), Err(Rejected::Illegal(_)));
    if rules.five_rule() == Some(FiveRule::Renju)
        && game.status().turn() == Some(Seat::FIRST)
        && let Some(mv) = last.black_move(rules.size()).filter(is_foul)
    {
        record.end_on_foul(mv);
    }
}

/// Plays the rest of a game, from the bracket that closes its main line.
fn play_variations(builder: &mut VariationBuilder, mut branches: Branches, parts: &mut TreeParts) {
    // False after an illegal move, so that the rest of that branch is skipped.
    let mut goes_on = false;
    for part in parts {
        match part {
            _ if builder.is_full() => break,
            TreePart::Open => branches.push(goes_on.then_some(builder.depth())),
            TreePart::Close => {
                let depth = branches.pop().flatten();
                goes_on = depth.is_some();
                if let Some(depth) = depth {
                    builder.back_to(depth);
                }
            }
            TreePart::Node(node) => goes_on = goes_on && builder.play(|game| node.play(game)),
        }
    }
}

/// A piece of a game's tree: a round bracket, or a node.
enum TreePart<'a> {
    Open,
    Close,
    /// A node with at least one property.
    Node(SgfNode<'a>),
}

/// An iterator over a game's brackets and nodes, in the order of the file.
#[derive(Clone)]
struct TreeParts<'a> {
    tokens: Tokens<'a>,
    /// Whether the last token was a property, so that another belongs to the same node.
    is_in_node: bool,
}

impl<'a> TreeParts<'a> {
    fn new(text: &'a str) -> Self {
        Self { tokens: Tokens { rest: text }, is_in_node: false }
    }
}

impl<'a> Iterator for TreeParts<'a> {
    type Item = TreePart<'a>;

    fn next(&mut self) -> Option<TreePart<'a>> {
        loop {
            let before = self.tokens;
            let token = self.tokens.next()?;
            let was_in_node = self.is_in_node;
            self.is_in_node = matches!(token, Token::Property(_));
            match token {
                Token::Open => return Some(TreePart::Open),
                Token::Close => return Some(TreePart::Close),
                Token::Property(_) if !was_in_node => return Some(TreePart::Node(SgfNode(before))),
                Token::Property(_) | Token::Semicolon => {}
            }
        }
    }
}
