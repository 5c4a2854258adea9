//! The *last good reply* to each move: what a seat answered it with in the latest playout that the
//! seat won. Playouts repeat such a reply until it loses. So they pick up plans, such as answering
//! in the same column, that random moves would hardly ever keep to.

use super::layout::Placement;
use crate::engine::{Seat, SeatSet};

pub(super) struct Replies {
    /// Indexed by [`Self::index`].
    table: Vec<Option<Placement>>,
    /// The moves of the playout in progress, each with its seat and its index in `table`.
    played: Vec<(Seat, Placement, usize)>,
}

impl Replies {
    pub(super) fn new(cells: usize) -> Self {
        Self { table: vec![None; 2 * cells * usize::from(Seat::MOST)], played: Vec::new() }
    }

    /// Where `seat`'s reply to the latest move is kept.
    #[inline(always)]
    fn index(&self, seat: Seat) -> usize {
        let Some((_, Placement { cell, letter }, _)) = self.played.last() else { return 0 };
        (2 * usize::from(*cell) + letter.index() % 2) * usize::from(Seat::MOST) + seat.index()
    }

    #[inline(always)]
    pub(super) fn suggestion(&self, seat: Seat) -> Option<Placement> {
        self.table[self.index(seat)]
    }

    #[inline(always)]
    pub(super) fn record(&mut self, seat: Seat, placement: Placement) {
        self.played.push((seat, placement, self.index(seat)));
    }

    /// The moves of the playout in progress, each with its seat.
    #[inline(always)]
    pub(super) fn played(&self) -> impl Iterator<Item = (Seat, Placement)> {
        self.played.iter().map(|&(seat, placement, _)| (seat, placement))
    }

    /// Ends a playout: the replies of its winner are kept, and those of its losers forgotten.
    #[inline(always)]
    pub(super) fn learn(&mut self, winners: SeatSet) {
        for (seat, placement, index) in self.played.drain(..).skip(1) {
            if winners == SeatSet::only(seat) {
                self.table[index] = Some(placement);
            } else if self.table[index] == Some(placement) {
                self.table[index] = None;
            }
        }
    }
}
