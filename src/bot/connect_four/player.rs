//! `expert` for Connect Four: the book, then a proof, and an estimate only if neither comes.

use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::bisection::{Bisection, Findings};
use super::position::Position;
use super::rack::{Cells, Rack};
use super::{book, rack_for};
use crate::bot::levels::{BotRng, seeded_rng};
use crate::bot::search::{SearchSettings, analyse};
use crate::bot::stop_check::StopCheck;
use crate::bot::{Aim, Budget, NoMove, Strategy, Verdict};
use crate::engine::{Game, Move, Rules};

const MEMORY: usize = 96 << 20;
/// The search for the verdict ends when this share of the time has passed.
const VERDICT_SHARE: f64 = 0.8;
/// The search for a draw ends when this share has passed. The rest is for the general search.
const DRAW_SHARE: f64 = 0.92;
/// The most time spent on winning sooner or losing later, once the verdict is known.
const DISTANCE_TIME: Duration = Duration::from_millis(40);

pub(in crate::bot) fn player(rules: &Rules, seed: u64) -> Option<Box<dyn Strategy>> {
    let (rack, rng) = (rack_for(rules)?, seeded_rng(Some(seed)));
    Some(Box::new(ConnectFourPlayer { rack, bisection: Bisection::new(rack, MEMORY)?, rng }))
}

struct ConnectFourPlayer {
    rack: Rack,
    bisection: Bisection,
    rng: BotRng,
}

impl Strategy for ConnectFourPlayer {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        let (stop, rack) = (StopCheck::new(budget), self.rack);
        let position = Position::of(rack, game).ok_or(NoMove::GameOver)?;
        let mut findings = Findings::new(rack, position);
        if findings.moves.len() <= 1 {
            return Ok(rack.move_to(findings.best));
        }
        if budget.depth().is_none() {
            if let Some((_, best)) = book::look_up(rack, &position) {
                return Ok(self.maybe_mirrored(&position, best));
            }
            self.prove(&mut findings, &stop.budget_left());
            if findings.bounds.reach(0).is_some() {
                return Ok(self.maybe_mirrored(&position, findings.best));
            }
        }
        // The general search chooses among the moves that are not proven to lose.
        let open = findings.moves.iter().filter(|&&(_, most)| most >= 0);
        let open: Vec<_> = open.map(|&(cell, _)| rack.move_to(cell)).collect();
        let analysis =
            analyse(game, SearchSettings::FULL, &stop.budget_left()).ok_or(NoMove::GameOver)?;
        let favourites: Vec<_> = analysis.best.iter().filter(|mv| open.contains(mv)).collect();
        let choice = favourites.choose(&mut self.rng).copied().or(open.first());
        Ok(choice.copied().unwrap_or_else(|| analysis.pick(&mut self.rng)))
    }
}

impl ConnectFourPlayer {
    /// Seeks the verdict and then its distance. If the verdict takes too long, it seeks a draw.
    fn prove(&mut self, findings: &mut Findings, budget: &Budget) {
        let [for_verdict, for_draw] =
            [VERDICT_SHARE, DRAW_SHARE].map(|share| StopCheck::new(&budget.share(share)));
        self.bisection.narrow(findings, Aim::Verdict, &for_verdict);
        let for_distance = StopCheck::new(&for_draw.budget_left().at_most(DISTANCE_TIME));
        match findings.verdict() {
            Some(Verdict::Draw) => {}
            Some(_) => self.bisection.narrow(findings, Aim::Distance, &for_distance),
            None if findings.bounds.reach(0).is_some() => {}
            None => _ = self.bisection.test(findings, 0, &for_draw),
        }
    }

    /// The move to `cell` or, at random if the position is symmetrical, its mirror image.
    fn maybe_mirrored(&mut self, position: &Position, cell: Cells) -> Move {
        let (rack, key) = (self.rack, position.key(self.rack));
        let is_mirrored = rack.mirrored(key) == key && self.rng.random();
        rack.move_to(if is_mirrored { rack.mirrored(cell) } else { cell })
    }
}
