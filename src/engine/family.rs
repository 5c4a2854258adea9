//! The choice of family at run time.

use super::Rules;
use super::grid::Grid;
use super::position::Position;
use super::rules::Family;

/// A position of any family. A search matches on it once, and then runs on the concrete type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AnyPosition {
    Grid(Grid),
}

impl AnyPosition {
    pub(super) fn opening(rules: &Rules) -> Self {
        match rules.family() {
            Family::Grid(grid) => Self::Grid(Grid::new(grid.clone())),
        }
    }

    pub(super) fn get(&self) -> &dyn Position {
        match self {
            Self::Grid(grid) => grid,
        }
    }

    pub(super) fn get_mut(&mut self) -> &mut dyn Position {
        match self {
            Self::Grid(grid) => grid,
        }
    }
}
