//! The renderer: a picture of the latest snapshot, and of the screen's own state.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::picker::{Pick, pick};
use super::{Mode, Play};
use crate::engine::{Mark, Move, Seat};
use crate::table::{Company, Request};
use crate::text::words;
use crate::tui::board::{BoardView, piece_symbol};
use crate::tui::canvas::{Canvas, centred};
use crate::tui::widgets::bars::{self, KeyHint, Notice};
use crate::tui::widgets::{banner, panel};

pub(super) fn draw(play: &Play, canvas: &mut Canvas) {
    let (stage, game) = (play.stage(canvas.area()), play.game());
    match &play.warning {
        Some(warning) => Notice::Problem(warning.clone()).draw(canvas, stage.title),
        None => bars::draw_title(canvas, stage.title, game.rules()),
    }
    let company = play.table.company();
    let is_away = |seat: Seat| {
        company.as_ref().is_some_and(|company| company.connected.get(seat.index()) == Some(&false))
    };
    let doing = match (play.mover(), &company) {
        (Some(_), Some(_)) => "(you)",
        (Some(_), None) if play.table.is_busy() => "is waiting for a hint…",
        (Some(_), None) => "",
        _ if game.status().turn().is_some_and(is_away) => "is away",
        (None, Some(company)) if !company.is_open => "",
        _ if play.is_paused => "is paused",
        _ => "is thinking…",
    };
    match &company {
        Some(company) if company.is_waiting => Notice::Advice("Waiting for players".into())
            .draw(canvas, centred(stage.banner, stage.banner.width, 1)),
        _ => banner::draw(canvas, stage.banner, game, play.now.players(), doing),
    }
    if let Some(area) = stage.panel {
        let rest = panel::draw_players(
            canvas,
            area,
            game,
            play.now.players(),
            Some(&play.now),
            company.as_ref(),
        );
        panel::draw_moves(canvas, rest, game);
    }
    bars::draw_keys(canvas, stage.keys, &keys(play));

    let Some(geometry) = stage.board_or_apology(canvas) else { return };
    let cursor = play.own_seats().next().map(|_| play.cursor);
    BoardView { game, cursor, mover: play.mover(), held: play.held(), falls: &play.falls }
        .draw(canvas, geometry);
    if let Some(overlay) = &play.overlay {
        overlay.notes.draw(canvas, geometry, play.held());
    }
    draw_message(play, canvas, stage.message, stage.panel.is_some());
}

/// Where each of so many choices is in a row.
pub(super) fn choice_places(row: Rect, choices: usize) -> impl Iterator<Item = Rect> {
    const WIDTH: u16 = 11;
    let all = centred(row, WIDTH * choices as u16, 1);
    (0..choices as u16).map(move |index| Rect { x: all.x + index * WIDTH, width: WIDTH, ..all })
}

fn draw_choices(canvas: &mut Canvas, row: Rect, seat: Seat, moves: &[Move], selected: usize) {
    for ((index, mv), place) in moves.iter().enumerate().zip(choice_places(row, moves.len())) {
        let symbol = piece_symbol(canvas, Mark { seat, piece: mv.promotion() });
        let name = mv.promotion().map_or(mv.to_string(), |piece| format!("{symbol} {piece:?}"));
        let line = match index == selected {
            true => Line::styled(format!("[{name}]"), canvas.look.accent().reversed()),
            false => Line::from(name),
        };
        canvas.line(place, line.centered());
    }
}

fn draw_message(play: &Play, canvas: &mut Canvas, area: Rect, has_panel: bool) {
    match (&play.mode, &play.notice) {
        (Mode::Typing(field), _) => {
            let area = centred(area, 30, 1);
            canvas.line(area, Line::styled("Move: ", canvas.look.accent()));
            field.draw(canvas, Rect { x: area.x + 6, ..area }.intersection(area));
        }
        (Mode::Choosing(moves, selected), _) => {
            draw_choices(canvas, area, play.mover().unwrap_or(Seat::FIRST), moves, *selected)
        }
        (Mode::Confirming(Request::Resign), _) => {
            Notice::Advice("Press x again to resign".into()).draw(canvas, area)
        }
        (Mode::Confirming(_), _) => {
            Notice::Advice("Press n again to leave this game for the next".into())
                .draw(canvas, area)
        }
        (_, notice)
            if let Some(Company { headline: Some(text), .. }) = play.table.company()
                && !matches!(notice, Notice::Problem(_)) =>
        {
            // In a narrow window, an invitation keeps its end, which is the part to type.
            let is_cut = text.chars().count() > area.width.into();
            let short = text
                .split_once("tictactoe ")
                .filter(|_| is_cut)
                .map_or(text.as_str(), |(_, rest)| rest);
            Notice::Advice(short.to_string()).draw(canvas, area);
        }
        (_, Notice::Report(_) | Notice::None) if let Some(words) = value_under_cursor(play) => {
            Notice::Report(words).draw(canvas, area)
        }
        (_, Notice::Report(_)) if !has_panel && play.game().status().is_over() => {
            Notice::Report(words::score(&play.now)).draw(canvas, area);
        }
        (_, notice) => notice.draw(canvas, area),
    }
}

/// Small cells have room for a sign only, so this spells it out.
fn value_under_cursor(play: &Play) -> Option<String> {
    let notes = &play.overlay.as_ref()?.notes;
    let Pick::Move(mv) = pick(play.game(), play.held(), play.cursor) else { return None };
    let is_legal = play.mover().is_some() && play.game().legal_moves().contains(&mv);
    is_legal.then(|| {
        notes.values.get(&mv).map_or(format!("{mv} is not proven"), |value| format!("{mv} {value}"))
    })
}

fn keys(play: &Play) -> Vec<KeyHint> {
    let pause = ("p", if play.is_paused { "go on" } else { "pause" });
    let particular: &[KeyHint] = match play.mover() {
        _ if matches!(play.mode, Mode::Typing(_)) => {
            return vec![("Enter", "play"), ("Esc", "cancel")];
        }
        _ if matches!(play.mode, Mode::Choosing(..)) => {
            return vec![("←→, q r b n", "choose"), ("Enter", "promote"), ("Esc", "cancel")];
        }
        _ if play.held().is_some() => {
            return vec![("arrows", "move"), ("Enter", "put down"), ("Esc", "put back")];
        }
        _ if let Some(company) = play.table.company() => match play.game().status().is_over() {
            _ if company.is_asked => &[("y", "accept"), ("d", "decline")],
            true if play.own_seats().next().is_none() => &[("t", "review")],
            true => &[("n", "rematch"), ("t", "review")],
            false if play.own_seats().next().is_none() => &[],
            false => &[("arrows", "move"), ("Enter", "play"), ("u", "take back"), ("x", "resign")],
        },
        _ if play.game().status().is_over() => {
            &[("n", "next game"), ("t", "review"), ("u", "undo")]
        }
        Some(_) => {
            &[("arrows", "move"), ("Enter", "play"), ("u", "undo"), ("t", "hint"), ("v", "coach")]
        }
        None => &[pause, ("m", "move now"), ("u", "undo")],
    };
    [particular, &[("Esc", "menu"), ("?", "help"), ("q", "quit")]].concat()
}
