//! The analysis screen: a game and its variations, beside the coach's best moves and its review.
//!
//! This file turns keys into actions for the [`AnalysisController`], keeps the coach at work in the
//! background, and reacts to the controller's responses. `view` draws.

mod editor;
mod menu;
mod play_on;
mod view;
mod writing;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use ratatui::layout::Position;

use super::help::Help;
use super::{GameScreen, PuzzleScreen, main_menu};
use crate::bot::Budget;
use crate::engine::Move;
use crate::files::move_tree::NodeId;
use crate::files::note::Glyph;
use crate::files::record::{SaveNews, Studies};
use crate::study::coach::{Candidate, Coach, Mistake, Ruling};
use crate::study::practice::PuzzleSource;
use crate::study::{
    AnalysisAction, AnalysisBoard, AnalysisController, AnalysisResponse, Annotation, Edit, Guess,
    RecordFile, Seek,
};
use crate::table::COACH_IS_OFF;
use crate::table::worker::Job;
use crate::text::{phrase, words};
use crate::tui::coach_notes::CoachNotes;
use crate::tui::key_lists::{EDITOR_KEYS, analysis_keys};
use crate::tui::keymap::{AnalysisKey, AnalysisKeys, BoardKey, Role};
use crate::tui::move_picker::{MovePicker, Picked};
use crate::tui::review_job::ReviewJob;
use crate::tui::widgets::{Notice, best_moves};
use crate::tui::{Canvas, Context, Key, Navigation, Screen};
use editor::{Editor, Outcome};
pub(super) use menu::AnalysisMenu;
use writing::{Subject, Writing};

/// The time between two steps of an autoplay or a refutation.
const AUTOPLAY_PACE: Duration = Duration::from_millis(700);
/// The longest that the coach thinks about a guess in the quiz.
const JUDGING_TIME: Duration = Duration::from_secs(3);

pub(crate) struct AnalysisScreen {
    controller: AnalysisController,
    /// The file that the game is from, which may hold more games.
    file: Option<RecordFile>,
    picker: MovePicker,
    /// While a position is being set up, this takes the whole screen and every key.
    editor: Option<Editor>,
    writing: Option<Writing>,
    /// A command line that the player has just asked for, to be printed when they quit.
    shared: Option<String>,
    /// Whether the player is trying moves with a cursor, which the arrows move. Otherwise the
    /// player is browsing, and the arrows step through the game.
    is_exploring: bool,
    /// Whether each mark shows the number of its move.
    has_numbers: bool,
    /// The coach's best moves for the position in view, unless they are hidden.
    notes: Option<CoachNotes>,
    review_job: ReviewJob,
    /// The coach's work on a guess in the quiz. It is dropped, and so cancelled, when the quiz
    /// ends.
    judging: Option<Job<(Move, Ruling)>>,
    autoplay: Option<Autoplay>,
    /// Whether the key that deletes a move has been pressed once. A second press confirms it.
    is_about_to_delete: bool,
    /// The message for the row under the board. It stays until the next key.
    notice: Notice,
    /// Whether the program opened with this screen, so that there is none to go back to.
    is_first_screen: bool,
}

/// Positions that the screen steps through by itself.
struct Autoplay {
    /// The positions that are still to be shown. There is at least one.
    positions: VecDeque<NodeId>,
    /// When the first of them is shown.
    due: Instant,
}

impl Autoplay {
    fn new(positions: impl Into<VecDeque<NodeId>>, due: Instant) -> Option<Self> {
        let positions = positions.into();
        (!positions.is_empty()).then_some(Self { positions, due })
    }
}

impl AnalysisScreen {
    pub(crate) fn new(mut controller: AnalysisController, context: &Context) -> Self {
        controller.save_edits_in(&Studies::of(&context.home), &context.services.unsaved);
        let mut screen = Self {
            picker: MovePicker::new(controller.board().game()),
            is_exploring: controller.main_line().history().is_empty(),
            controller,
            file: None,
            editor: None,
            writing: None,
            shared: None,
            has_numbers: false,
            notes: None,
            review_job: ReviewJob::default(),
            judging: None,
            autoplay: None,
            is_about_to_delete: false,
            notice: Notice::None,
            is_first_screen: false,
        };
        screen.update_coach_jobs(context);
        screen
    }

    pub(crate) fn of_file(mut file: RecordFile, context: &Context) -> Self {
        let screen = Self::new(file.open(), context);
        let notice = file.omission().map_or(Notice::None, |words| Notice::Problem(words.into()));
        Self { file: Some(file), notice, ..screen }
    }

    /// The screen with which `analyse` and `replay` open.
    pub(crate) fn at_start(file: RecordFile, context: &Context) -> Self {
        Self { is_first_screen: true, ..Self::of_file(file, context) }
    }

    /// Shows the file's next game, with the cursor and the coach as for a game just opened.
    fn open_next_record(&mut self, mut file: RecordFile, context: &Context) {
        let (next, is_first_screen) = (file.open_next(), self.is_first_screen);
        let left = std::mem::replace(self, Self { is_first_screen, ..Self::new(next, context) });
        file.keep_previous(left.controller);
        self.file = Some(file);
    }

    fn board(&self) -> &AnalysisBoard {
        self.controller.board()
    }

    fn is_in_quiz(&self) -> bool {
        self.controller.quiz().is_some()
    }

    /// The mistake that the quiz asks about, or else the one that led to the position in view.
    fn mistake(&self) -> Option<&Mistake> {
        self.controller.mistake(self.review_job.review())
    }

    fn best_moves(&self) -> &[Candidate] {
        self.notes.as_ref().map_or(&[], |notes| notes.analysis.highlights())
    }

    fn keys(&self) -> AnalysisKeys<'_> {
        AnalysisKeys {
            rules: self.board().game().rules(),
            is_exploring: self.is_exploring,
            has_mistake: self.mistake().is_some(),
            has_more_games: self.file.as_ref().is_some_and(|file| file.count() > 1),
            is_game_over: self.board().game().status().is_over(),
        }
    }

    /// Starts and stops the coach's background jobs, so that they are about what is in view.
    fn update_coach_jobs(&mut self, context: &Context) {
        if context.allows_coach {
            self.review_job.follow(self.controller.main_line(), context.events.waker());
        } else {
            self.review_job = ReviewJob::default();
            self.controller.end_quiz();
        }
        let is_in_quiz = self.is_in_quiz();
        if !is_in_quiz {
            self.judging = None;
        }
        if context.allows_coach && self.controller.shows_best_moves && self.editor.is_none() {
            let notes = self.notes.get_or_insert_with(|| CoachNotes::for_analysis(context));
            // The best moves would give the quiz's answer away.
            let with_analysis = !is_in_quiz;
            notes.analyse(self.controller.board().game(), with_analysis);
        } else {
            self.notes = None;
        }
    }

    /// Handles a key. Any key stops an autoplay. If a deletion is waiting to be confirmed, any key
    /// but the one that deletes cancels it.
    fn handle_key(&mut self, key: Key, context: &mut Context) -> Result<Navigation> {
        if let Some(editor) = &mut self.editor {
            let outcome = editor.on_key(key, context.window);
            return self.after_editor_key(outcome, context);
        } else if let Some(writing) = self.writing.take() {
            return self.on_writing_key(writing, key, context);
        }
        let was_autoplaying = self.autoplay.take().is_some();
        let was_about_to_delete = std::mem::take(&mut self.is_about_to_delete);
        let (layout, game) = (self.layout(context.window).game, self.controller.board().game());
        self.picker.anchor_scrolling(key, &layout);
        if let Some(picked) = self.picker.on_prompt_key(key, game, &layout) {
            return self.on_picked(picked, context);
        }
        match self.keys().meaning(key) {
            // In these two cases the key has stopped or cancelled something, and does no more.
            Some(AnalysisKey::Act(AnalysisAction::Autoplay)) if was_autoplaying => {}
            Some(AnalysisKey::Back) if was_about_to_delete || was_autoplaying => {}
            Some(AnalysisKey::Act(AnalysisAction::Edit(Edit::Delete)))
                if !was_about_to_delete && self.board().steps_played() > 0 =>
            {
                self.is_about_to_delete = true;
            }
            Some(key) => return self.on_analysis_key(key, context),
            None => {}
        }
        Ok(Navigation::Stay)
    }

    fn after_editor_key(&mut self, outcome: Outcome, context: &Context) -> Result<Navigation> {
        match outcome {
            Outcome::GoesOn => {}
            Outcome::Cancelled => self.editor = None,
            Outcome::Help => return Ok(Help::open_keys("Set up a position", EDITOR_KEYS)),
            Outcome::Finished(game) => {
                self.editor = None;
                return self.act(AnalysisAction::SetUp(game), context);
            }
        }
        Ok(Navigation::Stay)
    }

    /// The field stays open unless it is cancelled, or its text is taken.
    fn on_writing_key(
        &mut self,
        mut writing: Writing,
        key: Key,
        context: &Context,
    ) -> Result<Navigation> {
        match (key, writing.edit()) {
            (Key::Back | Key::Confirm, None) => Ok(Navigation::Stay),
            (Key::Back, _) if writing.is_about_to_leave => Ok(Navigation::Stay),
            (Key::Confirm, Some(edit)) => self
                .act(AnalysisAction::Edit(edit), context)
                .inspect_err(|_| self.writing = Some(writing)),
            _ => {
                writing.is_about_to_leave = key == Key::Back;
                if writing.is_about_to_leave {
                    self.notice = Notice::Advice(
                        "Press Esc again to drop what you typed, or Enter to keep it".into(),
                    );
                }
                writing.on_key(key);
                self.writing = Some(writing);
                Ok(Navigation::Stay)
            }
        }
    }

    /// The sign that follows the move's own in `!`, `?`, `!!`, `??`, `!?`, `?!` and none.
    fn next_sign(&self) -> Option<Glyph> {
        let own = self
            .board()
            .note()
            .and_then(|note| note.glyphs.iter().find(|glyph| glyph.judges_the_move()));
        Some(Glyph(own.map_or(1, |glyph| glyph.0 + 1))).filter(|next| next.judges_the_move())
    }

    fn on_analysis_key(&mut self, key: AnalysisKey, context: &mut Context) -> Result<Navigation> {
        match key {
            AnalysisKey::Board(BoardKey::ChooseClickedCell(position))
                if let Some(action) = self.click_in_panel(position, context) =>
            {
                return self.act(action, context);
            }
            AnalysisKey::Board(key) => {
                let layout = self.layout(context.window).game;
                let game = self.controller.board().game();
                let may_move = !game.status().is_over();
                let picked = self.picker.on_key(key, game, may_move, &layout);
                return self.on_picked(picked, context);
            }
            AnalysisKey::Explore => {
                self.is_exploring = true;
                // The cursor starts on the best move, unless that would pick up a chess piece.
                let best = self.best_moves().first().map(|best| best.mv);
                if let Some(best) = best.filter(|mv| mv.origin().is_none()) {
                    self.picker.aim_at(best);
                }
            }
            AnalysisKey::WriteComment => {
                self.writing = Some(Writing::new(Subject::Comment, self.board()))
            }
            AnalysisKey::WriteTitle => {
                self.writing = Some(Writing::new(Subject::Title, self.board()))
            }
            AnalysisKey::WriteLabel => {
                let game = self.board().game();
                ensure!(
                    !game.status().is_over(),
                    "the game is over here, so type :label {} A",
                    game.rules().size().centre()
                );
                if !std::mem::replace(&mut self.is_exploring, true) {
                    self.notice =
                        Notice::Advice("Move the cursor to a cell, and press @ again".into());
                    return Ok(Navigation::Stay);
                }
                let game = self.board().game();
                // Where discs fall, the cursor stands for the cell on which one would land.
                let cell =
                    self.picker.move_under_cursor(game).map_or(self.picker.cursor, Move::cell);
                self.writing = Some(Writing::new(Subject::Label(cell), self.board()));
            }
            AnalysisKey::NextSign => {
                return self.act(
                    AnalysisAction::Edit(Edit::Annotate(Annotation::Sign(self.next_sign()))),
                    context,
                );
            }
            AnalysisKey::ToggleNumbers => self.has_numbers = !self.has_numbers,
            AnalysisKey::NextRecord => match self.file.take_if(|file| file.count() > 1) {
                Some(file) => self.open_next_record(file, context),
                None => return self.act(AnalysisAction::Seek(Seek::To(0)), context),
            },
            AnalysisKey::ChooseOpponent => return play_on::ask(self.board(), context),
            AnalysisKey::Back if self.is_exploring => {
                self.is_exploring = false;
                self.controller.end_quiz();
            }
            AnalysisKey::Back if self.is_first_screen => {
                return Ok(Navigation::ReplaceAll(Box::new(main_menu(context, None))));
            }
            AnalysisKey::Back => return Ok(Navigation::Back),
            AnalysisKey::Act(action) => return self.act(action, context),
        }
        Ok(Navigation::Stay)
    }

    /// What a click asks for, if it is on one of the best moves or on a move of the move list.
    fn click_in_panel(&self, position: Position, context: &Context) -> Option<AnalysisAction> {
        let layout = self.layout(context.window);
        if let Some(notes) = &self.notes
            && let Some(mv) = best_moves::move_at(&notes.analysis, layout.best, position)
        {
            return Some(play_action(mv));
        }
        let node = self.with_move_list(layout.moves, |list| list.node_at(position))?;
        Some(AnalysisAction::Seek(Seek::Node(node)))
    }

    fn on_picked(&mut self, picked: Picked, context: &Context) -> Result<Navigation> {
        match picked {
            Picked::Nothing => Ok(Navigation::Stay),
            Picked::Piece => {
                self.is_exploring = true;
                Ok(Navigation::Stay)
            }
            Picked::Move(mv) => self.act(play_action(mv), context),
            Picked::Text(text) if text.is_empty() => Ok(Navigation::Stay),
            Picked::Text(text) => {
                let action = AnalysisAction::parse(&text, self.board().game(), self.best_moves());
                self.act(action.map_err(anyhow::Error::msg)?, context)
            }
            Picked::Refused(reason) => {
                self.notice = Notice::Problem(reason);
                Ok(Navigation::Stay)
            }
        }
    }

    /// Passes an action to the controller, and shows the response.
    fn act(&mut self, action: AnalysisAction, context: &Context) -> Result<Navigation> {
        let needs_coach = action.needs_review() || action == AnalysisAction::ToggleCoach;
        ensure!(context.allows_coach || !needs_coach, COACH_IS_OFF);
        let is_too_soon = action == AnalysisAction::KeepReview && self.review_job.is_thinking();
        ensure!(!is_too_soon, "the review isn't finished; keep it in a few seconds");
        let was_in_quiz = self.is_in_quiz();
        self.controller.person = context.you().clone();
        let response = self.controller.act(action, self.review_job.review());
        // Starting a quiz shows the cursor, so ending the quiz hides it again.
        if was_in_quiz && !self.is_in_quiz() {
            self.is_exploring = false;
        }
        self.show(response?, context)
    }

    fn show(&mut self, response: AnalysisResponse, context: &Context) -> Result<Navigation> {
        use AnalysisResponse as Response;
        match response {
            Response::Autoplay(positions) => {
                self.autoplay = Autoplay::new(positions, context.now + AUTOPLAY_PACE);
            }
            // The player has seen the bad move, so the first reply to it comes at once.
            Response::Refutation(positions) => {
                self.show_first_and_autoplay_rest(positions.into(), context)
            }
            Response::Deleted(steps) => {
                let words = format!("Deleted {}; u undoes that", words::count(steps, "move"));
                self.notice = Notice::Advice(words.into());
            }
            Response::Editor => self.editor = Some(Editor::new(self.board().game())?),
            // The coach's findings are of the old start.
            Response::StartChanged => {
                (self.notes, self.review_job, self.is_exploring) =
                    (None, ReviewJob::default(), false)
            }
            Response::NewStudy(study) => {
                // This board's coach rests until the player comes back.
                self.notes = None;
                return Ok(Navigation::push(Self {
                    is_exploring: false,
                    ..Self::new(*study, context)
                }));
            }
            Response::Notes if self.board().prose().is_empty() => {
                bail!("nothing is written here. Press ; to add a comment")
            }
            Response::Notes => return Ok(Help::open_notes(self.board().prose())),
            Response::ReviewKept => {
                self.notice = Notice::Advice("The review is kept as comments".into())
            }
            Response::Share(command) => {
                self.shared = Some(command);
                self.notice =
                    Notice::Advice("A command for this position is printed when you quit".into());
            }
            Response::Restored => self.notice = Notice::Advice("What was deleted is back".into()),
            Response::AtMistake(_) | Response::AtIdea(_) => self.is_exploring = false,
            Response::Lesson(lesson) => {
                self.notes = None;
                return Ok(PuzzleScreen::open(PuzzleSource::Lesson(lesson.clone()), context));
            }
            Response::NoMistakeFound if self.review_job.is_thinking() => {
                bail!("no mistake has been found yet")
            }
            Response::NoMistakeFound => bail!("no mistake was found"),
            Response::NoMistakeInView => bail!("the last move is no mistake; m goes to one"),
            Response::QuizStarted { .. } => self.is_exploring = true,
            Response::Judge(guess) => self.start_judging(*guess, context),
            Response::QuizSolved { feedback } => {
                self.is_exploring = false;
                self.picker.follow(self.controller.board().game());
                self.notice = Notice::Advice(phrase!("{} · m goes to the next mistake", feedback));
            }
            Response::QuizAnswered { better, answer } => {
                self.is_exploring = true;
                self.picker.aim_at(better);
                self.notice = Notice::Advice(answer);
            }
            Response::NewGame(setup) => return Ok(GameScreen::open(*setup, context)),
            Response::Exported { path, warnings } if warnings.is_empty() => {
                self.notice = Notice::Advice(format!("Written to {}", path.display()).into());
            }
            Response::Exported { warnings, .. } => bail!("written, but {}", warnings.join("; ")),
            Response::Readout(answer) => {
                self.notice = Notice::Advice(answer.replace('\n', " ").into())
            }
            Response::Help => return Ok(self.open_help()),
            Response::Quit => return Ok(Navigation::Quit),
            // These need nothing here, since the next frame is drawn from the controller's state.
            Response::Stepped
            | Response::AtEnd
            | Response::Jumped
            | Response::Played
            | Response::Promoted
            | Response::Annotated
            | Response::CoachToggled
            | Response::MoveList
            | Response::Board
            | Response::Review
            | Response::GuessRejected { .. } => {}
        }
        Ok(Navigation::Stay)
    }

    /// Tells the player where the study is being saved, if that is news. A failure to save needs no
    /// notice, since it is drawn for as long as it lasts.
    fn report_saving(&mut self) {
        for news in self.controller.take_save_news() {
            self.notice = Notice::Advice(match (news, &self.notice) {
                (SaveNews::Created { id }, Notice::None) => {
                    format!("Saved as the study {id}, which the menu's Analyse lists").into()
                }
                (SaveNews::Created { id }, Notice::Advice(words)) => {
                    phrase!("{} · Saved as the study {}", words, id)
                }
                (SaveNews::Moved(words), _) => words.into(),
                _ => continue,
            });
        }
    }

    /// Puts news about saving, or else an error, in the row under the board. After an error, this
    /// screen stays.
    fn report(&mut self, result: Result<Navigation>) -> Navigation {
        self.report_saving();
        result.unwrap_or_else(|error| {
            let refusal = error
                .downcast_ref()
                .map(|reason| words::refusal(reason, self.board().game().rules()));
            self.notice = Notice::Problem(refusal.unwrap_or_else(|| format!("{error:#}").into()));
            Navigation::Stay
        })
    }

    fn open_help(&self) -> Navigation {
        let game = self.board().game();
        let has_mistakes = !self.review_job.review().mistakes.is_empty();
        Help::open(game.rules(), analysis_keys(game, has_mistakes, self.keys().has_more_games))
    }

    fn start_judging(&mut self, guess: Guess, context: &Context) {
        self.judging = Some(Job::spawn(context.events.waker(), move |stop| {
            let budget = Budget::unlimited().with_time(JUDGING_TIME).with_stop(stop);
            (guess.mv, guess.judge(&mut Coach::new(), &budget))
        }));
    }

    /// Goes to the first of `positions`, and leaves the rest to autoplay.
    fn show_first_and_autoplay_rest(&mut self, mut positions: VecDeque<NodeId>, context: &Context) {
        if let Some(next) = positions.pop_front() {
            self.controller.step_to(next);
            self.picker.follow(self.controller.board().game());
        }
        self.autoplay = Autoplay::new(positions, context.now + AUTOPLAY_PACE);
    }
}

fn play_action(mv: Move) -> AnalysisAction {
    AnalysisAction::Edit(Edit::Play(vec![mv]))
}

impl Screen for AnalysisScreen {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let node_before = self.board().node();
        self.notice = Notice::None;
        let result = self.handle_key(key, context);
        context.print_on_exit = self.shared.take().or(context.print_on_exit.take());
        // The picker follows the last move, unless the player is moving the cursor about within one
        // position.
        if self.board().node() != node_before || !self.is_exploring {
            self.picker.follow(self.controller.board().game());
        }
        // A board that another screen covers starts no work.
        if !matches!(result, Ok(Navigation::Push(_))) {
            self.update_coach_jobs(context);
        }
        self.report(result)
    }

    fn draw(&self, canvas: &mut Canvas) {
        match &self.editor {
            Some(editor) => editor.draw(canvas),
            None => self.draw_all(canvas),
        }
    }

    fn poll(&mut self, context: &Context) -> Navigation {
        self.notes.iter_mut().for_each(CoachNotes::poll);
        self.review_job.poll();
        let mut result = Ok(Navigation::Stay);
        if let Some((mv, ruling)) = Job::finish(&mut self.judging) {
            let response = self.controller.on_ruling(mv, ruling);
            result = response.and_then(|response| self.show(response, context));
        }
        if let Some(autoplay) = self.autoplay.take_if(|autoplay| autoplay.due <= context.now) {
            self.show_first_and_autoplay_rest(autoplay.positions, context);
        }
        self.update_coach_jobs(context);
        self.report(result)
    }

    fn deadline(&self) -> Option<Instant> {
        self.autoplay.as_ref().map(|autoplay| autoplay.due)
    }

    fn role_of(&self, symbol: char) -> Role {
        match &self.editor {
            Some(editor) if editor.is_text(symbol) => Role::Text,
            Some(_) => Role::Command,
            None if self.picker.is_typing() || self.writing.is_some() => Role::Text,
            None => self.keys().role_of(symbol),
        }
    }

    fn takes_line_breaks(&self) -> bool {
        self.writing.as_ref().is_some_and(|writing| writing.comment().is_some())
    }

    fn reason_to_stay(&self) -> Option<&'static str> {
        self.editor.as_ref().map(|_| "The position that you are setting up isn't saved")
    }
}
