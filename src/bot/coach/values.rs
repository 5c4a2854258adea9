//! What each move is proven to lead to.

use std::fmt;

use crate::bot::{Aim, Budget, Proof, Solver, Verdict};
use crate::engine::{Game, Move, Status};

const MEMORY: usize = 64 << 20;

/// A move's proven result, for the seat that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    pub(crate) verdict: Verdict,
    /// How many moves that seat makes until the end, this one included, if that is known.
    pub(crate) moves: Option<u32>,
}

impl From<Proof> for Value {
    fn from(proof: Proof) -> Self {
        Self { verdict: proof.verdict, moves: proof.plies.map(|plies| plies.div_ceil(2)) }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.verdict == Verdict::Win { "wins" } else { "loses" };
        match (self.verdict, self.moves) {
            (Verdict::Draw, _) => f.write_str("draws"),
            (_, None) => write!(f, "{verb} by force"),
            (_, Some(1)) => write!(f, "{verb} in 1 move"),
            (_, Some(moves)) => write!(f, "{verb} in {moves} moves"),
        }
    }
}

/// Asks one solver about many neighbouring positions, which share most of their work.
pub(crate) struct Coach {
    pub(super) solver: Solver,
}

impl Coach {
    pub(crate) fn new() -> Self {
        Self { solver: Solver::new().with_memory(MEMORY) }
    }

    /// What `mv` is proven to lead to, for the seat that makes it. The distance includes `mv`.
    pub(super) fn prove_move(
        &mut self,
        game: &Game,
        mv: Move,
        aim: Aim,
        budget: &Budget,
    ) -> Option<Proof> {
        let (mover, mut after) = (game.status().turn()?, game.clone());
        after.play(mv).ok()?;
        let (verdict, plies) = match after.status() {
            _ if !after.is_playing(mover) => (Verdict::Loss, Some(1)),
            Status::Won { seat, .. } if seat == mover => (Verdict::Win, Some(1)),
            Status::Won { .. } => (Verdict::Loss, Some(1)),
            Status::Drawn(_) => (Verdict::Draw, None),
            Status::Turn(_) => {
                let reply = self.solver.solve(&after, aim, budget)?;
                (reply.verdict.reversed(), reply.plies.map(|plies| plies + 1))
            }
        };
        Some(Proof { verdict, plies, best: mv })
    }
}
