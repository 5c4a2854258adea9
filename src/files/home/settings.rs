//! The settings, which are remembered between runs: the theme, the people, each game's
//! options, and how well the adaptive bot plays against each player.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::stored::{StoredFile, UnknownKeys};
use super::{Home, People, Person};
use crate::engine::{Rules, excerpt};
use crate::files::lenient_json::is_same_key;
use crate::session::{PlayerKind, Rung};
use crate::text::words;

/// What joins the names of several people in a key of [`Settings::rungs`].
const BETWEEN_NAMES: &str = " & ";

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Settings {
    #[serde(deserialize_with = "trimmed")]
    pub(crate) theme: Option<String>,
    /// Whether moves are animated: discs fall, and winning lines are drawn.
    pub(crate) motion: Option<bool>,
    pub(crate) people: People,
    /// The seats of the last game that was set up. The Options screen offers them again.
    pub(crate) seats: Vec<SavedSeat>,
    /// Each game's options, by the game's name.
    pub(crate) options: BTreeMap<String, GameOptions>,
    /// The adaptive bot's strength, as a rung from 1 (the weakest) to 11. The outer key is the
    /// names of the people who play against it, and the inner key is the game's title.
    rungs: BTreeMap<String, BTreeMap<String, u64>>,
    #[serde(flatten, skip_deserializing)]
    unknown_keys: UnknownKeys,

    #[serde(skip_serializing)]
    version: Option<u64>,
    // Format version 1 has these keys of a `GameOptions` here, for just one game.
    #[serde(skip_serializing)]
    rules: Option<Value>,
    #[serde(skip_serializing)]
    clock: Option<String>,
    #[serde(skip_serializing)]
    first_to: Option<u64>,
    #[serde(skip_serializing)]
    opening: Option<String>,
}

/// What was last chosen on one game's Options screen.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct GameOptions {
    /// The game as the menu offered it, as a rule file.
    pub(crate) game: Option<Value>,
    /// The game with the chosen board, line and number of players, as a rule file.
    pub(crate) rules: Option<Value>,
    /// The time control, such as `3+2`.
    pub(crate) clock: Option<String>,
    /// The number of wins that takes the series.
    pub(crate) first_to: Option<u64>,
    /// `swap2` if the game begins with the swap2 opening.
    pub(crate) opening: Option<String>,
}

fn trimmed<'de, D: Deserializer<'de>>(json: D) -> Result<Option<String>, D::Error> {
    Ok(Some(String::deserialize(json)?.trim().into()))
}

impl StoredFile for Settings {
    const FILE_NAME: &str = "settings.json";
    const NOUN: &str = "settings";
    const VERSION: u64 = 2;

    fn set_unknown_keys(&mut self, keys: UnknownKeys) {
        self.unknown_keys = keys;
    }
}

impl Settings {
    /// Moves the options of format version 1 to the game that their rules name. That version has no
    /// list of people, so the list begins with the names that it has elsewhere.
    fn upgrade(&mut self) {
        if self.version == Some(1) {
            let at_tables = self.rungs.keys().flat_map(|names| names.split(BETWEEN_NAMES));
            for name in self.seats.iter().map(|seat| seat.name.as_str()).chain(at_tables) {
                self.people.add(Person::called(name));
            }
        }
        let options = GameOptions {
            game: None,
            rules: self.rules.take(),
            clock: self.clock.take(),
            first_to: self.first_to.take(),
            opening: self.opening.take(),
        };
        if options != GameOptions::default() {
            let rules = options.rules.as_ref().and_then(|rules| Rules::from_json(rules).ok());
            self.options.insert(rules.unwrap_or_default().name().into(), options);
        }
        // Keys that are never written count as unknown, and would be written back as such.
        let old_keys = ["rules", "clock", "first_to", "opening"];
        self.unknown_keys.retain(|key, _| !old_keys.iter().any(|old| is_same_key(old, key)));
    }

    /// The options that were last chosen for `game`. There are none if they were chosen for another
    /// game of that name, such as a rule file before it was edited.
    pub(crate) fn options_of(&self, game: &Rules) -> Option<&GameOptions> {
        let is_same = |stored| Rules::from_json(stored).is_ok_and(|stored| stored.plays_like(game));
        self.options.get(game.name()).filter(|options| options.game.as_ref().is_none_or(is_same))
    }

    /// Whether the file has names from before there were people, of whom nobody has been chosen yet.
    pub(crate) fn has_unclaimed_names(&self) -> bool {
        self.version == Some(1) && !self.people.named.is_empty()
    }

    /// The key in [`Self::rungs`] for the people who play together against the adaptive bot.
    fn people_key(&self, people: &[&str]) -> String {
        let as_known = |&name: &&str| match self.people.as_known(Person::called(name)) {
            person if person.is_named() => person.to_string(),
            _ => name.to_string(),
        };
        let mut names = Vec::from_iter(people.iter().map(as_known));
        names.sort();
        names.join(BETWEEN_NAMES)
    }

    /// The rung that `people` have reached together in this game, if they have played it.
    pub(crate) fn rung(&self, people: &[&str], rules: &Rules) -> Option<Rung> {
        Some(Rung::new(*self.rungs.get(&self.people_key(people))?.get(&game_key(rules))?))
    }

    pub(crate) fn set_rung(&mut self, people: &[&str], rules: &Rules, rung: Rung) {
        let of_people = self.rungs.entry(self.people_key(people)).or_default();
        of_people.insert(game_key(rules), rung.number().into());
    }

    /// Gives one person's rungs to another, who keeps any that they have of their own.
    pub(super) fn hand_over_rungs(&mut self, from: &Person, to: &Person) {
        let is_from = |name: &str| Person::called(name) == *from;
        let given = self.rungs.extract_if(.., |key, _| key.split(BETWEEN_NAMES).any(is_from));
        for (key, rungs) in Vec::from_iter(given) {
            // People who have played a bot together share one key.
            let new_name = to.to_string();
            let names =
                key.split(BETWEEN_NAMES).map(|name| if is_from(name) { &new_name } else { name });
            let own = self.rungs.entry(self.people_key(&Vec::from_iter(names))).or_default();
            rungs.into_iter().for_each(|(game, rung)| _ = own.entry(game).or_insert(rung));
        }
    }

    /// Says what is wrong with the stored rules or seats. Returns `None` if both can be used.
    pub(crate) fn flaw(&self) -> Option<String> {
        let file = Self::FILE_NAME;
        let mut rule_files = self.options.values().filter_map(|options| options.rules.as_ref());
        if let Some(error) = rule_files.find_map(|rules| Rules::from_json(rules).err()) {
            return Some(format!("the rules in {file} are passed over: {}", error.message()));
        }
        let error = self.seats.iter().find_map(|seat| seat.player_kind().err())?;
        Some(format!("in {file}, {error}"))
    }

    /// The fuzzer's check: any settings that can be read can be written and read again.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn feed(input: &[u8]) {
        let Ok(mut settings) = Self::parse(input) else { return };
        settings.upgrade();
        assert!(!settings.flaw().is_some_and(|flaw| flaw.contains(char::is_control)));
        let text = settings.to_text().expect("settings can be written");
        if text.len() <= Self::LARGEST_FILE {
            assert_eq!(Self::parse(text.as_bytes()).unwrap().rungs, settings.rungs);
        }
    }
}

/// Who sits in one seat, as the settings and saved games hold it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct SavedSeat {
    pub(crate) name: String,
    /// `human`, `engine`, or a bot such as `bot:hard`. An engine's path is never stored, so that
    /// opening a file can't start a program.
    pub(crate) kind: String,
}

impl SavedSeat {
    pub(crate) fn player_kind(&self) -> Result<PlayerKind> {
        let way_out = "use human, engine, or a bot such as bot:hard";
        let unknown = |_| anyhow!("a seat can't be \"{}\"; {way_out}", excerpt(&self.kind));
        self.kind.parse().map_err(unknown)
    }
}

/// The name under which a game's rung is kept. Wins from a set-up position say nothing of the plain
/// game, so they have a rung of their own.
fn game_key(rules: &Rules) -> String {
    let start = if rules.starts_from_a_position() { ", from a set-up position" } else { "" };
    words::title(rules) + start
}

impl Home {
    /// Reads the settings. Until some have been saved, these are the defaults.
    pub(crate) fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::load(&self.settings)?;
        settings.upgrade();
        Ok(settings)
    }

    pub(crate) fn change_settings(&self, mut change: impl FnMut(&mut Settings)) -> Result<()> {
        let upgrade_and_change = |settings: &mut Settings| {
            settings.upgrade();
            change(settings);
        };
        Settings::update(&self.settings, upgrade_and_change).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rung_that_two_people_share_follows_a_change_of_name() {
        let (mut settings, rules) = (Settings::default(), Rules::default());
        settings.set_rung(&["Ada", "Bo"], &rules, Rung::new(7));
        settings.hand_over_rungs(&Person::called("Ada"), &Person::called("Cy"));
        assert_eq!(settings.rung(&["Cy", "Bo"], &rules), Some(Rung::new(7)));
    }

    #[test]
    fn a_head_start_leaves_the_rung_of_the_plain_game_alone() {
        let rules = |start| Rules::parse(format!("size: 3\nwin: {{line: 3}}\n{start}")).unwrap();
        let (plain, head_start) = (rules(""), rules("start: [a1=X, b2=X]"));
        let mut settings = Settings::default();
        settings.set_rung(&["Ada"], &plain, Rung::new(3));
        settings.set_rung(&["Ada"], &head_start, Rung::new(9));
        assert_eq!(settings.rung(&["Ada"], &plain), Some(Rung::new(3)));
        assert_eq!(settings.rung(&["Ada"], &head_start), Some(Rung::new(9)));
    }

    #[test]
    fn edited_keys_are_written_back_once_and_unknown_keys_as_they_were() {
        let edited = br#"{"Version": "1", "THEME": " light", "first_to": "3", "Later": [1, 2]}"#;
        let mut settings = Settings::parse(edited).unwrap();
        settings.upgrade();
        let text = settings.to_text().unwrap();
        assert_eq!(text.matches("first_to").count(), 1, "{text}");
        for part in [r#""theme": "light""#, r#""first_to": 3"#, r#""Later": [1, 2]"#] {
            assert!(text.contains(part), "{text}");
        }
        assert!(!text.contains("THEME") && !text.contains("Version"), "{text}");
    }
}
