//! The weights of the evaluation and of the order of moves.
//!
//! They are fitted to this engine's games against itself: the worths by logistic regression on
//! results and scores, and the appeals by softmax regression on the moves that it chose.

/// A weight for each pair of shapes, from dead to a four. The greater shape chooses the row.
pub(super) type Pairs = [&'static [i16]; 10];

/// What the turn is worth, in the same units as a cell.
pub(super) const TEMPO: i32 = 557;

/// What a free cell is worth to a side, in eighths of a point: on its turn, and on the other's.
/// A lead of 200 points gives odds of about e to 1.
pub(super) const WORTH: [Pairs; 2] = [
    [
        &[0],
        &[-4, -21],
        &[-13, -9, -10],
        &[-3, -8, -8, 1],
        &[-3, -9, 6, 16, 56],
        &[4, 32, -10, 15, 69, 71],
        &[-3, 3, 13, 21, 85, 135, 77],
        &[25, 55, 90, 48, 313, 356, 204, 232],
        &[-10, 11, 115, 74, 454, 536, 293, -158, 96],
        &[22, 109, 112, 83, 331, 377, 250, 17, 97, 0],
    ],
    [
        &[0],
        &[-3, -16],
        &[-11, -11, -10],
        &[-2, -8, -6, -1],
        &[-1, -4, 1, 10, 34],
        &[6, 22, -11, 5, 54, 46],
        &[-3, 16, 4, 24, 62, 98, 77],
        &[28, 51, 64, 55, 152, 146, 148, 257],
        &[4, -15, 94, 83, 210, 191, 113, 145, 209],
        &[25, 73, 64, 72, 270, 266, 194, 571, 399, 0],
    ],
];

/// The appeal of a move: for the mover's shapes there, and for the other side's.
pub(super) const APPEAL: [Pairs; 2] = [
    [
        &[0],
        &[-2, 9],
        &[-3, 17, 10],
        &[14, 10, 3, 7],
        &[23, 36, 54, 41, 92],
        &[46, 59, 104, 70, 123, 135],
        &[28, 38, 55, 42, 92, 115, 73],
        &[77, 63, 134, 128, 205, 203, 200, 114],
        &[96, 83, 183, 137, 236, 221, 221, 151, 113],
        &[103, 89, 174, 132, 166, 148, 151, 16, -78, 0],
    ],
    [
        &[0],
        &[-5, -6],
        &[-4, 5, -8],
        &[2, -2, -6, -4],
        &[17, 11, 17, 16, 47],
        &[39, 37, 43, 33, 70, 73],
        &[23, 28, 35, 31, 66, 82, 79],
        &[58, 64, 103, 96, 146, 154, 138, 175],
        &[84, 88, 168, 149, 187, 195, 167, 158, 145],
        &[88, 89, 143, 147, 170, 174, 145, 127, 94, 92],
    ],
];

/// The appeal of a move, by how many plies ago its shapes last changed.
pub(super) const RECENCY: [i32; 4] = [93, 72, 39, 0];
