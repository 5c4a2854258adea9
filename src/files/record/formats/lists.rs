//! Files with one game on each line: a move list, a chess position, or one of Gomocup's openings.
//! A position is always chess. The other lines state no rules, so the command line's flags choose
//! them.

use std::io::BufRead;

use anyhow::{Context, Result};

use super::{fen, offsets};
use crate::engine::{Game, ListError, Rejected, Rules};
use crate::files::record::{GameResult, Record};
use crate::text::lines;

/// What may stand between moves besides white space: a spreadsheet's quotes and separators, the
/// brackets of a program's list, East Asian commas, and the Ctrl-Z with which DOS ends a file.
const SEPARATORS: [char; 12] = ['"', '\'', '“', '”', ',', ';', '|', '[', ']', '，', '、', '\u{1a}'];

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
        let record = line.and_then(|line| {
            read_line(&line, &rules).with_context(|| format!("the game at line {number}"))
        });
        Some(record.transpose()?.map(|record| Record { line: Some(number), ..record }))
    })
}

/// Plays one line. Returns `None` if the line is blank or a comment.
fn read_line(line: &str, rules: &Rules) -> Result<Option<Record>> {
    // A comment may follow the moves.
    let line = line.split(" #").next().unwrap_or_default().trim();
    if let Some((position, rest)) = fen::split_off(line) {
        return read_position(position, rest, rules).map(Some);
    }
    let cleaned = line.replace(SEPARATORS, " ");
    let moves = cleaned.split(" #").next().unwrap_or_default().trim();
    // Pasted text may have Markdown's code fences, and Excel may name its separator in a line such
    // as `sep=;`, which has lost its last character by this point.
    if moves.is_empty() || moves.starts_with('#') || moves.starts_with("```") || moves == "sep=" {
        return Ok(None);
    }
    let mut record = Record { is_list: true, ..Record::unnamed(Game::new(rules.clone())) };
    match offsets::parse(line).filter(|_| rules.five_rule().is_some()) {
        Some(offsets) => record.flaw = offsets::play(&mut record.game, &offsets).err(),
        // The Universal Chess Interface begins a list from the usual position with these words.
        None => play_to_result(&mut record, moves.trim_start_matches("position startpos moves")),
    }
    Ok(Some(record))
}

/// Sets up a chess position, and plays any moves in `rest`. If `asked` is chess, its limits for a
/// draw are kept.
#[cfg(feature = "chess")]
fn read_position(position: &str, rest: &str, asked: &Rules) -> Result<Record> {
    use crate::rulebook::Tweaks;

    // Word processors and wikis turn a lone hyphen into a dash.
    let set_up = Tweaks { fen: Some(position.replace(['–', '—'], "-")), ..Tweaks::default() };
    let chess = match asked.family() {
        crate::engine::Family::Chess(_) => asked.clone(),
        _ => Rules::preset("chess").context("there is no preset for chess")?,
    };
    // The error is made plain text, so that it isn't taken for an error in the flags.
    let rules = set_up.apply(&chess).map_err(|error| anyhow::anyhow!("{error}"))?;
    let mut record = Record::unnamed(Game::new(rules));
    play_to_result(&mut record, fen::moves_in(rest).trim());
    Ok(record)
}

#[cfg(not(feature = "chess"))]
fn read_position(_position: &str, _rest: &str, _asked: &Rules) -> Result<Record> {
    anyhow::bail!("this is a chess position, and this build has no chess")
}

/// Plays a move list, which may end in a result such as `1-0`, or in `*` for none.
fn play_to_result(record: &mut Record, list: &str) {
    let (before_last, last) = list.rsplit_once(char::is_whitespace).unwrap_or_default();
    let (moves, result) = match GameResult::split_off(last) {
        Some((result, "")) if record.game.rules().players() == 2 => (before_last, Some(result)),
        _ if last == "*" => (before_last, None),
        _ => (list, None),
    };
    record.flaw = play(&mut record.game, moves).err();
    if let (Some(result), None) = (result, &record.flaw) {
        let by_time_out = false;
        record.end_as_stated(result, by_time_out);
    }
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
