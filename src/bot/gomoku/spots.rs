//! Cells as plain numbers, and sets of them.

/// A cell, as [`Lines`](super::lines::Lines) numbers it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot(u16);

impl Spot {
    pub(super) const fn new(index: usize) -> Self {
        Self(index as u16)
    }

    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) const fn plus(self, offset: isize) -> Self {
        Self::new(self.index().wrapping_add_signed(offset))
    }
}

/// A set of spots that knows its size.
#[derive(Clone)]
pub(super) struct SpotSet {
    words: Box<[u64]>,
    len: usize,
}

impl SpotSet {
    /// An empty set, on a board with this many spots.
    pub(super) fn new(spots: usize) -> Self {
        Self { words: vec![0; spots.div_ceil(64)].into(), len: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a spot that is not in the set.
    pub(super) fn insert(&mut self, spot: Spot) {
        self.words[spot.index() / 64] |= 1 << (spot.index() % 64);
        self.len += 1;
    }

    /// Removes a spot that is in the set.
    pub(super) fn remove(&mut self, spot: Spot) {
        self.words[spot.index() / 64] &= !(1 << (spot.index() % 64));
        self.len -= 1;
    }

    pub(super) fn first(&self) -> Option<Spot> {
        self.after(Spot::default())
    }

    /// The next spot in the set. A walk by this borrows nothing, so it can try moves as it goes.
    pub(super) fn after(&self, spot: Spot) -> Option<Spot> {
        if self.is_empty() {
            return None;
        }
        let mut word = spot.index() / 64;
        let mut bits = self.words[word] & !1 << (spot.index() % 64);
        while bits == 0 {
            word += 1;
            bits = *self.words.get(word)?;
        }
        Some(Spot::new(word * 64 + bits.trailing_zeros() as usize))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Spot> {
        std::iter::successors(self.first(), |&spot| self.after(spot))
    }
}
