//! Gets a verdict by asking, for each seat, whether it can force a win.

use super::layout::{Cells, Layout, each_cell};
use super::proof_numbers::{ProofEntry, ProofNumberSearch, Resolution};
use super::reduced::{ReducedGame, Side};
use crate::bot::model::Turn;
use crate::bot::solver::{Aim, Proof, Prover, Verdict};
use crate::bot::stop_check::{Interrupted, StopCheck};
use crate::bot::transposition::TranspositionTable;
use crate::engine::{Game, Mark, Move, Seat};

/// The nodes that each question gets in the first round. Every round doubles it.
const FIRST_NODES: u64 = 1 << 10;

pub(super) struct SmallBoardProver {
    pub(super) layout: Layout,
    pub(super) table: TranspositionTable<ProofEntry>,
}

impl Prover for SmallBoardProver {
    fn prove(&mut self, game: &Game, _: Aim, stop: &StopCheck) -> Option<Proof> {
        if stop.budget().depth().is_some() {
            return None;
        }
        let (turn, free) = (Turn::of(game.standing())?, cells_of(game, None));
        let [own, theirs] = [turn.seat, turn.next_seat()].map(|seat| cells_of(game, Some(seat)));
        let attack = ReducedGame::new(&self.layout, free, [own, theirs], Side::Attacker);
        let defence = ReducedGame::new(&self.layout, free, [theirs, own], Side::Defender);

        let mut search = ProofNumberSearch::new(&mut self.table, stop);
        let (verdict, cell) = verdict(&mut search, attack, defence).ok()?;
        let cell = game.rules().size().cells().nth(cell.or(each_cell(free).next())?)?;
        Some(Proof { verdict, plies: None, best: Move::at(cell) })
    }
}

fn cells_of(game: &Game, owner: Option<Seat>) -> Cells {
    let size = game.rules().size();
    let cells = size.cells().filter(|&cell| game.mark(cell).map(Mark::seat) == owner);
    cells.map(|cell| 1 << size.index(cell)).sum()
}

/// The verdict, and a move that keeps it, unless every move does. The two questions are worked on
/// in turn, because either may be easy while the other is very hard.
fn verdict(
    search: &mut ProofNumberSearch,
    attack: ReducedGame,
    defence: ReducedGame,
) -> Result<(Verdict, Option<usize>), Interrupted> {
    let (mut attacking, mut defending) = (WinQuery::new(attack), WinQuery::new(defence));
    let mut nodes = FIRST_NODES;
    loop {
        let attacked = attacking.advance(search, nodes)?;
        if let Some(Resolution::Succeeds(cell)) = attacked {
            return Ok((Verdict::Win, cell));
        }
        match (attacked, defending.advance(search, nodes)?) {
            (_, Some(Resolution::Fails)) => {
                return Ok((Verdict::Loss, each_cell(defence.moves()).next()));
            }
            (Some(_), Some(Resolution::Succeeds(cell))) => return Ok((Verdict::Draw, cell)),
            _ => nodes = nodes.saturating_mul(2),
        }
    }
}

/// The question whether one seat can force a win, with the progress made on it.
struct WinQuery<'a> {
    game: ReducedGame<'a>,
    /// Whether the defender may yet hold by blocking alone, which is far easier to prove.
    blocking_may_hold: bool,
    resolution: Option<Resolution>,
}

impl<'a> WinQuery<'a> {
    fn new(game: ReducedGame<'a>) -> Self {
        Self { game, blocking_may_hold: true, resolution: None }
    }

    fn advance(
        &mut self,
        search: &mut ProofNumberSearch,
        nodes: u64,
    ) -> Result<Option<Resolution>, Interrupted> {
        if self.resolution.is_none() && self.blocking_may_hold {
            let attacks = self.game.mover() == Side::Attacker;
            match search.settle(&self.game.blocking_only(), nodes)? {
                Some(held) if (held == Resolution::Fails) == attacks => {
                    self.resolution = Some(held)
                }
                Some(_) => self.blocking_may_hold = false,
                None => {}
            }
        }
        if self.resolution.is_none() {
            let nodes = if self.blocking_may_hold { nodes / 8 } else { nodes };
            self.resolution = search.settle(&self.game, nodes)?;
        }
        Ok(self.resolution)
    }
}
