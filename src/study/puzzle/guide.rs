//! Steers the search for a forced win as puzzles need it: it prunes with the Maker-Breaker game,
//! orders moves by the killer heuristic, and counts effort instead of time.

use super::effort::{EffortMeter, StepCosts};
use super::maker_breaker::{Finding, MakerBreaker};
use super::ply_limit::PlyLimit;
use crate::bot::Interrupted;
use crate::bot::search::model::{Model, Scope, Turn};
use crate::bot::solver::general::forced_win::{Depth, Guide, Listing, Plies, Shortcut};
use crate::engine::{Move, Seat};

/// A search with fewer plies than this is quicker to repeat than to look up in the table.
const FEWEST_STORED_PLIES: u32 = 3;

/// The plies that are left for the win, and the winning sets that can be filled within them.
pub(super) struct PuzzleDepth {
    limit: PlyLimit,
    /// `None` if the Maker-Breaker game can't be used under these rules, or for so long a win.
    maker_breaker: Option<MakerBreaker>,
}

impl PuzzleDepth {
    /// Fails if the limit is more plies than the search can count.
    pub(super) fn new(
        limit: PlyLimit,
        maker_breaker: Option<&MakerBreaker>,
    ) -> Result<Self, Interrupted> {
        if limit.plies >= Plies::MAX.into() {
            return Err(Interrupted);
        }
        let usable = maker_breaker.filter(|_| MakerBreaker::can_handle(limit));
        Ok(Self { limit, maker_breaker: usable.map(|sets| sets.within(limit)) })
    }
}

impl Depth for PuzzleDepth {
    fn plies(&self) -> Plies {
        self.limit.plies as Plies
    }

    fn after(&self, mv: Move) -> Self {
        Self {
            limit: self.limit.after_one_ply(),
            maker_breaker: self
                .maker_breaker
                .as_ref()
                .map(|sets| sets.after(mv.cell(), self.limit)),
        }
    }
}

pub(super) struct PuzzleGuide<'a> {
    effort: &'a mut EffortMeter,
    costs: StepCosts,
    positions_can_repeat: bool,
    /// The killer moves, indexed by the plies that are left: the latest move to make a cutoff at
    /// that depth. It often makes one in the next position too.
    killers: Vec<Option<Move>>,
}

impl<'a> PuzzleGuide<'a> {
    pub(super) fn new(model: &dyn Model, costs: StepCosts, effort: &'a mut EffortMeter) -> Self {
        let positions_can_repeat = model.most_plies_left().is_none();
        Self { effort, costs, positions_can_repeat, killers: Vec::new() }
    }

    fn killer(&self, depth: &PuzzleDepth) -> Option<Move> {
        self.killers.get(usize::from(depth.plies())).copied().flatten()
    }
}

impl Guide for PuzzleGuide<'_> {
    type Depth = PuzzleDepth;

    fn count_move(&mut self, depth: &PuzzleDepth) -> Result<(), Interrupted> {
        let sets_to_update = depth.maker_breaker.as_ref().map_or(0, MakerBreaker::set_count);
        self.effort.spend(self.costs.play_move + sets_to_update / MakerBreaker::SETS_PER_UNIT)
    }

    fn list_moves(
        &mut self,
        model: &mut dyn Model,
        turn: Turn,
        attacker: Seat,
        depth: &PuzzleDepth,
        moves: &mut Vec<Move>,
    ) -> Result<Listing, Interrupted> {
        let complete_for = depth.plies();
        if let Some(sets) = &depth.maker_breaker
            && let Some(cells) = sets.only_useful_cells(depth.limit)
        {
            self.effort.spend(2 * cells.len())?;
            let position = model.position();
            moves.extend(cells.into_iter().map(Move::at).filter(|&mv| position.check(mv).is_ok()));
            return Ok(Listing { complete_for, first: Some(0) });
        }
        self.effort.spend(self.costs.list_moves)?;
        model.moves_within(turn, attacker, complete_for.into(), moves);
        if moves.is_empty() {
            model.list_moves(turn, Scope::Proof, moves);
        }
        let killer = self.killer(depth);
        let first = moves.iter().position(|&mv| Some(mv) == killer).unwrap_or(0);
        Ok(Listing { complete_for, first: Some(first) })
    }

    fn shortcut(
        &mut self,
        model: &mut dyn Model,
        depth: &PuzzleDepth,
    ) -> Result<Shortcut, Interrupted> {
        let finding = match &depth.maker_breaker {
            Some(sets) => sets.solve(depth.limit, self.effort)?,
            None => Finding::MayWin(None),
        };
        let guess = match finding {
            Finding::NoWin => return Ok(Shortcut::NoWin),
            Finding::MayWin(Some(cell)) => Some(Move::at(cell)),
            // A guess saves listing the moves only if it succeeds, and most attacking moves fail.
            Finding::MayWin(None) if depth.limit.attacker_to_move => None,
            Finding::MayWin(None) => self.killer(depth),
        };
        let legal_guess = guess.filter(|&mv| model.position().check(mv).is_ok());
        Ok(legal_guess.map_or(Shortcut::None, Shortcut::Try))
    }

    fn note_cutoff(&mut self, depth: &PuzzleDepth, mv: Move) {
        let plies = usize::from(depth.plies());
        if self.killers.len() <= plies {
            self.killers.resize(plies + 1, None);
        }
        self.killers[plies] = Some(mv);
    }

    /// Where positions can repeat, the search stores no results in the table, but only the moves
    /// that made cutoffs. The killer moves serve that purpose already, so the table isn't used.
    fn uses_table(&self, depth: &PuzzleDepth) -> bool {
        depth.limit.plies >= FEWEST_STORED_PLIES && !self.positions_can_repeat
    }
}
