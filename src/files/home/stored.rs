//! A JSON file of ours that is changed in place, such as the settings. It has a version and a
//! limit on its size. A damaged one is kept under another name, and a newer one is left alone.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::{Fields, check_is_file, read_within, write_atomically};
use crate::rulebook::encoding::{decode, without_noise};

/// In bytes.
pub(super) const LARGEST: usize = 1 << 20;

/// What such a file holds. The default stands for a file that is missing or empty.
pub(super) trait Stored: Default + Serialize {
    const FILE: &str;
    /// What messages call it.
    const NOUN: &str;
    const VERSION: u64;

    /// From all the keys but the version.
    fn from_fields(file: Fields) -> serde_json::Result<Self>;

    fn parse(content: &[u8]) -> Result<Self> {
        let (name, noun) = (Self::FILE, Self::NOUN);
        ensure!(content.len() <= LARGEST, "{name} is over 1 MiB, which is too large for {noun}");
        let text = without_noise(decode(content));
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let damaged = || format!("{name} is damaged");
        let mut file = Fields::parse(&text).with_context(damaged)?;
        let version = file.number("version").with_context(damaged)?.unwrap_or(Self::VERSION);
        if version > Self::VERSION {
            bail!("{name} is format version {version}, which needs a newer tictactoe");
        }
        Self::from_fields(file).with_context(damaged)
    }

    fn to_text(&self) -> Result<String> {
        #[derive(Serialize)]
        struct Versioned<'a, T> {
            version: u64,
            #[serde(flatten)]
            keys: &'a T,
        }
        Ok(serde_json::to_string_pretty(&Versioned { version: Self::VERSION, keys: self })? + "\n")
    }
}

/// The folder in which a stored file lives.
pub(super) struct Folder(pub(super) PathBuf);

impl Folder {
    pub(super) fn read<T: Stored>(&self) -> Result<T> {
        let path = self.0.join(T::FILE);
        if !path.exists() {
            return Ok(T::default());
        }
        check_is_file(&path)?;
        T::parse(&read_within(&path, LARGEST)?)
    }

    /// Reads the file anew, so that what another running copy has changed stays. Returns what it
    /// has written.
    pub(super) fn change<T: Stored>(&self, change: impl FnOnce(&mut T)) -> Result<T> {
        let path = self.0.join(T::FILE);
        let mut stored = match self.read() {
            Err(error) if error.is::<serde_json::Error>() => {
                let mut names =
                    (1..).map(|number| path.with_added_extension(format!("damaged-{number}")));
                fs::rename(&path, names.find(|name| !name.exists()).unwrap_or_default())?;
                T::default()
            }
            other => other?,
        };
        change(&mut stored);
        let (content, failure) = (stored.to_text()?, format!("the {} can't be saved", T::NOUN));
        ensure!(content.len() <= LARGEST, "{failure}: {} would be over 1 MiB", T::FILE);
        let written =
            fs::create_dir_all(&self.0).and_then(|()| write_atomically(&path, content.as_bytes()));
        written.context(failure).map(|()| stored)
    }
}
