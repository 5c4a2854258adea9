//! `review`: each game's mistakes, with their reasons.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;

use super::game_args::GameArgs;
use super::idea_json::IdeaJson;
use super::options::BudgetArgs;
use super::output::Output;
use super::positions::{PositionArgs, Report};
use crate::bot::Budget;
use crate::engine::{Game, Move};
use crate::files::home::Home;
use crate::files::record::Archive;
use crate::study::coach::{Coach, Mistake, Review};
use crate::study::{analysis_words, review_words};

/// The time for the review of a whole game. A game that can be proven throughout takes less.
pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(
    after_help = "With no game named, it reviews the latest saved one.",
    mut_arg("think", |flag| flag.help("The most time for a game, in milliseconds [default: 5000]")),
    mut_arg("threads", |flag| flag.help("Threads for Connect Four [default: 1]"))
)]
pub(super) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

impl Args {
    pub(super) fn run(mut self, out: Output) -> Result<()> {
        if self.positions.files.is_empty() && self.positions.game == GameArgs::default() {
            let (games, _) = Archive::of(&Home::locate()).list();
            let latest = games.into_iter().next().context("there is no saved game yet")?;
            self.positions.files.push(latest.path);
        }
        let mut coach = Coach::new();
        let budget = self.budget.applied_to(Budget::unlimited().with_time(DEFAULT_TIME));
        self.positions.answer_each(out, |game| {
            let review = coach.review(game, &budget);
            let text = review.as_ref().map_or(review_words::NO_REVIEW.into(), |review| {
                review_words::in_full(review, game)
            });
            // Of a grid game that is proven throughout, programs get just the moves that worsen the
            // result, as minimax would list them.
            let is_exact =
                game.rules().as_grid().is_some() && review.as_ref().is_some_and(Review::is_certain);
            let mistakes = review.iter().flat_map(|review| &review.mistakes);
            let mistakes = mistakes
                .filter(|mistake| mistake.is_proven() || !is_exact)
                .map(|mistake| MistakeJson::new(mistake, game));
            Ok(Report { text, json: ReviewJson { mistakes: mistakes.collect() } })
        })
    }
}

/// A line of `review --json`.
#[derive(Serialize)]
struct ReviewJson {
    mistakes: Vec<MistakeJson>,
}

#[derive(Serialize)]
struct MistakeJson {
    /// The move's number in the game, counting both seats' moves from 1.
    ply: usize,
    #[serde(rename = "move")]
    played: String,
    better: String,
    /// The mover's proven result before the move, or "unknown".
    before: &'static str,
    /// The mover's proven result after the move, or "unknown".
    after: &'static str,
    proven: bool,
    /// The play that punishes the move, starting with the reply.
    line: Vec<String>,
    reason: String,
    #[serde(flatten)]
    idea: IdeaJson,
    /// The play in which the idea occurs, starting with the mistake or with the better move.
    idea_line: Vec<String>,
}

impl MistakeJson {
    fn new(mistake: &Mistake, game: &Game) -> Self {
        let mut idea = IdeaJson::new(mistake.insight.as_ref(), &game.cut_to(mistake.moves_before));
        // `zugzwang` promises that `line` ends on the threat, and the line after a missed win doesn't.
        if mistake.has_missed_its_idea()
            && let Some(name) = idea.idea.as_mut().filter(|name| *name == "zugzwang")
        {
            name.insert_str(0, "missed-");
        }
        Self {
            ply: mistake.moves_before + 1,
            played: mistake.played.to_string(),
            better: mistake.better.to_string(),
            before: analysis_words::result_code(mistake.verdict_before),
            after: analysis_words::result_code(mistake.verdict_after),
            proven: mistake.is_proven(),
            line: mistake.line.iter().map(Move::to_string).collect(),
            reason: mistake.reason.to_string(),
            idea,
            idea_line: IdeaJson::line(mistake.insight.as_ref()),
        }
    }
}
