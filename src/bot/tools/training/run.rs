//! A training run: rounds of self-play, each followed by learning from the latest games. The result
//! depends on the seed, but not on the number of threads.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};
use rand::seq::{IndexedRandom, SliceRandom};

use super::model::{Loss, Model};
use super::optimiser::Optimiser;
use super::{SelfPlayGame, TrainableGame};
use crate::bot::specialists::network::Network;
use crate::bot::{BotRng, seeded_rng};
use crate::engine::mix;

/// The number of samples in one step of the optimiser.
const BATCH_SIZE: usize = 256;
/// The samples of this many games are shuffled together, so that a batch seldom has two samples
/// from one game.
const GAMES_PER_SHUFFLE: usize = 1_000;
/// A round learns only from the latest games, which are called the *window*. The window is this
/// fraction of all the games that have been played.
const REPLAY_WINDOW: f64 = 0.6;
/// For each game that a round plays, it learns from this many, drawn at random from the window.
const REPLAYS_PER_NEW_GAME: usize = 10;
/// The last round learns for longer: it draws each game of the window this many times, on average.
const FINAL_PASSES: usize = 12;
/// The learning rate at the start of each round. It falls linearly to 0 by the round's end.
const LEARNING_RATE: f32 = 0.002;

/// The settings for training one network.
pub(super) struct TrainingRun {
    /// The network is written to `NAME.bin`.
    pub(super) name: &'static str,
    pub(super) rounds: usize,
    /// The number of games in the first round. Round `n` has `n` times as many.
    pub(super) games: usize,
    /// About how many nodes are searched for each move.
    pub(super) nodes: u64,
    pub(super) seed: u64,
    pub(super) threads: usize,
    /// The folder to which the network is written at the end.
    pub(super) out: PathBuf,
    /// A folder in which each round's games are kept, so that an interrupted run can be resumed.
    pub(super) keep: Option<PathBuf>,
}

impl TrainingRun {
    /// Trains `model`, writes its file, and returns the trained model.
    pub(super) fn run<const WIDTH: usize, const HIDDEN: usize>(
        &self,
        trainable: &impl TrainableGame<WIDTH, HIDDEN>,
        model: Model<WIDTH, HIDDEN>,
    ) -> Result<Model<WIDTH, HIDDEN>> {
        let (started, mut optimiser) = (Instant::now(), Optimiser::new(model));
        let (mut games, mut rng) = (Vec::new(), seeded_rng(Some(self.seed)));
        let path = self.out.join(format!("{}.bin", self.name));
        let failure = || format!("can't write {}", path.display());
        fs::create_dir_all(&self.out).with_context(failure)?;
        for round in 1..=self.rounds {
            let network =
                Network::read(&optimiser.model.to_bytes(), &trainable.side_swapped_features())
                    .expect("a model writes what a network reads");
            let new_games =
                self.load_or_play_round(round, |rng| trainable.play(&network, self.nodes, rng))?;
            let count = new_games.len();
            let turns: usize = new_games.iter().map(|game| game.turns.len()).sum();
            games.extend(new_games);
            let window_length = count.max((games.len() as f64 * REPLAY_WINDOW) as usize);
            let window = &games[games.len() - window_length..];
            let games_to_draw = if round == self.rounds {
                window.len() * FINAL_PASSES
            } else {
                count * REPLAYS_PER_NEW_GAME
            };
            let loss = learn(&mut optimiser, games_to_draw, &mut rng, |rng| {
                trainable.samples(&network, window.choose(rng).expect("a round has games"), rng)
            });
            eprintln!(
                "{} round {round} of {}: {count} games, {turns} moves; value loss {:.4}, policy loss {:.3}; {} s",
                self.name,
                self.rounds,
                loss.value,
                loss.policy,
                started.elapsed().as_secs()
            );
        }
        fs::write(&path, optimiser.model.to_bytes()).with_context(failure)?;
        Ok(optimiser.model)
    }

    /// The games of a round: those that an earlier run kept, or else newly played ones.
    fn load_or_play_round(
        &self,
        round: usize,
        play: impl Fn(&mut BotRng) -> SelfPlayGame + Sync,
    ) -> Result<Vec<SelfPlayGame>> {
        let Some(folder) = &self.keep else { return Ok(self.play_round(round, play)) };
        let Self { name, seed, games, nodes, .. } = self;
        let path = folder.join(format!("{name}-{seed}-{games}-{nodes}-{round}.txt"));
        let failure = |verb: &str| format!("can't {verb} the games in {}", path.display());
        if let Ok(text) = fs::read_to_string(&path) {
            let games = text.lines().map(SelfPlayGame::read).collect::<Option<Vec<_>>>();
            return games.filter(|games| !games.is_empty()).with_context(|| failure("read"));
        }
        let (games, partial) = (self.play_round(round, play), path.with_extension("part"));
        // Renaming a finished file means that an interrupted run never leaves half a round.
        let write = || {
            fs::create_dir_all(folder)?;
            let mut out = BufWriter::new(File::create(&partial)?);
            games.iter().try_for_each(|game| game.write(&mut out))?;
            out.flush().and_then(|()| fs::rename(&partial, &path))
        };
        write().with_context(|| failure("write"))?;
        Ok(games)
    }

    /// Plays a round's games in parallel. Each game is seeded by its number and returned in that
    /// order, so it doesn't matter which thread played it.
    fn play_round(
        &self,
        round: usize,
        play: impl Fn(&mut BotRng) -> SelfPlayGame + Sync,
    ) -> Vec<SelfPlayGame> {
        let (next, seed) = (AtomicUsize::new(0), mix(mix(self.seed) ^ round as u64));
        let work = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let play = |number| (number, play(&mut seeded_rng(Some(seed ^ number as u64))));
            numbers.take_while(|&number| number < self.games * round).map(play).collect::<Vec<_>>()
        };
        let mut games = thread::scope(|scope| {
            let workers = Vec::from_iter((0..self.threads).map(|_| scope.spawn(work)));
            Vec::from_iter(
                workers.into_iter().flat_map(|worker| worker.join().expect("games don't panic")),
            )
        });
        games.sort_by_key(|&(number, _)| number);
        games.into_iter().map(|(_, game)| game).collect()
    }
}

/// Trains on the samples of about `games_to_draw` games from `next_game`. Returns the mean loss of
/// a sample over the last shuffle.
fn learn<const WIDTH: usize, const HIDDEN: usize>(
    optimiser: &mut Optimiser<WIDTH, HIDDEN>,
    games_to_draw: usize,
    rng: &mut BotRng,
    next_game: impl Fn(&mut BotRng) -> Vec<super::Sample>,
) -> Loss {
    let (shuffles, mut latest_loss) = (games_to_draw.div_ceil(GAMES_PER_SHUFFLE), Loss::default());
    for shuffle in 0..shuffles {
        let mut samples =
            Vec::from_iter((0..games_to_draw / shuffles).flat_map(|_| next_game(rng)));
        samples.shuffle(rng);
        let (batches, mut mean) = (samples.len().div_ceil(BATCH_SIZE), Loss::default());
        for (number, batch) in samples.chunks(BATCH_SIZE).enumerate() {
            let progress = (shuffle as f32 + number as f32 / batches as f32) / shuffles as f32;
            let loss = optimiser.step(batch, LEARNING_RATE * (1.0 - progress));
            mean.value += loss.value / samples.len() as f32;
            mean.policy += loss.policy / samples.len() as f32;
        }
        latest_loss = mean;
    }
    latest_loss
}
