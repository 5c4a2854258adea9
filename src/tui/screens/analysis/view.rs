//! Draws the analysis screen: the board, and a panel with the best moves, the move list and the
//! review.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Text};

use super::AnalysisScreen;
use crate::bot::ideas::Insight;
use crate::study::coach::BEST_FEW;
use crate::study::{Quiz, move_list, review_words};
use crate::text::{Phrase, ideas, phrase, words, wrap_prose};
use crate::tui::Canvas;
use crate::tui::board::{BoardNotes, BoardWidget, Look, draw_labels};
use crate::tui::coach_notes::CoachNotes;
use crate::tui::key_lists::those_that_work;
use crate::tui::widgets::move_list::MoveList;
use crate::tui::widgets::{
    Beside, GameLayout, KeyHint, Notice, banner, best_moves, chart, draw_keys, draw_title, panel,
};

/// A panel with at least this many rows lists more of the best moves, and has a taller chart.
const TALL_PANEL_ROWS: u16 = 28;
/// A panel with fewer rows than this has no chart.
const LEAST_ROWS_FOR_CHART: u16 = 18;
/// The least room for the review's comment, in characters, so that the panel seldom shifts.
const COMMENT_LENGTH: u16 = 110;
/// However long the review's comment is, the list of moves keeps its heading and two rows.
const LEAST_ROWS_FOR_MOVES: u16 = 3;

/// Where everything is. The last five areas are the parts of the panel, from top to bottom. A part
/// is empty if it isn't shown, and its heading is in the row above it.
pub(super) struct AnalysisLayout {
    pub(super) game: GameLayout,
    pub(super) best: Rect,
    pub(super) moves: Rect,
    prose: Rect,
    chart: Rect,
    review_comment: Rect,
}

impl AnalysisScreen {
    pub(super) fn layout(&self, window: Rect) -> AnalysisLayout {
        let (game, players) = (self.board().game(), &self.board().record().players);
        let humans = game.rules().seats().filter(|seat| players[seat.index()].is_human());
        let layout =
            GameLayout::new(window, game, self.picker.viewport(game, humans), Beside::Analysis);
        let panel = layout.panel.unwrap_or_default();
        let (best_move_count, rows_above_axis) =
            if panel.height >= TALL_PANEL_ROWS { (BEST_FEW as u16, 2) } else { (3, 1) };
        let has_review = game.rules().players() == 2 && self.board().main_line().plies() > 0;
        // What a person wrote takes the chart's room, and up to a third of the panel.
        let prose_rows =
            wrap_prose(&self.prose(), panel.width).len().min((panel.height / 3).into()) as u16;
        let least_comment_rows = if has_review { COMMENT_LENGTH / panel.width.max(1) } else { 0 };
        let comment = self.review_comment().words(Look::of(game).naming());
        let most_comment_rows = panel.height.saturating_sub(LEAST_ROWS_FOR_MOVES + prose_rows + 2);
        let comment_rows = (wrap_prose(&comment, panel.width).len() as u16)
            .min(most_comment_rows)
            .max(least_comment_rows);
        // A long explanation takes the chart's room, and then that of the best moves.
        let spare_rows = most_comment_rows.saturating_sub(comment_rows);
        let is_comment_long = comment_rows > least_comment_rows;
        // Under the best moves is one more row, which sums up the other moves.
        let has_best = self.notes.is_some()
            && (!is_comment_long || (spare_rows > best_move_count && !game.status().is_over()));
        let best_rows = if has_best { best_move_count + 1 } else { 0 };
        let has_chart = has_review
            && panel.height >= LEAST_ROWS_FOR_CHART + 2 * prose_rows
            && (!is_comment_long || spare_rows > best_rows + chart::height(rows_above_axis));
        let chart_rows = if has_chart { chart::height(rows_above_axis) } else { 0 };
        // A part that has no rows has no heading either.
        let heading_for = |rows: u16| Length(rows.min(1));
        let rows = [
            heading_for(best_rows),
            Length(best_rows),
            Length(1),
            Fill(1),
            heading_for(prose_rows),
            Length(prose_rows),
            heading_for(comment_rows),
            Length(chart_rows),
            Length(comment_rows),
        ];
        let [_, best, _, moves, _, prose, _, chart, review_comment] =
            panel.layout(&Layout::vertical(rows));
        AnalysisLayout { game: layout, best, moves, prose, chart, review_comment }
    }

    /// What is written about the position in view, or the comment that is being typed.
    fn prose(&self) -> String {
        match self.writing.as_ref().and_then(|writing| writing.comment()) {
            Some(typed) => typed,
            // It may give the quiz's answer away.
            None if self.is_in_quiz() => String::new(),
            None => self.board().prose(),
        }
    }

    /// Lays out the move list in `area`, and calls `then` with it. The list borrows its text, so it
    /// can't be returned.
    pub(super) fn with_move_list<T>(&self, area: Rect, then: impl FnOnce(&MoveList) -> T) -> T {
        let naming = Look::of(self.board().game()).naming();
        let paragraphs = move_list::paragraphs(
            self.board().tree(),
            self.board().game().rules(),
            self.review_job.review(),
            naming,
        );
        then(&MoveList::new(area, &paragraphs, self.board().node(), self.board().game()))
    }

    /// The coach's notes for the board. They are hidden during a quiz, since they would give it
    /// away.
    fn shown_notes(&self) -> Option<&CoachNotes> {
        self.notes.as_ref().filter(|_| !self.is_in_quiz())
    }

    pub(super) fn draw_all(&self, canvas: &mut Canvas) {
        let styles = canvas
            .styles
            .for_match(&self.board().record().match_state, self.board().game().rules());
        let canvas = &mut canvas.with_styles(&styles);
        let (game, areas) = (self.board().game(), self.layout(canvas.area()));
        let layout = &areas.game;
        match self.board().record().title() {
            Some(title) => {
                canvas.line(layout.title, Line::styled(title, canvas.styles.text.bold()).centered())
            }
            None => draw_title(canvas, layout.title, game.rules()),
        }
        // In some games the mover chooses whether to place an X or an O.
        let chosen_mark = match self.picker.chosen_mark {
            Some(letter) if self.is_exploring => format!("places an {letter}"),
            _ => String::new(),
        };
        banner::draw(canvas, layout.banner, self.board().commentary(), &chosen_mark);
        if layout.panel.is_some() {
            self.draw_panel(canvas, &areas);
        }
        draw_keys(canvas, layout.keys, &self.key_hints());

        if let Some(warning) = self.controller.save_failure() {
            let top_row = Rect { height: 1, ..canvas.area() };
            canvas.fill(top_row, ' ', canvas.styles.page);
            Notice::Problem(warning.to_string().into()).draw(canvas, top_row);
        }

        let Some(geometry) = layout.board_or_too_small(canvas) else { return };
        let has_cursor = self.is_exploring && !game.status().is_over();
        BoardWidget {
            cursor: has_cursor.then_some(self.picker.cursor),
            mover: self.picker.chosen_mark.or(game.status().turn()).filter(|_| has_cursor),
            held: self.picker.held_piece(),
            has_labels: true,
            has_numbers: self.has_numbers,
            ..BoardWidget::of(game)
        }
        .draw(canvas, geometry);
        // The coach's letters would be taken for labels, so the board has only one of the two.
        if let Some(note) = self.board().note().filter(|note| !note.labels.is_empty()) {
            draw_labels(canvas, geometry, game, &note.labels);
        } else if let Some(insight) = self.insight_in_view() {
            draw_labels(canvas, geometry, game, &ideas::labels(insight));
        } else if let Some(coach) = self.shown_notes() {
            let listed = layout.panel.map(|_| best_moves::shown(&coach.analysis, areas.best).len());
            let notes = BoardNotes { listed, ..coach.notes() };
            let notes = if self.is_exploring { notes.for_picker(&self.picker) } else { notes };
            notes.draw(canvas, geometry, game);
        }
        if let (Some(writing), Notice::None) = (&self.writing, &self.notice) {
            writing.draw(canvas, layout.message);
        } else if !self.picker.draw_prompt(canvas, layout.message, game) {
            let message = self.message(layout.panel.is_some());
            message.draw_named(canvas, layout.message, Look::of(game).naming());
        }
    }

    fn draw_panel(&self, canvas: &mut Canvas, layout: &AnalysisLayout) {
        let (game, main_line, review) =
            (self.board().game(), self.board().main_line(), self.review_job.review());
        let heading = |canvas: &mut Canvas, part: Rect, heading: &str, state: &str| {
            let row = Rect { y: part.y.saturating_sub(1), height: 1, ..part };
            panel::section(canvas, row, heading, 0);
            canvas.line(row, Line::styled(state, canvas.styles.muted).right_aligned());
        };
        if let Some(notes) = &self.notes
            && !layout.best.is_empty()
        {
            let analysis = &notes.analysis;
            let has_estimates =
                analysis.highlights().iter().any(|best| best.outlook.value().is_none());
            let state = match notes.is_thinking() {
                _ if self.is_in_quiz() => " hidden".into(),
                true if has_estimates => format!(" thinking… {}", analysis.depth),
                true => " thinking…".into(),
                false if has_estimates || analysis.candidates.is_empty() => String::new(),
                false => " proven".into(),
            };
            let mover = game.status().turn().map(|seat| game.rules().side_name(seat));
            let title = mover.map_or("Best moves".into(), |side| format!("Best for {side}"));
            heading(canvas, layout.best, &title, &state);
            best_moves::draw(canvas, layout.best, analysis, game);
        }
        heading(canvas, layout.moves, "Moves", "");
        self.with_move_list(layout.moves, |list| list.draw(canvas, game));
        if !layout.prose.is_empty() {
            let lines = wrap_prose(&self.prose(), layout.prose.width);
            let hidden = lines.len().saturating_sub(layout.prose.height.into());
            heading(
                canvas,
                layout.prose,
                "Notes",
                if hidden > 0 && self.writing.is_none() { " i: all" } else { "" },
            );
            // A comment grows at its end, so that is what its writer sees.
            let skipped = if self.writing.is_some() { hidden } else { 0 };
            canvas.render(layout.prose, Text::from_iter(lines.into_iter().skip(skipped)));
        }
        if !layout.review_comment.is_empty() {
            let state = match self.review_job.is_thinking() {
                true => " thinking…".into(),
                false => format!(" {}", words::count(review.mistakes.len(), "mistake")),
            };
            heading(canvas, Rect { y: layout.chart.y, ..layout.review_comment }, "Review", &state);
            chart::draw(canvas, layout.chart, review, main_line, self.board().steps_on_main_line());
            let words = self.review_comment().words(Look::of(game).naming());
            let style = if self.mistake().is_some() {
                canvas.styles.warning.not_bold()
            } else {
                canvas.styles.text
            };
            canvas.render(
                layout.review_comment,
                Text::from_iter(wrap_prose(&words, layout.review_comment.width)).style(style),
            );
        }
    }

    /// The idea that the review's comment explains, whose cells are marked on the board.
    fn insight_in_view(&self) -> Option<&Insight> {
        match self.mistake() {
            _ if self.is_exploring => None,
            Some(mistake) => mistake.insight.as_ref(),
            None => self
                .review_job
                .review()
                .ending
                .as_ref()
                .filter(|ending| self.is_near_the_end() && !ending.is_a_slip()),
        }
    }

    /// Whether the game's last move is in view, or the one before it.
    fn is_near_the_end(&self) -> bool {
        self.board().is_on_main_line()
            && self.board().steps_played() + 1 >= self.board().main_line().plies()
    }

    /// What the review says of the mistake in view, or else of the whole game. At the game's end, it
    /// says how that came about and what to learn. It is empty while there is nothing to say.
    fn review_comment(&self) -> Phrase {
        let (review, game) = (self.review_job.review(), self.board().main_line());
        match self.mistake() {
            // During the quiz the mistake's reason is left out, since it may name the answer.
            Some(mistake) if self.is_in_quiz() => {
                phrase!("{}.", review_words::headline(mistake, game))
            }
            Some(_)
                if !self.board().is_on_main_line()
                    && let Some(words) = self.controller.idea_in_view(review) =>
            {
                words
            }
            Some(mistake) => review_words::mistake(mistake, game),
            None => {
                let is_too_soon = review.mistakes.is_empty()
                    && (self.review_job.is_thinking() || review.judgements.is_empty());
                let summary = (!is_too_soon).then(|| review_words::summary(review, game));
                if !self.is_near_the_end() {
                    return summary.unwrap_or_default();
                }
                let takeaway = review_words::takeaway(review, game).map(Phrase::from);
                let parts = [
                    review_words::last_slip(review, game).or(summary),
                    review_words::ending(review, game),
                    takeaway,
                ];
                Phrase::join(parts.into_iter().flatten(), "\n")
            }
        }
    }

    /// The row under the board: the most pressing of the things that there are to say.
    fn message(&self, has_panel: bool) -> Notice {
        let (board, record) = (self.board(), self.board().record());
        let is_at_the_end = board.is_at_end() && board.is_on_main_line();
        if self.is_about_to_delete {
            return Notice::Advice(
                "Press it again to delete this move and all that follow it".into(),
            );
        }
        if !matches!(self.notice, Notice::None) {
            return self.notice.clone();
        }
        if let Some(quiz) = self.controller.quiz() {
            return self.quiz_message(quiz);
        }
        // A remark says how the game differs from its file. If an illegal move cut the game short,
        // that is said at the start. At the end, the line of progress includes any remark.
        match record.remark() {
            Some(remark) if record.flaw.is_some() && board.steps_played() == 0 => {
                return Notice::Problem(remark.into());
            }
            Some(_) if is_at_the_end => return Notice::Advice(self.progress()),
            _ => {}
        }
        // Without a panel, this row is the only place for notes, and for the review's comment.
        if !has_panel && !self.prose().is_empty() {
            return Notice::Advice(self.prose().replace('\n', " ").into());
        }
        let is_comment_relevant = is_at_the_end || self.mistake().is_some();
        if !has_panel && is_comment_relevant && !self.review_comment().is_empty() {
            return Notice::Advice(
                self.review_comment()
                    .words(Look::of(board.game()).naming())
                    .replace('\n', " ")
                    .into(),
            );
        }
        Notice::Report(self.value_under_cursor().unwrap_or_else(|| self.progress()))
    }

    fn quiz_message(&self, quiz: &Quiz) -> Notice {
        let game = self.board().main_line();
        match &quiz.rejected {
            _ if self.judging.is_some() => Notice::Report("Thinking…".into()),
            Some((mv, ruling)) => {
                Notice::Problem(review_words::ruling(ruling, &quiz.mistake, *mv, game))
            }
            None => Notice::Advice(review_words::task(&quiz.mistake, game).into()),
        }
    }

    /// The coach's value of the move under the cursor, in words.
    fn value_under_cursor(&self) -> Option<Phrase> {
        let game = self.board().game();
        let mv = self.picker.move_under_cursor(game).filter(|_| self.is_exploring)?;
        self.shown_notes()?.words_for(mv, game)
    }

    /// A line such as "Game 1 of 2 · Move 3 of 7 · a proven win for X · X plays b2".
    fn progress(&self) -> Phrase {
        let (board, game) = (self.board(), self.board().game());
        let is_at_the_end = board.is_at_end() && board.is_on_main_line();
        let judgement =
            self.review_job.review().judgements.get(board.steps_played()).copied().flatten();
        let judgement = judgement.filter(|_| board.is_on_main_line() && !game.status().is_over());
        let first_parts = [
            self.file.as_ref().and_then(|file| file.progress()),
            Some(board.progress()),
            judgement.map(|judgement| review_words::judgement(judgement, game)),
        ];
        let remark = board.record().remark().filter(|_| is_at_the_end);
        let last_part = remark.map(Phrase::from).or_else(|| board.last_step());
        Phrase::join(first_parts.into_iter().flatten().map(Phrase::from).chain(last_part), " · ")
    }

    /// The keys for the bottom row.
    fn key_hints(&self) -> Vec<KeyHint> {
        if let Some(keys) = self.picker.key_hints() {
            return keys.to_vec();
        } else if self.writing.is_some() {
            let new_line = self
                .writing
                .as_ref()
                .and_then(|writing| writing.comment())
                .map(|_| ("Ctrl-J", "new line"));
            return new_line
                .into_iter()
                .chain([("Ctrl-U", "clear"), ("Enter", "done"), ("Esc", "cancel")])
                .collect();
        }
        let (board, keys) = (self.board(), self.keys());
        let (is_in_quiz, is_browsing, can_move) =
            (self.is_in_quiz(), !self.is_exploring, !board.game().status().is_over());
        let has_forks = board.tree().alternatives(board.node()).len() > 1;
        let review = self.review_job.review();
        let has_idea_ahead = self.insight_in_view().is_some()
            && keys.has_mistake
            && self.controller.idea_in_view(review).is_none();
        // Each hint comes with the condition under which it is shown.
        let hints = [
            (is_browsing, ("←→", "step")),
            (self.is_exploring, ("arrows", "move")),
            (self.is_exploring && keys.rules.has_choice_of_mark(), ("x o", "mark")),
            (self.is_exploring, ("Enter", "try")),
            (self.is_exploring && !is_in_quiz, ("u", "back")),
            (board.main_line().history().is_empty(), ("s", "set up")),
            (!is_in_quiz && board.is_a_study(), (";", "comment")),
            (self.autoplay.is_some(), ("p", "stop")),
            (board.has_deleted_moves(), ("=", "restore")),
            (is_browsing && has_idea_ahead, (">", "see it")),
            (keys.has_mistake, ("w", "why")),
            (keys.has_mistake, ("f", if is_in_quiz { "tell me" } else { "find better" })),
            (is_browsing && !self.review_job.review().mistakes.is_empty(), ("m", "next mistake")),
            (
                is_browsing && !can_move && board.retry(self.review_job.review()).is_some(),
                ("t", "try again"),
            ),
            (is_browsing && self.controller.lesson(review).is_some(), ("o", "lesson")),
            (is_browsing && can_move, ("x", "try moves")),
            (has_forks, ("[ ]", "others")),
            (!board.is_on_main_line(), ("+ -", "promote, delete")),
            (is_browsing && keys.has_more_games, ("n", "next game")),
            (is_browsing && can_move, ("Enter", "play on")),
            (is_browsing && can_move, ("y", "opponent")),
            (is_browsing && self.autoplay.is_none(), ("p", "autoplay")),
        ];
        let escape = (
            "Esc",
            match (self.is_exploring, self.is_first_screen) {
                (true, _) => "done",
                (false, true) => "menu",
                (false, false) => "back",
            },
        );
        let last = if self.is_exploring {
            [("q", "quit"), escape, ("?", "help")]
        } else {
            [escape, ("?", "help"), ("q", "quit")]
        };
        those_that_work(hints).chain(last).collect()
    }
}
