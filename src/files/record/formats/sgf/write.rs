//! Writes a game and its variations as SGF.

use super::header::GOMOKU_PRESETS;
use super::tokens::escape;
use super::{CHESS, GOMOKU, LETTERS, PLAYERS, RULES, STEP, colour};
use crate::engine::{Action, BoardKind, Game, Move, Rules, Seat, Step};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::files::record::formats::day::day_of;
use crate::files::record::formats::{psq, time_control};
use crate::files::record::{GameResult, Record};
use crate::text::wrap;

const LINE_WIDTH: u16 = 79;

pub(crate) fn write(record: &Record) -> String {
    // The spaces between the nodes only mark where a line may break, and are removed after
    // wrapping. That is safe, because no node after the root has a space in it.
    let lines = wrap(&(nodes(record) + ")"), LINE_WIDTH);
    format!("(;{}\n{}\n", root(record), lines.join("\n").replace(' ', ""))
}

/// The properties of the root node, which describe the whole game.
fn root(record: &Record) -> String {
    let (rules, size) = (record.game.rules(), record.game.rules().size());
    let (rule, is_chess) = (rules.five_rule(), rules.board_kind() == BoardKind::Pieces);
    let is_preset =
        rule.is_some() && GOMOKU_PRESETS.iter().any(|(_, preset)| preset.name() == rules.name());
    let sides = match (size.width(), size.height()) {
        (width, height) if width == height => width.to_string(),
        (width, height) => format!("{width}:{height}"),
    };
    let name = |seat: usize| has_colours(rules).then(|| record.players[seat].name().to_string());
    let (time, overtime) = record.time_control().map(time_control::to_sgf).unzip();
    let properties = [
        // The version of the file format.
        ("FF", Some("4".into())),
        // SGF has game numbers for gomoku and chess, but for none of our other games.
        ("GM", rule.map(|_| GOMOKU).or(is_chess.then_some(CHESS)).map(String::from)),
        ("CA", Some("UTF-8".into())),
        ("SZ", (!size.is_layered()).then_some(sides)),
        ("RU", rule.map(|rule| psq::group_name(rule).into())),
        ("PB", name(0)),
        ("PW", name(1)),
        ("DT", record.date.map(day_of)),
        ("TM", time),
        ("OT", overtime.flatten()),
        ("RE", result(record).filter(|_| has_colours(rules))),
        (RULES, (!is_preset).then(|| rules.to_json().to_string())),
    ];
    let written = |(name, value): (_, Option<String>)| Some(format!("{name}[{}]", escape(&value?)));
    let mut root: String = properties.into_iter().filter_map(written).collect();
    if !has_colours(rules) {
        root += PLAYERS;
        root.extend(record.players.iter().map(|player| format!("[{}]", escape(player.name()))));
    }
    root
}

/// Whether the seats can be called Black and White, in that order. In chess they can't, since White
/// moves first.
fn has_colours(rules: &Rules) -> bool {
    rules.players() == 2 && rules.board_kind() != BoardKind::Pieces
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
    Bracket(&'static str),
}

/// Writes every node after the root, with a space wherever a line may break.
fn nodes(record: &Record) -> String {
    let (tree, mut text) = (record.tree(), String::new());
    let main_end = tree.line_after(MoveTree::ROOT).last();
    let mut tasks = vec![Task::Node(MoveTree::ROOT)];
    while let Some(task) = tasks.pop() {
        let node = match task {
            Task::Node(node) => node,
            Task::Bracket(bracket) => {
                text += bracket;
                continue;
            }
        };
        if let Some(step) = tree.step(node) {
            if Some(node) == main_end {
                let has_alternatives = tree.alternatives(node).len() > 1;
                text += &last_node(step, record, has_alternatives);
            } else {
                text += &step_node(step, &record.game);
            }
        }
        match tree.children(node) {
            &[only] => tasks.push(Task::Node(only)),
            several => {
                tasks.extend(several.iter().rev().flat_map(|&child| {
                    [Task::Bracket(")"), Task::Node(child), Task::Bracket(" (")]
                }))
            }
        }
    }
    text.replace("( ", "(")
}

/// The node for the main line's last step. It is empty if `RE` says all that there is to say.
fn last_node(step: Step, record: &Record, has_alternatives: bool) -> String {
    let rules = record.game.rules();
    // The engine can't play the forbidden move that lost a game of renju, so the game ends with a
    // resignation instead. The file gets the move itself.
    if let Some((mv, _)) = record.foul {
        return point_node(Seat::FIRST, mv, rules).unwrap_or_else(|| step_node(step, &record.game));
    }
    // `RE` tells of a resignation, a time-out or an agreed draw. But if variations branch off here,
    // the ending needs a node too, or a reader would take the first variation for the main line.
    let is_told_by_result = step.played().is_none() && !has_alternatives && has_colours(rules);
    if is_told_by_result { String::new() } else { step_node(step, &record.game) }
}

/// The node for a step: a standard move if it can be one, and otherwise our own `STEP` property.
fn step_node(step: Step, game: &Game) -> String {
    let point = step.played().and_then(|mv| point_node(step.seat(), mv, game.rules()));
    point.unwrap_or_else(|| format!(" ;{STEP}[{step}]"))
}

/// The node for a move in the standard form, `;B[hh]`. Returns `None` if a colour and a point can't
/// express the move.
fn point_node(seat: Seat, mv: Move, rules: &Rules) -> Option<String> {
    let (size, cell) = (rules.size(), mv.cell());
    let has_letters_for_every_cell =
        usize::from(size.longer_side()) <= LETTERS.len() && !size.is_layered();
    let is_only_a_cell = mv == Move::at(cell);
    (has_letters_for_every_cell && has_colours(rules) && is_only_a_cell).then(|| {
        let letter = |index: u8| char::from(LETTERS[usize::from(index)]);
        let (column, row) = (letter(cell.column()), letter(size.height() - 1 - cell.row()));
        format!(" ;{}[{column}{row}]", colour(seat))
    })
}
