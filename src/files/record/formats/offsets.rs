//! Gomocup's openings, which the tournament publishes and match runners read. An opening is a line
//! such as `0,0, 1,-1, -2,0`: how far each stone is to the right of the centre, and below it.

use crate::engine::{Game, ListError, Move, Rejected};

/// The offsets in `line`, if it is such an opening.
///
/// Other programs write pairs of numbers that count from a corner. Those must not be read as
/// offsets, so the line has to show what it is: by a negative number, by beginning at the centre,
/// or by Gomocup's comma and space between its pairs.
pub(super) fn parse(line: &str) -> Option<Vec<[i8; 2]>> {
    let numbers = line.trim_end_matches(',').split(',').map(|number| number.trim().parse().ok());
    let numbers: Vec<i8> = numbers.collect::<Option<_>>()?;
    let (pairs, []) = numbers.as_chunks() else { return None };
    let is_spaced_as_pairs = pairs.len() > 1 && line.split(", ").count() == pairs.len();
    let is_offsets = line.contains('-') || pairs.first() == Some(&[0, 0]) || is_spaced_as_pairs;
    is_offsets.then(|| pairs.to_vec())
}

pub(super) fn play(game: &mut Game, offsets: &[[i8; 2]]) -> Result<(), ListError> {
    let size = game.rules().size();
    let from_edge = |offset: i8, side: u8| i64::from(offset) + i64::from(side / 2);
    for (ply, &[right, down]) in (1..).zip(offsets) {
        size.cell_from_top_left(from_edge(right, size.width()), from_edge(down, size.height()))
            .ok_or_else(|| Rejected::out_of_bounds(format!("{right},{down} from the centre"), size))
            .and_then(|cell| game.play(Move::at(cell)))
            .map_err(|reason| ListError { ply, reason })?;
    }
    Ok(())
}
