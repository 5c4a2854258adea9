//! The side panel: the players with their score, and the move list.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Row, Table};

use crate::engine::{Game, Seat};
use crate::player::Player;
use crate::table::TableView;
use crate::text::fit;
use crate::tui::Canvas;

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

/// Draws the players at the top of `area`, and returns the room below. With a table's `view`, it
/// adds their wins, and who is connected.
pub(crate) fn draw_players(
    canvas: &mut Canvas,
    area: Rect,
    game: &Game,
    players: &[Player],
    view: Option<&TableView>,
) -> Rect {
    let (styles, online) = (canvas.styles, view.and_then(|view| view.status.online.as_ref()));
    let (heading, wins_width) = if view.is_some() { ("Score", 4) } else { ("Players", 0) };
    let number = |number: u32| Line::from(number.to_string()).right_aligned();
    let row = |(seat, player): (Seat, &Player)| {
        let pointer = if game.status().turn() == Some(seat) { '›' } else { ' ' };
        let side =
            Span::styled(format!("{pointer} {} ", game.rules().side_name(seat)), styles.seat(seat));
        let note = match online.and_then(|online| online.connected.get(seat.index())) {
            _ if !game.is_playing(seat) => "(out) ",
            Some(true) => "● ",
            Some(false) => "○ ",
            None => "",
        };
        let room = usize::from(area.width - wins_width).saturating_sub(side.width());
        let name = Line::from(vec![side, fit(&format!("{note}{}", player.name()), room).into()]);
        let wins = view.map(|view| number(view.snapshot.wins(seat)).style(styles.text.bold()));
        Row::new([name].into_iter().chain(wins))
    };
    let mut rows: Vec<Row> = game.rules().seats().zip(players).map(row).collect();
    let tied = view.map(|view| Row::new(["    Tied".into(), number(view.snapshot.draws())]));
    rows.extend(tied.map(|row| row.style(styles.muted)));
    if let Some(watchers @ 1..) = online.map(|online| online.watchers) {
        rows.push(Row::new([format!("    {watchers} watching")]).style(styles.muted));
    }
    let (content, rest) = section(canvas, area, heading, rows.len() as u16);
    canvas.render(content, Table::new(rows, [Fill(1), Length(wins_width)]).column_spacing(0));
    rest
}

/// Draws the latest moves that fit, a round to a line.
pub(crate) fn draw_moves(canvas: &mut Canvas, area: Rect, game: &Game) {
    let (styles, (content, _)) = (canvas.styles, section(canvas, area, "Moves", u16::MAX));
    let players = usize::from(game.rules().players());
    let columns = if players == 4 { 2 } else { players.min(3) };
    let width = area.width.saturating_sub(5) / columns as u16;

    let row = |(round, steps): &(Option<usize>, Vec<usize>)| {
        let number = round.map_or(String::new(), |round| format!("{round}."));
        let mut cells = vec![Span::default(); columns + 1];
        cells[0] = Span::styled(format!("{number:>4}"), styles.muted);
        for &index in steps {
            let seat = game.history()[index].seat();
            let mark = if players > 2 { format!("{seat} ") } else { String::new() };
            let label = fit(&(mark + &game.label(index).unwrap_or_default()), width.into());
            cells[seat.index() % columns + 1] = Span::styled(label, styles.seat(seat).not_bold());
        }
        Row::new(cells)
    };
    let rounds = rows_of_moves(game, columns);
    let latest = &rounds[rounds.len().saturating_sub(content.height.into())..];
    let widths = [Length(5)].into_iter().chain(vec![Length(width); columns]);
    canvas.render(content, Table::new(latest.iter().map(row), widths).column_spacing(0));
}

/// Groups the history's indices into rows of `columns` seats. The first row of each round comes
/// with the round's number.
fn rows_of_moves(game: &Game, columns: usize) -> Vec<(Option<usize>, Vec<usize>)> {
    let mut rows: Vec<(Option<usize>, Vec<usize>)> = Vec::new();
    let (mut round, mut previous) = (0, None::<Seat>);
    for (index, seat) in game.history().iter().map(|step| step.seat()).enumerate() {
        match (previous.replace(seat).filter(|&before| before < seat), rows.last_mut()) {
            (Some(before), Some(row)) if before.index() / columns == seat.index() / columns => {
                row.1.push(index)
            }
            (Some(_), _) => rows.push((None, vec![index])),
            (None, _) => {
                round += 1;
                rows.push((Some(round), vec![index]));
            }
        }
    }
    rows
}
