//! `solve`: each position's proven result.

use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;
use clap::value_parser;
use indicatif::{HumanCount, ProgressBar, ProgressState, ProgressStyle};
use serde::Serialize;

use super::options::BudgetArgs;
use super::output::Output;
use super::positions::{PositionArgs, PositionError, Report};
use crate::bot::{Aim, Budget, Proof, Solver};
use crate::engine::Game;
use crate::study::analysis_words;
use crate::text::words;

#[derive(clap::Args)]
#[command(
    mut_arg("think", |flag| flag.help("The most time for a position, in milliseconds [default: no limit]")),
    mut_arg("threads", |flag| flag.help("Threads for Connect Four [default: 1]"))
)]
pub(super) struct Args {
    /// Prove only the result, and not how far off it is
    #[arg(long)]
    weak: bool,
    /// Use no stored opening results
    #[arg(long)]
    no_book: bool,
    /// The most memory for the solver's tables, in MiB
    #[arg(long, value_name = "MIB", default_value_t = (Solver::DEFAULT_MEMORY >> 20) as u32, value_parser = value_parser!(u32).range(1..=1 << 20))]
    memory: u32,
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

impl Args {
    pub(super) fn run(self, out: Output) -> Result<()> {
        let solver = Solver::new().with_memory((self.memory as usize).saturating_mul(1 << 20));
        let mut solver = if self.no_book { solver.without_book() } else { solver };
        let aim = if self.weak { Aim::Verdict } else { Aim::Distance };
        let budget = self.budget.applied_to(Budget::unlimited());
        self.positions.answer_each(out, |game| {
            if game.status().is_over() {
                return Err(PositionError::game_over(game));
            }
            let (nodes_before, progress) = (solver.nodes(), show_progress(&solver));
            let proof = solver.solve(game, aim, &budget);
            progress.finish_and_clear();
            Ok(report(game, proof, solver.nodes() - nodes_before))
        })
    }
}

/// Shows a running count of the positions searched on standard error, if that is a terminal.
fn show_progress(solver: &Solver) -> ProgressBar {
    let (bar, counter, nodes_before) =
        (ProgressBar::new_spinner(), solver.node_counter(), solver.nodes());
    if !bar.is_hidden() {
        let nodes = move |_: &ProgressState, line: &mut dyn std::fmt::Write| {
            let _ = write!(line, "{}", HumanCount(counter.load(Ordering::Relaxed) - nodes_before));
        };
        let style = ProgressStyle::with_template("Solving: {nodes} positions in {elapsed}")
            .expect("the template is valid");
        bar.set_style(style.with_key("nodes", nodes));
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// A line of `solve --json`.
#[derive(Serialize)]
struct SolveJson {
    result: &'static str,
    plies: Option<u32>,
    best: Option<String>,
    nodes: u64,
}

fn report(game: &Game, proof: Option<Proof>, nodes: u64) -> Report<SolveJson> {
    let result = analysis_words::result_code(proof.map(|proof| proof.verdict()));
    let (plies, best) =
        (proof.and_then(|proof| proof.plies()), proof.map(|proof| proof.best().to_string()));
    // The text counts only the moves of the side to move, and the JSON counts both sides' plies.
    let in_moves = plies
        .map(|plies| format!(" in {}", words::count(game.own_moves_among(plies) as usize, "move")));
    let finding = match &best {
        Some(best) => format!("a {result}{}; {best} is best", in_moves.unwrap_or_default()),
        None if game.standing().playing.len() > 2 => {
            "unknown, since only games for two can be solved".to_string()
        }
        None => "unknown".to_string(),
    };
    let (status, searched) = (words::status(game), HumanCount(nodes));
    Report {
        text: format!("{status}: {finding} ({searched} positions searched)"),
        json: SolveJson { result, plies, best, nodes },
    }
}
