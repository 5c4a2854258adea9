//! Verdicts for games like Order and Chaos. Both seats place either letter. The first, the maker,
//! wins if a set is ever all alike, and the second, the breaker, wins on a full board.
//!
//! A mark can harm the seat that places it, so the cuts of the other small boards don't hold here.

mod board;
mod position;
mod proof_search;

use board::{Board, Placement};
use position::Position;
use proof_search::{Duel, Maker};

use super::layout::Cells;
use super::mask;
use super::occupancy::{cells_of, free_cells, move_to};
use crate::bot::search::proof_numbers::{ProofEntry, ProofNumberSearch, Resolution};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{Aim, Interrupted, Proof, Prover, StopCheck, Verdict};
use crate::engine::variant::{Marks, Variations, winning_sets};
use crate::engine::{Game, GridRules, Seat};

/// The nodes of a thorough maker's first round. Every round doubles it.
const FIRST_NODES: u64 = 1 << 8;
/// A greedy maker gets so many times as many, because it finds nearly every win far sooner.
const GREEDY_SHARE: u64 = 16;

pub(super) fn prover(rules: &GridRules, memory: usize) -> Option<Box<dyn Prover>> {
    // The sets and their spoilers say all that there is to say of `win`, `wrap` and `blocked`.
    let GridRules { size, players: 2, gravity: false, misere: false, win: _, variations } = rules
    else {
        return None;
    };
    let Variations {
        wrap: _,
        blocked: _,
        marks: Marks::Any,
        breaker: true,
        keep: None,
        turns,
        renju: false,
    } = variations
    else {
        return None;
    };
    if size.area() > Cells::BITS as usize || *turns != Default::default() {
        return None;
    }
    let sets = winning_sets(rules).into_iter();
    let sets: Vec<_> =
        sets.map(|set| (mask(*size, &set.cells), mask(*size, &set.spoilers))).collect();
    Some(Box::new(BreakerProver {
        board: Board::new(&sets)?,
        table: TranspositionTable::new(memory),
    }))
}

struct BreakerProver {
    board: Board,
    table: TranspositionTable<ProofEntry>,
}

impl Prover for BreakerProver {
    fn prove(&mut self, game: &Game, _: Aim, stop: &StopCheck) -> Option<Proof> {
        if stop.budget().depth().is_some() {
            return None;
        }
        let marks = Marks::LETTERS.map(|letter| cells_of(game, letter));
        let maker_moves = game.status().turn()? == Seat::FIRST;
        let position = Position::new(&self.board, free_cells(game), marks, maker_moves);
        let mut search = ProofNumberSearch::new(&mut self.table, stop);
        let (verdict, placement) = match resolve(&mut search, position).ok()? {
            Resolution::Succeeds(mv) => (Verdict::Win, Placement::numbered(mv?)),
            Resolution::Fails => {
                let mut moves = Placement::each(position.safe_moves())
                    .chain(Placement::each([position.free; 2]));
                (Verdict::Loss, moves.next()?)
            }
        };
        let best = move_to(game, placement.cell)?.with_mark(Marks::LETTERS[placement.letter]);
        Some(Proof { verdict, plies: None, best })
    }
}

/// Whether the mover wins. A greedy maker and a thorough one are tried in turn.
fn resolve(search: &mut ProofNumberSearch, position: Position) -> Result<Resolution, Interrupted> {
    if position.maker_moves
        && let Some(win) = Placement::each(position.cells_lacking(1)).next()
    {
        return Ok(Resolution::Succeeds(Some(win.number())));
    }
    let (mut nodes, mut greed_may_win) = (FIRST_NODES, true);
    loop {
        if greed_may_win {
            match search.settle(
                &Duel { position, maker: Maker::Greedy },
                nodes.saturating_mul(GREEDY_SHARE),
            )? {
                Some(held) if (held == Resolution::Fails) == position.maker_moves => {
                    greed_may_win = false
                }
                Some(won) => return Ok(won),
                None => {}
            }
        }
        if let Some(resolution) =
            search.settle(&Duel { position, maker: Maker::Thorough }, nodes)?
        {
            return Ok(resolution);
        }
        nodes = nodes.saturating_mul(2);
    }
}
