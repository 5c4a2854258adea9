//! The analysis board in line mode. Each typed line is an action for the [`AnalysisController`],
//! and this file prints the responses. The coach thinks while the player waits.

use std::io;

use anyhow::{Context, Result, bail};

use super::{Ending, coach};
use crate::bot::Budget;
use crate::cli::output::Output;
use crate::files::move_tree::NodeId;
use crate::files::record::SaveNews;
use crate::study::coach::{Analysis, Candidate, Coach, Review};
use crate::study::lesson::Lesson;
use crate::study::{
    AnalysisAction, AnalysisController, AnalysisResponse, Arrangement, Seek, analysis_help,
    analysis_words, move_list, review_words,
};
use crate::text::{diagram, diagram_or_list, is_small, lines, words};

/// What the board was opened for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The board opens at the start, with the best moves hidden. Typing a bare number goes to the
    /// position after that many moves.
    Replay,
    /// The board opens at the end, with the best moves shown. A bare number means what it does in
    /// a replay, except under gravity, where it plays in that column.
    Analysis,
}

impl Purpose {
    /// Where the board opens.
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

struct AnalysisDialogue<'a> {
    controller: AnalysisController,
    purpose: Purpose,
    /// The limit for each analysis, review or ruling that the coach is asked for.
    budget: &'a Budget,
    out: Output,
    coach: Coach,
    /// The best moves as they were last printed. Typing the letter of one plays it.
    lettered: Vec<Candidate>,
    /// The review of the main line, once an action has needed it.
    review: Option<Review>,
}

/// Runs the analysis board until the input ends, or the player quits or asks for a new game.
pub(crate) fn analyse(
    mut controller: AnalysisController,
    purpose: Purpose,
    budget: &Budget,
    out: Output,
) -> Result<Ending> {
    let record = controller.board().record();
    let heading = words::heading(record.game.rules(), &record.players);
    let title = record.title().map(|title| format!("{title}\n")).unwrap_or_default();
    out.say(format!("{title}{heading}\n{}", purpose.introduction()))?;
    controller.seek(purpose.start());
    controller.shows_best_moves = purpose == Purpose::Analysis;
    let (coach, lettered, review) = (Coach::new(), Vec::new(), None);
    AnalysisDialogue { controller, purpose, budget, out, coach, lettered, review }.run()
}

fn how_to_set_up(arrangement: &Arrangement) -> String {
    let (rules, kinds) = (arrangement.rules(), arrangement.kinds());
    let (mark, side) =
        (arrangement.name_of(kinds[kinds.len() - 1]), rules.side_name(kinds[0].seat()));
    let [near, far] = [rules.size().cell(0, 0, 0), rules.size().cell(1, 0, 0)];
    let example = match rules.as_grid() {
        Some(_) => format!("setup {mark} {near} {far} turn {side}").to_lowercase(),
        None => "setup clear white king e1 rook a1 black king e8 turn white".into(),
    };
    format!(
        "Follow setup with changes to this position: a mark and its cells, remove and cells, clear, or turn and a side.\nFor example: {example}"
    )
}

impl AnalysisDialogue<'_> {
    fn run(mut self) -> Result<Ending> {
        self.show_position()?;
        let mut input = lines(io::stdin().lock());
        loop {
            self.out.prompt(self.controller.board().progress())?;
            let Some(line) = input.next().transpose()? else { break };
            let acted = self.parse(&line).and_then(|action| self.act(action));
            self.report_saving()?;
            match acted {
                Ok(None) => {}
                Ok(Some(ending)) => return Ok(ending),
                // Errors about files always have context added. So a bare I/O error means that
                // printing has failed, and then no apology can be printed either.
                Err(error) if error.chain().count() == 1 && error.is::<io::Error>() => {
                    return Err(error);
                }
                Err(error) => self.out.say(format!("Sorry, {error:#}."))?,
            }
        }
        self.out.end_prompt()?;
        // A replay that runs out of input prints the rest of the game, and its review.
        if self.purpose == Purpose::Replay {
            if !self.controller.board().is_at_end() {
                self.act(AnalysisAction::Autoplay)?;
            }
            self.show_review()?;
        }
        Ok(Ending::Finished)
    }

    fn parse(&self, line: &str) -> Result<AnalysisAction> {
        let game = self.controller.board().game();
        let expects_a_move = self.purpose == Purpose::Analysis || self.controller.quiz().is_some();
        let is_number_a_column = expects_a_move && game.rules().has_gravity();
        match line.parse() {
            Ok(number) if !is_number_a_column => Ok(AnalysisAction::Seek(Seek::Move(number))),
            _ => AnalysisAction::parse(line, game, &self.lettered).map_err(anyhow::Error::msg),
        }
    }

    /// Passes an action to the controller, with a review if it needs one, and shows the response.
    /// Returns an [`Ending`] if the action ends the dialogue.
    fn act(&mut self, action: AnalysisAction) -> Result<Option<Ending>> {
        if action == AnalysisAction::Retry {
            // The review tells the player which move they are to try again.
            self.show_review()?;
        } else if action.needs_review() && self.review.is_none() {
            let review = self.coach.review(self.controller.main_line(), self.budget);
            self.review = Some(review.context("only a game for two can be reviewed")?);
        }
        let reviewed_steps = self.controller.main_line().history().to_vec();
        let review = self.review.clone().unwrap_or_default();
        let response = self.controller.act(action, &review)?;
        let ending = self.show(response);
        // An edit that changes the main line makes its review out of date.
        if self.controller.main_line().history() != reviewed_steps {
            self.review = None;
        }
        ending
    }

    fn show(&mut self, response: AnalysisResponse) -> Result<Option<Ending>> {
        use AnalysisResponse as Response;
        let out = self.out;
        match response {
            Response::Stepped => {
                self.announce_last_step()?;
                self.show_step()?;
            }
            Response::Board => out.say(format!("\n{}", diagram(self.controller.board().game())))?,
            Response::Readout(answer) => out.say(answer)?,
            Response::AtEnd => out.say("That was the last move.")?,
            Response::Jumped => self.show_position()?,
            Response::Autoplay(positions) => self.step_through(positions)?,
            Response::Refutation(positions) => {
                self.announce_last_step()?;
                self.step_through(positions)?;
            }
            Response::Played => {
                self.announce_last_step()?;
                self.show_step()?;
            }
            Response::Deleted(steps) => {
                self.show_position()?;
                let moves = words::count(steps, "move");
                out.say(format!(
                    "Deleted {moves}. Type undo now, or restore later, to undo that."
                ))?;
            }
            Response::Restored => {
                self.show_position()?;
                out.say("What was deleted is back.")?;
            }
            Response::Annotated => out.say("Noted.")?,
            Response::ReviewKept => {
                out.say("The review is kept as comments. Type list to read them.")?
            }
            Response::Notes if self.controller.board().prose().is_empty() => {
                out.say("Nothing is written here.")?
            }
            Response::Notes => self.show_notes()?,
            Response::Editor => {
                out.say(how_to_set_up(&Arrangement::of(self.controller.board().game())?))?
            }
            Response::StartChanged => self.show_new_start()?,
            Response::NewStudy(study) => {
                self.controller = *study;
                self.show_new_start()?;
            }
            Response::Share(command) => out.say(command)?,
            Response::Promoted => out.say("This is the main line now.")?,
            Response::CoachToggled => {
                let state = if self.controller.shows_best_moves { "on" } else { "off" };
                out.say(format!("The coach is {state}."))?;
                self.show_best_moves()?;
            }
            Response::MoveList => self.show_move_list()?,
            Response::Review => self.show_review()?,
            Response::AtMistake(mistake) => {
                self.show_position()?;
                out.say(review_words::mistake(&mistake, self.controller.main_line()))?;
                let idea =
                    if mistake.insight.is_some() { " idea to go to where it shows," } else { "" };
                out.say(format!(
                    "Type why to see that played out,{idea} or find to look for the better move."
                ))?;
            }
            Response::AtIdea(words) => {
                self.show_position()?;
                out.say(words)?;
            }
            Response::Lesson(Lesson { title, id, .. }) => {
                out.say(format!("For the lesson \"{title}\", run: tictactoe learn {id}"))?
            }
            Response::NoMistakeFound => bail!("no mistake was found"),
            Response::NoMistakeInView => {
                bail!("the last move is no mistake; type mistake to go to one")
            }
            Response::QuizStarted { task } => {
                self.show_position()?;
                out.say(format!("{task}. Type it, or find to be told."))?;
            }
            Response::Judge(guess) => {
                let ruling = guess.judge(&mut self.coach, self.budget);
                let response = self.controller.on_ruling(guess.mv, ruling)?;
                return self.show(response);
            }
            Response::GuessRejected { feedback, is_refuted } => {
                out.say(format!("{feedback}."))?;
                if is_refuted {
                    out.say("Try another, or type why to see that played out.")?;
                }
            }
            Response::QuizSolved { feedback } => {
                out.say(format!("{feedback}."))?;
                self.show_position()?;
            }
            Response::QuizAnswered { answer, .. } => out.say(format!("{answer}."))?,
            Response::NewGame(setup) => return Ok(Some(Ending::PlayOn(setup))),
            Response::Exported { path, warnings } => {
                out.say(format!("Written to {}.", path.display()))?;
                warnings.iter().for_each(|warning| out.warn(warning));
            }
            Response::Help => out.say(analysis_help(self.controller.board().game()))?,
            Response::Quit => return Ok(Some(Ending::Quit)),
        }
        Ok(None)
    }

    fn report_saving(&mut self) -> Result<()> {
        for news in self.controller.take_save_news() {
            match news {
                SaveNews::Created { id } => self.out.say(format!("Saved as the study {id}."))?,
                SaveNews::Moved(words) => self.out.say(format!("{words}."))?,
                SaveNews::Failing(warning) => self.out.warn(warning),
                SaveNews::Recovered => self.out.say("The study is saved again.")?,
            }
        }
        Ok(())
    }

    fn show_new_start(&mut self) -> Result<()> {
        self.review = None;
        self.show_position()
    }

    fn show_notes(&self) -> Result<()> {
        let prose = self.controller.board().prose();
        if prose.is_empty() { Ok(()) } else { self.out.say(prose) }
    }

    fn show_move_list(&self) -> Result<()> {
        let (board, review) = (self.controller.board(), self.review.clone().unwrap_or_default());
        self.out.say(move_list::in_full(board.tree(), board.game().rules(), &review, board.node()))
    }

    /// Reviews the main line afresh, prints the review, and keeps it.
    fn show_review(&mut self) -> Result<()> {
        let game = self.controller.main_line();
        self.review = coach::review(&mut self.coach, game, self.budget, self.out)?;
        Ok(())
    }

    /// Goes to each position in turn and names its move, and then shows the last position.
    fn step_through(&mut self, positions: Vec<NodeId>) -> Result<()> {
        for (index, position) in positions.into_iter().enumerate() {
            // The notes of the last position come with the board.
            if index > 0 {
                self.show_notes()?;
            }
            self.controller.step_to(position);
            self.announce_last_step()?;
        }
        self.show_step()
    }

    /// Prints a line such as "3. X plays b2."
    fn announce_last_step(&self) -> Result<()> {
        let board = self.controller.board();
        let signs = board
            .note()
            .filter(|note| !note.glyphs.is_empty())
            .map(|note| format!(" ({})", note.signs()));
        self.out.say(format!(
            "{}. {}{}.",
            board.move_number(),
            board.last_step().unwrap_or_default(),
            signs.unwrap_or_default()
        ))
    }

    /// Shows a position that may have nothing in common with the last one.
    fn show_position(&mut self) -> Result<()> {
        self.out.say(format!("\n{}", diagram_or_list(self.controller.board().game())))?;
        self.show_verdict()
    }

    /// Shows the position after moves that have just been said. A large board needs no more.
    fn show_step(&mut self) -> Result<()> {
        if is_small(self.controller.board().game()) {
            self.show_position()
        } else {
            self.show_verdict()
        }
    }

    /// Says what is written here, whose turn it is or who has won, and which moves are best.
    fn show_verdict(&mut self) -> Result<()> {
        self.show_notes()?;
        let board = self.controller.board();
        self.out.say(format!("{}.", board.commentary().without_names().status()))?;
        let is_at_end_of_game = board.is_at_end() && board.is_on_main_line();
        if let Some(remark) = board.record().remark().filter(|_| is_at_end_of_game) {
            self.out.say(format!("Note: {remark}."))?;
        }
        self.show_best_moves()
    }

    /// Prints the best moves, unless they are switched off or would give the quiz away.
    fn show_best_moves(&mut self) -> Result<()> {
        let game = self.controller.board().game();
        self.lettered.clear();
        let is_hidden = !self.controller.shows_best_moves || self.controller.quiz().is_some();
        if is_hidden || game.status().is_over() {
            return Ok(());
        }
        let listed = Analysis::worth_listing(game.legal_moves().len());
        let analysis = self.coach.analyse(game, listed, self.budget);
        self.lettered = if analysis.has_few_moves() {
            analysis.candidates.clone()
        } else {
            analysis.highlights().to_vec()
        };
        for line in analysis_words::candidates(&self.lettered, game) {
            self.out.say(line)?;
        }
        match analysis_words::other_moves(&analysis, self.lettered.len()) {
            Some(words) => self.out.say(format!("{words}.")),
            None => Ok(()),
        }
    }
}
