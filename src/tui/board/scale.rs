//! The measurements of a board at one level of zoom, in characters.

use ratatui::layout::Size as Extent;

use super::Look;
use crate::engine::{Game, Size};

/// The columns between two layers of a cube.
const LAYER_GAP: u16 = 2;

/// How large the parts of a board are drawn. All its cells have one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scale {
    pub(super) cell: Extent,
    /// The space between two cells, where the grid lines go.
    pub(super) gap: Extent,
    /// The border between the outer cells and the edge of the board.
    pub(super) rim: Rim,
    /// The room for the rows' names, left of the rim, and for the columns' names, under it.
    pub(super) labels: Extent,
    /// The number of cells along each side of a group, such as a small board in ultimate. On a
    /// board with no groups it is `u8::MAX`, which no side reaches.
    group_side: u8,
    /// The extra gap after each group.
    group_gap: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rim {
    pub(super) side: u16,
    pub(super) top: u16,
    pub(super) bottom: u16,
}

impl Scale {
    pub(super) fn new(width: u16, height: u16) -> Self {
        Self {
            cell: Extent::new(width, height),
            gap: Extent::ZERO,
            rim: Rim { side: 0, top: 0, bottom: 0 },
            labels: Extent::new(3, 1),
            group_side: u8::MAX,
            group_gap: Extent::ZERO,
        }
    }

    pub(super) fn gap(self, columns: u16, rows: u16) -> Self {
        Self { gap: Extent::new(columns, rows), ..self }
    }

    pub(super) fn rim(self, side: u16, top: u16, bottom: u16) -> Self {
        Self { rim: Rim { side, top, bottom }, ..self }
    }

    pub(super) fn in_groups(self, cells: u8, columns: u16, rows: u16) -> Self {
        Self { group_side: cells, group_gap: Extent::new(columns, rows), ..self }
    }

    pub(super) fn without_labels(self) -> Self {
        Self { labels: Extent::ZERO, ..self }
    }

    /// The largest scale at which the whole board fits `room`, if any does.
    pub(crate) fn fitting(game: &Game, room: Extent) -> Option<Self> {
        let size = game.rules().size();
        Look::of(game).scales(size).into_iter().find(|scale| scale.fits(size, room))
    }

    /// The smallest scale. A board that doesn't fit even at this scale scrolls.
    pub(crate) fn smallest(game: &Game) -> Self {
        Look::of(game).scales(game.rules().size()).pop().unwrap_or(Self::new(1, 1))
    }

    /// The largest scale for a menu's picture of a board, which has no labels, and no room above a
    /// rack for the next disc.
    pub(crate) fn for_picture(game: &Game, room: Extent) -> Self {
        let (look, size) = (Look::of(game), game.rules().size());
        let bare = |scale: Self| {
            let top = if look == Look::Rack { 0 } else { scale.rim.top };
            Self { rim: Rim { top, ..scale.rim }, ..scale.without_labels() }
        };
        let mut scales = look.scales(size).into_iter().map(bare);
        scales.find(|scale| scale.fits(size, room)).unwrap_or(bare(Self::smallest(game)))
    }

    /// Whether a cell has room for a large mark, and not only a letter.
    pub(crate) fn is_large(self) -> bool {
        self.cell.height >= 3
    }

    fn fits(self, size: Size, room: Extent) -> bool {
        let needed = self.room_for(size.width(), size.height(), size.layers());
        needed.width <= room.width && needed.height <= room.height
    }

    /// The distance from the top left cell in view to the one that is `right` columns and `below`
    /// rows from it.
    pub(super) fn offset(self, right: u8, below: u8) -> Extent {
        // The pitch is the distance from one cell to the next within a group.
        let along = |count: u8, pitch: u16, group_gap: u16| {
            u16::from(count) * pitch + u16::from(count / self.group_side) * group_gap
        };
        Extent::new(
            along(right, self.cell.width + self.gap.width, self.group_gap.width),
            along(below, self.cell.height + self.gap.height, self.group_gap.height),
        )
    }

    /// The distance from one layer's left edge to the next one's, when `columns` are in view.
    pub(super) fn layer_pitch(self, columns: u8) -> u16 {
        self.offset(columns - 1, 0).width + self.cell.width + 2 * self.rim.side + LAYER_GAP
    }

    /// The room that this many cells take, with the rim and the labels.
    pub(super) fn room_for(self, columns: u8, rows: u8, layers: u8) -> Extent {
        let (last, rim) = (self.offset(columns - 1, rows - 1), self.rim);
        Extent::new(
            self.labels.width + u16::from(layers) * self.layer_pitch(columns) - LAYER_GAP,
            rim.top + last.height + self.cell.height + rim.bottom + self.labels.height,
        )
    }
}
