//! The [network](crate::bot::specialists::network)'s opinion of a [`Board`]: who stands better, and which moves
//! are likely. It only steers the search, and has no part in a verdict.

use std::sync::LazyLock;

use super::board::{Board, Group};
use super::pattern::swapped_features;
use super::points::Point;
use crate::bot::search::hardware::with_best_instructions;
use crate::bot::search::vectors::Vectors;
use crate::bot::specialists::network::{FULL, Lanes, MOVE_KINDS, Network, bits};
use crate::bot::specialists::short_score::{MAX_ESTIMATE, Score};
use crate::engine::FiveRule;

pub(crate) const WIDTH: usize = 32;
pub(crate) const HIDDEN: usize = 32;
pub(crate) type GomokuNetwork = Network<WIDTH, HIDDEN>;

/// This many changes of activation add up within 16 bits.
const CHANGES_AT_ONCE: usize = (i16::MAX / FULL) as usize;
const REMEMBERED_BITS: u32 = 12;

/// Exact five differs too little from freestyle to need a network of its own.
pub(super) fn network_for(rule: FiveRule) -> &'static GomokuNetwork {
    static FREESTYLE: LazyLock<GomokuNetwork> =
        LazyLock::new(|| read(include_bytes!("../../../../assets/networks/gomoku.bin")));
    static RENJU: LazyLock<GomokuNetwork> =
        LazyLock::new(|| read(include_bytes!("../../../../assets/networks/renju.bin")));
    fn read(bytes: &[u8]) -> GomokuNetwork {
        Network::read(bytes, &swapped_features()).expect("the weights fit the network")
    }
    if rule == FiveRule::Renju { &RENJU } else { &FREESTYLE }
}

/// It serves one board, and catches up with it only when asked, since most stones that a search
/// places are in forced lines, where nothing is estimated.
pub(crate) struct Evaluator<'a> {
    network: &'a GomokuNetwork,
    /// By the number of stones: the pool, and the [`Board::stamp`] of the position that it is for.
    pools: Vec<Lanes<i32, WIDTH>>,
    stamps: Vec<u64>,
    /// The groups that were rated last, each with its rating by mover. Few are new.
    remembered: Box<[(u64, [i16; 2]); 1 << REMEMBERED_BITS]>,
    bonuses: [[i32; MOVE_KINDS]; 2],
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(network: &'a GomokuNetwork) -> Self {
        Self {
            network,
            pools: vec![Lanes::zero()],
            stamps: vec![0],
            remembered: Box::new([(u64::MAX, [0; 2]); _]),
            bonuses: [0, 1].map(|mover| network.bonuses(mover)),
        }
    }

    /// How well the mover stands, if it has no win by fours, and no five to stop.
    pub(super) fn estimate(&mut self, board: &Board) -> Score {
        with_best_instructions!(|vectors| self.estimate_with(vectors, board))
    }

    #[inline(always)]
    pub(super) fn estimate_with(&mut self, vectors: impl Vectors, board: &Board) -> Score {
        let stones = board.stones();
        if self.pools.len() <= stones {
            self.pools.resize(stones + 1, Lanes::zero());
            self.stamps.resize(stones + 1, 0);
        }
        let known = (1..=stones).rev().find(|&at| self.stamps[at] == board.stamp(at)).unwrap_or(0);
        let (network, mut pool) = (self.network, self.pools[known]);
        let (mut changes, silent) = (board.changes_since(known), [network.silence(); 4]);
        loop {
            let (mut change, mut count) = (Lanes::zero(), 0);
            while count < CHANGES_AT_ONCE
                && let Some([before, after]) = changes.next()
            {
                change.add(vectors, &network.activation(vectors, after.unwrap_or(silent)));
                change.subtract(vectors, &network.activation(vectors, before.unwrap_or(silent)));
                count += 1;
            }
            for (sum, &change) in pool.0.as_flattened_mut().iter_mut().zip(change.0.as_flattened())
            {
                *sum += i32::from(change);
            }
            if count < CHANGES_AT_ONCE {
                break;
            }
        }
        (self.pools[stones], self.stamps[stones]) = (pool, board.stamp(stones));
        let mut coarse = Lanes::zero();
        for (coarse, sum) in coarse.0.as_flattened_mut().iter_mut().zip(pool.0.as_flattened()) {
            *coarse = (sum >> (bits::ROW - bits::COARSE)).clamp(0, i16::MAX.into()) as i16;
        }
        let estimate = network.estimate(vectors, &coarse, bits::COARSE, board.mover());
        estimate.clamp(1 - MAX_ESTIMATE, MAX_ESTIMATE - 1)
    }

    /// How likely a free `point` is to be the best move.
    #[inline(always)]
    pub(super) fn priority(&mut self, board: &Board, point: Point) -> i32 {
        let group = board.group(point);
        let key = group.iter().rev().fold(0, |key, feature| key << 16 | u64::from(feature.0));
        let slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - REMEMBERED_BITS)) as usize;
        if self.remembered[slot].0 != key {
            self.remembered[slot] = (key, self.ratings(group));
        }
        let mover = board.mover();
        i32::from(self.remembered[slot].1[mover]) + self.bonuses[mover][board.age(point)]
    }

    #[inline(never)]
    fn ratings(&self, group: Group) -> [i16; 2] {
        let ratings = with_best_instructions!(|vectors| {
            let activation = &self.network.activation(vectors, group);
            [
                self.network.rating(vectors, activation, 0),
                self.network.rating(vectors, activation, 1),
            ]
        });
        ratings.map(|rating| rating.clamp(-MAX_ESTIMATE, MAX_ESTIMATE) as i16)
    }
}
