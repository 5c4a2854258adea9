//! Cells by the names that a board shows, for a board that shows no coordinates.

use crate::engine::{Cell, ColumnName, Move, Size};

/// How a board's places are called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    /// `b2`
    Coordinates,
    /// On 3×3: "top left".
    Sides,
    /// In a rack: "column 4".
    Columns,
}

const SIDES: [[&str; 3]; 3] = [
    ["bottom left", "bottom middle", "bottom right"],
    ["middle left", "the centre", "middle right"],
    ["top left", "top middle", "top right"],
];

impl Naming {
    /// What a list calls `mv`, if not by its label: in a rack, the number of its column.
    pub(crate) fn short_name(self, mv: Move) -> Option<String> {
        let mark = mv.mark().map(|mark| mark.to_string()).unwrap_or_default();
        (self == Self::Columns).then(|| format!("{}{mark}", mv.cell().column() + 1))
    }

    /// `text`, with each word that is a cell of the board put in this way.
    pub(crate) fn apply(self, text: &str, size: Size) -> String {
        // An example of what to type must stay as it is typed.
        if text.contains("such as") {
            return text.into();
        }
        let is_break = |symbol: char| !symbol.is_alphanumeric() && symbol != '"';
        let mut previous = "";
        let rename = |piece| {
            let word = str::trim_end_matches(piece, is_break);
            let is_a_column = std::mem::replace(&mut previous, word) == "column";
            let name = match (self, column_and_row(word, size)) {
                (Self::Sides, Some((column, Some(row)))) => {
                    SIDES[usize::from(row)][usize::from(column)].into()
                }
                (Self::Columns, Some((column, Some(_)))) => format!("column {}", column + 1),
                (Self::Columns, Some((column, None))) if is_a_column => (column + 1).to_string(),
                _ => word.to_string(),
            };
            match &piece[word.len()..] {
                "=" if name != word => name + " with an ",
                rest => name + rest,
            }
        };
        let pieces = |word| str::split_inclusive(word, move |it| is_break(it) && !is_a_path(word));
        text.split_inclusive(' ').flat_map(pieces).map(rename).collect()
    }
}

/// Such as `a1.sgf` or `games/b2`, in which nothing is a cell.
fn is_a_path(word: &str) -> bool {
    word.trim_end_matches(|symbol: char| !symbol.is_alphanumeric()).contains(['.', '/', '\\'])
}

/// What `b2` or `b` stands for, if that is on the board.
fn column_and_row(word: &str, size: Size) -> Option<(u8, Option<u8>)> {
    let (letters, digits) =
        word.split_at(word.find(|symbol: char| symbol.is_ascii_digit()).unwrap_or(word.len()));
    let column = (0..size.width()).find(|&column| ColumnName(column).to_string() == letters)?;
    if digits.is_empty() {
        return Some((column, None));
    }
    let row = digits.parse::<u8>().ok()?.checked_sub(1)?;
    size.contains(Cell::new(column, row)).then_some((column, Some(row)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_that_are_on_the_board_are_renamed() {
        let (classic, rack) = (Size::CLASSIC, Size::new(7, 6).unwrap());
        let text = "c3, then a b2; not d4, a1x or \"a1\"";
        assert_eq!(
            Naming::Sides.apply(text, classic),
            "top right, then a the centre; not d4, a1x or \"a1\""
        );
        assert_eq!(
            Naming::Columns.apply("a d3; column d is full", rack),
            "a column 4; column 4 is full"
        );
        assert_eq!(Naming::Columns.apply("a1.sgf, x/b2: c1.", rack), "a1.sgf, x/b2: column 3.");
        assert_eq!(Naming::Coordinates.apply(text, classic), text);
    }
}
