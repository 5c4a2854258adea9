//! The keys of one of our JSON files, read as a person may have edited them. A value stays text
//! until it is asked for, so one that nobody wants costs no memory.

use std::fmt;

use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Error, Result, Value};

use crate::engine::excerpt;
use crate::rulebook::LARGEST_RULE_FILE;

const MOST_KEYS: usize = 10_000;
/// In bytes: more than the moves of the longest game that any rules allow.
const LARGEST_VALUE: usize = 1 << 20;

/// A JSON object. Its keys may be in any letter case, and a null counts as left out. Each method
/// takes its key away.
pub(crate) struct Fields<'a>(Vec<(String, &'a RawValue)>);

/// A string, or a number that lacks its quotes.
#[derive(Deserialize)]
#[serde(try_from = "&RawValue")]
pub(crate) struct Text(pub(crate) String);

impl<'a> Fields<'a> {
    pub(crate) fn parse(json: &'a str) -> Result<Self> {
        serde_json::from_str(json)
    }

    pub(crate) fn take<T: Deserialize<'a>>(&mut self, key: &str) -> Result<Option<T>> {
        self.take_within(key, LARGEST_VALUE)
    }

    pub(crate) fn text(&mut self, key: &str) -> Result<Option<String>> {
        Ok(self.take(key)?.map(|Text(text)| text))
    }

    /// A whole number, with or without quotes.
    pub(crate) fn number(&mut self, key: &str) -> Result<Option<u64>> {
        let parse = |text: String| {
            let number = text.trim().strip_suffix(".0").unwrap_or(text.trim()).parse();
            number.map_err(|_| wrong(key, format!("\"{}\" is not a whole number", excerpt(&text))))
        };
        self.text(key)?.map(parse).transpose()
    }

    pub(crate) fn rule_file(&mut self, key: &str) -> Result<Option<Value>> {
        self.take_within(key, LARGEST_RULE_FILE)
    }

    /// The keys that were not taken, with their values as they were written.
    pub(crate) fn rest(self) -> impl Iterator<Item = (String, Box<RawValue>)> {
        self.0.into_iter().map(|(key, value)| (key, value.to_owned()))
    }

    fn take_within<T: Deserialize<'a>>(&mut self, key: &str, largest: usize) -> Result<Option<T>> {
        let found = self.0.extract_if(.., |(known, _)| known.trim().eq_ignore_ascii_case(key));
        let Some((_, value)) = found.last() else { return Ok(None) };
        if value.get().len() > largest {
            return Err(wrong(key, format!("it is over {} KiB", largest >> 10)));
        }
        serde_json::from_str(value.get()).map_err(|error| {
            // The place counts from the start of the value, and would mislead.
            let place = format!(" at line {} column {}", error.line(), error.column());
            wrong(key, error.to_string().trim_end_matches(&place))
        })
    }
}

fn wrong(key: &str, cause: impl fmt::Display) -> Error {
    Error::custom(format_args!("in \"{key}\", {cause}"))
}

impl TryFrom<&RawValue> for Text {
    type Error = Error;

    fn try_from(value: &RawValue) -> Result<Self> {
        match value.get().as_bytes().first() {
            Some(b'"') => serde_json::from_str(value.get()).map(Self),
            Some(b'[' | b'{') => Err(Error::custom("expected one value, not a list or more keys")),
            _ => Ok(Self(value.get().into())),
        }
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        json.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("keys with values")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> std::result::Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            if self.0.len() == MOST_KEYS {
                return Err(M::Error::custom(format_args!("there are over {MOST_KEYS} keys")));
            }
            self.0.push(entry);
        }
        Ok(self)
    }
}
