//! A set of cells as a bitboard of `WORDS` words. Bit `n` is the cell with index `n`.

use std::array;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CellSet<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> CellSet<WORDS> {
    pub(super) const EMPTY: Self = Self([0; WORDS]);
    pub(super) const CAPACITY: usize = 64 * WORDS;

    #[inline(always)]
    pub(super) fn only(index: usize) -> Self {
        Self(array::from_fn(|word| u64::from(word == index / 64) << (index % 64)))
    }

    pub(super) fn words(&self) -> &[u64; WORDS] {
        &self.0
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub(super) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub(super) fn contains(self, index: usize) -> bool {
        !(self & Self::only(index)).is_empty()
    }

    /// The index of the cell that has `rank` cells of the set before it.
    #[inline(always)]
    pub(super) fn nth(self, mut rank: u32) -> usize {
        let mut place = 0;
        while place + 1 < WORDS && rank >= self.0[place].count_ones() {
            rank -= self.0[place].count_ones();
            place += 1;
        }
        let without_lower_cells = (0..rank).fold(self.0[place], |word, _| word & (word - 1));
        64 * place + without_lower_cells.trailing_zeros() as usize
    }
}

impl<const WORDS: usize> FromIterator<usize> for CellSet<WORDS> {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        indices.into_iter().fold(Self::EMPTY, |set, index| set | Self::only(index))
    }
}

impl<const WORDS: usize> BitAnd for CellSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for CellSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> BitOrAssign for CellSet<WORDS> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const WORDS: usize> Sub for CellSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
