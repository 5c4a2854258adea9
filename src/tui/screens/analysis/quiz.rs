//! Learning from a mistake: its refutation played out, and "find the better move".

use std::time::Duration;

use anyhow::{Context as _, Result};

use super::AnalysisScreen;
use crate::bot::Budget;
use crate::engine::{Game, Move};
use crate::study::coach::{Coach, Mistake, Ruling};
use crate::study::{Edit, Quiz, reviewing};
use crate::table::worker::{Job, Waker};
use crate::tui::Context;
use crate::tui::widgets::Notice;

const JUDGING_TIME: Duration = Duration::from_secs(3);
const NO_MISTAKE: &str = "the last move is no mistake; m goes to one";

/// A quiz, while the board stands before its mistake.
pub(super) struct OpenQuiz {
    quiz: Quiz,
    judging: Option<Job<(Move, Ruling)>>,
}

impl OpenQuiz {
    pub(super) fn mistake(&self) -> &Mistake {
        &self.quiz.mistake
    }

    pub(super) fn try_move(&mut self, mv: Move, game: &Game, waker: Waker) -> Result<()> {
        game.clone().play(mv)?;
        let (mistake, game) = (self.mistake().clone(), game.clone());
        self.quiz.refused = None;
        self.judging = Some(Job::spawn(waker, move |stop| {
            let budget = Budget::unlimited().with_time(JUDGING_TIME).with_stop(stop);
            (mv, Coach::new().judge_instead(&mistake, &game, mv, &budget))
        }));
        Ok(())
    }

    /// The line under the board. `game` is the one that was reviewed.
    pub(super) fn notice(&self, game: &Game) -> Notice {
        match &self.quiz.refused {
            _ if self.judging.is_some() => Notice::Report("Thinking…".into()),
            Some((mv, ruling)) => {
                Notice::Problem(reviewing::ruling(ruling, self.mistake(), *mv, game))
            }
            None => Notice::Advice(reviewing::task(self.mistake(), game)),
        }
    }
}

impl AnalysisScreen {
    pub(super) fn end_quiz(&mut self) {
        self.is_exploring &= self.quiz.take().is_none();
    }

    /// Starts the quiz, or ends it with its answer.
    pub(super) fn find_better(&mut self) -> Result<()> {
        let mistake = self.mistake().cloned().context(NO_MISTAKE)?;
        self.board.look_into(&mistake);
        self.is_exploring = true;
        if self.quiz.take().is_some() {
            self.picker.aim_at(mistake.better);
            self.notice =
                Notice::Advice(reviewing::better(&mistake, mistake.better, self.board.main_line()));
        } else {
            self.quiz = Some(OpenQuiz { quiz: Quiz::new(mistake), judging: None });
        }
        Ok(())
    }

    pub(super) fn poll_quiz(&mut self, context: &Context) {
        let Some(open) = &mut self.quiz else { return };
        match Job::finish(&mut open.judging) {
            Some((mv, Ruling::Good)) => {
                let praise =
                    reviewing::ruling(&Ruling::Good, open.mistake(), mv, self.board.main_line());
                self.notice = match self.edit(&Edit::Play(vec![mv]), context) {
                    Ok(()) => Notice::Advice(format!("{praise} · m goes to the next mistake")),
                    Err(error) => Notice::Problem(format!("{error:#}")),
                };
                self.picker.follow(self.board.game());
            }
            Some(refused) => open.quiz.refused = Some(refused),
            None => {}
        }
    }

    /// Plays out what refutes the last move that was tried in the quiz, or else the mistake.
    pub(super) fn play_out_refutation(&mut self, context: &Context) -> Result<()> {
        let mistake = self.mistake().cloned().context(NO_MISTAKE)?;
        let quiz = self.quiz.as_ref().map_or(Quiz::new(mistake), |open| open.quiz.clone());
        self.end_quiz();
        let end = self.board.begin_refutation(&quiz)?;
        self.step_towards(end, context);
        Ok(())
    }
}
