//! The `puzzle` command: sets puzzles for the player to solve, or prints them as JSON.

use anyhow::{Result, anyhow, bail, ensure};
use clap::value_parser;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::game_args::{GameArgs, RuleArgs};
use super::idea_json::IdeaJson;
use super::options::DisplayArgs;
use super::output::Output;
use super::people::{self, parse_person};
use super::{line_mode, usage};
use crate::bot::ideas::Idea;
use crate::bot::{StopSignal, Verdict};
use crate::engine::Move;
use crate::files::home::{Home, Person};
use crate::files::record::Archive;
use crate::study::analysis_words::result_code;
use crate::study::practice::{
    GeneratorOptions, MistakePuzzle, PuzzlePlan, PuzzleSource, own_puzzles, review_saves,
};
use crate::study::puzzle::{Goal, NoPuzzle, Puzzle};
use crate::table::BotOptions;
use crate::tui::Start;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Whose rating and mistakes these are [default: the person who was last chosen]
    #[arg(long, value_parser = parse_person)]
    name: Option<Person>,
    /// Only forced wins in exactly N of your own moves [default: whatever suits your rating]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=99))]
    win_in: Option<u32>,
    /// Find the only defence; with --win-in, against a win in N
    #[arg(long, conflicts_with = "mine")]
    defend: bool,
    /// Only puzzles on this idea: win, block, fork, under-threat, stacked, zugzwang, fours, threats, forbidden or send
    #[arg(long, value_name = "NAME", conflicts_with_all = ["mine", "defend"])]
    idea: Option<Idea>,
    /// The day's puzzle, which is the same for everyone
    #[arg(long, conflicts_with_all = ["mine", "seed"])]
    daily: bool,
    /// Your own mistakes, from the saved games: in all games, unless one is chosen
    #[arg(long)]
    mine: bool,
    /// How many puzzles [default: no end; with --json, one, or all of --mine]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// Make the same puzzles again, on any machine
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use this date as today's, such as 2026-12-25
    #[arg(long, value_name = "DATE")]
    date: Option<Date>,
    /// Print each puzzle with its solutions, as an object on one line. No progress changes
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleArgs,
}

impl Args {
    pub(super) fn run(self, display: &DisplayArgs) -> Result<()> {
        let Self { name, win_in, defend, idea, daily, mine, count, seed, date, json, rules } = self;
        let is_game_chosen = rules != RuleArgs::default();
        let rules = match idea {
            Some(idea) if !is_game_chosen => idea.simplest_game(),
            _ => GameArgs { rules, moves: None }.rules(None)?,
        };
        let options =
            GeneratorOptions { rules, only_defences: defend, idea, win_in, seed, is_daily: daily };
        let generated = 0;
        ensure!(options.rules.players() == 2, options.explain(NoPuzzle::NotForTwo, generated));
        if mine && win_in.is_some() && !json {
            bail!(usage("a mistake asks for one move, so --mine takes --win-in only with --json"));
        }
        let source = match mine {
            true => {
                PuzzleSource::OwnMistakes { only_game: is_game_chosen.then_some(options.rules) }
            }
            false => PuzzleSource::Generated(options),
        };

        let person = match name {
            // Printing puzzles changes nothing, and so chooses nobody.
            Some(person) if json => person,
            name => people::choose(name, display.output()),
        };
        let plan = PuzzlePlan { person, source, count, today: date.unwrap_or_else(today) };
        match &plan.source {
            PuzzleSource::Generated(options) if json => print_generated(options, &plan),
            PuzzleSource::OwnMistakes { .. } if json => {
                print_mistakes(win_in, &plan, display.output())
            }
            _ if display.is_full_screen() => {
                display.open(Start::Puzzles(Box::new(plan)), BotOptions::default())
            }
            _ => line_mode::solve(plan, Home::locate(), display.output()),
        }
    }
}

pub(super) fn today() -> Date {
    Timestamp::now().to_zoned_datetime(TimeZone::system()).date()
}

fn print_generated(options: &GeneratorOptions, plan: &PuzzlePlan) -> Result<()> {
    let mut generator = options.generator(plan.today);
    // Printed puzzles are for no player in particular.
    let player_rating = None;
    for generated in 0..plan.count.unwrap_or(1) {
        let puzzle =
            generator.next(options.next_spec(generated, player_rating), &StopSignal::default());
        let puzzle = puzzle.map_err(|failure| anyhow!(options.explain(failure, generated)))?;
        Output::json(&GeneratedJson { puzzle: PuzzleJson::of(&puzzle), rating: puzzle.rating })?;
    }
    Ok(())
}

/// Prints the mistakes that are stored, and those that a review of the saved games finds. Nothing
/// is written to the progress file.
fn print_mistakes(win_in: Option<u32>, plan: &PuzzlePlan, out: Output) -> Result<()> {
    let home = Home::locate();
    let stored = home
        .progress(&plan.person)
        .map_err(|error| out.warn(format!("{error:#}")))
        .unwrap_or_default();
    let (mut progress, stop) = (stored.clone(), StopSignal::default());
    review_saves(&Archive::of(&home), &stored, plan, &stop, |reviewed| {
        reviewed.add_to(&mut progress)
    });
    let mut printed = 0;
    for MistakePuzzle { puzzle, played, moves_since, due } in own_puzzles(&progress, plan.rules()) {
        if plan.count == Some(printed) {
            break;
        }
        let Some(puzzle) = puzzle.with_every_solution() else {
            let (name, ply) = (puzzle.game.rules().name(), puzzle.game.plies() + 1);
            out.warn(format!(
                "move {ply} of a game of {name} is left out: not every other move can be proven"
            ));
            continue;
        };
        let is_win_in = |wanted| matches!(puzzle.goal, Goal::Win { moves, .. } if moves == wanted);
        if win_in.is_none_or(is_win_in) {
            Output::json(&MistakeJson {
                puzzle: PuzzleJson::of(&puzzle),
                played: played.to_string(),
                moves_since,
                due: due.to_string(),
                rules: puzzle.game.rules().to_json(),
            })?;
            printed += 1;
        }
    }
    match (printed, win_in) {
        (0, None) => bail!(plan.no_mistakes()),
        (0, Some(moves)) => bail!("none of your proven mistakes missed a win in {moves}"),
        _ => Ok(()),
    }
}

/// What `--json` prints for every puzzle.
#[derive(Serialize)]
struct PuzzleJson {
    /// The moves that lead to the puzzle's position.
    moves: String,
    /// The first moves that solve it.
    solutions: Vec<String>,
    /// The length of the win to find or to stop, in both seats' moves.
    plies: Option<u32>,
    goal: &'static str,
    /// What a solution is proven to lead to, for the player.
    result: &'static str,
    #[serde(flatten)]
    idea: IdeaJson,
    line: Vec<String>,
}

impl PuzzleJson {
    fn of(puzzle: &Puzzle) -> Self {
        let (goal, plies, verdict) = match puzzle.goal {
            Goal::Win { plies, .. } => ("win", Some(plies), Some(Verdict::Win)),
            Goal::Defend { plies, verdict, .. } => ("defend", Some(plies), verdict),
            Goal::Keep(verdict) => ("hold", None, Some(verdict)),
            Goal::Follow(_) => ("follow", None, None),
        };
        Self {
            moves: puzzle.game.move_list(),
            solutions: puzzle.solutions.iter().map(Move::to_string).collect(),
            plies,
            goal,
            result: result_code(verdict),
            idea: IdeaJson::new(puzzle.insight.as_ref(), &puzzle.game),
            line: IdeaJson::line(puzzle.insight.as_ref()),
        }
    }
}

#[derive(Serialize)]
struct GeneratedJson {
    #[serde(flatten)]
    puzzle: PuzzleJson,
    rating: u32,
}

/// A puzzle made from one of the player's own mistakes.
#[derive(Serialize)]
struct MistakeJson {
    #[serde(flatten)]
    puzzle: PuzzleJson,
    /// The wrong move that the player made.
    played: String,
    /// How many of the last `moves` are best play, from the position in which that move was made.
    moves_since: usize,
    /// The day on which the puzzle is next set.
    due: String,
    rules: serde_json::Value,
}
