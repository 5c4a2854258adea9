//! Sentences about the swap2 opening, in which one player places three stones and the other picks a
//! side.

use super::words::lineup;
use crate::engine::{Rules, Seat};
use crate::session::{Snapshot, Stage};

/// The names of the side that moves first, and of the other.
fn sides(rules: &Rules) -> [String; 2] {
    [Seat::FIRST, Seat::SECOND].map(|seat| rules.side_name(seat))
}

pub(crate) fn explanation(rules: &Rules) -> String {
    let [first, second] = sides(rules);
    format!(
        "The opener places {first}, {second} and {first}. The other player takes {first}, takes \
         {second}, or places {second} and {first} and leaves the choice to the opener. Then {second} moves."
    )
}

fn name(snapshot: &Snapshot, seat: Seat) -> &str {
    snapshot.players()[seat.index()].name()
}

/// What a player has to do next: "Ada places stone 2 of 3" or "Bo chooses a side". Returns `None`
/// once the seats are settled.
pub(crate) fn task(snapshot: &Snapshot) -> Option<String> {
    let (who, stones) = (name(snapshot, snapshot.actor()?), snapshot.swap2()?.stones());
    Some(match snapshot.stage()? {
        Stage::Place { left } => format!("{who} places stone {} of {stones}", stones + 1 - left),
        Stage::Choose { .. } => format!("{who} chooses a side"),
    })
}

/// The latest choice: "Bo places two more stones", or "Bo takes X: Bo (X) v Ada (O)".
pub(crate) fn choice(snapshot: &Snapshot) -> Option<String> {
    let swap2 = snapshot.swap2()?;
    if !swap2.is_settled() {
        let who = name(snapshot, swap2.placer());
        return (swap2.stones() > 3).then(|| format!("{who} places two more stones"));
    }
    // The players have their final seats, so the chooser's seat is also the side that they took.
    let (seat, rules) = (swap2.chooser(), snapshot.game().rules());
    let (side, lineup) = (rules.side_name(seat), lineup(rules, snapshot.players()));
    Some(format!("{} takes {side}: {lineup}", name(snapshot, seat)))
}

/// A line that explains the present stage of the opening. After the opening it gives the final
/// choice instead, until each player has had a turn in which to read it.
pub(crate) fn note(snapshot: &Snapshot) -> Option<String> {
    let (swap2, game) = (snapshot.swap2()?, snapshot.game());
    let [first, second] = sides(game.rules());
    let text = match snapshot.stage() {
        Some(Stage::Place { .. }) if swap2.stones() == 3 => {
            format!(
                "Swap2: {first}, {second} and {first}, as even as can be; the other player picks a side"
            )
        }
        Some(Stage::Place { .. }) => {
            format!("Two more, {second} and {first}; then the opener picks a side")
        }
        Some(Stage::Choose { may_add: true }) => {
            format!("{second} moves next: take {first}, take {second}, or place two more")
        }
        Some(Stage::Choose { may_add: false }) => {
            format!("{second} moves next: take {first}, or take {second}")
        }
        None if game.status().is_over() || game.plies() > swap2.stones() + 1 => return None,
        None => return choice(snapshot),
    };
    Some(text)
}
