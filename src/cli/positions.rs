//! What `check`, `hint`, `solve`, `analyse` and `review` share: reading positions, and printing an
//! answer for each.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Reported;
use super::game_args::{GameArgs, as_flag_error};
use super::output::Output;
use super::source::{IgnoredFlagsWarning, open, place};
use crate::engine::{Game, ListError, Rejected};
use crate::files::record::{self, Record, RuleFlags};
use crate::rulebook::TweakError;

#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// Saved games, studies or their ids, PSQ, SGF, PGN, or files with a move list or a FEN on each line; - is standard input
    #[arg(value_name = "FILE", conflicts_with = "moves")]
    pub(super) files: Vec<PathBuf>,
    /// Print one JSON object for each position
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) game: GameArgs,
}

/// What a command says of one position: as text for people, and as JSON for programs.
pub(super) struct Report<Json> {
    pub(super) text: String,
    pub(super) json: Json,
}

/// Why a position has no answer. With `--json` it is printed in place of one.
#[derive(Serialize)]
pub(super) struct PositionError {
    #[serde(rename = "error")]
    code: &'static str,
    /// The place of the bad move in its list, from 1.
    ply: usize,
    message: String,
}

impl PositionError {
    pub(super) fn game_over(game: &Game) -> Self {
        ListError { ply: game.history().len() + 1, reason: Rejected::GameOver }.into()
    }
}

impl From<ListError> for PositionError {
    fn from(ListError { ply, reason }: ListError) -> Self {
        Self { code: reason.code(), ply, message: reason.to_string() }
    }
}

impl PositionArgs {
    /// Prints what `ask` says of each position. A bad position is reported, and the rest are still
    /// answered.
    pub(super) fn answer_each<Json: Serialize>(
        &self,
        out: Output,
        ask: impl FnMut(&Game) -> Result<Report<Json>, PositionError>,
    ) -> Result<()> {
        let mut answerer = Answerer { ask, out, json: self.json, has_failed: false };
        if self.files.is_empty() {
            let seat_count = None;
            let mut game = Game::new(self.game.rules(seat_count)?);
            let played = game.play_list(self.game.moves.as_deref().unwrap_or_default());
            answerer
                .answer_position("--moves", played.map(|()| &game).map_err(PositionError::from))?;
        } else {
            let flags = self.game.rules.flags()?;
            self.files.iter().try_for_each(|path| answerer.answer_file(path, &flags))?;
        }
        ensure!(!answerer.has_failed, Reported);
        Ok(())
    }
}

/// Puts one question, `ask`, to each position in turn, and remembers whether any had no answer.
struct Answerer<F> {
    ask: F,
    out: Output,
    json: bool,
    has_failed: bool,
}

impl<Json: Serialize, F: FnMut(&Game) -> Result<Report<Json>, PositionError>> Answerer<F> {
    fn answer_file(&mut self, path: &Path, flags: &RuleFlags) -> Result<()> {
        let records = match open(path) {
            Ok(input) => record::read_main_lines(input, flags),
            Err(error) => {
                self.fail(format_args!("{error:#}"));
                return Ok(());
            }
        };
        let mut warning = IgnoredFlagsWarning::new(path.display(), flags, self.out);
        // A file that can't be read at all is reported as one game that can't be read.
        for record in records.unwrap_or_else(|error| Box::new([Err(error)].into_iter())) {
            match record {
                Ok(record) => {
                    warning.check(&record);
                    self.answer_record(&place(path, &record), record)?;
                }
                Err(error) => self.report_unreadable(path, error)?,
            }
        }
        Ok(())
    }

    /// `place` says where the record is, as in `games.pgn:14`.
    fn answer_record(&mut self, place: &str, record: Record) -> Result<()> {
        if let Some(flaw) = record.flaw {
            return self.answer_position(place, Err(flaw.into()));
        }
        if let Some(remark) = record.remark() {
            self.out.warn(format_args!("{place}: {remark}"));
        }
        self.answer_position(place, Ok(&record.game))
    }

    /// Reports a game that can't be read. With `--json` it still gets a line, so that a program can
    /// match the lines to the games.
    fn report_unreadable(&mut self, path: &Path, error: anyhow::Error) -> Result<()> {
        // The fault is in a rule flag, such as `--size`, and not in the file, so the command ends.
        if error.is::<TweakError>() {
            return Err(as_flag_error(error));
        }
        self.fail(format_args!("{}: {error:#}", path.display()));
        let problem = PositionError { code: "syntax", ply: 1, message: format!("{error:#}") };
        if self.json && !error.is::<io::Error>() { Output::json(&problem) } else { Ok(()) }
    }

    fn answer_position(&mut self, place: &str, game: Result<&Game, PositionError>) -> Result<()> {
        match game.and_then(&mut self.ask) {
            Ok(answer) if self.json => Output::json(&answer.json),
            Ok(answer) => self.out.say(answer.text),
            Err(problem) if self.json => {
                self.has_failed = true;
                Output::json(&problem)
            }
            Err(PositionError { ply, message, .. }) => {
                self.fail(format_args!("{place}: move {ply}: {message}"));
                Ok(())
            }
        }
    }

    fn fail(&mut self, message: std::fmt::Arguments) {
        self.has_failed = true;
        self.out.complain(format_args!("error: {message}"));
    }
}
