//! Draws the analysis board. Beside it stand the best moves, the whole game, and the review.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Text};

use super::AnalysisScreen;
use crate::study::coach::BEST_FEW;
use crate::study::{move_list, reviewing};
use crate::text::{words, wrap};
use crate::tui::Canvas;
use crate::tui::board::{BoardNotes, BoardWidget, Look};
use crate::tui::coach_notes::CoachNotes;
use crate::tui::key_lists::those_that_work;
use crate::tui::widgets::move_list::MoveList;
use crate::tui::widgets::{
    Beside, GameLayout, KeyHint, Notice, banner, best_moves, chart, draw_keys, draw_title, panel,
};

/// From this many rows on, the panel has more moves and a taller chart.
const TALL: u16 = 28;
/// Below this many, it has no chart.
const LOW: u16 = 18;

/// Each part of the panel has its heading in the row above it, and is empty if it isn't shown.
pub(super) struct AnalysisLayout {
    pub(super) game: GameLayout,
    pub(super) best: Rect,
    pub(super) moves: Rect,
    chart: Rect,
    words: Rect,
}

impl AnalysisScreen {
    pub(super) fn layout(&self, window: Rect) -> AnalysisLayout {
        let (game, players) = (self.board.game(), &self.board.record().players);
        let humans = game.rules().seats().filter(|seat| players[seat.index()].is_human());
        let layout =
            GameLayout::new(window, game, self.picker.viewport(game, humans), Beside::Analysis);
        let panel = layout.panel.unwrap_or_default();
        let (best_moves, reach) = if panel.height >= TALL { (BEST_FEW as u16, 2) } else { (3, 1) };
        let has_review = game.rules().players() == 2 && self.board.main_line().plies() > 0;
        let best = if self.notes.is_some() { best_moves + 1 } else { 0 };
        let chart = if has_review && panel.height >= LOW { chart::height(reach) } else { 0 };
        let words = if has_review { 110 / panel.width.max(1) } else { 0 };
        let rows = [
            Length(best.min(1)),
            Length(best),
            Length(1),
            Fill(1),
            Length(words.min(1)),
            Length(chart),
            Length(words),
        ];
        let [_, best, _, moves, _, chart, words] = panel.layout(&Layout::vertical(rows));
        AnalysisLayout { game: layout, best, moves, chart, words }
    }

    pub(super) fn with_move_list<T>(&self, area: Rect, then: impl FnOnce(&MoveList) -> T) -> T {
        let naming = Look::of(self.board.game()).naming();
        let paragraphs = move_list::paragraphs(
            self.board.tree(),
            self.board.game().rules(),
            &self.review.review,
            naming,
        );
        then(&MoveList::new(area, &paragraphs, self.board.node()))
    }

    /// The notes would give the quiz away.
    fn shown_notes(&self) -> Option<&CoachNotes> {
        self.notes.as_ref().filter(|_| self.quiz.is_none())
    }

    pub(super) fn draw_all(&self, canvas: &mut Canvas) {
        let (game, all) = (self.board.game(), self.layout(canvas.area()));
        let layout = &all.game;
        draw_title(canvas, layout.title, game.rules());
        let placing = self
            .picker
            .letter
            .filter(|_| self.is_exploring)
            .map(|letter| format!("places an {letter}"));
        banner::draw(
            canvas,
            layout.banner,
            game,
            &self.board.record().players,
            &placing.unwrap_or_default(),
        );
        if layout.panel.is_some() {
            self.draw_panel(canvas, &all);
        }
        draw_keys(canvas, layout.keys, &self.key_hints());

        let Some(geometry) = layout.board_or_too_small(canvas) else { return };
        let has_cursor = self.is_exploring && !game.status().is_over();
        BoardWidget {
            cursor: has_cursor.then_some(self.picker.cursor),
            mover: self.picker.letter.or(game.status().turn()).filter(|_| has_cursor),
            held: self.picker.held_piece(),
            has_labels: true,
            has_numbers: self.has_numbers,
            ..BoardWidget::of(game)
        }
        .draw(canvas, geometry);
        if let Some(coach) = self.shown_notes() {
            let listed = layout.panel.map(|_| best_moves::shown(&coach.analysis, all.best).len());
            let notes = BoardNotes { listed, ..coach.notes() };
            if self.is_exploring { notes.for_picker(&self.picker) } else { notes }
                .draw(canvas, geometry, game);
        }
        if !self.picker.draw_prompt(canvas, layout.message, game) {
            self.message(layout.panel.is_some())
                .named(Look::of(game).naming(), game)
                .draw(canvas, layout.message);
        }
    }

    fn draw_panel(&self, canvas: &mut Canvas, layout: &AnalysisLayout) {
        let (game, main_line, review) =
            (self.board.game(), self.board.main_line(), &self.review.review);
        let heading = |canvas: &mut Canvas, part: Rect, heading: &str, state: &str| {
            let row = Rect { y: part.y.saturating_sub(1), height: 1, ..part };
            panel::section(canvas, row, heading, 0);
            canvas.line(row, Line::styled(state, canvas.styles.muted).right_aligned());
        };
        if let Some(notes) = self.notes.as_ref().filter(|_| !layout.best.is_empty()) {
            let analysis = &notes.analysis;
            let has_guesses = analysis.highlights().iter().any(|it| it.outlook.value().is_none());
            let state = match notes.is_thinking() {
                _ if self.quiz.is_some() => " hidden".into(),
                true if has_guesses => format!(" thinking… {}", analysis.depth),
                true => " thinking…".into(),
                false if has_guesses || analysis.candidates.is_empty() => String::new(),
                false => " proven".into(),
            };
            heading(canvas, layout.best, "Best moves", &state);
            best_moves::draw(canvas, layout.best, analysis, game);
        }
        heading(canvas, layout.moves, "Moves", "");
        self.with_move_list(layout.moves, |list| list.draw(canvas, game));
        if !layout.words.is_empty() {
            let state = match self.review.is_thinking() {
                true => " thinking…".into(),
                false => format!(" {}", words::count(review.mistakes.len(), "mistake")),
            };
            heading(canvas, Rect { y: layout.chart.y, ..layout.words }, "Review", &state);
            chart::draw(canvas, layout.chart, review, main_line, self.board.steps_on_main_line());
            let words = Look::of(game).naming().apply(&self.verdict(), game.rules().size());
            let style = if self.mistake().is_some() {
                canvas.styles.warning.not_bold()
            } else {
                canvas.styles.text
            };
            canvas.render(
                layout.words,
                Text::from_iter(wrap(&words, layout.words.width)).style(style),
            );
        }
    }

    /// The review's word on the mistake in view, or on how the game ended, or on the game.
    fn verdict(&self) -> String {
        let (review, game) = (&self.review.review, self.board.main_line());
        let is_at_the_end =
            self.board.is_on_main_line() && self.board.position() + 1 >= game.plies();
        match self.mistake() {
            // The reason may name the answer.
            Some(mistake) if self.quiz.is_some() => reviewing::charge(mistake, game) + ".",
            Some(mistake) => reviewing::mistake(mistake, game),
            None if let Some(words) =
                reviewing::last_slip(review, game).filter(|_| is_at_the_end) =>
            {
                words
            }
            None if review.mistakes.is_empty()
                && (self.review.is_thinking() || review.judgements.is_empty()) =>
            {
                String::new()
            }
            None => reviewing::summary(review, game),
        }
    }

    /// The row under the board.
    fn message(&self, has_panel: bool) -> Notice {
        let (board, game, record) = (&self.board, self.board.game(), self.board.record());
        let is_at_the_end = board.is_at_end() && board.is_on_main_line();
        let under_cursor = || {
            let mv = self.picker.move_under_cursor(game).filter(|_| self.is_exploring)?;
            self.shown_notes()?.words_for(mv, game)
        };
        let judgement = self.review.review.judgements.get(board.position()).copied().flatten();
        let judgement = judgement.filter(|_| board.is_on_main_line() && !game.status().is_over());
        let parts = [
            self.file.as_ref().and_then(|file| file.progress()),
            Some(board.progress()),
            judgement.map(|judgement| reviewing::judgement(judgement, game)),
            record.remark().filter(|_| is_at_the_end).or_else(|| board.last_step()),
        ];
        let progress = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        match (&self.notice, record.remark()) {
            _ if self.is_about_to_delete => {
                Notice::Advice("Press it again to delete this move and all that follow it".into())
            }
            (Notice::Report(_) | Notice::Advice(_) | Notice::Problem(_), _) => self.notice.clone(),
            _ if let Some(quiz) = &self.quiz => quiz.notice(board.main_line()),
            (_, Some(flaw)) if record.flaw.is_some() && board.position() == 0 => {
                Notice::Problem(flaw)
            }
            (_, Some(_)) if is_at_the_end => Notice::Advice(progress),
            _ if !has_panel
                && (is_at_the_end || self.mistake().is_some())
                && !self.verdict().is_empty() =>
            {
                Notice::Advice(self.verdict())
            }
            _ => Notice::Report(under_cursor().unwrap_or(progress)),
        }
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        if let Some(keys) = self.picker.key_hints() {
            return keys.to_vec();
        }
        let (board, keys) = (&self.board, self.keys());
        let (is_quiz, is_browsing, is_open) =
            (self.quiz.is_some(), !self.is_exploring, !board.game().status().is_over());
        let has_forks = board.tree().alternatives(board.node()).len() > 1;
        let hints = [
            (is_browsing, ("←→", "step")),
            (self.is_exploring, ("arrows", "move")),
            (self.is_exploring && keys.rules.has_choice_of_mark(), ("x o", "mark")),
            (self.is_exploring, ("Enter", "try")),
            (self.is_exploring && !is_quiz, ("u", "back")),
            (self.autoplay.is_some(), ("p", "stop")),
            (keys.has_mistake, ("w", "why")),
            (keys.has_mistake, ("f", if is_quiz { "tell me" } else { "find better" })),
            (is_browsing && !self.review.review.mistakes.is_empty(), ("m", "next mistake")),
            (
                is_browsing && !is_open && board.retry(&self.review.review).is_some(),
                ("t", "try again"),
            ),
            (is_browsing && is_open, ("x", "try moves")),
            (has_forks, ("[ ]", "others")),
            (!board.is_on_main_line(), ("+ -", "promote, delete")),
            (is_browsing && keys.has_more_games, ("n", "next game")),
            (is_browsing && is_open, ("Enter", "play on")),
            (is_browsing && is_open, ("y", "against a bot")),
            (is_browsing && self.autoplay.is_none(), ("p", "autoplay")),
        ];
        let escape = ("Esc", if self.is_exploring { "done" } else { "back" });
        let last = if self.is_exploring {
            [("q", "quit"), escape, ("?", "help")]
        } else {
            [escape, ("?", "help"), ("q", "quit")]
        };
        those_that_work(hints).chain(last).collect()
    }
}
