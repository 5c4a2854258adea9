//! Describes the series of puzzles that a player has asked for.

use jiff::civil::Date;

use crate::bot::ideas::Idea;
use crate::engine::{Rules, mix};
use crate::files::home::Person;
use crate::study::lesson::Lesson;
use crate::study::puzzle::{Difficulty, Generator, NoPuzzle, PuzzleKind, PuzzleSpec};
use crate::text::{ideas, words};

/// The rating that puzzles are made for when there is no player, or when they must be the same for
/// every player.
const DEFAULT_RATING: u32 = 1_100;
/// Unless a kind of puzzle is asked for, one in this many is a defence.
const DEFENCE_EVERY: u32 = 4;

#[derive(Clone, Debug)]
pub(crate) struct PuzzlePlan {
    /// Whose rating and mistakes are meant.
    pub(crate) person: Person,
    pub(crate) source: PuzzleSource,
    /// How many puzzles to give. With `None`, the series goes on for as long as there are any.
    pub(crate) count: Option<u32>,
    /// The date that decides the daily puzzle, and which of the player's mistakes are due.
    pub(crate) today: Date,
}

impl PuzzlePlan {
    /// The rules of the puzzles. `None` stands for the player's mistakes in all games.
    pub(crate) fn rules(&self) -> Option<&Rules> {
        match &self.source {
            PuzzleSource::Generated(options) => Some(&options.rules),
            PuzzleSource::OwnMistakes { only_game } => only_game.as_ref(),
            PuzzleSource::Lesson(lesson) => Some(lesson.exercises[0].game.rules()),
        }
    }

    pub(crate) fn lesson(&self) -> Option<&Lesson> {
        if let PuzzleSource::Lesson(lesson) = &self.source { Some(lesson) } else { None }
    }

    /// The message for when the person has no mistake to put right.
    pub(crate) fn no_mistakes(&self) -> String {
        let whose =
            if self.person.is_named() { format!("{}'s", self.person) } else { "yours".into() };
        format!(
            "there is no proven mistake of {whose} to put right; they come from the games that you \
             finish, under the name that you play by"
        )
    }

    /// Whether one of the player's own mistakes may come next, once `generated` puzzles have been
    /// generated.
    pub(super) fn allows_mistakes(&self, generated: u32) -> bool {
        match &self.source {
            PuzzleSource::Generated(options) => options.is_free_to_choose(generated),
            PuzzleSource::OwnMistakes { .. } => true,
            PuzzleSource::Lesson(_) => false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum PuzzleSource {
    /// Puzzles that are generated. Unless the options narrow the choice, the player's own mistakes
    /// are mixed in as they fall due.
    Generated(GeneratorOptions),
    /// The player's own mistakes, from all games unless `only_game` names one.
    OwnMistakes { only_game: Option<Rules> },
    /// The exercises of a lesson, in order.
    Lesson(Lesson),
}

/// The options for generating puzzles in one game. Where a method takes `generated`, that is the
/// number of puzzles generated so far.
#[derive(Clone, Debug)]
pub(crate) struct GeneratorOptions {
    pub(crate) rules: Rules,
    pub(crate) only_defences: bool,
    /// The idea that every puzzle is to be about.
    pub(crate) idea: Option<Idea>,
    /// The exact number of the winner's moves. With `None`, the length suits the player's rating.
    pub(crate) win_in: Option<u32>,
    pub(crate) seed: Option<u64>,
    /// Whether the series starts with the day's puzzle.
    pub(crate) is_daily: bool,
}

impl GeneratorOptions {
    /// Puzzles of any kind, to suit the player's rating.
    pub(crate) fn any_puzzle(rules: Rules) -> Self {
        Self { rules, only_defences: false, idea: None, win_in: None, seed: None, is_daily: false }
    }

    pub(crate) fn about(idea: Idea, rules: Rules) -> Self {
        Self { idea: Some(idea), ..Self::any_puzzle(rules) }
    }

    /// A generator with the right seed, which for a daily series comes from the date.
    pub(crate) fn generator(&self, today: Date) -> Generator {
        // Each date gets a number of its own, since a year has fewer than 1,000 days.
        let day = today.year() as u64 * 1_000 + today.day_of_year() as u64;
        let seed = if self.is_daily { Some(mix(day)) } else { self.seed };
        Generator::new(self.rules.clone(), seed)
    }

    /// Whether the program may choose the next puzzle's kind and difficulty.
    fn is_free_to_choose(&self, generated: u32) -> bool {
        !self.is_reproducible(generated)
            && !self.only_defences
            && self.win_in.is_none()
            && self.idea.is_none()
    }

    /// Whether the next puzzle must be the same for every player.
    fn is_reproducible(&self, generated: u32) -> bool {
        self.seed.is_some() || (self.is_daily && generated == 0)
    }

    /// What to ask the generator for next. `player_rating` is `None` if the puzzles are only being
    /// printed, and nobody is solving them.
    pub(crate) fn next_spec(&self, generated: u32, player_rating: Option<u32>) -> PuzzleSpec {
        let is_time_to_defend = player_rating.is_some()
            && self.is_free_to_choose(generated)
            && generated % DEFENCE_EVERY == DEFENCE_EVERY - 1;
        let rating = match player_rating {
            Some(rating) if !self.is_reproducible(generated) => rating,
            _ => DEFAULT_RATING,
        };
        PuzzleSpec {
            kind: match self.idea {
                Some(idea) => PuzzleKind::about(idea),
                None if self.only_defences || is_time_to_defend => PuzzleKind::Defend,
                None => PuzzleKind::Win,
            },
            idea: self.idea,
            difficulty: self.win_in.map_or(Difficulty::Rated(rating), Difficulty::WinIn),
        }
    }

    /// The message that says why the next puzzle couldn't be generated.
    pub(crate) fn explain(&self, failure: NoPuzzle, generated: u32) -> String {
        let title = words::short_title(&self.rules);
        if failure == NoPuzzle::NotForTwo {
            let players = self.rules.players();
            return format!("{title} is for {players}, and only a game for two has puzzles");
        }
        let wanted = match (self.only_defences, self.win_in) {
            (false, None) => "puzzle".to_string(),
            (false, Some(moves)) => format!("win in {moves}"),
            (true, None) => "only defence".to_string(),
            (true, Some(moves)) => format!("only defence against a win in {moves}"),
        };
        if let Some(idea) = self.idea.filter(|idea| !idea.occurs_in(&self.rules)) {
            let ideas = Idea::ALL.into_iter().filter(|idea| idea.occurs_in(&self.rules));
            let ideas = Vec::from_iter(ideas.map(|idea| idea.to_string())).join(", ");
            return format!(
                "{title} has no puzzles on {idea}; its ideas are: {}",
                if ideas.is_empty() { "none" } else { &ideas }
            );
        }
        let wanted = wanted
            + &self.idea.map(|idea| format!(" on {}", ideas::subject(idea))).unwrap_or_default();
        match (generated, self.win_in) {
            (1.., _) => format!("no further {wanted} was found in {title}, after {generated}"),
            (0, Some(_)) => format!("no {wanted} was found in {title}; try another --win-in"),
            (0, None) => format!("no {wanted} was found in {title}; try another game"),
        }
    }
}
