//! Steps through a record. The record never changes: playing on from it makes a new game.

use crate::engine::{Event, Game};
use crate::record::{Origin, Record};
use crate::table::{GameSetup, Programs};
use crate::text::words;

/// Where to go in a record, counted in steps: moves and resignations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seek {
    Forward(usize),
    Back(usize),
    To(usize),
    End,
}

pub(crate) struct ReplayController {
    record: Record,
    /// The record's game, wound back to the position in view.
    game: Game,
    /// The programs for the engines' seats, if they are known.
    programs: Programs,
}

impl ReplayController {
    /// Starts at the end of the record.
    pub(crate) fn new(record: Record, programs: Programs) -> Self {
        Self { game: record.game.clone(), record, programs }
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }

    pub(crate) fn programs(&self) -> &Programs {
        &self.programs
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// The number of steps before the position in view.
    pub(crate) fn position(&self) -> usize {
        self.game.history().len()
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.position() == self.record.game.history().len()
    }

    /// Goes as far as the record allows.
    pub(crate) fn seek(&mut self, seek: Seek) {
        let steps = match seek {
            Seek::Forward(steps) => self.position() + steps,
            Seek::Back(steps) => self.position().saturating_sub(steps),
            Seek::To(steps) => steps,
            Seek::End => usize::MAX,
        };
        self.game.seek(steps.min(self.record.game.history().len()));
    }

    /// "Move 3 of 9"
    pub(crate) fn progress(&self) -> String {
        format!("Move {} of {}", self.position(), self.record.game.history().len())
    }

    /// "X plays b2", for the step that led to the position in view.
    pub(crate) fn last_step(&self) -> Option<String> {
        Some(words::event(Event::Done(*self.game.history().last()?), &self.game))
    }

    /// A new game for the same players, from the position after so many steps.
    pub(crate) fn play_from(&self, steps: usize) -> GameSetup {
        let setup = GameSetup::new(self.game.cut_to(steps), self.record.players.clone());
        GameSetup { programs: self.programs.clone(), origin: Origin::Copied, ..setup }
    }
}
