//! The renderer: the observer that draws the grid, the cursor, the turn indicator and the banner.

use ratatui::layout::Rect;

use super::board::{BoardWidget, Look, draw_labels};
use super::screens::game::key_bar::key_hints;
use super::screens::game::state::{GameScreenState, is_simple};
use super::widgets::{GameLayout, Notice, banner, draw_keys, draw_title, panel, scoreboard};
use super::{Canvas, centred};
use crate::engine::{Seat, Sign};
use crate::session::{Observer, Snapshot, Update};
use crate::table::{Headline, OnlineStatus, Request, TableSender, TableView};
use crate::text::{Phrase, ideas, words};

/// Observes the session of the table on the screen. Only the event loop may touch the terminal, so
/// the work has two halves: `notify` sends the new [`TableView`] to the loop, and the loop calls
/// `draw` with that view.
pub(super) struct Renderer(TableSender);

impl Observer for Renderer {
    fn notify(&mut self, update: &Update, snapshot: &Snapshot) {
        self.0.send_update(update, snapshot);
    }
}

impl Renderer {
    pub(super) fn new(sender: TableSender) -> Self {
        Self(sender)
    }

    /// Draws the game screen. The picture depends on `view` and `state`, and on nothing else.
    pub(super) fn draw(view: &TableView, state: &GameScreenState, canvas: &mut Canvas) {
        let (layout, game) = (state.layout(view, canvas.area()), view.game());
        let styles = canvas.styles.for_match(view.snapshot.match_state(), game.rules());
        let canvas = &mut canvas.with_styles(&styles);
        draw_title(canvas, layout.title, game.rules());
        draw_banner(view, state.picker.chosen_mark, canvas, layout.banner);
        let hint = state.hint_for(game);
        let idea = hint
            .and_then(|hint| ideas::of_hint(hint, game))
            .map(|words| words.words(Look::of(game).naming()));
        if let Some(mut area) = layout.panel {
            if layout.title.is_empty() {
                area = panel::draw_name(canvas, area, game.rules());
            }
            let rest = scoreboard::draw_rows(canvas, area, view);
            match &idea {
                Some(words) => panel::draw_words(canvas, rest, "The idea", words),
                None => panel::draw_moves(canvas, rest, game),
            }
        }
        if let Some(cards) = layout.cards {
            scoreboard::draw_cards(canvas, cards, view);
        }
        if let Some(row) = layout.strip {
            scoreboard::draw_strip(canvas, row, view);
        }
        match idea.filter(|words| layout.panel.is_none() && words.len() <= layout.keys.width.into())
        {
            Some(words) => Notice::Advice(words.into()).draw(canvas, layout.keys),
            None => draw_keys(canvas, layout.keys, &key_hints(view, state)),
        }

        let Some(geometry) = layout.board_or_too_small(canvas) else { return };
        let shows_cursor = view.has_own_seat() && !game.status().is_over();
        let mark_to_place = state.picker.chosen_mark.or(game.status().turn());
        let board = BoardWidget {
            marks: None,
            game,
            cursor: shows_cursor.then_some(state.picker.cursor),
            mover: if view.own_turn().is_some() { mark_to_place } else { None },
            held: state.picker.held_piece(),
            motion: &state.motion,
            has_labels: state.has_labels(game),
            has_numbers: state.has_details && !is_simple(game),
        };
        board.draw(canvas, geometry);
        if let Some(coach) = &state.coach {
            coach.notes().for_picker(&state.picker).draw(canvas, geometry, game);
        }
        if let Some(insight) = hint.and_then(|hint| hint.insight.as_ref()) {
            draw_labels(canvas, geometry, game, &ideas::labels(insight));
        }
        draw_message(view, state, canvas, &layout);
        if let Some(warning) = &state.warning {
            let row = if layout.title.is_empty() { layout.message } else { layout.title };
            canvas.fill(row, ' ', canvas.styles.page);
            Notice::Problem(warning.clone().into()).draw(canvas, row);
        }
    }
}

/// Draws the turn indicator or the result. `chosen_mark` is the mark that the player is about to
/// place, in a game where the mover chooses between X and O.
fn draw_banner(view: &TableView, chosen_mark: Option<Seat>, canvas: &mut Canvas, area: Rect) {
    let placing = chosen_mark.map(|mark| format!("places an {mark}"));
    let is_away = |online: &OnlineStatus| {
        let turn = view.snapshot.actor();
        turn.is_some_and(|seat| online.connected.get(seat.index()) == Some(&false))
    };
    // The words after the name of the player to move. The first of the pair is `Some` if the turn
    // is that of a person at this keyboard, and the second is `Some` if the game is online.
    let activity = match (view.own_turn(), &view.status.online) {
        (_, Some(online)) if online.has_free_seat => {
            let row = centred(area, area.width, 1);
            return Notice::Advice("Waiting for players".into()).draw(canvas, row);
        }
        (Some(_), Some(_)) => placing.as_deref().unwrap_or("(you)"),
        _ if view.status.pause.is_some() => "(paused)",
        (Some(_), None) if view.status.is_busy => "is waiting…",
        (Some(_), None) => placing.as_deref().unwrap_or_default(),
        (None, Some(online)) if is_away(online) => "is away",
        (None, Some(online)) if !online.accepts_moves => "",
        _ => "is thinking…",
    };
    match words::series_result(&view.snapshot) {
        Some(result) => banner::draw_series(canvas, area, &view.snapshot, &result),
        None if view.snapshot.stage().is_some() => {
            banner::draw_opening(canvas, area, &view.snapshot, activity)
        }
        None => banner::draw(canvas, area, view.commentary(), activity),
    }
}

/// Draws the row under the board: an open prompt, or else the most pressing message.
fn draw_message(
    view: &TableView,
    state: &GameScreenState,
    canvas: &mut Canvas,
    layout: &GameLayout,
) {
    let area = layout.message;
    let has_scoreboard = layout.panel.is_some() || layout.strip.is_some() || layout.cards.is_some();
    // The headline says what the game is waiting for, such as a player or the answer to an offer.
    let headline = view.status.headline.as_ref();
    if state.picker.draw_prompt(canvas, area, view.game()) {
        return;
    }
    // The arms are in order of urgency. A mere report gives way to almost anything else.
    let notice = match (state.questions.confirming(), &state.notice) {
        (Some(Request::Resign), _) => Notice::Advice("Resign this game? y/n".into()),
        (Some(_), _) => Notice::Advice("Leave this game for the next? y/n".into()),
        (_, problem @ Notice::Problem(_)) => problem.clone(),
        // In a narrow window, an invitation keeps only the part to type.
        _ if let Some(Headline::Invitation(invite)) = headline
            && invite.to_string().chars().count() > area.width.into() =>
        {
            Notice::Advice(invite.command.trim_start_matches("tictactoe ").into())
        }
        _ if let Some(Headline::Offer(words)) = headline => Notice::Advice(words.clone()),
        _ if let Some(headline) = headline => Notice::Advice(headline.to_string().into()),
        (_, Notice::Report(_) | Notice::None)
            if let Some(why) = why_cursor_is_forbidden(view, state) =>
        {
            Notice::Advice(why.into())
        }
        (_, Notice::Report(_) | Notice::None)
            if let Some(words) = value_under_cursor(view, state) =>
        {
            Notice::Report(words)
        }
        (_, Notice::Report(_) | Notice::None)
            if !has_scoreboard && view.game().status().is_over() =>
        {
            Notice::Report(words::score(&view.snapshot).into())
        }
        (_, Notice::Report(_) | Notice::None)
            if !has_scoreboard && !view.status.clocks.is_empty() =>
        {
            return scoreboard::draw_clocks(canvas, area, view);
        }
        (_, notice) => notice.clone(),
    };
    notice.draw_named(canvas, area, state.naming(view.game()));
}

/// Why the player may not play on the cell under the cursor, if a rule forbids it, as in renju.
fn why_cursor_is_forbidden(view: &TableView, state: &GameScreenState) -> Option<String> {
    view.own_turn()?;
    view.game().signs().into_iter().find_map(|(cell, sign)| match sign {
        Sign::Forbidden(_) if cell == state.picker.cursor => Some(sign.of(cell)),
        _ => None,
    })
}

/// How good the coach finds the move under the cursor, in words. The board shows that too, but a
/// small cell has room only for `+`, `=` or `-`.
fn value_under_cursor(view: &TableView, state: &GameScreenState) -> Option<Phrase> {
    view.own_turn()?;
    state.coach.as_ref()?.words_for(state.picker.move_under_cursor(view.game())?, view.game())
}
