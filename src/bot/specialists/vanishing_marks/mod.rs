//! The specialist for small games in which a seat keeps only its newest marks (the rule `keep`), so
//! that positions can repeat.
//!
//! A search can't prove such a game drawn, since play need never end. So this uses retrograde
//! analysis, as endgame tablebases do: it lists every position that can be reached, and works back
//! from the finished games. A position that is never settled that way is a draw.

mod board;
mod graph;
#[cfg(test)]
mod tests;

use crate::bot::{Aim, Proof, Prover, StopCheck, Verdict};
use crate::engine::variant::{Variant, Variations};
use crate::engine::{AnyPosition, Game, GridRules, Move, Position, Rules, variant};
use board::{Board, MAX_CELLS, MAX_KEPT, MarkQueue, PackedPosition};
use graph::{Graph, Value};

/// About how many bytes the graph takes for each position.
const BYTES_PER_POSITION: usize = 120;
const MAX_POSITIONS: usize = 2_000_000;

/// The prover for `rules`, if marks vanish in them and all their positions fit in `memory` bytes.
pub(crate) fn prover(rules: &Rules, memory: usize) -> Option<Box<dyn Prover>> {
    // `win` and `wrap` may be anything: `winning_sets` takes them into account, and `keep` can't be
    // combined with an exact line.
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
    // The number of ways to place both seats' marks, in order of age, on different cells.
    let arrangements =
        (1..=cells).rev().take(2 * usize::from(*keep)).try_fold(1_usize, usize::checked_mul)?;
    // Either seat may be to move, at any mark of its turn.
    let positions = arrangements.checked_mul(2 * usize::from(turns.each))?;
    let fits_packed_position = size.area() <= MAX_CELLS && *keep <= MAX_KEPT;
    if !fits_packed_position || positions > MAX_POSITIONS.min(memory / BYTES_PER_POSITION) {
        return None;
    }
    let board = Board::new(grid, *keep);
    Some(Box::new(VanishingMarksProver { board, symmetric: None, with_repetitions: None }))
}

struct VanishingMarksProver {
    board: Board,
    /// The values when no position has occurred twice yet. Symmetrical positions share a node here,
    /// which makes the graph 16 times smaller on a square board.
    symmetric: Option<Graph>,
    /// The keys of the positions that would be drawn by repetition if they occurred again, with the
    /// graph that takes those draws into account.
    with_repetitions: Option<(Vec<u64>, Graph)>,
}

impl Prover for VanishingMarksProver {
    fn prove(&mut self, game: &Game, _: Aim, stop: &StopCheck) -> Option<Proof> {
        // Retrograde analysis can't honour a limit on depth.
        if stop.budget().depth().is_some() {
            return None;
        }
        let AnyPosition::Variant(engine_board) = game.position() else { return None };
        let (root, repeated) =
            current_and_repeated(game, engine_board.as_ref().clone(), self.board.keep)?;
        let (cell, value) = self.best(root, &repeated, stop)?;
        let verdict = match value {
            ..0 => Verdict::Loss,
            0 => Verdict::Draw,
            1.. => Verdict::Win,
        };
        let best = Move::at(engine_board.size().cells().nth(cell)?);
        Some(Proof { verdict, plies: graph::plies(value), best })
    }
}

impl VanishingMarksProver {
    /// The best cell at `root`, and its value. Reaching one of the `repeated` positions again is a
    /// draw.
    fn best(
        &mut self,
        root: PackedPosition,
        repeated: &[PackedPosition],
        stop: &StopCheck,
    ) -> Option<(usize, Value)> {
        let board = &self.board;
        let has_root = |graph: &Graph| graph.value(board, root).is_some();
        if !self.symmetric.as_ref().is_some_and(has_root) {
            let no_draws = [];
            self.symmetric = Some(Graph::new(board, root, &no_draws, stop).ok()?);
        }
        let symmetric = self.symmetric.as_ref()?;
        let (cell, value) = symmetric.best(board, root)?;
        // The quickest win never passes through a position twice, so only a position that has
        // already occurred twice can turn it into a draw. Repetitions never create a win. So they
        // can be ignored if the root is a draw anyway, or if the repeated position is a draw.
        let is_won_or_lost = |position: &&PackedPosition| {
            symmetric.value(board, **position).is_some_and(|value| value != 0)
        };
        let draws: Vec<_> =
            repeated.iter().filter(is_won_or_lost).map(|position| position.key()).collect();
        if value == 0 || draws.is_empty() {
            return Some((cell, value));
        }
        self.with_repetitions
            .take_if(|(cached_draws, graph)| *cached_draws != draws || !has_root(graph));
        if self.with_repetitions.is_none() {
            let graph = Graph::new(board, root, &draws, stop).ok()?;
            self.with_repetitions = Some((draws, graph));
        }
        let (_, graph) = self.with_repetitions.as_ref()?;
        graph.best(board, root)
    }
}

/// The game's current position, and the positions that would be a draw by repetition if they
/// occurred again, sorted by key. `engine_board` is a copy of the engine's board, on which this
/// function takes back all the game's moves.
fn current_and_repeated(
    game: &Game,
    mut engine_board: Variant,
    keep: u8,
) -> Option<(PackedPosition, Vec<PackedPosition>)> {
    let moves = game.history().iter().filter_map(|step| Some((step.seat(), step.played()?)));
    let (mut queues, mut before_each_move) = ([MarkQueue::default(); 2], Vec::new());
    for (seat, mv) in moves {
        before_each_move.push((queues, seat, mv));
        queues[seat.index()] =
            queues[seat.index()].with(engine_board.size().index(mv.cell()), keep);
    }
    let mover = game.status().turn()?;
    let root = PackedPosition::of(queues, mover, engine_board.marks_left(mover));

    // The engine knows the repeated positions only by their hashes. Each of them came before some
    // move, so undoing the moves one by one finds them all.
    let (hashes, mut repeated) = (engine_board.forget_repetitions(), Vec::new());
    for &(queues, seat, mv) in before_each_move.iter().rev() {
        engine_board.undo(seat, mv);
        if hashes.contains(&engine_board.hash()) {
            repeated.push(PackedPosition::of(queues, seat, engine_board.marks_left(seat)));
        }
    }
    repeated.sort_by_key(|position| position.key());
    repeated.dedup_by_key(|position| position.key());
    Some((root, repeated))
}
