//! The bounded proof: can one seat, the attacker, force a win within a given number of plies?
//!
//! This is a depth-first AND/OR search with a transposition table. The attacker needs one move that
//! wins, and the defender needs one move that prevents the win. Such a move ends the search of its
//! position, and is called a *cutoff*. The solver and the puzzles both use this search, each with a
//! [`Guide`] that chooses the moves and counts the effort.

use crate::bot::Interrupted;
use crate::bot::search::model::{Model, Turn};
use crate::bot::search::transposition::{TableEntry, TranspositionTable};
use crate::engine::{Move, Seat, Status, mix};

/// A number of plies. A ply is one move by one seat.
pub(crate) type Plies = u16;
/// More plies than any game has.
pub(super) const FOREVER: Plies = Plies::MAX;

/// What a search has proven of the attacker's win. A search that is asked about `n` plies may prove
/// more than that: a win within fewer than `n`, or that there is no win within more than `n`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WinBound {
    WinsWithin(Plies),
    NoWinWithin(Plies),
}

impl WinBound {
    pub(crate) fn is_win(self) -> bool {
        matches!(self, Self::WinsWithin(_))
    }

    /// This bound, counted from the position before the last move.
    fn one_ply_earlier(self) -> Self {
        match self {
            Self::WinsWithin(plies) => Self::WinsWithin(plies + 1),
            Self::NoWinWithin(plies) => Self::NoWinWithin(plies.saturating_add(1)),
        }
    }

    /// The weaker of two claims: the slower win, or the shorter stretch without a win. The two must
    /// be the same variant.
    fn weaker(self, other: Self) -> Self {
        match (self, other) {
            (Self::WinsWithin(a), Self::WinsWithin(b)) => Self::WinsWithin(a.max(b)),
            (Self::NoWinWithin(a), Self::NoWinWithin(b)) => Self::NoWinWithin(a.min(b)),
            _ => other,
        }
    }
}

/// The plies that are left for the win, and whatever else a [`Guide`] carries from move to move.
pub(crate) trait Depth {
    fn plies(&self) -> Plies;

    /// The depth that is left after `mv`, which is one ply less.
    fn after(&self, mv: Move) -> Self;
}

impl Depth for Plies {
    fn plies(&self) -> Plies {
        *self
    }

    fn after(&self, _: Move) -> Self {
        self - 1
    }
}

/// Steers a [`ForcedWinSearch`]: which moves it tries, in what order, and when it gives up.
pub(crate) trait Guide {
    type Depth: Depth;

    /// Counts a move that is about to be searched. An error ends the search.
    fn count_move(&mut self, depth: &Self::Depth) -> Result<(), Interrupted>;

    /// Fills `moves` with enough moves to settle whether `attacker` wins within `depth`.
    fn list_moves(
        &mut self,
        model: &mut dyn Model,
        turn: Turn,
        attacker: Seat,
        depth: &Self::Depth,
        moves: &mut Vec<Move>,
    ) -> Result<Listing, Interrupted>;

    /// Looks for a way to settle a position without listing its moves.
    fn shortcut(&mut self, _: &mut dyn Model, _: &Self::Depth) -> Result<Shortcut, Interrupted> {
        Ok(Shortcut::None)
    }

    /// Reports that `mv`, one of the listed moves, has made a cutoff.
    fn note_cutoff(&mut self, _depth: &Self::Depth, _mv: Move) {}

    /// Whether a position with this depth left is worth a visit to the transposition table.
    fn uses_table(&self, _depth: &Self::Depth) -> bool {
        true
    }
}

/// What a [`Guide`] says about the moves that it has listed.
pub(crate) struct Listing {
    /// The list leaves out no move that matters to a win within this many plies.
    pub(crate) complete_for: Plies,
    /// The index of the move to try first. With `None`, it is the cutoff that the table remembers.
    pub(crate) first: Option<usize>,
}

/// What a [`Guide`] can tell about a position before its moves are listed.
pub(crate) enum Shortcut {
    None,
    /// It is proven that the attacker can't win in time.
    NoWin,
    /// This legal move is likely to make a cutoff.
    Try(Move),
}

/// The transposition table's entry: all that is proven of one position, for one attacker.
#[derive(Clone, Copy)]
pub(crate) struct KnownBounds {
    /// The attacker wins within this many plies. It is [`FOREVER`] while no win is known.
    wins_within: Plies,
    /// The attacker has no win within this many plies.
    no_win_within: Plies,
    /// The index, in the list of moves, of the latest cutoff.
    cutoff_index: u16,
    /// The plies of the deepest search of the position.
    deepest_search: Plies,
}

impl Default for KnownBounds {
    fn default() -> Self {
        Self { wins_within: FOREVER, no_win_within: 0, cutoff_index: 0, deepest_search: 0 }
    }
}

impl TableEntry for KnownBounds {
    fn cost(&self) -> u32 {
        self.deepest_search.into()
    }
}

/// Searches the position that its model holds. An [`Interrupted`] search leaves moves on the model,
/// and must not be used again.
pub(crate) struct ForcedWinSearch<'a, G> {
    pub(crate) model: Box<dyn Model>,
    pub(crate) attacker: Seat,
    guide: G,
    table: &'a mut TranspositionTable<KnownBounds>,
    /// Empty lists of moves, kept so that a position needs no allocation.
    spare_lists: Vec<Vec<Move>>,
}

impl<'a, G: Guide> ForcedWinSearch<'a, G> {
    pub(crate) fn new(
        model: Box<dyn Model>,
        attacker: Seat,
        guide: G,
        table: &'a mut TranspositionTable<KnownBounds>,
    ) -> Self {
        Self { model, attacker, guide, table, spare_lists: Vec::new() }
    }

    /// Proves whether the attacker wins within `depth`.
    pub(crate) fn prove(&mut self, turn: Turn, depth: &G::Depth) -> Result<WinBound, Interrupted> {
        let plies = depth.plies();
        if self.model.is_dead_draw() {
            return Ok(WinBound::NoWinWithin(FOREVER));
        }
        if plies == 0 {
            return Ok(WinBound::NoWinWithin(0));
        }
        if !self.guide.uses_table(depth) {
            return self.prove_with_move(turn, depth).map(|(bound, _)| bound);
        }
        // An entry is for one board, one seat to move and one attacker.
        let key = self.model.position().hash()
            ^ mix(!turn.standing.key() << 8 | self.attacker.index() as u64);
        let mut known = self.table.get(key).unwrap_or_default();
        if known.wins_within <= plies {
            return Ok(WinBound::WinsWithin(known.wins_within));
        }
        if known.no_win_within >= plies {
            return Ok(WinBound::NoWinWithin(known.no_win_within));
        }

        let (bound, _) = self.try_moves(turn, depth, &mut known.cutoff_index)?;
        // Where positions can repeat, a bound depends on the moves that led to the position, so
        // only the cutoff is stored.
        let positions_can_repeat = self.model.most_plies_left().is_none();
        if !positions_can_repeat {
            match bound {
                WinBound::WinsWithin(plies) => known.wins_within = plies,
                WinBound::NoWinWithin(plies) => known.no_win_within = plies,
            }
        }
        known.deepest_search = known.deepest_search.max(plies);
        self.table.put(key, known);
        Ok(bound)
    }

    /// Proves whether the attacker wins within `depth`, which is at least one ply, and gives a
    /// move too: the cutoff, or else the first move that was listed.
    pub(super) fn prove_with_move(
        &mut self,
        turn: Turn,
        depth: &G::Depth,
    ) -> Result<(WinBound, Option<Move>), Interrupted> {
        // The table isn't consulted, so no earlier cutoff is known.
        let mut cutoff_index = 0;
        self.try_moves(turn, depth, &mut cutoff_index)
    }

    /// Proves whether the attacker wins within `depth` once `mv` is played. `depth` and the
    /// result both count `mv` as a ply.
    pub(crate) fn prove_move(
        &mut self,
        turn: Turn,
        mv: Move,
        depth: &G::Depth,
    ) -> Result<WinBound, Interrupted> {
        self.guide.count_move(depth)?;
        let standing = turn.standing.after_move(turn.seat, self.model.play(turn.seat, mv));
        let bound = match standing.status {
            Status::Turn(seat) => self.prove(Turn { seat, standing }, &depth.after(mv))?,
            Status::Won { seat, .. } if seat == self.attacker => WinBound::WinsWithin(0),
            _ => WinBound::NoWinWithin(FOREVER),
        };
        self.model.undo(turn.seat, mv);
        Ok(bound.one_ply_earlier())
    }

    /// Tries moves until one makes a cutoff. `cutoff_index` comes from the table, and is updated.
    fn try_moves(
        &mut self,
        turn: Turn,
        depth: &G::Depth,
        cutoff_index: &mut u16,
    ) -> Result<(WinBound, Option<Move>), Interrupted> {
        let is_attacker = turn.seat == self.attacker;
        // What holds if no move makes a cutoff. Each move that fails may weaken it.
        let mut bound =
            if is_attacker { WinBound::NoWinWithin(FOREVER) } else { WinBound::WinsWithin(0) };
        let is_cutoff = |result: WinBound| result.is_win() == is_attacker;
        let mut already_tried = None;
        match self.guide.shortcut(&mut *self.model, depth)? {
            Shortcut::None => {}
            Shortcut::NoWin => return Ok((WinBound::NoWinWithin(depth.plies()), None)),
            Shortcut::Try(mv) => {
                let result = self.prove_move(turn, mv, depth)?;
                if is_cutoff(result) {
                    return Ok((result, Some(mv)));
                }
                (bound, already_tried) = (bound.weaker(result), Some(mv));
            }
        }

        let mut moves = self.spare_lists.pop().unwrap_or_default();
        let listing =
            self.guide.list_moves(&mut *self.model, turn, self.attacker, depth, &mut moves)?;
        if is_attacker {
            // A move that isn't listed might win in more plies than the list is complete for.
            bound = bound.weaker(WinBound::NoWinWithin(listing.complete_for));
        }
        let first = listing.first.unwrap_or(usize::from(*cutoff_index));
        let mut best = moves.first().copied();
        for index in indices_starting_with(first, moves.len()) {
            let mv = moves[index];
            if Some(mv) == already_tried {
                continue;
            }
            let result = self.prove_move(turn, mv, depth)?;
            if is_cutoff(result) {
                self.guide.note_cutoff(depth, mv);
                (bound, best, *cutoff_index) = (result, Some(mv), index as u16);
                break;
            }
            bound = bound.weaker(result);
        }
        moves.clear();
        self.spare_lists.push(moves);
        Ok((bound, best))
    }
}

/// The indices of a list of `len` items: `first`, and then the others in order. A `first` that is
/// out of range stands for the last item.
fn indices_starting_with(first: usize, len: usize) -> impl Iterator<Item = usize> {
    let first = first.min(len.saturating_sub(1));
    (0..len).map(move |step| match step {
        0 => first,
        _ if step <= first => step - 1,
        _ => step,
    })
}
