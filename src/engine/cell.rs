//! Places on a board, and the size of a board.

use alloc::string::ToString;
use core::fmt;
use core::ops::RangeInclusive;
use core::str::FromStr;

use super::RulesError;
use super::rejected::excerpt;

/// A place on a board. It displays as in chess: `a1` is the bottom left, and `a1/2` is the bottom
/// left of the second layer. Cells sort by column, and then by row.
///
/// ```
/// use tictactoe::Cell;
///
/// assert_eq!(Cell::new(1, 2).to_string(), "b3");
/// assert_eq!(Cell::new(26, 0).to_string(), "aa1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    column: u8,
    row: u8,
    /// The layer, counted from 1, or 0 on a board with no layers.
    layer: u8,
}

impl Cell {
    /// The cell in `column` from the left and `row` from the bottom, both counted from 0.
    pub const fn new(column: u8, row: u8) -> Self {
        Self { column, row, layer: 0 }
    }

    /// The layer, counted from 1, on a board that has layers.
    pub const fn layer(self) -> Option<u8> {
        if self.layer == 0 { None } else { Some(self.layer) }
    }

    /// The index of the layer, which unlike [`Self::layer`] counts from 0. On a board with no
    /// layers, that is 0 for every cell.
    pub(crate) const fn depth(self) -> u8 {
        self.layer.saturating_sub(1)
    }

    /// The column, counted from 0 at the left.
    pub const fn column(self) -> u8 {
        self.column
    }

    /// The row, counted from 0 at the bottom.
    pub const fn row(self) -> u8 {
        self.row
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", ColumnName(self.column), u16::from(self.row) + 1)?;
        self.layer().map_or(Ok(()), |layer| write!(f, "/{layer}"))
    }
}

/// Displays a column as letters: `a` to `z`, then `aa`, `ab`.
pub(crate) struct ColumnName(pub(crate) u8);

impl fmt::Display for ColumnName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= 26 {
            Self(self.0 / 26 - 1).fmt(f)?;
        }
        write!(f, "{}", char::from(b'a' + self.0 % 26))
    }
}

/// A distance between two cells: columns to the right, and rows up.
pub(crate) type Offset = (i16, i16);

/// A board's width and height, each from 3 to 99. A board with layers has at most 6 columns, 6 rows
/// and 6 layers.
///
/// ```
/// use tictactoe::Size;
///
/// assert_eq!("7x6".parse(), Size::new(7, 6));
/// assert_eq!("4".parse(), Size::new(4, 4));
/// assert!(Size::new(2, 3).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
    layers: u8,
}

impl Size {
    /// The lengths that a width or a height may have.
    pub(crate) const SIDES: RangeInclusive<u8> = 3..=99;
    /// The most columns, rows or layers on a board that has layers.
    pub(crate) const MOST_WITH_LAYERS: u8 = 6;
    pub(crate) const CLASSIC: Self = Self::square(3);

    /// A size, or an error if either side is out of range.
    pub fn new(width: u8, height: u8) -> Result<Self, RulesError> {
        match [width, height].into_iter().find(|side| !Self::SIDES.contains(side)) {
            Some(side) => Err(RulesError::Side(side.to_string())),
            None => Ok(Self { width, height, layers: 1 }),
        }
    }

    /// A size of this width and height, with the given number of layers.
    pub(crate) fn with_layers(self, layers: u8) -> Result<Self, RulesError> {
        let size = Self { layers, ..self };
        let fits = layers == 1 || (layers > 1 && size.longer_side() <= Self::MOST_WITH_LAYERS);
        if fits { Ok(size) } else { Err(RulesError::Layers) }
    }

    pub(super) const fn square(side: u8) -> Self {
        Self { width: side, height: side, layers: 1 }
    }

    /// The number of columns.
    pub const fn width(self) -> u8 {
        self.width
    }

    /// The number of rows.
    pub const fn height(self) -> u8 {
        self.height
    }

    /// The number of layers, which is 1 for a flat board.
    pub const fn layers(self) -> u8 {
        self.layers
    }

    pub(crate) const fn is_layered(self) -> bool {
        self.layers > 1
    }

    /// The cell in `column`, `row` and layer `depth`, all counted from 0.
    pub(crate) const fn cell(self, column: u8, row: u8, depth: u8) -> Cell {
        Cell { column, row, layer: if self.is_layered() { depth.saturating_add(1) } else { 0 } }
    }

    /// Whether `cell` is on a board of this size.
    pub const fn contains(self, cell: Cell) -> bool {
        // A cell names its layer if, and only if, the board has layers.
        let layer_fits = cell.depth() < self.layers && (cell.layer > 0) == self.is_layered();
        cell.column < self.width && cell.row < self.height && layer_fits
    }

    /// Every cell, row by row from `a1`, and layer by layer.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let rows = (0..self.layers)
            .flat_map(move |depth| (0..self.height).map(move |row| self.cell(0, row, depth)));
        rows.flat_map(move |first| (0..self.width).map(move |column| Cell { column, ..first }))
    }

    /// The number of cells, in all layers.
    pub(crate) const fn area(self) -> usize {
        self.width as usize * self.height as usize * self.layers as usize
    }

    /// The least of the width, the height and, on a board that has them, the number of layers.
    pub(crate) fn shorter_side(self) -> u8 {
        self.width.min(self.height).min(if self.is_layered() { self.layers } else { u8::MAX })
    }

    /// The greatest of the width, the height and the number of layers.
    pub(crate) fn longer_side(self) -> u8 {
        self.width.max(self.height).max(self.layers)
    }

    pub(crate) const fn centre(self) -> Cell {
        self.cell(self.width / 2, self.height / 2, (self.layers - 1) / 2)
    }

    /// Where `cell` comes in [`Self::cells`].
    pub(crate) const fn index(self, cell: Cell) -> usize {
        (cell.depth() as usize * self.height as usize + cell.row as usize) * self.width as usize
            + cell.column as usize
    }

    /// The cell at coordinates that count from 0 at the top left, as most other programs do, if
    /// that is on the board.
    pub(crate) fn cell_from_top_left(self, right: i64, down: i64) -> Option<Cell> {
        let row = (self.height - 1).checked_sub(down.try_into().ok()?)?;
        let cell = Cell::new(right.try_into().ok()?, row);
        self.contains(cell).then_some(cell)
    }

    /// The cell at `offset` from `cell` in its layer, if that is on the board.
    pub(crate) fn shift(self, cell: Cell, (right, up): Offset) -> Option<Cell> {
        let column = u8::try_from(i16::from(cell.column) + right).ok()?;
        let row = u8::try_from(i16::from(cell.row) + up).ok()?;
        (column < self.width && row < self.height).then_some(Cell { column, row, ..cell })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)?;
        if self.is_layered() { write!(f, "×{}", self.layers) } else { Ok(()) }
    }
}

impl FromStr for Size {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        let parse_side = |digits: &str| {
            let digits = digits.trim();
            if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(RulesError::NotASize(excerpt(text)));
            }
            digits.parse().map_err(|_| RulesError::Side(excerpt(digits)))
        };
        const TIMES_SIGNS: [char; 4] = ['x', 'X', '×', '*'];
        // A lone number is both the width and the height.
        let (width, rest) = text.split_once(TIMES_SIGNS).unwrap_or((text, text));
        let (height, layers) = rest.split_once(TIMES_SIGNS).unwrap_or((rest, "1"));
        Self::new(parse_side(width)?, parse_side(height)?)?.with_layers(parse_side(layers)?)
    }
}
