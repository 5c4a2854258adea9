//! Puzzles and lessons in line mode: prints a board and a task, and reads one move or command from each line.

use std::io;
use std::sync::{Arc, mpsc};

use anyhow::{Result, bail};

use crate::cli::output::Output;
use crate::controller::how_to_move;
use crate::engine::{Event, Game};
use crate::files::home::Home;
use crate::study::practice::{
    Attempt, PuzzleAction, PuzzleController, PuzzleInput, PuzzleOrigin, PuzzlePlan, PuzzleState,
    Stage,
};
use crate::text::{
    columns_of_help, diagram, diagram_or_list, is_small, lines, readout, share, words,
};

const COMMANDS: [(&str, &str); 8] = [
    ("board", "print the board"),
    ("hint", "give away the next move, which counts as a miss"),
    ("solution", "play out the solution, which does too"),
    ("retry", "start a finished puzzle again"),
    ("next", "go on to another puzzle"),
    ("share", "print a command that sets up this position"),
    ("help", "print this"),
    ("quit", "leave"),
];

/// Sets puzzles until `quit`, the end of the input, or the last of them.
pub(crate) fn solve(plan: PuzzlePlan, home: Home, out: Output) -> Result<()> {
    // The controller works in the background, and sends on this channel whenever it has a result.
    let (wake, woken) = mpsc::channel();
    let waker = Arc::new(move || wake.send(()).unwrap_or_default());
    let mut dialogue = PuzzleDialogue { controller: PuzzleController::new(plan, home, waker), out };
    let mut input = lines(io::stdin().lock());
    // The action whose result is still to be reported. It starts as `Next`, because the report of
    // that action introduces the puzzle.
    let mut last_action = Some(PuzzleAction::Next);
    loop {
        while dialogue.controller.is_busy() {
            woken.recv()?;
            dialogue.controller.poll();
        }
        if let Some(warning) = dialogue.controller.warning.take() {
            out.warn(warning);
        }
        if let Some(action) = last_action.take() {
            dialogue.report(action)?;
        }
        let attempt = match dialogue.controller.state() {
            PuzzleState::Open(attempt) => attempt,
            PuzzleState::Failed(why) => bail!("{why}"),
            _ if dialogue.controller.plan().lesson().is_some() => return dialogue.close_lesson(),
            _ => return out.say("That was the last puzzle."),
        };
        if attempt.is_finished() && dialogue.controller.is_last() {
            return dialogue.close_lesson();
        }
        out.prompt(match attempt.is_finished() {
            true if attempt.origin == PuzzleOrigin::Lesson => "Enter to go on".into(),
            true => "Enter for the next puzzle".into(),
            false => words::status_in_full(&attempt.game),
        })?;
        let Some(line) = input.next().transpose()? else { return out.end_prompt() };
        let line = if line.trim().is_empty() && attempt.is_finished() { "next" } else { &line };
        match PuzzleInput::parse(line, &attempt.game) {
            Ok(PuzzleInput::Action(action)) => match dialogue.controller.act(action) {
                Ok(()) => last_action = Some(action),
                Err(reason) => out.say(format!("Sorry, {reason}."))?,
            },
            Ok(PuzzleInput::Board) => out.say(format!("\n{}", diagram(&attempt.game)))?,
            Ok(PuzzleInput::Read(query)) => out.say(query.answer(&attempt.game))?,
            Ok(PuzzleInput::Share) => out.say(share::command(&attempt.puzzle.game))?,
            Ok(PuzzleInput::Help) => out.say(help(&attempt.game))?,
            Ok(PuzzleInput::Quit) => return Ok(()),
            Ok(PuzzleInput::Nothing) => {}
            Err(reason) => out.say(format!("Sorry, {reason}."))?,
        }
    }
}

fn help(game: &Game) -> String {
    let commands = COMMANDS.map(|(word, meaning)| (word.to_string(), meaning));
    let words = columns_of_help(readout::help(game).into_iter().chain(commands));
    format!("{}\n{}\n{words}", game.rules().explain().join("\n"), how_to_move(game.rules()))
}

struct PuzzleDialogue {
    controller: PuzzleController,
    out: Output,
}

impl PuzzleDialogue {
    /// Prints the result of an action. A wrong move is taken back once its refutation is printed.
    fn report(&mut self, action: PuzzleAction) -> Result<()> {
        let Some(attempt) = self.controller.attempt() else { return Ok(()) };
        match action {
            PuzzleAction::Next => return self.introduce(attempt),
            PuzzleAction::Retry => return self.show_board(&attempt.game),
            _ => {}
        }
        let wrong = if attempt.stage == Stage::Refuted { "Wrong: " } else { "" };
        if let Some(remark) = &attempt.remark {
            self.out.say(format!("{wrong}{remark}"))?;
        }
        // Line mode plays out the reply, the refutation or the solution without pauses.
        while let Some(step) = self.controller.show_next()
            && let Some(Attempt { game, .. }) = self.controller.attempt()
        {
            self.out.say(format!("{}.", words::event_with_squares(Event::Done(step), game)))?;
        }
        let Some(attempt) = self.controller.attempt() else { return Ok(()) };
        if action != PuzzleAction::Hint {
            self.show_board(&attempt.game)?;
        }
        self.show_labels(attempt)?;
        if attempt.game.status().is_over() {
            self.out.say(format!("{}.", words::status_in_full(&attempt.game)))?;
        }
        if attempt.is_finished() {
            self.result_line(attempt).map_or(Ok(()), |line| self.out.say(line))?;
        } else if attempt.stage == Stage::Refuted
            && self.controller.act(PuzzleAction::Retry).is_ok()
        {
            self.out.say("The move is taken back. Try again, or type solution.")?;
            self.report(PuzzleAction::Retry)?;
        }
        Ok(())
    }

    fn introduce(&self, attempt: &Attempt) -> Result<()> {
        let (game, number) = (&attempt.game, self.controller.number());
        if number == 1 {
            self.out.say(format!(
                "{} Or type hint, solution, board or help.",
                how_to_move(game.rules())
            ))?;
            let person = &self.controller.plan().person;
            if person.is_named() {
                let kind =
                    if attempt.origin == PuzzleOrigin::Lesson { "lessons" } else { "puzzles" };
                self.out.say(format!("These are {person}'s {kind}."))?;
            }
        }
        let heading = match attempt.origin {
            PuzzleOrigin::Generated => format!("Puzzle {number}, rated {}", attempt.puzzle.rating),
            PuzzleOrigin::Daily => format!("The puzzle of {}", self.controller.plan().today),
            PuzzleOrigin::Mistake { .. } => format!("Puzzle {number}, from your own game"),
            PuzzleOrigin::Lesson => self.controller.place_in_lesson().unwrap_or_default(),
        };
        self.out.say(format!("\n{heading}: {}.", words::title(game.rules())))?;
        self.out.say(format!("\n{}", diagram_or_list(game)))?;
        if let Some(&step) = game.history().last() {
            self.out.say(format!("{}.", words::event_with_squares(Event::Done(step), game)))?;
        }
        if let Some(reminder) = attempt.reminder() {
            self.out.say(reminder)?;
        }
        if attempt.origin == PuzzleOrigin::Lesson {
            self.out.say(attempt.advice())?;
            self.show_labels(attempt)?;
        }
        self.out.say(format!("{}. {}.", words::status(game), attempt.task()))
    }

    /// Says where a lesson's labels are, since its words may refer to them.
    fn show_labels(&self, attempt: &Attempt) -> Result<()> {
        let labels =
            attempt.puzzle.script().map(|script| script.labels(&attempt.game)).unwrap_or_default();
        words::labels(&labels).map_or(Ok(()), |words| self.out.say(words))
    }

    /// At the end of a lesson, says what can follow it.
    fn close_lesson(&self) -> Result<()> {
        let Some(lesson) = self.controller.plan().lesson() else { return Ok(()) };
        self.out.say(format!("\n{}", self.controller.how_the_lesson_ended()))?;
        if let Some(next) = lesson.next() {
            self.out.say(format!("The next lesson: tictactoe learn {}", next.id))?;
        }
        if let (Some(idea), Some(game)) = (lesson.idea_to_practise(), lesson.preset()) {
            self.out
                .say(format!("Puzzles on this: tictactoe puzzle --game {game} --idea {idea}"))?;
        }
        Ok(())
    }

    /// The line that closes a puzzle, such as "Rating 834 (+34), streak 2.". For one of the
    /// player's own mistakes, it says instead when that puzzle comes back.
    fn result_line(&self, attempt: &Attempt) -> Option<String> {
        if let PuzzleOrigin::Mistake { .. } | PuzzleOrigin::Lesson = attempt.origin {
            return self.controller.when_it_comes_back();
        }
        let game_progress = self.controller.game_progress();
        let change =
            attempt.rating_change.map(|points| format!(" ({points:+})")).unwrap_or_default();
        Some(format!("Rating {}{change}, streak {}.", game_progress.rating, game_progress.streak))
    }

    /// Prints a small board after it has changed. On a large one, the moves alone are said.
    fn show_board(&self, game: &Game) -> Result<()> {
        if is_small(game) { self.out.say(format!("\n{}", diagram(game))) } else { Ok(()) }
    }
}
