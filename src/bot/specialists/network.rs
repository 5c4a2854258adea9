//! A small neural network, in integers, that estimates who stands better and which move is likely.
//!
//! A game describes a position as *groups* of [`Feature`]s: in gomoku, a free cell is a group of its
//! four lines. Each feature has a row of numbers for either side. A group's rows are added, and
//! clipped into an *activation*, which also rates a move there. The activations of all groups are
//! added into a *pool*, which one hidden layer turns into an estimate.
//!
//! A move changes few groups, so a search keeps the pool up to date, and never computes it whole.
//! It is all in integers, so every processor gets the same numbers, whatever its [`Vectors`].

#[cfg(feature = "train")]
pub(crate) use super::{
    pace::{RootSearch, deepen},
    shared_table::SharedTable,
    short_score::{Score, is_forced},
};
use crate::bot::search::vectors::{SUMS, Vectors, WORDS};

/// One thing that a game tells its network, as side 0 sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Feature(pub(crate) u16);

/// An estimate of this much gives odds of e to 1.
pub(crate) const ODDS: i32 = 200;
/// A move that is rated this much above another is e times as likely to be best.
pub(crate) const MOVE_ODDS: i32 = 100;
/// How many kinds of move a game may tell apart, each with a bonus to its rating.
pub(crate) const MOVE_KINDS: usize = 4;

/// The bits after the binary point in each kind of number.
pub(crate) mod bits {
    pub(crate) const ROW: u32 = 10;
    /// What the hidden layer gives, and what it takes if there are many groups.
    pub(crate) const COARSE: u32 = 8;
    pub(crate) const HIDDEN: u32 = 12;
    /// The weights that give the estimate and the ratings, and all biases.
    pub(crate) const OUTPUT: u32 = 10;
}

/// The greatest activation. It is just under 1.
pub(crate) const FULL: i16 = (1 << bits::ROW) - 1;
/// No number in a row is beyond this, so four rows can be added without overflow. A longer sum could
/// wrap, which would spoil only an estimate.
pub(crate) const ROW_LIMIT: i16 = 8_000;

/// The hidden layer has at most this many vectors of units.
const MOST_UNIT_VECTORS: usize = 4;

/// `WIDTH` numbers for each side. `WIDTH` is a multiple of [`WORDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Lanes<T, const WIDTH: usize>(pub(crate) [[T; WIDTH]; 2]);

impl<T: Copy + Default, const WIDTH: usize> Lanes<T, WIDTH> {
    #[inline(always)]
    pub(crate) fn zero() -> Self {
        Self([[T::default(); WIDTH]; 2])
    }
}

impl<const WIDTH: usize> Lanes<i16, WIDTH> {
    const VECTORS: usize = 2 * WIDTH / WORDS;

    #[inline(always)]
    fn get<V: Vectors>(&self, vectors: V, index: usize) -> V::Words {
        vectors.load(&self.0.as_flattened().as_chunks().0[index])
    }

    #[inline(always)]
    fn set<V: Vectors>(&mut self, vectors: V, index: usize, words: V::Words) {
        self.0.as_flattened_mut().as_chunks_mut().0[index] = vectors.store(words);
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, vectors: impl Vectors, other: &Self) {
        for at in 0..Self::VECTORS {
            self.set(vectors, at, vectors.add(self.get(vectors, at), other.get(vectors, at)));
        }
    }

    #[inline(always)]
    pub(crate) fn subtract(&mut self, vectors: impl Vectors, other: &Self) {
        for at in 0..Self::VECTORS {
            self.set(vectors, at, vectors.subtract(self.get(vectors, at), other.get(vectors, at)));
        }
    }

    /// Turns the sum of a group's rows into its activation.
    #[inline(always)]
    pub(crate) fn clip(&mut self, vectors: impl Vectors) {
        for at in 0..Self::VECTORS {
            self.set(vectors, at, vectors.clip(self.get(vectors, at), FULL));
        }
    }

    #[inline(always)]
    fn dot(&self, vectors: impl Vectors, other: &Self) -> i32 {
        let mut sums = vectors.load_sums(&[0; SUMS]);
        for at in 0..Self::VECTORS {
            sums = vectors.add_products(sums, self.get(vectors, at), other.get(vectors, at));
        }
        vectors.store_sums(sums).into_iter().fold(0, i32::wrapping_add)
    }
}

/// What the network does with activations when it is one side's turn.
struct Head<const WIDTH: usize, const HIDDEN: usize> {
    /// For each two neighbouring lanes of the pool, each hidden unit's two weights.
    hidden: [Pairs<HIDDEN>; WIDTH],
    hidden_biases: [i16; HIDDEN],
    output: [i16; HIDDEN],
    output_bias: i16,
    rating: Lanes<i16, WIDTH>,
    bonuses: [i16; MOVE_KINDS],
}

#[repr(align(32))]
struct Pairs<const HIDDEN: usize>([[i16; 2]; HIDDEN]);

pub(crate) struct Network<const WIDTH: usize, const HIDDEN: usize> {
    /// By feature. One more row at the end is for [`Self::silence`].
    rows: Vec<Lanes<i16, WIDTH>>,
    /// By mover.
    heads: [Head<WIDTH, HIDDEN>; 2],
}

impl<const WIDTH: usize, const HIDDEN: usize> Network<WIDTH, HIDDEN> {
    /// Reads the weights for a game in which `swapped` lists how side 1 sees each feature.
    ///
    /// They are little-endian 16-bit numbers: a side's rows, each hidden unit's weights, and the other
    /// fields of its [`Head`], with that side's lanes first. Side 1's follow, unless they are the same.
    pub(crate) fn read(bytes: &[u8], swapped: &[Feature]) -> Option<Self> {
        let numbers = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes));
        let row_numbers = swapped.len() * WIDTH;
        let length = row_numbers + (2 * WIDTH + 2) * HIDDEN + 1 + 2 * WIDTH + MOVE_KINDS;
        let sides = match numbers.split_at_checked(length)? {
            (both, []) => [both; 2],
            (first, second) => (second.len() == length).then_some([first, second])?,
        };
        let row = |side: usize, feature: usize| sides[side].as_chunks().0[feature];
        let rows = (swapped.iter().enumerate())
            .map(|(feature, swapped)| Lanes([row(0, feature), row(1, swapped.0.into())]))
            .chain([Lanes([[-ROW_LIMIT; WIDTH]; 2])]);
        let heads = [0, 1].map(|mover| Head::read(&sides[mover][row_numbers..], mover));
        Some(Self { rows: rows.collect(), heads })
    }

    /// A feature that keeps a group of no others from adding to the pool.
    pub(crate) fn silence(&self) -> Feature {
        Feature(self.rows.len() as u16 - 1)
    }

    #[inline(always)]
    pub(crate) fn row(&self, feature: Feature) -> &Lanes<i16, WIDTH> {
        &self.rows[usize::from(feature.0)]
    }

    #[inline(always)]
    pub(crate) fn activation(
        &self,
        vectors: impl Vectors,
        group: [Feature; 4],
    ) -> Lanes<i16, WIDTH> {
        let mut sum = *self.row(group[0]);
        sum.add(vectors, self.row(group[1]));
        sum.add(vectors, self.row(group[2]));
        sum.add(vectors, self.row(group[3]));
        sum.clip(vectors);
        sum
    }

    /// How well `mover` stands, given a pool with `pool_bits` after the binary point.
    #[inline(always)]
    pub(crate) fn estimate(
        &self,
        vectors: impl Vectors,
        pool: &Lanes<i16, WIDTH>,
        pool_bits: u32,
        mover: usize,
    ) -> i32 {
        let head = &self.heads[mover];
        let mut sums = [vectors.load_sums(&[0; SUMS]); MOST_UNIT_VECTORS];
        for (pair, weights) in pool.0.as_flattened().as_chunks().0.iter().zip(&head.hidden) {
            let (pair, weights) = (vectors.repeat(pair), weights.0.as_flattened().as_chunks().0);
            for at in 0..HIDDEN / SUMS {
                sums[at] = vectors.add_products(sums[at], pair, vectors.load(&weights[at]));
            }
        }
        let mut units = [0; HIDDEN];
        for (units, sums) in units.as_chunks_mut().0.iter_mut().zip(sums) {
            *units = vectors.store_sums(sums);
        }
        let mut total = i32::from(head.output_bias) << bits::COARSE;
        for ((sum, &bias), &weight) in units.into_iter().zip(&head.hidden_biases).zip(&head.output)
        {
            let sum = sum >> (pool_bits + bits::HIDDEN - bits::COARSE);
            let unit = (sum + (i32::from(bias) >> (bits::OUTPUT - bits::COARSE))).max(0);
            total = total.wrapping_add(unit.wrapping_mul(weight.into()));
        }
        ((total >> bits::COARSE) * ODDS) >> bits::OUTPUT
    }

    /// How likely `mover` is to choose the move of a group with this activation.
    #[inline(always)]
    pub(crate) fn rating(
        &self,
        vectors: impl Vectors,
        activation: &Lanes<i16, WIDTH>,
        mover: usize,
    ) -> i32 {
        ((activation.dot(vectors, &self.heads[mover].rating) >> bits::ROW) * MOVE_ODDS)
            >> bits::OUTPUT
    }

    /// What each kind of move adds to its rating.
    pub(crate) fn bonuses(&self, mover: usize) -> [i32; MOVE_KINDS] {
        self.heads[mover].bonuses.map(|bonus| (i32::from(bonus) * MOVE_ODDS) >> bits::OUTPUT)
    }
}

impl<const WIDTH: usize, const HIDDEN: usize> Head<WIDTH, HIDDEN> {
    fn read(numbers: &[i16], mover: usize) -> Self {
        fn take<const N: usize>(numbers: &mut &[i16]) -> [i16; N] {
            let (taken, rest) = numbers.split_first_chunk().expect("the length was checked");
            *numbers = rest;
            *taken
        }
        let lanes = |numbers: &mut &[i16]| {
            let [own, other] = [take(numbers), take(numbers)];
            Lanes(if mover == 0 { [own, other] } else { [other, own] })
        };
        let numbers = &mut &*numbers;
        let by_unit: [_; HIDDEN] = std::array::from_fn(|_| lanes(numbers));
        let pairs =
            |at| Pairs(by_unit.each_ref().map(|unit| unit.0.as_flattened().as_chunks().0[at]));
        Self {
            hidden: std::array::from_fn(pairs),
            hidden_biases: take(numbers),
            output: take(numbers),
            output_bias: take::<1>(numbers)[0],
            rating: lanes(numbers),
            bonuses: take(numbers),
        }
    }
}
