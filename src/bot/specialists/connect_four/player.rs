//! `expert` for Connect Four: the book, then a proof, and an estimate only if neither comes.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::bitboard::{Cells, Rack};
use super::position::{Position, Score};
use super::score_search::{Bisection, Findings};
use super::transposition::Bounds;
use super::{book, rack_for};
use crate::bot::search::alpha_beta::{SearchSettings, analyse};
use crate::bot::{Aim, BotRng, Budget, NoMove, StopCheck, Strategy, Verdict, seeded_rng};
use crate::engine::{Game, Move, Rules};

const MEMORY: usize = 96 << 20;
/// The search for the verdict ends when this share of the time has passed.
const VERDICT_SHARE: f64 = 0.8;
/// The search for a draw ends when this share has passed. The rest is for the general search.
const DRAW_SHARE: f64 = 0.92;
/// Once the verdict is known, this many nodes go into winning sooner or losing later, and as many
/// into finding other good moves. They are not limits of time, so that a seed repeats a game.
const POLISHING_NODES: u64 = 400_000;
/// A loss that is further off than this may come a move sooner, for the sake of variety.
const DISTANT_PLIES: u32 = 8;

pub(crate) fn player(rules: &Rules, seed: u64) -> Option<Box<dyn Strategy>> {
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
            if let Some((_, best)) = book::EXPERTS.look_up(rack, &position) {
                return Ok(self.maybe_mirrored(&position, best));
            }
            self.prove(&mut findings, &stop.budget_left());
            if findings.bounds.reach(0).is_some() {
                let cell = self.vary(&position, &findings, &stop.budget_left());
                return Ok(self.maybe_mirrored(&position, cell));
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
        let for_distance = StopCheck::new(&for_draw.budget_left()).until_total(POLISHING_NODES);
        match findings.verdict() {
            Some(Verdict::Draw) => {}
            Some(_) => self.bisection.narrow(findings, Aim::Distance, &for_distance),
            None if findings.bounds.reach(0).is_some() => {}
            None => _ = self.bisection.test(findings, 0, &for_draw),
        }
    }

    /// Any one of the moves that are proven to keep the result, and to last about as long.
    fn vary(&mut self, position: &Position, findings: &Findings, budget: &Budget) -> Cells {
        let Bounds { lower, upper } = findings.bounds;
        let target = match upper {
            0.. => lower,
            _ => upper - Score::from(position.plies_to(upper) > DISTANT_PLIES),
        };
        let mut moves = findings.moves.clone();
        moves.shuffle(&mut self.rng);
        let stop = StopCheck::new(budget).until_total(POLISHING_NODES);
        // No safe move scores less than a loss in four plies, so that needs no search.
        let is_good = |&(cell, most): &(Cells, Score)| {
            cell == findings.best
                || target <= -position.win_in(4)
                || (most >= target
                    && self.bisection.succeeds(position, cell, target, &stop).unwrap_or(false))
        };
        moves.into_iter().find(is_good).map_or(findings.best, |(cell, _)| cell)
    }

    /// The move to `cell` or, at random if the position is symmetrical, its mirror image.
    fn maybe_mirrored(&mut self, position: &Position, cell: Cells) -> Move {
        let (rack, key) = (self.rack, position.key(self.rack));
        let is_mirrored = rack.mirrored(key) == key && self.rng.random();
        rack.move_to(if is_mirrored { rack.mirrored(cell) } else { cell })
    }
}
