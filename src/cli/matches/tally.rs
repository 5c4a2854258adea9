//! The score of a match, and its report. Wins and losses are those of the first contestant.

use anyhow::Result;
use serde::Serialize;

use super::Args;
use super::pairing::{Outcome, Timing};
use super::side::Side;
use super::statistics::{Pairs, Sprt, Z_95};
use crate::cli::output::Output;
use crate::engine::{Rules, Seat};
use crate::session::Rung;

#[derive(Default)]
pub(super) struct Tally {
    /// The numbers of losses, draws and wins. A game's index is the half points that it gave.
    results: [u32; 3],
    pub(super) pairs: Pairs,
    /// The half points from the first game of a pair that is not complete.
    first_of_pair: Option<usize>,
    /// The time that each contestant has used.
    timings: [Timing; 2],
    /// The games won by X and by O, whichever contestant had that seat. A forfeit counts for
    /// neither.
    seat_wins: [u32; 2],
    /// Each adaptive bot's strength after the latest game.
    rungs: [Option<Rung>; 2],
}

/// The output of `match --json`. `score` and its `margin` are shares of the points, from 0 to 1.
#[derive(Serialize)]
pub(super) struct MatchJson<'a> {
    players: [&'a str; 2],
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
    score: f64,
    margin: f64,
    slowest_ms: [u64; 2],
    lost_on_time: [u32; 2],
    rungs: [Option<u8>; 2],
    seat_wins: [u32; 2],
    mean_ms: [u64; 2],
    pairs: [u32; 5],
    elo: Option<f64>,
    elo_margin: Option<f64>,
    sprt: Option<SprtJson>,
}

#[derive(Serialize)]
struct SprtJson {
    low: f64,
    high: f64,
    /// The log-likelihood ratio.
    llr: f64,
    passed: Option<bool>,
}

impl Tally {
    /// Counts the next game.
    pub(super) fn add(&mut self, outcome: &Outcome) {
        let half_points = match outcome.winning_side() {
            Some(Side::First) => 2,
            None => 1,
            Some(Side::Second) => 0,
        };
        self.results[half_points] += 1;
        match self.first_of_pair.take() {
            Some(first) => self.pairs.0[first + half_points] += 1,
            None => self.first_of_pair = Some(half_points),
        }
        if let Some(seat) = outcome.game.status().winner() {
            self.seat_wins[seat.index()] += 1;
        }
        self.timings.iter_mut().zip(outcome.timings).for_each(|(total, game)| total.add(game));
        self.rungs = outcome.rungs;
    }

    pub(super) fn games(&self) -> u32 {
        self.results.iter().sum()
    }

    /// The first contestant's share of the points, and its margin at 95% confidence. The margin
    /// counts two extra wins and two extra losses (the Agresti–Coull interval), since winning every
    /// game would otherwise give a margin of zero.
    fn score(&self) -> (f64, f64) {
        let ([_, draws, wins], games) = (self.results.map(f64::from), f64::from(self.games()));
        let mean = (wins + 2.0 + draws / 2.0) / (games + 4.0);
        let variance = (wins + 2.0 + draws / 4.0) / (games + 4.0) - mean * mean;
        ((wins + draws / 2.0) / games, Z_95 * (variance / (games + 4.0)).sqrt())
    }

    fn slowest_ms(&self) -> [u64; 2] {
        self.timings.map(|timing| timing.slowest.as_millis() as u64)
    }

    fn mean_ms(&self) -> [u64; 2] {
        self.timings.map(|timing| (timing.total / timing.moves.max(1)).as_millis() as u64)
    }

    /// A few words for the progress bar.
    pub(super) fn progress_text(&self, test: Option<Sprt>) -> String {
        let [losses, draws, wins] = self.results;
        let evidence = test.map(|test| format!(", evidence {:+.2}", test.evidence(self.pairs)));
        format!("+{wins} ={draws} -{losses}{}", evidence.unwrap_or_default())
    }

    pub(super) fn to_json<'a>(&self, names: [&'a str; 2], test: Option<Sprt>) -> MatchJson<'a> {
        let ([losses, draws, wins], (score, margin)) = (self.results, self.score());
        let (elo, elo_margin) = self.pairs.elo().unzip();
        let sprt = test.map(|test| SprtJson {
            low: test.low,
            high: test.high,
            llr: test.evidence(self.pairs),
            passed: test.verdict(self.pairs),
        });
        MatchJson {
            players: names,
            games: self.games(),
            wins,
            draws,
            losses,
            score,
            margin,
            slowest_ms: self.slowest_ms(),
            lost_on_time: self.timings.map(|timing| timing.games_lost_on_time),
            rungs: self.rungs.map(|rung| rung.map(Rung::number)),
            seat_wins: self.seat_wins,
            mean_ms: self.mean_ms(),
            pairs: self.pairs.0,
            elo,
            elo_margin,
            sprt,
        }
    }

    pub(super) fn report(
        &self,
        names: [&str; 2],
        rules: &Rules,
        args: &Args,
        out: Output,
    ) -> Result<()> {
        let ([losses, draws, wins], (score, margin)) = (self.results, self.score());
        out.say(format!("{} v {}: {wins} won, {draws} drawn, {losses} lost", names[0], names[1]))?;
        out.say(format!("Score: {:.1}% ± {:.1} (95% confidence)", 100.0 * score, 100.0 * margin))?;
        if let Some((elo, margin)) = self.pairs.elo() {
            out.say(format!("Elo: {:+} ± {margin:.0}, over pairs of games", elo.round() as i32))?;
        }
        if let Some(test @ Sprt { low, high }) = args.sprt {
            let finding = match test.verdict(self.pairs) {
                Some(true) => format!("passed, as a lead of {high} Elo is far likelier than {low}"),
                Some(false) => {
                    format!("failed, as a lead of {low} Elo is far likelier than {high}")
                }
                None => "not decided in so few games".to_string(),
            };
            let (evidence, enough) = (test.evidence(self.pairs), Sprt::ENOUGH);
            out.say(format!("Test: {finding} (evidence {evidence:+.2}; ±{enough:.2} decides)"))?;
        }
        if args.clock.is_some() {
            let [first, second] = self.timings.map(|timing| timing.games_lost_on_time);
            out.say(format!("Lost on time: {first} and {second}"))?;
        }
        let [first, second] = [Seat::FIRST, Seat::SECOND]
            .map(|seat| (rules.side_name(seat), self.seat_wins[seat.index()]));
        out.say(format!("{} won {}, and {} {}", first.0, first.1, second.0, second.1))?;
        for (name, rung) in names.iter().zip(self.rungs) {
            if let Some(rung) = rung {
                out.say(format!("{name} has reached {rung}"))?;
            }
        }
        let (mean, slowest) = (self.mean_ms(), self.slowest_ms());
        out.say(format!("Mean moves: {} ms and {} ms", mean[0], mean[1]))?;
        out.say(format!("Slowest moves: {} ms and {} ms", slowest[0], slowest[1]))
    }
}
