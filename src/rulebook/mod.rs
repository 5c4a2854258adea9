//! Rule files: YAML or JSON text into [`Rules`] and back, and the presets, which are such files.

mod embedded;
pub(crate) mod encoding;
mod read;
mod tree;
mod tweaks;
mod write;

use crate::rulebook::encoding::decode;
pub(crate) use {
    embedded::EmbeddedRules,
    tree::yaml_as_json,
    tweaks::{TweakError, Tweaks},
};

use crate::engine::{Rules, UNNAMED};

/// In bytes. The largest preset has under 250.
pub(crate) const LARGEST_RULE_FILE: usize = 64 * 1024;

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

/// What is wrong with a rule file, and where. It displays as `line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct RuleFileError {
    line: usize,
    column: usize,
    message: String,
}

impl RuleFileError {
    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The cause, and the way out.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Rules {
    /// The names of the games that are built in.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().map(|&(name, _)| name)
    }

    /// The game that is built in under this name.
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

    /// The same, with a name for a file that gives none.
    pub(crate) fn parse_named(content: &[u8], name: &str) -> Result<Self, RuleFileError> {
        check_size(content.len())?;
        read::rules(&tree::parse(&decode(content))?, name)
    }

    /// A rule file in YAML, which [`Rules::parse`] reads as the same rules.
    pub fn to_yaml(&self) -> String {
        write::yaml(&self.to_json())
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        write::json(self)
    }

    pub(crate) fn from_json(json: &serde_json::Value) -> Result<Self, RuleFileError> {
        check_size(json.to_string().len())?;
        read::rules(&json.into(), UNNAMED)
    }
}

fn check_size(bytes: usize) -> Result<(), RuleFileError> {
    match bytes {
        ..=LARGEST_RULE_FILE => Ok(()),
        _ => {
            Err(tree::Place::START.error("this is over 64 KiB, which is too large for a rule file"))
        }
    }
}

/// The way out for a word that is not one of `known`: the one that was meant, or else all of them.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let (word, known) =
        (word.chars().take(40).collect::<String>().to_lowercase(), Vec::from_iter(known));
    let distances = known.iter().map(|known| (strsim::osa_distance(&word, known), known));
    match distances.min().filter(|&(distance, known)| {
        distance <= known.len().div_ceil(3)
            || word.get(..5).is_some_and(|start| known.starts_with(start))
    }) {
        Some((_, meant)) => format!("did you mean \"{meant}\"?"),
        None => format!("use one of {}", known.join(", ")),
    }
}
