//! `analyse`: the analysis board, or with `--json` each position's best moves.

use anyhow::{Result, ensure};
use clap::value_parser;
use serde::Serialize;

use super::line_mode::{Ending, Purpose};
use super::options::{BotArgs, DisplayArgs};
use super::positions::{PositionArgs, PositionError, Report};
use super::{Reported, Usage, line_mode, source};
use crate::bot::Budget;
use crate::engine::Move;
use crate::files::home::Home;
use crate::files::record::{Record, Studies};
use crate::study::coach::{Analysis, Candidate, Coach, Outlook};
use crate::study::{AnalysisController, RecordFile, analysis_words};
use crate::table::{BotOptions, Programs};
use crate::text::words;
use crate::tui::Start;

#[derive(clap::Args)]
#[command(mut_arg("threads", |flag| flag.help("Threads for Connect Four [default: up to 4]")))]
pub(super) struct Args {
    /// Print this many moves of each position, and open no board [with --json: all of up to 16, or else 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    lines: Option<u32>,
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    bot_args: BotArgs,
}

impl Args {
    pub(super) fn run(self, display: &DisplayArgs) -> Result<()> {
        let PositionArgs { files, json, game } = &self.positions;
        // Standard input can't hold both the positions and the dialogue.
        let is_from_a_pipe = !display.is_full_screen() && files.iter().any(|file| file == "-");
        if *json || self.lines.is_some() || is_from_a_pipe {
            return self.print(display);
        }
        // The files' games are chained into one iterator, and are parsed only as they are needed.
        let mut records: Box<dyn Iterator<Item = Result<Record>>> = Box::new(std::iter::empty());
        if files.is_empty() {
            records = Box::new([Ok(Record::unnamed(game.game(None)?))].into_iter());
        }
        for file in files {
            let games = match source::named(file, &game.rules.flags()?, display.output()) {
                Ok(games) => games,
                Err(error) if error.is::<Usage>() => return Err(error),
                // A file that can't be opened is reported in its turn, like a damaged game.
                Err(error) => Box::new([Err(error)].into_iter()),
            };
            records = Box::new(records.chain(games.map(|loaded| Ok(loaded?.record))));
        }
        open(records, Purpose::Analysis, Programs::default(), &self.bot_args, display)
    }

    /// Prints the best moves of each position, and opens no board.
    fn print(&self, display: &DisplayArgs) -> Result<()> {
        let (mut coach, budget) = (Coach::new(), budget(&self.bot_args));
        self.positions.answer_each(display.output(), |game| {
            if game.status().is_over() {
                return Err(PositionError::game_over(game));
            }
            let by_default = || Analysis::worth_listing(game.legal_moves().len());
            let listed = self.lines.map_or_else(by_default, |lines| lines as usize);
            let mut best = coach.analyse(game, listed, &budget).candidates;
            best.truncate(listed);
            let text = format!(
                "{}:\n{}",
                words::status(game),
                analysis_words::candidates(&best, game).join("\n")
            );
            Ok(Report {
                text,
                json: AnalysisJson { moves: best.iter().map(MoveJson::from).collect() },
            })
        })
    }
}

fn budget(bot_args: &BotArgs) -> Budget {
    bot_args.budget.applied_to(Budget::default().on_several_cores())
}

/// A line of `analyse --json`.
#[derive(Serialize)]
struct AnalysisJson {
    moves: Vec<MoveJson>,
}

#[derive(Serialize)]
struct MoveJson {
    #[serde(rename = "move")]
    name: String,
    result: &'static str,
    plies: Option<u32>,
    /// For a move that is not proven, its estimate from −1 (lost) to 1 (won), to three decimals.
    score: Option<f64>,
    line: Vec<String>,
}

impl From<&Candidate> for MoveJson {
    fn from(candidate: &Candidate) -> Self {
        Self {
            name: candidate.mv.to_string(),
            result: analysis_words::result_code(candidate.outlook.verdict()),
            plies: candidate.outlook.value().and_then(|value| value.plies),
            score: match candidate.outlook {
                Outlook::Estimated(lead) => Some((f64::from(lead) * 1000.0).round() / 1000.0),
                Outlook::Proven(_) => None,
            },
            line: analysis_words::line_of(candidate).iter().map(Move::to_string).collect(),
        }
    }
}

/// Shows records on the analysis board. A record that can't be read is reported, and the rest are
/// still shown.
pub(super) fn open(
    records: impl Iterator<Item = Result<Record>>,
    purpose: Purpose,
    programs: Programs,
    bot_args: &BotArgs,
    display: &DisplayArgs,
) -> Result<()> {
    let (out, mut has_failed) = (display.output(), false);
    let records = records.inspect(|record| {
        if let Err(error) = record {
            has_failed = true;
            out.complain(format_args!("error: {error:#}"));
        }
    });
    if !display.is_full_screen() {
        let studies = Studies::of(&Home::locate());
        for record in records.flatten() {
            let mut board = AnalysisController::new(record, programs.clone());
            board.person = Home::locate().people().chosen;
            board.save_edits_in(&studies, &display.unsaved);
            match line_mode::analyse(board, purpose, &budget(bot_args), out)? {
                Ending::Finished => {}
                Ending::Quit => break,
                Ending::PlayOn(setup) => {
                    super::play::play(*setup, bot_args, display)?;
                    break;
                }
            }
        }
    } else if let Some(file) = RecordFile::read(records, purpose.start(), programs) {
        // In the full screen the coach thinks in the background, so only a flag limits it.
        let analysis = Some(bot_args.budget.applied_to(Budget::unlimited().on_several_cores()));
        display.open(Start::Analysis(file), BotOptions { analysis, ..bot_args.options() })?;
    }
    ensure!(!has_failed, Reported);
    Ok(())
}
