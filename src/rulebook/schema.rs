//! A rule file as typed data: its keys, and what each may hold. `docs/reference/games.md` says what they
//! mean.
//!
//! These types serve for reading and for writing, in YAML and in JSON.

use serde::de::{Error, SeqAccess};
use serde::{Deserialize, Serialize, Serializer};
use serde_saphyr::{DoubleQuoted, FlowSeq};

use super::lenient::{Field, FromValue, KnownKeys, Mapping, OneOrMany, normalise};
use super::suggest;
use crate::engine::names::{LONGEST_NAME, printable};
use crate::engine::variant::Marks;
use crate::engine::{Length, RulesError, Size, excerpt};

/// The most characters in a game's description.
const LONGEST_DESCRIPTION: usize = 2_000;

/// The keys that a game of any family may have.
pub(super) const COMMON_KEYS: [&str; 5] = ["name", "description", "family", "size", "players"];

const CONDITION_KEYS: [&str; 3] = ["line", "exact", "shape"];

/// The content of a rule file.
///
/// Keys are written in the order of these fields. Keep that order: a player's progress file
/// identifies reviewed games by a hash of the rules' JSON text, so that text must not change.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RuleFile {
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) name: Field<Prose<LONGEST_NAME>>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) description: Field<Prose<LONGEST_DESCRIPTION>>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) family: Field<FamilyName>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) size: Field<BoardSize>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) players: Field<Number<2, 6>>,

    // The keys of grid games.
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) gravity: Field<Flag>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) misere: Field<Flag>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) wrap: Field<Flag>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) blocked: Field<OneOrMany<String>>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) marks: Field<Marks>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) breaker: Field<Flag>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) keep: Field<Number<2, 99>>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) per_turn: Field<Number<1, 9>>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) first_turn: Field<Number<1, 9>>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) renju: Field<Flag>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) win: Field<OneOrMany<Mapping<ConditionEntry>>>,

    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) start: Field<OneOrMany<String>>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) to_move: Field<String>,

    // The keys of chess.
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) fen: Field<String>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) repetitions: Field<Number<2, 255>>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) quiet_moves: Field<Number<1, 255>>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) automatic_draws: Field<Flag>,
}

impl KnownKeys for RuleFile {
    const EXAMPLE: &str = "size: 6";
    const LOCATES_KEYS: bool = true;

    fn keys() -> impl Iterator<Item = &'static str> {
        let own_keys = FamilyName::ALL.into_iter().flat_map(FamilyName::own_keys);
        COMMON_KEYS.iter().chain(own_keys).copied()
    }

    fn advice_on_unknown(key: &str) -> String {
        advice_on_unknown_key(key, Self::keys())
    }
}

/// One item of the list under `win`.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ConditionEntry {
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) line: Field<Length>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) exact: Field<Flag>,
    #[serde(skip_serializing_if = "Field::is_absent")]
    pub(super) shape: Field<ShapeRows>,
}

impl KnownKeys for ConditionEntry {
    const EXAMPLE: &str = "- line: 4";

    fn keys() -> impl Iterator<Item = &'static str> {
        CONDITION_KEYS.into_iter()
    }

    fn advice_on_unknown(key: &str) -> String {
        advice_on_unknown_key(key, Self::keys())
    }
}

/// What to do about a `key` that is not among those `expected` where it stands.
fn advice_on_unknown_key(key: &str, expected: impl Iterator<Item = &'static str>) -> String {
    if CONDITION_KEYS.contains(&key) {
        "it belongs in a condition under \"win\"".into()
    } else if RuleFile::keys().any(|known| known == key) {
        // The key is one of the whole file's, but has been indented under a condition.
        "it belongs at the start of a line".into()
    } else if key.starts_with("//") {
        "put a comment on a line of its own".into()
    } else {
        suggest(key, expected)
    }
}

/// The value of `family`.
#[derive(Clone, Copy)]
pub(super) enum FamilyName {
    Grid,
    Ultimate,
    Chess,
}

impl FamilyName {
    const ALL: [Self; 3] = [Self::Grid, Self::Ultimate, Self::Chess];

    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Ultimate => "ultimate",
            Self::Chess => "chess",
        }
    }

    /// The keys that only this family may have.
    pub(super) fn own_keys(self) -> &'static [&'static str] {
        match self {
            Self::Grid => &[
                "gravity",
                "misere",
                "win",
                "wrap",
                "blocked",
                "marks",
                "breaker",
                "keep",
                "per_turn",
                "first_turn",
                "renju",
                "start",
                "to_move",
            ],
            Self::Ultimate => &[],
            Self::Chess => &["fen", "repetitions", "quiet_moves", "automatic_draws"],
        }
    }
}

impl FromValue for FamilyName {
    fn from_text(text: &str) -> Result<Self, String> {
        let word = normalise(text);
        Self::ALL.into_iter().find(|family| family.word() == word).ok_or_else(|| {
            let advice = suggest(&word, Self::ALL.map(Self::word));
            format!("there is no family \"{}\"; {advice}", excerpt(&word))
        })
    }
}

impl Serialize for FamilyName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.word().serialize(serializer)
    }
}

/// Free text of at most `LONGEST` characters, which is safe to print.
pub(super) struct Prose<const LONGEST: usize>(pub(super) String);

impl<const LONGEST: usize> FromValue for Prose<LONGEST> {
    const IS_VERBATIM: bool = true;

    fn from_text(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.chars().count() > LONGEST {
            return Err(format!("this is too long; keep it within {LONGEST} characters"));
        }
        Ok(Self(printable(text)))
    }
}

impl<const LONGEST: usize> Serialize for Prose<LONGEST> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // `yaml::write` escapes a no-break space, and an escape works only within double quotes.
        if self.0.contains('\u{a0}') {
            DoubleQuoted(&self.0).serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

/// The text of a number, without the `.0` that some programs write after a whole one.
fn numeral(text: &str) -> String {
    let word = normalise(text);
    word.strip_suffix(".0").unwrap_or(&word).to_string()
}

/// A whole number from `LEAST` to `MOST`.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Number<const LEAST: u8, const MOST: u8>(pub(super) u8);

impl<const LEAST: u8, const MOST: u8> FromValue for Number<LEAST, MOST> {
    fn from_text(text: &str) -> Result<Self, String> {
        match numeral(text).parse() {
            Ok(number) if (LEAST..=MOST).contains(&number) => Ok(Self(number)),
            _ => Err(format!(
                "\"{}\" won't do here; use a number from {LEAST} to {MOST}",
                excerpt(&normalise(text))
            )),
        }
    }
}

/// The value of a key that is true or false.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Flag {
    Valid(bool),
    /// Any other word. It is refused later, by `read`, because only there can the message name the
    /// key.
    Invalid(String),
}

impl FromValue for Flag {
    fn from_text(text: &str) -> Result<Self, String> {
        Ok(match normalise(text).as_str() {
            "true" | "yes" | "y" | "on" | "1" => Self::Valid(true),
            "false" | "no" | "n" | "off" | "0" => Self::Valid(false),
            other => Self::Invalid(excerpt(other)),
        })
    }
}

/// The value of `size`. It is written with the letter x, which is easier to type than `×`.
pub(super) struct BoardSize(pub(super) Size);

impl FromValue for BoardSize {
    fn from_text(text: &str) -> Result<Self, String> {
        numeral(text).parse().map(Self).map_err(|error| error.to_string())
    }
}

impl Serialize for BoardSize {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.to_string().replace('×', "x").serialize(serializer)
    }
}

impl FromValue for Marks {
    fn from_text(text: &str) -> Result<Self, String> {
        let word = normalise(text);
        Self::ALL.into_iter().find(|marks| marks.word() == word).ok_or_else(|| {
            let advice = suggest(&word, Self::ALL.map(Self::word));
            format!("\"marks\" can't be \"{}\"; {advice}", excerpt(&word))
        })
    }
}

impl Serialize for Marks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.word().serialize(serializer)
    }
}

impl FromValue for Length {
    fn from_text(text: &str) -> Result<Self, String> {
        match normalise(text).as_str() {
            "side" => Ok(Self::Side),
            word if word.starts_with(char::is_alphabetic) => {
                Err("a line's length is a number, or the word side".into())
            }
            _ => Number::<2, 99>::from_text(text).map(|Number(cells)| Self::Cells(cells)),
        }
    }
}

impl Serialize for Length {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Cells(cells) => cells.serialize(serializer),
            Self::Side => "side".serialize(serializer),
        }
    }
}

/// The picture of a shape, top row first. A file gives a list of rows, or one text with a line
/// break or `/` between them.
pub(super) struct ShapeRows(pub(super) Vec<String>);

impl ShapeRows {
    /// No board has more rows than this.
    const MOST_ROWS: usize = *Size::SIDES.end() as usize;
}

impl FromValue for ShapeRows {
    const IS_NESTED: bool = true;

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self(normalise(text).split(['\n', '/']).map(|row| row.trim().to_string()).collect()))
    }

    fn from_list<'de, A: SeqAccess<'de>>(list: A) -> Result<Self, A::Error> {
        let rows = OneOrMany::<String>::from_list(list)?;
        if rows.values().count() > Self::MOST_ROWS {
            return Err(Error::custom(RulesError::ShapeTooWide));
        }
        Ok(Self(rows.values().map(|row| normalise(row).to_uppercase()).collect()))
    }
}

impl Serialize for ShapeRows {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        FlowSeq(&self.0).serialize(serializer)
    }
}
