//! Gets a verdict by asking, for each of the two seats, whether it can force a win. The seat that
//! is asked about is the *attacker*, and the other is the *defender*.

use super::layout::{Layout, each_cell};
use super::live_sets::{LiveSetPosition, Side};
use super::occupancy::{Occupancy, move_to};
use super::proof_search::settle;
use super::threat_search::ThreatProver;
use crate::bot::search::proof_numbers::{ProofEntry, ProofNumberSearch, Resolution};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{Aim, Interrupted, Proof, Prover, StopCheck, Verdict};
use crate::engine::Game;

/// The two questions are worked on in turn, in rounds. Each gets this many nodes in the first
/// round, and every round doubles the number.
const FIRST_ROUND_NODES: u64 = 1 << 10;
/// The threat search gets this many times a round's nodes when the mover attacks, because its nodes
/// are far cheaper.
const MOVER_THREAT_FACTOR: u64 = 128;
/// The threat search gets this smaller multiple when the mover's opponent attacks, because that
/// attack is less likely to win.
const OPPONENT_THREAT_FACTOR: u64 = 32;
/// While the defender may still hold by blocking alone, which is far cheaper to prove, the full
/// search gets only a round's nodes divided by this number.
const FULL_SEARCH_DIVISOR: u64 = 8;

pub(super) struct SmallBoardProver {
    pub(super) layout: Layout,
    /// `None` if the board has no layers, or its sets are too long for the threat search.
    pub(super) threat_prover: Option<ThreatProver>,
    pub(super) table: TranspositionTable<ProofEntry>,
}

impl Prover for SmallBoardProver {
    fn prove(&mut self, game: &Game, _: Aim, stop: &StopCheck) -> Option<Proof> {
        // A proof-number search can't honour a limit on depth.
        if stop.budget().depth().is_some() {
            return None;
        }
        let marks = Occupancy::of(game)?;
        let query = |side| WinQuery::new(&self.layout, self.threat_prover.as_ref(), marks, side);
        let mut search = ProofNumberSearch::new(&mut self.table, stop);
        let (verdict, cell) =
            verdict(&mut search, query(Side::Attacker), query(Side::Defender)).ok()?;
        // If no cell is named then any move keeps the verdict, so take the first.
        let cell = cell.or(each_cell(marks.free).next())?;
        let best = move_to(game, cell)?;
        Some(Proof { verdict, plies: None, best })
    }
}

/// The verdict, and a cell that keeps it (`None` if any move does). The mover is the attacker in
/// the query `attacking`, and the defender in `defending`. The two are worked on in turn, because
/// either may be easy while the other is very hard.
fn verdict(
    search: &mut ProofNumberSearch,
    mut attacking: WinQuery,
    mut defending: WinQuery,
) -> Result<(Verdict, Option<usize>), Interrupted> {
    let mut nodes = FIRST_ROUND_NODES;
    loop {
        let attack_result = attacking.advance(search, nodes)?;
        if let Some(Resolution::Succeeds(cell)) = attack_result {
            return Ok((Verdict::Win, cell));
        }
        match (attack_result, defending.advance(search, nodes)?) {
            (_, Some(Resolution::Fails)) => {
                return Ok((Verdict::Loss, each_cell(defending.position.moves()).next()));
            }
            // The mover's attack has failed, but its defence holds.
            (Some(_), Some(Resolution::Succeeds(cell))) => return Ok((Verdict::Draw, cell)),
            _ => nodes = nodes.saturating_mul(2),
        }
    }
}

/// The question whether one seat can force a win, with the progress made on it.
struct WinQuery<'a> {
    layout: &'a Layout,
    marks: Occupancy,
    position: LiveSetPosition<'a>,
    /// Becomes `None` once the threat search has failed to find a win.
    threat_prover: Option<&'a ThreatProver>,
    /// Whether the defender may yet hold by blocking alone, without threats of its own. That is the
    /// Maker–Breaker form of the game, and is far easier to prove.
    blocking_may_hold: bool,
    /// Whether the mover succeeds in its role, once that is known.
    resolution: Option<Resolution>,
}

impl<'a> WinQuery<'a> {
    fn new(
        layout: &'a Layout,
        threat_prover: Option<&'a ThreatProver>,
        marks: Occupancy,
        mover: Side,
    ) -> Self {
        let Occupancy { own, theirs, free } = marks;
        let by_side = if mover == Side::Attacker { [own, theirs] } else { [theirs, own] };
        let position = LiveSetPosition::new(layout, free, by_side, mover);
        Self { layout, marks, position, threat_prover, blocking_may_hold: true, resolution: None }
    }

    /// Works on the query for one round, whose size is `nodes`, and returns the answer if it is
    /// known.
    ///
    /// Two cheap searches go first. The threat search can prove only that the attacker wins, and
    /// the blocking-only search only that the defender holds. The full search can prove either.
    fn advance(
        &mut self,
        search: &mut ProofNumberSearch,
        nodes: u64,
    ) -> Result<Option<Resolution>, Interrupted> {
        let mover = self.position.mover();
        let attacks = mover == Side::Attacker;
        // A resolution says whether the mover succeeds, and the mover may have either role.
        let defender_holds = |resolution| match resolution {
            Resolution::Succeeds(_) => !attacks,
            Resolution::Fails => attacks,
        };
        if self.resolution.is_none()
            && let Some(threat_prover) = self.threat_prover
        {
            let nodes = nodes.saturating_mul(if attacks {
                MOVER_THREAT_FACTOR
            } else {
                OPPONENT_THREAT_FACTOR
            });
            match threat_prover.settle(search, self.layout, self.marks, mover, nodes)? {
                Some(held) if defender_holds(held) => self.threat_prover = None,
                won_or_unknown => self.resolution = won_or_unknown,
            }
        }
        if self.resolution.is_none() && self.blocking_may_hold {
            match settle(search, &self.position.blocking_only(), nodes)? {
                Some(held) if defender_holds(held) => self.resolution = Some(held),
                Some(_) => self.blocking_may_hold = false,
                None => {}
            }
        }
        if self.resolution.is_none() {
            let nodes = if self.blocking_may_hold { nodes / FULL_SEARCH_DIVISOR } else { nodes };
            self.resolution = settle(search, &self.position, nodes)?;
        }
        Ok(self.resolution)
    }
}
