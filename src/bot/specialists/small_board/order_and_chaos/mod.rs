//! Verdicts for games like Order and Chaos, which have the rule `breaker`. Both seats may place
//! either letter. The first seat, the *maker*, wins if a winning set is ever filled with one
//! letter. The second, the *breaker*, wins if the board fills up first.
//!
//! A mark can harm the seat that places it, so the short cuts for the other small boards don't hold
//! here.

mod board;
mod position;
mod proof_search;

use board::{Board, Placement};
use position::Position;
use proof_search::{MakerBreakerNode, MakerMoves};

use super::layout::Cells;
use super::mask;
use super::occupancy::{cells_of, free_cells, move_to};
use crate::bot::search::proof_numbers::{ProofEntry, ProofNumberSearch, Resolution};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{Aim, Interrupted, Proof, Prover, StopCheck, Verdict};
use crate::engine::variant::{Marks, Turns, Variations, winning_sets};
use crate::engine::{Game, GridRules, Seat};

/// Two searches take turns, in rounds: see [`resolve`]. The search that tries all of the maker's
/// moves gets this many nodes in the first round. Every round doubles the number.
const FIRST_ROUND_NODES: u64 = 1 << 8;
/// In each round, the search that tries only the maker's most promising moves gets this many times
/// as many nodes as the other, because it finds nearly every win far sooner.
const GREEDY_FACTOR: u64 = 16;

/// The prover for `rules`, if they are such a game's and the board is small enough.
pub(super) fn prover(rules: &GridRules, memory: usize) -> Option<Box<dyn Prover>> {
    // `win`, `wrap` and `blocked` may be anything, since `winning_sets` takes them into account.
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
    if size.area() > Cells::BITS as usize || *turns != (Turns { first: 1, each: 1 }) {
        return None;
    }
    let sets = winning_sets(rules).into_iter();
    let sets: Vec<_> =
        sets.map(|set| (mask(*size, &set.cells), mask(*size, &set.spoilers))).collect();
    Some(Box::new(OrderAndChaosProver {
        board: Board::new(&sets)?,
        table: TranspositionTable::new(memory),
    }))
}

struct OrderAndChaosProver {
    board: Board,
    table: TranspositionTable<ProofEntry>,
}

impl Prover for OrderAndChaosProver {
    fn prove(&mut self, game: &Game, _: Aim, stop: &StopCheck) -> Option<Proof> {
        // A proof-number search can't honour a limit on depth.
        if stop.budget().depth().is_some() {
            return None;
        }
        let marks = Marks::LETTERS.map(|letter| cells_of(game, letter));
        let is_makers_turn = game.status().turn()? == Seat::FIRST;
        let position = Position::new(&self.board, free_cells(game), marks, is_makers_turn);
        let mut search = ProofNumberSearch::new(&mut self.table, stop);
        let (verdict, placement) = match resolve(&mut search, position).ok()? {
            Resolution::Succeeds(mv) => (Verdict::Win, Placement::from_number(mv?)),
            Resolution::Fails => {
                // Every move loses. Prefer one that doesn't lose at once.
                let mut moves = Placement::each(position.safe_moves())
                    .chain(Placement::each([position.free; 2]));
                (Verdict::Loss, moves.next()?)
            }
        };
        let best = move_to(game, placement.cell)?.with_mark(Marks::LETTERS[placement.letter]);
        Some(Proof { verdict, plies: None, best })
    }
}

/// Finds out whether the mover wins, by taking turns between two searches. In one the maker is
/// greedy, and tries only its most promising moves. In the other it tries them all.
fn resolve(search: &mut ProofNumberSearch, position: Position) -> Result<Resolution, Interrupted> {
    if position.is_makers_turn
        && let Some(win) = Placement::each(position.cells_lacking(1)).next()
    {
        return Ok(Resolution::Succeeds(Some(win.number())));
    }
    // A resolution says whether the mover succeeds, and the mover may be either side.
    let breaker_wins = |resolution| match resolution {
        Resolution::Succeeds(_) => !position.is_makers_turn,
        Resolution::Fails => position.is_makers_turn,
    };
    let (mut nodes, mut greedy_may_win) = (FIRST_ROUND_NODES, true);
    loop {
        if greedy_may_win {
            let greedy = MakerBreakerNode { position, maker_tries: MakerMoves::Greedy };
            match search.settle(&greedy, nodes.saturating_mul(GREEDY_FACTOR))? {
                // The breaker holds against the greedy maker, which proves nothing.
                Some(resolution) if breaker_wins(resolution) => greedy_may_win = false,
                Some(resolution) => return Ok(resolution),
                None => {}
            }
        }
        if let Some(resolution) =
            search.settle(&MakerBreakerNode { position, maker_tries: MakerMoves::All }, nodes)?
        {
            return Ok(resolution);
        }
        nodes = nodes.saturating_mul(2);
    }
}
