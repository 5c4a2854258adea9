//! A serde deserializer for our JSON files, which people may have edited by hand.
//!
//! The structs that it fills use serde's plain derive. It differs from `serde_json` in these ways:
//!
//! - A struct's keys may be in any letter case. If a key is repeated, the last one counts.
//! - A struct's key whose value is `null` counts as left out.
//! - A whole number may be in quotes or end in `.0`, and a string such as `7` may lack its quotes.
//! - An error names the key under which it arose.
//!
//! A value stays a slice of the file's text until a field asks for it, so unknown keys cost no
//! memory. The exception is a struct with a `#[serde(flatten)]` field, which serde reads as a map.
//! All of its keys are copied, and they must match the fields' names exactly.

use std::collections::{BTreeMap, btree_map};
use std::fmt;

use serde::de::{DeserializeSeed, Error as _, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Error;
use serde_json::value::RawValue;

use crate::engine::excerpt;

/// A JSON value whose syntax has been checked. Pass it to the `deserialize` of any type.
///
/// A struct may also have a field of this type. That field's value is then left unread, so the
/// caller can read it later, and recover if it is damaged.
#[derive(Clone, Copy, Deserialize)]
#[serde(transparent)]
pub(crate) struct LenientJson<'a> {
    #[serde(borrow)]
    raw: &'a RawValue,
    /// The most bytes under each key of this object that is read, if there is a limit.
    #[serde(skip)]
    largest_value: Option<usize>,
}

impl<'a> LenientJson<'a> {
    /// Checks that `text` is a JSON object.
    pub(crate) fn parse(text: &'a str) -> Result<Self, Error> {
        // Going through the keys gives better errors, such as "trailing comma", than `RawValue`
        // does.
        serde_json::Deserializer::from_str(text).deserialize_map(FieldFinder { fields: &[] })?;
        serde_json::from_str(text)
    }

    /// Makes it an error to read a key of this object whose value has more than `bytes`, which is a
    /// whole number of MiB. That bounds the memory that a list can take.
    pub(crate) fn with_largest_value(self, bytes: usize) -> Self {
        Self { largest_value: Some(bytes), ..self }
    }

    /// Lifts that limit, for a list that is read by [`Self::for_each_item`].
    pub(crate) fn without_limit(self) -> Self {
        Self { largest_value: None, ..self }
    }

    /// The value as it is written in the file.
    pub(crate) fn as_written(self) -> &'a str {
        self.raw.get()
    }

    /// Calls `visit` with each item of a list. Unlike a `Vec`, that takes no memory for the items.
    pub(crate) fn for_each_item(
        self,
        visit: impl FnMut(Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        struct Items<F>(F);
        impl<'a, F: FnMut(LenientJson<'a>) -> Result<(), Error>> Visitor<'a> for Items<F> {
            type Value = Result<(), Error>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a list")
            }

            fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<Self::Value, A::Error> {
                let mut visited = Ok(());
                while let Some(item) = list.next_element()? {
                    visited = visited.and_then(|()| self.0(item));
                }
                Ok(visited)
            }
        }
        self.raw.deserialize_seq(Items(visit))?
    }

    /// Reads only a file's `version` key. Call this before reading any other key, because the keys
    /// of a newer version may look like damage.
    pub(crate) fn format_version(self) -> Result<Option<u64>, Error> {
        #[derive(Deserialize)]
        struct Header {
            version: Option<u64>,
        }
        Ok(Header::deserialize(self)?.version)
    }

    /// The content of a string, or a number or boolean as it is written.
    fn to_text(self) -> Result<String, Error> {
        match self.as_written().chars().next() {
            Some('"') => String::deserialize(self.raw),
            Some('[' | '{') => Err(Error::custom("expected one value, not a list or more keys")),
            _ => Ok(self.as_written().into()),
        }
    }

    fn to_whole_number(self) -> Result<u64, Error> {
        let text = self.to_text()?;
        let digits = text.trim().strip_suffix(".0").unwrap_or(text.trim());
        digits
            .parse()
            .map_err(|_| Error::custom(format!("\"{}\" is not a whole number", excerpt(&text))))
    }
}

impl<'de> Deserializer<'de> for LenientJson<'de> {
    type Error = Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let found = self.raw.deserialize_map(FieldFinder { fields })?;
        visitor.visit_map(Entries::new(found, self.largest_value))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(Entries::new(BTreeMap::deserialize(self.raw)?, self.largest_value))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.raw.deserialize_seq(ListVisitor(visitor))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.as_written() == "null" { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_string(self.to_text()?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(self.to_whole_number()?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_u64(visitor)
    }

    // Every other type is read just as `serde_json` reads it.

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.raw.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.raw.deserialize_newtype_struct(name, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.raw.deserialize_enum(name, variants, visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 f32 f64 char str bytes byte_buf
        unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

/// Goes through a JSON object, and keeps the value of each key that names one of a struct's fields.
struct FieldFinder {
    fields: &'static [&'static str],
}

impl<'de> Visitor<'de> for FieldFinder {
    /// The values by key. Each key is spelled as the struct spells it, and not as the file does.
    type Value = BTreeMap<String, LenientJson<'de>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("keys with values")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut object: M) -> Result<Self::Value, M::Error> {
        let mut found = Self::Value::new();
        while let Some((key, value)) = object.next_entry::<String, _>()? {
            if let Some(field) = self.fields.iter().find(|field| is_same_key(field, &key)) {
                found.insert(field.to_string(), value);
            }
        }
        found.retain(|_, value| value.as_written() != "null");
        Ok(found)
    }
}

/// Whether a key as it is `written` in a file stands for the field of this name.
pub(super) fn is_same_key(field: &str, written: &str) -> bool {
    field.eq_ignore_ascii_case(written.trim())
}

/// Hands the entries of an object to a struct or a map, and adds the key to any error in a value.
struct Entries<'de> {
    rest: btree_map::IntoIter<String, LenientJson<'de>>,
    /// The entry whose key has been handed over, and whose value comes next.
    current: Option<(String, LenientJson<'de>)>,
    largest_value: Option<usize>,
}

impl<'de> Entries<'de> {
    fn new(entries: BTreeMap<String, LenientJson<'de>>, largest_value: Option<usize>) -> Self {
        Self { rest: entries.into_iter(), current: None, largest_value }
    }
}

impl<'de> MapAccess<'de> for Entries<'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.current = self.rest.next();
        let Some((key, _)) = &self.current else { return Ok(None) };
        seed.deserialize(key.as_str().into_deserializer()).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (key, value) = self.current.take().expect("serde asks for a key before its value");
        let in_key = |cause: &str| Error::custom(format!("in \"{}\", {cause}", excerpt(&key)));
        if let Some(limit) = self.largest_value.filter(|&limit| value.as_written().len() > limit) {
            return Err(in_key(&format!("it is over {} MiB", limit >> 20)));
        }
        seed.deserialize(value).map_err(|error| {
            // The error's line and column count from the start of the value, and would mislead.
            let place = format!(" at line {} column {}", error.line(), error.column());
            in_key(error.to_string().trim_end_matches(&place))
        })
    }
}

/// Wraps the visitor of a list, so that it gets its items from [`ListItems`].
struct ListVisitor<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for ListVisitor<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.0.visit_seq(ListItems(items))
    }
}

/// Wraps the items of a list, so that each is read leniently too.
struct ListItems<A>(A);

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for ListItems<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        let Some(item) = self.0.next_element::<LenientJson>()? else { return Ok(None) };
        seed.deserialize(item).map(Some).map_err(A::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, Deserialize, PartialEq)]
    #[serde(default)]
    struct Team {
        name: String,
        wins: Vec<u32>,
        members: Vec<Team>,
        ratings: BTreeMap<String, u64>,
    }

    fn read(text: &str) -> Result<Team, String> {
        LenientJson::parse(text).and_then(Team::deserialize).map_err(|error| error.to_string())
    }

    #[test]
    fn harmless_edits_change_nothing_at_any_depth() {
        let plain = r#"{"wins": [2, 1], "members": [{"name": "7"}], "ratings": {"Ada": 9}}"#;
        // This has a repeated key, keys in other letter cases, numbers in quotes and with `.0`, a
        // `null`, an unknown key, and a name without its quotes.
        let edited = r#"{"wins": [], " WINS": [" 2", 1.0], "name": null, "later": [{}],
            "Members": [{"Name": 7}], "ratings": {"Ada": "9"}}"#;
        assert_eq!(read(edited), Ok(serde_json::from_str(plain).unwrap()));
    }

    #[test]
    fn an_error_names_the_keys_that_lead_to_it_or_the_place_of_bad_syntax() {
        for (text, message) in [
            (r#"{"wins": [-1]}"#, r#"in "wins", "-1" is not a whole number"#),
            (r#"{"wins": 2}"#, r#"in "wins", invalid type: integer `2`, expected a list"#),
            (
                r#"{"members": [{"name": []}]}"#,
                r#"in "members", in "name", expected one value, not a list or more keys"#,
            ),
            (r#"{"wins": [],}"#, "trailing comma at line 1 column 13"),
            ("{\n\"wins\" 2}", "expected `:` at line 2 column 8"),
        ] {
            assert_eq!(read(text), Err(message.into()));
        }
    }
}
