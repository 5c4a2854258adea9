//! The side panel: its sections, and the move list.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Borders, Row, Table};

use crate::engine::{Game, Rules};
use crate::text::{Numbering, wrap};
use crate::tui::Canvas;
use crate::tui::board::Look;

/// The width of a move's number in the list, with its full stop and a space.
const NUMBER_WIDTH: usize = 5;
/// The moves in each row of the list.
const COLUMNS: usize = 2;

/// Draws a heading at the top of `area`. Returns up to `rows` rows under it, for its content, and
/// the room that is left after those and a blank row.
pub(crate) fn section(canvas: &mut Canvas, area: Rect, heading: &str, rows: u16) -> (Rect, Rect) {
    let block = Block::new()
        .borders(Borders::TOP)
        .border_style(canvas.styles.grid)
        .title(Span::styled(format!("{heading} "), canvas.styles.muted));
    let inner = block.inner(area);
    canvas.render(area, block);
    let content = Length(rows.min(inner.height));
    let gap = Length((rows < inner.height).into());
    let [content, _, rest] = inner.layout(&Layout::vertical([content, gap, Fill(1)]));
    (content, rest)
}

/// Draws the game's name and goal, for when the title row has made way for the board. Returns the
/// room below.
pub(crate) fn draw_name(canvas: &mut Canvas, area: Rect, rules: &Rules) -> Rect {
    let [name, goal, rest] = area.layout(&Layout::vertical([Length(1), Length(2), Fill(1)]));
    canvas.line(name, Line::styled(rules.name(), canvas.styles.text.bold()));
    canvas.line(
        goal,
        Line::styled(format!("{} · {}", rules.size(), rules.goal()), canvas.styles.muted),
    );
    rest
}

/// Draws a section that holds a paragraph.
pub(crate) fn draw_words(canvas: &mut Canvas, area: Rect, heading: &str, words: &str) {
    let (content, _) = section(canvas, area, heading, area.height);
    canvas.render(content, Text::from_iter(wrap(words, content.width)).style(canvas.styles.accent));
}

/// Draws the latest moves that fit, each with its number.
pub(crate) fn draw_moves(canvas: &mut Canvas, area: Rect, game: &Game) {
    let (styles, look, numbering) = (canvas.styles, Look::of(game), Numbering::of(game.rules()));
    let (content, _) = section(canvas, area, "Moves", area.height);
    let entry = |index: usize| {
        let step = game.history()[index];
        let number = match numbering.is_blacks_reply(index) {
            true if index > 0 => String::new(),
            _ => format!("{}. ", numbering.after(index + 1)),
        };
        let short_name = step.played().and_then(|mv| look.naming().short_name(mv));
        let label = short_name.or_else(|| game.label(index)).unwrap_or_default();
        // With two players, each has a column. With more, a letter says whose move it is.
        let letter =
            (game.rules().players() > 2 && look != Look::Rack).then(|| format!("{} ", step.seat()));
        let label = letter.unwrap_or_default() + &label;
        Line::from(vec![
            Span::styled(format!("{number:>NUMBER_WIDTH$}"), styles.muted),
            look.listed_move(styles, game, step.seat(), &label),
        ])
    };
    // In chess, a game that Black opens has nothing in White's column of its first row.
    let blanks = numbering.is_blacks_reply(0).then_some(None);
    let steps = Vec::from_iter(blanks.into_iter().chain((0..game.history().len()).map(Some)));
    let rows = steps.chunks(COLUMNS);
    let hidden = rows.len().saturating_sub(content.height.into());
    let rows = rows
        .skip(hidden)
        .map(|row| Row::new(row.iter().map(|step| step.map(entry).unwrap_or_default())));
    canvas.render(content, Table::new(rows, [Fill(1); COLUMNS]).column_spacing(0));
}
