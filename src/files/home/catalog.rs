//! The games on offer: the presets, and the user's rule files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::stored::StoredFile;
use super::{Home, Settings, read_within};
use crate::engine::Rules;
use crate::rulebook::{LARGEST_RULE_FILE, suggest};

/// A game on offer, or a file that was meant to be one.
pub(crate) struct Listing {
    /// What `--game` calls it.
    pub(crate) key: String,
    pub(crate) rules: Result<Rules>,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no game or file \"{name}\"; {way_out}")]
pub(crate) struct UnknownGame {
    name: String,
    way_out: String,
}

impl Home {
    pub(crate) fn rules_folder(&self) -> PathBuf {
        self.settings.join("rules")
    }

    /// The presets, and then the user's files by name.
    pub(crate) fn catalog(&self) -> Vec<Listing> {
        let presets = Rules::preset_names()
            .filter_map(|key| Some(Listing { key: key.into(), rules: Ok(Rules::preset(key)?) }));
        let listing = |path: PathBuf| Listing { key: key(&path), rules: load_found(&path) };
        presets.chain(self.rule_files().into_iter().map(listing)).collect()
    }

    /// The game that `--game` names: a preset, a rule file's text, a file, or one of the user's games.
    pub(crate) fn find_rules(&self, name: &Path) -> Result<Rules> {
        let key = name.to_string_lossy();
        if let Some(preset) = Rules::preset(&key) {
            return Ok(preset);
        }
        if key.starts_with('{') {
            return Rules::parse(key.as_bytes()).map_err(|error| anyhow!("--game:{error}"));
        }
        let files = self.rule_files();
        let is_named = |path: &&PathBuf| {
            stem(path).eq_ignore_ascii_case(&key) || path.file_name() == Some(name.as_os_str())
        };
        let is_here = name.exists() && !name.is_dir();
        match files.iter().find(is_named).filter(|_| !is_here) {
            Some(path) => load_found(path),
            None if name.exists() || key.contains(['.', '/', '\\']) => load(name),
            None => {
                let presets = Rules::preset_names().map(String::from);
                let keys: Vec<String> =
                    presets.chain(files.iter().map(|path| stem(path))).collect();
                let way_out = suggest(&key, keys.iter().map(String::as_str));
                bail!(UnknownGame { way_out, name: key.into() })
            }
        }
    }

    fn rule_files(&self) -> Vec<PathBuf> {
        let is_rule_file = |path: &PathBuf| {
            let has = |ending| {
                path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
            };
            ["yaml", "yml", "json"].into_iter().any(has)
                && !stem(path).starts_with('.')
                && *path != self.settings.join(Settings::FILE_NAME)
                && !path.is_dir()
        };
        let folders =
            [self.rules_folder(), self.settings.clone()].into_iter().flat_map(fs::read_dir);
        let mut files: Vec<_> =
            folders.flatten().flatten().map(|entry| entry.path()).filter(is_rule_file).collect();
        files.sort_by_cached_key(|path| stem(path).to_lowercase());
        files
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// A file that is named like a preset goes by its whole name.
fn key(path: &Path) -> String {
    match Rules::preset(&stem(path)) {
        Some(_) => path.file_name().unwrap_or_default().to_string_lossy().into(),
        None => stem(path),
    }
}

fn load_found(path: &Path) -> Result<Rules> {
    super::check_is_file(path).and_then(|()| load(path))
}

fn load(path: &Path) -> Result<Rules> {
    let content = read_within(path, LARGEST_RULE_FILE)?;
    Rules::parse_named(&content, &stem(path)).map_err(|error| anyhow!("{}:{error}", path.display()))
}
