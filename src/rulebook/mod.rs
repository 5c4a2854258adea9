//! Rule files: YAML or JSON text into [`Rules`] and back, and the presets, which are such files.
//!
//! Serde turns the text into a [`RuleFile`] (in `schema`), and `read` turns that into [`Rules`].
//! `write` goes the other way.

pub(crate) mod encoding;
mod error;
mod lenient;
mod read;
mod schema;
mod tweaks;
mod write;
mod yaml;

use serde::Deserialize;

use crate::engine::{Rules, UNNAMED};
use encoding::{decode, without_comments_and_fences};
pub use error::RuleFileError;
pub(crate) use error::suggest;
use lenient::{Lenient, Located, Mapping};
use schema::RuleFile;
pub(crate) use tweaks::{TweakError, Tweaks};

/// The most bytes in a rule file. The largest preset has under 250.
pub(crate) const LARGEST_RULE_FILE: usize = 64 * 1024;

/// A rule file as it was read, with the locations of its start and of its keys.
type ParsedFile = Located<Mapping<RuleFile>>;

/// A preset's name, paired with the text of its file in `assets/rules`.
macro_rules! preset {
    ($name:literal) => {
        ($name, include_str!(concat!("../../assets/rules/", $name, ".yaml")))
    };
}

const PRESETS: &[(&str, &str)] = &[
    preset!("classic"),
    preset!("connect-four"),
    preset!("gomoku"),
    preset!("gomoku-exact"),
    preset!("ultimate"),
    preset!("misere"),
    preset!("three-player"),
    preset!("squares"),
    #[cfg(feature = "chess")]
    preset!("chess"),
    preset!("infinite"),
    preset!("wild"),
    preset!("notakto"),
    preset!("order-and-chaos"),
    preset!("qubic"),
    preset!("torus"),
    preset!("connect6"),
    preset!("renju"),
];

impl Rules {
    /// The names of the games that are built in.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().map(|&(name, _)| name)
    }

    /// The game that is built in under this name, in any letter case.
    ///
    /// ```
    /// use tictactoe::Rules;
    ///
    /// assert!(Rules::preset("connect-four").is_some_and(|rules| rules.has_gravity()));
    /// ```
    pub fn preset(name: &str) -> Option<Self> {
        let (_, file) = PRESETS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Self::parse(file).ok()
    }

    /// Reads the content of a rule file: YAML or JSON, in UTF-8, UTF-16 or Windows-1252.
    ///
    /// ```
    /// use tictactoe::Rules;
    ///
    /// let rules = Rules::parse("size: 6x6\nwin:\n  - shape: [XX, XX]")?;
    /// assert_eq!(rules.goal(), "a 2×2 block");
    /// assert_eq!(Rules::parse(rules.to_yaml())?, rules);
    /// # Ok::<(), tictactoe::RuleFileError>(())
    /// ```
    pub fn parse(content: impl AsRef<[u8]>) -> Result<Self, RuleFileError> {
        Self::parse_named(content.as_ref(), UNNAMED)
    }

    /// Like [`Rules::parse`], but a game whose file gives it no name is called `default_name`.
    pub(crate) fn parse_named(content: &[u8], default_name: &str) -> Result<Self, RuleFileError> {
        check_size(content.len())?;
        read::rules(&parse_text(&without_comments_and_fences(decode(content)))?, default_name)
    }

    /// A rule file in YAML, which [`Rules::parse`] reads as the same rules.
    pub fn to_yaml(&self) -> String {
        yaml::write(&write::rule_file(self))
    }

    /// A rule file in JSON. Saves, the server's store and network messages all hold rules in this
    /// form.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(write::rule_file(self)).expect("every key of a rule file is text")
    }

    /// Reads a rule file that has been parsed as JSON already. Every error is reported at `1:1`.
    pub(crate) fn from_json(json: &serde_json::Value) -> Result<Self, RuleFileError> {
        check_size(json.to_string().len())?;
        read::rules(&parse_json(json)?, UNNAMED)
    }
}

fn check_size(bytes: usize) -> Result<(), RuleFileError> {
    if bytes > LARGEST_RULE_FILE {
        let message = "this is over 64 KiB, which is too large for a rule file";
        return Err(RuleFileError::in_whole_file(message));
    }
    Ok(())
}

/// Parses YAML or JSON.
fn parse_text(text: &str) -> Result<ParsedFile, RuleFileError> {
    match serde_json::from_str(text) {
        // Only the YAML parser gives the line and column of each value. Nearly all JSON is valid
        // YAML, so JSON is read by that parser too. The exceptions, such as a string with a
        // character that YAML forbids, are read without locations.
        Ok(json @ serde_json::Value::Object(_)) => match yaml::check_syntax(text) {
            Ok(()) => yaml::read(text),
            Err(_) => parse_json(&json),
        },
        _ => {
            // Text pasted from a web page has no-break spaces, which YAML doesn't take for spaces.
            let text = text.replace('\u{a0}', " ");
            yaml::check_syntax(&text)?;
            yaml::read(&text)
        }
    }
}

fn parse_json(json: &serde_json::Value) -> Result<ParsedFile, RuleFileError> {
    let Lenient(file) = Lenient::deserialize(json).map_err(RuleFileError::in_whole_file)?;
    Ok(Located::nowhere(file))
}
