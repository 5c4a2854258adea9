//! Verdicts for small boards on which the first to fill a winning set wins: K in a row, and shapes.
//!
//! A verdict is the answer to two questions, "can the mover force a win?" and "can its rival?".
//! Distances are left to the next specialist.

mod evaluation;
mod layout;
mod pairing;
mod proof_numbers;
mod reduced;

use layout::{Cells, Layout, each_cell};
use proof_numbers::{ProofEntry, ProofNumberSearch, Resolution};
use reduced::{ReducedGame, Side};

use super::solver::table::Table;
use super::stop_check::{Interrupted, StopCheck};
use crate::bot::model::Turn;
use crate::bot::solver::{Proof, Question, Specialist, Verdict};
use crate::engine::{Game, GridRules, Mark, Move, Seat};

/// The nodes that each question gets in the first round. Every round doubles it.
const FIRST_NODES: u64 = 1 << 10;

#[derive(Default)]
pub(super) struct SmallBoardProver {
    /// A contest's key says all that matters of the rules, so one table serves for any.
    table: Option<Table<ProofEntry>>,
}

impl Specialist for SmallBoardProver {
    fn takes(&self, game: &Game) -> bool {
        game.rules().as_grid().is_some_and(|rules| {
            !rules.gravity && !rules.misere && rules.size.area() <= Cells::BITS as usize
        })
    }

    fn prove(&mut self, question: &Question) -> Option<Proof> {
        if question.budget.depth().is_some() {
            return None;
        }
        let game = question.game;
        let (rules, turn) = (game.rules().as_grid()?, Turn::of(game.standing())?);
        let layout = layout_of(rules)?;
        let free = cells_of(game, None);
        let [own, theirs] = [turn.seat, turn.next_seat()].map(|seat| cells_of(game, Some(seat)));
        let attack = ReducedGame::new(&layout, free, [own, theirs], Side::Attacker);
        let defence = ReducedGame::new(&layout, free, [theirs, own], Side::Defender);

        let table = self.table.get_or_insert_with(|| Table::new(question.share_of_memory()));
        let mut search = ProofNumberSearch::new(table, StopCheck::new(question));
        let (verdict, cell) = verdict(&mut search, attack, defence).ok()?;
        let cell = rules.size.cells().nth(cell.or(each_cell(free).next())?)?;
        Some(Proof { verdict, plies: None, best: Move::at(cell) })
    }
}

/// There is none for exact lines, under which a mark can harm its owner.
fn layout_of(rules: &GridRules) -> Option<Layout> {
    let (size, mut sets) = (rules.size, Vec::new());
    for pattern in rules.win.iter().flat_map(|condition| condition.strategy().patterns(size)) {
        if !pattern.spoilers.is_empty() {
            return None;
        }
        sets.extend(size.cells().filter_map(|first| {
            let bit = |&offset| Some(1 << size.index(size.shift(first, offset)?));
            pattern.cells.iter().map(bit).sum::<Option<Cells>>()
        }));
    }
    Layout::new(size.width().into(), size.height().into(), sets)
}

fn cells_of(game: &Game, owner: Option<Seat>) -> Cells {
    let size = game.rules().size();
    let cells = size.cells().filter(|&cell| game.mark(cell).map(Mark::seat) == owner);
    cells.map(|cell| 1 << size.index(cell)).sum()
}

/// The verdict, and a move that keeps it unless all do. The two questions take turns, because
/// either may be settled at once while the other takes an age.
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

/// One question, on its way to an answer.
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
