//! What each action does on the analysis board. The full screen gets actions from keys, and line
//! mode from typed words. Both hand them to an [`AnalysisController`], and only show its response.
//!
//! The controller never searches. A front end has the coach review the game and judge guesses, in
//! the background or while the player waits, and passes the results in.

use std::path::PathBuf;

use anyhow::{Context, Result};
use jiff::Timestamp;

use super::coach::{Mistake, Review, Ruling};
use super::lesson::Lesson;
use super::{AnalysisAction, AnalysisBoard, Edit, Guess, Quiz, Seek, review_words};
use crate::engine::{Game, Move};
use crate::files::home::Person;
use crate::files::move_tree::{MoveTree, NodeId};
use crate::files::record::{Record, SaveNews, Saver, Studies, UnsavedWork};
use crate::table::{GameSetup, Programs, SeatChoice};
use crate::text::{Phrase, share};

/// What a front end has to show, or to do, after an action.
pub(crate) enum AnalysisResponse {
    /// The board went on by one step.
    Stepped,
    /// The board could not step on, because its line ends here.
    AtEnd,
    /// The board went to a position that may be anywhere in the tree.
    Jumped,
    /// Show these positions one after another, by [`AnalysisController::step_to`].
    Autoplay(Vec<NodeId>),
    /// The board stands just after a bad move. Show these positions, which refute it, one after
    /// another, by [`AnalysisController::step_to`].
    Refutation(Vec<NodeId>),
    /// Moves were played.
    Played,
    /// This many steps were deleted.
    Deleted(usize),
    /// What was last deleted is back, and the board stands at its first move.
    Restored,
    /// A note or the title has changed.
    Annotated,
    /// The review has been written into the study.
    ReviewKept,
    /// Show what is written about the position in view.
    Notes,
    /// Let the player set up a position.
    Editor,
    /// The study had no moves, and now starts from another position.
    StartChanged,
    /// A position has been set up as a new study, which this board shows.
    NewStudy(Box<AnalysisController>),
    /// Show this command line.
    Share(String),
    /// The line in view has become the main line.
    Promoted,
    /// The best moves have been switched on or off.
    CoachToggled,
    /// Show the list of moves.
    MoveList,
    /// Show the board.
    Board,
    /// The answer to a question about the position in view.
    Readout(String),
    /// Show the review.
    Review,
    /// The board went to just after this mistake.
    AtMistake(Mistake),
    /// The board went to where a mistake's idea shows, and these words explain that position.
    AtIdea(Phrase),
    Lesson(&'static Lesson),
    /// The review lists no mistake to go to.
    NoMistakeFound,
    /// The action is about the mistake in view, and there is none.
    NoMistakeInView,
    /// The board went to just before a mistake. `task` tells the player what to look for.
    QuizStarted {
        task: String,
    },
    /// Have the coach judge this guess, and pass the result to [`AnalysisController::on_ruling`].
    Judge(Box<Guess>),
    /// The quiz goes on. If the guess `is_refuted`, [`AnalysisAction::Why`] plays out why.
    GuessRejected {
        feedback: Phrase,
        is_refuted: bool,
    },
    /// The guess was good. It has been played, and the quiz is over.
    QuizSolved {
        feedback: Phrase,
    },
    /// The player asked to be told the better move, and the quiz is over.
    QuizAnswered {
        better: Move,
        answer: Phrase,
    },
    NewGame(Box<GameSetup>),
    /// The file was written. Each of `warnings` names something that it doesn't hold.
    Exported {
        path: PathBuf,
        warnings: Vec<String>,
    },
    Help,
    Quit,
}

pub(crate) struct AnalysisController {
    board: AnalysisBoard,
    /// While a quiz is open, the board stands just before its mistake, and a move is a guess.
    /// Whatever takes the board elsewhere ends the quiz.
    quiz: Option<Quiz>,
    /// Whether the player wants to see the coach's best moves.
    pub(crate) shows_best_moves: bool,
    /// Who is at the keyboard, and takes a seat in a new game against a bot.
    pub(crate) person: Person,
    /// Whether the player has done nothing since moves were deleted or restored.
    is_after_deletion: bool,
    /// Saves each edit as a study, once [`Self::save_edits_in`] has been called.
    saver: Option<Saver>,
    /// What the player has yet to be told about saving.
    save_news: Vec<SaveNews>,
}

impl AnalysisController {
    /// Starts at the end of the record. `programs` are those of any outside engines that had seats.
    pub(crate) fn new(record: Record, programs: Programs) -> Self {
        Self {
            board: AnalysisBoard::new(record, programs),
            quiz: None,
            shows_best_moves: true,
            person: Person::default(),
            is_after_deletion: false,
            saver: None,
            save_news: Vec::new(),
        }
    }

    /// Turns on saving after each edit. A second call does nothing.
    pub(crate) fn save_edits_in(&mut self, studies: &Studies, left_unsaved: &UnsavedWork) {
        let record = self.board.record();
        self.saver.get_or_insert_with(|| studies.saver_for(record, left_unsaved.clone()));
    }

    /// What there is to tell about saving. A front end asks after each response.
    pub(crate) fn take_save_news(&mut self) -> Vec<SaveNews> {
        std::mem::take(&mut self.save_news)
    }

    /// The warning to show for as long as saving fails.
    pub(crate) fn save_failure(&self) -> Option<&str> {
        self.saver.as_ref()?.failure()
    }

    pub(crate) fn board(&self) -> &AnalysisBoard {
        &self.board
    }

    /// The game at the end of the main line, which is the game to review.
    pub(crate) fn main_line(&self) -> &Game {
        self.board.main_line()
    }

    /// A new game from before the move that lost this one, if `review` has found that move.
    pub(crate) fn retry(&self, review: &Review) -> Option<GameSetup> {
        self.board.retry(review)
    }

    pub(crate) fn quiz(&self) -> Option<&Quiz> {
        self.quiz.as_ref()
    }

    pub(crate) fn end_quiz(&mut self) {
        self.quiz = None;
    }

    /// The mistake that the quiz asks about, or else the one that led to the position in view.
    pub(crate) fn mistake<'a>(&'a self, review: &'a Review) -> Option<&'a Mistake> {
        self.quiz.as_ref().map(|quiz| &quiz.mistake).or(self.board.mistake(review))
    }

    pub(crate) fn seek(&mut self, seek: Seek) {
        self.end_quiz();
        self.board.seek(seek);
    }

    /// Goes to the next position of an autoplay or a refutation.
    pub(crate) fn step_to(&mut self, node: NodeId) {
        self.board.go_to(node);
    }

    /// Carries out an action, or says why it can't be done. `review` is of the main line, and is
    /// read only if the action [needs one](AnalysisAction::needs_review).
    pub(crate) fn act(
        &mut self,
        action: AnalysisAction,
        review: &Review,
    ) -> Result<AnalysisResponse> {
        use {AnalysisAction as Action, AnalysisResponse as Response};
        self.save_news.extend(self.saver.iter_mut().flat_map(Saver::retry));
        let was_after_deletion = std::mem::take(&mut self.is_after_deletion);
        Ok(match action {
            Action::Seek(seek) => self.seek_and_report(seek),
            Action::Undo if was_after_deletion && self.board.is_at_last_deletion() => {
                self.edit(&Edit::Restore)?
            }
            Action::Undo => self.seek_and_report(Seek::Back(1)),
            // In a quiz, the first of the moves is a guess, and any others are ignored.
            Action::Edit(Edit::Play(moves)) if let Some(quiz) = &mut self.quiz => {
                Response::Judge(Box::new(quiz.guess(moves[0], self.board.game())?))
            }
            Action::Edit(edit) => self.edit(&edit)?,
            Action::Autoplay => self.autoplay(),
            Action::ToggleCoach => {
                self.shows_best_moves = !self.shows_best_moves;
                Response::CoachToggled
            }
            Action::ListMoves => Response::MoveList,
            Action::ShowBoard => Response::Board,
            Action::Read(query) => Response::Readout(query.answer(self.board.game())),
            Action::Review => Response::Review,
            Action::NextMistake => {
                self.end_quiz();
                let mistake = self.board.seek_mistake(review).cloned();
                mistake.map_or(Response::NoMistakeFound, Response::AtMistake)
            }
            Action::Why => self.refute(review)?,
            Action::ShowIdea => self.show_idea(review)?,
            Action::Lesson => {
                let lesson = self
                    .lesson(review)
                    .context("there is no lesson on this; Learn in the menu has them all");
                Response::Lesson(lesson?)
            }
            Action::FindBetter => self.start_or_answer_quiz(review),
            Action::Retry => {
                let setup =
                    self.retry(review).context("no move has been found that lost this game");
                Response::NewGame(Box::new(setup?))
            }
            Action::PlayOn(None) => Response::NewGame(Box::new(self.board.play_on()?)),
            Action::PlayOn(Some((level, seat))) => Response::NewGame(Box::new(
                self.board.play_against(&SeatChoice::bot(level), seat, &self.person)?,
            )),
            Action::OpenEditor => Response::Editor,
            Action::SetUp(game) => self.set_up(*game)?,
            Action::ShowNotes => Response::Notes,
            Action::KeepReview => {
                self.end_quiz();
                self.board.keep_review(review)?;
                self.save();
                Response::ReviewKept
            }
            Action::Share => Response::Share(share::command(self.board.game())),
            Action::Export(path) => {
                Response::Exported { warnings: self.board.export(&path)?, path }
            }
            Action::Help => Response::Help,
            Action::Quit => Response::Quit,
        })
    }

    /// Takes the coach's ruling on the guess `mv`. The quiz in which it was made must still be
    /// open.
    pub(crate) fn on_ruling(&mut self, mv: Move, ruling: Ruling) -> Result<AnalysisResponse> {
        let quiz = self.quiz.as_mut().context("the quiz is over")?;
        let feedback = review_words::ruling(&ruling, &quiz.mistake, mv, self.board.main_line());
        if ruling == Ruling::Good {
            self.edit(&Edit::Play(vec![mv]))?;
            return Ok(AnalysisResponse::QuizSolved { feedback });
        }
        let is_refuted = matches!(ruling, Ruling::Bad { .. });
        quiz.rejected = Some((mv, ruling));
        Ok(AnalysisResponse::GuessRejected { feedback, is_refuted })
    }

    fn seek_and_report(&mut self, seek: Seek) -> AnalysisResponse {
        let was_at_end = self.board.is_at_end();
        self.seek(seek);
        match seek {
            Seek::Forward(_) if was_at_end => AnalysisResponse::AtEnd,
            Seek::Forward(1) => AnalysisResponse::Stepped,
            _ => AnalysisResponse::Jumped,
        }
    }

    /// Makes an edit, and saves the study if that has changed. An edit that can't be saved stays on
    /// the board.
    fn edit(&mut self, edit: &Edit) -> Result<AnalysisResponse> {
        self.end_quiz();
        let response = match edit {
            Edit::Play(_) => AnalysisResponse::Played,
            Edit::Promote => AnalysisResponse::Promoted,
            Edit::Delete => AnalysisResponse::Deleted(self.board.steps_from_here()),
            Edit::Restore => AnalysisResponse::Restored,
            Edit::Annotate(_) | Edit::Title(_) => AnalysisResponse::Annotated,
        };
        // A key that is held down deletes until that fails, and undo must still work then.
        self.is_after_deletion = matches!(edit, Edit::Delete | Edit::Restore);
        if self.board.edit(edit)? {
            self.save();
        }
        Ok(response)
    }

    fn save(&mut self) {
        if let Some(saver) = &mut self.saver {
            let mut record = self.board.record().clone();
            record.date = Some(Timestamp::now());
            self.save_news.extend(saver.save(record));
        }
    }

    /// Starts a study from `game`. A bare position that has just been set up is changed in place, so
    /// that it can be corrected. Any other study stays as it is.
    fn set_up(&mut self, game: Game) -> Result<AnalysisResponse> {
        self.end_quiz();
        let has_moves = !self.board.tree().children(MoveTree::ROOT).is_empty()
            || self.board.has_deleted_moves();
        let record = if has_moves {
            Record::unnamed(game)
        } else {
            self.board.record().with_another_start(game)?
        };
        if !has_moves && !self.board.record().is_worth_keeping() {
            self.board = AnalysisBoard::new(record, self.board.programs());
            self.board.take_into_record();
            self.save();
            return Ok(AnalysisResponse::StartChanged);
        }
        let mut study = Self::new(record, self.board.programs());
        (study.person, study.shows_best_moves) = (self.person.clone(), self.shows_best_moves);
        study.saver = self.saver.as_ref().map(Saver::for_another);
        study.save();
        Ok(AnalysisResponse::NewStudy(study.into()))
    }

    /// Autoplay runs to the end of the line in view. If the board is at that end already, it runs
    /// from the start of the game.
    fn autoplay(&mut self) -> AnalysisResponse {
        self.end_quiz();
        if self.board.is_at_end() {
            self.board.seek(Seek::To(0));
        }
        AnalysisResponse::Autoplay(self.board.tree().line_after(self.board.node()).collect())
    }

    /// Refutes the quiz's last wrong guess, or else the mistake in view.
    fn refute(&mut self, review: &Review) -> Result<AnalysisResponse> {
        // Outside a quiz, a new one with no guesses serves to give the mistake's own refutation.
        let quiz = self.quiz.take().or_else(|| self.board.mistake(review).cloned().map(Quiz::new));
        let Some(quiz) = quiz else { return Ok(AnalysisResponse::NoMistakeInView) };
        let replies = self.board.add_refutation(&quiz.mistake, &quiz.refutation())?;
        Ok(AnalysisResponse::Refutation(replies))
    }

    /// Plays the line of the mistake in view, up to where its idea shows.
    fn show_idea(&mut self, review: &Review) -> Result<AnalysisResponse> {
        let Some(mistake) = self.mistake(review).cloned() else {
            return Ok(AnalysisResponse::NoMistakeInView);
        };
        let insight = mistake.insight.as_ref().context("no idea can be named for this mistake")?;
        self.end_quiz();
        self.board.play_instead_of(&mistake, &insight.line[..insight.shows_after])?;
        Ok(AnalysisResponse::AtIdea(self.idea_in_view(review).unwrap_or_default()))
    }

    /// Explains the position in view, if it is the one in which the idea of a mistake shows.
    pub(crate) fn idea_in_view(&self, review: &Review) -> Option<Phrase> {
        let mistake = self.board.mistake(review)?;
        let insight = mistake.insight.as_ref()?;
        let since = self.board.game().history().get(mistake.moves_before..)?;
        let is_there = since
            .iter()
            .filter_map(|step| step.played())
            .eq(insight.line[..insight.shows_after].iter().copied());
        is_there.then(|| review_words::idea_on_the_board(mistake, self.main_line()))?
    }

    /// The lesson on the idea of the mistake in view, or else on the game's takeaway.
    pub(crate) fn lesson(&self, review: &Review) -> Option<&'static Lesson> {
        let game = self.main_line();
        let idea = match self.mistake(review) {
            Some(mistake) => mistake.insight.as_ref()?.idea,
            None => review.takeaway(game.status().winner())?.0,
        };
        Lesson::on(idea, game.rules())
    }

    /// Starts a quiz on the mistake in view, or ends the open quiz by giving its answer.
    fn start_or_answer_quiz(&mut self, review: &Review) -> AnalysisResponse {
        if let Some(Quiz { mistake, .. }) = self.quiz.take() {
            let answer = review_words::better(&mistake, mistake.better, self.main_line());
            return AnalysisResponse::QuizAnswered { better: mistake.better, answer };
        }
        let Some(mistake) = self.board.mistake(review) else {
            return AnalysisResponse::NoMistakeInView;
        };
        self.board.study_mistake(mistake);
        self.quiz = Some(Quiz::new(mistake.clone()));
        AnalysisResponse::QuizStarted { task: review_words::task(mistake, self.main_line()) }
    }
}
