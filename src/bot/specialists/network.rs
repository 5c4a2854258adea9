//! A small neural network in the style of NNUE (an "efficiently updatable neural network"). It
//! gives a *value*, which estimates who stands better, and a *policy*, which rates each move.
//!
//! 1. A game describes a position as *groups* of [`Feature`]s. In gomoku each free cell near a
//!    stone is a group, whose features are its four lines. In ultimate the whole position is one
//!    group.
//! 2. Each feature has a *row* of weights. A group's rows are added and then clipped to the range
//!    from 0 to 1 (a clipped ReLU), which gives the group's *activation*.
//! 3. The policy for a move is a weighted sum of the activation of that move's group.
//! 4. The activations of all groups are added into the *accumulator*, and one hidden layer turns
//!    that into the value.
//!
//! A move changes few features, so a search updates its sums and need not compute them afresh. All
//! numbers are fixed-point integers, so every implementation of [`Vectors`] gives the same result.

// The trainer runs the searches too, and reaches these items of private modules through this one.
#[cfg(feature = "train")]
pub(crate) use super::{
    pace::{RootSearch, deepen},
    shared_table::SharedTable,
    short_score::{Score, is_forced},
};
use crate::bot::search::vectors::{I16_LANES, I32_LANES, Vectors};

/// One input of the network: the number of a fact about a position, as side 0 sees that fact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Feature(pub(crate) u16);

/// The scale of estimates: the chance of winning is `sigmoid(estimate / ODDS)`, so an estimate of
/// `ODDS` means odds of e to 1.
pub(crate) const ODDS: i32 = 200;
/// The scale of the policy: a move that is rated `POLICY_SCALE` above another is e times as likely
/// to be the best.
pub(crate) const POLICY_SCALE: i32 = 100;
/// How many kinds of move a game may tell apart. Each kind has a learnt bonus to its policy.
pub(crate) const MOVE_KINDS: usize = 4;

/// The fixed-point formats: how many bits follow the binary point in each kind of number.
pub(crate) mod fraction_bits {
    /// Rows and activations.
    pub(crate) const ROW: u32 = 10;
    /// The hidden layer's outputs. A game with many groups also uses this format for the layer's
    /// inputs, because the sum of its groups would not fit in 16 bits at the precision of a row.
    pub(crate) const REDUCED: u32 = 8;
    /// The hidden layer's weights.
    pub(crate) const HIDDEN: u32 = 12;
    /// The output weights of the value and of the policy, and all biases.
    pub(crate) const OUTPUT: u32 = 10;
}

/// The greatest activation, which stands for just under 1.
pub(crate) const MAX_ACTIVATION: i16 = (1 << fraction_bits::ROW) - 1;
/// No weight in a row is further from 0 than this limit, so four rows can be added in 16 bits. A
/// longer sum could wrap, which would spoil an estimate but never a proof.
pub(crate) const MAX_ROW_WEIGHT: i16 = 8_000;

/// The hidden layer has at most `MAX_HIDDEN_VECTORS * I32_LANES` units.
const MAX_HIDDEN_VECTORS: usize = 4;

/// A row, an activation or an accumulator, from both sides' points of view: `WIDTH` numbers for
/// side 0, then `WIDTH` for side 1. `WIDTH` must be a multiple of [`I16_LANES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Perspectives<T, const WIDTH: usize>(pub(crate) [[T; WIDTH]; 2]);

impl<T: Copy + Default, const WIDTH: usize> Perspectives<T, WIDTH> {
    #[inline(always)]
    pub(crate) fn zero() -> Self {
        Self([[T::default(); WIDTH]; 2])
    }
}

impl<const WIDTH: usize> Perspectives<i16, WIDTH> {
    /// How many SIMD vectors the numbers of both sides fill.
    const VECTORS: usize = 2 * WIDTH / I16_LANES;

    #[inline(always)]
    fn get<V: Vectors>(&self, vectors: V, index: usize) -> V::I16s {
        vectors.load(&self.0.as_flattened().as_chunks().0[index])
    }

    #[inline(always)]
    fn set<V: Vectors>(&mut self, vectors: V, index: usize, values: V::I16s) {
        self.0.as_flattened_mut().as_chunks_mut().0[index] = vectors.store(values);
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, vectors: impl Vectors, other: &Self) {
        for index in 0..Self::VECTORS {
            let (a, b) = (self.get(vectors, index), other.get(vectors, index));
            self.set(vectors, index, vectors.add(a, b));
        }
    }

    #[inline(always)]
    pub(crate) fn subtract(&mut self, vectors: impl Vectors, other: &Self) {
        for index in 0..Self::VECTORS {
            let (a, b) = (self.get(vectors, index), other.get(vectors, index));
            self.set(vectors, index, vectors.subtract(a, b));
        }
    }

    /// Turns the sum of a group's rows into its activation.
    #[inline(always)]
    pub(crate) fn clip(&mut self, vectors: impl Vectors) {
        for index in 0..Self::VECTORS {
            self.set(vectors, index, vectors.clip(self.get(vectors, index), MAX_ACTIVATION));
        }
    }

    #[inline(always)]
    fn dot(&self, vectors: impl Vectors, other: &Self) -> i32 {
        let mut sums = vectors.load_i32s(&[0; I32_LANES]);
        for index in 0..Self::VECTORS {
            sums = vectors.add_products(sums, self.get(vectors, index), other.get(vectors, index));
        }
        vectors.store_i32s(sums).into_iter().fold(0, i32::wrapping_add)
    }
}

/// The layers after the activations, which give the value and the policy when one side is to move.
struct Head<const WIDTH: usize, const HIDDEN: usize> {
    /// The hidden layer's weights. Entry `i` is for the accumulator's numbers `2i` and `2i + 1`,
    /// since [`Vectors::add_products`] takes its inputs in pairs.
    hidden: [WeightPairs<HIDDEN>; WIDTH],
    hidden_biases: [i16; HIDDEN],
    /// The weight of each hidden unit in the value.
    output: [i16; HIDDEN],
    output_bias: i16,
    /// The weight of each number of an activation in the policy.
    policy: Perspectives<i16, WIDTH>,
    kind_bonuses: [i16; MOVE_KINDS],
}

/// Each hidden unit's two weights for one pair of inputs.
#[repr(align(32))]
struct WeightPairs<const HIDDEN: usize>([[i16; 2]; HIDDEN]);

/// A trained network, with `WIDTH` weights a side in each row, and `HIDDEN` hidden units.
pub(crate) struct Network<const WIDTH: usize, const HIDDEN: usize> {
    /// Indexed by feature. One more row at the end is for [`Self::null_feature`].
    rows: Vec<Perspectives<i16, WIDTH>>,
    /// Indexed by the side to move.
    heads: [Head<WIDTH, HIDDEN>; 2],
}

impl<const WIDTH: usize, const HIDDEN: usize> Network<WIDTH, HIDDEN> {
    /// Reads a file of weights, or returns `None` if its length doesn't fit. `swapped` gives, for
    /// each feature, the feature that states the same fact with the two sides exchanged.
    ///
    /// The file is little-endian 16-bit numbers. Side 0's come first, in this order:
    ///
    /// | Part | Numbers |
    /// |---|---|
    /// | Rows | `WIDTH` for each feature |
    /// | Hidden weights | `2 * WIDTH` for each unit, those for the side's own perspective first |
    /// | Hidden biases, then output weights | `HIDDEN` each |
    /// | Output bias | 1 |
    /// | Policy weights | `2 * WIDTH`, those for the side's own perspective first |
    /// | Bonuses for kinds of move | [`MOVE_KINDS`] |
    ///
    /// Side 1's follow in the same order. They are left out if both sides use the same weights.
    pub(crate) fn read(bytes: &[u8], swapped: &[Feature]) -> Option<Self> {
        let numbers = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes));
        let row_numbers = swapped.len() * WIDTH;
        let numbers_per_side = row_numbers + (2 * WIDTH + 2) * HIDDEN + 1 + 2 * WIDTH + MOVE_KINDS;
        let sides = match numbers.split_at_checked(numbers_per_side)? {
            (both, []) => [both; 2],
            (first, second) if second.len() == numbers_per_side => [first, second],
            _ => return None,
        };
        let row = |side: usize, feature: usize| sides[side].as_chunks().0[feature];
        let null_row = Perspectives([[-MAX_ROW_WEIGHT; WIDTH]; 2]);
        // Each side's weights are for features as that side sees them, so side 1 uses the row of
        // the swapped feature.
        let rows = (swapped.iter().enumerate())
            .map(|(feature, swapped)| Perspectives([row(0, feature), row(1, swapped.0.into())]))
            .chain([null_row]);
        let heads = [0, 1].map(|mover| Head::read(&sides[mover][row_numbers..], mover));
        Some(Self { rows: rows.collect(), heads })
    }

    /// A feature whose row is so negative that a group made only of it has an activation of 0.
    /// Such a group stands in for an absent one, which spares the caller a branch.
    pub(crate) fn null_feature(&self) -> Feature {
        Feature(self.rows.len() as u16 - 1)
    }

    #[inline(always)]
    pub(crate) fn row(&self, feature: Feature) -> &Perspectives<i16, WIDTH> {
        &self.rows[usize::from(feature.0)]
    }

    /// The clipped sum of the rows of a group of four features.
    #[inline(always)]
    pub(crate) fn activation(
        &self,
        vectors: impl Vectors,
        group: [Feature; 4],
    ) -> Perspectives<i16, WIDTH> {
        let mut sum = *self.row(group[0]);
        sum.add(vectors, self.row(group[1]));
        sum.add(vectors, self.row(group[2]));
        sum.add(vectors, self.row(group[3]));
        sum.clip(vectors);
        sum
    }

    /// The value: how well `mover` stands, on the scale of [`ODDS`]. The numbers in `accumulator`
    /// have `accumulator_bits` after the binary point.
    #[inline(always)]
    pub(crate) fn estimate(
        &self,
        vectors: impl Vectors,
        accumulator: &Perspectives<i16, WIDTH>,
        accumulator_bits: u32,
        mover: usize,
    ) -> i32 {
        let head = &self.heads[mover];
        // Each hidden unit's weighted sum of the accumulator.
        let mut sums = [vectors.load_i32s(&[0; I32_LANES]); MAX_HIDDEN_VECTORS];
        for (pair, weights) in accumulator.0.as_flattened().as_chunks().0.iter().zip(&head.hidden) {
            let (pair, weights) = (vectors.repeat(pair), weights.0.as_flattened().as_chunks().0);
            for index in 0..HIDDEN / I32_LANES {
                sums[index] =
                    vectors.add_products(sums[index], pair, vectors.load(&weights[index]));
            }
        }
        let mut units = [0; HIDDEN];
        for (units, sums) in units.as_chunks_mut().0.iter_mut().zip(sums) {
            *units = vectors.store_i32s(sums);
        }
        // Each unit gets its bias and a ReLU, and the output is their weighted sum. The shifts only
        // convert between the fixed-point formats.
        let mut total = i32::from(head.output_bias) << fraction_bits::REDUCED;
        for ((sum, &bias), &weight) in units.into_iter().zip(&head.hidden_biases).zip(&head.output)
        {
            let sum = sum >> (accumulator_bits + fraction_bits::HIDDEN - fraction_bits::REDUCED);
            let bias = i32::from(bias) >> (fraction_bits::OUTPUT - fraction_bits::REDUCED);
            let unit = (sum + bias).max(0);
            total = total.wrapping_add(unit.wrapping_mul(weight.into()));
        }
        ((total >> fraction_bits::REDUCED) * ODDS) >> fraction_bits::OUTPUT
    }

    /// The policy: how likely a move is to be `mover`'s best, on the scale of [`POLICY_SCALE`].
    /// `activation` is the activation of that move's group.
    #[inline(always)]
    pub(crate) fn policy(
        &self,
        vectors: impl Vectors,
        activation: &Perspectives<i16, WIDTH>,
        mover: usize,
    ) -> i32 {
        let log_odds = activation.dot(vectors, &self.heads[mover].policy) >> fraction_bits::ROW;
        (log_odds * POLICY_SCALE) >> fraction_bits::OUTPUT
    }

    /// What each kind of move adds to its policy, on the scale of [`POLICY_SCALE`].
    pub(crate) fn kind_bonuses(&self, mover: usize) -> [i32; MOVE_KINDS] {
        self.heads[mover]
            .kind_bonuses
            .map(|bonus| (i32::from(bonus) * POLICY_SCALE) >> fraction_bits::OUTPUT)
    }
}

impl<const WIDTH: usize, const HIDDEN: usize> Head<WIDTH, HIDDEN> {
    /// Reads the parts of `mover`'s weights that follow the rows in [`Network::read`]'s table.
    fn read(mut numbers: &[i16], mover: usize) -> Self {
        fn take<const N: usize>(numbers: &mut &[i16]) -> [i16; N] {
            let (taken, rest) = numbers.split_first_chunk().expect("the length was checked");
            *numbers = rest;
            *taken
        }
        // The file has the mover's perspective first, but `Perspectives` has side 0's first.
        let perspectives = |numbers: &mut &[i16]| {
            let [own, other] = [take(numbers), take(numbers)];
            Perspectives(if mover == 0 { [own, other] } else { [other, own] })
        };
        let numbers = &mut numbers;
        let by_unit: [_; HIDDEN] = std::array::from_fn(|_| perspectives(numbers));
        let pairs = |index| {
            WeightPairs(by_unit.each_ref().map(|unit| unit.0.as_flattened().as_chunks().0[index]))
        };
        Self {
            hidden: std::array::from_fn(pairs),
            hidden_biases: take(numbers),
            output: take(numbers),
            output_bias: take::<1>(numbers)[0],
            policy: perspectives(numbers),
            kind_bonuses: take(numbers),
        }
    }
}
