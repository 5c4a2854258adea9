//! Games on small boards in which marks vanish, so that play can go round in circles.
//!
//! A search can't prove such a game drawn, since no line of it need end. So this lists every position
//! that can be reached, and works back from the ends. What is never settled that way is a draw.

mod board;
mod graph;
#[cfg(test)]
mod tests;

use crate::bot::{Aim, Proof, Prover, StopCheck, Verdict};
use crate::engine::variant::{Variant, Variations};
use crate::engine::{AnyPosition, Game, GridRules, Move, Position, Rules, variant};
use board::{Board, MOST_CELLS, MOST_KEPT, Marks, Queue};
use graph::{Graph, Value};

/// About what the graph takes for each position.
const BYTES_EACH: usize = 120;
const MOST_POSITIONS: usize = 2_000_000;

pub(crate) fn prover(rules: &Rules, memory: usize) -> Option<Box<dyn Prover>> {
    // The sets say all that there is to say of `win` and `wrap`, since `keep` allows no exact line.
    let grid = rules.as_grid()?;
    let GridRules { size, players: 2, gravity: false, misere: _, win: _, variations } = grid else {
        return None;
    };
    let Variations {
        wrap: _,
        blocked,
        marks: variant::Marks::Own,
        breaker: false,
        keep: Some(keep),
        turns,
        renju: false,
    } = variations
    else {
        return None;
    };
    let cells = size.area() - blocked.len();
    let arrangements =
        (1..=cells).rev().take(2 * usize::from(*keep)).try_fold(1_usize, usize::checked_mul)?;
    let positions = arrangements.checked_mul(2 * usize::from(turns.each))?;
    let fits = size.area() <= MOST_CELLS && *keep <= MOST_KEPT;
    (fits && positions <= MOST_POSITIONS.min(memory / BYTES_EACH)).then(|| {
        Box::new(CirclesProver { board: Board::new(grid, *keep), folded: None, exact: None }) as _
    })
}

struct CirclesProver {
    board: Board,
    /// The values where no position has stood twice. It is 16 times smaller on a square board.
    folded: Option<Graph>,
    /// The values where these have, by their keys.
    exact: Option<(Vec<u64>, Graph)>,
}

impl Prover for CirclesProver {
    fn prove(&mut self, game: &Game, _: Aim, stop: &StopCheck) -> Option<Proof> {
        let (AnyPosition::Variant(referee), None) = (game.position(), stop.budget().depth()) else {
            return None;
        };
        let (root, repeated) = positions(game, referee.as_ref().clone(), self.board.keep)?;
        let (cell, value) = self.best(root, &repeated, stop)?;
        let verdict = [Verdict::Loss, Verdict::Draw, Verdict::Win][(value.signum() + 1) as usize];
        let best = Move::at(referee.size().cells().nth(cell)?);
        Some(Proof { verdict, plies: graph::plies(value), best })
    }
}

impl CirclesProver {
    /// The best cell, and its value.
    fn best(
        &mut self,
        root: Marks,
        repeated: &[Marks],
        stop: &StopCheck,
    ) -> Option<(usize, Value)> {
        let board = &self.board;
        if self.folded.as_ref().is_none_or(|graph| graph.value(board, root).is_none()) {
            self.folded = Some(Graph::new(board, root, &[], stop).ok()?);
        }
        let folded = self.folded.as_ref()?;
        let (cell, value) = folded.best(board, root)?;
        // The quickest win never meets a position twice, so only those that have stood twice already
        // can cut it short. A repetition takes wins away and gives none: it changes nothing where
        // the game is drawn, and nothing by drawing a position that is drawn anyway.
        let is_decided =
            |marks: &&Marks| folded.value(board, **marks).is_some_and(|value| value != 0);
        let draws: Vec<_> = repeated.iter().filter(is_decided).map(|marks| marks.key()).collect();
        if value == 0 || draws.is_empty() {
            return Some((cell, value));
        }
        self.exact
            .take_if(|(theirs, graph)| *theirs != draws || graph.value(board, root).is_none());
        if self.exact.is_none() {
            let graph = Graph::new(board, root, &draws, stop).ok()?;
            self.exact = Some((draws, graph));
        }
        self.exact.as_ref()?.1.best(board, root)
    }
}

/// The game's position, and those that would be a draw if they stood again, in the order of their keys.
fn positions(game: &Game, mut referee: Variant, keep: u8) -> Option<(Marks, Vec<Marks>)> {
    let moves = game.history().iter().filter_map(|step| Some((step.seat(), step.played()?)));
    let (mut queues, mut before_each) = ([Queue::default(); 2], Vec::new());
    for (seat, mv) in moves {
        before_each.push((queues, seat, mv));
        queues[seat.index()] = queues[seat.index()].with(referee.size().index(mv.cell()), keep);
    }
    let mover = game.status().turn()?;
    let root = Marks::of(queues, mover, referee.marks_left(mover));

    // A position that has stood twice has stood before some move.
    let (hashes, mut repeated) = (referee.forget_repetitions(), Vec::new());
    for &(queues, seat, mv) in before_each.iter().rev() {
        referee.undo(seat, mv);
        if hashes.contains(&referee.hash()) {
            repeated.push(Marks::of(queues, seat, referee.marks_left(seat)));
        }
    }
    repeated.sort_by_key(|marks| marks.key());
    repeated.dedup_by_key(|marks| marks.key());
    Some((root, repeated))
}
