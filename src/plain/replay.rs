//! Steps through a record, a line at a time.

use std::io;

use anyhow::Result;

use super::{Ending, Output, coach};
use crate::bot::Budget;
use crate::engine::{Command, Game, Seat};
use crate::record::Record;
use crate::text::diagram::diagram;
use crate::text::lines::lines;
use crate::text::words;

const HELP: &str = "Enter steps on. Or type back, start, end, a move's number, auto, review, retry, play (on from here) or quit.";

pub(crate) fn replay(record: &Record, budget: &Budget, out: Output) -> Result<Ending> {
    let rules = record.game.rules();
    out.say(format!(
        "{}: {}.\n{HELP}",
        words::title(rules),
        words::lineup(rules, &record.players)
    ))?;
    let mut viewer = Viewer { record, game: record.game.clone(), out };
    viewer.jump(0)?;
    let mut input = lines(io::stdin().lock());
    loop {
        let at = viewer.game.history().len();
        out.prompt(format!("Move {at} of {}", viewer.length()))?;
        let Some(line) = input.next().transpose()? else {
            out.end_prompt()?;
            viewer.play_to(usize::MAX)?;
            return coach::review(&record.game, budget, out).map(|_| Ending::Finished);
        };
        match line.to_lowercase().as_str() {
            "" | "next" | "redo" if at == viewer.length() => out.say("That was the last move.")?,
            "" | "next" | "redo" => viewer.play_to(at + 1)?,
            "auto" => viewer.play_to(usize::MAX)?,
            "back" | "undo" => viewer.jump(at.saturating_sub(1))?,
            "start" => viewer.jump(0)?,
            "end" => viewer.jump(usize::MAX)?,
            "play" => return Ok(Ending::PlayOn(Box::new(viewer.game.without_undone()))),
            word @ ("review" | "retry") => {
                if let Some(game) =
                    coach::review(&record.game, budget, out)?.filter(|_| word == "retry")
                {
                    return Ok(Ending::PlayOn(Box::new(game)));
                }
            }
            "quit" => return Ok(Ending::Quit),
            word if let Ok(number) = word.parse() => viewer.jump(number)?,
            _ => out.say(HELP)?,
        }
    }
}

struct Viewer<'a> {
    record: &'a Record,
    game: Game,
    out: Output,
}

impl Viewer<'_> {
    fn length(&self) -> usize {
        self.record.game.history().len()
    }

    fn jump(&mut self, steps: usize) -> Result<()> {
        self.game.seek(steps.min(self.length()));
        self.show()
    }

    /// Announces each move on the way.
    fn play_to(&mut self, steps: usize) -> Result<()> {
        let numbers = self.game.history().len() + 1..=steps.min(self.length());
        if numbers.is_empty() {
            return Ok(());
        }
        for number in numbers {
            let event = self.game.apply(Seat::FIRST, Command::Redo)?;
            self.out.say(format!("{number}. {}.", words::event(event, &self.game)))?;
        }
        self.show()
    }

    fn show(&self) -> Result<()> {
        self.out.say(format!(
            "\n{}\n{}.",
            diagram(&self.game),
            words::status_in_full(&self.game)
        ))?;
        match self.record.remark().filter(|_| self.game.history().len() == self.length()) {
            Some(remark) => self.out.say(format!("Note: {remark}.")),
            None => Ok(()),
        }
    }
}
