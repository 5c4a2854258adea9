//! The families of games (grid games, ultimate and chess), and the choice between them at run time.
//! A new family is added here first.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

#[cfg(feature = "chess")]
use super::chess::{Chess, ChessRules};
use super::grid::Grid;
use super::position::Position;
use super::ultimate::Ultimate;
use super::variant::Variant;
use super::{GridRules, Size};

/// The family to which a game belongs, with the settings that make it one particular game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Grid(GridRules),
    Ultimate,
    #[cfg(feature = "chess")]
    Chess(Box<ChessRules>),
}

/// What a front end needs to know to draw a board and to pick moves on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardKind {
    /// Marks are put on cells.
    Cells,
    /// Discs are dropped into columns.
    Columns,
    /// Pieces move from cell to cell, and each player starts at one end of the board.
    Pieces,
}

impl Family {
    pub(super) fn size(&self) -> Size {
        match self {
            Self::Grid(grid) => grid.size,
            Self::Ultimate => Ultimate::SIZE,
            #[cfg(feature = "chess")]
            Self::Chess(_) => Chess::SIZE,
        }
    }

    pub(super) fn board_kind(&self) -> BoardKind {
        match self {
            Self::Grid(grid) if grid.gravity => BoardKind::Columns,
            Self::Grid(_) | Self::Ultimate => BoardKind::Cells,
            #[cfg(feature = "chess")]
            Self::Chess(_) => BoardKind::Pieces,
        }
    }

    /// A few words on how to win: "4 in a row". Under the rule `breaker`, one seat tries to meet
    /// the win conditions, and the other tries to prevent that.
    pub(super) fn goal(&self) -> String {
        match self {
            Self::Grid(grid) if grid.misere => format!("avoid {}", grid.conditions_in_words()),
            Self::Grid(grid) if grid.variations.breaker => {
                format!("make or prevent {}", grid.conditions_in_words())
            }
            Self::Grid(grid) => grid.conditions_in_words(),
            Self::Ultimate => Ultimate::GOAL.to_string(),
            #[cfg(feature = "chess")]
            Self::Chess(_) => "mate the king".to_string(),
        }
    }

    pub(super) fn explain(&self) -> Vec<String> {
        match self {
            Self::Grid(grid) => grid.explain(),
            Self::Ultimate => Ultimate::EXPLANATION.map(String::from).into(),
            #[cfg(feature = "chess")]
            Self::Chess(chess) => chess.explain(),
        }
    }

    pub(super) fn starting_position(&self) -> AnyPosition {
        match self {
            Self::Grid(grid) if grid.is_plain() => AnyPosition::Grid(Grid::new(grid.clone())),
            Self::Grid(grid) => AnyPosition::Variant(Box::new(Variant::new(grid.clone()))),
            Self::Ultimate => AnyPosition::Ultimate(Ultimate::default()),
            #[cfg(feature = "chess")]
            Self::Chess(chess) => AnyPosition::Chess(Chess::new(chess)),
        }
    }
}

/// A position of any family. A search matches on it once, and then runs on the concrete type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AnyPosition {
    Grid(Grid),
    Variant(Box<Variant>),
    Ultimate(Ultimate),
    #[cfg(feature = "chess")]
    Chess(Chess),
}

impl AnyPosition {
    /// The position as a trait object, for callers that don't need the speed of the concrete type.
    pub(super) fn get(&self) -> &dyn Position {
        match self {
            Self::Grid(grid) => grid,
            Self::Variant(variant) => variant.as_ref(),
            Self::Ultimate(ultimate) => ultimate,
            #[cfg(feature = "chess")]
            Self::Chess(chess) => chess,
        }
    }

    pub(super) fn get_mut(&mut self) -> &mut dyn Position {
        match self {
            Self::Grid(grid) => grid,
            Self::Variant(variant) => variant.as_mut(),
            Self::Ultimate(ultimate) => ultimate,
            #[cfg(feature = "chess")]
            Self::Chess(chess) => chess,
        }
    }
}
