//! The side panel: the players with their score, and the move list.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::engine::{Game, Seat};
use crate::player::Player;
use crate::session::Snapshot;
use crate::table::Company;
use crate::text::fit;
use crate::tui::canvas::{Canvas, take_top};

/// Draws the players at the top of `area`, with a session's `score`, and returns the room below.
pub(crate) fn draw_players(
    canvas: &mut Canvas,
    mut area: Rect,
    game: &Game,
    players: &[Player],
    score: Option<&Snapshot>,
    company: Option<&Company>,
) -> Rect {
    let look = canvas.look;
    let name_width = usize::from(area.width).saturating_sub(if score.is_some() { 4 } else { 0 });
    draw_heading(canvas, take_top(&mut area, 1), if score.is_some() { "Score" } else { "Players" });
    for (seat, player) in game.rules().seats().zip(players) {
        let pointer = if game.status().turn() == Some(seat) { '›' } else { ' ' };
        let side = format!("{pointer} {} ", game.rules().side_name(seat));
        let note = match company.and_then(|company| company.connected.get(seat.index())) {
            _ if !game.is_playing(seat) => "(out) ",
            Some(true) => "● ",
            Some(false) => "○ ",
            None => "",
        };
        let name = fit(
            &format!("{note}{}", player.name()),
            name_width.saturating_sub(side.chars().count()),
        );
        let wins = score.map(|now| format!("{:>4}", now.wins(seat))).unwrap_or_default();
        let spans = vec![
            Span::styled(side, look.seat(seat)),
            Span::raw(name),
            Span::styled(wins, look.text().bold()),
        ];
        canvas.line(take_top(&mut area, 1), spans);
    }
    if let Some(now) = score {
        let tied = format!("{}{:>4}", fit("    Tied", name_width), now.draws());
        canvas.line(take_top(&mut area, 1), Line::styled(tied, look.muted()));
    }
    if let Some(watchers @ 1..) = company.map(|company| company.watchers) {
        canvas.line(
            take_top(&mut area, 1),
            Line::styled(format!("    {watchers} watching"), look.muted()),
        );
    }
    take_top(&mut area, 1);
    area
}

/// Draws the latest moves that fit, a round to a line.
pub(crate) fn draw_moves(canvas: &mut Canvas, mut area: Rect, game: &Game) {
    let look = canvas.look;
    draw_heading(canvas, take_top(&mut area, 1), "Moves");
    let (history, players) = (game.history(), usize::from(game.rules().players()));
    let columns = if players == 4 { 2 } else { players.min(3) };
    let width = usize::from(area.width).saturating_sub(5) / columns;

    let rows = rows_of_moves(game, columns);
    for (round, steps) in &rows[rows.len().saturating_sub(area.height.into())..] {
        let number = round.map_or(String::new(), |round| format!("{round}."));
        let mut spans = vec![Span::styled(format!("{number:>4} "), look.muted())];
        for &index in steps {
            let seat = history[index].seat();
            let skipped = (seat.index() % columns + 1).saturating_sub(spans.len());
            spans.extend(std::iter::repeat_n(Span::raw(" ".repeat(width)), skipped));
            let mark = if players > 2 { format!("{seat} ") } else { String::new() };
            let label = mark + &game.label(index).unwrap_or_default();
            spans.push(Span::styled(fit(&label, width), look.seat(seat).not_bold()));
        }
        canvas.line(take_top(&mut area, 1), spans);
    }
}

/// The history's indices, in rows in which each seat has its column. A round's first row has its
/// number.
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

pub(crate) fn draw_heading(canvas: &mut Canvas, area: Rect, heading: &str) {
    canvas.fill(area, '─', canvas.look.grid());
    canvas.line(area, Line::styled(format!("{heading} "), canvas.look.muted()));
}
