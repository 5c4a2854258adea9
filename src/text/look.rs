//! The style in which a game's board is drawn, both in the terminal and in a browser.

use serde::Serialize;

use super::Naming;
use crate::engine::{BoardKind, Game, GridRules};

/// A style of board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Look {
    /// Large marks between lines, or letters on tiles where those don't fit.
    Grid,
    /// A board of tiles for each layer of a cube.
    Layers,
    /// Small boards with gaps between them, as in ultimate.
    Regions,
    /// Black and white stones on the crossings of a wooden board.
    Stones,
    /// Discs that fall into the columns of an upright rack, as in Connect Four.
    Rack,
    /// Pieces on light and dark squares.
    Chequered,
}

impl Look {
    pub(crate) fn of(game: &Game) -> Self {
        let rules = game.rules();
        match rules.board_kind() {
            BoardKind::Columns => Self::Rack,
            BoardKind::Pieces => Self::Chequered,
            BoardKind::Cells if rules.size().is_layered() => Self::Layers,
            BoardKind::Cells if !game.regions().is_empty() => Self::Regions,
            BoardKind::Cells if rules.as_grid().is_some_and(GridRules::has_stones) => Self::Stones,
            BoardKind::Cells => Self::Grid,
        }
    }

    /// Whether moves on this board are named by column or by cell.
    pub(crate) fn naming(self) -> Naming {
        if self == Self::Rack { Naming::Columns } else { Naming::Coordinates }
    }
}
