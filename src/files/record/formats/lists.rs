//! Files with a move list on each line. Such a file states no rules, so the command line's flags
//! choose them.

use std::io::BufRead;

use anyhow::{Context, Result};

use crate::engine::{Game, ListError, Rejected, Rules};
use crate::files::record::{Record, unnamed_players};
use crate::text::lines;

/// Reads one game from each line. A line is read only when its game is asked for, so a program that
/// feeds us through a pipe gets each answer at once.
pub(super) fn read(input: impl BufRead, rules: Rules) -> impl Iterator<Item = Result<Record>> {
    let mut has_failed = false;
    // Input that fails once may fail for ever, so the first error is the last item.
    let readable = lines(input).take_while(move |line| {
        let follows_an_error = has_failed;
        has_failed = line.is_err();
        !follows_an_error
    });
    (1..).zip(readable).filter_map(move |(number, line)| {
        let line = line.with_context(|| format!("can't read line {number}"));
        line.map(|line| read_line(&line, number, &rules)).transpose()
    })
}

/// Plays one line. Returns `None` if the line is blank or a comment.
fn read_line(line: &str, number: usize, rules: &Rules) -> Option<Record> {
    // A spreadsheet puts quotes round its cells, and commas or semicolons between them. DOS ends
    // a file with Ctrl-Z.
    let cleaned = line.replace(['"', ',', ';', '\u{1a}'], " ");
    // A comment may follow the moves.
    let moves = cleaned.split(" #").next()?.trim();
    // Pasted text may have Markdown's code fences, and Excel may name its separator in a line such
    // as `sep=;`, which has lost its last character by this point.
    if moves.is_empty() || moves.starts_with('#') || moves.starts_with("```") || moves == "sep=" {
        return None;
    }
    let mut record = Record::new(Game::new(rules.clone()), unnamed_players(rules), None);
    (record.line, record.is_list) = (Some(number), true);
    record.flaw = play(&mut record.game, moves).err();
    Some(record)
}

/// Plays a move list, and refuses one that seems to end in a solver's score.
fn play(game: &mut Game, line: &str) -> Result<(), ListError> {
    let Some((moves, score)) = split_score(line, game.rules()) else { return game.play_list(line) };
    game.play_list(moves)?;
    let way_out = "the columns with no gap in them, and without a solver's score after them";
    Err(ListError { ply: game.history().len() + 1, reason: Rejected::syntax(score, way_out) })
}

/// Splits a line such as `4453 2` into its moves and its score.
///
/// The test sets of Connect Four solvers have such lines: a run of columns, and then a score that
/// is at most the number of one player's discs. The score could just as well be further moves, so
/// the caller refuses such a line instead of guessing.
fn split_score<'a>(line: &'a str, rules: &Rules) -> Option<(&'a str, &'a str)> {
    let mut fields = line.split_whitespace();
    let (moves, score, is_score_last) = (fields.next()?, fields.next()?, fields.next().is_none());
    let is_run_of_columns = rules.has_gravity()
        && rules.size().width() <= 9
        && moves.bytes().all(|byte| byte.is_ascii_digit());
    let is_score = score.parse::<isize>().ok()?.unsigned_abs() <= rules.size().area().div_ceil(2);
    // `4 5` and `44 15 33` are moves, one at a time or in pairs.
    let is_unlike_spaced_moves =
        moves.len() > 2 || (is_score_last && moves.len() + score.len() > 2);
    (is_run_of_columns && is_score && is_unlike_spaced_moves).then_some((moves, score))
}
