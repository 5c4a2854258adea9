//! Which cells of a board are in view, and where each is on the screen.

use std::ops::Range;

use ratatui::layout::{Position, Rect, Size as Extent};

use super::Scale;
use crate::engine::{Cell, Rules, Seat, Size};

/// Which part of a board is in view, and which way up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    /// The cell to keep in view.
    pub(crate) focus: Cell,
    /// The lowest column and row that were in view in the last frame. With `None`, the focus is
    /// centred.
    pub(crate) corner: Option<Cell>,
    /// Whether the board is turned round, and seen from the far side.
    pub(crate) is_turned: bool,
}

impl Viewport {
    pub(crate) fn centred_on(focus: Cell) -> Self {
        Self { focus, corner: None, is_turned: false }
    }

    /// Whether to turn the board round. A chessboard is turned for someone who plays only Black.
    pub(crate) fn turns_for(rules: &Rules, seats: impl Iterator<Item = Seat>) -> bool {
        rules.is_chess() && seats.eq([Seat::SECOND])
    }
}

/// The part of a board that is in view, placed on the screen. The *rim* is the board's border round
/// its cells, and the *labels* are the names of the rows and columns, outside the rim.
#[derive(Clone, Debug)]
pub(crate) struct Geometry {
    size: Size,
    pub(super) scale: Scale,
    pub(super) columns: Range<u8>,
    pub(super) rows: Range<u8>,
    pub(super) layers: Range<u8>,
    pub(super) is_turned: bool,
    /// The whole board on the screen, with its rim and its labels.
    pub(crate) area: Rect,
}

impl Geometry {
    /// Shows as much of the board as fits `room`, and scrolls no more than is needed to keep the
    /// focus in view. `area` starts at the screen's origin, for the caller to move. Returns `None`
    /// if not even three rows and three columns fit.
    pub(crate) fn new(size: Size, scale: Scale, room: Extent, viewport: Viewport) -> Option<Self> {
        let Viewport { focus, corner, is_turned } = viewport;
        let fit = |columns, rows, layers| {
            let needed = scale.room_for(columns, rows, layers);
            needed.width <= room.width && needed.height <= room.height
        };
        let column_count = (1..=size.width()).rfind(|&columns| fit(columns, 1, 1))?;
        let row_count = (1..=size.height()).rfind(|&rows| fit(1, rows, 1))?;
        let layer_count = (1..=size.layers()).rfind(|&layers| fit(column_count, 1, layers))?;
        let columns =
            visible_range(size.width(), column_count, corner.map(Cell::column), focus.column())?;
        let rows = visible_range(size.height(), row_count, corner.map(Cell::row), focus.row())?;
        let first_layer =
            focus.depth().saturating_sub(layer_count / 2).min(size.layers() - layer_count);
        let layers = first_layer..first_layer + layer_count;
        let area = scale.room_for(column_count, row_count, layer_count).into();
        Some(Self { size, scale, columns, rows, layers, is_turned, area })
    }

    /// The lowest column and row in view.
    pub(crate) fn corner(&self) -> Cell {
        Cell::new(self.columns.start, self.rows.start)
    }

    pub(crate) fn label_width(&self) -> u16 {
        self.scale.labels.width
    }

    /// The board with its rim, and without its labels.
    pub(super) fn surface(&self) -> Rect {
        let (Rect { x, y, width, height }, labels) = (self.area, self.scale.labels);
        Rect::new(x + labels.width, y, width - labels.width, height - labels.height)
    }

    /// The area of the cells in view, without the rim.
    pub(super) fn inner(&self) -> Rect {
        let (Rect { x, y, width, height }, rim) = (self.surface(), self.scale.rim);
        Rect::new(x + rim.side, y + rim.top, width - 2 * rim.side, height - rim.top - rim.bottom)
    }

    /// The cells in view, each with its rectangle on the screen.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Cell, Rect)> {
        let rows =
            self.layers.clone().flat_map(|depth| self.rows.clone().map(move |row| (row, depth)));
        let row = move |(row, depth)| {
            self.columns.clone().map(move |column| self.size.cell(column, row, depth))
        };
        rows.flat_map(row).filter_map(|cell| Some((cell, self.place(cell)?)))
    }

    /// A cell's rectangle on the screen, if the cell is in view.
    pub(super) fn place(&self, cell: Cell) -> Option<Rect> {
        let is_in_view = self.columns.contains(&cell.column())
            && self.rows.contains(&cell.row())
            && self.layers.contains(&cell.depth());
        is_in_view.then(|| {
            let layer_pitch = self.scale.layer_pitch(self.columns.end - self.columns.start);
            let layer_offset = layer_pitch * u16::from(cell.depth() - self.layers.start);
            let (right, below) = match self.is_turned {
                false => (cell.column() - self.columns.start, self.rows.end - 1 - cell.row()),
                true => (self.columns.end - 1 - cell.column(), cell.row() - self.rows.start),
            };
            let (inner, offset) = (self.inner(), self.scale.offset(right, below));
            let Extent { width, height } = self.scale.cell;
            Rect::new(inner.x + layer_offset + offset.width, inner.y + offset.height, width, height)
        })
    }

    /// The cell under a click. The gap round a small cell counts as part of the cell.
    pub(crate) fn cell_at(&self, position: Position) -> Option<Cell> {
        let gap = if self.scale.is_large() { Extent::ZERO } else { self.scale.gap };
        let is_hit = |place: Rect| {
            let (x, y) =
                (place.x.saturating_sub(gap.width / 2), place.y.saturating_sub(gap.height / 2));
            Rect::new(x, y, place.width + gap.width, place.height + gap.height).contains(position)
        };
        self.cells().find(|&(_, place)| is_hit(place)).map(|(cell, _)| cell)
    }

    /// Finds the column of a rack that was clicked, and returns its lowest cell in view. A click
    /// above the column or on its name counts too.
    pub(crate) fn column_at(&self, position: Position) -> Option<Cell> {
        let lowest = Position { y: self.inner().bottom() - 1, ..position };
        self.cell_at(lowest).filter(|_| self.area.contains(position))
    }
}

/// Chooses which `count` columns or rows to show, out of `total`. The range moves from its earlier
/// `start` only as far as it must to show the focus and a neighbour on each side of it. Returns
/// `None` if `count` is less than those three.
fn visible_range(total: u8, count: u8, start: Option<u8>, focus: u8) -> Option<Range<u8>> {
    (count >= 3).then(|| {
        let start = start.unwrap_or(focus.saturating_sub(count / 2));
        let start = start
            .clamp((focus + 2).saturating_sub(count), focus.saturating_sub(1))
            .min(total - count);
        start..start + count
    })
}
