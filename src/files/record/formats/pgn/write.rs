//! Writes a game, with its variations and notes, in PGN's export format.

use anyhow::{Result, bail};

use super::{LIMITS_TAG, STEP_COMMAND, TIME_CONTROL_TAG, TIME_FORFEIT};
use crate::engine::chess::ChessRules;
use crate::engine::{Action, DrawReason, Family, Seat, Status};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::files::note::Note;
use crate::files::record::formats::day::{day_for_pgn, day_of};
use crate::files::record::formats::paragraph::Paragraph;
use crate::files::record::formats::time_control;
use crate::files::record::{GameResult, Record};
use crate::text::Numbering;

pub(crate) fn write(record: &Record) -> Result<String> {
    let Family::Chess(chess) = record.game.rules().family() else {
        bail!("PGN holds only chess; export as JSON or SGF");
    };
    let result = record.stated_result.or(GameResult::of(&record.game));
    let result = result.map_or("*".to_string(), |result| result.to_string());
    let line = |(name, value): (&str, String)| {
        format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\""))
    };
    let header: String = tags(record, chess, &result).into_iter().map(line).collect();
    Ok(format!("{header}\n{}\n\n", Movetext::write(record, &result)))
}

/// The names and values of a game's tags: the seven that PGN requires, those that are needed to
/// replay the game, and then any others that it was read with.
fn tags<'a>(record: &'a Record, chess: &ChessRules, result: &str) -> Vec<(&'a str, String)> {
    let game = &record.game;
    let date = record.tags.get("Date").map(String::from).or(record.date.map(day_of));
    let as_read_or =
        |name, default: &str| (name, record.tags.get(name).unwrap_or(default).to_string());
    let mut tags = vec![
        as_read_or("Event", "?"),
        as_read_or("Site", "?"),
        ("Date", day_for_pgn(date.as_deref().unwrap_or("????.??.??"))),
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

/// "White resigns", if the game ended so. It is `None` for a resignation that we added to match a
/// file's stated result, since that file never said that anyone resigned.
pub(super) fn resignation(record: &Record) -> Option<String> {
    let last = record.game.history().last().filter(|_| record.stated_result.is_none())?;
    (last.action() == Action::Resign)
        .then(|| format!("{} resigns", record.game.rules().side_name(last.seat())))
}

/// Something that is still to be written. A stack of these takes the place of recursion, for which
/// a tree may be too deep.
enum Task {
    /// Write this node's step and its note. The number is how many plies (single moves) come before
    /// that step.
    Step(NodeId, usize),
    /// Write a step once more, without its note.
    Repeat(NodeId, usize),
    /// Write all that follows this node. The number is how many plies lead to the node.
    After(NodeId, usize),
    OpenBracket,
    CloseBracket,
}

/// The moves, variations and comments, which PGN calls the movetext.
struct Movetext<'a> {
    record: &'a Record,
    tree: MoveTree,
    main_end: Option<NodeId>,
    numbering: Numbering,
    text: Paragraph,
    /// Whether nothing but signs follows the last move, so that Black's reply needs no number.
    follows_a_move: bool,
}

impl<'a> Movetext<'a> {
    fn write(record: &'a Record, result: &str) -> String {
        let (tree, numbering) = (record.tree(), Numbering::of(record.game.rules()));
        let main_end = tree.line_after(MoveTree::ROOT).last();
        let mut writer = Self {
            record,
            tree,
            main_end,
            numbering,
            text: Paragraph::new(" "),
            follows_a_move: false,
        };
        writer.comment(&writer.note(MoveTree::ROOT).comment);
        let mut tasks = vec![Task::After(MoveTree::ROOT, 0)];
        while let Some(task) = tasks.pop() {
            writer.follows_a_move &= !matches!(task, Task::OpenBracket | Task::CloseBracket);
            match task {
                Task::After(node, plies) => {
                    tasks.extend(tasks_after(&writer.tree, node, plies).into_iter().rev())
                }
                Task::OpenBracket => writer.text.open_bracket(),
                Task::CloseBracket => writer.text.close_bracket(),
                Task::Repeat(node, plies) => writer.step(node, plies),
                Task::Step(node, plies) => {
                    let note = writer.note(node);
                    writer.comment(&note.lead_in);
                    writer.step(node, plies);
                    note.glyphs.iter().for_each(|glyph| writer.text.push(&format!("${}", glyph.0)));
                    writer.comment(&note.comment);
                }
            }
        }
        writer.text.push(result);
        writer.text.into_text()
    }

    fn note(&self, node: NodeId) -> Note {
        self.tree.note(node).cloned().unwrap_or_default()
    }

    fn step(&mut self, node: NodeId, plies: usize) {
        let (Some(step), Some(parent)) = (self.tree.step(node), self.tree.parent(node)) else {
            return;
        };
        let (number, label) = (self.numbering.after(plies + 1), self.tree.label(node));
        let piece = match (step.action(), step.seat()) {
            (Action::Play(_), Seat::FIRST) => format!("{number}. {label}"),
            (Action::Play(_), _) if self.follows_a_move => label.into(),
            (Action::Play(_), _) => format!("{number}... {label}"),
            // PGN has no way to write a resignation or the like in a variation.
            _ if Some(node) != self.main_end => format!("{{{STEP_COMMAND} {step}]}}"),
            _ => match resignation(self.record) {
                Some(words) if !self.note(parent).comment.contains(&words) => {
                    format!("{{{words}}}")
                }
                _ => return,
            },
        };
        self.text.push(&piece);
        self.follows_a_move = true;
    }

    fn comment(&mut self, words: &str) {
        if words.is_empty() {
            return;
        }
        // Braces can't hold a closing brace, nor what looks like the next game or one of our steps.
        // A comment that runs from a semicolon to the end of its line can hold anything.
        if words.contains('}') || words.contains("\n[Event") || words.starts_with(STEP_COMMAND) {
            self.text.push(&String::from_iter(words.lines().map(|line| format!("; {line}\n"))));
        } else {
            self.text.push(&format!("{{{words}}}"));
        }
        self.follows_a_move = false;
    }
}

/// The tasks for what follows `node`, in the order of writing: the next step, the variations on it,
/// and then the rest of the line.
fn tasks_after(tree: &MoveTree, node: NodeId, plies: usize) -> Vec<Task> {
    let [next, others @ ..] = tree.children(node) else { return Vec::new() };
    // In PGN a variation replaces a move, and a resignation is not one. So a variation that plays
    // on where its line resigned begins by repeating the last move.
    let repeats_last_move =
        plies > 0 && tree.step(*next).is_some_and(|step| step.played().is_none());
    let mut tasks = vec![Task::Step(*next, plies)];
    for &other in others {
        tasks.push(Task::OpenBracket);
        if repeats_last_move {
            tasks.push(Task::Repeat(node, plies - 1));
        }
        tasks.extend([Task::Step(other, plies), Task::After(other, plies + 1), Task::CloseBracket]);
    }
    tasks.push(Task::After(*next, plies + 1));
    tasks
}
