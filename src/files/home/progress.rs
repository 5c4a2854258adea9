//! A player's progress with puzzles: for each game a rating, a streak, and the mistakes that are
//! still to be put right.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::time::Duration;

use anyhow::Result;
use jiff::ToSpan;
use jiff::civil::Date;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::stored::{LARGEST_FILE, StoredFile, UnknownKeys};
use super::{Home, lock_within};
use crate::engine::Rules;

const FIRST_RATING: u32 = 800;
const RATINGS: (f64, f64) = (400.0, 3_000.0);
/// The most that one puzzle moves a rating: among the first few, and later.
const STAKES: (f64, f64) = (120.0, 50.0);
const FIRST_FEW: u32 = 10;
/// A missed lesson waits a day, and twice as long after each further miss, up to this many days.
const LONGEST_WAIT: i32 = 32;
/// Another copy holds the lock for one write. If it is suspended, ours goes ahead after this long.
const LOCK_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Progress {
    pub(crate) games: Vec<GameProgress>,
    /// The fingerprints of the saved games that have been searched for mistakes.
    pub(crate) reviewed: Vec<String>,
    #[serde(flatten, skip_deserializing)]
    unknown_keys: UnknownKeys,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct GameProgress {
    /// A rule file. Games that differ only in name are one game.
    rules: Value,
    pub(crate) rating: u32,
    /// The puzzles in a row that were solved at the first try.
    pub(crate) streak: u32,
    pub(crate) best_streak: u32,
    pub(crate) solved: u32,
    pub(crate) tried: u32,
    /// The last day whose daily puzzle was tried.
    pub(crate) daily: Option<Day>,
    /// The oldest first.
    pub(crate) lessons: Vec<Lesson>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

/// A proven mistake of the player's, which comes back as a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Lesson {
    /// The list that leads to its position.
    pub(crate) moves: String,
    pub(crate) played: String,
    pub(crate) better: String,
    /// Whether a win was thrown away, and not a draw.
    pub(crate) was_won: bool,
    pub(crate) due: Day,
    /// How often it has been missed as a puzzle.
    pub(crate) misses: u32,
    #[serde(flatten)]
    pub(crate) others: BTreeMap<String, Value>,
}

/// A date, as in 2026-12-25.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Day(pub(crate) Date);

impl Serialize for Day {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Day {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let date = String::deserialize(json)?.parse();
        date.map(Self).map_err(|_| D::Error::custom("expected a date such as 2026-12-25"))
    }
}

impl Default for GameProgress {
    fn default() -> Self {
        Self {
            rules: Value::Null,
            rating: FIRST_RATING,
            streak: 0,
            best_streak: 0,
            solved: 0,
            tried: 0,
            daily: None,
            lessons: Vec::new(),
            others: BTreeMap::new(),
        }
    }
}

impl GameProgress {
    /// There are none if they are a later release's.
    pub(crate) fn rules(&self) -> Option<Rules> {
        Rules::from_json(&self.rules).ok()
    }

    fn is_for(&self, rules: &Rules) -> bool {
        self.rules().is_some_and(|own| own.plays_like(rules))
    }

    /// Counts a first try at a puzzle of this rating, as a game against it in Elo's system.
    pub(crate) fn count_try(&mut self, puzzle: u32, is_solved: bool) {
        let own = f64::from(self.rating);
        let expected = 1.0 / (1.0 + 10_f64.powf((f64::from(puzzle) - own) / 400.0));
        let stake = if self.tried < FIRST_FEW { STAKES.0 } else { STAKES.1 };
        let change = match is_solved {
            true => (stake * (1.0 - expected)).max(1.0),
            false => -(stake * expected).max(1.0),
        };
        self.rating = (own + change).round().clamp(RATINGS.0, RATINGS.1) as u32;
        self.tried = self.tried.saturating_add(1);
        self.solved = self.solved.saturating_add(is_solved.into());
        self.streak = if is_solved { self.streak.saturating_add(1) } else { 0 };
        self.best_streak = self.best_streak.max(self.streak);
    }

    /// A mistake that is made again starts over.
    pub(crate) fn add_lesson(&mut self, lesson: Lesson) {
        self.lessons.retain(|known| known.moves != lesson.moves);
        self.lessons.push(lesson);
    }

    /// Counts a first try at the lesson after `moves`. A try before it is due is only practice.
    pub(crate) fn count_lesson(&mut self, moves: &str, is_solved: bool, today: Day) {
        let is_it = |lesson: &Lesson| lesson.moves == moves && lesson.due <= today;
        if is_solved {
            self.lessons.retain(|lesson| !is_it(lesson));
        } else if let Some(lesson) = self.lessons.iter_mut().find(|lesson| is_it(lesson)) {
            let wait = 2_i32.saturating_pow(lesson.misses).min(LONGEST_WAIT);
            lesson.due = Day(today.0.saturating_add(wait.days()));
            lesson.misses = lesson.misses.saturating_add(1);
        }
    }
}

impl Progress {
    /// A newcomer's, if the game has not been tried.
    pub(crate) fn of(&self, rules: &Rules) -> GameProgress {
        self.games.iter().find(|game| game.is_for(rules)).cloned().unwrap_or_default()
    }

    pub(crate) fn of_mut(&mut self, rules: &Rules) -> &mut GameProgress {
        let place = self.games.iter().position(|game| game.is_for(rules)).unwrap_or_else(|| {
            self.games.push(GameProgress { rules: rules.to_json(), ..GameProgress::default() });
            self.games.len() - 1
        });
        &mut self.games[place]
    }

    /// Drops the oldest lessons of the games that have most, until the file keeps to its limit.
    fn make_room(&mut self) {
        while self.to_text().is_ok_and(|text| text.len() > LARGEST_FILE) {
            let fullest = self.games.iter_mut().max_by_key(|game| game.lessons.len());
            let Some(game) = fullest.filter(|game| !game.lessons.is_empty()) else { return };
            game.lessons.drain(..game.lessons.len().div_ceil(10));
        }
    }

    /// Whatever is read must be written, and then read back the same.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn feed(input: &[u8]) {
        let Ok(mut progress) = Self::parse(input) else { return };
        for game in &mut progress.games {
            game.count_try(FIRST_RATING, true);
            let lessons = game.lessons.clone();
            lessons.iter().for_each(|lesson| game.count_lesson(&lesson.moves, false, lesson.due));
        }
        let text = progress.to_text().expect("progress can be written");
        let again = Self::parse(text.as_bytes());
        assert!(
            text.len() > LARGEST_FILE
                || again.is_ok_and(|it| it.games.len() == progress.games.len())
        );
    }
}

impl StoredFile for Progress {
    const FILE_NAME: &str = "progress.json";
    const NOUN: &str = "progress";
    const VERSION: u64 = 1;

    fn set_unknown_keys(&mut self, keys: UnknownKeys) {
        self.unknown_keys = keys;
    }
}

impl Home {
    pub(crate) fn progress(&self) -> Result<Progress> {
        Progress::load(&self.puzzles_folder())
    }

    /// Returns the progress as it then stands, with what other running copies have added.
    pub(crate) fn change_progress(&self, change: impl FnOnce(&mut Progress)) -> Result<Progress> {
        let _lock = self.lock_progress();
        Progress::update(&self.puzzles_folder(), |progress| {
            change(progress);
            progress.make_room();
        })
    }

    /// Keeps other copies out between the reading and the writing, where the file system can.
    fn lock_progress(&self) -> Option<File> {
        fs::create_dir_all(self.puzzles_folder()).ok()?;
        lock_within(&self.puzzles_folder().join(".lock"), LOCK_PATIENCE)
    }
}
