//! What is remembered between runs: the theme, and the last set-up with its names.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Home, read_within, write_atomically};
use crate::rulebook::decode;

pub(super) const FILE: &str = "settings.json";
const VERSION: u64 = 1;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Settings {
    version: u64,
    pub(crate) theme: Option<String>,
    /// A rule file.
    pub(crate) rules: Option<Value>,
    pub(crate) seats: Vec<SavedSeat>,
    /// Keys of later releases, which must survive a run of this one.
    #[serde(flatten)]
    others: Map<String, Value>,
}

/// A seat as files hold it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct SavedSeat {
    pub(crate) name: String,
    /// `human`, `bot:hard` or `engine`: never a path, so a file can't start a program.
    pub(crate) kind: String,
}

impl Home {
    fn settings_file(&self) -> PathBuf {
        self.settings.join(FILE)
    }

    /// The defaults, until something has been saved.
    pub(crate) fn settings(&self) -> Result<Settings> {
        let path = self.settings_file();
        if !path.is_file() {
            return Ok(Settings::default());
        }
        let damaged = || format!("{FILE} is damaged");
        let file: Value =
            serde_json::from_str(&decode(&read_within(&path, 1 << 20)?)).with_context(damaged)?;
        let version = file["version"].as_u64().unwrap_or(VERSION);
        if version > VERSION {
            bail!("{FILE} is format version {version}, which needs a newer tictactoe");
        }
        Settings::deserialize(file).with_context(damaged)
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
