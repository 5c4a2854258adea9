//! The [network](crate::bot::specialists::network)'s opinion of a [`Position`]. All its features are one group.

use std::sync::LazyLock;

use super::position::{Position, each};
use crate::bot::search::vectors::Vectors;
use crate::bot::specialists::network::{Feature, Lanes, Network, bits};

pub(crate) const WIDTH: usize = 128;
pub(crate) const HIDDEN: usize = 16;
pub(crate) type UltimateNetwork = Network<WIDTH, HIDDEN>;

pub(super) static NETWORK: LazyLock<UltimateNetwork> = LazyLock::new(|| {
    Network::read(include_bytes!("../../../../assets/networks/ultimate.bin"), &swapped_features())
        .expect("the weights fit the network")
});

/// What holds of one side in one small board, a bit for each: its 9 marks, the 9 places on which it
/// would take the board, whether it has won the board, and whether it no longer can.
const SIDE_BITS: usize = 20;
/// Both sides' bits, and one for a board that is closed.
const BOARD_BITS: usize = 2 * SIDE_BITS + 1;
/// After the boards' features come those of where the mover must play: one for each board and one
/// for a free choice, and then for each side the places on which it would take that board.
const SENT_TO: usize = 9 * BOARD_BITS;
const TAKES_THERE: usize = SENT_TO + 10;
const FEATURES: usize = TAKES_THERE + 2 * 9;

pub(crate) fn swapped_features() -> Vec<Feature> {
    let swapped = |feature: usize| match (feature, feature % BOARD_BITS) {
        (TAKES_THERE.., _) => TAKES_THERE + (feature - TAKES_THERE + 9) % 18,
        (SENT_TO.., _) => feature,
        (_, bit) if bit == 2 * SIDE_BITS => feature,
        (_, bit) => feature - bit + (bit + SIDE_BITS) % (2 * SIDE_BITS),
    };
    (0..FEATURES).map(|feature| Feature(swapped(feature) as u16)).collect()
}

#[inline(always)]
fn board_bits(position: &Position, board: usize) -> u64 {
    let is_closed = position.closed >> board & 1;
    let side_bits = |side: usize| {
        let cells =
            u64::from(position.marks[board][side]) | u64::from(position.takes(side, board)) << 9;
        let fate = (position.won[side] >> board & 1) | (!position.hopes[side] >> board & 1) << 1;
        u64::from(fate) << 18 | if is_closed == 0 { cells } else { 0 }
    };
    side_bits(0) | side_bits(1) << SIDE_BITS | u64::from(is_closed) << (2 * SIDE_BITS)
}

/// The features that are `first` and the place of a bit in `bits`.
#[inline(always)]
fn features_from(first: usize, mut bits: u64) -> impl Iterator<Item = Feature> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(Feature((first + bit) as u16))
    })
}

fn board_features(position: &Position) -> impl Iterator<Item = Feature> {
    (0..9).flat_map(|board| features_from(board * BOARD_BITS, board_bits(position, board)))
}

#[inline(always)]
fn turn_features(position: &Position) -> impl Iterator<Item = Feature> {
    let bits = match each(position.allowed).next().filter(|_| position.allowed.is_power_of_two()) {
        Some(board) => {
            let takes = |side| u64::from(position.takes(side, board));
            1 << board | (takes(0) | takes(1) << 9) << (TAKES_THERE - SENT_TO)
        }
        None => 1 << 9,
    };
    features_from(SENT_TO, bits)
}

#[cfg(feature = "train")]
pub(crate) fn features(position: &Position) -> Vec<Feature> {
    board_features(position).chain(turn_features(position)).collect()
}

/// The sum of the rows for a position's small boards. A move changes only one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BoardSums(Lanes<i16, WIDTH>);

impl BoardSums {
    pub(super) fn of(network: &UltimateNetwork, position: &Position) -> Self {
        let mut sums = Lanes::zero();
        board_features(position)
            .for_each(|it| sums.add(crate::bot::search::vectors::Plain, network.row(it)));
        Self(sums)
    }

    /// Follows a move in `board`.
    #[inline(always)]
    pub(super) fn follow(
        &mut self,
        vectors: impl Vectors,
        network: &UltimateNetwork,
        board: usize,
        [before, after]: [&Position; 2],
    ) {
        let (before, after) = (board_bits(before, board), board_bits(after, board));
        for feature in features_from(board * BOARD_BITS, after & !before) {
            self.0.add(vectors, network.row(feature));
        }
        for feature in features_from(board * BOARD_BITS, before & !after) {
            self.0.subtract(vectors, network.row(feature));
        }
    }

    /// How well the mover stands.
    #[inline(always)]
    pub(super) fn estimate(
        &self,
        vectors: impl Vectors,
        network: &UltimateNetwork,
        position: &Position,
    ) -> i32 {
        let mut sums = self.0;
        for feature in turn_features(position) {
            sums.add(vectors, network.row(feature));
        }
        sums.clip(vectors);
        network.estimate(vectors, &sums, bits::ROW, position.mover)
    }
}
