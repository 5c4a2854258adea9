//! A board as lines of plain text.

use super::Query;
use crate::engine::{Cell, ColumnName, Game, Region, RegionState, Sign};

/// The board with its coordinates, top row first, and a newline after each row. Layers stand side
/// by side. Sentences below the board name the marks that vanish next and the forbidden cells.
pub(crate) fn diagram(game: &Game) -> String {
    let (size, signs) = (game.rules().size(), game.signs());
    let layers: Vec<String> = (0..size.layers()).map(|depth| layer(game, &signs, depth)).collect();
    let board = if size.is_layered() { side_by_side(&layers) } else { layers.concat() };
    let notes = signs.iter().filter_map(|&(cell, sign)| match sign {
        Sign::Blocked => None,
        Sign::NextToGo => Some(format!("{}.\n", super::capitalised(&sign.of(cell)))),
        // This sentence starts with the name of a cell, which stays in lower case.
        Sign::Forbidden(_) => Some(format!("{}.\n", sign.of(cell))),
    });
    board + &notes.collect::<String>()
}

/// Joins the diagrams of a cube's layers, left to right, each under its number. All lines of a
/// diagram must be equally long.
fn side_by_side(layers: &[String]) -> String {
    let width = layers[0].lines().next().map_or(0, str::len);
    let mut rows = vec![String::new(); layers[0].lines().count() + 1];
    for (layer, number) in layers.iter().zip(1..) {
        let name = format!("{:>width$}", format!("layer {number}"));
        let lines = [name.as_str()].into_iter().chain(layer.lines());
        rows.iter_mut().zip(lines).for_each(|(row, line)| row.push_str(line));
    }
    rows.join("\n") + "\n"
}

/// The diagram of one layer, which for a flat board is the whole. Ultimate's small boards (regions)
/// are set apart by gaps, and those that are decided are listed below.
fn layer(game: &Game, signs: &[(Cell, Sign)], depth: u8) -> String {
    let (size, regions) = (game.rules().size(), game.regions());
    // After the 26th, a column's name has two letters.
    let cell_width = if size.width() > 26 { 3 } else { 2 };
    // One line of the diagram: a label in the left margin, and then some text in each column.
    let line = |label: String, text_in_column: &dyn Fn(u8) -> String| {
        let cell = |column| {
            let has_gap_before =
                column > 0 && regions.iter().any(|region| region.first.column() == column);
            let width = if has_gap_before { cell_width + 2 } else { cell_width };
            format!("{:>width$}", text_in_column(column))
        };
        format!("{label:>3}{}\n", (0..size.width()).map(cell).collect::<String>())
    };
    let row = |row: u8| {
        let has_gap_below = row > 0 && regions.iter().any(|region| region.first.row() == row);
        let text = line((row + 1).to_string(), &|column| {
            symbol(game, &regions, signs, size.cell(column, row, depth)).to_string()
        });
        if has_gap_below { text + "\n" } else { text }
    };

    let mut text: String = (0..size.height()).rev().map(row).collect();
    text += &line(String::new(), &|column| ColumnName(column).to_string());
    // Where marks fall, a column can also be typed as its number.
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

/// The character for a cell: its mark, `#` if it is blocked, `!` if it is forbidden, `-` if its
/// region is decided, and otherwise `.`.
fn symbol(game: &Game, regions: &[Region], signs: &[(Cell, Sign)], cell: Cell) -> char {
    let is_closed = || {
        regions.iter().any(|region| region.contains(cell) && region.state() != RegionState::Open)
    };
    match (game.mark(cell), signs.iter().find(|&&(place, _)| place == cell)) {
        (Some(mark), _) => mark.letter(),
        (None, Some((_, Sign::Blocked))) => '#',
        (None, Some(_)) => '!',
        (None, None) if is_closed() => '-',
        (None, None) => '.',
    }
}

/// Whether line mode prints the board without being asked. A screen reader takes too long over a
/// board that is larger than 10×10.
pub(crate) fn is_small(game: &Game) -> bool {
    game.rules().size().area() <= 100
}

/// The board if it [is small](is_small), and otherwise where each side's marks are.
pub(crate) fn diagram_or_list(game: &Game) -> String {
    if is_small(game) { diagram(game) } else { Query::Marks(None).answer(game) + "\n" }
}
