//! Writes a game, with its variations and notes, as SGF.

use super::header::{GOMOKU_PRESETS, stated_rule};
use super::nodes::point;
use super::tokens::{escape, unescape};
use super::{CHESS, GOMOKU, PLAYERS, RULES, STEP, TAGS, colour, notes, start};
use crate::engine::{Action, Move, Rules, Seat, Step};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::files::note::Note;
use crate::files::record::formats::day::{day_for_sgf, day_of};
use crate::files::record::formats::paragraph::Paragraph;
use crate::files::record::formats::{psq, time_control};
use crate::files::record::{GameResult, Record};

pub(crate) fn write(record: &Record) -> String {
    let tree = record.tree();
    let note = tree.note(MoveTree::ROOT).cloned().unwrap_or_default();
    format!("(;{}\n{}\n", root(record, &note), nodes(record, &tree))
}

/// The names of the record's tags that SGF has no property for.
pub(crate) fn tags_left_out(record: &Record) -> impl Iterator<Item = &str> {
    // These say what the rules, the players and the moves say.
    const IN_THE_GAME: [&str; 8] =
        ["White", "Black", "Result", "Variant", "SetUp", "FEN", "TimeControl", "DrawLimits"];
    let is_held = |name: &str| {
        TAGS.map(|(_, tag)| tag)
            .iter()
            .chain(&IN_THE_GAME)
            .any(|held| held.eq_ignore_ascii_case(name))
    };
    record.tags.known().map(|(name, _)| name).filter(move |name| !is_held(name))
}

/// The properties of the root node: those that describe the whole game, and the start's `note`.
fn root(record: &Record, note: &Note) -> String {
    let rules = record.game.rules();
    let carried = |name: &str| notes::others(note).find(|other| other.name() == name);
    let own = header(record)
        .into_iter()
        .filter(|(name, _)| !super::FREELY_WORDED.contains(name) || carried(name).is_none());
    let mut root: String = own.map(|(name, value)| format!("{name}[{}]", escape(&value))).collect();

    let set_up = rules
        .set_up()
        .filter(|_| has_colours(rules))
        .and_then(|set_up| start::write(set_up, rules));
    let rest_of_rules = if set_up.is_some() { rules.without_set_up() } else { rules.clone() };
    let is_preset = rules.five_rule().is_some()
        && rest_of_rules.set_up().is_none()
        && GOMOKU_PRESETS.iter().any(|(_, preset)| preset.name() == rules.name());
    let names_the_rule =
        |words: &str| stated_rule(&unescape(words)).is_ok_and(|rule| rule == rules.five_rule());
    if !is_preset || !carried("RU").and_then(|rule| rule.value()).is_none_or(names_the_rule) {
        root += &format!("{RULES}[{}]", escape(&rest_of_rules.to_json().to_string()));
    }
    if !has_colours(rules) {
        root += PLAYERS;
        root.extend(record.players.iter().map(|player| format!("[{}]", escape(player.name()))));
    }
    root + &set_up.unwrap_or_default() + &notes::write(note, rules.size(), true)
}

/// The standard's properties for the game as a whole, each with its value.
pub(super) fn header(record: &Record) -> Vec<(&'static str, String)> {
    let (rules, size) = (record.game.rules(), record.game.rules().size());
    let (rule, is_chess) = (rules.five_rule(), rules.is_chess());
    let sides = match (size.width(), size.height()) {
        (width, height) if width == height => width.to_string(),
        (width, height) => format!("{width}:{height}"),
    };
    let name = |seat: usize| has_colours(rules).then(|| record.players[seat].name().to_string());
    let (time, overtime) = record.time_control().map(time_control::to_sgf).unzip();
    let known_tag = |tag: &str| {
        record.tags.known().find(|(name, _)| name.eq_ignore_ascii_case(tag)).map(|(_, value)| value)
    };
    let tags = TAGS.map(|(property, tag)| match property {
        "DT" => (property, known_tag(tag).map(day_for_sgf).or(record.date.map(day_of))),
        _ => (property, known_tag(tag).map(String::from)),
    });
    let before_tags = [
        // The version of the file format.
        ("FF", Some("4".into())),
        // SGF has game numbers for gomoku and chess, but for none of our other games.
        ("GM", rule.map(|_| GOMOKU).or(is_chess.then_some(CHESS)).map(String::from)),
        ("CA", Some("UTF-8".into())),
        ("SZ", (!size.is_layered()).then_some(sides)),
        ("RU", rule.map(|rule| psq::group_name(rule).into())),
        ("PB", name(0)),
        ("PW", name(1)),
    ];
    let after_tags = [
        ("TM", time),
        ("OT", overtime.flatten()),
        ("RE", result(record).filter(|_| has_colours(rules))),
    ];
    let all = before_tags.into_iter().chain(tags).chain(after_tags);
    all.filter_map(|(name, value)| Some((name, value?))).collect()
}

/// Whether the seats can be called Black and White, in that order. In chess they can't, since White
/// moves first.
fn has_colours(rules: &Rules) -> bool {
    rules.players() == 2 && !rules.is_chess()
}

/// The value of `RE`: `0` for a draw, or else the winner, a plus sign, and `R` for a resignation,
/// `T` for a time-out or `F` for a forfeit.
fn result(record @ Record { game, foul, .. }: &Record) -> Option<String> {
    let GameResult::Win(winner) = GameResult::of(game)? else { return Some("0".into()) };
    let cause = match game.history().last()?.action() {
        Action::Resign if foul.is_some() => "F",
        Action::Resign => "R",
        Action::TimeOut if record.commentary_on(game).ends_with_claim() => "F",
        Action::TimeOut => "T",
        Action::Play(_) | Action::AgreeDraw => "",
    };
    Some(format!("{}+{cause}", colour(winner)))
}

/// Something that is still to be written. A stack of these takes the place of recursion, for which
/// a tree may be too deep.
enum Task {
    Node(NodeId),
    OpenBracket,
    CloseBracket,
}

/// Where in the tree a node stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    MainLine,
    EndOfMainLine,
    Variation,
}

/// Writes every node after the root, and the bracket that closes the game.
fn nodes(record: &Record, tree: &MoveTree) -> String {
    let mut text = Paragraph::new("");
    let mut tasks = vec![Task::CloseBracket, Task::Node(MoveTree::ROOT)];
    let main_end = tree.line_after(MoveTree::ROOT).last();
    // The main line is written before any variation.
    let mut place = Place::MainLine;
    while let Some(task) = tasks.pop() {
        match task {
            Task::OpenBracket => text.open_bracket(),
            Task::CloseBracket => text.close_bracket(),
            Task::Node(node) => {
                place = match place {
                    Place::MainLine if Some(node) == main_end => Place::EndOfMainLine,
                    Place::MainLine => Place::MainLine,
                    Place::EndOfMainLine | Place::Variation => Place::Variation,
                };
                write_node(&mut text, record, tree, node, place);
                match tree.children(node) {
                    &[only] => tasks.push(Task::Node(only)),
                    several => tasks.extend(several.iter().rev().flat_map(|&child| {
                        [Task::CloseBracket, Task::Node(child), Task::OpenBracket]
                    })),
                }
            }
        }
    }
    text.into_text()
}

/// Writes the step that leads to `node`, with its note.
fn write_node(text: &mut Paragraph, record: &Record, tree: &MoveTree, node: NodeId, place: Place) {
    let (Some(step), note, rules) = (tree.step(node), tree.note(node), record.game.rules()) else {
        return;
    };
    // `RE` tells of a resignation, a time-out or an agreed draw. But if variations branch off here,
    // the ending needs a node too, or a reader would take the first variation for the main line.
    let is_told_by_result = place == Place::EndOfMainLine
        && step.played().is_none()
        && has_colours(rules)
        && tree.alternatives(node).len() == 1;
    // The engine can't play the forbidden move that lost a game of renju, so the game ends with a
    // resignation instead. The file gets the move itself.
    let foul = record
        .foul
        .as_ref()
        .filter(|_| place == Place::EndOfMainLine)
        .and_then(|&(mv, _)| as_point(Seat::FIRST, mv, rules));
    if is_told_by_result && foul.is_none() && note.is_none() {
        return;
    }
    if let Some(note) = note.filter(|note| !note.lead_in.is_empty()) {
        text.push(&format!(";C[{}]", escape(&note.lead_in)));
    }
    let is_main_line = place != Place::Variation;
    let words = note.map(|note| notes::write(note, rules.size(), is_main_line)).unwrap_or_default();
    text.push(&format!(";{}{words}", foul.unwrap_or_else(|| step_property(step, rules))));
}

/// A standard move if the step can be one, and otherwise our own `STEP` property.
fn step_property(step: Step, rules: &Rules) -> String {
    let point = step.played().and_then(|mv| as_point(step.seat(), mv, rules));
    point.unwrap_or_else(|| format!("{STEP}[{step}]"))
}

/// A move in the standard form, `B[hh]`. Returns `None` if a colour and a point can't express it.
fn as_point(seat: Seat, mv: Move, rules: &Rules) -> Option<String> {
    let point = point(mv.cell(), rules.size())?;
    let is_only_a_cell = mv == Move::at(mv.cell());
    (has_colours(rules) && is_only_a_cell).then(|| format!("{}[{point}]", colour(seat)))
}
