//! The colours and the sizes in which each [`Look`] comes.

use ratatui::style::Style;

use ratatui::text::Span;

use super::Scale;
use crate::engine::{Game, Seat, Size};
use crate::text::Look;
use crate::tui::Styles;
use crate::tui::theme::Colour;

/// The most rows that a cell takes. Larger marks only get harder to take in.
const MAX_CELL_ROWS: u16 = 15;

impl Look {
    /// The colour of a seat's marks.
    pub(crate) fn colour(self, styles: &Styles, seat: Seat) -> Colour {
        match (self, seat) {
            (Self::Grid | Self::Layers | Self::Regions, _) => styles.palette.seats[seat.index()],
            (Self::Rack, _) => styles.palette.discs[seat.index()],
            (Self::Stones, Seat::FIRST) | (Self::Chequered, Seat::SECOND) => styles.palette.black,
            (Self::Stones | Self::Chequered, _) => styles.palette.white,
        }
    }

    /// The style for text about a seat. Stones, pieces and discs get plain text, because black,
    /// white and yellow don't show on every background.
    fn text(self, styles: &Styles, seat: Seat) -> Style {
        match self {
            Self::Grid | Self::Layers | Self::Regions => self.colour(styles, seat).ink(),
            _ => styles.text,
        }
    }

    /// A move's `label` for a list. A column's number stands on its disc's colour, or without colour
    /// after its disc's letter, so that it isn't taken for the number of the move.
    pub(crate) fn listed_move(
        self,
        styles: &Styles,
        game: &Game,
        seat: Seat,
        label: &str,
    ) -> Span<'static> {
        let has_own_marks = game.rules().has_own_marks();
        match self {
            Self::Rack if has_own_marks && styles.has_colour() => {
                Span::styled(format!("{label:^3}"), self.colour(styles, seat).chip())
            }
            Self::Rack if has_own_marks => {
                Span::styled(format!("{seat}{label}"), styles.text.bold())
            }
            _ if has_own_marks => Span::styled(label.to_string(), self.text(styles, seat)),
            _ => Span::styled(label.to_string(), styles.text),
        }
    }

    /// The scales at which a board of this look can be drawn, largest first.
    ///
    /// A character is about twice as tall as it is wide, so a square cell has twice as many columns
    /// as rows. Widths are odd, so that a cell has a middle column.
    ///
    /// The numbers below are `new(width, height)`, `gap(columns, rows)`, `rim(side, top, bottom)`
    /// and `in_groups(cells, columns, rows)`, as [`Scale`] explains. A "painted" scale draws its
    /// marks with pixels, and a "lettered" one with a single character.
    pub(super) fn scales(self, size: Size) -> Vec<Scale> {
        let square = |rows: u16| Scale::new(2 * rows + 1, rows);
        let large = (3..=MAX_CELL_ROWS).rev();
        // Names of two characters need more room. A rack numbers its columns; others use a to z.
        let has_long_names = size.width() > if self == Self::Rack { 9 } else { 26 };
        let smallest = Scale::new(1, 1).gap(1 + u16::from(has_long_names), 0).rim(1, 0, 0);
        match self {
            Self::Grid => {
                let tiles =
                    [Scale::new(5, 1).gap(1, 2).rim(1, 1, 1), square(1).gap(1, 1).rim(1, 0, 1)];
                large.map(|rows| square(rows).gap(1, 1)).chain(tiles).chain([smallest]).collect()
            }
            // The top of the rim has room for the layer's name.
            Self::Layers => vec![
                Scale::new(5, 1).gap(1, 2).rim(1, 2, 1),
                square(1).gap(1, 1).rim(1, 2, 1),
                smallest.rim(1, 1, 0),
            ],
            Self::Regions => {
                let ruled = |rows| square(rows).gap(1, 1).rim(2, 1, 1).in_groups(3, 4, 0);
                large.chain([1]).map(ruled).chain([smallest.in_groups(3, 2, 1)]).collect()
            }
            Self::Stones => {
                let painted = |rows: u16| {
                    Scale::new(2 * rows + 1, 1).gap(0, rows - 1).rim(1, rows / 2, rows / 2)
                };
                let lettered = [
                    square(1).rim(1, 1, 1),
                    square(1).rim(1, 0, 0),
                    smallest.rim(2, 1, 1),
                    smallest,
                ];
                [4, 3, 2].map(painted).into_iter().chain(lettered).collect()
            }
            Self::Rack => {
                let painted =
                    |rows: u16| Scale::new(2 * rows - 1, rows).gap(1, 0).rim(1, rows - 1, 1);
                let lettered = [square(1).gap(1, 0).rim(1, 1, 1), smallest.rim(1, 1, 1)];
                (2..=8).rev().map(painted).chain(lettered).map(Scale::without_labels).collect()
            }
            Self::Chequered => {
                let small = [Scale::new(5, 1).gap(0, 1).rim(0, 1, 1), square(1), smallest];
                large.map(square).chain(small).collect()
            }
        }
    }
}
