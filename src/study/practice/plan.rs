//! Describes the series of puzzles that a player has asked for.

use jiff::civil::Date;

use crate::engine::{Rules, mix};
use crate::study::puzzle::{Difficulty, Generator, NoPuzzle, PuzzleKind, PuzzleSpec};
use crate::text::words;

/// The rating that puzzles are made for when the player's own must not matter.
const DEFAULT_RATING: u32 = 1_100;
/// Unless a kind of puzzle is asked for, one in this many is a defence.
const DEFENCE_EVERY: u32 = 4;

#[derive(Clone, Debug)]
pub(crate) struct PuzzlePlan {
    pub(crate) source: PuzzleSource,
    /// How many puzzles to give. With `None`, the series goes on for as long as there are any.
    pub(crate) count: Option<u32>,
    pub(crate) today: Date,
}

impl PuzzlePlan {
    /// The rules of the puzzles. `None` stands for the player's mistakes in all games.
    pub(super) fn rules(&self) -> Option<&Rules> {
        match &self.source {
            PuzzleSource::Fresh(order) => Some(&order.rules),
            PuzzleSource::Mine(rules) => rules.as_ref(),
        }
    }

    /// Whether one of the player's own mistakes may come next, after `made` generated puzzles.
    pub(super) fn allows_mistakes(&self, made: u32) -> bool {
        match &self.source {
            PuzzleSource::Fresh(order) => order.is_unconstrained(made),
            PuzzleSource::Mine(_) => true,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum PuzzleSource {
    /// Generated puzzles.
    Fresh(Order),
    /// The player's own mistakes: under these rules, or with `None` in all games.
    Mine(Option<Rules>),
}

/// The options for generating puzzles in one game. Where a method takes `made`, that is the number
/// of puzzles generated so far.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub(crate) rules: Rules,
    pub(crate) only_defences: bool,
    /// The exact number of the winner's moves. With `None`, it follows from a rating.
    pub(crate) win_in: Option<u32>,
    pub(crate) seed: Option<u64>,
    /// Whether the series starts with the day's puzzle.
    pub(crate) is_daily: bool,
}

impl Order {
    /// Puzzles of any kind, to suit the player's rating.
    pub(crate) fn any(rules: Rules) -> Self {
        Self { rules, only_defences: false, win_in: None, seed: None, is_daily: false }
    }

    /// A generator with the right seed, which for a daily series comes from the date.
    pub(crate) fn generator(&self, today: Date) -> Generator {
        let day = today.year() as u64 * 1_000 + today.day_of_year() as u64;
        let seed = if self.is_daily { Some(mix(day)) } else { self.seed };
        Generator::new(self.rules.clone(), seed)
    }

    /// Whether the program may choose the next puzzle's kind and difficulty.
    fn is_unconstrained(&self, made: u32) -> bool {
        !self.is_reproducible(made) && !self.only_defences && self.win_in.is_none()
    }

    /// Whether the next puzzle must be the same for every player.
    fn is_reproducible(&self, made: u32) -> bool {
        self.seed.is_some() || (self.is_daily && made == 0)
    }

    /// What to ask the generator for next. `rating` is the player's, if there is a player.
    pub(crate) fn next_spec(&self, made: u32, rating: Option<u32>) -> PuzzleSpec {
        let is_time_to_defend = rating.is_some()
            && self.is_unconstrained(made)
            && made % DEFENCE_EVERY == DEFENCE_EVERY - 1;
        let rating = rating.filter(|_| !self.is_reproducible(made)).unwrap_or(DEFAULT_RATING);
        PuzzleSpec {
            kind: if self.only_defences || is_time_to_defend {
                PuzzleKind::Defend
            } else {
                PuzzleKind::Win
            },
            difficulty: self.win_in.map_or(Difficulty::Rated(rating), Difficulty::WinIn),
        }
    }

    /// The message that says why the next puzzle couldn't be generated.
    pub(crate) fn explain(&self, failure: NoPuzzle, made: u32) -> String {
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
        match (made, self.win_in) {
            (1.., _) => format!("no further {wanted} was found in {title}, after {made}"),
            (0, Some(_)) => format!("no {wanted} was found in {title}; try another --win-in"),
            (0, None) => format!("no {wanted} was found in {title}; try another game"),
        }
    }
}
