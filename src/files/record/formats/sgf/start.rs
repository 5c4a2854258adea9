//! The position from which an SGF game starts. Before the first move, `AB` adds black stones, `AW`
//! adds white ones, `AE` empties points, and `PL` says who is to move.

use super::nodes::{SgfNode, point};
use super::tree_parts::{TreePart, TreeParts};
use super::{colour, seat_of};
use crate::engine::{Rejected, Rules, Seat, SetUp};

/// Reads the set-up in the nodes before the first move or branch. Returns it with the number of
/// those nodes, or `None` if they set nothing up.
pub(super) fn read(parts: TreeParts, rules: &Rules) -> Result<Option<(SetUp, usize)>, Rejected> {
    let mut set_up = rules.set_up().cloned().unwrap_or_default();
    let (mut stated_mover, mut count, mut is_stated) = (None, 0, false);
    // The first part is the bracket that opens the game.
    for part in parts.clone().skip(1) {
        let TreePart::Node(node) = part else { break };
        for (name, letter) in [("AE", None), ("AB", Some(Seat::FIRST)), ("AW", Some(Seat::SECOND))]
        {
            for cell in node.stones(name, rules.size())? {
                is_stated = true;
                match letter {
                    Some(letter) => set_up.marks.insert(cell, letter),
                    None => set_up.marks.remove(&cell),
                };
            }
        }
        stated_mover = node.values("PL").next().and_then(seat_of).or(stated_mover);
        count += 1;
        if node.has_step() {
            break;
        }
    }
    if !is_stated && stated_mover.is_none() {
        return Ok(None);
    }
    let [black, white] = [Seat::FIRST, Seat::SECOND].map(|letter| set_up.cells_of(letter).count());
    let by_count = if black > white { Seat::SECOND } else { Seat::FIRST };
    set_up.mover = first_mover(parts).or(stated_mover).unwrap_or(by_count);
    Ok(Some((set_up, count)))
}

fn first_mover(mut parts: TreeParts) -> Option<Seat> {
    let mover = |node: SgfNode| node.properties().find_map(|property| seat_of(&property.name()));
    parts.find_map(|part| if let TreePart::Node(node) = part { mover(node) } else { None })
}

/// The properties for the set-up of a game for two. Returns `None` if SGF has no letters for this
/// board's cells.
pub(super) fn write(set_up: &SetUp, rules: &Rules) -> Option<String> {
    let mut text = String::new();
    for letter in [Seat::FIRST, Seat::SECOND] {
        let points =
            set_up.cells_of(letter).map(|cell| Some(format!("[{}]", point(cell, rules.size())?)));
        let points: String = points.collect::<Option<_>>()?;
        if !points.is_empty() {
            text += &format!("A{}{points}", colour(letter));
        }
    }
    Some(format!("{text}PL[{}]", colour(set_up.mover)))
}
