//! Line mode's analysis board: a record and its variations, a move to a line.

use std::io;

use anyhow::{Context, Result};

use super::{Ending, coach};
use crate::bot::Budget;
use crate::cli::output::Output;
use crate::engine::Move;
use crate::files::record::Studies;
use crate::study::coach::{Analysis, Candidate, Coach, Review, Ruling};
use crate::study::{
    AnalysisAction, AnalysisController, Edit, Quiz, Seek, analysis_help, coaching, move_list,
    reviewing,
};
use crate::text::{diagram, lines, words};

/// What the board was opened for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It starts at the first move, without the best moves, and a number is a move's number.
    Replay,
    Analysis,
}

impl Purpose {
    pub(crate) fn start(self) -> Seek {
        if self == Self::Replay { Seek::To(0) } else { Seek::End }
    }

    fn introduction(self) -> &'static str {
        match self {
            Self::Replay => {
                "Enter steps on. Or type back, start, end, a move's number, auto, review, retry, play (on from here), help or quit."
            }
            Self::Analysis => {
                "Type a move to try it. Or type back, next, list, review, play (on from here), help or quit."
            }
        }
    }
}

struct Dialogue<'a> {
    board: AnalysisController,
    studies: &'a Studies,
    budget: &'a Budget,
    out: Output,
    coach: Coach,
    shows_best_moves: bool,
    /// The best moves, as they were last printed.
    lettered: Vec<Candidate>,
    /// Of the main line, once it has been asked for.
    review: Option<Review>,
    /// The mistake whose better move is being looked for.
    quiz: Option<Quiz>,
}

pub(crate) fn analyse(
    mut board: AnalysisController,
    purpose: Purpose,
    studies: &Studies,
    budget: &Budget,
    out: Output,
) -> Result<Ending> {
    let heading = words::heading(board.game().rules(), &board.record().players);
    out.say(format!("{heading}\n{}", purpose.introduction()))?;
    board.seek(purpose.start());
    let shows_best_moves = purpose == Purpose::Analysis;
    let (lettered, review, quiz) = Default::default();
    let mut dialogue = Dialogue {
        board,
        studies,
        budget,
        out,
        coach: Coach::new(),
        shows_best_moves,
        lettered,
        review,
        quiz,
    };
    dialogue.show()?;
    let mut input = lines(io::stdin().lock());
    loop {
        out.prompt(dialogue.board.progress())?;
        let Some(line) = input.next().transpose()? else { break };
        let is_a_column = dialogue.board.game().rules().has_gravity()
            && (purpose == Purpose::Analysis || dialogue.quiz.is_some());
        let action = match line.parse() {
            Ok(number) if !is_a_column => Ok(AnalysisAction::Seek(Seek::To(number))),
            _ => AnalysisAction::parse(&line, dialogue.board.game(), &dialogue.lettered),
        };
        match action.map_err(anyhow::Error::msg).and_then(|action| dialogue.act(action)) {
            Ok(None) => {}
            Ok(Some(ending)) => return Ok(ending),
            // Only our own output fails with a bare error of I/O.
            Err(error) if error.chain().count() == 1 && error.is::<io::Error>() => {
                return Err(error);
            }
            Err(error) => out.say(format!("Sorry, {error:#}."))?,
        }
    }
    out.end_prompt()?;
    if purpose == Purpose::Replay {
        dialogue.step_on(usize::MAX)?;
        dialogue.act(AnalysisAction::Review)?;
    }
    Ok(Ending::Finished)
}

impl Dialogue<'_> {
    fn act(&mut self, action: AnalysisAction) -> Result<Option<Ending>> {
        // A question stands for as long as the board does.
        let stays = matches!(
            action,
            AnalysisAction::ListMoves | AnalysisAction::ToggleCoach | AnalysisAction::Review
        );
        let (out, quiz) = (self.out, if stays { self.quiz.clone() } else { self.quiz.take() });
        match action {
            AnalysisAction::Seek(Seek::Forward(_)) if self.board.is_at_end() => {
                out.say("That was the last move.")?
            }
            AnalysisAction::Seek(Seek::Forward(steps)) => self.step_on(steps)?,
            AnalysisAction::Autoplay => self.step_on(usize::MAX)?,
            AnalysisAction::Seek(seek) => {
                self.board.seek(seek);
                self.show()?;
            }
            AnalysisAction::Edit(Edit::Play(moves)) if let Some(quiz) = quiz.clone() => {
                self.try_instead(quiz, moves[0])?
            }
            AnalysisAction::Edit(edit) => self.edit(&edit)?,
            AnalysisAction::ToggleCoach => {
                self.shows_best_moves = !self.shows_best_moves;
                out.say(if self.shows_best_moves {
                    "The coach is on."
                } else {
                    "The coach is off."
                })?;
                self.show_best_moves()?;
            }
            AnalysisAction::ListMoves => {
                let review = self.review.clone().unwrap_or_default();
                out.say(move_list::in_full(
                    self.board.tree(),
                    self.board.game().rules(),
                    &review,
                    self.board.node(),
                ))?;
            }
            AnalysisAction::Review => {
                self.review =
                    coach::review(&mut self.coach, self.board.main_line(), self.budget, out)?
            }
            AnalysisAction::NextMistake => {
                let review = self.review()?;
                let mistake = self.board.seek_mistake(&review).context("no mistake was found")?;
                self.show()?;
                let words = reviewing::mistake(mistake, self.board.main_line());
                out.say(format!(
                    "{words}\nType why to see that played out, or find to look for the better move."
                ))?;
            }
            AnalysisAction::Why => self.play_out(quiz)?,
            AnalysisAction::FindBetter => self.find_better(quiz)?,
            AnalysisAction::Retry => {
                self.act(AnalysisAction::Review)?;
                let setup = self.review.as_ref().and_then(|review| self.board.retry(review));
                return Ok(setup.map(|setup| Ending::PlayOn(Box::new(setup))));
            }
            AnalysisAction::PlayOn(against) => {
                return Ok(Some(Ending::PlayOn(Box::new(self.board.play_on(against)?))));
            }
            AnalysisAction::Export(path) => {
                self.board.export(&path)?;
                out.say(format!("Written to {}.", path.display()))?;
            }
            AnalysisAction::Help => {
                self.quiz = quiz;
                out.say(analysis_help())?;
            }
            AnalysisAction::Quit => return Ok(Some(Ending::Quit)),
        }
        Ok(None)
    }

    fn review(&mut self) -> Result<Review> {
        let review =
            self.review.take().or_else(|| self.coach.review(self.board.main_line(), self.budget));
        Ok(self.review.insert(review.context("only a game for two can be reviewed")?).clone())
    }

    /// The quiz that is open, or else a new one on the mistake in view.
    fn quiz(&mut self, open: Option<Quiz>) -> Result<Quiz> {
        let review = self.review()?;
        open.or(self.board.mistake(&review).cloned().map(Quiz::new))
            .context("the last move is no mistake; type mistake to go to one")
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        let (node, main_line) = (self.board.node(), self.board.main_line().history().to_vec());
        let saved = self.board.edit(edit, self.studies);
        self.review.take_if(|_| self.board.main_line().history() != main_line);
        match edit {
            Edit::Promote if saved.is_ok() => self.out.say("This is the main line now.")?,
            _ if self.board.node() != node => self.show()?,
            _ => {}
        }
        saved?.map_or(Ok(()), |id| self.out.say(format!("Saved as the study {id}.")))
    }

    fn play_out(&mut self, open: Option<Quiz>) -> Result<()> {
        let quiz = self.quiz(open)?;
        let end = self.board.begin_refutation(&quiz)?;
        let path = self.board.tree().path_to(end);
        self.announce(path[quiz.mistake.after..].iter().map(|&node| Seek::Node(node)))
    }

    fn find_better(&mut self, open: Option<Quiz>) -> Result<()> {
        let (is_giving_up, quiz) = (open.is_some(), self.quiz(open)?);
        let (mistake, game) = (&quiz.mistake, self.board.main_line());
        let (answer, task) =
            (reviewing::better(mistake, mistake.better, game), reviewing::task(mistake, game));
        self.board.look_into(mistake);
        if is_giving_up {
            return self.out.say(format!("{answer}."));
        }
        self.quiz = Some(quiz);
        self.show()?;
        self.out.say(format!("{task}. Type it, or find to be told."))
    }

    fn try_instead(&mut self, quiz: Quiz, mv: Move) -> Result<()> {
        let quiz = self.quiz.insert(quiz);
        self.board.game().clone().play(mv)?;
        let ruling = self.coach.judge_instead(&quiz.mistake, self.board.game(), mv, self.budget);
        self.out.say(format!(
            "{}.",
            reviewing::ruling(&ruling, &quiz.mistake, mv, self.board.main_line())
        ))?;
        match ruling {
            Ruling::Good => {
                self.quiz = None;
                self.edit(&Edit::Play(vec![mv]))
            }
            Ruling::Bad { .. } => {
                quiz.refused = Some((mv, ruling));
                self.out.say("Try another, or type why to see that played out.")
            }
            Ruling::Unproven => Ok(()),
        }
    }

    fn step_on(&mut self, steps: usize) -> Result<()> {
        let ahead = self.board.tree().line_after(self.board.node()).take(steps);
        match Vec::from_iter(ahead.map(Seek::Node)) {
            seeks if seeks.is_empty() => Ok(()),
            seeks => self.announce(seeks.into_iter()),
        }
    }

    /// Takes each step, naming its move, and shows where that ends.
    fn announce(&mut self, steps: impl Iterator<Item = Seek>) -> Result<()> {
        for step in steps {
            self.board.seek(step);
            self.out.say(format!(
                "{}. {}.",
                self.board.position(),
                self.board.last_step().unwrap_or_default()
            ))?;
        }
        self.show()
    }

    fn show(&mut self) -> Result<()> {
        let (board, game) = (&self.board, self.board.game());
        self.out.say(format!("\n{}\n{}.", diagram(game), words::status_in_full(game)))?;
        if let Some(remark) =
            board.record().remark().filter(|_| board.is_at_end() && board.is_on_main_line())
        {
            self.out.say(format!("Note: {remark}."))?;
        }
        self.show_best_moves()
    }

    fn show_best_moves(&mut self) -> Result<()> {
        let game = self.board.game();
        self.lettered.clear();
        if !self.shows_best_moves || self.quiz.is_some() || game.status().is_over() {
            return Ok(());
        }
        let listed = Analysis::worth_listing(game.legal_moves().len());
        let analysis = self.coach.analyse(game, listed, self.budget, drop);
        self.lettered = if analysis.has_few_moves() {
            analysis.candidates.clone()
        } else {
            analysis.highlights().to_vec()
        };
        let others = coaching::other_moves(&analysis, self.lettered.len()).map(|words| words + ".");
        coaching::candidates(&self.lettered, game)
            .into_iter()
            .chain(others)
            .try_for_each(|line| self.out.say(line))
    }
}
