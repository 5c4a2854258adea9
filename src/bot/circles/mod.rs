//! Games on small boards in which marks vanish, so that play can go round in circles.
//!
//! A search can't prove such a game drawn, since no line of it need end. So this lists every position
//! that can be reached, and works back from the ends. What is never settled that way is a draw.

mod graph;

use super::solver::{Aim, Proof, Prover, Verdict};
use super::stop_check::StopCheck;
use crate::engine::variant::{Marks, Variations};
use crate::engine::{AnyPosition, Game, GridRules, Position, Rules};
use graph::Graph;

/// About what the graph takes for each position.
const BYTES_EACH: usize = 120;
const MOST_POSITIONS: usize = 2_000_000;

pub(super) fn prover(rules: &Rules, memory: usize) -> Option<Box<dyn Prover>> {
    // The referee makes every move, so the other keys need no care here.
    let GridRules { size, players: 2, gravity: _, misere: _, win: _, variations } =
        rules.as_grid()?
    else {
        return None;
    };
    let Variations {
        wrap: _,
        blocked,
        marks: Marks::Own,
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
    (positions <= MOST_POSITIONS.min(memory / BYTES_EACH))
        .then(|| Box::new(CirclesProver(None)) as _)
}

/// With the latest graph, and the repeated positions that it was made for.
struct CirclesProver(Option<(Vec<u64>, Graph)>);

impl Prover for CirclesProver {
    fn prove(&mut self, game: &Game, _: Aim, stop: &StopCheck) -> Option<Proof> {
        let (AnyPosition::Variant(board), None) = (game.position(), stop.budget().depth()) else {
            return None;
        };
        let (mut board, standing) = (board.as_ref().clone(), game.standing());
        // The quickest win never meets a position twice, so only those that have stood twice
        // already can cut it short.
        let draws = board.forget_repetitions();
        let known = self.0.take().filter(|(theirs, graph)| *theirs == draws && graph.has(&board));
        let graph = match known {
            Some((_, graph)) => graph,
            None => Graph::new(&mut board.clone(), standing, &draws, stop).ok()?,
        };
        let (mut moves, seat) = (Vec::new(), standing.status.turn()?);
        board.moves(&mut moves);
        let values =
            moves.into_iter().map(|mv| (graph.value_of(&mut board, standing, mv, seat), mv));
        let (value, best) = values.max_by_key(|&(value, _)| value)?;
        self.0 = Some((draws, graph));
        let verdict = [Verdict::Loss, Verdict::Draw, Verdict::Win][(value.signum() + 1) as usize];
        Some(Proof { verdict, plies: graph::plies(value), best })
    }
}
