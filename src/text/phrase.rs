//! Messages that mention places on the board.
//!
//! A board that shows no coordinates has other names for its places: "top left" on 3×3, and
//! "column 4" in Connect Four. So a message keeps its places as values, and becomes words only
//! where it is shown.

use std::fmt;

use crate::engine::{BoardKind, Cell, ColumnName, Game, Move, Rules, Size};

/// Text with places of the board in it. `Display` writes the places as coordinates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Phrase(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    /// A cell, with the mark that is put there if the player chooses it.
    Placement(Move),
    /// A cell that isn't a move, so that even where marks fall its row matters.
    Cell(Cell),
    Column(u8),
}

/// Makes a [`Phrase`] as `format!` makes a string. Each `{}` takes text, a cell or another phrase.
macro_rules! phrase {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        $crate::text::Phrase::fill($template, [$($crate::text::Phrase::from($argument)),*])
    };
}

pub(crate) use phrase;

impl Phrase {
    /// Puts the `arguments`, in order, in place of each `{}` in `template`.
    pub(crate) fn fill<const N: usize>(template: &str, arguments: [Self; N]) -> Self {
        debug_assert_eq!(template.matches("{}").count(), N, "{template}");
        let mut arguments = arguments.into_iter();
        // There is one more piece of text than there are arguments, so an empty phrase follows the
        // last.
        let pieces = template.split("{}");
        pieces.flat_map(|text| [text.into(), arguments.next().unwrap_or_default()]).collect()
    }

    /// The name that `mv` would have if it were made now in `game`.
    pub(crate) fn of_move(mv: Move, game: &Game) -> Self {
        Self::labelled(mv, game.label_for(mv), game)
    }

    /// The name of the step at `index` in the history of `game`.
    pub(crate) fn of_step(index: usize, game: &Game) -> Option<Self> {
        let label = game.label(index)?;
        Some(match game.history()[index].played() {
            Some(mv) => Self::labelled(mv, label, game),
            None => label.into(),
        })
    }

    /// A move that places a mark is kept as a place, to be named later. A chess move is always
    /// called by its `label`, such as `Nf3`.
    fn labelled(mv: Move, label: String, game: &Game) -> Self {
        match game.rules().board_kind() {
            BoardKind::Pieces => label.into(),
            BoardKind::Cells | BoardKind::Columns => Self(vec![Part::Placement(mv)]),
        }
    }

    /// "f2", or "column 6 (row 2)".
    pub(crate) fn of_cell(cell: Cell) -> Self {
        Self(vec![Part::Cell(cell)])
    }

    /// "column d", or "column 4".
    pub(crate) fn of_column(column: u8) -> Self {
        Self(vec![Part::Column(column)])
    }

    pub(crate) fn join(phrases: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        // Put the separator before every phrase, and then skip the first separator.
        phrases.into_iter().flat_map(|phrase| [separator.into(), phrase]).skip(1).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The finished text, with each place called what `naming` calls it.
    pub(crate) fn words(&self, naming: Naming) -> String {
        let words = |part: &Part| match *part {
            Part::Text(ref text) => text.clone(),
            Part::Placement(mv) => naming.placement(mv),
            Part::Cell(cell) if naming == Naming::Columns => {
                format!("{} (row {})", naming.column(cell.column()), cell.row() + 1)
            }
            Part::Cell(cell) => naming.placement(Move::at(cell)),
            Part::Column(column) => naming.column(column),
        };
        self.0.iter().map(words).collect()
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.words(Naming::Coordinates))
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::default() } else { Self(vec![Part::Text(text)]) }
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        text.to_string().into()
    }
}

impl From<Cell> for Phrase {
    fn from(cell: Cell) -> Self {
        Self(vec![Part::Placement(Move::at(cell))])
    }
}

impl From<&Phrase> for Phrase {
    fn from(phrase: &Phrase) -> Self {
        phrase.clone()
    }
}

impl FromIterator<Phrase> for Phrase {
    fn from_iter<I: IntoIterator<Item = Phrase>>(phrases: I) -> Self {
        Self(phrases.into_iter().flat_map(|phrase| phrase.0).collect())
    }
}

/// What a board's places are called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    /// `b2`
    Coordinates,
    /// "top left". This is only for a board of 3×3.
    Sides,
    /// "column 4", where marks fall.
    Columns,
}

/// The names of the cells of 3×3, by row from the bottom, and then by column.
const CELL_NAMES: [[&str; 3]; 3] = [
    ["bottom left", "bottom middle", "bottom right"],
    ["middle left", "the centre", "middle right"],
    ["top left", "top middle", "top right"],
];

impl Naming {
    /// What a move list calls `mv` in a game where marks fall: the number of its column, and the
    /// mark if the player chose it. In other games this is `None`, and the list uses the move's
    /// label.
    pub(crate) fn short_name(self, mv: Move) -> Option<String> {
        let mark = mv.mark().map(|mark| mark.to_string()).unwrap_or_default();
        (self == Self::Columns).then(|| format!("{}{mark}", mv.cell().column() + 1))
    }

    fn placement(self, mv: Move) -> String {
        let cell = mv.cell();
        let place = match self {
            Self::Coordinates => return mv.to_string(),
            Self::Sides => CELL_NAMES[usize::from(cell.row())][usize::from(cell.column())].into(),
            Self::Columns => self.column(cell.column()),
        };
        match mv.mark() {
            Some(mark) => format!("{place} with an {mark}"),
            None => place,
        }
    }

    fn column(self, column: u8) -> String {
        match self {
            Self::Columns => format!("column {}", column + 1),
            Self::Coordinates | Self::Sides => format!("column {}", ColumnName(column)),
        }
    }
}

/// The engine's notation for a move that is named as the full screen names it. On 3×3 that may be
/// `5` or "top left", and where marks fall "column 4". A chosen mark follows, as in "the centre with
/// an O" or `4O`. Returns `None` for any other text.
pub(crate) fn in_notation(text: &str, rules: &Rules) -> Option<String> {
    let text = text.to_lowercase().replace("center", "centre").replace("with an", " ");
    let (place, mark) = match text.strip_suffix(['x', 'o']) {
        Some(place) if rules.has_choice_of_mark() => (place, format!("={}", &text[place.len()..])),
        _ => (&text[..], String::new()),
    };
    let words = place.split([' ', '-', '=']).filter(|word| !["", "the"].contains(word));
    let place = Vec::from_iter(words).join(" ");
    if rules.has_gravity() {
        let column = place.strip_prefix("column ").unwrap_or(&place);
        return column.parse::<u8>().is_ok().then(|| format!("{column}{mark}"));
    } else if rules.size() != Size::CLASSIC {
        return None;
    }
    let is_meant = |cell: &Cell| {
        let name = CELL_NAMES[usize::from(cell.row())][usize::from(cell.column())];
        let key = 3 * (2 - cell.row()) + cell.column() + 1;
        place == name.trim_start_matches("the ") || place == key.to_string()
    };
    Size::CLASSIC.cells().find(is_meant).map(|cell| format!("{cell}{mark}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn every_name_that_a_move_is_shown_under_is_read_back() {
        let wild_rack =
            Rules::parse("{size: 5, gravity: true, marks: any, win: {line: 4}}").unwrap();
        let presets = ["classic", "wild", "connect-four"].map(|name| Rules::preset(name).unwrap());
        for rules in presets.into_iter().chain([wild_rack]) {
            let naming = if rules.has_gravity() { Naming::Columns } else { Naming::Sides };
            let game = Game::new(rules.clone());
            for mv in game.legal_moves() {
                for name in naming.short_name(mv).into_iter().chain([naming.placement(mv)]) {
                    assert_eq!(
                        game.parse_move(&in_notation(&name, &rules).unwrap()),
                        Ok(mv),
                        "{name}"
                    );
                }
            }
        }
        let classic = |text| in_notation(text, &Rules::default());
        assert_eq!(
            ["5", "Center", "top-left", "9"].map(classic),
            ["b2", "b2", "a3", "c1"].map(|cell| Some(cell.into()))
        );
        assert_eq!(["0", "10", "1 1", "top"].map(classic), [const { None }; 4]);
    }

    #[test]
    fn places_are_named_as_the_board_names_them_and_text_stays_text() {
        // The player's name and the file's name look like cells, but must not be renamed.
        let message = phrase!("{} plays {}, such as {}", "a1", Cell::new(2, 2), "b2.sgf");
        assert_eq!(message.to_string(), "a1 plays c3, such as b2.sgf");
        assert_eq!(message.words(Naming::Sides), "a1 plays top right, such as b2.sgf");
        assert_eq!(message.words(Naming::Columns), "a1 plays column 3, such as b2.sgf");
    }

    #[test]
    fn a_column_goes_by_its_number_only_where_marks_fall() {
        let message = phrase!("{} is full", Phrase::of_column(3));
        assert_eq!(message.to_string(), "column d is full");
        assert_eq!(message.words(Naming::Columns), "column 4 is full");
    }

    #[test]
    fn a_chosen_mark_follows_its_place() {
        let mut game = Game::new(Rules::preset("wild").unwrap());
        game.play_list("b2=O").unwrap();
        let step = Phrase::of_step(0, &game).unwrap();
        assert_eq!(step.to_string(), "b2=O");
        assert_eq!(step.words(Naming::Sides), "the centre with an O");
    }
}
