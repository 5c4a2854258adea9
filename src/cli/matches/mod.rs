//! `match`: two bots play a series of games, and the score is printed.

mod limit;
mod series;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::game_args::{GameArgs, Opening};
use super::options::ThinkArgs;
use super::source::{named, place};
use super::{Reported, usage};
use crate::bot::Budget;
use crate::engine::{Game, Seat};
use crate::gomocup::ExternalBrain;
use crate::output::Output;
use crate::player::{Level, Player, PlayerKind};
use crate::rung::Rung;
use crate::session::TimeControl;
use crate::table::{SeatChoice, name_players};
use limit::Limit;
use series::{Contestant, Series};

#[derive(clap::Args)]
pub(super) struct Args {
    /// bot[:LEVEL] or engine:PATH; give two. They swap colours after each game
    #[arg(long = "seat", value_name = "WHO", required = true)]
    seats: Vec<SeatChoice>,
    /// The number of games
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Start from the positions in this file of move lists or games, each played from both sides
    #[arg(long, value_name = "FILE", conflicts_with = "moves")]
    openings: Option<PathBuf>,
    /// Settle who takes which colour by this protocol. The two take turns to open
    #[arg(long, value_name = "PROTOCOL", conflicts_with_all = ["moves", "openings"])]
    opening: Option<Opening>,
    /// One seat's own limits, such as 2:think=500,depth=4 or, for an engine, 2:nodes=3000
    #[arg(long = "limit", value_name = "SEAT:LIMITS")]
    limits: Vec<Limit>,
    /// Play on a clock, such as 1+0.1 or 0.5s, which then sets the time for a move unless --think does
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    clock: Option<TimeControl>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    think: ThinkArgs,
}

impl Args {
    pub(super) fn run(self, out: Output) -> Result<()> {
        let (openings, players) = (self.openings(out)?, name_players(&self.seats));
        if self.seats.len() != 2 || openings[0].rules().players() != 2 {
            bail!(usage("a match is a game for two; give --seat twice"));
        }
        let mut series = Series::new(
            self.clock,
            self.opening.map(|opening| opening.of(&openings[0])).transpose()?,
            [
                self.contestant(Seat::FIRST, &openings[0])?,
                self.contestant(Seat::SECOND, &openings[0])?,
            ],
        );
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} games, {msg}")?;
        let progress = ProgressBar::new(self.games.into()).with_style(style);
        let each_twice = openings.iter().flat_map(|opening| [opening; 2]).cycle();
        let mut has_failed = false;
        for (number, opening) in (1..=self.games).zip(each_twice) {
            progress.set_message(format!("+{} ={} -{}", series.wins, series.draws, series.losses));
            if let Err((side, failure)) = series.play(opening.clone()) {
                has_failed = true;
                let name = players[side.index()].name();
                progress.suspend(|| {
                    out.complain(format!("error: {name} forfeits game {number}: {failure}"))
                });
            }
            progress.inc(1);
        }
        progress.finish_and_clear();
        self.report(&series, &players, out)?;
        ensure!(!has_failed, Reported);
        Ok(())
    }

    /// There is at least one.
    fn openings(&self, out: Output) -> Result<Vec<Game>> {
        let Some(path) = &self.openings else {
            let game = self.game.game(None)?;
            ensure!(!game.status().is_over(), "--moves: this game is already over");
            return Ok(vec![game]);
        };
        let mut openings: Vec<Game> = Vec::new();
        for loaded in named(path, &self.game.rules.flags()?, out)? {
            let record = loaded?.record;
            let (game, place) = (record.opening(), place(path, &record));
            if let Some(flaw) = record.flaw {
                bail!("{place}: {flaw}");
            }
            ensure!(!game.status().is_over(), "{place}: this game is already over");
            let kind = |game: &Game| game.rules().as_grid().cloned();
            let is_alike = openings.first().is_none_or(|first| kind(first) == kind(&game));
            ensure!(is_alike, "{place}: the openings are not all of one game");
            // All are checked, but only those that will be played are kept.
            if openings.len() < self.games.div_ceil(2) as usize {
                openings.push(game);
            }
        }
        let name = path.display();
        ensure!(!openings.is_empty(), "{name} holds no opening; give a move list on each line");
        Ok(openings)
    }

    fn contestant(&self, side: Seat, game: &Game) -> Result<Contestant> {
        let (choice, options) = (&self.seats[side.index()], self.think.options());
        let limits = self.limits.iter().filter(|limit| limit.side == side);
        let common = if self.clock.is_some() {
            self.think.within(Budget::unlimited())
        } else {
            options.budget.clone()
        };
        let budget = limits.clone().fold(common, |budget, limit| limit.think.within(budget));
        let nodes = limits.filter_map(|limit| limit.nodes).next_back();
        let strategy = match (choice.kind, &choice.program, nodes) {
            (PlayerKind::Bot(level), _, None) => options.bot(level, side),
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
            budget,
            rung: (choice.kind == PlayerKind::Bot(Level::Adaptive)).then(Rung::default),
        })
    }

    fn report(&self, series: &Series, players: &[Player], out: Output) -> Result<()> {
        let Series { wins, draws, losses, .. } = series;
        let names = [players[0].name(), players[1].name()];
        let slowest = series.slowest.map(|time| time.as_millis() as u64);
        let (score, margin) = series.score();
        if self.json {
            return Output::data(json!({
                "players": names, "games": self.games, "wins": wins, "draws": draws, "losses": losses,
                "score": score, "margin": margin, "slowest_ms": slowest, "lost_on_time": series.lost_on_time,
                "rungs": series.rungs().map(|rung| rung.map(Rung::number)), "seat_wins": series.seat_wins,
            }));
        }
        out.say(format!("{} v {}: {wins} won, {draws} drawn, {losses} lost", names[0], names[1]))?;
        out.say(format!("Score: {:.1}% ± {:.1} (95% confidence)", 100.0 * score, 100.0 * margin))?;
        if self.clock.is_some() {
            out.say(format!(
                "Lost on time: {} and {}",
                series.lost_on_time[0], series.lost_on_time[1]
            ))?;
        }
        if self.opening.is_some() {
            out.say(format!("X won {}, and O {}", series.seat_wins[0], series.seat_wins[1]))?;
        }
        for (name, rung) in names.iter().zip(series.rungs()) {
            rung.map(|rung| out.say(format!("{name} has reached {rung}"))).transpose()?;
        }
        out.say(format!("Slowest moves: {} ms and {} ms", slowest[0], slowest[1]))
    }
}
