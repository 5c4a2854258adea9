//! The win condition "a shape": a picture made of marks, anywhere on the board, turned or mirrored.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Condition;
use crate::engine::board::Board;
use crate::engine::cell::Offset;
use crate::engine::{Cell, RulesError, Seat, Size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// The picture in `X` and `.`, top row first, with no empty margin.
    rows: Vec<String>,
    /// Each distinct rotation and reflection of the shape, as offsets from its first cell.
    orientations: Vec<Vec<Offset>>,
}

impl Shape {
    /// The most cells in a shape's width or height, which bounds the cost of checking a move.
    pub(crate) const WIDEST: usize = 8;

    pub(super) fn new(picture: &[impl AsRef<str>]) -> Result<Self, RulesError> {
        let mut marks = Vec::new();
        for (y, row) in picture.iter().enumerate() {
            for (x, symbol) in row.as_ref().chars().enumerate() {
                match symbol {
                    'X' | 'x' if x.max(y) >= Self::WIDEST => return Err(RulesError::ShapeTooWide),
                    'X' | 'x' => marks.push((x as i16, y as i16)),
                    '.' => {}
                    other => return Err(RulesError::ShapeSymbol(other)),
                }
            }
        }
        if marks.len() < 2 {
            return Err(RulesError::ShapeTooSmall);
        }
        Ok(Self { rows: draw(&marks), orientations: orientations(&marks) })
    }

    pub(crate) fn rows(&self) -> &[String] {
        &self.rows
    }

    /// The width and the height.
    fn extent(&self) -> (usize, usize) {
        (self.rows[0].len(), self.rows.len())
    }

    pub(in crate::engine) fn mark_count(&self) -> usize {
        self.orientations[0].len()
    }

    pub(in crate::engine) fn orientations(&self) -> &[Vec<Offset>] {
        &self.orientations
    }

    /// Each way to lay the shape on the board so that it covers `cell`, and `is_own` is true of all
    /// its cells. Each is given as the cells that it covers.
    pub(in crate::engine) fn matches(
        &self,
        size: Size,
        cell: Cell,
        is_own: impl Fn(Cell) -> bool,
    ) -> impl Iterator<Item = impl Iterator<Item = Cell>> {
        // For each orientation, each of its marks in turn is laid on `cell`. Cells off the board
        // are `None`.
        let placings = self.orientations.iter().flat_map(move |marks| {
            marks.iter().map(move |&(x0, y0)| {
                marks.iter().map(move |&(x, y)| size.shift(cell, (x - x0, y - y0)))
            })
        });
        placings
            .filter(move |cells| cells.clone().all(|cell| cell.is_some_and(&is_own)))
            .map(Iterator::flatten)
    }
}

/// The picture of `marks`, cropped to their bounding box.
fn draw(marks: &[Offset]) -> Vec<String> {
    let span = |axis: fn(&Offset) -> i16| {
        marks.iter().map(axis).min().unwrap_or(0)..=marks.iter().map(axis).max().unwrap_or(0)
    };
    let (columns, rows) = (span(|&(x, _)| x), span(|&(_, y)| y));
    let symbol = |x, y| if marks.contains(&(x, y)) { 'X' } else { '.' };
    rows.map(|y| columns.clone().map(|x| symbol(x, y)).collect()).collect()
}

/// The distinct images of `marks` under the eight symmetries of a square: each axis may be
/// mirrored, and the two may be swapped.
fn orientations(marks: &[Offset]) -> Vec<Vec<Offset>> {
    let mut all = Vec::new();
    for (x_sign, y_sign) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
        for transposed in [false, true] {
            let transform = |&(x, y): &Offset| match transposed {
                false => (x * x_sign, y * y_sign),
                true => (y * x_sign, x * y_sign),
            };
            let mut cells: Vec<Offset> = marks.iter().map(transform).collect();
            // Sort the cells and measure them from the first, so that equal images give equal
            // lists.
            cells.sort_by_key(|&(x, y)| (y, x));
            let (x0, y0) = cells[0];
            all.push(cells.iter().map(|(x, y)| (x - x0, y - y0)).collect());
        }
    }
    all.sort();
    all.dedup();
    all
}

impl Condition for Shape {
    fn check_fit(&self, size: Size) -> Result<(), RulesError> {
        let (width, height) = self.extent();
        // The shape may be turned, so its longer side can go along the board's longer side.
        let fits = width.min(height) <= size.shorter_side().into()
            && width.max(height) <= size.longer_side().into();
        if fits { Ok(()) } else { Err(RulesError::ShapeTooBig(width, height, size)) }
    }

    fn is_met(&self, board: &Board, cell: Cell, seat: Seat) -> bool {
        self.matches(board.size(), cell, |other| board.owner(other) == Some(seat)).next().is_some()
    }

    fn cells(&self, board: &Board, cell: Cell, seat: Seat) -> Vec<Cell> {
        self.matches(board.size(), cell, |other| board.owner(other) == Some(seat))
            .flatten()
            .collect()
    }

    fn goal(&self, _: Size) -> String {
        let (width, height) = self.extent();
        if self.rows.iter().any(|row| row.contains('.')) {
            format!("the shape {}", self.rows.join("/"))
        } else {
            format!("a {width}×{height} block")
        }
    }

    fn note(&self) -> &'static str {
        "A shape counts anywhere, turned or mirrored."
    }
}
