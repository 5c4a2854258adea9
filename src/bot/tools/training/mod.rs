//! Trains the [networks](super::network) from nothing, on their own games against themselves.
//!
//! A [`course`] is rounds of play and learning. A [`Subject`] plays the games, [`played`] turns
//! their scores into targets, and the [`optimiser`] moves the [`model`] towards them.

mod gomoku;
mod model;
mod optimiser;
mod run;
mod self_play_game;
#[cfg(test)]
mod tests;
mod ultimate;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::bot::specialists::network::{Feature, Network};
use crate::bot::{BotRng, seeded_rng};
use crate::engine::FiveRule;
use gomoku::Gomoku;
use model::Model;
use model::{Choice, Sample};
use run::Course;
use self_play_game::{Played, Turn};
use ultimate::Ultimate;

/// A game that a network can learn.
trait Subject<const WIDTH: usize, const HIDDEN: usize>: Sync {
    /// What the pool is multiplied by in training. It should be less where there are more groups.
    const POOL_SCALE: f32;

    /// How side 1 sees each feature.
    fn swapped_features(&self) -> Vec<Feature>;

    /// Plays a game from a random opening, searching about `nodes` for each move.
    fn play(&self, network: &Network<WIDTH, HIDDEN>, nodes: u64, rng: &mut BotRng) -> Played;

    /// What there is to learn from a game.
    fn samples(
        &self,
        network: &Network<WIDTH, HIDDEN>,
        played: &Played,
        rng: &mut BotRng,
    ) -> Vec<Sample>;
}

/// Trains a network from nothing, by self-play
#[derive(Parser)]
struct Args {
    game: Game,
    /// How many rounds of play and learning. The time grows with its square
    #[arg(long, value_name = "N")]
    rounds: Option<NonZeroUsize>,
    /// The games of the first round. Each later round has that many more
    #[arg(long, value_name = "N")]
    games: Option<NonZeroUsize>,
    /// Chooses the first weights and the openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads that play [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The folder for the networks
    #[arg(long, value_name = "FOLDER", default_value = "assets/networks")]
    out: PathBuf,
    /// Keep the games in this folder, and use those that an interrupted run left there
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Game {
    /// Makes gomoku.bin, and from that renju.bin
    Gomoku,
    /// Makes ultimate.bin
    Ultimate,
}

impl Args {
    fn course(&self, name: &'static str, rounds: usize, games: usize, nodes: u64) -> Course {
        let threads = self.threads.or(std::thread::available_parallelism().ok());
        Course {
            name,
            rounds: self.rounds.map_or(rounds, usize::from),
            games: self.games.map_or(games, usize::from),
            nodes,
            seed: self.seed,
            threads: threads.map_or(1, usize::from),
            out: self.out.clone(),
            keep: self.keep.clone(),
        }
    }

    fn untrained<const WIDTH: usize, const HIDDEN: usize, S: Subject<WIDTH, HIDDEN>>(
        &self,
        subject: &S,
    ) -> Model<WIDTH, HIDDEN> {
        Model::random(subject.swapped_features(), S::POOL_SCALE, &mut seeded_rng(Some(!self.seed)))
    }

    fn run(&self) -> Result<()> {
        match self.game {
            Game::Gomoku => {
                let (freestyle, course) =
                    (Gomoku(FiveRule::Freestyle), self.course("gomoku", 15, 200, 1_500));
                let mut model = course.run(&freestyle, self.untrained(&freestyle))?;
                // Renju's sides have different rules, so from here on each has weights of its own.
                model.sides.extend_from_within(..);
                let rounds = course.rounds.div_ceil(3);
                // Its games depend on how long the first course was.
                let keep = self.keep.as_ref().map(|it| it.join(format!("after-{}", course.rounds)));
                Course { name: "renju", rounds, keep, ..course }
                    .run(&Gomoku(FiveRule::Renju), model)?;
            }
            Game::Ultimate => {
                self.course("ultimate", 16, 400, 800).run(&Ultimate, self.untrained(&Ultimate))?;
            }
        }
        Ok(())
    }
}

/// Runs the trainer with the arguments of this process.
pub fn run_trainer() -> Result<()> {
    Args::parse().run()
}
