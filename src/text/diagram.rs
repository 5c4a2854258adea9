//! A board as lines of plain text.

use crate::engine::{Cell, ColumnName, Game, Region, RegionState};

/// The board with its coordinates, top row first, and a newline after each row. Regions are set
/// apart by gaps, and those that are decided are listed below.
pub(crate) fn diagram(game: &Game) -> String {
    let (size, regions) = (game.rules().size(), game.regions());
    let width = if size.width() > 26 { 3 } else { 2 };
    let line = |label: String, text: &dyn Fn(u8) -> String| {
        let cell = |column| {
            let has_gap =
                column > 0 && regions.iter().any(|region| region.first.column() == column);
            format!("{:>1$}", text(column), width + 2 * usize::from(has_gap))
        };
        format!("{label:>3}{}\n", (0..size.width()).map(cell).collect::<String>())
    };
    let row = |row: u8| {
        let has_gap = row > 0 && regions.iter().any(|region| region.first.row() == row);
        let text = line((row + 1).to_string(), &|column| {
            symbol(game, &regions, Cell::new(column, row)).to_string()
        });
        if has_gap { text + "\n" } else { text }
    };

    let mut text: String = (0..size.height()).rev().map(row).collect();
    text += &line(String::new(), &|column| ColumnName(column).to_string());
    if game.rules().has_gravity() && size.width() <= 9 {
        text += &line(String::new(), &|column| (column + 1).to_string());
    }
    text.extend(regions.iter().filter_map(|Region { name, state, .. }| match state {
        RegionState::Open => None,
        RegionState::Won(seat) => Some(format!("{seat} has the {name} board.\n")),
        RegionState::Drawn => Some(format!("Nobody has the {name} board.\n")),
    }));
    text
}

fn symbol(game: &Game, regions: &[Region], cell: Cell) -> char {
    let is_closed = || {
        regions.iter().any(|region| region.contains(cell) && region.state() != RegionState::Open)
    };
    game.mark(cell).map_or_else(|| if is_closed() { '-' } else { '.' }, |mark| mark.letter())
}
