//! How large the cells are, and where each is on the screen.

use std::ops::Range;

use ratatui::layout::{Position, Rect, Size as Extent};

use crate::engine::{BoardKind, Cell, Rules, Seat, Size};

/// The size of a cell, in characters. All cells of a board are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scale {
    pub(super) width: u16,
    pub(super) height: u16,
    /// Columns and rows between two cells, which is where lines go.
    pub(super) gap: (u16, u16),
    /// Rows between the cells and the columns' names.
    floor: u16,
}

impl Scale {
    /// Larger marks than this only get harder to take in.
    const TALLEST: u16 = 15;

    /// A character is about twice as tall as it is wide, and an odd width has a middle.
    fn of_height(board_kind: BoardKind, height: u16) -> Option<Self> {
        let width = 2 * height + 1;
        match (board_kind, height) {
            (BoardKind::Pieces, _) => Some(Self { width, height, gap: (0, 0), floor: 0 }),
            (_, 2) => None,
            (BoardKind::Cells, _) => Some(Self { width, height, gap: (1, 1), floor: 0 }),
            (BoardKind::Columns, _) => {
                Some(Self { width: (width - 2).max(3), height, gap: (1, 0), floor: 1 })
            }
        }
    }

    /// A character to a cell, and no lines. Columns with two-letter names need more room.
    pub(crate) fn smallest(rules: &Rules) -> Self {
        let gap =
            if rules.size().width() > if rules.has_gravity() { 9 } else { 26 } { 2 } else { 1 };
        Self { width: 1, height: 1, gap: (gap, 0), floor: 0 }
    }

    /// The largest at which the whole board fits.
    pub(crate) fn fitting(rules: &Rules, room: Extent) -> Option<Self> {
        let scales = (1..=Self::TALLEST)
            .rev()
            .filter_map(|height| Self::of_height(rules.board_kind(), height));
        scales.chain([Self::smallest(rules)]).find(|scale| {
            let needed = scale.room_for(rules.size().width(), rules.size().height());
            needed.width <= room.width && needed.height <= room.height
        })
    }

    pub(super) fn has_floor(self) -> bool {
        self.floor > 0
    }

    pub(super) fn pitch(self) -> (u16, u16) {
        (self.width + self.gap.0, self.height + self.gap.1)
    }

    fn room_for(self, columns: u8, rows: u8) -> Extent {
        let (across, down) = self.pitch();
        let width = LEFT + u16::from(columns) * across - self.gap.0 + RIGHT;
        Extent::new(width, u16::from(rows) * down - self.gap.1 + self.floor + BELOW)
    }
}

/// Margins: for row numbers, for a bracket and a scroll direction, and for column names.
const LEFT: u16 = 4;
const RIGHT: u16 = 2;
const BELOW: u16 = 1;

/// Which part of a board is in view, and which way up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    /// The cell to keep in view.
    pub(crate) focus: Cell,
    /// The lowest column and row that were last in view. With none, the focus is centred.
    pub(crate) corner: Option<Cell>,
    /// Whether it is seen from the far side.
    pub(crate) is_turned: bool,
}

impl Viewport {
    /// Whether to turn the board round. A chessboard is turned for someone who plays only Black.
    pub(crate) fn turns_for(rules: &Rules, seats: impl Iterator<Item = Seat>) -> bool {
        rules.board_kind() == BoardKind::Pieces && seats.eq([Seat::SECOND])
    }
}

/// The part of a board that is in view, placed on the screen.
#[derive(Clone, Debug)]
pub(crate) struct Geometry {
    pub(super) scale: Scale,
    pub(super) columns: Range<u8>,
    pub(super) rows: Range<u8>,
    pub(super) is_turned: bool,
    /// With the margins.
    pub(crate) area: Rect,
}

impl Geometry {
    /// Shows as much as fits `room`, scrolled as little as keeps the focus in view. The result is
    /// at the screen's origin. There is none if not even a corner of a board fits.
    pub(crate) fn new(size: Size, scale: Scale, room: Extent, viewport: Viewport) -> Option<Self> {
        let Viewport { focus, corner, is_turned } = viewport;
        let (across, down) = scale.pitch();
        let columns = (room.width.checked_sub(LEFT + RIGHT)? + scale.gap.0) / across;
        let rows = (room.height.checked_sub(BELOW + scale.floor)? + scale.gap.1) / down;
        let columns = visible(size.width(), columns, corner.map(Cell::column), focus.column())?;
        let rows = visible(size.height(), rows, corner.map(Cell::row), focus.row())?;
        let area = scale.room_for(columns.end - columns.start, rows.end - rows.start).into();
        Some(Self { scale, columns, rows, is_turned, area })
    }

    pub(crate) fn corner(&self) -> Cell {
        Cell::new(self.columns.start, self.rows.start)
    }

    /// The cells in view, without the margins.
    pub(super) fn inner(&self) -> Rect {
        let Rect { x, y, width, height } = self.area;
        Rect::new(x + LEFT, y, width - LEFT - RIGHT, height - self.scale.floor - BELOW)
    }

    /// The cells in view, each with its place.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Cell, Rect)> {
        let row = |row| self.columns.clone().map(move |column| Cell::new(column, row));
        self.rows.clone().flat_map(row).filter_map(|cell| Some((cell, self.place(cell)?)))
    }

    pub(super) fn place(&self, cell: Cell) -> Option<Rect> {
        let (across, down) = self.scale.pitch();
        (self.columns.contains(&cell.column()) && self.rows.contains(&cell.row())).then(|| {
            let (right, below) = match self.is_turned {
                false => (cell.column() - self.columns.start, self.rows.end - 1 - cell.row()),
                true => (self.columns.end - 1 - cell.column(), cell.row() - self.rows.start),
            };
            let x = self.inner().x + u16::from(right) * across;
            let y = self.inner().y + u16::from(below) * down;
            Rect::new(x, y, self.scale.width, self.scale.height)
        })
    }

    pub(crate) fn cell_at(&self, position: Position) -> Option<Cell> {
        self.cells().find(|(_, place)| place.contains(position)).map(|(cell, _)| cell)
    }
}

/// Which of `all` columns or rows to show, keeping one beyond the focus in view.
fn visible(all: u8, room_for: u16, start: Option<u8>, focus: u8) -> Option<Range<u8>> {
    let count = u8::try_from(room_for).unwrap_or(all).min(all);
    (count >= 3).then(|| {
        let start = start.unwrap_or(focus.saturating_sub(count / 2));
        let start = start
            .clamp((focus + 2).saturating_sub(count), focus.saturating_sub(1))
            .min(all - count);
        start..start + count
    })
}
