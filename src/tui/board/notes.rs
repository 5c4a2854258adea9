//! The coach's notes on a board: threats, and the proven value of each move.

use std::collections::HashMap;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::Geometry;
use crate::bot::{Value, Verdict};
use crate::engine::{Cell, Move, Seat};
use crate::tui::Canvas;

#[derive(Default)]
pub(crate) struct BoardNotes {
    pub(crate) threats: Vec<(Seat, Cell)>,
    pub(crate) values: HashMap<Move, Value>,
}

impl BoardNotes {
    /// Where pieces move, the values shown are those of the piece that is `held`.
    pub(crate) fn draw(&self, canvas: &mut Canvas, geometry: &Geometry, held: Option<Cell>) {
        let styles = canvas.styles;
        for (cell, place) in geometry.cells() {
            let value =
                self.values.get(&held.map_or(Move::at(cell), |from| Move::between(from, cell)));
            if let Some(&value) = value {
                let style = match value.verdict {
                    Verdict::Win => styles.accent,
                    Verdict::Draw => styles.text,
                    Verdict::Loss => styles.warning.not_bold(),
                };
                let row = Rect { y: place.bottom() - 1, height: 1, ..place };
                canvas.line(row, Line::styled(label(value, place.width), style).centered());
            }
            // In a cell of one row, a threat takes the value's place.
            let sign = |&(seat, _): &(Seat, Cell)| {
                let text = if place.width < 3 { "!".into() } else { format!("{seat}!") };
                Span::styled(text, styles.seat(seat).reversed())
            };
            let signs: Line =
                self.threats.iter().filter(|threat| threat.1 == cell).map(sign).collect();
            if signs.width() > 0 {
                canvas.fill(Rect { height: 1, ..place }, ' ', styles.text);
                canvas.line(place, signs.centered());
            }
        }
    }
}

/// The fullest that fits between the cursor's corners: "win 3", "+3" or "+".
fn label(value: Value, width: u16) -> String {
    let (word, sign) = match value.verdict {
        Verdict::Win => ("win", '+'),
        Verdict::Draw => ("draw", '='),
        Verdict::Loss => ("loss", '-'),
    };
    let moves = value.moves.map(|moves| moves.to_string()).unwrap_or_default();
    let room = usize::from(if width > 5 { width - 2 } else { width });
    let forms = [format!("{word} {moves}").trim_end().to_string(), format!("{sign}{moves}")];
    let fits = |form: &String| form.len() <= room && (width > 5 || form.starts_with(sign));
    forms.into_iter().find(fits).unwrap_or_else(|| sign.to_string())
}
