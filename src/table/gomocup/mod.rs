//! The protocol of Gomocup, the tournament of gomoku programs. In it a *manager* runs the game, and
//! sends lines of text to each playing program, which is called a *brain*.
//!
//! [`Brain`] makes our bot a brain. [`ExternalBrain`] makes us the manager of another program.

mod brain;
mod external;
mod input;
mod kill_on_drop;
mod process;

pub(crate) use brain::Brain;
pub(crate) use external::ExternalBrain;
#[cfg(any(test, fuzzing))]
pub(crate) use external::feed_reply;
pub(crate) use input::read_until_end;

use crate::engine::{Cell, FiveRule, Size};

/// The number that stands for `rule` in `INFO rule`.
fn rule_code(rule: FiveRule) -> u32 {
    match rule {
        FiveRule::Freestyle => 0,
        FiveRule::Exact => 1,
        FiveRule::Renju => 4,
    }
}

/// A cell as the protocol writes it: `x,y`, counted from 0 at the top left.
fn point(cell: Cell, size: Size) -> String {
    format!("{},{}", cell.column(), size.height() - 1 - cell.row())
}

/// Reads exactly `N` numbers with commas between them.
fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
