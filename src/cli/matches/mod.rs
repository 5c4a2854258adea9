//! `match`: two bots play a series of games, and the score is printed. With no bots named,
//! [`fairness`] judges the game itself.
//!
//! The two *contestants* are bots or outside engines. Games are played in *pairs*, which start from
//! the same opening with the seats exchanged. A *job* is a thread that plays some of the pairs.
//! `--sprt` is the sequential probability ratio test, which ends a match once the result is clear.
//! An adaptive bot's *rung* is its present strength, which changes after each game.

mod fairness;
mod limit;
mod openings;
mod pairing;
mod saving;
mod schedule;
mod side;
mod statistics;
mod tally;

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::game_args::{GameArgs, Opening};
use super::options::BotArgs;
use super::output::Output;
use super::{Reported, usage};
use crate::bot::{Budget, StopSignal};
use crate::engine::{Game, Seat, mix};
use crate::session::{Level, PlayerKind, Rung, TimeControl};
use crate::table::gomocup::ExternalBrain;
use crate::table::{SeatChoice, name_players};
use limit::Limit;
use openings::Openings;
use pairing::{Contestant, Pairing};
use saving::MatchFiles;
use side::Side;
use statistics::Sprt;
use tally::Tally;

const OPENINGS_REPEAT: &str =
    "the openings repeat from here on, so games may too, which misleads --sprt; try --balanced";

#[derive(clap::Args)]
pub(super) struct Args {
    /// bot[:LEVEL] or engine:PATH; give two. They swap colours after each game. With none, expert plays every seat, to see how fair the game is
    #[arg(long = "seat", value_name = "WHO")]
    seats: Vec<SeatChoice>,
    /// The number of games [default: 10; with --sprt, at most 20000; with no --seat, 40]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Stop once it is clear whether the first seat leads by LOW Elo or by HIGH, as in 0,10
    #[arg(long, value_name = "LOW,HIGH", requires = "seats", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Play this many games at once. Give each a core of its own
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    jobs: u8,
    /// Start from the positions in this file of move lists or games, each played from both sides
    #[arg(long, value_name = "FILE", conflicts_with = "moves")]
    openings: Option<PathBuf>,
    /// Start each pair of games after N random moves that leave the sides level
    #[arg(long, value_name = "N", conflicts_with = "openings", value_parser = value_parser!(u8).range(1..=40))]
    balanced: Option<u8>,
    /// Settle who takes which colour by this protocol. The two take turns to open
    #[arg(long = "opening", value_name = "PROTOCOL", requires = "seats", conflicts_with_all = ["moves", "openings", "balanced"])]
    opening_protocol: Option<Opening>,
    /// One seat's own limits, such as 2:think=500,depth=4,threads=2 or, for an engine, 2:nodes=3000
    #[arg(long = "limit", value_name = "SEAT:LIMITS", requires = "seats")]
    limits: Vec<Limit>,
    /// Play on a clock, such as 1+0.1 or 0.5s, which then sets the time for a move unless --think does
    #[arg(long, value_name = "TIME", requires = "seats", allow_hyphen_values = true)]
    clock: Option<TimeControl>,
    /// Write the games to this new file, as SGF, or in chess as PGN
    #[arg(long, value_name = "FILE", requires = "seats")]
    save: Option<PathBuf>,
    /// Write the openings of --balanced to this new file, for --openings
    #[arg(long, value_name = "FILE", requires_all = ["balanced", "seats"])]
    save_openings: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    think: BotArgs,
}

impl Args {
    pub(super) fn run(self, out: Output) -> Result<()> {
        if self.seats.is_empty() {
            return fairness::run(&self, out);
        }
        let games = self.games.unwrap_or(if self.sprt.is_some() { 20_000 } else { 10 }) as usize;
        let (openings, players) = (self.openings(games, out)?, name_players(&self.seats));
        let (sample_game, stop) = (openings.sample_game(), StopSignal::default());
        if sample_game.rules().players() != 2 {
            bail!(usage(
                "seats can be named only in a game for two; with no --seat, match tells how fair any game is"
            ));
        } else if self.seats.len() != 2 {
            bail!(usage("a match is a game for two; give --seat twice, or not at all"));
        }
        // A job plays whole pairs, so there is no use for more jobs than pairs.
        let jobs = (0..self.jobs).take(games.div_ceil(2));
        let pairings: Vec<Pairing> =
            jobs.map(|job| self.pairing(job, sample_game, &stop)).collect::<Result<_>>()?;
        let play_with =
            |mut pairing: Pairing| move |opening, second_opens| pairing.play(opening, second_opens);
        let pairings = pairings.into_iter().map(play_with).collect();
        let (games_file, openings_file) = (self.save.as_deref(), self.save_openings.as_deref());
        let mut files = MatchFiles::create(games_file, openings_file, sample_game.rules())?;

        let progress = progress_bar(games)?;
        let (mut tally, mut has_failed) = (Tally::default(), false);
        progress.set_message(tally.progress_text(self.sprt));
        let match_result = schedule::play(pairings, &openings, games, &stop, |opening, outcome| {
            // In swap2 the contestants make the opening themselves, so there is no list to run out.
            let is_swap2 = self.opening_protocol.is_some();
            if self.sprt.is_some() && !is_swap2 && openings.run_out_after(tally.games()) {
                progress.suspend(|| out.warn(OPENINGS_REPEAT));
            }
            tally.add(&outcome);
            if let Some((side, failure)) = &outcome.forfeit {
                has_failed = true;
                let (name, number) = (players[side.index()].name(), tally.games());
                progress.suspend(|| {
                    out.complain(format!("error: {name} forfeits game {number}: {failure}"))
                });
            }
            files.add_game(&outcome, &players)?;
            // The two games of a pair share an opening, which is saved with the first.
            if tally.games() % 2 == 1 {
                files.add_opening(&opening)?;
            }
            progress.set_message(tally.progress_text(self.sprt));
            progress.inc(1);
            let is_decided = self.sprt.is_some_and(|test| test.verdict(tally.pairs).is_some());
            Ok(if is_decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        progress.finish_and_clear();

        // The score so far is given even if the match broke off.
        let names = [players[0].name(), players[1].name()];
        match tally.games() {
            0 => {}
            _ if self.json => Output::json(&tally.to_json(names, self.sprt))?,
            _ => tally.report(names, sample_game.rules(), &self, out)?,
        }
        match_result?;
        // A failure was printed when it happened, so all that is left is to set the exit status.
        ensure!(!has_failed, Reported);
        Ok(())
    }

    fn openings(&self, games: usize, out: Output) -> Result<Openings> {
        if let Some(path) = &self.openings {
            return Openings::read(path, &self.game.rules.flags()?, games.div_ceil(2), out);
        }
        let seat_count = None;
        let start = self.game.game(seat_count)?;
        ensure!(!start.status().is_over(), "--moves: this game is already over");
        let seed = self.think.seed.unwrap_or_else(rand::random);
        Ok(match self.balanced {
            Some(_) if start.rules().players() != 2 => {
                bail!(usage("--balanced needs a game for two"))
            }
            Some(plies) => Openings::Balanced { start: start.into(), plies: plies.into(), seed },
            None => Openings::Listed(vec![start]),
        })
    }

    /// Makes the two contestants for one job. Each job has bots, or copies of an engine, of its
    /// own.
    fn pairing(&self, job: u8, game: &Game, stop: &StopSignal) -> Result<Pairing> {
        let swap2 = self.opening_protocol.map(|protocol| protocol.start(game)).transpose()?;
        let contestant = |side| self.contestant(side, job, game, stop);
        let contestants = [contestant(Side::First)?, contestant(Side::Second)?];
        if self.jobs > 1 && contestants.iter().any(|contestant| contestant.rung.is_some()) {
            bail!(usage("an adaptive bot goes by its last game, so it can't play with --jobs"));
        }
        Ok(Pairing { contestants, clock: self.clock, swap2 })
    }

    /// Makes one side's bot or starts its engine, with the limits that apply to that side.
    fn contestant(
        &self,
        side: Side,
        job: u8,
        game: &Game,
        stop: &StopSignal,
    ) -> Result<Contestant> {
        let (choice, mut options) = (&self.seats[side.index()], self.think.options());
        // Jobs with the same seed would play the same games, so job N scrambles the seed N times.
        options.seed = options.seed.map(|seed| (0..job).fold(seed, |seed, _| mix(!seed)));
        let limits = self.limits.iter().filter(|limit| limit.side == side);
        // On a clock, the default time for a move doesn't apply, since the clock sets the time.
        let common_budget = if self.clock.is_some() {
            self.think.budget.applied_to(Budget::unlimited())
        } else {
            options.budget.clone()
        };
        let budget =
            limits.clone().fold(common_budget, |budget, limit| limit.budget.applied_to(budget));
        let nodes = limits.filter_map(|limit| limit.nodes).next_back();
        let strategy = match (choice.kind, &choice.program, nodes) {
            (PlayerKind::Bot(level), _, None) => {
                options.bot(level, [Seat::FIRST, Seat::SECOND][side.index()])
            }
            (PlayerKind::Bot(_), ..) => {
                bail!(usage("only an engine takes a limit in nodes; use think or depth"))
            }
            (_, Some(program), nodes) => {
                ExternalBrain::check_game(game.rules()).map_err(usage)?;
                Box::new(ExternalBrain::new(program, nodes).started(game.rules())?)
            }
            _ => bail!(usage("a match is between bots; to play one yourself, use `play`")),
        };
        Ok(Contestant {
            strategy,
            budget: budget.with_stop(stop.clone()),
            rung: (choice.kind == PlayerKind::Bot(Level::Adaptive)).then(Rung::default),
        })
    }
}

fn progress_bar(games: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} games, {msg}")?;
    Ok(ProgressBar::new(games as u64).with_style(style))
}

/// Parses `text` as each flag of `match` that has a syntax of its own, for the fuzzer.
#[cfg(any(test, fuzzing))]
pub(crate) fn feed_match_flags(text: &str) {
    let _ = text.parse::<Limit>();
    if let Ok(test) = text.parse::<Sprt>() {
        assert!(test.evidence(statistics::Pairs([1; 5])).is_finite());
    }
}
