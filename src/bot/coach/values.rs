//! What each move is proven to lead to.

use std::fmt;
use std::time::{Duration, Instant};

use crate::bot::{Aim, Budget, Solver, Verdict};
use crate::engine::{Game, Move, Status};

const MEMORY: usize = 64 << 20;
/// The time for each move in the first round of a survey. Each later round allows four times more.
const FIRST_ROUND: Duration = Duration::from_millis(2);
const ROUNDS: u32 = 7;

/// A move's proven result, for the seat that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    pub(crate) verdict: Verdict,
    /// How many moves that seat makes until the end, this one included, if that is known.
    pub(crate) moves: Option<u32>,
}

impl Value {
    fn is_whole(self) -> bool {
        self.verdict == Verdict::Draw || self.moves.is_some()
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

    pub(super) fn value_of(&mut self, game: &Game, mv: Move, budget: &Budget) -> Option<Value> {
        self.prove(game, mv, Aim::Distance, budget)
    }

    pub(super) fn verdict_of(&mut self, game: &Game, mv: Move, budget: &Budget) -> Option<Verdict> {
        self.prove(game, mv, Aim::Verdict, budget).map(|value| value.verdict)
    }

    fn prove(&mut self, game: &Game, mv: Move, aim: Aim, budget: &Budget) -> Option<Value> {
        let (mover, mut after) = (game.status().turn()?, game.clone());
        after.play(mv).ok()?;
        let (verdict, plies_after) = match after.status() {
            _ if !after.is_playing(mover) => (Verdict::Loss, Some(0)),
            Status::Won { .. } => (Verdict::Win, Some(0)),
            Status::Drawn(_) => (Verdict::Draw, None),
            Status::Turn(_) => self
                .solver
                .solve(&after, aim, budget)
                .map(|proof| (proof.verdict().reversed(), proof.plies()))?,
        };
        Some(Value { verdict, moves: plies_after.map(|plies| plies / 2 + 1) })
    }

    /// Reports each move's value as it is proven, and again if its distance is found later. It
    /// goes round the moves with more time each round, so the easy ones come first.
    pub(crate) fn survey(
        &mut self,
        game: &Game,
        budget: &Budget,
        mut report: impl FnMut(Move, Value),
    ) {
        let (started, mut open) = (Instant::now(), game.legal_moves());
        for round in 0..ROUNDS {
            open.retain(|&mv| {
                if budget.is_spent(started) {
                    return false;
                }
                let slice = budget.left_since(started).at_most(FIRST_ROUND * 4_u32.pow(round));
                let value = self.value_of(game, mv, &slice).inspect(|&value| report(mv, value));
                !value.is_some_and(Value::is_whole)
            });
        }
    }
}
