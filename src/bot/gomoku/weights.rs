//! The weights of the evaluation and of the order of moves.
//!
//! They are fitted to this engine's games against itself. `tictactoe dev fit` makes new ones.

/// A weight for each pair of shapes, from dead to a four. The greater shape chooses the row.
pub(super) type Pairs = [&'static [i16]; 10];

/// Worth is stored in 32nds of a score, because the commonest pairs occur by the thousand and their
/// rounding errors add up. A score of 200 gives odds of about e to 1.
pub(super) const WORTH_SCALE: i32 = 32;

/// What the turn is worth, in the same units as a cell.
pub(super) const TEMPO: i32 = 2228;

/// What a free cell is worth to a side: on its turn, and on the other's.
pub(super) const WORTH: [Pairs; 2] = [
    [
        &[0],
        &[-16, -84],
        &[-52, -36, -40],
        &[-12, -32, -32, 4],
        &[-12, -36, 24, 64, 224],
        &[16, 128, -40, 60, 276, 284],
        &[-12, 12, 52, 84, 340, 540, 308],
        &[100, 220, 360, 192, 1252, 1424, 816, 928],
        &[-40, 44, 460, 296, 1816, 2144, 1172, -632, 384],
        &[88, 436, 448, 332, 1324, 1508, 1000, 68, 388, 0],
    ],
    [
        &[0],
        &[-12, -64],
        &[-44, -44, -40],
        &[-8, -32, -24, -4],
        &[-4, -16, 4, 40, 136],
        &[24, 88, -44, 20, 216, 184],
        &[-12, 64, 16, 96, 248, 392, 308],
        &[112, 204, 256, 220, 608, 584, 592, 1028],
        &[16, -60, 376, 332, 840, 764, 452, 580, 836],
        &[100, 292, 256, 288, 1080, 1064, 776, 2284, 1596, 0],
    ],
];

/// The priority of a move: for the mover's shapes there, and for the other side's.
pub(super) const PRIORITY: [Pairs; 2] = [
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

/// The priority of a move, by how many plies ago its shapes last changed.
pub(super) const RECENCY: [i32; 4] = [93, 72, 39, 0];
