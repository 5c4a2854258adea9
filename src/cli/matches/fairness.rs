//! `match` with no seats named: is this game any good? `expert` plays every seat, and the solver
//! tries to prove the result.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::{Args, progress_bar, schedule};
use crate::bot::{Aim, Budget, NoMove, Solver, StopSignal, Strategy, Verdict};
use crate::cli::output::Output;
use crate::engine::{Game, Seat, mix};
use crate::session::Level;
use crate::study::analysis_words;
use crate::text::words;

/// Unless the flags say otherwise, these keep a small game's answer to under a minute.
const GAMES: u32 = 40;
const TIME_FOR_A_MOVE: Duration = Duration::from_millis(50);
const TIME_FOR_A_PROOF: Duration = Duration::from_secs(3);

/// The findings, which are also the output of `--json`.
#[derive(Serialize)]
struct Findings {
    games: usize,
    /// How many of the games differ in their moves.
    different_games: usize,
    seat_wins: Vec<usize>,
    draws: usize,
    /// The median length of a game.
    plies: usize,
    /// What is proven for the first seat.
    result: &'static str,
}

pub(super) fn run(args: &Args, out: Output) -> Result<()> {
    let (count, stop) = (args.games.unwrap_or(GAMES) as usize, StopSignal::default());
    let openings = args.openings(count, out)?;
    let (start, progress) = (openings.sample_game(), progress_bar(count)?);
    progress.set_message("looking for a proof");
    let verdict = args.openings.is_none().then(|| proven_for_first_seat(start)).flatten();

    let budget = args
        .think
        .budget
        .applied_to(Budget::unlimited().with_time(TIME_FOR_A_MOVE))
        .with_stop(stop.clone());
    let seed = args.think.seed.unwrap_or_else(rand::random);
    let player = |job: u8| {
        let (mut expert, budget) =
            (Level::Expert.strategy(Some(mix(seed) ^ u64::from(job))), &budget);
        move |opening: Game, _| play_out(opening, &mut *expert, budget)
    };
    let mut games = Vec::new();
    progress.set_message("expert in every seat");
    let played =
        schedule::play((0..args.jobs).map(player).collect(), &openings, count, &stop, |_, game| {
            games.push(Ending::of(&game?));
            progress.inc(1);
            Ok(ControlFlow::Continue(()))
        });
    progress.finish_and_clear();
    played?;

    games.sort_by_key(|game| game.plies);
    let wins = |winner| games.iter().filter(|game| game.winner == winner).count();
    let findings = Findings {
        games: count,
        different_games: BTreeSet::from_iter(games.iter().map(|game| &game.moves)).len(),
        seat_wins: start.rules().seats().map(|seat| wins(Some(seat))).collect(),
        draws: wins(None),
        plies: games[count / 2].plies,
        result: analysis_words::result_code(verdict),
    };
    if args.json {
        Output::json(&findings)
    } else {
        out.say(report(&findings, verdict, start, args))
    }
}

/// What is kept of a finished game.
struct Ending {
    winner: Option<Seat>,
    plies: usize,
    moves: String,
}

impl Ending {
    fn of(game: &Game) -> Self {
        Self { winner: game.status().winner(), plies: game.plies(), moves: game.move_list() }
    }
}

/// The expert varies among moves that are equally good, so its games differ without a random
/// opening, which could hide or reverse a seat's advantage.
fn play_out(mut game: Game, expert: &mut dyn Strategy, budget: &Budget) -> Result<Game, NoMove> {
    while !game.status().is_over() {
        let mv = expert.choose(&game, budget)?;
        game.play(mv).map_err(|reason| NoMove::Failed(reason.to_string()))?;
    }
    Ok(game)
}

fn proven_for_first_seat(start: &Game) -> Option<Verdict> {
    let budget = Budget::unlimited().with_time(TIME_FOR_A_PROOF);
    let verdict =
        Solver::new().with_memory(128 << 20).solve(start, Aim::Verdict, &budget)?.verdict();
    Some(if start.status().turn() == Some(Seat::FIRST) { verdict } else { verdict.reversed() })
}

fn report(findings: &Findings, verdict: Option<Verdict>, start: &Game, args: &Args) -> String {
    let (rules, games) = (start.rules(), findings.games);
    let from = if start.history().is_empty() { "" } else { " from this position" };
    let proven = |result: &str| format!("Proven: with best play{from}, {result}.");
    let always_wins = |seat| proven(&format!("{} always wins", rules.side_name(seat)));
    let proof = match verdict {
        Some(Verdict::Win) => always_wins(Seat::FIRST),
        Some(Verdict::Loss) => always_wins(Seat::SECOND),
        Some(Verdict::Draw) => proven("it is a draw"),
        None if args.openings.is_some() => "No proof is tried for a list of openings.".into(),
        None if rules.players() > 2 => "Only a game for two can be proven.".into(),
        None => "No result could be proven in a few seconds.".into(),
    };
    let share = |count: usize| format!("{count} ({:.0}%)", 100.0 * count as f64 / games as f64);
    let wins = rules
        .seats()
        .zip(&findings.seat_wins)
        .map(|(seat, &wins)| format!("{} won {}\n", rules.side_name(seat), share(wins)));
    let openings = match (&args.openings, args.balanced) {
        (Some(_), _) => " from your openings",
        (None, Some(_)) => " from random openings, which may favour another side",
        (None, None) => "",
    };
    let repeats = match games - findings.different_games {
        0 => String::new(),
        repeats => format!(" ({repeats} of them repeats)"),
    };
    format!(
        "{proof}\nWith expert in every seat, in {}{repeats}{openings}:\n{}Drawn: {}\nA game usually takes {}, counting every side's.",
        words::count(games, "game"),
        String::from_iter(wins),
        share(findings.draws),
        words::count(findings.plies, "move"),
    )
}
