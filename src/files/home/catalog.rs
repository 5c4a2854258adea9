//! The games on offer: the presets, and the user's rule files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::stored::StoredFile;
use super::{Home, Settings, read_within};
use crate::engine::Rules;
use crate::rulebook::{LARGEST_RULE_FILE, suggest};

/// One entry of the catalog of games.
pub(crate) struct Listing {
    /// The name by which `--game` chooses this game.
    pub(crate) key: String,
    /// The rules, or what is wrong with their file.
    pub(crate) rules: Result<Rules>,
}

/// `--game` was given a name that is neither a game nor a file.
#[derive(Debug, thiserror::Error)]
#[error("there is no game or file \"{name}\"; {way_out}")]
pub(crate) struct UnknownGame {
    name: String,
    /// Advice for the user, such as the name that they probably meant.
    way_out: String,
}

impl Home {
    pub(crate) fn rules_folder(&self) -> PathBuf {
        self.settings.join("rules")
    }

    /// Lists the presets, and then the user's rule files in the order of their names.
    pub(crate) fn catalog(&self) -> Vec<Listing> {
        let presets = Rules::preset_names()
            .filter_map(|key| Some(Listing { key: key.into(), rules: Ok(Rules::preset(key)?) }));
        let listing =
            |path: PathBuf| Listing { key: game_key(&path), rules: load_from_our_folder(&path) };
        presets.chain(self.rule_files().into_iter().map(listing)).collect()
    }

    /// Finds the game that `--game` names. The name may be a preset, the text of a rule file, a
    /// path, or one of the user's own games.
    pub(crate) fn find_rules(&self, name: &Path) -> Result<Rules> {
        let key = name.to_string_lossy();
        if let Some(preset) = Rules::preset(&key) {
            return Ok(preset);
        }
        // The text of a rule file is in JSON's braces.
        if key.starts_with('{') {
            return Rules::parse(key.as_bytes()).map_err(|error| anyhow!("--game:{error}"));
        }
        let files = self.rule_files();
        let is_named = |path: &&PathBuf| {
            stem(path).eq_ignore_ascii_case(&key) || path.file_name() == Some(name.as_os_str())
        };
        // A file in the working directory wins over one of the user's games of the same name.
        let is_in_working_directory = name.exists() && !name.is_dir();
        if !is_in_working_directory && let Some(path) = files.iter().find(is_named) {
            return load_from_our_folder(path);
        }
        let looks_like_a_path = key.contains(['.', '/', '\\']);
        if name.exists() || looks_like_a_path {
            return load(name);
        }
        let presets = Rules::preset_names().map(String::from);
        let keys: Vec<String> = presets.chain(files.iter().map(|path| stem(path))).collect();
        let way_out = suggest(&key, keys.iter().map(String::as_str));
        bail!(UnknownGame { way_out, name: key.into() })
    }

    /// The rule files in the `rules` folder or beside the settings, in the order of their names.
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
        let mut files = Vec::new();
        for folder in [&self.rules_folder(), &self.settings] {
            // A folder that is missing or can't be read offers no games.
            let Ok(entries) = fs::read_dir(folder) else { continue };
            files.extend(entries.flatten().map(|entry| entry.path()).filter(is_rule_file));
        }
        files.sort_by_cached_key(|path| stem(path).to_lowercase());
        files
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The name by which `--game` chooses a rule file. That is the file's name without its extension,
/// unless a preset has that name already. In that case the extension is kept.
fn game_key(path: &Path) -> String {
    match Rules::preset(&stem(path)) {
        Some(_) => path.file_name().unwrap_or_default().to_string_lossy().into(),
        None => stem(path),
    }
}

/// Loads a file that we found in the user's folders. Unlike a path that the user gave, it must not
/// be a named pipe.
fn load_from_our_folder(path: &Path) -> Result<Rules> {
    super::check_is_file(path).and_then(|()| load(path))
}

fn load(path: &Path) -> Result<Rules> {
    let content = read_within(path, LARGEST_RULE_FILE)?;
    Rules::parse_named(&content, &stem(path)).map_err(|error| anyhow!("{}:{error}", path.display()))
}
