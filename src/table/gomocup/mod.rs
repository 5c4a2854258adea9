//! The Gomocup protocol, both ways: our bot as a brain, and an outside brain as a strategy.

mod brain;
mod external;
mod input;
mod leash;
mod process;

pub(crate) use brain::Brain;
pub(crate) use external::ExternalBrain;
#[cfg(any(test, fuzzing))]
pub(crate) use external::feed_reply;
pub(crate) use input::read_until_end;

use crate::engine::{Cell, FiveRule, Size};

/// The value of `INFO rule`. Its other bits are for games that we don't play.
fn rule_code(rule: FiveRule) -> u32 {
    match rule {
        FiveRule::Freestyle => 0,
        FiveRule::Exact => 1,
        FiveRule::Renju => 4,
    }
}

/// `x,y`, from 0 at the top left.
fn point(cell: Cell, size: Size) -> String {
    format!("{},{}", cell.column(), size.height() - 1 - cell.row())
}

/// Numbers with commas between them, if there are just `N`.
fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
