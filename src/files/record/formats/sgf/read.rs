//! Plays each game of an SGF file: first its main line, and then its variations and notes.

use anyhow::{Result, ensure};

use super::ending::end_as_stated;
use super::game_text::{GameText, find_game};
use super::nodes::SgfNode;
use super::tokens::{Property, unescape};
use super::tree_parts::{TreePart, TreeParts};
use super::{FREELY_WORDED, header, is_in_record, notes, start, write};
use crate::engine::{FiveRule, Game, ListError, Rejected, Rules, RulesError, Seat};
use crate::files::note::Note;
use crate::files::record::formats::read::Extent;
use crate::files::record::variations::{MOST_NODES, VariationBuilder};
use crate::files::record::{Record, RuleFlags};

/// Reads the games of a file. Each is replayed only when it is asked for.
pub(crate) fn read(
    text: String,
    flags: RuleFlags,
    extent: Extent,
) -> Result<impl Iterator<Item = Result<Record>>> {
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
        Some(match read_game(&game_text, trailer, &flags, extent) {
            Ok(record) => Ok(Record { line: Some(line), ..record }),
            Err(error) => Err(error.context(format!("the game at line {line}"))),
        })
    }))
}

/// Plays one game. `trailer` is the text between this game and the next.
fn read_game(
    game_text: &GameText,
    trailer: &str,
    flags: &RuleFlags,
    extent: Extent,
) -> Result<Record> {
    ensure!(game_text.nesting <= MOST_NODES, "its brackets nest over {MOST_NODES} deep");
    let rules = header::rules(game_text, flags)?;
    let players = header::players(game_text, &rules)?;
    let Start { rules, nodes: start_nodes, refusal } = Start::of(game_text, rules);
    let mut record = Record::new(Game::new(rules), players, header::date(game_text));
    (record.stated_clock, record.tags) = (header::clock(game_text), header::tags(game_text)?);

    let parts = TreeParts::new(game_text.text, start_nodes);
    let has_variations =
        play_main_line(&mut record, parts.clone()).any(|part| matches!(part, TreePart::Node(_)));
    if let (Some(refusal), Some(_)) = (refusal, &record.flaw) {
        return Err(refusal.into());
    }
    let bracket_error = bracket_error(game_text, trailer);
    // In a game with variations, a wrong bracket is reported as damage to those, further down.
    if !has_variations && let Some(reason) = bracket_error.clone() {
        record.flaw.get_or_insert(ListError { ply: record.game.history().len() + 1, reason });
    }
    if record.flaw.is_none() && record.game.rules().players() == 2 {
        end_as_stated(&mut record, game_text);
    }
    let note_in = note_reader(game_text, &record);
    let has_note = |part| matches!(part, TreePart::Node(node) if !note_in(node).is_empty());
    if has_variations || (extent == Extent::Tree && parts.clone().any(has_note)) {
        let mut builder = VariationBuilder::new(&record.game);
        read_analysis(&mut builder, parts, &record, note_in);
        if has_variations && bracket_error.is_some() {
            builder.note_loss(
                "the brackets of the variations don't match, so some may be lost".into(),
            );
        }
        builder.finish(&mut record);
    }
    Ok(record)
}

/// The position from which a game is played.
struct Start {
    rules: Rules,
    /// The number of nodes whose stones are in that position.
    nodes: usize,
    /// Why the file's stones make no start. They may still be playable as moves, as a finished
    /// game's are.
    refusal: Option<RulesError>,
}

impl Start {
    fn of(game_text: &GameText, rules: Rules) -> Self {
        let set_up = start::read(TreeParts::new(game_text.text, 0), &rules).ok().flatten();
        match set_up.map(|(set_up, nodes)| (rules.starting_from(set_up), nodes)) {
            Some((Ok(rules), nodes)) => Self { rules, nodes, refusal: None },
            Some((Err(refusal), _)) => Self { rules, nodes: 0, refusal: Some(refusal) },
            None => Self { rules, nodes: 0, refusal: None },
        }
    }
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

/// Gives what is written in a node, apart from the properties that an export makes afresh.
fn note_reader<'a>(game_text: &'a GameText, record: &Record) -> impl Fn(SgfNode) -> Note + use<'a> {
    let (size, own_header) = (record.game.rules().size(), write::header(record));
    let is_header = move |property: Property| match &*property.name() {
        // These describe the file, and the program that wrote it.
        "FF" | "CA" | "AP" => true,
        // A rule or a clock in other words than ours is carried along.
        name if FREELY_WORDED.contains(&name) => own_header.iter().any(|(own, value)| {
            *own == name && property.value().map(unescape).as_ref() == Some(value)
        }),
        name => is_in_record(name) && game_text.property(name) == Some(property),
    };
    move |node| notes::read(node, size, &is_header)
}

/// Plays the main line, which takes the first branch each time, and so ends at the first closing
/// bracket. Returns the rest of the game.
fn play_main_line<'a>(record: &mut Record, mut parts: TreeParts<'a>) -> TreeParts<'a> {
    let size = record.game.rules().size();
    // The node that could not be played, provided that no move follows it.
    let mut unplayable_last_node = None;
    loop {
        match parts.next() {
            None | Some(TreePart::Close) => break,
            Some(TreePart::Node(node)) if record.flaw.is_none() => {
                record.flaw = node.play(&mut record.game).err();
                if record.flaw.is_some() {
                    unplayable_last_node = Some(node);
                }
            }
            Some(TreePart::Node(node)) if node.changes_board(size) => unplayable_last_node = None,
            Some(TreePart::Open | TreePart::Node(_)) => {}
        }
    }
    match unplayable_last_node {
        // Our games have no passes, but those at the end of a game change nothing, and are no flaw.
        Some(node) if !node.changes_board(size) => record.flaw = None,
        Some(node) => end_if_foul(record, node),
        None => {}
    }
    parts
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

/// Goes through the whole game again, and adds its variations and notes to the main line of `record`.
fn read_analysis(
    builder: &mut VariationBuilder,
    parts: TreeParts,
    record: &Record,
    note_in: impl Fn(SgfNode) -> Note,
) {
    builder.back_to(0);
    // For each bracket that is open, the number of steps that were played before it. An entry is
    // `None` if an illegal move had stopped the line before that bracket.
    let mut branches = vec![None];
    // `goes_on` is false after an illegal move, so that the rest of that branch is skipped.
    let (mut is_main_line, mut goes_on) = (true, true);
    for part in parts.skip(1) {
        match part {
            _ if builder.is_full() => break,
            TreePart::Open => {
                branches.push(goes_on.then_some(builder.depth()));
                builder.begin_variation();
            }
            TreePart::Close => {
                let depth = branches.pop().flatten();
                (is_main_line, goes_on) = (false, depth.is_some());
                builder.back_to(depth.unwrap_or(builder.depth()));
            }
            TreePart::Node(node) => {
                let play = |game: &mut Game| node.play(game);
                goes_on &= match is_main_line {
                    _ if !goes_on => false,
                    // An illegal move here has been reported already, as the record's flaw. If there is
                    // none, this node is a last foul or pass, whose words are kept too.
                    true => builder.try_play(play).is_ok() || record.flaw.is_none(),
                    false => builder.play(play),
                };
                if goes_on {
                    builder.annotate(note_in(node), "\n");
                }
            }
        }
    }
}
