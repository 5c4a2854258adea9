//! The analysis board: a record and its variations, beside the coach's best moves and its review.
//! This file turns keys into actions, `actions` carries those out, and `view` draws.

mod actions;
mod menu;
mod play_on;
mod quiz;
mod view;

use std::time::Instant;

use anyhow::{Result, bail};
use ratatui::layout::Position;

use crate::engine::Move;
use crate::files::move_tree::NodeId;
use crate::study::coach::{Candidate, Mistake};
use crate::study::{AnalysisAction, AnalysisController, Edit, RecordFile, Seek};
use crate::tui::coach_notes::CoachNotes;
use crate::tui::keymap::{AnalysisKey, AnalysisKeys, BoardKey, Role};
use crate::tui::move_picker::{MovePicker, Picked};
use crate::tui::review_job::ReviewJob;
use crate::tui::widgets::{Notice, best_moves};
use crate::tui::{Canvas, Context, Key, Navigation, Screen};
pub(super) use menu::AnalysisMenu;
use quiz::OpenQuiz;

pub(crate) struct AnalysisScreen {
    board: AnalysisController,
    /// The file that the record is from.
    file: Option<RecordFile>,
    picker: MovePicker,
    /// Whether the arrows move the cursor, and don't step through the game.
    is_exploring: bool,
    has_numbers: bool,
    /// There are none while the player has hidden the best moves.
    notes: Option<CoachNotes>,
    review: ReviewJob,
    quiz: Option<OpenQuiz>,
    /// When autoplay takes its next step, and the position at which it ends.
    autoplay: Option<(Instant, NodeId)>,
    is_about_to_delete: bool,
    /// It stays until the next key.
    notice: Notice,
}

impl AnalysisScreen {
    pub(crate) fn new(board: AnalysisController, context: &Context) -> Self {
        let mut screen = Self {
            picker: MovePicker::new(board.game()),
            is_exploring: board.main_line().history().is_empty(),
            board,
            file: None,
            has_numbers: false,
            notes: Some(CoachNotes::for_analysis(context)),
            review: ReviewJob::default(),
            quiz: None,
            autoplay: None,
            is_about_to_delete: false,
            notice: Notice::None,
        };
        screen.consult_coach(context);
        screen
    }

    pub(crate) fn of_file(file: RecordFile, context: &Context) -> Self {
        let screen = Self::new(file.open(), context);
        Self { file: Some(file), ..screen }
    }

    /// The same, with a word on the file's games that are not there, if any are not.
    fn missing(self, games: Option<String>) -> Self {
        Self { notice: games.map_or(Notice::None, Notice::Problem), ..self }
    }

    /// Has the coach work on what is in view, if it may.
    fn consult_coach(&mut self, context: &Context) {
        if !context.allows_coach {
            (self.notes, self.review, self.quiz) = (None, ReviewJob::default(), None);
            return;
        }
        self.review.follow(self.board.main_line(), context.events.waker());
        self.notes
            .iter_mut()
            .for_each(|notes| notes.analyse(self.board.game(), self.quiz.is_none()));
    }

    fn keys(&self) -> AnalysisKeys<'_> {
        AnalysisKeys {
            rules: self.board.game().rules(),
            is_exploring: self.is_exploring,
            has_mistake: self.mistake().is_some(),
            has_more_games: self.file.as_ref().is_some_and(|file| file.count() > 1),
            is_game_over: self.board.game().status().is_over(),
        }
    }

    /// The mistake that is being asked about, or else the one that led to the position in view.
    fn mistake(&self) -> Option<&Mistake> {
        self.quiz.as_ref().map(OpenQuiz::mistake).or(self.board.mistake(&self.review.review))
    }

    fn best_moves(&self) -> &[Candidate] {
        self.notes.as_ref().map_or(&[], |notes| notes.analysis.highlights())
    }

    fn on_analysis_key(&mut self, key: AnalysisKey, context: &mut Context) -> Result<Navigation> {
        match key {
            AnalysisKey::Board(BoardKey::ChooseClickedCell(position))
                if let Some(action) = self.click_beside_board(position, context) =>
            {
                return self.act(action, context);
            }
            AnalysisKey::Board(key) => {
                let (layout, game) = (self.layout(context.window).game, self.board.game());
                let picked = self.picker.on_key(key, game, !game.status().is_over(), &layout);
                return self.on_picked(picked, context);
            }
            AnalysisKey::Explore => {
                self.is_exploring = true;
                if let Some(best) =
                    self.best_moves().first().map(|best| best.mv).filter(|mv| mv.origin().is_none())
                {
                    self.picker.aim_at(best);
                }
            }
            AnalysisKey::ToggleNumbers => self.has_numbers = !self.has_numbers,
            AnalysisKey::NextRecord => return self.act(AnalysisAction::Seek(Seek::To(0)), context),
            AnalysisKey::ChooseOpponent => return play_on::ask(&self.board),
            AnalysisKey::Back if self.is_exploring => {
                (self.is_exploring, self.quiz) = (false, None)
            }
            AnalysisKey::Back => return Ok(Navigation::Back),
            AnalysisKey::Act(action) => return self.act(action, context),
        }
        Ok(Navigation::Stay)
    }

    /// What a click on one of the lists asks for.
    fn click_beside_board(&self, position: Position, context: &Context) -> Option<AnalysisAction> {
        let layout = self.layout(context.window);
        let best = self
            .notes
            .as_ref()
            .and_then(|notes| best_moves::move_at(&notes.analysis, layout.best, position));
        let node = || self.with_move_list(layout.moves, |list| list.node_at(position));
        best.map(play).or_else(|| Some(AnalysisAction::Seek(Seek::Clicked(node()?))))
    }

    fn on_picked(&mut self, picked: Picked, context: &mut Context) -> Result<Navigation> {
        match picked {
            Picked::Nothing => Ok(Navigation::Stay),
            Picked::Piece => {
                self.is_exploring = true;
                Ok(Navigation::Stay)
            }
            Picked::Move(mv) => self.act(play(mv), context),
            Picked::Text(text) if text.is_empty() => Ok(Navigation::Stay),
            Picked::Text(text) => {
                let action = AnalysisAction::parse(&text, self.board.game(), self.best_moves());
                self.act(action.map_err(anyhow::Error::msg)?, context)
            }
            Picked::Refused(reason) => bail!(reason),
        }
    }
}

fn play(mv: Move) -> AnalysisAction {
    AnalysisAction::Edit(Edit::Play(vec![mv]))
}

impl Screen for AnalysisScreen {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let (layout, node) = (self.layout(context.window).game, self.board.node());
        let (was_playing, was_warned) =
            (self.autoplay.take().is_some(), std::mem::take(&mut self.is_about_to_delete));
        self.notice = Notice::None;
        self.picker.anchor_scrolling(key, &layout);
        let done = match self.picker.on_prompt_key(key, self.board.game(), &layout) {
            Some(picked) => self.on_picked(picked, context),
            None => match self.keys().meaning(key) {
                // No position of this game means anything in the next.
                Some(AnalysisKey::NextRecord) if let Some(mut file) = self.file.take() => {
                    file.turn_from(&self.board);
                    *self = Self::of_file(file, context);
                    return Navigation::Stay;
                }
                Some(AnalysisKey::Act(AnalysisAction::Autoplay)) if was_playing => {
                    Ok(Navigation::Stay)
                }
                Some(AnalysisKey::Back) if was_warned || was_playing => Ok(Navigation::Stay),
                Some(AnalysisKey::Act(AnalysisAction::Edit(Edit::Delete)))
                    if !was_warned && self.board.position() > 0 =>
                {
                    self.is_about_to_delete = true;
                    Ok(Navigation::Stay)
                }
                Some(key) => self.on_analysis_key(key, context),
                None => Ok(Navigation::Stay),
            },
        };
        if self.board.node() != node || !self.is_exploring {
            self.picker.follow(self.board.game());
        }
        self.consult_coach(context);
        done.unwrap_or_else(|error| {
            self.notice = Notice::Problem(format!("{error:#}"));
            Navigation::Stay
        })
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.draw_all(canvas);
    }

    fn poll(&mut self, context: &Context) -> Navigation {
        self.notes.iter_mut().for_each(CoachNotes::poll);
        self.review.poll();
        self.poll_quiz(context);
        if let Some((_, end)) = self.autoplay.filter(|&(due, _)| due <= context.now) {
            self.step_towards(end, context);
        }
        self.consult_coach(context);
        Navigation::Stay
    }

    fn deadline(&self) -> Option<Instant> {
        self.autoplay.map(|(due, _)| due)
    }

    fn role_of(&self, symbol: char) -> Role {
        if self.picker.is_typing() { Role::Text } else { self.keys().role_of(symbol) }
    }
}
