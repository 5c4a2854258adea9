//! Which puzzles are wanted.

use jiff::civil::Date;

use crate::engine::{Rules, mix};
use crate::study::puzzle::{Generator, Kind, Length, NoPuzzle, Wish};
use crate::text::words;

/// The rating for which puzzles are made when they must be the same for everyone.
const COMMON_RATING: u32 = 1_100;
/// Where no kind is asked for, one puzzle in so many is a defence.
const DEFENCE_EVERY: u32 = 4;

#[derive(Clone, Debug)]
pub(crate) struct PuzzlePlan {
    pub(crate) source: PuzzleSource,
    /// How many puzzles, if there is to be an end.
    pub(crate) count: Option<u32>,
    pub(crate) today: Date,
}

#[derive(Clone, Debug)]
pub(crate) enum PuzzleSource {
    Fresh(Order),
    /// The player's own mistakes, in this game or in all.
    Mine(Option<Rules>),
}

/// Puzzles to be made for one game.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub(crate) rules: Rules,
    pub(crate) only_defences: bool,
    /// The winner's moves.
    pub(crate) win_in: Option<u32>,
    pub(crate) seed: Option<u64>,
    /// Whether the first is the day's puzzle.
    pub(crate) is_daily: bool,
}

impl Order {
    /// Puzzles of any kind, to suit the player.
    pub(crate) fn any(rules: Rules) -> Self {
        Self { rules, only_defences: false, win_in: None, seed: None, is_daily: false }
    }

    pub(crate) fn generator(&self, today: Date) -> Generator {
        let day = today.year() as u64 * 1_000 + today.day_of_year() as u64;
        let seed = if self.is_daily { Some(mix(day)) } else { self.seed };
        Generator::new(self.rules.clone(), seed)
    }

    /// Whether the puzzle after `made` others is left to us: its kind, and how hard it is.
    pub(super) fn is_free(&self, made: u32) -> bool {
        !self.is_shared(made) && !self.only_defences && self.win_in.is_none()
    }

    /// Whether it must be the same for everyone.
    fn is_shared(&self, made: u32) -> bool {
        self.seed.is_some() || (self.is_daily && made == 0)
    }

    /// The wish for the puzzle after `made` others, for a player of this rating if there is one.
    pub(crate) fn wish(&self, made: u32, rating: Option<u32>) -> Wish {
        let is_time_to_defend =
            rating.is_some() && self.is_free(made) && made % DEFENCE_EVERY == DEFENCE_EVERY - 1;
        let rating = rating.filter(|_| !self.is_shared(made)).unwrap_or(COMMON_RATING);
        Wish {
            kind: if self.only_defences || is_time_to_defend { Kind::Defend } else { Kind::Win },
            length: self.win_in.map_or(Length::Rated(rating), Length::Exactly),
        }
    }

    /// Why there is no puzzle after `made` others.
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
