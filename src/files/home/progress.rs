//! Each person's progress: the lessons done, the ideas missed, and for each game a rating, a streak,
//! and the person's own mistakes, which come back as puzzles.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::mem;
use std::time::Duration;

use anyhow::{Result, ensure};
use jiff::ToSpan;
use jiff::civil::Date;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::lock::lock_within;
use super::stored::{StoredFile, UnknownKeys};
use super::{Home, Person};
use crate::bot::ideas::Idea;
use crate::engine::Rules;

const FIRST_RATING: u32 = 800;
const LOWEST_RATING: f64 = 400.0;
const HIGHEST_RATING: f64 = 3_000.0;
/// Elo's K-factor: the most points by which one puzzle moves a rating.
const K_FACTOR: f64 = 50.0;
/// The K-factor for the first [`PROVISIONAL_TRIES`] puzzles. It is higher, so that a new player's
/// rating soon finds its level.
const PROVISIONAL_K_FACTOR: f64 = 120.0;
const PROVISIONAL_TRIES: u32 = 10;
/// If the player fails to solve one of their own mistakes, it is set again after one day. Each
/// further failure doubles that wait, up to this limit.
const LONGEST_WAIT_IN_DAYS: i32 = 32;
/// How long to wait for the file's lock before writing without it. Another copy of the program
/// holds the lock for only one write, unless that copy is suspended.
const LOCK_TIMEOUT: Duration = Duration::from_secs(1);

/// The content of `progress.json`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct ProgressFile {
    // These four are the fields of the unnamed player's `Progress`.
    games: Vec<GameProgress>,
    reviewed: Vec<String>,
    lessons_done: BTreeSet<String>,
    missed_ideas: BTreeMap<String, u32>,
    /// The progress of each person who has a name.
    people: BTreeMap<String, Progress>,
    #[serde(flatten, skip_deserializing)]
    unknown_keys: UnknownKeys,
}

/// One person's progress.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Progress {
    pub(crate) games: Vec<GameProgress>,
    /// A fingerprint (a hash) of each saved game that has been searched for mistakes already.
    pub(crate) reviewed: Vec<String>,
    /// The id of each lesson that has been played to its end.
    pub(crate) lessons_done: BTreeSet<String>,
    /// How often each idea was missed, in games and in puzzles, by its name.
    missed_ideas: BTreeMap<String, u32>,
}

/// The progress with the puzzles of one game.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct GameProgress {
    /// The game, as a rule file. Games that differ only in name share their progress.
    rules: Value,
    /// The player's Elo rating.
    pub(crate) rating: u32,
    /// How many puzzles in a row have been solved at the first try.
    pub(crate) streak: u32,
    pub(crate) best_streak: u32,
    pub(crate) solved: u32,
    pub(crate) tried: u32,
    /// A fingerprint of each puzzle that has counted for the rating, so that none counts twice.
    pub(crate) counted: Vec<String>,
    /// The day of the daily puzzle that was tried last.
    pub(crate) daily: Option<Day>,
    /// The mistakes that are still to be solved, oldest first.
    #[serde(rename = "lessons")]
    pub(crate) mistakes: Vec<StoredMistake>,
    /// Keys that a later release may have added, which are written back.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

/// A proven mistake of the player's, which comes back as a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct StoredMistake {
    /// The move list that leads to the position before the mistake.
    pub(crate) moves: String,
    /// If the mistake was too deep to see, `moves` goes on for this many more, along best play to
    /// where its idea shows. `better` and `was_won` are then about that position.
    #[serde(default)]
    pub(crate) moves_since: usize,
    /// The move that was the mistake.
    pub(crate) played: String,
    /// A move that would have kept the win or the draw.
    pub(crate) better: String,
    /// True if the mistake threw away a win, and false if it threw away a draw.
    pub(crate) was_won: bool,
    /// The first day on which the mistake is set as a puzzle again.
    pub(crate) due: Day,
    /// How many times the player has failed to solve it as a puzzle.
    pub(crate) misses: u32,
    /// Keys that a later release may have added, which are written back.
    #[serde(flatten)]
    pub(crate) others: BTreeMap<String, Value>,
}

/// A date, which is stored in the form 2026-12-25.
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
            counted: Vec::new(),
            daily: None,
            mistakes: Vec::new(),
            others: BTreeMap::new(),
        }
    }
}

impl GameProgress {
    /// The game's rules, or `None` if they can't be read, as when a later release wrote them.
    pub(crate) fn rules(&self) -> Option<Rules> {
        Rules::from_json(&self.rules).ok()
    }

    /// The rating, unless it is still the one that everybody starts with.
    pub(crate) fn earned_rating(&self) -> Option<u32> {
        (self.tried > 0).then_some(self.rating)
    }

    fn is_for(&self, rules: &Rules) -> bool {
        self.rules().is_some_and(|own| own.plays_like(rules))
    }

    /// Counts the first try at a puzzle. The rating changes by Elo's formula, as if the player had
    /// played a game against the puzzle, and always by at least one point.
    pub(crate) fn count_try(&mut self, puzzle_rating: u32, is_solved: bool) {
        let own = f64::from(self.rating);
        // The chance, from 0 to 1, that a player of this rating solves the puzzle.
        let expected = 1.0 / (1.0 + 10_f64.powf((f64::from(puzzle_rating) - own) / 400.0));
        let k_factor = if self.tried < PROVISIONAL_TRIES { PROVISIONAL_K_FACTOR } else { K_FACTOR };
        let change = match is_solved {
            true => (k_factor * (1.0 - expected)).max(1.0),
            false => -(k_factor * expected).max(1.0),
        };
        self.rating = (own + change).round().clamp(LOWEST_RATING, HIGHEST_RATING) as u32;
        self.tried = self.tried.saturating_add(1);
        self.solved = self.solved.saturating_add(is_solved.into());
        self.streak = if is_solved { self.streak.saturating_add(1) } else { 0 };
        self.best_streak = self.best_streak.max(self.streak);
    }

    /// Adds a mistake. Any earlier mistake in the same position is dropped, with its count of
    /// misses.
    pub(crate) fn add_mistake(&mut self, mistake: StoredMistake) {
        self.mistakes.retain(|known| known.moves != mistake.moves);
        self.mistakes.push(mistake);
    }

    /// Counts the first try at the mistake whose position follows `moves`. A solved mistake is
    /// removed, and a missed one is put off. A try before the mistake is due changes nothing.
    pub(crate) fn count_try_at_mistake(&mut self, moves: &str, is_solved: bool, today: Day) {
        let is_this_and_due =
            |mistake: &StoredMistake| mistake.moves == moves && mistake.due <= today;
        if is_solved {
            self.mistakes.retain(|mistake| !is_this_and_due(mistake));
        } else if let Some(mistake) =
            self.mistakes.iter_mut().find(|mistake| is_this_and_due(mistake))
        {
            let wait = 2_i32.saturating_pow(mistake.misses).min(LONGEST_WAIT_IN_DAYS);
            mistake.due = Day(today.0.saturating_add(wait.days()));
            mistake.misses = mistake.misses.saturating_add(1);
        }
    }
}

impl Progress {
    /// The progress with one game's puzzles. If none has been tried, this is a new player's
    /// progress.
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

    pub(crate) fn count_miss(&mut self, idea: Idea) {
        self.add_misses(idea.to_string(), 1);
    }

    fn add_misses(&mut self, idea: String, more: u32) {
        let count = self.missed_ideas.entry(idea).or_default();
        *count = count.saturating_add(more);
    }

    /// Each idea that was missed, and how often. The one that was missed most comes first.
    pub(crate) fn most_missed(&self) -> Vec<(Idea, u32)> {
        let mut ideas = Vec::from_iter(
            self.missed_ideas.iter().filter_map(|(name, &count)| Some((name.parse().ok()?, count))),
        );
        ideas.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        ideas
    }

    /// Whether both have a rating in one game. Two ratings can't be made into one.
    fn conflicts_with(&self, other: &Self) -> bool {
        let mut rated = self.games.iter().filter(|game| game.tried > 0);
        rated.any(|game| game.rules().is_some_and(|rules| other.of(&rules).tried > 0))
    }

    /// Adds `other`, which must not conflict with this progress.
    fn absorb(&mut self, other: Self) {
        self.reviewed.extend(other.reviewed);
        self.lessons_done.extend(other.lessons_done);
        other.missed_ideas.into_iter().for_each(|(idea, count)| self.add_misses(idea, count));
        for mut game in other.games {
            let Some(own) = game.rules().map(|rules| self.of_mut(&rules)) else {
                self.games.push(game);
                continue;
            };
            // The rated one of the two stays, and gets the mistakes of the other.
            if own.tried == 0 {
                mem::swap(own, &mut game);
            }
            game.mistakes.into_iter().for_each(|mistake| own.add_mistake(mistake));
        }
    }
}

impl ProgressFile {
    /// Takes the progress of `person` out of the file.
    fn take(&mut self, person: &Person) -> Progress {
        if !person.is_named() {
            return Progress {
                games: mem::take(&mut self.games),
                reviewed: mem::take(&mut self.reviewed),
                lessons_done: mem::take(&mut self.lessons_done),
                missed_ideas: mem::take(&mut self.missed_ideas),
            };
        }
        let name = self.people.keys().find(|name| Person::called(name) == *person).cloned();
        name.and_then(|name| self.people.remove(&name)).unwrap_or_default()
    }

    /// Applies `change` to the progress of `person`.
    fn change(&mut self, person: &Person, change: impl FnOnce(&mut Progress)) {
        let mut progress = self.take(person);
        change(&mut progress);
        if person.is_named() {
            self.people.insert(person.to_string(), progress);
        } else {
            Progress {
                games: self.games,
                reviewed: self.reviewed,
                lessons_done: self.lessons_done,
                missed_ideas: self.missed_ideas,
            } = progress;
        }
    }

    /// The fuzzer's check: any progress that can be read can be changed, written and read again.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn feed(input: &[u8]) {
        let Ok(mut progress) = Self::parse(input) else { return };
        for game in &mut progress.games {
            let (solved, missed) = (true, false);
            game.count_try(FIRST_RATING, solved);
            for mistake in game.mistakes.clone() {
                game.count_try_at_mistake(&mistake.moves, missed, mistake.due);
            }
        }
        let text = progress.to_text().expect("progress can be written");
        let again = Self::parse(text.as_bytes());
        assert!(
            text.len() > Self::LARGEST_FILE
                || again.is_ok_and(|again| again.games.len() == progress.games.len())
        );
    }
}

impl StoredFile for ProgressFile {
    const FILE_NAME: &str = "progress.json";
    const NOUN: &str = "progress";
    const VERSION: u64 = 2;
    /// This is room for some fifty thousand mistakes.
    const LARGEST_FILE: usize = 16 << 20;

    fn set_unknown_keys(&mut self, keys: UnknownKeys) {
        self.unknown_keys = keys;
    }
}

impl Home {
    pub(crate) fn progress(&self, person: &Person) -> Result<Progress> {
        Ok(ProgressFile::load(&self.puzzles_folder())?.take(person))
    }

    /// Applies `change` to the stored progress of `person`. Returns the result, which includes what
    /// other running copies of the program have added.
    pub(crate) fn change_progress(
        &self,
        person: &Person,
        mut change: impl FnMut(&mut Progress),
    ) -> Result<Progress> {
        let _lock = self.lock_progress();
        let file =
            ProgressFile::update(&self.puzzles_folder(), |file| file.change(person, &mut change));
        Ok(file?.take(person))
    }

    /// Adds all the progress of one person to another's.
    pub(super) fn hand_over_progress(&self, from: &Person, to: &Person) -> Result<()> {
        let _lock = self.lock_progress();
        let conflicts = from != to && self.progress(from)?.conflicts_with(&self.progress(to)?);
        ensure!(!conflicts, "{to} has a puzzle rating already; choose another name");
        let hand_over = |file: &mut ProgressFile| {
            let given = file.take(from);
            file.change(to, |progress| progress.absorb(given));
        };
        ProgressFile::update(&self.puzzles_folder(), hand_over).map(drop)
    }

    /// Keeps other copies of the program from writing between our read and our write. Returns
    /// `None` if the lock can't be had.
    fn lock_progress(&self) -> Option<File> {
        fs::create_dir_all(self.puzzles_folder()).ok()?;
        lock_within(&self.puzzles_folder().join(".lock"), LOCK_TIMEOUT)
    }
}
