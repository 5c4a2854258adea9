//! Writes a game and its variations in PGN's export format.

use anyhow::{Result, bail};

use super::{LIMITS_TAG, STEP_COMMAND, TIME_FORFEIT};
use crate::engine::{Action, DrawReason, Family, Seat, Status};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::files::record::formats::day::day_of;
use crate::files::record::{GameResult, Record};
use crate::text::wrap;

pub(crate) fn write(record: &Record) -> Result<String> {
    let game = &record.game;
    let Family::Chess(chess) = game.rules().family() else {
        bail!("PGN holds only chess; use --format json or sgf");
    };
    let result = record.stated_result.or(GameResult::of(game));
    let result = result.map_or("*".to_string(), |result| result.to_string());
    let date = record.date.map(|date| day_of(date).replace('-', "."));
    let kept =
        |name, otherwise: &str| (name, record.tags.get(name).unwrap_or(otherwise).to_string());
    let mut tags = vec![
        kept("Event", "?"),
        kept("Site", "?"),
        kept("Date", date.as_deref().unwrap_or("????.??.??")),
        kept("Round", "?"),
        kept("White", record.players[0].name()),
        kept("Black", record.players[1].name()),
        ("Result", result.clone()),
    ];
    if let Some(fen) = chess.fen() {
        tags.extend([("SetUp", "1".to_string()), ("FEN", fen)]);
    }
    if matches!(game.status(), Status::Drawn(DrawReason::Repetition | DrawReason::QuietMoves)) {
        tags.push((LIMITS_TAG, format!("{} {}", chess.repetitions, chess.quiet_moves)));
    }
    if game.history().last().is_some_and(|step| step.action() == Action::TimeOut) {
        tags.push(kept(TIME_FORFEIT.0, TIME_FORFEIT.1));
    }
    let own: Vec<_> = tags.iter().map(|&(name, _)| name).collect();
    let is_other = |name: &str| !own.iter().any(|own| own.eq_ignore_ascii_case(name));
    let others = record.tags.iter().filter(|(name, _)| is_other(name));
    let others = others.map(|(name, value)| (name, value.to_string()));

    let line = |(name, value): (&str, String)| {
        format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\""))
    };
    let header: String = tags.into_iter().chain(others).map(line).collect();
    let moves = movetext(record, chess.first_move_number().into()) + &result;
    Ok(format!("{header}\n{}\n\n", wrap(&moves, 79).join("\n")))
}

/// What is still to be written, the next thing last. A tree may be too deep for recursion.
enum Task {
    /// A node's step, which has so many moves before it.
    Step(NodeId, u32),
    /// All that follows a node, which has so many moves up to it.
    After(NodeId, u32),
    Bracket(&'static str),
}

fn movetext(record: &Record, first_number: u32) -> String {
    let (tree, mut text) = (record.tree(), String::new());
    let main_end = tree.line_after(MoveTree::ROOT).last();
    let black_opens = record.game.cut_to(0).status().turn() == Some(Seat::SECOND);
    let (mut tasks, mut follows_a_move) = (vec![Task::After(MoveTree::ROOT, 0)], false);
    while let Some(task) = tasks.pop() {
        match task {
            Task::After(node, plies) => tasks.extend(after(&tree, node, plies).into_iter().rev()),
            Task::Bracket(bracket) => (text, follows_a_move) = (text + bracket, false),
            Task::Step(node, plies) => {
                let Some(step) = tree.step(node) else { continue };
                let (number, label) =
                    (first_number + (plies + u32::from(black_opens)) / 2, tree.label(node));
                text += &match (step.action(), step.seat()) {
                    (Action::Play(_), Seat::FIRST) => format!("{number}. {label} "),
                    (Action::Play(_), _) if follows_a_move => format!("{label} "),
                    (Action::Play(_), _) => format!("{number}... {label} "),
                    _ if Some(node) != main_end => format!("{{{STEP_COMMAND} {step}]}} "),
                    // A file that gave only its result never said that anyone resigned.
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

/// The step that follows `node`, its variations, and then the rest of its line.
fn after(tree: &MoveTree, node: NodeId, plies: u32) -> Vec<Task> {
    let [next, others @ ..] = tree.children(node) else { return Vec::new() };
    // A variation replaces a move. One that goes on where the line resigned repeats the last.
    let repeats = plies > 0 && tree.step(*next).is_some_and(|step| step.played().is_none());
    let mut tasks = vec![Task::Step(*next, plies)];
    for &other in others {
        tasks.push(Task::Bracket("("));
        tasks.extend(repeats.then(|| Task::Step(node, plies - 1)));
        tasks.extend([
            Task::Step(other, plies),
            Task::After(other, plies + 1),
            Task::Bracket(") "),
        ]);
    }
    tasks.push(Task::After(*next, plies + 1));
    tasks
}
