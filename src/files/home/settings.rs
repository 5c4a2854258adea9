//! What is remembered between runs: the look, the last set-up with its names, and the rungs.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::stored::{Folder, Stored};
use super::{Fields, Home};
use crate::engine::{Rules, excerpt};
use crate::session::PlayerKind;

pub(super) const FILE: &str = "settings.json";

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Settings {
    pub(crate) theme: Option<String>,
    /// Whether discs fall and lines are drawn, or just appear.
    pub(crate) motion: Option<bool>,
    /// A rule file.
    pub(crate) rules: Option<Value>,
    pub(crate) seats: Vec<SavedSeat>,
    /// Those of the last set-up.
    pub(crate) clock: Option<String>,
    pub(crate) first_to: Option<u64>,
    pub(crate) opening: Option<String>,
    /// The adaptive bot's, by player and then by game.
    pub(crate) rungs: BTreeMap<String, BTreeMap<String, u64>>,
    /// Keys of later releases, which must survive a run of this one.
    #[serde(flatten)]
    others: BTreeMap<String, Box<RawValue>>,
}

impl Stored for Settings {
    const FILE: &str = FILE;
    const NOUN: &str = "settings";
    const VERSION: u64 = 1;

    fn from_fields(mut file: Fields) -> serde_json::Result<Self> {
        Ok(Self {
            theme: file.text("theme")?.map(|theme| theme.trim().into()),
            motion: file.take("motion")?,
            rules: file.rule_file("rules")?,
            seats: file.take("seats")?.unwrap_or_default(),
            clock: file.text("clock")?,
            first_to: file.number("first_to")?,
            opening: file.text("opening")?,
            rungs: file.take("rungs")?.unwrap_or_default(),
            others: file.rest().collect(),
        })
    }
}

impl Settings {
    #[cfg(any(test, fuzzing))]
    pub(crate) fn feed(input: &[u8]) {
        let Ok(settings) = Self::parse(input) else { return };
        assert!(!settings.flaw().is_some_and(|flaw| flaw.contains(char::is_control)));
        let text = settings.to_text().expect("settings can be written");
        let again = Self::parse(text.as_bytes());
        assert!(
            text.len() > super::stored::LARGEST || again.is_ok_and(|it| it.rungs == settings.rungs)
        );
    }

    /// Why the last set-up can't be offered again in full, if it can't.
    pub(crate) fn flaw(&self) -> Option<String> {
        if let Some(Err(error)) = self.rules.as_ref().map(Rules::from_json) {
            return Some(format!("the rules in {FILE} are passed over: {}", error.message()));
        }
        let error = self.seats.iter().find_map(|seat| seat.player_kind().err())?;
        Some(format!("in {FILE}, {error}"))
    }
}

/// A seat as files hold it.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "Fields<'de>")]
pub(crate) struct SavedSeat {
    pub(crate) name: String,
    /// `human`, `bot:hard` or `engine`: never a path, so a file can't start a program.
    pub(crate) kind: String,
}

impl SavedSeat {
    pub(crate) fn player_kind(&self) -> Result<PlayerKind> {
        let way_out = "use human, engine, or a bot such as bot:hard";
        let unknown = |_| anyhow!("a seat can't be \"{}\"; {way_out}", excerpt(&self.kind));
        self.kind.parse().map_err(unknown)
    }
}

impl TryFrom<Fields<'_>> for SavedSeat {
    type Error = anyhow::Error;

    fn try_from(mut seat: Fields) -> Result<Self> {
        Ok(Self {
            name: seat.text("name")?.context("a seat has no \"name\"")?,
            kind: seat.text("kind")?.context("a seat has no \"kind\"")?,
        })
    }
}

impl Home {
    /// The defaults, until something has been saved.
    pub(crate) fn settings(&self) -> Result<Settings> {
        Folder(self.settings.clone()).read()
    }

    pub(crate) fn change_settings(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        Folder(self.settings.clone()).change(change).map(drop)
    }
}
