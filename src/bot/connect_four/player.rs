//! `expert` for Connect Four: the book, then a proof, and an estimate only if neither comes.

use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::bisection::{Bisection, Findings};
use super::position::Position;
use super::rack::{Cells, Rack};
use super::{ConnectFourProver, book, move_to, read};
use crate::bot::levels::{BotRng, seeded_rng};
use crate::bot::search::{SearchSettings, analyse};
use crate::bot::solver::{Aim, Question, Verdict};
use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::{Game, Move};

const MEMORY: usize = 96 << 20;
/// The share of the time by which the search for the verdict ends.
const VERDICT_SHARE: f64 = 0.8;
/// The share by which the search for a mere draw ends. The rest is for an estimate.
const DRAW_SHARE: f64 = 0.92;
/// The most time spent on winning sooner or losing later, once the verdict is known.
const DISTANCE_TIME: Duration = Duration::from_millis(40);

pub(super) struct ConnectFourPlayer {
    gravity: ConnectFourProver,
    rng: BotRng,
}

impl ConnectFourPlayer {
    pub(super) fn new(seed: u64) -> Self {
        Self { gravity: ConnectFourProver::default(), rng: seeded_rng(Some(seed)) }
    }

    /// A move that needs no estimate, or else the moves that are not proven to lose.
    fn proven_move(&mut self, game: &Game, budget: &Budget) -> Result<Move, Vec<Move>> {
        let Some((rack, position)) = read(game) else { return Err(Vec::new()) };
        let mut findings = Findings::new(rack, position);
        if findings.moves.len() <= 1 {
            return Ok(move_to(rack, findings.best));
        }
        if budget.depth().is_none() {
            if let Some((_, best)) = book::look_up(rack, &position) {
                return Ok(self.either_side(rack, &position, best));
            }
            if let Some(prover) = self.gravity.prover(rack, MEMORY) {
                investigate(prover, &mut findings, game, budget);
            }
            if findings.bounds.reach(0).is_some() {
                return Ok(self.either_side(rack, &position, findings.best));
            }
        }
        let candidates = findings.moves.iter().filter(|&&(_, most)| most >= 0);
        Err(candidates.map(|&(cell, _)| move_to(rack, cell)).collect())
    }

    /// The move to `cell`, or its mirror image if the position is symmetrical.
    fn either_side(&mut self, rack: Rack, position: &Position, cell: Cells) -> Move {
        let key = position.key(rack);
        let is_mirrored = rack.mirrored(key) == key && self.rng.random();
        move_to(rack, if is_mirrored { rack.mirrored(cell) } else { cell })
    }
}

/// Proves as much as the time allows, the most important first.
fn investigate(prover: &mut Bisection, findings: &mut Findings, game: &Game, budget: &Budget) {
    let (started, nodes) = (Instant::now(), &AtomicU64::new(0));
    let question = |aim, budget| Question {
        game,
        aim,
        budget,
        started,
        memory: MEMORY,
        uses_book: true,
        nodes,
    };
    let (for_verdict, for_draw) = (budget.share(VERDICT_SHARE), budget.share(DRAW_SHARE));
    prover.narrow(findings, &question(Aim::Verdict, &for_verdict));
    let polished =
        (started.elapsed() + DISTANCE_TIME).min(for_draw.time().unwrap_or(Duration::MAX));
    let for_polish = budget.clone().with_time(polished);
    match findings.verdict() {
        Some(Verdict::Draw) => {}
        Some(_) => prover.narrow(findings, &question(Aim::Distance, &for_polish)),
        None if findings.bounds.reach(0).is_some() => {}
        None => _ = prover.test(findings, 0, &question(Aim::Verdict, &for_draw)),
    }
}

impl Strategy for ConnectFourPlayer {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        let started = Instant::now();
        if game.status().is_over() {
            return Err(NoMove::GameOver);
        }
        let candidates = match self.proven_move(game, budget) {
            Ok(mv) => return Ok(mv),
            Err(candidates) => candidates,
        };
        let analysis = analyse(game, SearchSettings::FULL, &budget.left_since(started))
            .ok_or(NoMove::GameOver)?;
        let favourites: Vec<_> =
            analysis.best.iter().filter(|mv| candidates.contains(mv)).collect();
        let choice = favourites.choose(&mut self.rng).copied().or(candidates.first());
        Ok(choice.copied().unwrap_or_else(|| analysis.pick(&mut self.rng)))
    }
}
