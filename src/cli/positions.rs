//! What `check`, `hint` and `solve` share: reading positions, and printing an answer for each.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Reported;
use super::game_args::{GameArgs, blame_flags_if_theirs};
use super::output::Output;
use super::source::{FlagWatch, open, place};
use crate::engine::{Game, ListError, Rejected};
use crate::files::record;
use crate::files::record::{Record, RuleFlags};
use crate::rulebook::TweakError;

#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// Saved games, studies or their ids, PSQ, SGF, PGN, or files with a move list on each line; - is standard input
    #[arg(value_name = "FILE", conflicts_with = "moves")]
    pub(super) files: Vec<PathBuf>,
    /// Print one JSON object for each position
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) game: GameArgs,
}

/// The same answer, for people and for programs.
pub(super) struct Answer {
    pub(super) text: String,
    pub(super) json: Value,
}

/// Why a position has no answer.
pub(super) struct Problem {
    code: &'static str,
    ply: usize,
    message: String,
}

impl Problem {
    pub(super) fn game_over(game: &Game) -> Self {
        ListError { ply: game.history().len() + 1, reason: Rejected::GameOver }.into()
    }
}

impl From<ListError> for Problem {
    fn from(ListError { ply, reason }: ListError) -> Self {
        Self { code: reason.code(), ply, message: reason.to_string() }
    }
}

impl PositionArgs {
    /// Prints what `ask` says of each position. A bad one doesn't stop those after it.
    pub(super) fn answer_each(
        &self,
        out: Output,
        ask: impl FnMut(&Game) -> Result<Answer, Problem>,
    ) -> Result<()> {
        let mut run = Answerer { ask, out, json: self.json, has_failed: false };
        if self.files.is_empty() {
            let mut game = Game::new(self.game.rules(None)?);
            let played = game.play_list(self.game.moves.as_deref().unwrap_or_default());
            run.position("--moves", played.map(|()| &game).map_err(Problem::from))?;
        } else {
            let flags = self.game.rules.flags()?;
            self.files.iter().try_for_each(|path| run.file(path, &flags))?;
        }
        ensure!(!run.has_failed, Reported);
        Ok(())
    }
}

struct Answerer<F> {
    ask: F,
    out: Output,
    json: bool,
    has_failed: bool,
}

impl<F: FnMut(&Game) -> Result<Answer, Problem>> Answerer<F> {
    fn file(&mut self, path: &Path, flags: &RuleFlags) -> Result<()> {
        let records = match open(path) {
            Ok(input) => record::read_main_lines(input, flags),
            Err(error) => {
                self.fail(format_args!("{error:#}"));
                return Ok(());
            }
        };
        let mut watch = FlagWatch::new(path.display(), flags, self.out);
        for record in records.unwrap_or_else(|error| Box::new([Err(error)].into_iter())) {
            match record {
                Ok(record) => {
                    watch.see(&record);
                    self.record(&place(path, &record), record)?;
                }
                Err(error) => self.unreadable(path, error)?,
            }
        }
        Ok(())
    }

    fn record(&mut self, place: &str, record: Record) -> Result<()> {
        if let Some(flaw) = record.flaw {
            return self.position(place, Err(flaw.into()));
        }
        if let Some(remark) = record.remark() {
            self.out.warn(format_args!("{place}: {remark}"));
        }
        self.position(place, Ok(&record.game))
    }

    /// A game that is damaged gets an answer, so that a program can count the answers.
    fn unreadable(&mut self, path: &Path, error: anyhow::Error) -> Result<()> {
        if error.is::<TweakError>() {
            return Err(blame_flags_if_theirs(error));
        }
        self.fail(format_args!("{}: {error:#}", path.display()));
        let object = json!({ "error": "syntax", "ply": 1, "message": format!("{error:#}") });
        if self.json && !error.is::<io::Error>() { Output::data(object) } else { Ok(()) }
    }

    fn position(&mut self, place: &str, game: Result<&Game, Problem>) -> Result<()> {
        match game.and_then(&mut self.ask) {
            Ok(answer) if self.json => Output::data(answer.json),
            Ok(answer) => self.out.say(answer.text),
            Err(Problem { code, ply, message }) if self.json => {
                self.has_failed = true;
                Output::data(json!({ "error": code, "ply": ply, "message": message }))
            }
            Err(Problem { ply, message, .. }) => {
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
