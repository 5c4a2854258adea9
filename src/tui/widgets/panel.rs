//! The side panel: its sections, and the move list.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Row, Table};

use crate::engine::{Game, Rules, Seat};
use crate::text::fit;
use crate::tui::Canvas;
use crate::tui::board::Look;

/// The width of the move list's first column, which has the rounds' numbers.
const NUMBER_WIDTH: u16 = 5;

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

/// Draws the latest moves that fit, with a column for each seat. A round is one turn of each seat.
/// With more than three players, a round takes two rows.
pub(crate) fn draw_moves(canvas: &mut Canvas, area: Rect, game: &Game) {
    let styles = canvas.styles;
    let (content, _) = section(canvas, area, "Moves", area.height);
    let (players, look) = (usize::from(game.rules().players()), Look::of(game));
    let columns = if players == 4 { 2 } else { players.min(3) };
    let width = area.width.saturating_sub(NUMBER_WIDTH) / columns as u16;

    let row = |(round, steps): &(Option<usize>, Vec<usize>)| {
        let number = round.map_or(String::new(), |round| format!("{round}."));
        let mut cells = vec![Span::default(); columns + 1];
        cells[0] = Span::styled(format!("{number:>4}"), styles.muted);
        for &index in steps {
            let seat = game.history()[index].seat();
            let mark = if players > 2 { format!("{seat} ") } else { String::new() };
            let short = game.history()[index].played().and_then(|mv| look.naming().short_name(mv));
            let label = short.or_else(|| game.label(index));
            // A turn may have several moves, which share the seat's cell.
            let cell = &mut cells[seat.index() % columns + 1];
            let before =
                if cell.width() > 0 { format!("{} ", cell.content.trim_end()) } else { mark };
            let label = fit(&(before + &label.unwrap_or_default()), width.into());
            let style =
                if game.rules().has_own_marks() { look.text(styles, seat) } else { styles.text };
            *cell = Span::styled(label, style);
        }
        Row::new(cells)
    };
    let rounds = rows_of_moves(game, columns);
    let latest = &rounds[rounds.len().saturating_sub(content.height.into())..];
    let widths = [Length(NUMBER_WIDTH)].into_iter().chain(vec![Length(width); columns]);
    canvas.render(content, Table::new(latest.iter().map(row), widths).column_spacing(0));
}

/// Groups the history's indices into rows of `columns` seats. The first row of each round comes
/// with the round's number.
fn rows_of_moves(game: &Game, columns: usize) -> Vec<(Option<usize>, Vec<usize>)> {
    let mut rows: Vec<(Option<usize>, Vec<usize>)> = Vec::new();
    let (mut round, mut previous) = (game.rules().first_move_number() - 1, None::<Seat>);
    for (index, seat) in game.history().iter().map(|step| step.seat()).enumerate() {
        // A round goes on while each seat is later in turn order than the one before, or while one
        // seat makes several moves in its turn.
        let is_move = game.history()[index].played().is_some();
        let is_same_round = |&before: &Seat| before < seat || (before == seat && is_move);
        let is_same_row = |before: Seat| before.index() / columns == seat.index() / columns;
        let previous_in_round = previous.filter(is_same_round);
        previous = Some(seat);
        match (previous_in_round, rows.last_mut()) {
            (Some(before), Some((_, steps))) if is_same_row(before) => steps.push(index),
            (Some(_), _) => rows.push((None, vec![index])),
            (None, _) => {
                round += 1;
                rows.push((Some(round), vec![index]));
            }
        }
    }
    rows
}
