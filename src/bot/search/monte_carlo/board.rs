//! A position for playouts. It is small, so it is copied and never taken back.
//!
//! A playout of blindly random moves says little, since it overlooks wins and threats. This board
//! therefore offers only *sensible* moves, which it reads from the winning sets that are nearly
//! full. A set's *cost* is the number of marks that it takes to fill, with the cells under it.

use rand::Rng;

use super::cell_set::CellSet;
use super::layout::{Layout, Placement, WinningSet};
use super::moves::{Moves, Tactics};
use super::replies::Replies;
use crate::bot::interface::BotRng;
use crate::engine::variant::Marks;
use crate::engine::{AnyPosition, Game, Seat, SeatSet, mix};

#[derive(Clone)]
pub(super) struct Board<const WORDS: usize> {
    /// The cells of each letter, by the index of its seat.
    letters: [CellSet<WORDS>; Seat::MOST as usize],
    /// The cells that hold a mark, or are blocked.
    filled: CellSet<WORDS>,
    /// The cells on which the next mark may go.
    open: CellSet<WORDS>,
    /// Each set that has come within [`Layout::urgent_lack`] of being filled, with its letter.
    urgent: Vec<(WinningSet<WORDS>, Seat)>,
    pub(super) mover: Seat,
    marks_left: u8,
    playing: SeatSet,
    /// Once the game is over, its winner, or all the seats that have drawn.
    pub(super) winners: Option<SeatSet>,
}

/// Filters up to 64 `items`. Unlike `filter`, it tests them all without a branch, since the processor
/// can't foresee which few will pass.
#[inline(always)]
fn those_that<T>(items: &[T], passes: impl Fn(&T) -> bool) -> impl Iterator<Item = &T> {
    let mut passed = 0_u64;
    for item in items.iter().rev() {
        passed = 2 * passed + u64::from(passes(item));
    }
    std::iter::from_fn(move || {
        let item = items.get(passed.trailing_zeros() as usize)?;
        passed &= passed - 1;
        Some(item)
    })
}

/// How many of the sensible moves are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Breadth {
    /// Every move that may be the best.
    ForTheTree,
    /// Only those that are likely to be good.
    ForAPlayout,
}

impl<const WORDS: usize> Board<WORDS> {
    /// The position of `game`, unless it is over.
    pub(super) fn of(game: &Game, layout: &Layout<WORDS>) -> Option<Self> {
        let (size, mover) = (layout.rules.size, game.status().turn()?);
        let cells_of = |letter| {
            let holds_it =
                |&cell: &_| game.mark(cell).is_some_and(|mark| mark.seat().index() == letter);
            size.cells().filter(holds_it).map(|cell| size.index(cell)).collect()
        };
        let letters: [CellSet<WORDS>; Seat::MOST as usize] = std::array::from_fn(cells_of);
        let blocked =
            layout.rules.variations.blocked.iter().map(|&cell| size.index(cell)).collect();
        let filled = letters.into_iter().fold(blocked, |all: CellSet<WORDS>, cells| all | cells);
        let mut urgent = Vec::new();
        for letter in layout.rules.seats() {
            let is_placed = layout.rules.variations.marks != Marks::Shared || letter == Seat::FIRST;
            let lack = |set: &WinningSet<WORDS>| (set.cells - letters[letter.index()]).len();
            let sets = layout
                .sets
                .iter()
                .filter(|set| is_placed && (1..=layout.urgent_lack).contains(&lack(set)));
            urgent.extend(sets.map(|&set| (set, letter)));
        }
        let marks_left = match game.position() {
            AnyPosition::Variant(variant) => variant.marks_left(mover),
            _ => 1,
        };
        let open = game.legal_moves().into_iter().map(|mv| size.index(mv.cell())).collect();
        Some(Self {
            letters,
            filled,
            open,
            urgent,
            mover,
            marks_left,
            playing: game.standing().playing,
            winners: None,
        })
    }

    /// Becomes a copy of `other`, without a new allocation.
    #[inline(always)]
    pub(super) fn reset_to(&mut self, other: &Self) {
        let mut urgent = std::mem::take(&mut self.urgent);
        urgent.clone_from(&other.urgent);
        *self = Self { urgent, ..*other };
    }

    pub(super) fn hash(&self, layout: &Layout<WORDS>) -> u64 {
        let turn =
            u32::from_le_bytes([self.mover.number(), self.marks_left, self.playing.bits(), 0]);
        let letters = self.letters[..usize::from(layout.rules.players)].iter();
        letters.flat_map(CellSet::words).fold(mix(turn.into()), |hash, &word| mix(hash ^ word))
    }

    #[inline(always)]
    pub(super) fn play(&mut self, Placement { cell, letter }: Placement, layout: &Layout<WORDS>) {
        let (cell, rules) = (usize::from(cell), &layout.rules);
        self.letters[letter.index()] |= CellSet::only(cell);
        self.filled |= CellSet::only(cell);
        self.open = (self.open | layout.opened_by[cell]) - self.filled;
        let (own, mut completes) = (self.letters[letter.index()], false);
        let others = self.filled - own;
        for sets in layout.sets_through[cell].chunks(64) {
            let is_urgent = |set: &WinningSet<WORDS>| {
                ((set.cells - own).len() <= layout.urgent_lack) & (set.cells & others).is_empty()
            };
            for set in those_that(sets, is_urgent) {
                let lack = (set.cells - own).len();
                if lack == layout.urgent_lack {
                    self.urgent.push((*set, letter));
                }
                completes |= (lack == 0) & (set.spoilers & own).is_empty();
            }
        }

        let next = self.playing.after(self.mover);
        self.marks_left -= 1;
        if completes && rules.misere {
            (self.playing, self.marks_left) = (self.playing.without(self.mover), 0);
        }
        self.winners = match (rules.variations.breaker, completes) {
            (true, true) => Some(SeatSet::only(Seat::FIRST)),
            (true, false) if self.open.is_empty() => Some(SeatSet::only(Seat::SECOND)),
            (false, true) if !rules.misere => Some(SeatSet::only(self.mover)),
            _ if self.open.is_empty() || self.playing.len() == 1 => Some(self.playing),
            _ => None,
        };
        if self.marks_left == 0 {
            (self.mover, self.marks_left) = (next, rules.variations.turns.each);
        }
    }

    /// A move that wins in this turn, if there is one. Otherwise the blocks of the next seat's win,
    /// or else all moves, in either case without those that lose at once. There is at least one.
    #[inline(always)]
    pub(super) fn sensible_moves(
        &mut self,
        breadth: Breadth,
        layout: &Layout<WORDS>,
    ) -> Moves<WORDS> {
        let none = CellSet::EMPTY;
        let mut moves = match layout.rules.variations.marks {
            Marks::Own => Moves { letters: [self.mover; 2], cells: [self.open, none] },
            Marks::Any => Moves { letters: Marks::LETTERS, cells: [self.open; 2] },
            Marks::Shared => Moves { letters: [Seat::FIRST; 2], cells: [self.open, none] },
        };
        self.drop_dead_sets();
        let mut tactics = Tactics::new(moves);
        let is_in_reach = |(set, _): &(WinningSet<WORDS>, Seat)| {
            (set.with_supports - self.filled).len() <= layout.urgent_lack + 1
        };
        for chunk in self.urgent.chunks(64) {
            for &(set, letter) in those_that(chunk, is_in_reach) {
                let needed = set.with_supports - self.filled;
                if layout.wins_by(self.mover, letter) && needed.len() <= self.marks_left.into() {
                    moves.prefer(moves.none().with(letter, needed, none));
                    return moves;
                }
                self.note_tactics(set, letter, layout, &mut tactics);
            }
        }
        moves.avoid(tactics.losing);
        moves.prefer(tactics.blocks);
        if breadth == Breadth::ForAPlayout || self.marks_left == 1 {
            moves.prefer(tactics.common_blocks);
        }
        moves.avoid(tactics.feeding);
        if breadth == Breadth::ForAPlayout {
            moves.avoid(tactics.wasteful);
        }
        moves
    }

    /// Adds to `tactics` what follows from one nearly full `set` of `letter`.
    #[inline(always)]
    fn note_tactics(
        &self,
        set: WinningSet<WORDS>,
        letter: Seat,
        layout: &Layout<WORDS>,
        tactics: &mut Tactics<WORDS>,
    ) {
        let (needed, none) = (set.with_supports - self.filled, CellSet::EMPTY);
        let (cost, supports) = (needed.len(), needed - set.cells);
        let per_turn = u32::from(layout.rules.variations.turns.each);
        let is_one_mark_from_a_threat = cost == per_turn + 1 && self.marks_left == 1;
        if layout.wins_by(self.playing.after(self.mover), letter) {
            if cost <= per_turn {
                tactics.blocks = tactics.blocks.with(letter, set.spoilers, needed);
                tactics.common_blocks.prefer(tactics.blocks.none().with(
                    letter,
                    set.spoilers,
                    needed,
                ));
            } else if is_one_mark_from_a_threat {
                tactics.feeding = tactics.feeding.with(letter, needed, supports);
            }
        }
        if !layout.wins_by(self.mover, letter) && layout.may_place(self.mover, letter) {
            if cost == 1 {
                tactics.losing = tactics.losing.with(letter, needed, none);
            }
        } else if layout.rules.misere && cost == 1 {
            // The cell is one that a rival can't take, so it may be kept for later.
            tactics.wasteful = tactics.wasteful.with(letter, none, needed);
        } else if letter == self.mover && is_one_mark_from_a_threat {
            // Playing under one's own threat lets the rival block it.
            tactics.wasteful = tactics.wasteful.with(letter, supports, none);
        }
    }

    /// Drops the urgent sets that are full, or can no longer be filled. The loop has no branch, for
    /// the reason that [`those_that`] gives.
    #[inline(always)]
    fn drop_dead_sets(&mut self) {
        let mut kept = 0;
        for place in 0..self.urgent.len() {
            let (set, letter) = self.urgent[place];
            let own = self.letters[letter.index()];
            let obstacles = (set.cells & (self.filled - own)) | (set.spoilers & own);
            self.urgent[kept] = (set, letter);
            kept += usize::from(obstacles.is_empty() & !(set.cells - own).is_empty());
        }
        self.urgent.truncate(kept);
    }

    /// Plays sensible moves at random to the end of the game, and returns its winners.
    #[inline(always)]
    pub(super) fn play_out(
        &mut self,
        layout: &Layout<WORDS>,
        replies: &mut Replies,
        rng: &mut BotRng,
    ) -> SeatSet {
        loop {
            if let Some(winners) = self.winners {
                return winners;
            }
            let moves = self.sensible_moves(Breadth::ForAPlayout, layout);
            let placement = replies
                .suggestion(self.mover)
                .filter(|&reply| moves.contains(reply))
                .unwrap_or_else(|| {
                    // This maps 32 random bits evenly enough onto the moves, without a division.
                    moves.nth(((u64::from(rng.next_u32()) * u64::from(moves.len())) >> 32) as u32)
                });
            replies.record(self.mover, placement);
            self.play(placement, layout);
        }
    }
}
