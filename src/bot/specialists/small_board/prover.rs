//! Gets a verdict by asking, for each seat, whether it can force a win.

use super::layout::{Layout, each_cell};
use super::live_sets::{ReducedGame, Side};
use super::occupancy::{Occupancy, move_to};
use super::proof_search::settle;
use super::threat_search::Attacker;
use crate::bot::search::proof_numbers::{ProofEntry, ProofNumberSearch, Resolution};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{Aim, Interrupted, Proof, Prover, StopCheck, Verdict};
use crate::engine::Game;

/// The nodes that each question gets in the first round. Every round doubles it.
const FIRST_NODES: u64 = 1 << 10;
/// An [`Attacker`] gets so many times as many, for the mover's attack and for its rival's. Its
/// nodes are far cheaper, and the mover's is the likelier to win.
const ATTACK_SHARE: u64 = 128;
const RIVAL_ATTACK_SHARE: u64 = 32;

pub(super) struct SmallBoardProver {
    pub(super) layout: Layout,
    pub(super) attacker: Option<Attacker>,
    pub(super) table: TranspositionTable<ProofEntry>,
}

impl Prover for SmallBoardProver {
    fn prove(&mut self, game: &Game, _: Aim, stop: &StopCheck) -> Option<Proof> {
        if stop.budget().depth().is_some() {
            return None;
        }
        let marks = Occupancy::of(game)?;
        let query = |side| WinQuery::new(&self.layout, self.attacker.as_ref(), marks, side);
        let mut search = ProofNumberSearch::new(&mut self.table, stop);
        let (verdict, cell) =
            verdict(&mut search, query(Side::Attacker), query(Side::Defender)).ok()?;
        let best = move_to(game, cell.or(each_cell(marks.free).next())?)?;
        Some(Proof { verdict, plies: None, best })
    }
}

/// The verdict, and a move that keeps it, unless every move does. The two questions are worked on
/// in turn, because either may be easy while the other is very hard.
fn verdict(
    search: &mut ProofNumberSearch,
    mut attacking: WinQuery,
    mut defending: WinQuery,
) -> Result<(Verdict, Option<usize>), Interrupted> {
    let mut nodes = FIRST_NODES;
    loop {
        let attacked = attacking.advance(search, nodes)?;
        if let Some(Resolution::Succeeds(cell)) = attacked {
            return Ok((Verdict::Win, cell));
        }
        match (attacked, defending.advance(search, nodes)?) {
            (_, Some(Resolution::Fails)) => {
                return Ok((Verdict::Loss, each_cell(defending.game.moves()).next()));
            }
            (Some(_), Some(Resolution::Succeeds(cell))) => return Ok((Verdict::Draw, cell)),
            _ => nodes = nodes.saturating_mul(2),
        }
    }
}

/// The question whether one seat can force a win, with the progress made on it.
struct WinQuery<'a> {
    layout: &'a Layout,
    marks: Occupancy,
    game: ReducedGame<'a>,
    /// For as long as it may yet find a win.
    attacker: Option<&'a Attacker>,
    /// Whether the defender may yet hold by blocking alone, which is far easier to prove.
    blocking_may_hold: bool,
    resolution: Option<Resolution>,
}

impl<'a> WinQuery<'a> {
    fn new(
        layout: &'a Layout,
        attacker: Option<&'a Attacker>,
        marks: Occupancy,
        mover: Side,
    ) -> Self {
        let Occupancy { own, theirs, free } = marks;
        let by_side = if mover == Side::Attacker { [own, theirs] } else { [theirs, own] };
        let game = ReducedGame::new(layout, free, by_side, mover);
        Self { layout, marks, game, attacker, blocking_may_hold: true, resolution: None }
    }

    fn advance(
        &mut self,
        search: &mut ProofNumberSearch,
        nodes: u64,
    ) -> Result<Option<Resolution>, Interrupted> {
        let mover = self.game.mover();
        let attacks = mover == Side::Attacker;
        let is_held = |resolution| (resolution == Resolution::Fails) == attacks;
        if let (None, Some(attacker)) = (self.resolution, self.attacker) {
            let nodes =
                nodes.saturating_mul(if attacks { ATTACK_SHARE } else { RIVAL_ATTACK_SHARE });
            match attacker.settle(search, self.layout, self.marks, mover, nodes)? {
                Some(held) if is_held(held) => self.attacker = None,
                won => self.resolution = won,
            }
        }
        if self.resolution.is_none() && self.blocking_may_hold {
            match settle(search, &self.game.blocking_only(), nodes)? {
                Some(held) if is_held(held) => self.resolution = Some(held),
                Some(_) => self.blocking_may_hold = false,
                None => {}
            }
        }
        if self.resolution.is_none() {
            let nodes = if self.blocking_may_hold { nodes / 8 } else { nodes };
            self.resolution = settle(search, &self.game, nodes)?;
        }
        Ok(self.resolution)
    }
}
