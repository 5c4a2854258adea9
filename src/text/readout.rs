//! A position in sentences, for a player who can't see the board and asks about a part of it.

use super::{capitalised, in_notation};
use crate::engine::variant::lines_through;
use crate::engine::{Cell, ColumnName, Game, GridRules, Seat, WinCondition};

/// What a player asks to be told of the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    /// Where one side's marks are, or with `None`, every side's.
    Marks(Option<Seat>),
    Row(u8),
    Column(u8),
    /// What is on a cell, and on each line through it.
    Cell(Cell),
    Threats,
}

/// An example of each query, and what it asks for.
pub(crate) fn help(game: &Game) -> Vec<(String, &'static str)> {
    let (rules, centre) = (game.rules(), game.rules().size().centre());
    // Under gravity, "column 4" alone is a move.
    let column = match rules.has_gravity() {
        true => format!("read column {}", centre.column() + 1),
        false => format!("column {}", ColumnName(centre.column())),
    };
    vec![
        ("position".into(), "say where everything is"),
        (
            rules.side_name(Seat::FIRST).to_lowercase(),
            "say where that side is; likewise the others",
        ),
        (format!("row {}", centre.row() + 1), "say what is in a row"),
        (column, "say what is in a column"),
        (format!("read {centre}"), "say what is on a cell, and on each line through it"),
        ("threats".into(), "say where a side could win at once"),
    ]
}

impl Query {
    /// Reads a query. Returns `None` if the line is something else, and an error if it asks about
    /// a place that the board doesn't have.
    pub(crate) fn parse(line: &str, game: &Game) -> Option<Result<Self, String>> {
        let (line, rules) = (line.to_lowercase(), game.rules());
        let size = rules.size();
        let words = Vec::from_iter(line.split_whitespace());
        let (is_read, words) = match &words[..] {
            ["read" | "show", rest @ ..] => (true, rest),
            all => (false, all),
        };
        Some(match *words {
            ["threats"] => Ok(Self::Threats),
            ["position" | "stones" | "marks" | "pieces"] => Ok(Self::Marks(None)),
            [name]
            | ["stones" | "marks" | "pieces", name]
            | [name, "stones" | "marks" | "pieces"]
                if let Some(seat) = rules.side_called(name) =>
            {
                Ok(Self::Marks(Some(seat)))
            }
            ["row" | "rank", name] => (0..size.height())
                .find(|row| (row + 1).to_string() == name)
                .map(Self::Row)
                .ok_or(format!("the rows run from 1 at the bottom to {}", size.height())),
            ["column" | "file", name] => (0..size.width())
                .find(|&column| {
                    ColumnName(column).to_string() == name || (column + 1).to_string() == name
                })
                .map(Self::Column)
                .ok_or(format!("the columns run from a to {}", ColumnName(size.width() - 1))),
            [_, ..] if is_read => {
                let name = words.join(" ");
                let name = in_notation(&name, rules).unwrap_or(name);
                size.parse_cell(&name).map(Self::Cell).map_err(|reason| reason.to_string())
            }
            _ => return None,
        })
    }

    /// The answer, with a sentence on each line.
    pub(crate) fn answer(self, game: &Game) -> String {
        let cells = || game.rules().size().cells();
        let sentences = match self {
            Self::Marks(Some(seat)) => vec![marks_of(seat, game)],
            Self::Marks(None)
                if cells().all(|cell| game.mark(cell).is_none()) && game.signs().is_empty() =>
            {
                vec!["The board is empty.".into()]
            }
            Self::Marks(None) => {
                let sides = game.rules().seats().map(|seat| marks_of(seat, game));
                sides
                    .chain(
                        game.signs().into_iter().map(|(cell, sign)| format!("{}.", sign.of(cell))),
                    )
                    .collect()
            }
            Self::Row(row) => vec![line(
                &format!("row {}", row + 1),
                cells().filter(|cell| cell.row() == row),
                game,
            )],
            Self::Column(column) => {
                vec![line(
                    &format!("column {}", ColumnName(column)),
                    cells().filter(|cell| cell.column() == column),
                    game,
                )]
            }
            Self::Cell(cell) => around(cell, game),
            Self::Threats => threats(game),
        };
        if sentences.is_empty() { "Nobody could win at once.".into() } else { sentences.join("\n") }
    }
}

/// A sentence such as "X threatens a3, c1." for each seat that threatens anything.
pub(crate) fn threats(game: &Game) -> Vec<String> {
    let (all, rules) = (game.threats(), game.rules());
    let is_misere = rules.as_grid().is_some_and(|grid| grid.misere);
    let verb = if is_misere { "must avoid" } else { "threatens" };
    let sentence = |seat: Seat| {
        let own = all.iter().filter(|&&(owner, _)| owner == seat);
        let cells: Vec<_> = own.map(|(_, cell)| cell.to_string()).collect();
        // Where seats have no marks of their own, `seat` stands for the mark X or O.
        (!cells.is_empty()).then(|| match rules.has_own_marks() {
            true => format!("{} {verb} {}.", rules.side_name(seat), cells.join(", ")),
            false => format!("An {seat} on {} ends the game.", cells.join(", ")),
        })
    };
    rules.seats().filter_map(sentence).collect()
}

/// "Black: h8, i9." Pieces are named too: "White: king e1, rook h1."
fn marks_of(seat: Seat, game: &Game) -> String {
    let describe = |cell| {
        let mark = game.mark(cell).filter(|mark| mark.seat() == seat)?;
        Some(mark.piece().map_or(cell.to_string(), |piece| format!("{} {cell}", piece.name())))
    };
    let mut cells = Vec::from_iter(game.rules().size().cells());
    cells.sort_by_key(|cell| (cell.depth(), cell.column(), cell.row()));
    let marks = Vec::from_iter(cells.into_iter().filter_map(describe));
    let list = if marks.is_empty() { "none".into() } else { marks.join(", ") };
    format!("{}: {list}.", game.rules().side_name(seat))
}

/// "h8 Black" or "e1 White king", if the cell has a mark.
fn content(cell: Cell, game: &Game) -> Option<String> {
    let mark = game.mark(cell)?;
    let piece = mark.piece().map(|piece| format!(" {}", piece.name())).unwrap_or_default();
    Some(format!("{cell} {}{piece}", game.rules().side_name(mark.seat())))
}

/// "Row 8: g8 White, h8 Black." The free cells are left out.
fn line(name: &str, cells: impl Iterator<Item = Cell>, game: &Game) -> String {
    let marks = Vec::from_iter(cells.filter_map(|cell| content(cell, game)));
    let list = if marks.is_empty() { "empty".into() } else { marks.join(", ") };
    format!("{}: {list}.", capitalised(name))
}

/// What is on `centre`, and on each line through it. Of the many lines through the layers of a board,
/// the empty ones are left out.
fn around(centre: Cell, game: &Game) -> Vec<String> {
    // The lines of ultimate and of chess are those of a plain board.
    let plain = GridRules::new(game.rules().size(), WinCondition::side());
    let describe = |(direction, cells): ([i8; 3], Vec<Cell>)| {
        let name = match direction {
            [_, 0, 0] => "its row",
            [0, _, 0] => "its column",
            [_, 1, 0] => "its rising diagonal",
            [_, _, 0] => "its falling diagonal",
            _ if cells.iter().all(|&cell| cell == centre || game.mark(cell).is_none()) => {
                return None;
            }
            _ => "a line through the layers",
        };
        Some(line(name, cells.into_iter(), game))
    };
    let lines = lines_through(game.rules().as_grid().unwrap_or(&plain), centre);
    let sign =
        game.signs().into_iter().find(|&(cell, _)| cell == centre).map(|(_, sign)| sign.of(centre));
    let own = content(centre, game).or(sign).unwrap_or_else(|| format!("{centre} is free"));
    [own + "."].into_iter().chain(lines.into_iter().filter_map(describe)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Rules;

    fn ask(preset: &str, moves: &str, line: &str) -> String {
        let mut game = Game::new(Rules::preset(preset).unwrap());
        game.play_list(moves).unwrap();
        Query::parse(line, &game).unwrap().map_or_else(|reason| reason, |query| query.answer(&game))
    }

    #[test]
    fn a_side_a_row_a_column_a_cell_and_the_threats_can_be_asked_for() {
        let gomoku = |line| ask("gomoku", "h8 g8 i9 a1 j10 h9 k11", line);
        assert_eq!(gomoku("Black"), "Black: h8, i9, j10, k11.");
        assert_eq!(gomoku("white stones"), "White: a1, g8, h9.");
        assert_eq!(gomoku("row 8"), "Row 8: g8 White, h8 Black.");
        assert_eq!(gomoku("column h"), "Column h: h8 Black, h9 White.");
        assert_eq!(gomoku("column b"), "Column b: empty.");
        assert_eq!(gomoku("threats"), "Black threatens g7, l12.");
        assert!(gomoku("read g7").contains("g7 is free.\nIts row: empty.\nIts column: g8 White."));
        assert!(gomoku("read g7").contains("rising diagonal: a1 White, h8 Black, i9 Black"));
        assert_eq!(gomoku("row 16"), "the rows run from 1 at the bottom to 15");
        assert_eq!(ask("classic", "b2", "position"), "X: b2.\nO: none.");
        assert_eq!(ask("classic", "b2", "threats"), "Nobody could win at once.");
    }

    #[test]
    fn the_lines_through_a_cell_follow_the_board_and_the_cell_has_any_of_its_names() {
        assert!(ask("qubic", "b2/1 a1/1 b2/2", "read b2/3").contains("layers: b2/1 X, b2/2 X."));
        assert!(ask("torus", "i5", "read a4").contains("falling diagonal: i5 X"));
        assert!(ask("classic", "a3", "read top left").starts_with("a3 X."));
        assert!(ask("classic", "", "read 5").starts_with("b2 is free."));
        let blocked = Game::new(Rules::parse("{size: 3, blocked: [b2], win: {line: 3}}").unwrap());
        assert!(Query::Cell(Cell::new(1, 1)).answer(&blocked).starts_with("b2 is blocked"));
    }
}
