//! Rounds of self-play and learning. The result depends on the seed alone, not on the threads.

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
use super::{Played, Subject};
use crate::bot::specialists::network::Network;
use crate::bot::{BotRng, seeded_rng};
use crate::engine::mix;

const BATCH: usize = 256;
/// Samples are shuffled among this many games, so that a batch seldom has two of one game.
const GAMES_SHUFFLED: usize = 1_000;
/// A round learns from this share of all games so far: the latest.
const WINDOW: f64 = 0.6;
/// For each new game, a round goes through this many.
const REUSE: usize = 10;
/// The last round goes through its whole window this many times.
const LAST_PASSES: usize = 12;
const RATE: f32 = 0.002;

pub(super) struct Course {
    pub(super) name: &'static str,
    pub(super) rounds: usize,
    /// The first round has this many games, and each later one that many more.
    pub(super) games: usize,
    /// How far each move is searched.
    pub(super) nodes: u64,
    pub(super) seed: u64,
    pub(super) threads: usize,
    /// Where the network is written, once the course is over.
    pub(super) out: PathBuf,
    /// Where each round's games are kept, so that a run can be taken up again.
    pub(super) keep: Option<PathBuf>,
}

impl Course {
    pub(super) fn run<const WIDTH: usize, const HIDDEN: usize>(
        &self,
        subject: &impl Subject<WIDTH, HIDDEN>,
        model: Model<WIDTH, HIDDEN>,
    ) -> Result<Model<WIDTH, HIDDEN>> {
        let (started, mut optimiser) = (Instant::now(), Optimiser::new(model));
        let (mut games, mut rng) = (Vec::new(), seeded_rng(Some(self.seed)));
        let path = self.out.join(format!("{}.bin", self.name));
        let failure = || format!("can't write {}", path.display());
        fs::create_dir_all(&self.out).with_context(failure)?;
        for round in 1..=self.rounds {
            let network = Network::read(&optimiser.model.to_bytes(), &subject.swapped_features())
                .expect("a model writes what a network reads");
            let new = self.games_of(round, |rng| subject.play(&network, self.nodes, rng))?;
            let (count, turns) =
                (new.len(), new.iter().map(|game| game.turns.len()).sum::<usize>());
            games.extend(new);
            let window = &games[games.len() - count.max((games.len() as f64 * WINDOW) as usize)..];
            let lessons =
                if round == self.rounds { window.len() * LAST_PASSES } else { count * REUSE };
            let loss = learn(&mut optimiser, lessons, &mut rng, |rng| {
                subject.samples(&network, window.choose(rng).expect("a round has games"), rng)
            });
            eprintln!(
                "{} round {round} of {}: {count} games, {turns} moves; loss {:.4} on chances, {:.3} on moves; {} s",
                self.name,
                self.rounds,
                loss.chances,
                loss.moves,
                started.elapsed().as_secs()
            );
        }
        fs::write(&path, optimiser.model.to_bytes()).with_context(failure)?;
        Ok(optimiser.model)
    }

    /// The games that an earlier run kept, or else new ones.
    fn games_of(
        &self,
        round: usize,
        play: impl Fn(&mut BotRng) -> Played + Sync,
    ) -> Result<Vec<Played>> {
        let Some(folder) = &self.keep else { return Ok(self.play_round(round, play)) };
        let Self { name, seed, games, nodes, .. } = self;
        let path = folder.join(format!("{name}-{seed}-{games}-{nodes}-{round}.txt"));
        let failure = |verb: &str| format!("can't {verb} the games in {}", path.display());
        if let Ok(text) = fs::read_to_string(&path) {
            let games = text.lines().map(Played::read).collect::<Option<Vec<_>>>();
            return games.filter(|games| !games.is_empty()).with_context(|| failure("read"));
        }
        let (games, part) = (self.play_round(round, play), path.with_extension("part"));
        let write = || {
            fs::create_dir_all(folder)?;
            let mut out = BufWriter::new(File::create(&part)?);
            games.iter().try_for_each(|game| game.write(&mut out))?;
            out.flush().and_then(|()| fs::rename(&part, &path))
        };
        write().with_context(|| failure("write"))?;
        Ok(games)
    }

    fn play_round(&self, round: usize, play: impl Fn(&mut BotRng) -> Played + Sync) -> Vec<Played> {
        let (next, seed) = (AtomicUsize::new(0), mix(mix(self.seed) ^ round as u64));
        let work = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let play = |number| (number, play(&mut seeded_rng(Some(seed ^ number as u64))));
            numbers.take_while(|&number| number < self.games * round).map(play).collect::<Vec<_>>()
        };
        let mut games = thread::scope(|scope| {
            let workers = Vec::from_iter((0..self.threads).map(|_| scope.spawn(work)));
            Vec::from_iter(workers.into_iter().flat_map(|it| it.join().expect("games don't panic")))
        });
        games.sort_by_key(|&(number, _)| number);
        games.into_iter().map(|(_, game)| game).collect()
    }
}

/// Learns from `lessons` games, in ever smaller steps. Returns the mean loss near the end.
fn learn<const WIDTH: usize, const HIDDEN: usize>(
    optimiser: &mut Optimiser<WIDTH, HIDDEN>,
    lessons: usize,
    rng: &mut BotRng,
    next_game: impl Fn(&mut BotRng) -> Vec<super::Sample>,
) -> Loss {
    let (parts, mut recent) = (lessons.div_ceil(GAMES_SHUFFLED), Loss::default());
    for part in 0..parts {
        let mut samples = Vec::from_iter((0..lessons / parts).flat_map(|_| next_game(rng)));
        samples.shuffle(rng);
        let (batches, mut mean) = (samples.len().div_ceil(BATCH), Loss::default());
        for (number, batch) in samples.chunks(BATCH).enumerate() {
            let done = (part as f32 + number as f32 / batches as f32) / parts as f32;
            let loss = optimiser.step(batch, RATE * (1.0 - done));
            mean.chances += loss.chances / samples.len() as f32;
            mean.moves += loss.moves / samples.len() as f32;
        }
        recent = mean;
    }
    recent
}
