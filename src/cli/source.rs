//! Which saved game or file a command is about.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::game_args::{RuleArgs, as_flag_error};
use super::output::Output;
use crate::engine::{ListError, Rules};
use crate::files::home::{Home, check_is_file};
use crate::files::record::{self, Archive, LoadedGame, Record, RuleFlags, Studies};
use crate::text::words;

#[derive(clap::Args)]
pub(super) struct SourceArgs {
    /// The id of a saved game or a study, or a file of JSON, PSQ, SGF, PGN, FEN or move lists; - is standard input [default: the latest]
    #[arg(value_name = "ID|FILE")]
    name: Option<PathBuf>,
    /// Only the Nth game of a file that holds several
    #[arg(long, value_name = "N", requires = "name")]
    number: Option<NonZeroUsize>,
    #[command(flatten)]
    rules: RuleArgs,
}

/// The saved game that a command takes when none is named.
#[derive(Clone, Copy)]
pub(super) enum Latest {
    OfAll,
    Unfinished,
}

/// How many lines of other text may stand above the first move list of a file.
const MOST_TITLE_LINES: usize = 4;

type Games = Box<dyn Iterator<Item = Result<LoadedGame>>>;

impl SourceArgs {
    pub(super) fn is_default(&self) -> bool {
        self.name.is_none() && self.rules == RuleArgs::default()
    }

    pub(super) fn is_named(&self, id: &str) -> bool {
        self.name.as_ref().is_some_and(|name| name == id)
    }

    /// The games that were named. If none was, the latest saved game of the `default` kind.
    pub(super) fn games(&self, default: Latest, out: Output) -> Result<Games> {
        let flags = self.rules.flags()?;
        let Some(name) = &self.name else {
            let latest = latest(default, out)?;
            IgnoredFlagsWarning::new("the saved game", &flags, out).check(&latest.record);
            return Ok(Box::new([Ok(latest)].into_iter()));
        };
        let (skip, take) = self.number.map_or((0, usize::MAX), |number| (number.get() - 1, 1));
        let mut games = named(name, &flags, out)?.skip(skip).take(take).peekable();
        ensure!(games.peek().is_some(), "{} has no game number {}", name.display(), skip + 1);
        Ok(Box::new(games))
    }
}

fn latest(which: Latest, out: Output) -> Result<LoadedGame> {
    let mut readable = Archive::of(&Home::locate())
        .recent(usize::MAX)
        .filter_map(|loaded| loaded.map_err(|error| out.warn(format_args!("{error:#}"))).ok());
    // A game that has ended can be resumed only if it is part of a match with a running score.
    let goes_on = |LoadedGame { record, .. }: &LoadedGame| {
        record.is_unfinished() || record.has_running_score()
    };
    match which {
        Latest::OfAll => readable.next().context("there is no saved game yet"),
        Latest::Unfinished => {
            record::game_to_resume(readable).filter(goes_on).context("there is no unfinished game")
        }
    }
}

/// The games that an id, a path or `-` names.
pub(super) fn named(name: &Path, flags: &RuleFlags, out: Output) -> Result<Games> {
    let mut games = load(name, flags).map_err(as_flag_error)?;
    // Text in no other format is read as move lists. If none of its first lines even begins with a
    // move, it is more helpful to say that the file holds no game.
    let first_games: Vec<_> = games.by_ref().take(MOST_TITLE_LINES + 1).collect();
    // This is `Some` only if every one of those games fails at its first move.
    let flaws: Option<Vec<_>> =
        first_games.iter().map(|loaded| first_move_error(&loaded.as_ref().ok()?.record)).collect();
    if let Some([flaw, ..]) = flaws.as_deref() {
        bail!(
            "{}: this is not a saved game, a PSQ file, a PGN file, an SGF file, or moves of the game that --game names: {}",
            name.display(),
            flaw.reason
        );
    }
    let (name, mut warning) =
        (name.to_owned(), IgnoredFlagsWarning::new(name.display(), flags, out));
    Ok(Box::new(first_games.into_iter().chain(games).map(move |loaded| {
        let loaded = loaded?;
        warning.check(&loaded.record);
        match first_move_error(&loaded.record) {
            Some(flaw) => bail!("{}: {flaw}", place(&name, &loaded.record)),
            None => Ok(loaded),
        }
    })))
}

fn load(name: &Path, flags: &RuleFlags) -> Result<Games> {
    let input: Box<dyn Read> = if name == "-" {
        // It is read whole, since a replay or a game then wants standard input for itself.
        Box::new(Cursor::new(record::read_all(io::stdin())?))
    } else {
        let home = Home::locate();
        if let Some(path) = study_named(name, &home) {
            // The game is not tied to the study's file, so resuming it leaves the study as it is.
            let loaded = LoadedGame::from_elsewhere(Studies::of(&home).open(&path)?);
            return Ok(Box::new([Ok(loaded)].into_iter()));
        }
        let archive = Archive::of(&home);
        let path = archive.locate(name)?;
        if archive.holds(&path) {
            return Ok(Box::new(archive.open(&path)?));
        }
        open(&path)?
    };
    let name = name.display().to_string();
    let records = record::read_any(input, flags).with_context(|| name.clone())?;
    Ok(Box::new(
        records.map(move |record| {
            Ok(LoadedGame::from_elsewhere(record.with_context(|| name.clone())?))
        }),
    ))
}

/// The file of the study that an id or a path names, unless a saved game has that id.
pub(super) fn study_named(name: &Path, home: &Home) -> Option<PathBuf> {
    let study = Studies::of(home).find(name)?;
    if Archive::of(home).with_id(name).is_some() { None } else { Some(study) }
}

/// The error of a line in a file of move lists, if the line doesn't even begin with a move.
fn first_move_error(record: &Record) -> Option<&ListError> {
    let is_list_with_no_move = record.is_list && record.game.history().is_empty();
    if is_list_with_no_move { record.flaw.as_ref() } else { None }
}

/// Opens a file. If there is none at `path`, opens the saved game or the study with that id. `-` is
/// standard input.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    let mut file = File::open(path);
    if file.is_err()
        && let home = Home::locate()
        && let Some(saved) = Archive::of(&home).with_id(path).or_else(|| study_named(path, &home))
    {
        check_is_file(&saved)?;
        file = File::open(saved);
    }
    let file = file.with_context(|| format!("can't read {}", path.display()))?;
    let is_empty = file.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
    ensure!(!is_empty, "{} is empty", path.display());
    Ok(Box::new(file))
}

/// Where a record is, for a message: `game.psq`, or with the line on which the game begins,
/// `games.pgn:14`.
pub(super) fn place(path: &Path, record: &Record) -> String {
    let line = record.line.map(|line| format!(":{line}"));
    format!("{}{}", path.display(), line.unwrap_or_default())
}

/// Warns, once for a file, that the rule flags are ignored because the file has rules of its own.
pub(super) struct IgnoredFlagsWarning {
    name: String,
    /// The rule flags. They become `None` when the warning has been given.
    flags: Option<RuleFlags>,
    /// The rules of the record that was checked last. Most games of a file have the same rules, and
    /// need no check of their own.
    last_rules: Option<Rules>,
    out: Output,
}

impl IgnoredFlagsWarning {
    pub(super) fn new(name: impl ToString, flags: &RuleFlags, out: Output) -> Self {
        Self { name: name.to_string(), flags: Some(flags.clone()), last_rules: None, out }
    }

    pub(super) fn check(&mut self, record: &Record) {
        let rules = record.game.rules();
        if self.last_rules.as_ref() == Some(rules) {
            return;
        }
        self.last_rules = Some(rules.clone());
        if let Some(flags) = self.flags.take_if(|flags| flags.are_overruled_by(rules)) {
            let (name, title) = (&self.name, words::title(rules));
            self.out.warn(format_args!(
                "{name} has rules of its own ({title}), which are used in place of {}",
                flags.names().join(", ")
            ));
        }
    }
}
