//! What is remembered between runs: the look, the last set-up with its names, and the rungs.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Fields, Home, read_within, write_atomically};
use crate::engine::{Rules, excerpt};
use crate::player::PlayerKind;
use crate::rulebook::{decode, without_noise};

pub(super) const FILE: &str = "settings.json";
const VERSION: u64 = 1;
/// In bytes.
const LARGEST: usize = 1 << 20;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Settings {
    version: u64,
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

impl Settings {
    fn from_fields(mut file: Fields) -> serde_json::Result<Self> {
        Ok(Self {
            version: VERSION,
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
    fn settings_file(&self) -> PathBuf {
        self.settings.join(FILE)
    }

    /// The defaults, until something has been saved.
    pub(crate) fn settings(&self) -> Result<Settings> {
        let path = self.settings_file();
        if !path.exists() {
            return Ok(Settings::default());
        }
        super::check_is_file(&path)?;
        let content = read_within(&path, LARGEST)?;
        ensure!(content.len() <= LARGEST, "{FILE} is over 1 MiB, which is too large for settings");
        let text = without_noise(decode(&content));
        if text.trim().is_empty() {
            return Ok(Settings::default());
        }
        let damaged = || format!("{FILE} is damaged");
        let mut file = Fields::parse(&text).with_context(damaged)?;
        let version = file.number("version").with_context(damaged)?.unwrap_or(VERSION);
        if version > VERSION {
            bail!("{FILE} is format version {version}, which needs a newer tictactoe");
        }
        Settings::from_fields(file).with_context(damaged)
    }

    /// Reads the file anew, so that what another running copy has changed stays. A damaged file
    /// is kept under another name, and a newer one is left alone.
    pub(crate) fn change_settings(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let path = self.settings_file();
        let mut settings = match self.settings() {
            Err(error) if error.is::<serde_json::Error>() => {
                let mut names =
                    (1..).map(|number| path.with_added_extension(format!("damaged-{number}")));
                fs::rename(&path, names.find(|name| !name.exists()).unwrap_or_default())?;
                Settings::default()
            }
            other => other?,
        };
        change(&mut settings);
        settings.version = VERSION;
        let content = serde_json::to_string_pretty(&settings)? + "\n";
        let written = fs::create_dir_all(&self.settings)
            .and_then(|()| write_atomically(&path, content.as_bytes()));
        written.context("the settings can't be saved")
    }
}
