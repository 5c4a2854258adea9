//! Asks the [network](crate::bot::specialists::network) about a [`Board`]: who stands better (the
//! value), and which moves are promising (the policy). It only steers the search, and has no part
//! in a proof.

use std::sync::LazyLock;

use super::board::{Board, FeatureGroup};
use super::pattern::side_swapped_features;
use super::points::Point;
use crate::bot::search::hardware::with_best_simd;
use crate::bot::search::vectors::Vectors;
use crate::bot::specialists::network::{
    MAX_ACTIVATION, MOVE_KINDS, Network, Perspectives, fraction_bits,
};
use crate::bot::specialists::short_score::{MAX_ESTIMATE, Score};
use crate::engine::FiveRule;

/// The number of weights for each side in a feature's row.
pub(crate) const WIDTH: usize = 32;
/// The number of units in the hidden layer.
pub(crate) const HIDDEN: usize = 32;
pub(crate) type GomokuNetwork = Network<WIDTH, HIDDEN>;

/// How many changes of activation can be added up without overflowing 16 bits.
const CHANGES_PER_BATCH: usize = (i16::MAX / MAX_ACTIVATION) as usize;
/// The policy cache has `2^POLICY_CACHE_BITS` entries.
const POLICY_CACHE_BITS: u32 = 12;

/// The network for `rule`. Exact five differs too little from freestyle to need one of its own.
pub(super) fn network_for(rule: FiveRule) -> &'static GomokuNetwork {
    static FREESTYLE: LazyLock<GomokuNetwork> =
        LazyLock::new(|| read(include_bytes!("../../../../assets/networks/gomoku.bin")));
    static RENJU: LazyLock<GomokuNetwork> =
        LazyLock::new(|| read(include_bytes!("../../../../assets/networks/renju.bin")));
    fn read(bytes: &[u8]) -> GomokuNetwork {
        Network::read(bytes, &side_swapped_features()).expect("the weights fit the network")
    }
    if rule == FiveRule::Renju { &RENJU } else { &FREESTYLE }
}

/// Keeps the network's NNUE accumulator, the sum of all cells' activations, for one board.
///
/// The accumulator is updated lazily, only when an estimate is asked for. Most stones that a search
/// places are in forced lines, where nothing is estimated.
pub(crate) struct Evaluator<'a> {
    network: &'a GomokuNetwork,
    /// Entry `n` is the accumulator of the last position with `n` stones that was estimated.
    accumulators: Vec<Perspectives<i32, WIDTH>>,
    /// The [`Board::position_id`] of the position that each accumulator is for.
    position_ids: Vec<u64>,
    /// The policies of recently rated cells. An entry is a cell's four features, packed into one
    /// key, and the cell's policy with each side to move. The same features come up again and
    /// again, so the cache saves most of the arithmetic.
    policy_cache: Box<[(u64, [i16; 2]); 1 << POLICY_CACHE_BITS]>,
    /// What a move's [`Board::age`] adds to its policy, indexed by the mover and then the age.
    age_bonuses: [[i32; MOVE_KINDS]; 2],
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(network: &'a GomokuNetwork) -> Self {
        Self {
            network,
            accumulators: vec![Perspectives::zero()],
            position_ids: vec![0],
            // No cell's features pack into `u64::MAX`, so that key marks an empty entry.
            policy_cache: Box::new([(u64::MAX, [0; 2]); _]),
            age_bonuses: [0, 1].map(|mover| network.kind_bonuses(mover)),
        }
    }

    /// How well the mover stands. The network is trained only on positions in which the mover has
    /// no VCF (victory by continuous fours), and no four to block.
    pub(super) fn estimate(&mut self, board: &Board) -> Score {
        with_best_simd!(|vectors| self.estimate_with(vectors, board))
    }

    /// [`Self::estimate`], computed with the given SIMD instructions.
    #[inline(always)]
    pub(super) fn estimate_with(&mut self, vectors: impl Vectors, board: &Board) -> Score {
        let stones = board.stones();
        if self.accumulators.len() <= stones {
            self.accumulators.resize(stones + 1, Perspectives::zero());
            self.position_ids.resize(stones + 1, 0);
        }
        // Start from the latest position on the way to this one whose accumulator is known.
        let base = (1..=stones)
            .rev()
            .find(|&count| self.position_ids[count] == board.position_id(count))
            .unwrap_or(0);
        let (network, mut accumulator) = (self.network, self.accumulators[base]);
        let mut changes = board.changes_since(base);
        // A cell that is taken, or far from every stone, gets these features, which add nothing.
        let absent = [network.null_feature(); 4];
        // The changes are summed in 16 bits, which is fast, and added to the 32-bit sums in
        // batches.
        loop {
            let (mut change, mut count) = (Perspectives::zero(), 0);
            while count < CHANGES_PER_BATCH
                && let Some([before, after]) = changes.next()
            {
                change.add(vectors, &network.activation(vectors, after.unwrap_or(absent)));
                change.subtract(vectors, &network.activation(vectors, before.unwrap_or(absent)));
                count += 1;
            }
            for (sum, &change) in
                accumulator.0.as_flattened_mut().iter_mut().zip(change.0.as_flattened())
            {
                *sum += i32::from(change);
            }
            if count < CHANGES_PER_BATCH {
                break;
            }
        }
        (self.accumulators[stones], self.position_ids[stones]) =
            (accumulator, board.position_id(stones));
        // The hidden layer takes 16-bit inputs, so the sums give up some precision to fit.
        let mut reduced = Perspectives::zero();
        for (reduced, sum) in
            reduced.0.as_flattened_mut().iter_mut().zip(accumulator.0.as_flattened())
        {
            *reduced = (sum >> (fraction_bits::ROW - fraction_bits::REDUCED))
                .clamp(0, i16::MAX.into()) as i16;
        }
        let estimate = network.estimate(vectors, &reduced, fraction_bits::REDUCED, board.mover());
        estimate.clamp(1 - MAX_ESTIMATE, MAX_ESTIMATE - 1)
    }

    /// A free point's priority in move ordering. A move that is likelier to be best has more.
    #[inline(always)]
    pub(super) fn priority(&mut self, board: &Board, point: Point) -> i32 {
        let group = board.group(point);
        let key = group.iter().rev().fold(0, |key, feature| key << 16 | u64::from(feature.0));
        // Fibonacci hashing: the multiplier is 2⁶⁴ divided by the golden ratio.
        let slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - POLICY_CACHE_BITS)) as usize;
        if self.policy_cache[slot].0 != key {
            self.policy_cache[slot] = (key, self.policies(group));
        }
        let mover = board.mover();
        i32::from(self.policy_cache[slot].1[mover]) + self.age_bonuses[mover][board.age(point)]
    }

    /// The policy for a cell with the features `group`, with side 0 to move and with side 1.
    #[inline(never)]
    fn policies(&self, group: FeatureGroup) -> [i16; 2] {
        let policies = with_best_simd!(|vectors| {
            let activation = &self.network.activation(vectors, group);
            [
                self.network.policy(vectors, activation, 0),
                self.network.policy(vectors, activation, 1),
            ]
        });
        // The limit only serves to make a policy fit in 16 bits, with room left for bonuses.
        policies.map(|policy| policy.clamp(-MAX_ESTIMATE, MAX_ESTIMATE) as i16)
    }
}
