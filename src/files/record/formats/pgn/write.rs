//! Writes a game and its variations in PGN's export format.

use anyhow::{Result, bail};

use super::{LIMITS_TAG, STEP_COMMAND, TIME_CONTROL_TAG, TIME_FORFEIT};
use crate::engine::chess::ChessRules;
use crate::engine::{Action, DrawReason, Family, Seat, Status};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::files::record::formats::day::day_of;
use crate::files::record::formats::time_control;
use crate::files::record::{GameResult, Record};
use crate::text::wrap;

/// The longest line that the export format allows.
const LINE_WIDTH: u16 = 79;

pub(crate) fn write(record: &Record) -> Result<String> {
    let Family::Chess(chess) = record.game.rules().family() else {
        bail!("PGN holds only chess; use --format json or sgf");
    };
    let result = record.stated_result.or(GameResult::of(&record.game));
    let result = result.map_or("*".to_string(), |result| result.to_string());
    let line = |(name, value): (&str, String)| {
        format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\""))
    };
    let header: String = tags(record, chess, &result).into_iter().map(line).collect();
    let moves = movetext(record, chess.first_move_number().into()) + &result;
    Ok(format!("{header}\n{}\n\n", wrap(&moves, LINE_WIDTH).join("\n")))
}

/// The names and values of a game's tags: the seven that PGN requires, those that are needed to
/// replay the game, and then any others that it was read with.
fn tags<'a>(record: &'a Record, chess: &ChessRules, result: &str) -> Vec<(&'a str, String)> {
    let game = &record.game;
    let date = record.date.map(|date| day_of(date).replace('-', "."));
    let as_read_or =
        |name, default: &str| (name, record.tags.get(name).unwrap_or(default).to_string());
    let mut tags = vec![
        as_read_or("Event", "?"),
        as_read_or("Site", "?"),
        as_read_or("Date", date.as_deref().unwrap_or("????.??.??")),
        as_read_or("Round", "?"),
        as_read_or("White", record.players[0].name()),
        as_read_or("Black", record.players[1].name()),
        ("Result", result.to_string()),
    ];
    if let Some(fen) = chess.fen() {
        tags.extend([("SetUp", "1".to_string()), ("FEN", fen)]);
    }
    if matches!(game.status(), Status::Drawn(DrawReason::Repetition | DrawReason::QuietMoves)) {
        tags.push((LIMITS_TAG, format!("{} {}", chess.repetitions, chess.quiet_moves)));
    }
    if let Some(control) = record.time_control() {
        tags.push(as_read_or(TIME_CONTROL_TAG, &time_control::to_pgn(control)));
    }
    if game.history().last().is_some_and(|step| step.action() == Action::TimeOut) {
        tags.push(as_read_or(TIME_FORFEIT.0, TIME_FORFEIT.1));
    }
    let written: Vec<_> = tags.iter().map(|&(name, _)| name).collect();
    let is_written = |name: &str| written.iter().any(|known| known.eq_ignore_ascii_case(name));
    let others = record.tags.iter().filter(|(name, _)| !is_written(name));
    tags.extend(others.map(|(name, value)| (name, value.to_string())));
    tags
}

/// Something that is still to be written. A stack of these takes the place of recursion, for which
/// a tree may be too deep.
enum Task {
    /// Write this node's step. The number is how many plies (single moves) come before that step.
    Step(NodeId, u32),
    /// Write all that follows this node. The number is how many plies lead to the node.
    After(NodeId, u32),
    Bracket(&'static str),
}

/// Writes the moves and variations, which PGN calls the movetext. `first_number` is the number of
/// the first move, which a FEN may set.
fn movetext(record: &Record, first_number: u32) -> String {
    let (tree, mut text) = (record.tree(), String::new());
    let main_end = tree.line_after(MoveTree::ROOT).last();
    let black_opens = record.game.cut_to(0).status().turn() == Some(Seat::SECOND);
    let (mut tasks, mut follows_a_move) = (vec![Task::After(MoveTree::ROOT, 0)], false);
    while let Some(task) = tasks.pop() {
        match task {
            Task::After(node, plies) => {
                tasks.extend(tasks_after(&tree, node, plies).into_iter().rev())
            }
            Task::Bracket(bracket) => (text, follows_a_move) = (text + bracket, false),
            Task::Step(node, plies) => {
                let Some(step) = tree.step(node) else { continue };
                // A move number covers White's ply and Black's reply.
                let number = first_number + (plies + u32::from(black_opens)) / 2;
                let label = tree.label(node);
                text += &match (step.action(), step.seat()) {
                    (Action::Play(_), Seat::FIRST) => format!("{number}. {label} "),
                    (Action::Play(_), _) if follows_a_move => format!("{label} "),
                    (Action::Play(_), _) => format!("{number}... {label} "),
                    // PGN has no way to write a resignation or the like in a variation.
                    _ if Some(node) != main_end => format!("{{{STEP_COMMAND} {step}]}} "),
                    // A resignation that we added to match a file's stated result is not written,
                    // since that file never said that anyone resigned.
                    (Action::Resign, seat) if record.stated_result.is_none() => {
                        format!("{{{} resigns}} ", record.game.rules().side_name(seat))
                    }
                    _ => String::new(),
                };
                follows_a_move = true;
            }
        }
    }
    text.replace(" )", ")")
}

/// The tasks for what follows `node`, in the order of writing: the next step, the variations on it,
/// and then the rest of the line.
fn tasks_after(tree: &MoveTree, node: NodeId, plies: u32) -> Vec<Task> {
    let [next, others @ ..] = tree.children(node) else { return Vec::new() };
    // In PGN a variation replaces a move, and a resignation is not one. So a variation that plays
    // on where its line resigned begins by repeating the last move.
    let repeats_last_move =
        plies > 0 && tree.step(*next).is_some_and(|step| step.played().is_none());
    let mut tasks = vec![Task::Step(*next, plies)];
    for &other in others {
        tasks.push(Task::Bracket("("));
        if repeats_last_move {
            tasks.push(Task::Step(node, plies - 1));
        }
        tasks.extend([
            Task::Step(other, plies),
            Task::After(other, plies + 1),
            Task::Bracket(") "),
        ]);
    }
    tasks.push(Task::After(*next, plies + 1));
    tasks
}
