//! Who sits in a seat: a name, and whether a person or a bot makes the moves.

use alloc::format;
use alloc::string::{String, ToString};
use core::cmp::Ordering;
use core::fmt;
use core::str::FromStr;

pub(crate) use crate::engine::names::{LONGEST_NAME, printable};

/// Whether two names are one person's. Letter case and spacing tell no names apart.
pub(crate) fn is_same_name(one: &str, other: &str) -> bool {
    one.to_lowercase().split_whitespace().eq(other.to_lowercase().split_whitespace())
}

/// `name`, with a number after it if it is among `taken`. A long name is cut to leave room for that.
pub(crate) fn distinct_name(name: &str, taken: &[&str]) -> String {
    let name = printable(name.trim());
    let (mut candidate, mut number) = (name.clone(), 1);
    while taken.iter().any(|other| is_same_name(other, &candidate)) {
        number += 1;
        candidate = format!("{name:.length$} {number}", length = LONGEST_NAME - " 2".len());
    }
    candidate
}

/// How well a bot plays. Levels compare by strength. `Adaptive` compares by the strength at which
/// it starts, which is between `Beginner` and `Easy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Any legal move, each as likely as another.
    Random,
    /// Follows its own plans, and often overlooks yours.
    Easy,
    /// Takes a win and blocks one, but seldom sees a fork coming.
    Medium,
    /// Looks a few moves ahead.
    Hard,
    /// Searches for as long as it may, and is perfect where that reaches the end.
    Expert,
    /// Takes a win that it sees, and usually misses yours. It is between `Random` and `Easy`.
    Beginner,
    /// In the program, its strength follows a player's results, so that they win about half their
    /// games. A strategy that is used on its own learns no results, and stays between `Beginner`
    /// and `Easy`.
    Adaptive,
}

impl Level {
    /// Every level, weakest first. `Adaptive` is placed by the strength at which it starts.
    pub const ALL: &[Self] = &[
        Self::Random,
        Self::Beginner,
        Self::Adaptive,
        Self::Easy,
        Self::Medium,
        Self::Hard,
        Self::Expert,
    ];

    const fn word(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Beginner => "beginner",
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Expert => "expert",
            Self::Adaptive => "adaptive",
        }
    }

    fn place_by_strength(self) -> Option<usize> {
        Self::ALL.iter().position(|&level| level == self)
    }
}

/// These methods are for the program, and no part of the library's API.
impl Level {
    /// The levels whose strength doesn't change, weakest first.
    fn fixed() -> impl DoubleEndedIterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&level| level != Self::Adaptive)
    }

    /// The levels that menus offer, in order. `Random` is poor company, and is left out.
    pub(crate) fn offered() -> impl DoubleEndedIterator<Item = Self> {
        [Self::Adaptive].into_iter().chain(Self::fixed().filter(|&level| level != Self::Random))
    }

    /// The next stronger level, passing over `Adaptive`.
    pub(crate) fn stronger(self) -> Option<Self> {
        Self::fixed().find(|&level| level > self)
    }

    /// The next weaker level, passing over `Adaptive` and `Random`.
    pub(crate) fn weaker(self) -> Option<Self> {
        Self::fixed().rfind(|&level| level < self && level != Self::Random)
    }

    /// How many levels are weaker than this one, not counting `Adaptive`.
    pub(crate) fn rank(self) -> usize {
        Self::fixed().filter(|&level| level < self).count()
    }
}

// This can't be derived. The variants aren't declared in order of strength, and reordering them
// would change their discriminants, which are part of the API.
impl Ord for Level {
    fn cmp(&self, other: &Self) -> Ordering {
        self.place_by_strength().cmp(&other.place_by_strength())
    }
}

impl PartialOrd for Level {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

/// The text names no [`Level`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no level {0:?}; choose random, beginner, easy, medium, hard, expert or adaptive")]
pub struct UnknownLevel(String);

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        let found = Self::ALL.iter().find(|level| level.word().eq_ignore_ascii_case(text.trim()));
        found.copied().ok_or_else(|| UnknownLevel(text.to_string()))
    }
}

/// What makes a seat's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PlayerKind {
    /// A person.
    Human,
    /// One of the built-in bots.
    Bot(Level),
    /// Another program, which speaks the Gomocup protocol.
    Engine,
}

impl PlayerKind {
    /// The level, if the player is a built-in bot.
    pub(crate) fn level(self) -> Option<Level> {
        if let Self::Bot(level) = self { Some(level) } else { None }
    }
}

impl fmt::Display for PlayerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.write_str("human"),
            Self::Engine => f.write_str("engine"),
            Self::Bot(level) => write!(f, "bot:{level}"),
        }
    }
}

impl FromStr for PlayerKind {
    type Err = UnknownLevel;

    /// Reads what `Display` writes, in any letter case.
    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        let text = text.trim().to_ascii_lowercase();
        match text.as_str() {
            "human" => Ok(Self::Human),
            "engine" => Ok(Self::Engine),
            _ => text.strip_prefix("bot:").unwrap_or(&text).parse().map(Self::Bot),
        }
    }
}

/// The occupant of a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    name: String,
    kind: PlayerKind,
}

impl Player {
    /// A player. Control characters in the name are replaced, so it is always safe to print.
    pub fn new(name: &str, kind: PlayerKind) -> Self {
        Self { name: printable(name.trim()), kind }
    }

    /// The player's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What makes the player's moves.
    pub fn kind(&self) -> PlayerKind {
        self.kind
    }

    /// Whether a person makes the player's moves.
    pub fn is_human(&self) -> bool {
        self.kind == PlayerKind::Human
    }
}
