//! Draws a puzzle: the board, and a panel with the task, remarks on the player's moves, and their
//! rating.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};

use super::PuzzleScreen;
use crate::engine::{BoardKind, Event};
use crate::study::lesson::Lesson;
use crate::study::practice::{Attempt, PuzzleOrigin, PuzzleSource, PuzzleState, Stage};
use crate::study::puzzle::Goal;
use crate::text::{Phrase, capitalised, ideas, words, wrap_prose};
use crate::tui::board::{BoardWidget, Look, draw_labels, draw_number};
use crate::tui::key_lists::those_that_work;
use crate::tui::keymap::Role;
use crate::tui::keymap::puzzle::role_in_puzzle;
use crate::tui::widgets::{
    Beside, GameLayout, KeyHint, Notice, banner, draw_keys, draw_page, draw_title, page_body, panel,
};
use crate::tui::{Canvas, Styles, centred};

/// A win in up to this many moves has a dot for each move, to show progress.
const MOST_DOTS: u32 = 10;
/// The columns that the banner needs to hold the task. In a narrower window the panel holds it.
const LEAST_WIDTH_FOR_TASK: u16 = 60;
/// The panel's first section has at least this many rows, so that the rating below it doesn't jump
/// about as the remarks change.
const LEAST_ROWS_FOR_REMARKS: u16 = 7;
/// The rows that the rating needs in large digits: a heading, three rows of digits, and the streak.
const ROWS_FOR_LARGE_RATING: u16 = 5;
/// The list of moves is shown only if it has room for its heading and two rows of moves.
const LEAST_ROWS_FOR_MOVES: u16 = 3;

impl PuzzleScreen {
    pub(super) fn layout(&self, attempt: &Attempt, window: Rect) -> GameLayout {
        let viewport =
            self.picker.viewport(&attempt.game, [attempt.puzzle.player_seat].into_iter());
        GameLayout::new(window, &attempt.game, viewport, Beside::Panel)
    }

    pub(super) fn draw_attempt(&self, canvas: &mut Canvas, attempt: &Attempt) {
        let (game, layout) = (&attempt.game, self.layout(attempt, canvas.area()));
        draw_title(canvas, layout.title, game.rules());
        let is_task_in_panel = layout.panel.is_some() && layout.banner.width < LEAST_WIDTH_FOR_TASK;
        let is_task_in_banner = !is_task_in_panel;
        self.draw_banner(canvas, layout.banner, attempt, is_task_in_banner);
        if let Some(mut area) = layout.panel {
            if layout.title.is_empty() {
                area = panel::draw_name(canvas, area, game.rules());
            }
            self.draw_panel(canvas, area, attempt, is_task_in_panel);
        } else if let Some(row) = layout.strip {
            let rest = if attempt.origin == PuzzleOrigin::Lesson {
                "Press ; for the text".into()
            } else {
                self.rating_and_streak(attempt)
            };
            let words = format!("{} · {rest}", self.heading(attempt));
            Notice::Report(words.into()).draw(canvas, row);
        }
        draw_keys(canvas, layout.keys, &self.key_hints(attempt));

        let Some(geometry) = layout.board_or_too_small(canvas) else { return };
        let may_move = attempt.stage == Stage::Solving && !attempt.has_more_to_show();
        BoardWidget {
            cursor: may_move.then_some(self.picker.cursor),
            mover: self.picker.chosen_mark.or(game.status().turn()).filter(|_| may_move),
            held: self.picker.held_piece(),
            motion: &self.motion,
            has_labels: true,
            ..BoardWidget::of(game)
        }
        .draw(canvas, geometry);
        draw_labels(canvas, geometry, game, &attempt.labels());
        if !self.picker.draw_prompt(canvas, layout.message, game) {
            let message = self.message(attempt, layout.panel.is_some());
            message.draw_named(canvas, layout.message, Look::of(game).naming());
        }
    }

    fn draw_banner(&self, canvas: &mut Canvas, area: Rect, attempt: &Attempt, shows_task: bool) {
        let (styles, game, palette) = (canvas.styles, &attempt.game, &canvas.styles.palette);
        let (words, colour) = match attempt.stage {
            Stage::Solved => ("★ Solved ★", palette.accent),
            Stage::Revealed => ("The solution", palette.text),
            Stage::Refuted => ("Not that one", palette.warning),
            Stage::Solving | Stage::Waiting => {
                let seat = game.status().turn().unwrap_or(attempt.puzzle.player_seat);
                let chip = Look::of(game).colour(styles, seat).chip();
                let turn = Span::styled(format!(" {} ", words::status_in_full(game)), chip);
                let task = Span::styled(format!(" {}", attempt.task()), styles.text.bold());
                let mut line =
                    Line::from_iter([turn].into_iter().chain(shows_task.then_some(task)));
                line.extend(
                    self.picker.chosen_mark.map(|mark| Span::raw(format!(" · placing an {mark}"))),
                );
                // If the line is too long, the task matters more than whose turn it is.
                if shows_task && line.width() > area.width.into() {
                    line.spans.remove(0);
                }
                return canvas.line(centred(area, area.width, 1), line.centered());
            }
        };
        banner::draw_bar(canvas, area, words, colour);
    }

    fn heading(&self, attempt: &Attempt) -> String {
        match attempt.origin {
            PuzzleOrigin::Lesson => self.controller.place_in_lesson().unwrap_or_default(),
            PuzzleOrigin::Generated => format!("Puzzle {}", self.controller.number()),
            PuzzleOrigin::Daily => format!("Daily, {}", self.controller.plan().today),
            PuzzleOrigin::Mistake { .. } => "From your own game".into(),
        }
    }

    /// A line such as "rating 820 (+20) · streak 1".
    fn rating_and_streak(&self, attempt: &Attempt) -> String {
        let game_progress = self.controller.game_progress();
        let Some(rating) = game_progress.earned_rating() else { return "no rating yet".into() };
        let change =
            attempt.rating_change.map(|points| format!(" ({points:+})")).unwrap_or_default();
        format!("rating {rating}{change} · streak {}", game_progress.streak)
    }

    fn draw_panel(&self, canvas: &mut Canvas, area: Rect, attempt: &Attempt, shows_task: bool) {
        let (styles, game) = (canvas.styles, &attempt.game);
        let paragraph = |text: Option<Phrase>, style: Style| {
            let text = text.unwrap_or_default().words(Look::of(game).naming());
            let lines = wrap_prose(&capitalised_if_a_column(&text), area.width);
            lines.into_iter().map(move |line| Line::styled(line, style))
        };
        let mut lines = Vec::from_iter(paragraph(
            shows_task.then(|| attempt.task().into()),
            styles.text.bold(),
        ));
        lines.extend(progress(styles, attempt));
        let remark_style = match attempt.stage {
            Stage::Refuted => styles.warning.not_bold(),
            Stage::Revealed => styles.text,
            _ => styles.accent,
        };
        let when_it_comes_back =
            self.controller.when_it_comes_back().filter(|_| attempt.is_finished());
        let remark_lines: Vec<_> = match &attempt.remark {
            Some(remark) => paragraph(Some(remark.clone()), remark_style).collect(),
            None if attempt.moves_found() > 0 || attempt.stage == Stage::Waiting => Vec::new(),
            None => {
                let introduction = attempt.reminder().unwrap_or_else(|| attempt.advice().into());
                paragraph(Some(introduction), styles.text).collect()
            }
        };
        if !remark_lines.is_empty() && !lines.is_empty() {
            lines.push(Line::default());
        }
        lines.extend(
            remark_lines
                .into_iter()
                .chain(paragraph(when_it_comes_back.map(Phrase::from), styles.muted)),
        );

        let rows = (lines.len() as u16).max(LEAST_ROWS_FOR_REMARKS);
        let (content, rest) = panel::section(canvas, area, &self.heading(attempt), rows);
        let is_cut_short = lines.len() > content.height.into();
        canvas.render(content, Text::from(lines));
        if is_cut_short && !content.is_empty() {
            let last_row = Rect { y: content.bottom() - 1, height: 1, ..content };
            canvas.fill(last_row, ' ', styles.page);
            canvas.line(last_row, Line::styled("… press ; for more", styles.muted));
        }
        if attempt.origin == PuzzleOrigin::Lesson {
            return;
        }
        let rest = self.draw_rating(canvas, rest, attempt);
        if rest.height >= LEAST_ROWS_FOR_MOVES {
            panel::draw_moves(canvas, rest, game);
        }
    }

    /// Draws the player's rating and streak, in large digits if there is room. Returns the area
    /// below.
    fn draw_rating(&self, canvas: &mut Canvas, area: Rect, attempt: &Attempt) -> Rect {
        let (styles, game_progress) = (canvas.styles, self.controller.game_progress());
        let person = &self.controller.plan().person;
        let heading =
            if person.is_named() { format!("{person}'s rating") } else { "Your rating".into() };
        if area.height < ROWS_FOR_LARGE_RATING || game_progress.earned_rating().is_none() {
            let (row, rest) = panel::section(canvas, area, &heading, 1);
            canvas.line(row, self.rating_and_streak(attempt));
            return rest;
        }
        let (content, rest) = panel::section(canvas, area, &heading, ROWS_FOR_LARGE_RATING - 1);
        let [top, streak] = content.layout(&Layout::vertical([Length(3), Length(1)]));
        let [_, number, change] = top.layout(&Layout::horizontal([Length(4), Fill(1), Length(4)]));
        draw_number(canvas, number, game_progress.rating, styles.text);
        if let Some(points) = attempt.rating_change {
            let style = if points > 0 { styles.accent } else { styles.warning };
            canvas
                .line(centred(change, change.width, 1), Line::styled(format!("{points:+}"), style));
        }
        let style = if game_progress.streak > 0 { styles.accent } else { styles.muted };
        let line = Line::from(vec![
            Span::styled(format!("Streak {}", game_progress.streak), style),
            Span::styled(format!(" · best {}", game_progress.best_streak), styles.muted),
        ]);
        canvas.line(streak, line.centered());
        rest
    }

    /// The row under the board.
    fn message(&self, attempt: &Attempt, has_panel: bool) -> Notice {
        let game = &attempt.game;
        // If there is a panel, the remark is shown there instead.
        let lessons_words = (attempt.origin == PuzzleOrigin::Lesson)
            .then(|| attempt.advice().replace('\n', " ").into());
        let remark =
            attempt.remark.clone().or(attempt.reminder()).or(lessons_words).filter(|_| !has_panel);
        match (&self.problem, remark, game.history().last()) {
            (Some(problem), ..) => Notice::Problem(problem.clone()),
            (_, Some(words), _) => Notice::Advice(words),
            _ if game.status().is_over() => Notice::Report(words::status_in_full(game).into()),
            (.., Some(&step)) => Notice::Report(words::event(Event::Done(step), game)),
            _ => Notice::None,
        }
    }

    fn key_hints(&self, attempt: &Attempt) -> Vec<KeyHint> {
        if let Some(keys) = self.picker.key_hints() {
            return keys.to_vec();
        }
        let hint = key_or_word(attempt, 't', ("t", "hint"), (":hint", "hint"));
        let solution = key_or_word(attempt, 'v', ("v", "solution"), (":solution", "solution"));
        let for_this_stage: &[KeyHint] = match attempt.stage {
            Stage::Solving | Stage::Waiting if self.picker.chosen_mark.is_some() => {
                &[("Enter", "play"), ("x o", "mark"), hint, solution]
            }
            Stage::Solving | Stage::Waiting => {
                &[("arrows", "move"), ("Enter", "play"), hint, solution]
            }
            Stage::Refuted => &[("Enter", "try again"), solution],
            Stage::Solved | Stage::Revealed => {
                &[("Enter", "next"), ("x", "analyse"), ("u", "again")]
            }
        };
        [for_this_stage, &[("Esc", "menu"), ("?", "help"), ("q", "quit")]].concat()
    }

    fn draw_end_of_lesson(&self, canvas: &mut Canvas, lesson: &Lesson) {
        let styles = canvas.styles;
        let next = lesson.next().map(|next| format!("Enter: the next lesson, \"{}\"", next.title));
        let puzzles =
            lesson.idea_to_practise().map(|idea| format!("p: puzzles on {}", ideas::subject(idea)));
        let keys = [
            (next.is_some(), ("Enter", "next lesson")),
            (puzzles.is_some(), ("p", "puzzles")),
            (true, ("Esc", "back")),
            (true, ("q", "quit")),
        ];
        draw_page(canvas, &lesson.title, &Vec::from_iter(those_that_work(keys)));
        let [ending, choices] = centred(page_body(canvas.area()), 56, 6)
            .layout(&Layout::vertical([Length(3), Fill(1)]));
        canvas.paragraph(ending, self.controller.how_the_lesson_ended(), styles.accent);
        canvas.render(
            choices,
            Text::from_iter(next.into_iter().chain(puzzles)).style(styles.text).centered(),
        );
    }

    /// Draws the page for when a puzzle is still being made, or there are no more, or making one
    /// failed.
    pub(super) fn draw_without_puzzle(&self, canvas: &mut Canvas, state: &PuzzleState) {
        let (styles, source) = (canvas.styles, &self.controller.plan().source);
        if let Some(lesson) = self.controller.plan().lesson() {
            return self.draw_end_of_lesson(canvas, lesson);
        }
        let (words, style) = match (state, source) {
            (PuzzleState::Failed(why), _) => (format!("{}.", capitalised(why)), styles.text),
            (PuzzleState::Ended, _) => ("That was the last puzzle.".into(), styles.text),
            (_, PuzzleSource::OwnMistakes { .. }) => {
                ("Looking through your games…".into(), styles.muted)
            }
            _ => ("Making a puzzle…".into(), styles.muted),
        };
        draw_page(canvas, "Puzzles", &[("Esc", "menu"), ("q", "quit")]);
        canvas.paragraph(centred(page_body(canvas.area()), 56, 3), &words, style);
    }
}

/// All that there is to read about the puzzle just now.
pub(super) fn words_of(attempt: &Attempt) -> String {
    let remark = attempt.remark.clone().unwrap_or_default().words(Look::of(&attempt.game).naming());
    format!("{}\n\n{remark}", attempt.advice()).trim().into()
}

/// Capitalises a sentence that begins with a move such as "column 4". A cell such as "b4" must stay
/// in lower case.
fn capitalised_if_a_column(text: &str) -> String {
    if text.starts_with("column ") { capitalised(text) } else { text.into() }
}

/// A line with a dot for each move of a win, filled once it is found, and the puzzle's own rating.
/// A lesson, or a puzzle from the player's own mistake, isn't rated and has no such line.
fn progress(styles: &Styles, attempt: &Attempt) -> Option<Line<'static>> {
    let Attempt { puzzle, origin, .. } = attempt;
    if matches!(origin, PuzzleOrigin::Mistake { .. } | PuzzleOrigin::Lesson) {
        return None;
    }
    let mut line = Line::default();
    if let Goal::Win { moves: moves @ ..=MOST_DOTS, .. } = puzzle.goal {
        let found = attempt.moves_found();
        line.push_span(Span::styled("● ".repeat(found as usize), styles.accent));
        line.push_span(Span::styled(
            "○ ".repeat(moves.saturating_sub(found) as usize),
            styles.muted,
        ));
    }
    line.push_span(Span::styled(format!("rated {}", puzzle.rating), styles.muted));
    Some(line)
}

/// The hint for a command: its `key`, or the `word` to type if `letter` would begin a move here.
fn key_or_word(attempt: &Attempt, letter: char, key: KeyHint, word: KeyHint) -> KeyHint {
    if role_in_puzzle(letter, attempt) == Role::Text { word } else { key }
}

/// The help's keys at this stage of the puzzle.
pub(super) fn help(attempt: &Attempt) -> Vec<KeyHint> {
    let (rules, is_solving) = (attempt.game.rules(), !attempt.is_finished());
    let is_a_lesson = attempt.origin == PuzzleOrigin::Lesson;
    let key_or_typed =
        |letter, key, word, meaning| key_or_word(attempt, letter, (key, meaning), (word, meaning));
    // Each row comes with the condition under which it is shown.
    let keys = [
        (
            !is_a_lesson,
            ("Puzzles", "Any move that is as good counts. Only your first try is rated."),
        ),
        (
            is_a_lesson,
            ("Lessons", "Any move that is as good counts. Nothing is rated, so try freely."),
        ),
        (true, (";", "read the words beside the board, if they don't fit there")),
        (is_solving, ("arrows, hjkl", "move the cursor")),
        (is_solving && rules.has_choice_of_mark(), ("x, o", "pick the mark to place")),
        (is_solving, ("Enter, Space", "play; or click, or type the move")),
        (is_solving, key_or_typed('t', "t", ":hint", "show the next move, which counts as a miss")),
        (is_solving, key_or_typed('v', "v", ":solution", "play out the solution, which does too")),
        (is_solving, key_or_typed('u', "u", ":retry", "take back a wrong move")),
        (is_solving, key_or_typed('n', "n", ":next", "go on to another puzzle")),
        (!is_solving, ("Enter, n", "the next puzzle")),
        (!is_solving, ("x", "open it on the analysis board")),
        (!is_solving, ("u, v", "solve it again, see the solution")),
        (rules.board_kind() == BoardKind::Pieces, ("z", "turn the board")),
        (true, ("Esc, q", "menu, quit")),
    ];
    those_that_work(keys).collect()
}
