//! Describes a [`Position`] to the [network](crate::bot::specialists::network), as a set of
//! numbered features, and gets its estimate. All the features form one group.
//!
//! | Features, in order | Meaning |
//! |---|---|
//! | [`BOARD_BITS`] for each small board | What is in that board |
//! | 9, and 1 more | The board in which the mover must play, or that it has a free choice |
//! | 9 for each side | Where that side would win the board in which the mover must play |

use std::sync::LazyLock;

use super::position::Position;
use crate::bot::search::vectors::{Portable, Vectors};
use crate::bot::specialists::network::{Feature, Network, Perspectives, fraction_bits};

/// The number of weights for each side in a feature's row.
pub(crate) const WIDTH: usize = 128;
/// The number of units in the hidden layer.
pub(crate) const HIDDEN: usize = 16;
pub(crate) type UltimateNetwork = Network<WIDTH, HIDDEN>;

pub(super) static NETWORK: LazyLock<UltimateNetwork> = LazyLock::new(|| {
    Network::read(
        include_bytes!("../../../../assets/networks/ultimate.bin"),
        &side_swapped_features(),
    )
    .expect("the weights fit the network")
});

/// The features of one side in one small board: 9 for its marks, 9 for the places on which it would
/// win the board, 1 if it has won the board, and 1 if it can't win it.
const SIDE_BITS: usize = 20;
/// The features of one small board: side 0's, side 1's, and 1 if the board is closed.
const BOARD_BITS: usize = 2 * SIDE_BITS + 1;
/// The first feature that says where the mover must play.
const FIRST_SENT_TO: usize = 9 * BOARD_BITS;
/// The first feature that says how the board in which the mover must play can be won.
const FIRST_WINNING_PLACE: usize = FIRST_SENT_TO + 10;
/// Counted from `FIRST_SENT_TO`: the feature for a free choice of board.
const FREE_CHOICE_BIT: usize = 9;
const FEATURE_COUNT: usize = FIRST_WINNING_PLACE + 2 * 9;

/// For each feature, the feature that states the same fact with the two sides exchanged.
pub(crate) fn side_swapped_features() -> Vec<Feature> {
    let swapped = |feature: usize| match (feature, feature % BOARD_BITS) {
        // One side's nine winning places are exchanged with the other's.
        (FIRST_WINNING_PLACE.., _) => {
            FIRST_WINNING_PLACE + (feature - FIRST_WINNING_PLACE + 9) % 18
        }
        // Where the mover must play, and whether a board is closed, belong to neither side.
        (FIRST_SENT_TO.., _) => feature,
        (_, bit) if bit == 2 * SIDE_BITS => feature,
        // Within one small board, side 0's features are exchanged with side 1's.
        (_, bit) => feature - bit + (bit + SIDE_BITS) % (2 * SIDE_BITS),
    };
    (0..FEATURE_COUNT).map(|feature| Feature(swapped(feature) as u16)).collect()
}

/// The features of one small board, a bit for each. The marks in a closed board are left out.
#[inline(always)]
fn board_bits(position: &Position, board: usize) -> u64 {
    let is_closed = position.closed >> board & 1;
    let side_bits = |side: usize| {
        let cells = u64::from(position.marks[board][side])
            | u64::from(position.board_winning_places(side, board)) << 9;
        let has_won = position.won[side] >> board & 1;
        let cannot_win = !position.winnable[side] >> board & 1;
        u64::from(has_won | cannot_win << 1) << 18 | if is_closed == 0 { cells } else { 0 }
    };
    side_bits(0) | side_bits(1) << SIDE_BITS | u64::from(is_closed) << (2 * SIDE_BITS)
}

/// The feature `first + i` for each bit `i` that is set in `bits`.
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

/// The features that depend on where the mover must play. They change with every move.
#[inline(always)]
fn turn_features(position: &Position) -> impl Iterator<Item = Feature> {
    let must_play_in_one_board = position.allowed.is_power_of_two();
    let bits = if must_play_in_one_board {
        let board = position.allowed.trailing_zeros() as usize;
        let winning = |side| u64::from(position.board_winning_places(side, board));
        1 << board | (winning(0) | winning(1) << 9) << (FIRST_WINNING_PLACE - FIRST_SENT_TO)
    } else {
        1 << FREE_CHOICE_BIT
    };
    features_from(FIRST_SENT_TO, bits)
}

/// All the features of `position`, for the trainer.
#[cfg(feature = "train")]
pub(crate) fn features(position: &Position) -> Vec<Feature> {
    board_features(position).chain(turn_features(position)).collect()
}

/// The NNUE accumulator: the sum of the network's rows for the features of all nine small boards.
/// A move changes only one board, so the sum is updated and not computed afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Accumulator(Perspectives<i16, WIDTH>);

impl Accumulator {
    /// Computes the sum from scratch.
    pub(super) fn of(network: &UltimateNetwork, position: &Position) -> Self {
        let mut sums = Perspectives::zero();
        for feature in board_features(position) {
            sums.add(Portable, network.row(feature));
        }
        Self(sums)
    }

    /// Updates the sum for a move in `board`, which turned the position `before` into `after`.
    #[inline(always)]
    pub(super) fn update(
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

    /// How well the mover stands in `position`, which must be the position that this sum is for.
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
        network.estimate(vectors, &sums, fraction_bits::ROW, position.mover)
    }
}
