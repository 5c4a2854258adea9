//! The renderer: a picture of the latest snapshot, and of the screen's own state.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::{Mode, Play};
use crate::text::words;
use crate::tui::board::BoardView;
use crate::tui::canvas::{Canvas, centred};
use crate::tui::widgets::bars::{self, KeyHint, Notice};
use crate::tui::widgets::{banner, panel};

pub(super) fn draw(play: &Play, canvas: &mut Canvas) {
    let (stage, game) = (play.stage(canvas.area()), play.game());
    match &play.warning {
        Some(warning) => Notice::Problem(warning.clone()).draw(canvas, stage.title),
        None => bars::draw_title(canvas, stage.title, game.rules()),
    }
    let doing = match play.mover() {
        Some(_) if play.table.is_busy() => "is waiting for a hint…",
        Some(_) => "",
        None if play.is_paused => "is paused",
        None => "is thinking…",
    };
    banner::draw(canvas, stage.banner, &play.now, doing);
    if let Some(area) = stage.panel {
        let rest = panel::draw_players(canvas, area, &play.now);
        panel::draw_moves(canvas, rest, game);
    }
    bars::draw_keys(canvas, stage.keys, &keys(play));

    let Some(geometry) = &stage.board else {
        return Notice::Problem("too small".into()).draw(canvas, stage.message);
    };
    let cursor = has_humans(play).then_some(play.cursor);
    BoardView { game, cursor, mover: play.mover() }.draw(canvas, geometry);
    draw_message(play, canvas, stage.message, stage.panel.is_some());
}

fn has_humans(play: &Play) -> bool {
    play.now.players().iter().any(|player| player.is_human())
}

fn draw_message(play: &Play, canvas: &mut Canvas, area: Rect, has_panel: bool) {
    match (&play.mode, &play.notice) {
        (Mode::Typing(field), _) => {
            let area = centred(area, 30, 1);
            canvas.line(area, Line::styled("Move: ", canvas.look.accent()));
            field.draw(canvas, Rect { x: area.x + 6, ..area }.intersection(area));
        }
        (Mode::AboutToResign, _) => {
            Notice::Advice("Press x again to resign".into()).draw(canvas, area)
        }
        (_, Notice::Report(_)) if !has_panel && play.game().status().is_over() => {
            Notice::Report(words::score(&play.now)).draw(canvas, area);
        }
        (_, notice) => notice.draw(canvas, area),
    }
}

fn keys(play: &Play) -> Vec<KeyHint> {
    let pause = ("p", if play.is_paused { "go on" } else { "pause" });
    let particular: &[KeyHint] = match play.mover() {
        _ if matches!(play.mode, Mode::Typing(_)) => {
            return vec![("Enter", "play"), ("Esc", "cancel")];
        }
        _ if play.game().status().is_over() => &[("n", "next game"), ("u", "undo")],
        Some(_) => &[("arrows", "move"), ("Enter", "play"), ("u", "undo"), ("t", "hint")],
        None => &[pause, ("m", "move now"), ("u", "undo")],
    };
    [particular, &[("Esc", "menu"), ("?", "help"), ("q", "quit")]].concat()
}
