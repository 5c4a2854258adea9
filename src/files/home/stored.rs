//! Reads and changes the JSON files that the program keeps up to date: the settings, and the
//! progress with puzzles.
//!
//! Such a file has a format version and a limit on its size. A damaged file is set aside under
//! another name, and a file of a newer version is left alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::{Draft, check_is_file, read_within};
use crate::files::lenient_json::{LenientJson, is_same_key};
use crate::rulebook::encoding::{decode, without_comments_and_fences};

/// Keys that this release doesn't know, with their values as they were written. A later release may
/// have added them, so they are written back.
pub(super) type UnknownKeys = BTreeMap<String, Box<RawValue>>;

/// The content of a stored file. The type's default value stands for a file that is missing or
/// empty. That value must write every one of the type's keys, because [`unknown_keys`] uses it to
/// learn which keys are known.
pub(super) trait StoredFile: Default + DeserializeOwned + Serialize {
    const FILE_NAME: &str;
    /// What messages call the content, as in "the settings can't be saved".
    const NOUN: &str;
    const VERSION: u64;
    /// The most bytes in the file, which is a whole number of MiB.
    const LARGEST_FILE: usize = 1 << 20;

    fn set_unknown_keys(&mut self, keys: UnknownKeys);

    /// Reads the file in `folder`.
    fn load(folder: &Path) -> Result<Self> {
        Self::parse(&content_of(&folder.join(Self::FILE_NAME), Self::LARGEST_FILE)?)
    }

    /// Applies `change` to the file in `folder`, and returns the new content.
    ///
    /// What another running copy of the program has changed is kept: the file is read afresh, and
    /// if it changes before ours is ready to replace it, `change` is applied again to that.
    fn update(folder: &Path, mut change: impl FnMut(&mut Self)) -> Result<Self> {
        let (name, path) = (Self::FILE_NAME, folder.join(Self::FILE_NAME));
        let failure = || format!("the {} can't be saved", Self::NOUN);
        loop {
            let before = content_of(&path, Self::LARGEST_FILE)?;
            let mut stored = match Self::parse(&before) {
                // Only damage gives a JSON error. A newer version gives another kind, and then the
                // file is left alone.
                Err(error) if error.is::<serde_json::Error>() => {
                    set_aside_as_damaged(&path)?;
                    continue;
                }
                other => other?,
            };
            change(&mut stored);
            let text = stored.to_text()?;
            let (fits, mib) = (text.len() <= Self::LARGEST_FILE, Self::LARGEST_FILE >> 20);
            ensure!(fits, "{}: {name} would be over {mib} MiB", failure());
            fs::create_dir_all(folder).with_context(failure)?;
            let draft = Draft::write(&path, text.as_bytes()).with_context(failure)?;
            if content_of(&path, Self::LARGEST_FILE)? == before {
                draft.commit().with_context(failure)?;
                return Ok(stored);
            }
        }
    }

    fn parse(content: &[u8]) -> Result<Self> {
        let (name, noun, mib) = (Self::FILE_NAME, Self::NOUN, Self::LARGEST_FILE >> 20);
        ensure!(
            content.len() <= Self::LARGEST_FILE,
            "{name} is over {mib} MiB, which is too large for {noun}"
        );
        let text = without_comments_and_fences(decode(content));
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let damaged = || format!("{name} is damaged");
        let json = LenientJson::parse(&text).with_context(damaged)?;
        let version = json.format_version().with_context(damaged)?.unwrap_or(Self::VERSION);
        if version > Self::VERSION {
            bail!("{name} is format version {version}, which needs a newer tictactoe");
        }
        let mut stored = Self::deserialize(json).with_context(damaged)?;
        stored.set_unknown_keys(unknown_keys::<Self>(&text).with_context(damaged)?);
        Ok(stored)
    }

    fn to_text(&self) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct Versioned<'a, T> {
            version: u64,
            #[serde(flatten)]
            content: &'a T,
        }
        let file = Versioned { version: Self::VERSION, content: self };
        Ok(serde_json::to_string_pretty(&file)? + "\n")
    }
}

/// The bytes of a stored file, of which a missing file has none.
fn content_of(path: &Path, limit: usize) -> Result<Vec<u8>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    check_is_file(path)?;
    read_within(path, limit)
}

/// The keys of the JSON object `text` that a default `T` doesn't write.
fn unknown_keys<T: StoredFile>(text: &str) -> serde_json::Result<UnknownKeys> {
    let known: BTreeMap<String, Box<RawValue>> = serde_json::from_str(&T::default().to_text()?)?;
    let mut keys: UnknownKeys = serde_json::from_str(text)?;
    keys.retain(|key, _| !known.keys().any(|field| is_same_key(field, key)));
    Ok(keys)
}

/// Renames a file to `NAME.damaged-1`, or to the first such name that is free.
fn set_aside_as_damaged(path: &Path) -> std::io::Result<()> {
    let mut names = (1..).map(|number| path.with_added_extension(format!("damaged-{number}")));
    fs::rename(path, names.find(|name| !name.exists()).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::home::Settings;

    #[test]
    fn what_another_copy_changes_in_the_middle_of_an_update_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let by_another_copy = |settings: &mut Settings| settings.motion = Some(false);
        let stored = Settings::update(folder.path(), |settings| {
            Settings::update(folder.path(), by_another_copy).unwrap();
            settings.theme = Some("light".into());
        });
        let Settings { motion, theme, .. } = stored.unwrap();
        assert_eq!((motion, theme.as_deref()), (Some(false), Some("light")));
    }
}
