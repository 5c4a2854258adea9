//! A board as lines of plain text.

use crate::engine::{Cell, ColumnName, Game, Mark};

/// The board with its coordinates, top row first, and a newline after each row.
pub(crate) fn diagram(game: &Game) -> String {
    let size = game.rules().size();
    let width = if size.width() > 26 { 3 } else { 2 };
    let line = |label: String, text: &dyn Fn(u8) -> String| {
        let cells: String =
            (0..size.width()).map(|column| format!("{:>width$}", text(column))).collect();
        format!("{label:>3}{cells}\n")
    };
    let row = |row: u8| {
        let letter =
            |column| game.mark(Cell::new(column, row)).map_or('.', Mark::letter).to_string();
        line((row + 1).to_string(), &letter)
    };
    let mut text: String = (0..size.height()).rev().map(row).collect();
    text += &line(String::new(), &|column| ColumnName(column).to_string());
    if game.rules().has_gravity() && size.width() <= 9 {
        text += &line(String::new(), &|column| (column + 1).to_string());
    }
    text
}
