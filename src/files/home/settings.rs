//! The settings, which are remembered between runs: the theme, the options and seats of the last
//! game that was set up, and how well the adaptive bot plays against each player.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::Home;
use super::stored::{StoredFile, UnknownKeys};
use crate::engine::{Rules, excerpt};
use crate::session::PlayerKind;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Settings {
    #[serde(deserialize_with = "trimmed")]
    pub(crate) theme: Option<String>,
    /// Whether moves are animated: discs fall, and winning lines are drawn.
    pub(crate) motion: Option<bool>,
    /// The rules of the last game that was set up, as a rule file. This field and the next four are
    /// offered again for a new game.
    pub(crate) rules: Option<Value>,
    /// That game's players.
    pub(crate) seats: Vec<SavedSeat>,
    /// That game's time control, such as `3+2`.
    pub(crate) clock: Option<String>,
    /// The number of wins that were needed to win that game's series.
    pub(crate) first_to: Option<u64>,
    /// `swap2` if that game began with the swap2 opening, and otherwise `None`.
    pub(crate) opening: Option<String>,
    /// The adaptive bot's strength, as a rung from 1 (the weakest) to 11. The outer key is the
    /// names of the people who play against it, and the inner key is the game's title.
    pub(crate) rungs: BTreeMap<String, BTreeMap<String, u64>>,
    #[serde(flatten, skip_deserializing)]
    unknown_keys: UnknownKeys,
}

fn trimmed<'de, D: Deserializer<'de>>(json: D) -> Result<Option<String>, D::Error> {
    Ok(Some(String::deserialize(json)?.trim().into()))
}

impl StoredFile for Settings {
    const FILE_NAME: &str = "settings.json";
    const NOUN: &str = "settings";
    const VERSION: u64 = 1;

    fn set_unknown_keys(&mut self, keys: UnknownKeys) {
        self.unknown_keys = keys;
    }
}

impl Settings {
    /// Says what is wrong with the stored rules or seats. Returns `None` if both can be used.
    pub(crate) fn flaw(&self) -> Option<String> {
        let file = Self::FILE_NAME;
        if let Some(Err(error)) = self.rules.as_ref().map(Rules::from_json) {
            return Some(format!("the rules in {file} are passed over: {}", error.message()));
        }
        let error = self.seats.iter().find_map(|seat| seat.player_kind().err())?;
        Some(format!("in {file}, {error}"))
    }

    /// The fuzzer's check: any settings that can be read can be written and read again.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn feed(input: &[u8]) {
        let Ok(settings) = Self::parse(input) else { return };
        assert!(!settings.flaw().is_some_and(|flaw| flaw.contains(char::is_control)));
        let text = settings.to_text().expect("settings can be written");
        if text.len() <= super::stored::LARGEST_FILE {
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

impl Home {
    /// Reads the settings. Until some have been saved, these are the defaults.
    pub(crate) fn settings(&self) -> Result<Settings> {
        Settings::load(&self.settings)
    }

    pub(crate) fn change_settings(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        Settings::update(&self.settings, change).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edited_keys_are_written_back_once_and_unknown_keys_as_they_were() {
        let edited = br#"{"Version": "1", "THEME": " light", "first_to": "3", "Later": [1, 2]}"#;
        let text = Settings::parse(edited).unwrap().to_text().unwrap();
        for part in [r#""theme": "light""#, r#""first_to": 3"#, r#""Later": [1, 2]"#] {
            assert!(text.contains(part), "{text}");
        }
        assert!(!text.contains("THEME") && !text.contains("Version"), "{text}");
    }
}
