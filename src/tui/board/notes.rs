//! Draws the coach's notes over a board: threats, the value of each move, and the letters A, B, C…
//! on the best moves. A [`Candidate`] is a move that the coach has analysed, and its [`Outlook`] is
//! the move's value for the mover: either a proven result or an estimate.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Geometry, Look, middle};
use crate::bot::Verdict;
use crate::engine::{Cell, Game, Seat};
use crate::study::coach::{Analysis, Candidate, Outlook};
use crate::tui::move_picker::MovePicker;
use crate::tui::{Canvas, Styles};

pub(crate) struct BoardNotes<'a> {
    pub(crate) analysis: &'a Analysis,
    /// Each seat and cell such that this seat's mark on this cell would end the game at once.
    pub(crate) threats: &'a [(Seat, Cell)],
    /// How many of the best moves are listed by letter beside the board, if there is such a list.
    pub(crate) listed: Option<usize>,
    /// The cell of the piece that is picked up. Only that piece's moves have their values shown.
    pub(crate) held: Option<Cell>,
    /// In a game with a choice of marks, the mark that is chosen. Only the moves that place it have
    /// their values shown.
    pub(crate) chosen_mark: Option<Seat>,
}

impl BoardNotes<'_> {
    /// Limits the values to the piece or the mark that the player has picked.
    pub(crate) fn for_picker(self, picker: &MovePicker) -> Self {
        Self { held: picker.held_piece(), chosen_mark: picker.chosen_mark, ..self }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, geometry: &Geometry, game: &Game) {
        self.draw_values(canvas, geometry, game);
        self.draw_threats(canvas, geometry, game);
        self.draw_letters(canvas, geometry, game);
    }

    /// Whether a cell of one row, which has room for only one of them, shows a move's letter and
    /// not its value. The letter is shown if the value is only an estimate, or if the value can be
    /// looked up by that letter in the list beside the board.
    fn letter_replaces_value(&self, candidate: &Candidate, game: &Game) -> bool {
        self.moves_with_letters(game).contains(candidate)
            && (self.listed.is_some() || candidate.outlook.value().is_none())
    }

    fn draw_values(&self, canvas: &mut Canvas, geometry: &Geometry, game: &Game) {
        let (styles, look) = (canvas.styles, Look::of(game));
        // Where moves share a cell, the best is drawn last and covers the others.
        for candidate in
            self.moves_with_values().iter().rev().filter(|candidate| self.matches_pick(candidate))
        {
            let Some(place) = value_place(candidate.mv.cell(), geometry, game) else { continue };
            if place.height == 1 && self.letter_replaces_value(candidate, game) {
                continue;
            }
            let y = if look == Look::Chequered { place.bottom() - 1 } else { middle(place).y };
            let text = label(
                candidate.outlook,
                if place.width > 5 { place.width - 2 } else { place.width },
                game,
            );
            let line =
                Line::styled(text, backdrop(styles, look).patch(style(candidate.outlook, styles)));
            canvas.line(Rect { y, height: 1, ..place }, line.centered());
        }
    }

    fn draw_letters(&self, canvas: &mut Canvas, geometry: &Geometry, game: &Game) {
        let (styles, look) = (canvas.styles, Look::of(game));
        let lettered = Vec::from_iter(self.moves_with_letters(game).iter().zip('A'..='Z'));
        // Where moves share a cell, the best is drawn last and covers the others.
        for (candidate, letter) in lettered.into_iter().rev() {
            let Some(place) = geometry.place(candidate.mv.cell()) else { continue };
            let style = match candidate.outlook {
                Outlook::Proven(_) => {
                    backdrop(styles, look).patch(style(candidate.outlook, styles)).reversed()
                }
                // The letter gets no backdrop here, because a dark one would look like a stone.
                Outlook::Estimated(_) if look == Look::Stones => {
                    styles.palette.wood_signs.ink().bold()
                }
                Outlook::Estimated(_) => backdrop(styles, look).patch(styles.text).bold().italic(),
            };
            let y = match place.height {
                _ if look == Look::Chequered => {
                    // In the corner of the square, the letter hides no piece.
                    canvas.put(place.x, place.y, letter, style);
                    continue;
                }
                1 if self.letter_replaces_value(candidate, game) => place.y,
                2.. if self.listed.is_some() => middle(place).y.saturating_sub(1).max(place.y),
                _ => continue,
            };
            let text = if place.width == 1 { letter.into() } else { format!(" {letter} ") };
            canvas.line(Rect { y, height: 1, ..place }, Line::styled(text, style).centered());
        }
    }

    /// The moves whose values are written on the board. Where there are many, only the best few are.
    fn moves_with_values(&self) -> &[Candidate] {
        match self.analysis.has_few_moves() || self.held.is_some() {
            true => &self.analysis.candidates,
            false => self.best(),
        }
    }

    /// Whether the move is made with the piece, or places the mark, that the player has picked.
    fn matches_pick(&self, Candidate { mv, .. }: &Candidate) -> bool {
        mv.origin() == self.held && (self.chosen_mark.is_none() || mv.mark() == self.chosen_mark)
    }

    /// The best few moves, and no more than the list beside the board has.
    fn best(&self) -> &[Candidate] {
        let best = self.analysis.highlights();
        &best[..self.listed.unwrap_or(usize::MAX).min(best.len())]
    }

    /// The moves that get a letter. A rack needs none, because its columns are named.
    fn moves_with_letters(&self, game: &Game) -> &[Candidate] {
        if game.rules().has_gravity() || self.held.is_some() { &[] } else { self.best() }
    }

    /// Draws a sign on each threatened cell. In a cell of one row, the sign replaces the value.
    fn draw_threats(&self, canvas: &mut Canvas, geometry: &Geometry, game: &Game) {
        let (styles, look) = (canvas.styles, Look::of(game));
        let is_misere = game.rules().as_grid().is_some_and(|grid| grid.misere);
        for &(_, cell) in self.threats {
            let Some(place) = geometry.place(cell) else { continue };
            // "X!" says that X would win here. In a misère game, completing a line loses, so the
            // sign is "no X". A cell that is too narrow for either gets only "!".
            let sign = |&(seat, _): &(Seat, Cell)| {
                let text = match (place.width, is_misere) {
                    (..3, _) | (..9, true) => "!".into(),
                    (_, true) => format!("no {seat}"),
                    (_, false) => format!("{:.1}!", game.rules().side_name(seat)),
                };
                Span::styled(text, look.colour(styles, seat).chip())
            };
            let signs: Line =
                self.threats.iter().filter(|threat| threat.1 == cell).map(sign).collect();
            if place.height == 1 {
                canvas.fill(place, ' ', styles.text);
            }
            // The top of a large cell is taken by the letter, and the middle by the value.
            let y = if place.height >= 3 { place.bottom() - 1 } else { place.y };
            canvas.line(Rect { y, height: 1, ..place }, signs.centered());
        }
    }
}

/// The background for a note. The notes' colours are made to be read on the page's background, and
/// not on wood or chess squares.
fn backdrop(styles: &Styles, look: Look) -> Style {
    if matches!(look, Look::Stones | Look::Chequered) { styles.page } else { Style::new() }
}

/// Where a move's value is written. In a rack that is the top of the column if it is free, so that
/// the values line up in one row.
fn value_place(cell: Cell, geometry: &Geometry, game: &Game) -> Option<Rect> {
    let top = Cell::new(cell.column(), geometry.rows.end - 1);
    geometry.place(if game.rules().has_gravity() && game.mark(top).is_none() { top } else { cell })
}

/// The style of a move's value: the colour of its verdict if it is proven, and faint for an
/// estimate.
pub(crate) fn style(outlook: Outlook, styles: &Styles) -> Style {
    match outlook.verdict() {
        Some(Verdict::Win) => styles.accent,
        Some(Verdict::Draw) => styles.text.bold(),
        Some(Verdict::Loss) => styles.warning.not_bold(),
        None => styles.muted.italic(),
    }
}

/// A move's value, in the longest form that fits `room` characters. A proven win in three moves is
/// "win 3", "+3" or "+". An estimate that is a chance is "~62%" or "62%". Any other is "~+0.24",
/// "~+.24" or "~+.2": it runs from −1 to 1, and is positive if the mover seems to stand better.
pub(crate) fn label(outlook: Outlook, room: u16, game: &Game) -> String {
    let forms = match outlook {
        _ if let Some(chance) = outlook.percentage(game) => {
            [format!("~{chance}%"), format!("{chance}%"), String::new()]
        }
        Outlook::Proven(value) => {
            let (word, sign) = match value.verdict {
                Verdict::Win => ("win", '+'),
                Verdict::Draw => ("draw", '='),
                Verdict::Loss => ("loss", '-'),
            };
            let moves = value.moves.map(|moves| moves.to_string()).unwrap_or_default();
            // Words are used only where even a long value fits, so that all cells use one form.
            let words = if usize::from(room) >= "loss 12".len() {
                format!("{word} {moves}").trim_end().into()
            } else {
                format!("{sign}{moves}")
            };
            [words, format!("{sign}{moves}"), sign.into()]
        }
        Outlook::Estimated(estimate) => {
            // Adding 0 takes the sign off a negative zero.
            let rounded = |per_unit: f32| (estimate * per_unit).round() / per_unit + 0.0;
            let [fine, coarse] =
                [format!("~{:+.2}", rounded(100.0)), format!("~{:+.1}", rounded(10.0))];
            [fine.clone(), fine.replacen("0.", ".", 1), coarse.replacen("0.", ".", 1)]
        }
    };
    forms.into_iter().find(|form| form.len() <= room.into()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_keeps_the_digits_that_fit_and_zero_is_never_negative() {
        let labels =
            [6, 5, 4, 3].map(|room| label(Outlook::Estimated(-0.04), room, &Game::default()));
        assert_eq!(labels, ["~-0.04", "~-.04", "~+.0", ""]);
    }

    #[test]
    fn an_estimate_that_is_a_chance_is_a_percentage() {
        let gomoku = Game::new(crate::engine::Rules::preset("gomoku").unwrap());
        assert_eq!(
            [7, 3, 1].map(|room| label(Outlook::Estimated(0.24), room, &gomoku)),
            ["~62%", "62%", ""]
        );
    }
}
