//! What each action does on the analysis screen, whether a key, a click or a typed word asked for it.

use std::time::Duration;

use anyhow::{Context as _, Result, ensure};

use super::AnalysisScreen;
use crate::files::move_tree::NodeId;
use crate::files::record::Studies;
use crate::study::{AnalysisAction, Edit, Seek};
use crate::table::COACH_IS_OFF;
use crate::tui::coach_notes::CoachNotes;
use crate::tui::key_lists::analysis_keys;
use crate::tui::screens::GameScreen;
use crate::tui::screens::help::Help;
use crate::tui::widgets::Notice;
use crate::tui::{Context, Navigation};

const AUTOPLAY_PACE: Duration = Duration::from_millis(700);

impl AnalysisScreen {
    pub(super) fn act(
        &mut self,
        action: AnalysisAction,
        context: &mut Context,
    ) -> Result<Navigation> {
        use AnalysisAction as Action;
        let needs_coach = matches!(
            action,
            Action::ToggleCoach
                | Action::NextMistake
                | Action::Why
                | Action::FindBetter
                | Action::Retry
        );
        ensure!(context.allows_coach || !needs_coach, COACH_IS_OFF);
        match action {
            Action::Seek(seek) => {
                self.end_quiz();
                self.board.seek(seek);
            }
            Action::Edit(Edit::Play(moves)) if let Some(quiz) = &mut self.quiz => {
                quiz.try_move(moves[0], self.board.game(), context.events.waker())?;
            }
            Action::Edit(edit) => self.edit(&edit, context)?,
            Action::Autoplay => {
                self.end_quiz();
                if self.board.is_at_end() {
                    self.board.seek(Seek::To(0));
                }
                let end = self.board.tree().line_after(self.board.node()).last();
                self.autoplay = end.map(|end| (context.now + AUTOPLAY_PACE, end));
            }
            Action::ToggleCoach => {
                self.notes = self.notes.is_none().then(|| CoachNotes::for_analysis(context));
            }
            Action::NextMistake => {
                (self.is_exploring, self.quiz) = (false, None);
                let none = if self.review.is_thinking() {
                    "no mistake has been found yet"
                } else {
                    "no mistake was found"
                };
                self.board.seek_mistake(&self.review.review).context(none)?;
            }
            Action::Why => self.play_out_refutation(context)?,
            Action::FindBetter => self.find_better()?,
            Action::Retry => {
                let setup = self
                    .board
                    .retry(&self.review.review)
                    .context("no move has been found that lost this game")?;
                return Ok(GameScreen::open(setup, context));
            }
            Action::PlayOn(against) => {
                return Ok(GameScreen::open(self.board.play_on(against)?, context));
            }
            Action::Export(path) => {
                self.board.export(&path)?;
                self.notice = Notice::Advice(format!("Written to {}", path.display()));
            }
            Action::Help => {
                let keys = analysis_keys(
                    self.board.game(),
                    !self.review.review.mistakes.is_empty(),
                    self.keys().has_more_games,
                );
                return Ok(Help::open(self.board.game().rules(), keys));
            }
            Action::Quit => return Ok(Navigation::Quit),
            // The screen shows these all the time.
            Action::ListMoves | Action::Review => {}
        }
        Ok(Navigation::Stay)
    }

    pub(super) fn edit(&mut self, edit: &Edit, context: &Context) -> Result<()> {
        self.end_quiz();
        if let Some(id) = self.board.edit(edit, &Studies::of(&context.home))? {
            self.notice =
                Notice::Advice(format!("Saved as the study {id}, which the menu's Analyse lists"));
        }
        Ok(())
    }

    /// Takes one step towards `end`.
    pub(super) fn step_towards(&mut self, end: NodeId, context: &Context) {
        let path = self.board.tree().path_to(end);
        if let Some(&next) = path.get(self.board.position()) {
            self.board.seek(Seek::Node(next));
            self.picker.follow(self.board.game());
        }
        self.autoplay = (self.board.node() != end).then_some((context.now + AUTOPLAY_PACE, end));
    }
}
