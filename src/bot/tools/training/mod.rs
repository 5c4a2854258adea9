//! Trains the specialists' [networks](crate::bot::specialists::network) from random weights, by
//! self-play. docs/developers/training.md says how to run it.
//!
//! A training [`run`] alternates between playing and learning. A [`TrainableGame`], which is
//! [`gomoku`] or [`ultimate`], plays with the latest network. Each [`self_play_game`] becomes
//! training samples, and the [`optimiser`] fits the floating-point [`model`] to them.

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
use model::{CandidateMove, Model, Sample};
use run::TrainingRun;
use self_play_game::{SelfPlayGame, Turn};
use ultimate::Ultimate;

/// A game that a network can learn. The two constants are the sizes of its [`Network`].
trait TrainableGame<const WIDTH: usize, const HIDDEN: usize>: Sync {
    /// The factor by which the accumulator is multiplied in training, to bring it to about the size
    /// of one activation. A game with more groups of features needs a smaller factor.
    const ACCUMULATOR_SCALE: f32;

    /// For each feature, the feature that states the same fact with the two sides exchanged.
    fn side_swapped_features(&self) -> Vec<Feature>;

    /// Plays a game from a random opening, searching about `nodes` nodes for each move.
    fn play(&self, network: &Network<WIDTH, HIDDEN>, nodes: u64, rng: &mut BotRng) -> SelfPlayGame;

    /// Replays a game, and makes a sample of each position that the network should learn.
    fn samples(
        &self,
        network: &Network<WIDTH, HIDDEN>,
        played: &SelfPlayGame,
        rng: &mut BotRng,
    ) -> Vec<Sample>;
}

/// Trains a network from nothing, by self-play
#[derive(Parser)]
struct Args {
    game: GameName,
    /// How many rounds of play and learning. The time grows with its square
    #[arg(long, value_name = "N")]
    rounds: Option<NonZeroUsize>,
    /// The games of the first round. Round n has n times as many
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
enum GameName {
    /// Makes gomoku.bin, and from that renju.bin
    Gomoku,
    /// Makes ultimate.bin
    Ultimate,
}

/// How much a network is trained. The fields mean the same as in [`TrainingRun`].
struct RunSize {
    rounds: usize,
    games: usize,
    nodes: u64,
}

const GOMOKU_RUN: RunSize = RunSize { rounds: 15, games: 200, nodes: 1_500 };
const ULTIMATE_RUN: RunSize = RunSize { rounds: 16, games: 400, nodes: 800 };

impl Args {
    /// The settings for training the network `name`. `--rounds` and `--games` override `size`.
    fn training_run(&self, name: &'static str, size: RunSize) -> TrainingRun {
        let RunSize { rounds, games, nodes } = size;
        let threads = self.threads.or(std::thread::available_parallelism().ok());
        TrainingRun {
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

    /// A model with random weights.
    fn untrained<const WIDTH: usize, const HIDDEN: usize, S: TrainableGame<WIDTH, HIDDEN>>(
        &self,
        trainable: &S,
    ) -> Model<WIDTH, HIDDEN> {
        // The seed is inverted, so that the weights don't use the same random numbers as the run.
        Model::random(
            trainable.side_swapped_features(),
            S::ACCUMULATOR_SCALE,
            &mut seeded_rng(Some(!self.seed)),
        )
    }

    fn train_gomoku_and_renju(&self) -> Result<()> {
        let (freestyle, renju) = (Gomoku(FiveRule::Freestyle), Gomoku(FiveRule::Renju));
        let training = self.training_run("gomoku", GOMOKU_RUN);
        let mut model = training.run(&freestyle, self.untrained(&freestyle))?;
        // Renju's sides have different rules, so from here on each has its own copy of the weights.
        model.sides.extend_from_within(..);
        // Renju's games depend on how long gomoku was trained, so their folder is named for that.
        let subfolder = format!("after-{}", training.rounds);
        let keep = self.keep.as_ref().map(|folder| folder.join(subfolder));
        let rounds = training.rounds.div_ceil(3);
        TrainingRun { name: "renju", rounds, keep, ..training }.run(&renju, model)?;
        Ok(())
    }

    fn train_ultimate(&self) -> Result<()> {
        self.training_run("ultimate", ULTIMATE_RUN).run(&Ultimate, self.untrained(&Ultimate))?;
        Ok(())
    }
}

/// Runs the trainer with the arguments of this process.
pub fn run_trainer() -> Result<()> {
    let args = Args::parse();
    match args.game {
        GameName::Gomoku => args.train_gomoku_and_renju(),
        GameName::Ultimate => args.train_ultimate(),
    }
}
