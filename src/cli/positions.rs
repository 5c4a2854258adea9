//! What `check` and `hint` share: reading positions, and printing an answer for each.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Reported;
use super::game_args::GameArgs;
use crate::engine::{Game, ListError, Rejected, Rules};
use crate::output::Output;
use crate::record::{self, Format, Record};
use crate::rulebook::decode;
use crate::text::lines;

#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// Saved games, PSQ, PGN, or files with a move list on each line; - is standard input
    #[arg(value_name = "FILE", conflicts_with = "moves")]
    files: Vec<PathBuf>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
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
        let rules = self.game.rules(None)?;
        let mut run = Answerer { rules, ask, out, json: self.json, has_failed: false };
        if self.files.is_empty() {
            run.list("--moves", self.game.moves.as_deref().unwrap_or_default())?;
        }
        for path in &self.files {
            match open(path) {
                Ok(input) => run.file(path, input)?,
                Err(error) => run.fail(format_args!("{error:#}")),
            }
        }
        ensure!(!run.has_failed, Reported);
        Ok(())
    }
}

fn open(path: &Path) -> Result<Box<dyn BufRead>> {
    if path == "-" {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = File::open(path).with_context(|| format!("can't read {}", path.display()))?;
    let is_empty = file.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
    ensure!(!is_empty, "{} is empty", path.display());
    Ok(Box::new(BufReader::with_capacity(1 << 16, file)))
}

struct Answerer<F> {
    rules: Rules,
    ask: F,
    out: Output,
    json: bool,
    has_failed: bool,
}

impl<F: FnMut(&Game) -> Result<Answer, Problem>> Answerer<F> {
    /// A record is read whole. Move lists are answered as they come, for programs on a pipe.
    fn file(&mut self, path: &Path, mut input: impl BufRead) -> Result<()> {
        let start = input.fill_buf().unwrap_or_default();
        let (is_record, is_utf16) =
            (Format::of(start).is_some(), start.iter().take(4).any(|&byte| byte == 0));
        if !is_record && !is_utf16 {
            return self.lists(path, input);
        }
        let place = path.display().to_string();
        match record::read_all(input) {
            Ok(content) if !is_record => self.lists(path, decode(&content).as_bytes()),
            content => match content.and_then(|content| record::read(&content)) {
                Ok(mut records) => records.try_for_each(|record| self.record(&place, record)),
                Err(error) => self.record(&place, Err(error)),
            },
        }
    }

    fn record(&mut self, place: &str, record: Result<Record>) -> Result<()> {
        match record {
            Ok(Record { flaw: Some(flaw), .. }) => self.position(place, Err(flaw.into())),
            Ok(record) => self.position(place, Ok(&record.game)),
            Err(error) => {
                self.fail(format_args!("{place}: {error:#}"));
                let object =
                    json!({ "error": "syntax", "ply": 1, "message": format!("{error:#}") });
                if self.json { Output::data(object) } else { Ok(()) }
            }
        }
    }

    fn lists(&mut self, path: &Path, input: impl BufRead) -> Result<()> {
        for (number, line) in (1..).zip(lines(input)) {
            let place = format!("{}:{number}", path.display());
            match line {
                Ok(line) if line.is_empty() || line.starts_with('#') => {}
                Ok(line) => self.list(&place, &line)?,
                Err(error) => {
                    self.fail(format_args!("can't read {place}: {error}"));
                    break;
                }
            }
        }
        Ok(())
    }

    fn list(&mut self, place: &str, moves: &str) -> Result<()> {
        let mut game = Game::new(self.rules.clone());
        let played = game.play_list(moves);
        self.position(place, played.map(|()| &game).map_err(Problem::from))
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
